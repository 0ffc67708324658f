//! One input of `compose`, which is a whole output or a capture, and the excerpt that either gives.

use super::adopt::{adopt, check_redaction, not_kept};
use super::whole::{encoding, read_whole};
use crate::error::{Code, Error, Result};
use crate::excerpt::Excerpt;
use crate::options::{CaptureOptions, Settings};
use crate::spill::FileState;
use crate::text::Content;
use crate::text::decode::Encoding;

/// What a step produced.
#[derive(Clone)]
pub enum Output<'a> {
    /// All of it, in the host's memory.
    Whole(Content<'a>),
    /// What a capture kept of it.
    Captured(Box<Excerpt>),
}

impl<'a> Output<'a> {
    /// The most bytes of its text that may cross.
    pub(crate) fn limit(&self, options: &CaptureOptions) -> usize {
        options.max_input_bytes.unwrap_or_else(|| match self {
            Self::Whole(_) => Settings::default().max_input_bytes,
            Self::Captured(excerpt) => excerpt.limit(),
        })
    }

    /// A size that its text is sure to have, found without reading the text. It is zero if any of it may be dropped.
    pub(crate) fn least_bytes(&self, options: &CaptureOptions) -> Result<u64> {
        Ok(match self {
            Self::Captured(excerpt) if excerpt.settings.keep_for(options).chooses() => 0,
            Self::Captured(excerpt) => excerpt.text_bytes,
            Self::Whole(_) if Settings::of(options)?.needs_every_byte() => 0,
            Self::Whole(Content::Text(text)) => text.units() as u64,
            // Two bytes of UTF-16 can give a single byte of text.
            Self::Whole(content) => match encoding(*content)? {
                (Encoding::Utf8, mark_len) => content.items() - mark_len,
                (Encoding::Utf16 { .. }, mark_len) => (content.items() - mark_len) / 2,
            },
        })
    }

    /// The output as it came, if the host still has it.
    pub(crate) fn content(&self) -> Option<Content<'a>> {
        if let Self::Whole(content) = self { Some(*content) } else { None }
    }

    /// Its excerpt, with enough text for cuts to `reach` bytes or fewer. What `options` leave unsaid, a capture decides.
    pub(crate) fn read(self, name: &str, options: &CaptureOptions, reach: usize) -> Result<Box<Excerpt>> {
        let excerpt = match self {
            Self::Whole(content) => read_whole(content, Settings::of(options)?, reach)?,
            Self::Captured(excerpt) => adopt(excerpt, name, options)?,
        };
        with_spill(excerpt, options)
    }

    /// Its counts and its file, for a task that holds none of its text.
    pub(crate) fn quarantine(self, name: &str, options: &CaptureOptions) -> Result<Box<Excerpt>> {
        let is_captured = matches!(self, Self::Captured(_));
        let mut excerpt = match self {
            Self::Whole(content) => Box::new(Excerpt::new(Settings::of(options)?, content.total_bytes()?)),
            Self::Captured(excerpt) => {
                let redact = CaptureOptions { redact: options.redact.clone(), ..Default::default() };
                check_redaction(&excerpt, &excerpt.settings.with(&redact)?, name)?;
                excerpt
            }
        };
        if excerpt.settings.redact.is_none() {
            // The file is raw, so nothing is misread.
            excerpt.doubts.clear();
            excerpt.defused = 0;
        }
        excerpt.doubts.retain(|doubt| !doubt.is_about_json());
        // The file is all that the next step gets, so it cannot be done without.
        excerpt.settings.salvage = false;
        let excerpt = with_spill(excerpt, options)?;
        if !matches!(excerpt.file, FileState::Unwanted) {
            return Ok(excerpt);
        }
        if is_captured {
            return Err(not_kept(name, "a file for quarantine", "spillDir"));
        }
        let message = format!("The \"quarantine\" option needs \"spillDir\" for the input \"{name}\".");
        Err(Error::new(Code::InvalidValue, message))
    }
}

fn with_spill(mut excerpt: Box<Excerpt>, options: &CaptureOptions) -> Result<Box<Excerpt>> {
    if let (FileState::Unwanted, Some(folder)) = (&excerpt.file, &options.spill_dir) {
        excerpt.file = FileState::Planned(folder.new_spill()?);
    }
    Ok(excerpt)
}
