//! One reader for each format, and the detector that says which to use.

mod reader;

mod bodies;

mod compact;

mod by_line;

mod binary;

mod code;
mod diff;
mod json;
mod log;
mod markdown;
mod matches;
mod paths;
mod table;

mod detect;

use super::weights::weights;
use super::{Format, budget, focus, wrapper};
use by_line::ByLine;
use std::rc::Rc;

pub use detect::Detector;
pub use json::{Json, json_fault};
pub use reader::{Context, InnerReader, Reader, Trace};

impl Format {
    /// The reader of its lines. Binary data and JSON are never asked for one.
    pub(super) fn reader(self, context: &Rc<Context>) -> Box<dyn Reader> {
        let weights = &context.weights;
        match self {
            Self::Log | Self::Binary | Self::Json => ByLine::boxed(self, log::Log::new(weights.log), context),
            Self::Markdown => ByLine::boxed(self, markdown::Markdown::new(weights.markdown, weights.diff), context),
            Self::Diff => ByLine::boxed(self, diff::Diff::new(weights.diff), context),
            Self::Code => ByLine::boxed(self, code::Code::new(weights.code), context),
            Self::Matches => ByLine::boxed(self, matches::Matches::new(context), context),
            Self::Paths => ByLine::boxed(self, paths::Paths::new(weights.paths), context),
            Self::Table => ByLine::boxed(self, table::Table::new(weights.table), context),
            Self::JsonLines => ByLine::boxed(self, json::Records::new(context), context),
        }
    }
}

weights! {
    /// For finding wrappers.
    wrapper: wrapper::Weights = wrapper::Weights::DEFAULT,
    /// For selecting and clipping.
    budget: budget::Weights = budget::Weights::DEFAULT,
    /// For the caller's focus.
    focus: focus::Weights = focus::Weights::DEFAULT,
    /// For telling the formats apart.
    detect: detect::Weights = detect::Weights::DEFAULT,
    /// For a log.
    log: log::Weights = log::Weights::DEFAULT,
    /// For Markdown.
    markdown: markdown::Weights = markdown::Weights::DEFAULT,
    /// For a diff.
    diff: diff::Weights = diff::Weights::DEFAULT,
    /// For code.
    code: code::Weights = code::Weights::DEFAULT,
    /// For matches.
    matches: matches::Weights = matches::Weights::DEFAULT,
    /// For paths.
    paths: paths::Weights = paths::Weights::DEFAULT,
    /// For a table.
    table: table::Weights = table::Weights::DEFAULT,
    /// For JSON and JSON Lines.
    json: json::Weights = json::Weights::DEFAULT,
}
