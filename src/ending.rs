//! How the process ended that wrote an output.

use crate::error::{Code, Error, Result};
use std::fmt::{self, Display};
use std::ops::RangeInclusive;

/// Windows has codes of 32 bits, which are given with a sign or without.
pub const EXIT_CODES: RangeInclusive<i64> = i32::MIN as i64..=u32::MAX as i64;

/// The longest name of a signal or an error.
const MAX_CODE_BYTES: usize = 40;

/// How a process ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It exited by itself.
    ExitCode(i64),
    /// A signal of this name killed it.
    SignalCode(String),
    /// It never started, for the system's error of this code.
    StartError(String),
}

impl Ending {
    /// Fails unless it can stand on a line of ours.
    pub fn check(&self) -> Result<()> {
        let is_name = |name: &str| {
            (1..=MAX_CODE_BYTES).contains(&name.len())
                && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || b"_+".contains(&byte))
        };
        match self {
            Self::ExitCode(code) if !EXIT_CODES.contains(code) => {
                let (least, most) = (EXIT_CODES.start(), EXIT_CODES.end());
                Err(Error::new(
                    Code::OutOfRange,
                    format!("The \"exitCode\" option must be an integer from {least} to {most}."),
                ))
            }
            Self::SignalCode(name) | Self::StartError(name) if !is_name(name) => {
                Err(Error::new(Code::InvalidValue, "The \"signalCode\" option must be a name such as \"SIGTERM\"."))
            }
            _ => Ok(()),
        }
    }

    /// Whether the process cannot have written all that it meant to.
    pub fn is_early(&self) -> bool {
        !matches!(self, Self::ExitCode(_))
    }

    /// Whether the process says that it did its work.
    pub fn is_success(&self) -> bool {
        *self == Self::ExitCode(0)
    }
}

/// What our line says after its tag.
impl Display for Ending {
    fn fmt(&self, words: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::ExitCode(code) => write!(words, "exited with code {code}"),
            Self::SignalCode(name) => write!(words, "was killed by {name}"),
            Self::StartError(code) => write!(words, "could not start: {code}"),
        }
    }
}
