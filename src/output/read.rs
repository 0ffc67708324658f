//! Makes the excerpt of one input of `compose`: reads a whole output, or checks that a capture kept what is asked for.

use super::capture::Capture;
use super::doubt::{Doubt, SAMPLE};
use super::ends::{self, ByteEnds, Unmarked};
use super::excerpt::Excerpt;
use super::options::{CaptureOptions, Keep, Settings};
use super::spill::{SpillFile, write_error};
use crate::error::{Code, Error, Result};
use crate::text::decode::{Encoding, MAX_MARK, sniff};
use crate::text::{Side, Source};

/// Up to this limit, as much is checked for its encoding as a capture would keep, however little the task has room for.
const MAX_CHECKED: usize = 1 << 20;

/// What a step produced.
#[derive(Clone)]
pub enum Output<'a> {
    /// All of it, in the host's memory.
    Whole(Source<'a>),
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
            Self::Captured(excerpt) if options.keep.unwrap_or(excerpt.keep()) == Keep::Relevant => 0,
            Self::Captured(excerpt) => excerpt.text_bytes,
            Self::Whole(_) if Settings::default().with(options)?.needs_every_byte() => 0,
            Self::Whole(Source::Text(text)) => text.units() as u64,
            // Two bytes of UTF-16 can give a single byte of text.
            Self::Whole(source) => match encoding(*source)? {
                (Encoding::Utf8, mark_len) => source.items() - mark_len,
                (Encoding::Utf16 { .. }, mark_len) => (source.items() - mark_len) / 2,
            },
        })
    }

    /// The output as it came, if the host still has it.
    pub(crate) fn source(&self) -> Option<Source<'a>> {
        if let Self::Whole(source) = self { Some(*source) } else { None }
    }

    /// Its excerpt, with enough text for cuts to `reach` bytes or fewer. What `options` leave unsaid, a capture decides.
    pub(crate) fn read(self, name: &str, options: &CaptureOptions, reach: usize) -> Result<Box<Excerpt>> {
        let excerpt = match self {
            Self::Whole(source) => read_whole(source, Settings::default().with(options)?, reach)?,
            Self::Captured(excerpt) => adopt(excerpt, name, options)?,
        };
        with_spill(excerpt, options)
    }

    /// Its counts and its file, for a task that holds none of its text.
    pub(crate) fn quarantine(self, name: &str, options: &CaptureOptions) -> Result<Box<Excerpt>> {
        let is_captured = matches!(self, Self::Captured(_));
        let mut excerpt = match self {
            Self::Whole(source) => Box::new(Excerpt::new(Settings::default().with(options)?, source.total_bytes()?)),
            Self::Captured(excerpt) => excerpt,
        };
        // The file is raw, so nothing is misread. It is also all that the next step gets, so it cannot be done without.
        excerpt.doubts.clear();
        excerpt.defused = 0;
        excerpt.settings.salvage = false;
        let excerpt = with_spill(excerpt, options)?;
        if excerpt.spill.is_some() || excerpt.spill_failure.is_some() {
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
    if let (None, None, Some(folder)) = (&excerpt.spill, &excerpt.spill_failure, &options.spill_dir) {
        excerpt.spill = Some(folder.new_spill()?);
    }
    Ok(excerpt)
}

/// The encoding of `source`, and the length of its byte order mark.
fn encoding(source: Source) -> Result<(Encoding, u64)> {
    let mut start = Vec::new();
    if let Source::Bytes(bytes) = source {
        bytes.read(0, bytes.size().min(MAX_MARK as u64) as usize, &mut start)?;
    }
    let (encoding, mark_len) = sniff(&start);
    Ok((encoding, mark_len as u64))
}

fn read_whole(source: Source, settings: Settings, reach: usize) -> Result<Box<Excerpt>> {
    let (encoding, mark_len) = encoding(source)?;
    let (limit, keep) = (settings.max_input_bytes, settings.keep);
    // Which lines are held depends on the limit, and must be the same as in a capture.
    let reach = if keep == Keep::Relevant { limit } else { reach.min(limit) };
    if settings.needs_every_byte() || encoding != Encoding::Utf8 {
        let mut capture = Capture::with(Settings { max_input_bytes: reach, ..settings.clone() }, None);
        capture.write(source)?;
        return Ok(Box::new(Excerpt { settings, raw: None, ..capture.end(false)? }));
    }

    let mut excerpt = Box::new(Excerpt::new(settings, source.items()));
    match source {
        Source::Bytes(bytes) => {
            let bytes = Unmarked { bytes, mark_len };
            excerpt.set_spans(ends::spans(&bytes, reach, keep)?.0);
            let sample = bytes.bytes_at(Side::Head, bytes.size().min(SAMPLE as u64) as usize)?;
            excerpt.doubts.extend(Doubt::of_encoding(&sample, bytes.is_utf8(limit.min(MAX_CHECKED).max(reach), keep)?));
        }
        Source::Text(text) => {
            let (spans, added_bytes) = ends::spans(&text, reach, keep)?;
            excerpt.set_spans(spans);
            if excerpt.whole().is_some() {
                excerpt.total_bytes = excerpt.text_bytes - added_bytes as u64;
            } else {
                excerpt.total_bytes = source.total_bytes()?;
                excerpt.text_bytes = excerpt.total_bytes;
            }
        }
    }
    Ok(excerpt)
}

/// Gives a capture's excerpt the settings that `options` ask for, if it kept what they need.
fn adopt(mut excerpt: Box<Excerpt>, name: &str, options: &CaptureOptions) -> Result<Box<Excerpt>> {
    let (own, asked) = (&excerpt.settings, excerpt.settings.with(options)?);
    if asked.clean != own.clean {
        return Err(not_kept(name, if own.clean { "the raw text" } else { "cleaned text" }, "clean"));
    }
    if asked.defuse != own.defuse {
        return Err(not_kept(name, "text defused in that way", "defuse"));
    }
    if asked.columns != own.columns {
        return Err(not_kept(name, "text cleaned at that width", "columns"));
    }
    let is_ranked_as_asked = own.keep == Keep::Relevant && own.terms == asked.terms;
    if asked.keep == Keep::Relevant && !is_ranked_as_asked {
        return rank_anew(excerpt, name, asked);
    }
    if !excerpt.is_within_limit {
        if asked.max_input_bytes > own.max_input_bytes {
            return Err(not_kept(name, &format!("more than {} bytes", own.max_input_bytes), "maxInputBytes"));
        }
        let has_both_ends = |keep| matches!(keep, Keep::Tail | Keep::Ends);
        if asked.keep != own.keep && !(has_both_ends(asked.keep) && has_both_ends(own.keep)) {
            return Err(not_kept(name, "that part of the output", "keep"));
        }
    }
    excerpt.settings = asked;
    Ok(excerpt)
}

/// Ranks the lines of a capture that was short enough to keep all of its output.
fn rank_anew(mut excerpt: Box<Excerpt>, name: &str, settings: Settings) -> Result<Box<Excerpt>> {
    let option = if excerpt.keep() == Keep::Relevant { "match" } else { "keep" };
    let Some(whole) = excerpt.whole().filter(|_| excerpt.is_within_limit).map(<[u16]>::to_vec) else {
        return Err(not_kept(name, "the lines that are asked for", option));
    };
    // Only the raw output gives line numbers that lead into its file. A capture that lacks it has no file either.
    let ranked = match &excerpt.raw {
        Some(raw) if settings.clean => read_whole(Source::Bytes(raw), settings.clone(), 0)?,
        _ => read_whole(
            Source::Text(&whole),
            Settings { clean: false, columns: None, defuse: None, ..settings.clone() },
            0,
        )?,
    };
    (excerpt.spans, excerpt.text_bytes, excerpt.settings) = (ranked.spans, ranked.text_bytes, settings);
    Ok(excerpt)
}

fn not_kept(name: &str, what: &str, option: &str) -> Error {
    Error::new(Code::State, format!("The Capture of \"{name}\" did not keep {what}. Set \"{option}\" on the Capture."))
}

impl Excerpt {
    /// Makes sure that the file at [`Excerpt::path`] exists, since a task is about to name it. `source` is the output,
    /// if the host has it. A file that this call wrote is returned, and is removed again unless it is kept.
    ///
    /// With `salvage`, a failure leaves the excerpt with no path, and is not an error.
    pub(crate) fn provide_file(&mut self, name: &str, source: Option<Source>) -> Result<Option<SpillFile>> {
        let provided = match (&self.spill, &self.spill_failure) {
            (None, None) => Ok(None),
            (None, Some(cause)) => Err(write_error(&format!("the file of \"{name}\""), cause.clone())),
            (Some(spill), _) if spill.is_written => spill.check().map(|()| None),
            (Some(spill), _) => match source.or(self.raw.as_ref().map(|raw| Source::Bytes(raw))) {
                Some(raw) => spill.write(raw),
                None => Err(not_kept(name, "the whole output for a file", "spillDir")),
            },
        };
        match provided {
            Err(Error { cause: Some(cause), .. }) if self.settings.salvage => {
                (self.spill, self.spill_failure) = (None, Some(cause));
                Ok(None)
            }
            provided => provided.inspect(|_| self.spill.iter_mut().for_each(|spill| spill.is_written = true)),
        }
    }
}
