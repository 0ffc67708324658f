//! The lines of ours that stand for what is missing among chosen lines.

use crate::framing::TAG_BYTES;
use std::fmt::{self, Display, Write};

/// Lines are numbered as in the raw output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Lines {
        first: u64,
        last: u64,
    },
    /// So many copies of the line above.
    Repeats {
        first: u64,
        last: u64,
        count: u64,
    },
    /// Some of the lines that cleaning made of one raw line.
    PartOfLine {
        line: u64,
    },
    /// The middle of a line.
    Clip {
        line: u64,
        bytes: u64,
    },
}

/// What its line says after the tag.
impl Display for Gap {
    fn fmt(&self, words: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Lines { first, last } if first == last => write!(words, "line {first} omitted"),
            Self::Lines { first, last } => write!(words, "lines {first}-{last} omitted"),
            Self::Repeats { first, last, count } => {
                let noun = if count == 1 { "repeat" } else { "repeats" };
                write!(words, "{}: {count} {noun} of the line above", Self::Lines { first, last })
            }
            Self::PartOfLine { line } => write!(words, "part of line {line} omitted"),
            Self::Clip { line, bytes } => write!(words, "line {line} clipped: {bytes} bytes missing"),
        }
    }
}

/// Counts what is written to it.
struct Size(usize);

impl Write for Size {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text.len();
        Ok(())
    }
}

impl Gap {
    /// The size of its line, with its line break.
    pub fn cost(self) -> usize {
        let mut size = Size(TAG_BYTES + 1);
        write!(size, "{self}").expect("counting cannot fail");
        size.0
    }
}
