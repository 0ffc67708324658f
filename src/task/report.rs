//! What a caller is told of one input.

use crate::choose::Format;
use crate::ending::Ending;
use crate::error::Problem;
use crate::excerpt::Excerpt;
use crate::spill::FileState;
use crate::stream::doubt::Doubt;

/// What crossed of one input.
#[derive(Debug, PartialEq, Eq)]
pub struct Report {
    /// Its name.
    pub name: String,
    /// The bytes received.
    pub total_bytes: u64,
    /// The UTF-8 size of its text in one copy of its fence.
    pub kept_bytes: usize,
    /// Whether any of its text is missing from the task.
    pub truncated: bool,
    /// Whether its producer stopped early.
    pub incomplete: bool,
    /// How its producer ended, if that is known.
    pub ending: Option<Ending>,
    /// With `defuse`, the changes that it made in all of its text, kept or not.
    pub defused: Option<u64>,
    /// With `redact`, the secrets that it replaced, likewise.
    pub redacted: Option<u64>,
    /// The file that holds all of it, if the task names one.
    pub path: Option<String>,
    /// What it was taken to be, if a `keep` that chooses had to find that out.
    pub format: Option<Format>,
}

/// How much of an input's text is in the task.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Whole,
    Cut,
    Quarantined,
}

/// The report on the input called `name`. `file` is given if the task needs it. Adds the input's `warnings`.
pub fn report_on(
    name: &str,
    excerpt: &Excerpt,
    outcome: Outcome,
    kept_bytes: usize,
    file: Option<&FileState>,
    warnings: &mut Vec<Problem>,
) -> Report {
    let is_chosen = outcome == Outcome::Cut && excerpt.keep().chooses();
    let format = excerpt.format().filter(|_| is_chosen && !excerpt.is_strict_json());

    // The encoding of binary data matters only to a file that holds it as text.
    let ignores_encoding = format == Some(Format::BINARY) && excerpt.settings.redact.is_none();
    let doubts = excerpt.doubts.iter().filter(|&&doubt| !(ignores_encoding && doubt == Doubt::NotUtf8));
    warnings.extend(doubts.map(|doubt| doubt.warning(name, excerpt.not_json_at)));
    warnings.extend(file.and_then(|file| file.warning(name)));
    if is_chosen {
        warnings.extend(excerpt.line_end_warning(name));
    }
    if outcome == Outcome::Cut {
        warnings.extend(excerpt.focus_warning(name));
    }
    Report {
        name: name.into(),
        total_bytes: excerpt.total_bytes,
        kept_bytes,
        truncated: outcome != Outcome::Whole && excerpt.total_bytes > 0,
        incomplete: excerpt.is_incomplete,
        ending: excerpt.ending.clone(),
        defused: excerpt.settings.defuse.as_ref().map(|_| excerpt.defused),
        redacted: excerpt.settings.redact.map(|_| excerpt.redacted),
        path: file.and_then(FileState::path).map(String::from),
        format,
    }
}
