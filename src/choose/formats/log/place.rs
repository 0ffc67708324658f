//! Where a line stands in the tree of blocks.

use super::Weights;
use super::kind::Kind;
use crate::choose::formats::by_line;
use crate::choose::render::Counted;
use crate::choose::words::scan::Signals;
use crate::choose::words::signals::Signal;
use std::fmt;

pub type Entry = by_line::Entry<Place>;

#[derive(Clone, Copy, Default)]
pub struct Place {
    pub kind: Kind,
    pub signals: Signals,
    /// The block that it starts or is in. A line that is in none has a block of the kind `Text`.
    pub block: Block,
    pub is_head: bool,
    /// Whether it is an exception that belongs to the failure above it.
    pub continues_trace: bool,
    /// Its depth: the bytes above it in its block. Values and each sort of frame are counted apart from other lines.
    pub bytes_ahead: u32,
    /// How many lines in a row, up to this one, do not look like part of its block.
    pub loose: u8,
    /// Whether the very same text has been in a block before.
    pub is_copy: bool,
    /// If it is a logged error inside a block: how many such lines before it had the same wording.
    pub copies: u16,
    /// Whether it is the first line of its signature.
    pub is_new: bool,
    /// How many lines above it are [messages](Self::is_message).
    pub messages_above: u32,
    /// Whether it passed, or is one of many that look alike.
    pub is_routine: bool,
    pub indent: u8,
    /// Which of the sources that are being followed wrote it, and how many lines with text that has written.
    pub source: u8,
    pub nth_line: u32,
    /// Whether it has a term of the caller's `ignore`, or is under a line that has.
    pub is_ignored: bool,
    pub outcome: Outcome,
}

/// What `explain` shows.
impl fmt::Debug for Place {
    fn fmt(&self, words: &mut fmt::Formatter) -> fmt::Result {
        let Self { kind, signals, block, .. } = self;
        write!(words, "{kind:?} in {:?} #{} {signals:?}", block.kind, u32::from(block.alike) + 1)
    }
}

impl Place {
    /// Whether it says what went wrong in a test, or where, in a way that no test before it has.
    pub fn is_message(&self, weights: &Weights) -> bool {
        let is_new = match self.kind {
            Kind::FailedTest | Kind::LibraryFrame | Kind::Code => false,
            // A frame has too few words to have a signature of its own.
            Kind::Frame if self.block.kind != Kind::FailedTest => self.block.alike == 0,
            _ => self.is_new,
        };
        self.block.is_in_test && is_new && self.loose <= 1 && (self.bytes_ahead as usize) < weights.message_bytes
    }

    /// What a gap that hides it counts it as. What a failed test reports is part of that one failure.
    pub fn counted(&self) -> Option<Counted> {
        // Errors that are logged one after another are one block. One that looks like an earlier one is another
        // failure, and not more of its message.
        let is_logged_again =
            self.kind == Kind::Logged && self.block.kind == Kind::Logged && self.indent == 0 && !self.is_new;
        let starts_failure = (self.is_head || is_logged_again) && !self.block.is_in_test && !self.continues_trace;
        match self.kind {
            Kind::FailedTest => Some(Counted::Failure),
            Kind::Error | Kind::Exception | Kind::Logged => starts_failure.then_some(Counted::Failure),
            Kind::Finding | Kind::Warning if self.is_head && self.signals.has(Signal::Location) => Some(Counted::Item),
            _ => None,
        }
    }

    /// Whether it is surely part of the report of a failure.
    pub fn is_in_failure(&self) -> bool {
        self.block.kind.is_failure() && self.loose == 0 && !self.is_ignored
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Block {
    pub kind: Kind,
    /// Whether it is the report of a failed test, or a part of one.
    pub is_in_test: bool,
    /// The signature of its first line.
    pub signature: u64,
    /// How many blocks above it have the same signature, and how many the same wording too.
    pub alike: u16,
    pub copies: u16,
    /// How many different failures its command had reported before it.
    pub failures_above: u32,
}

/// How the command ended that wrote a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    #[default]
    Unknown,
    Succeeded,
    Failed,
}
