//! Makes the excerpt of one input of `compose`: reads a whole output, or checks that a capture kept what is asked for.

use super::Capture;
use super::ends::{self, Unmarked};
use crate::error::{Code, Error, Result};
use crate::excerpt::Excerpt;
use crate::options::{CaptureOptions, Keep, Settings};
use crate::spill::FileState;
use crate::stream::doubt::{Doubt, SAMPLE};
use crate::stream::{Findings, Passage, Pipeline};
use crate::text::content::{Encoder, Sink};
use crate::text::count::utf8_len;
use crate::text::decode::{Decoder, Encoding, MAX_MARK, sniff};
use crate::text::window::ByteEnds;
use crate::text::{Content, Side};

/// Up to this limit, as much is checked for its encoding as a capture would keep, however little the task has room for.
const MAX_CHECKED: usize = 1 << 20;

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
            Self::Captured(excerpt) if options.keep.unwrap_or(excerpt.keep()).chooses() => 0,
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

/// The encoding of `content`, and the length of its byte order mark.
fn encoding(content: Content) -> Result<(Encoding, u64)> {
    let mut start = Vec::new();
    if let Content::Bytes(bytes) = content {
        bytes.read(0, bytes.size().min(MAX_MARK as u64) as usize, &mut start)?;
    }
    let (encoding, mark_len) = sniff(&start);
    Ok((encoding, mark_len as u64))
}

fn read_whole(content: Content, settings: Settings, reach: usize) -> Result<Box<Excerpt>> {
    let (encoding, mark_len) = encoding(content)?;
    let (limit, keep) = (settings.max_input_bytes, settings.keep);
    // Which lines are held depends on the limit, and must be the same as in a capture.
    let reach = if keep.chooses() { limit } else { reach.min(limit) };
    // An output that fits is ranked only if a task has less room, so it can be read as for the tail.
    let is_plain = !settings.has_stages() && keep == Keep::Relevant && content.items() <= limit as u64;
    let is_read_by_ends = !settings.needs_every_byte() || (is_plain && content.total_bytes()? <= limit as u64);
    if !is_read_by_ends || encoding != Encoding::Utf8 {
        let mut capture = Capture::with(Settings { max_input_bytes: reach, ..settings.clone() }, None);
        capture.write(content)?;
        return Ok(Box::new(Excerpt { settings, raw: None, ..capture.end(false)? }));
    }

    let keep = if keep.chooses() { Keep::Tail } else { keep };
    let (ends, added_bytes, doubt) = match content {
        Content::Bytes(bytes) => {
            let bytes = Unmarked { bytes, mark_len };
            let sample = bytes.bytes_at(Side::Head, bytes.size().min(SAMPLE as u64) as usize)?;
            let is_utf8 = ends::are_utf8(&bytes, limit.min(MAX_CHECKED).max(reach), keep)?;
            (ends::read(&bytes, reach, keep)?.0, 0, Doubt::of_encoding(&sample, is_utf8))
        }
        Content::Text(text) => ends::read(&text, reach, keep).map(|(ends, added_bytes)| (ends, added_bytes, None))?,
    };
    let whole_bytes = ends.whole().map(|whole| utf8_len(whole) as u64);
    let total_bytes = match (content, whole_bytes) {
        // A string that was read whole has been counted already.
        (Content::Text(_), Some(bytes)) => bytes - added_bytes as u64,
        _ => content.total_bytes()?,
    };
    let (text_bytes, doubts) = (whole_bytes.unwrap_or(total_bytes), doubt.into_iter().collect());
    Ok(Box::new(Excerpt { ends, text_bytes, doubts, ..Excerpt::new(settings, total_bytes) }))
}

