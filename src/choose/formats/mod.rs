//! One reader for each format, and the detector that says which to use.

mod reader;

mod by_line;

mod diff;
mod json;
mod log;
mod markdown;

mod detect;

use super::weights::weights;
use super::{budget, wrapper};
use by_line::ByLine;
use std::rc::Rc;

pub use detect::Detector;
pub use json::json_fault;
pub use reader::{Context, Reader, Trace};

/// What an output is taken to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    /// What a program prints as it runs, and whatever is nothing else.
    Log,
    Markdown,
    Diff,
    Json,
}

impl Format {
    pub fn reader(self, context: &Rc<Context>) -> Box<dyn Reader> {
        let weights = &context.weights;
        match self {
            Self::Log => ByLine::boxed(self, log::Log::new(weights.log), context),
            Self::Markdown => ByLine::boxed(self, markdown::Markdown::new(weights.markdown, weights.diff), context),
            Self::Diff => ByLine::boxed(self, diff::Diff::new(weights.diff), context),
            Self::Json => Box::new(json::Json::new(context)),
        }
    }
}

weights! {
    /// For finding wrappers.
    wrapper: wrapper::Weights = wrapper::Weights::DEFAULT,
    /// For selecting and clipping.
    budget: budget::Weights = budget::Weights::DEFAULT,
    /// For telling the formats apart.
    detect: detect::Weights = detect::Weights::DEFAULT,
    /// For a log.
    log: log::Weights = log::Weights::DEFAULT,
    /// For Markdown.
    markdown: markdown::Weights = markdown::Weights::DEFAULT,
    /// For a diff.
    diff: diff::Weights = diff::Weights::DEFAULT,
    /// For JSON.
    json: json::Weights = json::Weights::DEFAULT,
}
