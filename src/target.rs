//! How a task reaches its process, and what that allows.

use crate::drop_in::MAX_ARG_STRLEN;

/// The most UTF-16 units of a quoted task on Windows. That leaves 2,767 for the rest of the command line.
pub const WINDOWS_UNITS: usize = 30_000;

const QUOTE: u16 = b'"' as u16;
const BACKSLASH: u16 = b'\\' as u16;

/// The transport that a task must fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// One argument on Linux or macOS.
    Posix,
    /// One argument in a Windows command line.
    Windows,
    /// A pipe.
    Stdin,
}

impl Default for Target {
    fn default() -> Self {
        if cfg!(windows) { Self::Windows } else { Self::Posix }
    }
}

impl Target {
    /// No task for this target has more UTF-8 bytes than this.
    pub fn max_bytes(self) -> usize {
        match self {
            // One byte is for the terminator, and one for a leading space that stops `-` being read as a flag.
            Self::Posix => MAX_ARG_STRLEN - 2,
            Self::Windows => 3 * WINDOWS_UNITS,
            Self::Stdin => usize::MAX,
        }
    }
}

fn trailing_backslashes(units: &[u16]) -> usize {
    units.iter().rev().take_while(|&&unit| unit == BACKSLASH).count()
}

/// The length of `units` inside a quoted Windows argument: a quote gains a backslash, and any before it double.
pub fn escaped_units(units: &[u16]) -> usize {
    let quotes = (0..units.len()).filter(|&at| units[at] == QUOTE);
    units.len() + quotes.map(|at| 1 + trailing_backslashes(&units[..at])).sum::<usize>()
}

/// The length of a whole argument as libuv writes it. Text that `gains_spaces` later is always quoted.
pub fn quoted_units(units: &[u16], gains_spaces: bool) -> usize {
    let is_bare = !gains_spaces && !units.iter().any(|&unit| matches!(unit, 0x09 | 0x20 | QUOTE));
    if is_bare && !units.is_empty() { units.len() } else { escaped_units(units) + trailing_backslashes(units) + 2 }
}
