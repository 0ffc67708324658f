//! The notices that stand for what is missing among selected lines.

use std::fmt::{self, Display};

/// What a gap counts a line as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counted {
    Failure,
    /// What its format has a noun for, such as a file or a finding.
    Item,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub failures: u32,
    pub items: u32,
}

impl Counts {
    /// The counts after so many more `copies` of a line that is `counted` so.
    pub fn with(self, counted: Option<Counted>, copies: u64) -> Self {
        let copies = u32::try_from(copies).unwrap_or(u32::MAX);
        match counted {
            Some(Counted::Failure) => Self { failures: self.failures.saturating_add(copies), ..self },
            Some(Counted::Item) => Self { items: self.items.saturating_add(copies), ..self },
            None => self,
        }
    }

    pub fn since(self, earlier: Self) -> Self {
        Self {
            failures: self.failures.saturating_sub(earlier.failures),
            items: self.items.saturating_sub(earlier.items),
        }
    }
}

/// Lines are numbered as in the raw output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Lines {
        first: u64,
        last: u64,
    },
    /// Lines among which are so many of the things that each noun is the singular of. A count of 0 is not said.
    Hiding {
        first: u64,
        last: u64,
        counts: [(u64, &'static str); 2],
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
            Self::Hiding { first, last, counts } => {
                write!(words, "{}", Self::Lines { first, last })?;
                let mut said = counts.into_iter().filter(|&(count, _)| count > 0).zip([':', ',']);
                said.try_for_each(|((count, noun), mark)| write!(words, "{mark} {count} {noun}{}", plural(count, noun)))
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
        if let Self::Hiding { first, last, counts } = self {
            let bytes_of = |(count, noun): (u64, &str)| {
                Some(":  ".len() + count.checked_ilog10()? as usize + 1 + noun.len() + plural(count, noun).len())
            };
            return Self::Lines { first, last }.bytes() + counts.into_iter().filter_map(bytes_of).sum::<usize>();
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
