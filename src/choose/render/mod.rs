//! Writes a selection: as lines with a notice for each gap, or as one JSON value.

mod gap;
mod json;
mod lines;
mod stretches;

use super::Format;
use super::budget::{Order, Selection, Weights};

pub use gap::{Counted, Counts, PREFIXES_REMOVED};
pub use json::{FILLER_SCORE, Inner, JsonText, Value, ValueAt, parents_of};
pub use lines::{BinaryData, Line, LineAt, Outline, Repeats, Wrapper, clipping_of};

/// How notices are written.
#[derive(Clone, Copy)]
pub struct Tag<'a> {
    /// What stands before and after the words of each.
    pub before: &'a str,
    pub after: &'a str,
    /// Whether a gap says what it hides.
    pub has_counts: bool,
}

/// All that could cross of an output.
#[derive(Clone, Debug)]
pub struct Ranked {
    pub format: Format,
    pub candidates: Candidates,
}

/// They are in the order of the output.
#[derive(Clone, Debug)]
pub enum Candidates {
    /// The first and the last line are among them. An output that is all binary data has none.
    Lines(Vec<Line>),
    Json(JsonText),
}

impl Ranked {
    pub const BINARY: Self = Self { format: Format::BINARY, candidates: Candidates::Lines(Vec::new()) };

    pub fn is_all_binary(&self) -> bool {
        self.format == Format::BINARY && self.lines().is_empty()
    }

    pub fn order(&self, weights: Weights) -> Order {
        match &self.candidates {
            Candidates::Lines(lines) => Order::new(lines, weights),
            Candidates::Json(json) => Order::new(&json.values, weights),
        }
    }

    /// What stands in `share` bytes for a text of `text_bytes`.
    pub fn select(&self, order: &Order, text_bytes: u64, tag: Tag, share: usize) -> Selection {
        match &self.candidates {
            _ if self.is_all_binary() => {
                let text = format!("{}{text_bytes} bytes of binary data omitted{}", tag.before, tag.after);
                Selection { text, ..Default::default() }
            }
            Candidates::Lines(lines) => {
                order.select(lines, &lines::Listing { format: self.format, lines, text_bytes, tag }, share)
            }
            Candidates::Json(json) => json.select(order, tag, share),
        }
    }

    /// Its lines. JSON has none.
    pub fn lines(&self) -> &[Line] {
        if let Candidates::Lines(lines) = &self.candidates { lines } else { &[] }
    }

    /// Whether `compact` has taken the wrapper off any of its lines. A match loses only a path that stands above it.
    pub fn has_lost_prefixes(&self) -> bool {
        !self.format.groups_by_prefix && self.lines().iter().any(|line| line.at.wrapper.is_some())
    }

    /// Each stretch of the output that it holds.
    pub fn texts(&self) -> Vec<String> {
        let Candidates::Json(JsonText { banner, values, trailer }) = &self.candidates else {
            return self.lines().iter().flat_map(Line::all_texts).collect();
        };
        let of_value = |value: &Value| {
            let inner = value.at.inner.iter().flat_map(|inner| inner.ranked.texts());
            Vec::from_iter(value.texts().chain([value.at.key.to_string()]).chain(inner))
        };
        values.iter().flat_map(of_value).chain([banner.clone(), trailer.clone()]).collect()
    }
}
