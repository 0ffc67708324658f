//! Where a line stands in the tree of blocks.

use super::kind::Kind;
use super::line::Line;
use super::outline::Part;

/// A line, and its place.
#[derive(Clone)]
pub struct Node<P = Place> {
    pub line: Line,
    pub place: P,
}

/// The index among `nodes` of the line with this `start`, if it is still there.
pub fn index_of<P>(nodes: &[Node<P>], start: u64) -> Option<usize> {
    nodes.binary_search_by_key(&start, |node| node.line.start).ok()
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub kind: Kind,
    pub part: Part,
    /// The block that it starts or is in. A line that is in none has a block of the kind `Text`.
    pub block: Block,
    pub is_head: bool,
    /// The bytes of its block above it. Values, own frames, the frames of libraries and other lines are each counted apart.
    pub bytes_ahead: u32,
    /// How many lines in a row, up to this one, do not look like part of its block.
    pub loose: u8,
    /// Whether the very same text has been in a block before.
    pub is_copy: bool,
    /// Of a further line of a logged message: how many above it have the same wording.
    pub copies: u16,
    /// Whether it is the first line of its shape.
    pub is_new: bool,
    /// How many lines above it are [messages](Self::is_message).
    pub messages_above: u8,
    /// Whether it passed, or is one of many that look alike.
    pub is_routine: bool,
    pub indent: u8,
    /// Which of the sources that are being followed wrote it, and how many lines with text that has written.
    pub source: u8,
    pub row: u32,
    /// Whether it has a term of the caller's `ignore`, or is under a line that has.
    pub is_ignored: bool,
    /// Whether the next test to end after it passed.
    pub is_survived: bool,
    pub outcome: Outcome,
}

/// The message of a failure is within so many bytes of its start.
const MESSAGE_BYTES: u32 = 300;

impl Place {
    /// Whether it says what went wrong in a test, or where, in a way that no test before it has.
    pub fn is_message(&self) -> bool {
        let is_new = match self.kind {
            Kind::FailedTest | Kind::LibraryFrame | Kind::Code => false,
            // A frame has too few words to have a shape of its own.
            Kind::Frame if self.block.kind != Kind::FailedTest => self.block.alike == 0,
            _ => self.is_new,
        };
        self.block.is_in_test && is_new && self.loose <= 1 && self.bytes_ahead < MESSAGE_BYTES
    }

    /// Whether it is surely part of the report of a failure that the run did not survive.
    pub fn is_in_failure(&self) -> bool {
        self.block.kind.is_failure() && self.loose == 0 && !self.is_survived && !self.is_ignored
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Block {
    pub kind: Kind,
    /// Whether it is the report of a failed test, or a part of one.
    pub is_in_test: bool,
    /// The shape of its first line.
    pub shape: u32,
    /// How many blocks above it have the same shape, and how many the same wording too.
    pub alike: u16,
    pub copies: u16,
    /// How many different failures its command had reported before it.
    pub failures_above: u16,
}

/// How the command ended that wrote a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    #[default]
    Unknown,
    Succeeded,
    Failed,
}
