//! The options of `compose`.

use crate::error::Result;
use crate::limits::{MAX_ARG_STRLEN, WINDOWS_UNITS};
use crate::options::CaptureOptions;

/// The transport that a task must fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// One argument on Linux or macOS.
    #[default]
    Posix,
    /// One argument in a Windows command line.
    Windows,
    /// A pipe.
    Stdin,
}

/// A limit on the task that only the caller can measure.
#[derive(Clone, Copy)]
pub struct TokenLimit<'a> {
    /// The most tokens that the task may have.
    pub max: u64,
    /// Counts the tokens of a whole task. It need not give more for a longer one.
    pub count: &'a dyn Fn(&[u16]) -> Result<f64>,
}

impl std::fmt::Debug for TokenLimit<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} tokens", self.max)
    }
}

/// The options of [`compose`](super::compose).
#[derive(Clone, Debug, Default)]
pub struct ComposeOptions<'a> {
    /// Those that apply to each output.
    pub each: CaptureOptions,
    /// The transport that the task must fit.
    pub target: Target,
    /// A further limit on the whole task.
    pub max_bytes: Option<usize>,
    /// A limit on the whole task, in the caller's tokens.
    pub tokens: Option<TokenLimit<'a>>,
    /// Whether outputs go to files alone.
    pub quarantine: bool,
}

impl ComposeOptions<'_> {
    /// The most UTF-8 bytes that the task may have.
    pub(crate) fn byte_limit(&self) -> usize {
        let of_target = match self.target {
            // One byte is for the terminator, and one for a leading space that stops `-` being read as a flag.
            Target::Posix => MAX_ARG_STRLEN - 2,
            Target::Windows => 3 * WINDOWS_UNITS,
            Target::Stdin => usize::MAX,
        };
        of_target.min(self.max_bytes.unwrap_or(usize::MAX))
    }
}
