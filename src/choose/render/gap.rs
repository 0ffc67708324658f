//! The notices that stand for what is missing among selected lines.

use std::fmt::{self, Display};

/// Lines are numbered as in the raw output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Lines {
        first: u64,
        last: u64,
    },
    /// Lines among which are so many of the things that this is the singular of.
    Hiding {
        first: u64,
        last: u64,
        count: u64,
        noun: &'static str,
    },
    /// So many copies of the line above.
    Repeats {
        first: u64,
        last: u64,
        count: u64,
    },
    /// The binary data in some lines. Text may follow it in the last of them.
    Binary {
        first: u64,
        last: u64,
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
            Self::Hiding { first, last, count, noun } => {
                write!(words, "{}: {count} {noun}{}", Self::Lines { first, last }, plural(count, noun))
            }
            Self::Repeats { first, last, count } => {
                let noun = if count == 1 { "repeat" } else { "repeats" };
                write!(words, "{}: {count} {noun} of the line above", Self::Lines { first, last })
            }
            Self::Binary { first, last } => write!(words, "binary data in {}", Self::Lines { first, last }),
            Self::PartOfLine { line } => write!(words, "part of line {line} omitted"),
            Self::Clip { line, bytes } => write!(words, "line {line} clipped: {bytes} bytes missing"),
        }
    }
}

impl Gap {
    /// The size of what its line says.
    pub fn bytes(self) -> usize {
        // Selecting asks for this many times over, and nearly always of a range.
        if let Self::Lines { first, last } = self
            && 0 < first
            && first < last
        {
            return "lines - omitted".len() + (first.ilog10() + last.ilog10()) as usize + 2;
        }
        if let Self::Hiding { first, last, count, noun } = self {
            let number = count.ilog10() as usize + 1;
            return Self::Lines { first, last }.bytes() + ":  ".len() + number + noun.len() + plural(count, noun).len();
        }
        self.to_string().len()
    }
}

/// What follows a count in a gap, if the gap hides nothing but more of the same.
pub const MORE: &str = "more";

/// What a cut says if `compact` has taken the wrappers off its lines.
pub const PREFIXES_REMOVED: &str = "prefixes removed";

pub fn plural(count: u64, noun: &str) -> &'static str {
    if count == 1 || noun == MORE { "" } else { "s" }
}

/// The line that names the source of the lines below it, once their wrappers are off.
pub fn source_words(source: Option<&str>) -> [&str; 2] {
    ["source: ", source.unwrap_or("(none)")]
}
