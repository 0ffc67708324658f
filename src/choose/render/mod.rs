//! Writes a selection: as lines with a notice for each gap, or as one JSON value.

mod gap;
mod json;
mod lines;
mod stretches;

use super::budget::{Order, Selection, Weights};

pub use json::{FILLER_SCORE, Value, ValueAt, parents_of};
pub use lines::{Line, LineAt, Repeats, Wrapper};

/// What stands before and after the words of a notice.
#[derive(Clone, Copy)]
pub struct Tag<'a> {
    pub before: &'a str,
    pub after: &'a str,
}

/// All that could cross of an output, in its order.
#[derive(Clone, Debug)]
pub enum Ranked {
    /// The first and the last line are among them.
    Lines(Vec<Line>),
    /// The root, and the parent of each, are among them.
    Values(Vec<Value>),
}

impl Ranked {
    pub fn order(&self, weights: Weights) -> Order {
        match self {
            Self::Lines(lines) => Order::new(lines, weights),
            Self::Values(values) => Order::new(values, weights),
        }
    }

    /// What stands in `share` bytes for a text of `text_bytes`.
    pub fn select(&self, order: &Order, text_bytes: u64, tag: Tag, share: usize) -> Selection {
        match self {
            Self::Lines(lines) => order.select(lines, &lines::Listing { lines, text_bytes, tag }, share),
            Self::Values(values) => order.select(values, &json::Json::new(values, tag), share),
        }
    }

    /// Its lines. JSON has none.
    pub fn lines(&self) -> &[Line] {
        if let Self::Lines(lines) = self { lines } else { &[] }
    }

    /// Each stretch of the output that it holds.
    pub fn texts(&self) -> Vec<String> {
        match self {
            Self::Lines(lines) => {
                lines.iter().flat_map(|line| line.texts().chain(line.source().map(Into::into))).collect()
            }
            Self::Values(values) => {
                values.iter().flat_map(|value| value.texts().chain([value.at.key.to_string()])).collect()
            }
        }
    }
}
