//! Tells which exceptions are parts of one failure, so that a gap counts that once.

use super::kind::Kind;

/// What the lines above say of the next exception.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Trace {
    /// It is a failure of its own.
    #[default]
    Closed,
    /// If it comes at once, it is the one that a logged error, or a remark on a chain of exceptions, has announced.
    Announced,
    /// A title and frames have come, and the exception ends them.
    BeforeException,
}

impl Trace {
    /// Takes the next line that is not blank. Returns whether it is an exception that belongs to the failure above.
    pub fn read(&mut self, kind: Kind, text: &str, indent: u8) -> bool {
        let continues = kind == Kind::Exception && (*self != Self::Closed || text.starts_with("Caused by"));
        *self = match kind {
            Kind::Exception if text.starts_with("Traceback") => Self::BeforeException,
            _ if *self == Self::BeforeException && indent > 0 => Self::BeforeException,
            Kind::Logged => Self::Announced,
            Kind::Trouble if text.ends_with(':') && text.contains("above exception") => Self::Announced,
            _ => Self::Closed,
        };
        continues
    }
}