/// A capture's excerpt with the settings that `options` ask for, if it kept what they need.
fn adopt(mut excerpt: Box<Excerpt>, name: &str, options: &CaptureOptions) -> Result<Box<Excerpt>> {
    let own = &excerpt.settings;
    let mut asked = own.with(options)?;
    // A default does not ask for other lines than the capture has chosen.
    if options.compact.is_none() && !excerpt.is_within_limit && asked.keep.is_like(own.keep) {
        asked.compaction = own.compaction;
    }
    check_redaction(&excerpt, &asked, name)?;
    if let Some((text, option)) = own.other_text(&asked) {
        return Err(not_kept(name, text, option));
    }
    let other_ranking = own.other_ranking(&asked);
    let is_same_focus = if asked.keep.chooses() { asked.focus.is_same(&own.focus) } else { Some(true) };
    if (other_ranking.is_some() || is_same_focus != Some(true))
        && let Some(whole) = excerpt.ends.whole().filter(|_| excerpt.is_within_limit).map(<[_]>::to_vec)
    {
        return rank_anew(*excerpt, whole, asked);
    }
    if let Some(option) = other_ranking {
        return Err(not_kept(name, "the lines that are asked for", option));
    }
    excerpt.misses_focus = is_same_focus == Some(false) && asked.focus.is_given();
    if !excerpt.is_within_limit {
        if asked.max_input_bytes > own.max_input_bytes {
            return Err(not_kept(name, &format!("more than {} bytes", own.max_input_bytes), "maxInputBytes"));
        }
        let has_both_ends = |keep| matches!(keep, Keep::Tail | Keep::Ends);
        if !asked.keep.is_like(own.keep) && !(has_both_ends(asked.keep) && has_both_ends(own.keep)) {
            return Err(not_kept(name, "that part of the output", "keep"));
        }
    }
    excerpt.doubts.retain(|doubt| asked.keep == Keep::Json || !doubt.is_about_json());
    Ok(Box::new(Excerpt { settings: asked, ..*excerpt }))
}

/// Fails if a capture may hold a secret that is `asked` to go. It does not know its own values, so its text is searched.
fn check_redaction(excerpt: &Excerpt, asked: &Settings, name: &str) -> Result<()> {
    if asked.redact > excerpt.settings.redact || asked.secrets.are_in(excerpt.texts()) {
        let message = format!("The Capture of \"{name}\" has not redacted all that. Set \"redact\" on the Capture.");
        return Err(Error::new(Code::State, message));
    }
    Ok(())
}

/// The excerpt of a capture that kept the `whole` of its text, with its lines ranked by `settings`.
fn rank_anew(excerpt: Excerpt, mut whole: Vec<u16>, settings: Settings) -> Result<Box<Excerpt>> {
    // A NUL counts as one byte against the limit, as it did when it first came.
    whole.iter_mut().filter(|unit| **unit == '␀' as u16).for_each(|unit| *unit = 0);
    // A capture that does not choose has no raw numbers for its lines. Its raw output gives them, if it has that.
    let (content, for_content, raw_lines) = match &excerpt.raw {
        Some(raw) if settings.cleans() && settings.redact.is_none() => {
            (Content::Bytes(raw), settings.clone(), Vec::new())
        }
        _ => (Content::Text(&whole), settings.without_stages(), excerpt.raw_lines.clone()),
    };
    let mut capture = Capture::with(for_content, None);
    capture.keeper.raw_lines = raw_lines;
    capture.keeper.ending.clone_from(&excerpt.ending);
    capture.write(content)?;
    let Excerpt { ends, ranked, raw_lines, not_json_at, text_bytes, doubts: found, .. } = capture.end(false)?;
    let others = excerpt.doubts.iter().copied().filter(|doubt| !doubt.is_about_json());
    let doubts = others.chain(found.into_iter().filter(Doubt::is_about_json)).collect();
    Ok(Box::new(Excerpt { settings, ends, ranked, raw_lines, not_json_at, text_bytes, doubts, ..excerpt }))
}

/// Passes to `sink` what the file of a whole output holds: its bytes, or with `redact` its finished text, as a capture's
/// file would. Returns what the stages found, if they ran.
pub fn write_file(content: Content, settings: &Settings, sink: Sink) -> Result<Option<Findings>> {
    let (mut encoder, mut decoder) = (Encoder::default(), Decoder::default());
    if settings.redact.is_none() {
        return encoder.write(content, sink).and_then(|()| encoder.finish(sink)).map(|()| None);
    }
    let (mut pipeline, is_bytes) =
        (Pipeline::new(settings.stages(settings.redactor())), matches!(content, Content::Bytes(_)));
    let finished = &mut |passage: Passage| sink(passage.text.as_bytes());
    let decoded = &mut |bytes: &[u8]| pipeline.write(bytes, finished);
    let encoded =
        &mut |bytes: &[u8]| if is_bytes { decoder.write(bytes, decoded) } else { decoder.write_text(bytes, decoded) };
    encoder.write(content, encoded)?;
    encoder.finish(encoded)?;
    decoder.flush(decoded)?;
    pipeline.finish(finished)?;
    Ok(Some(pipeline.findings(is_bytes)))
}

/// The error for the capture of the input called `name`, which would have kept `what` with this `option`.
pub fn not_kept(name: &str, what: &str, option: &str) -> Error {
    Error::new(Code::State, format!("The Capture of \"{name}\" did not keep {what}. Set \"{option}\" on the Capture."))
}
