//! The options of `compose` and of a capture, and their ranges.

use crate::error::{Code, Error, Result};
use crate::spill::SpillDir;
use crate::target::Target;

/// The least room in which a cut output is still of use.
pub const MIN_SHARE: usize = 256;

/// The largest task that is ever built.
pub const MAX_TASK_BYTES: usize = 256 << 20;

const MAX_SAFE_INTEGER: f64 = ((1u64 << 53) - 1) as f64;

/// Which part of a long output crosses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keep {
    /// Its end.
    #[default]
    Tail,
    /// A quarter from its start, and the rest from its end.
    Ends,
}

/// The options that apply to each output. `None` leaves the choice to a capture, or else to the default.
#[derive(Clone, Debug, Default)]
pub struct InputOptions {
    /// The most bytes of the output's text that may cross.
    pub max_input_bytes: Option<usize>,
    /// Whether to apply and remove terminal control sequences.
    pub clean: Option<bool>,
    /// Where the whole output goes if the task does not hold it.
    pub spill_dir: Option<SpillDir>,
}

/// The options of `compose`.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Those that a capture takes too.
    pub input: InputOptions,
    /// The transport that the task must fit.
    pub target: Target,
    /// A further limit on the whole task.
    pub max_bytes: Option<usize>,
    /// Which part of a long output crosses.
    pub keep: Keep,
    /// Whether outputs go to files alone.
    pub quarantine: bool,
}

impl Options {
    /// The most UTF-8 bytes that the task may have.
    pub fn byte_limit(&self) -> usize {
        self.target.max_bytes().min(self.max_bytes.unwrap_or(usize::MAX))
    }
}

/// Checks the size that the option `name` was given.
pub fn byte_count(name: &str, value: f64, least: usize) -> Result<usize> {
    if value.fract() != 0.0 || !(least as f64..=MAX_SAFE_INTEGER).contains(&value) {
        let message = format!("The \"{name}\" option must be a safe integer of {least} or more.");
        return Err(Error::new(Code::OutOfRange, message));
    }
    // All limits beyond the largest task act alike, and a small number keeps the sums from overflowing.
    Ok((value as usize).min(2 * MAX_TASK_BYTES))
}
