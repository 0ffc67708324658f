//! What a line is, by its own signals.

use crate::choose::words::scan::{FAILURE, Reading, Signals};
use crate::choose::words::signals::Signal;

/// A block has the kind of its first line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Text,
    Blank,
    Pass,
    Command,
    Step,
    GoodExit,

    // These start a block.
    /// It holds a term of the caller's `match`.
    Match,
    FailedTest,
    Error,
    Exception,
    Logged,
    Totals,
    BadExit,
    /// It starts with a place in a file, and does not say how grave it is.
    Finding,
    Trouble,
    Warning,
    /// It is like no line before it, among lines that are all alike.
    Odd,
    Heading,

    // These belong to the block above them.
    /// A frame in the user's own code.
    Frame,
    LibraryFrame,
    Value,
    Code,
    Detail,
}

/// The signals that outweigh a count of no failures.
const SURE_FAILURE: Signals =
    Signals::of(&[Signal::FailedTest, Signal::Error, Signal::Exception, Signal::Totals, Signal::Value]);

/// The signals that outweigh a low level of logging.
const LOUD_FAILURE: Signals = Signals::of(&[Signal::FailedTest, Signal::Logged, Signal::BadExit]);

impl Kind {
    /// The kind of a line that is no heading.
    pub fn of(reading: &Reading) -> Self {
        let signals = reading.signals;
        let has = |signal| reading.signals.has(signal);
        match () {
            _ if reading.text.is_empty() => Self::Blank,
            _ if signals == Signals::default() => Self::Text,
            _ if has(Signal::Prompt) => Self::Command,
            _ if has(Signal::Pass) || (has(Signal::NoFailures) && !signals.has_any(SURE_FAILURE)) => Self::Pass,
            _ if has(Signal::Code) => Self::Code,
            _ if reading.is_warning => Self::Warning,
            _ if has(Signal::GoodExit) => Self::GoodExit,
            _ if has(Signal::Chatter) && !signals.has_any(LOUD_FAILURE) => {
                if signals.has_any(FAILURE) {
                    Self::Trouble
                } else {
                    Self::Text
                }
            }
            _ if has(Signal::BadExit) => Self::BadExit,
            _ if has(Signal::FailedTest) => Self::FailedTest,
            _ if has(Signal::Error) => Self::Error,
            _ if has(Signal::Exception) => Self::Exception,
            _ if has(Signal::Totals) => Self::Totals,
            _ if has(Signal::Logged) => Self::Logged,
            _ if has(Signal::Library) && (has(Signal::Frame) || reading.indent > 0) => Self::LibraryFrame,
            _ if has(Signal::Location) => Self::Finding,
            _ if has(Signal::Frame) => Self::Frame,
            _ if has(Signal::Step) => Self::Step,
            _ if has(Signal::Trouble) => Self::Trouble,
            _ if has(Signal::Value) => Self::Value,
            _ if has(Signal::Detail) => Self::Detail,
            _ => Self::Text,
        }
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::FailedTest | Self::Error | Self::Exception | Self::Logged | Self::Totals | Self::BadExit)
    }

    /// Whether it says how a test or a run ended.
    pub fn is_verdict(self) -> bool {
        matches!(self, Self::FailedTest | Self::Totals | Self::BadExit)
    }

    pub fn starts_block(self) -> bool {
        self.is_failure() || matches!(self, Self::Match | Self::Finding | Self::Trouble | Self::Warning | Self::Heading)
    }

    pub fn may_be_odd(self) -> bool {
        matches!(self, Self::Text | Self::Value | Self::Detail)
    }

    /// Whether it is a part of a report, wherever it stands.
    pub fn is_detail(self) -> bool {
        matches!(self, Self::Frame | Self::LibraryFrame | Self::Value | Self::Code | Self::Detail)
    }
}

#[cfg(test)]
mod tests {
    use super::{Kind::*, *};
    use crate::choose::words::scan;

    #[test]
    fn signals_that_disagree_give_one_kind() {
        for (body, kind) in [
            ("  ✓ throws an Error: no gas", Pass),
            ("a.c:1: warning: ignored error: busy", Warning),
            ("a.c:1: error: warning treated as fatal", Error),
            ("12 | throw new Error: x", Code),
            ("DEBUG retrying after error: busy", Trouble),
            ("npm verbose stack TypeError: no gas", Trouble),
            ("9 passed, 0 failed", Pass),
            ("AssertionError: expected 0 errors but got 3", Exception),
            ("FAILED: 3 failures, 0 errors", FailedTest),
            ("kiln.exe stopped (exit code: 0xc0000005)", BadExit),
            ("INFO - test_fires FAILED", FailedTest),
            ("    at run (/srv/node_modules/a.js:1:1)", LibraryFrame),
        ] {
            assert_eq!(Kind::of(&scan::read(body)), kind, "{body}");
        }
    }
}
