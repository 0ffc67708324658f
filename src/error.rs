//! The one error type, warnings, and the codes that callers match on.

/// The result of anything here that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong. The strings of [`Code::as_str`] are public API.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// An argument has the wrong type.
    InvalidType,
    /// An option has a value that it does not take.
    InvalidValue,
    /// The caller's token counter returned something that is no count.
    InvalidReturn,
    /// A numeric option is outside its range.
    OutOfRange,
    /// There is no option of that name.
    UnknownOption,
    /// An input's name breaks the rule for names.
    InvalidName,
    /// The memory behind a byte array is gone.
    Detached,
    /// A placeholder has no input behind it.
    UnknownInput,
    /// Something cannot fit its limit.
    TooLarge,
    /// A capture cannot do that now, or did not keep what is asked of it.
    State,
    /// A saved capture is damaged, or is from a later release.
    Checkpoint,
    /// A spill file could not be written, or is gone.
    Spill,
    /// The system gave no randomness, the host failed, or this library has a bug.
    Internal,
    /// A call into the host ended early: the caller's function threw, or the script is being stopped.
    /// The host already knows why, so callers never see this code.
    Interrupted,
}

impl Code {
    /// The value of the error's `code` property.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::InvalidType => "ERR_INVALID_ARG_TYPE",
            Self::InvalidValue => "ERR_INVALID_ARG_VALUE",
            Self::InvalidReturn => "ERR_INVALID_RETURN_VALUE",
            Self::OutOfRange => "ERR_OUT_OF_RANGE",
            Self::UnknownOption => "ERR_HANDOFF_UNKNOWN_OPTION",
            Self::InvalidName => "ERR_HANDOFF_INVALID_NAME",
            Self::Detached => "ERR_HANDOFF_DETACHED",
            Self::UnknownInput => "ERR_HANDOFF_UNKNOWN_INPUT",
            Self::TooLarge => "ERR_HANDOFF_TOO_LARGE",
            Self::State => "ERR_HANDOFF_STATE",
            Self::Checkpoint => "ERR_HANDOFF_CHECKPOINT",
            Self::Spill => "ERR_HANDOFF_SPILL",
            Self::Internal | Self::Interrupted => "ERR_HANDOFF_INTERNAL",
        }
    }
}

/// A failure. Its message never quotes an output, which is untrusted and can be any size.
#[derive(Clone, Debug)]
pub struct Error {
    /// The kind of failure.
    pub code: Code,
    /// The cause and, where there is one, the way out.
    pub message: String,
    /// The system's own error, for [`Code::Spill`].
    pub cause: Option<Cause>,
}

impl Error {
    /// An error with this code and message.
    #[cold]
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), cause: None }
    }
}

/// A failure of the file system.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    /// The code that Node's `fs` gives the same failure, such as `ENOSPC`.
    pub code: String,
    /// The system's own words.
    pub message: String,
}

/// Something that is reported and not thrown: a warning, or an error that `check_template` found.
#[derive(Debug, PartialEq, Eq)]
pub struct Problem {
    /// A `WARN_` code, or that of [`Code::UnknownInput`].
    pub code: &'static str,
    /// What is wrong, in words.
    pub message: String,
    /// The placeholder that was probably meant.
    pub suggestion: Option<String>,
    /// The name of the input that it is about.
    pub input: Option<String>,
    /// The system's own error, if a file failed.
    pub cause: Option<Cause>,
}

impl Problem {
    pub(crate) fn new(code: &'static str, message: String) -> Self {
        Self { code, message, suggestion: None, input: None, cause: None }
    }
}

/// Makes room for `additional` items, with an error where a plain allocation would abort the host.
pub fn reserve<T>(buffer: &mut Vec<T>, additional: usize) -> Result<()> {
    buffer.try_reserve(additional).map_err(|_| no_memory(additional.saturating_mul(size_of::<T>())))
}

#[cold]
pub fn no_memory(bytes: usize) -> Error {
    Error::new(Code::TooLarge, format!("There is no memory for {bytes} more bytes. Lower the limits."))
}
