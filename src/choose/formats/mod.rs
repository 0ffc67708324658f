//! The formats that are read by lines. Each has its own vote, its own reader, and its own constants.

mod reader;

mod bodies;

mod compact;

mod by_line;

mod binary;
mod headers;
mod outline;

mod sample;

mod outliers;

mod code;
mod diff;
mod json;
mod log;
mod markdown;
mod matches;
mod paths;
mod table;
mod text;

use super::weights::weights;
use super::{Format, budget, focus, wrapper};
use std::rc::Rc;

pub use json::{Json, json_fault};
pub use log::{LOG, reports_failure};
pub use matches::MATCHES;
pub use reader::{Context, InnerReader, Reader, Trace};
pub use sample::{Exit, Sample};

/// All that there is to a format that is read by lines.
pub struct Definition {
    pub format: Format,
    /// How sure it is that a text with this sample is of the format. `detect.rs` has the scale. It is also
    /// given the best vote so far, and may give 0 as soon as it cannot reach that.
    pub(super) vote: fn(&Sample, f32) -> f32,
    pub(super) reader: fn(&Rc<Context>) -> Box<dyn Reader>,
}

/// Their order changes no result. The commonest are first, so that the others can give up early.
pub const FORMATS: [&Definition; 9] = [
    &code::CODE,
    &markdown::MARKDOWN,
    &matches::MATCHES,
    &diff::DIFF,
    &log::LOG,
    &paths::PATHS,
    &table::TABLE,
    &json::JSON_LINES,
    &text::TEXT,
];

pub const FALLBACK: &Definition = &text::TEXT;

/// The format that a report calls by this `name`.
pub fn format_named(name: &str) -> Option<Format> {
    let mut all = FORMATS.iter().map(|definition| definition.format).chain([Format::JSON, Format::BINARY]);
    all.find(|format| format.name == name)
}

weights! {
    /// For finding wrappers.
    wrapper: wrapper::Weights = wrapper::Weights::DEFAULT,
    /// For selecting and clipping.
    budget: budget::Weights = budget::Weights::DEFAULT,
    /// For the caller's focus.
    focus: focus::Weights = focus::Weights::DEFAULT,
    /// For a log.
    log: log::Weights = log::Weights::DEFAULT,
    /// For Markdown.
    markdown: markdown::Weights = markdown::Weights::DEFAULT,
    /// For a diff.
    diff: diff::Weights = diff::Weights::DEFAULT,
    /// For matches.
    matches: matches::Weights = matches::Weights::DEFAULT,
    /// For paths.
    paths: paths::Weights = paths::Weights::DEFAULT,
    /// For a table.
    table: table::Weights = table::Weights::DEFAULT,
    /// For JSON and JSON Lines.
    json: json::Weights = json::Weights::DEFAULT,
}
