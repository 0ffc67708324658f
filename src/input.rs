//! One input of `compose`: settles the options between the call and a capture, and knows where its file comes from.

use crate::capture::{Capture, Captured};
use crate::drop_in::HANDOFF_MAX_BYTES;
use crate::error::{Code, Error, Result};
use crate::excerpt::Excerpt;
use crate::options::{Keep, Options};
use crate::source::{self, Source};
use crate::spill::SpillFile;

/// The size of a byte order mark, the one thing that decoding drops.
const MARK_BYTES: usize = 3;

/// What a step produced.
#[derive(Clone, Copy)]
pub enum Output<'a> {
    /// All of it, in memory.
    Whole(Source<'a>),
    /// What a capture kept of it.
    Captured(&'a Captured),
}

/// A named output, cleaned if need be, and not yet read.
pub struct Input<'a> {
    /// Its name in the template.
    pub name: &'a str,
    /// The most bytes of its text that may cross.
    pub limit: usize,
    /// Where the whole of it is written, should the task not hold it.
    pub path: Option<String>,
    output: Output<'a>,
    cleaned: Option<Captured>,
}

impl<'a> Input<'a> {
    /// Applies `options` to `output`. What they leave unsaid, a capture decides.
    pub fn new(name: &'a str, output: Output<'a>, options: &Options) -> Result<Self> {
        let asked = &options.input;
        let (limit, own_path) = match output {
            Output::Whole(_) => (asked.max_input_bytes.unwrap_or(HANDOFF_MAX_BYTES), None),
            Output::Captured(captured) => (asked.max_input_bytes.unwrap_or(captured.limit), captured.path.clone()),
        };
        let path = match (own_path, &asked.spill_dir) {
            (None, Some(dir)) => Some(dir.new_path()?),
            (path, _) => path,
        };
        let mut input = Self { name, limit, path, output, cleaned: None };

        match output {
            _ if options.quarantine && input.path.is_none() => return Err(input.nowhere_to_quarantine()),
            // The file is raw, and none of the text is used.
            _ if options.quarantine => {}
            Output::Whole(source) if asked.clean == Some(true) => {
                input.cleaned = Some(Capture::clean(source, limit.min(options.byte_limit()))?);
            }
            Output::Captured(captured) if asked.clean.is_some_and(|clean| clean != captured.is_clean) => {
                let text = if captured.is_clean { "the raw text" } else { "cleaned text" };
                return Err(input.not_kept(text, "clean"));
            }
            Output::Captured(captured) if limit > captured.limit && !captured.is_whole => {
                return Err(input.not_kept(&format!("more than {} bytes", captured.limit), "maxInputBytes"));
            }
            _ => {}
        }
        Ok(input)
    }

    fn captured(&self) -> Option<&Captured> {
        match self.output {
            Output::Whole(_) => self.cleaned.as_ref(),
            Output::Captured(captured) => Some(captured),
        }
    }

    /// The source of its text, and whether a leading byte order mark is to be dropped.
    fn text(&self) -> (Source<'_>, bool) {
        match (&self.cleaned, self.output) {
            (Some(captured), _) | (None, Output::Captured(captured)) => {
                (Source::Bytes(&captured.ends), captured.drop_mark)
            }
            (None, Output::Whole(source)) => (source, matches!(source, Source::Bytes(_))),
        }
    }

    /// The least that it needs in order to cross uncut by the budget, known without reading it.
    pub fn least_bytes(&self) -> usize {
        self.text().0.items().saturating_sub(MARK_BYTES).min(self.limit)
    }

    /// Reads enough for cuts to `reach` bytes or fewer. Also returns the bytes received.
    pub fn read(&self, reach: usize, keep: Keep) -> Result<(Excerpt, u64)> {
        let (source, drop_mark) = self.text();
        let excerpt = Excerpt::read(source, drop_mark, reach.min(self.limit), keep)?;
        let total = self.captured().map_or(excerpt.source_bytes as u64, |captured| captured.total_bytes);
        Ok((excerpt, total))
    }

    /// The bytes received, for when none of the text is needed.
    pub fn total_bytes(&self) -> Result<u64> {
        Ok(match self.output {
            Output::Whole(Source::Text(text)) => source::utf8_len(text)? as u64,
            Output::Whole(Source::Bytes(bytes)) => bytes.size() as u64,
            Output::Captured(captured) => captured.total_bytes,
        })
    }

    /// Makes sure that the file at `path`, if there is a path, exists. Returns it if it is this call's to keep.
    pub fn spill(&self) -> Result<Option<SpillFile>> {
        let Some(path) = &self.path else { return Ok(None) };
        let raw = match self.output {
            Output::Whole(source) => source,
            Output::Captured(captured) if captured.path.is_some() => return captured.save().map(|()| None),
            Output::Captured(captured) if captured.is_whole && !captured.is_clean => Source::Bytes(&captured.ends),
            Output::Captured(_) => return Err(self.not_kept("the whole output for a file", "spillDir")),
        };
        SpillFile::of(path, raw).map(Some)
    }

    fn nowhere_to_quarantine(&self) -> Error {
        if let Output::Captured(_) = self.output {
            return self.not_kept("a file for quarantine", "spillDir");
        }
        let message = format!("The \"quarantine\" option needs \"spillDir\" for the input \"{}\".", self.name);
        Error::new(Code::InvalidValue, message)
    }

    fn not_kept(&self, what: &str, option: &str) -> Error {
        let message = format!("The Capture of \"{}\" did not keep {what}. Set \"{option}\" on the Capture.", self.name);
        Error::new(Code::State, message)
    }
}
