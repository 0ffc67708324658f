//! Chooses among the values of a JSON text. Each becomes a [`Line`] under its parent, so the pool and the selection are
//! those of lines.
//!
//! | Stage | Job |
//! | --- | --- |
//! | `parse` | text → tokens |
//! | `gather` | tokens → a tree of values |
//! | `notice` | a value → whether it reports a failure, or is odd |
//! | `value` | places in the tree → ranks |
//! | `form` | a choice → JSON, with a string of ours for each gap |

mod form;
mod gather;
mod notice;
mod parse;
mod value;

use super::line::Line;
use super::split::Batch;
use crate::error::Result;
use crate::options::Settings;
use crate::stream::doubt::NotJson;
use crate::text::literals::Literals;
use gather::Gatherer;
use parse::Parser;
use std::collections::VecDeque;

pub use form::{Json, parents_of};
pub use value::FILLER_RANK;

/// The least memory that the lines of a text may take while they wait to see whether it is JSON.
const MIN_BACKLOG: usize = 3 << 20;

/// Reads a text that has been JSON so far.
pub struct JsonReader {
    parser: Parser,
    gatherer: Gatherer,
    /// The latest lines. If the text turns out not to be JSON, they are chosen from. Reading them all in case it does
    /// would take several times as long as reading the JSON.
    backlog: VecDeque<Batch>,
    backlog_bytes: usize,
    max_backlog: usize,
}

/// The memory of its text, and of a raw number for each line.
fn memory_of(batch: &Batch) -> usize {
    batch.text.len() + batch.line_count * size_of::<u64>()
}

impl JsonReader {
    pub fn new(settings: &Settings) -> Self {
        let limit = settings.max_input_bytes;
        let gatherer = Gatherer::new(limit, spelt_in_json(&settings.terms), spelt_in_json(&settings.ignore));
        let max_backlog = MIN_BACKLOG.max(limit.saturating_mul(4));
        Self { parser: Parser::default(), gatherer, backlog: VecDeque::new(), backlog_bytes: 0, max_backlog }
    }

    /// Takes the next `text`, or else the end. Returns why it is not JSON, once that is known.
    pub fn write(&mut self, text: Option<&str>) -> Result<Option<NotJson>> {
        match text {
            Some(text) => self.parser.write(text, &mut self.gatherer)?,
            None => self.parser.finish(&mut self.gatherer)?,
        }
        Ok(self.parser.fault())
    }

    /// Holds the next `batch` of lines.
    pub fn hold(&mut self, batch: Batch) {
        self.backlog_bytes += memory_of(&batch);
        self.backlog.push_back(batch);
    }

    /// Gives up the oldest batch, if too many are held.
    pub fn overflow(&mut self) -> Option<Batch> {
        let batch =
            (self.backlog_bytes > self.max_backlog && self.backlog.len() > 1).then(|| self.backlog.pop_front())??;
        self.backlog_bytes -= memory_of(&batch);
        Some(batch)
    }

    pub fn into_backlog(self) -> VecDeque<Batch> {
        self.backlog
    }

    /// Returns each value that a task could hold.
    pub fn into_values(self) -> Result<Vec<Line>> {
        self.gatherer.finish()
    }
}

/// Each of `terms` as it is, with no space after a key, and as a JSON string may have it.
fn spelt_in_json(terms: &[String]) -> Literals {
    let mut spellings = Vec::new();
    for term in terms {
        let quoted = serde_json::to_string(term).expect("a string has a JSON form");
        let escaped = &quoted[1..quoted.len() - 1];
        let in_ascii = escaped.encode_utf16().map(|unit| match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => char::from(byte).into(),
            _ => format!("\\u{unit:04x}"),
        });
        spellings.extend([term.clone(), term.replace("\": ", "\":"), escaped.into(), in_ascii.collect()]);
    }
    spellings.dedup();
    Literals::new(spellings)
}
