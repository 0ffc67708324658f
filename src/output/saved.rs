//! The saved form of a capture, which docs/checkpoints.md specifies. It is a stored format: whatever a release has
//! written, every later one must read. To change it, add a version and keep the reader of this one.

use super::disk::{Disk, SystemDisk};
use super::doubt::Doubt;
use super::excerpt::{Excerpt, Hole, Line, Place, Span};
use super::options::{Keep, Settings};
use super::spill::Spill;
use crate::error::{Cause, Code, Error, Result, reserve};
use crate::text::Side;
use crate::text::convert::{to_utf8, to_utf16};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;

/// More than the size of the version and the checksum, with their keys.
const ENVELOPE_BYTES: u64 = 64;

/// The largest count that JavaScript holds exactly. Sums of such counts cannot overflow.
const MAX_COUNT: u64 = (1 << 53) - 1;

/// The states in which a capture has no output to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unended {
    Open,
    Failed,
    Discarded,
}

impl Unended {
    /// The error for using a capture in this state as an output.
    pub fn error(self) -> Error {
        let message = match self {
            Self::Open => "The Capture is still open. Call end() once its producer has finished.",
            Self::Failed => "The Capture failed earlier, and its output is incomplete.",
            Self::Discarded => "The Capture was discarded, and has no output.",
        };
        Error::new(Code::State, message)
    }

    /// The saved form of a capture in this state.
    #[cfg(feature = "node")]
    pub fn save(self) -> Vec<u8> {
        to_json(&Saved { version: VERSION, unended: Some(self), output: None, crc32: None })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    version: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    unended: Option<Unended>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<SavedOutput>,
    #[serde(skip_serializing_if = "Option::is_none")]
    crc32: Option<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct SavedOutput {
    options: Settings,
    total_bytes: u64,
    text_bytes: u64,
    within_limit: bool,
    incomplete: bool,
    defused: u64,
    warnings: Vec<Doubt>,
    spans: Vec<SavedSpan>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<SavedFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    raw: Option<SavedRaw>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
enum SavedSpan {
    Whole(String),
    Head(String),
    Tail(String),
    Line(SavedLine),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct SavedLine {
    start: u64,
    number: u64,
    rank: u16,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    clip: Option<SavedClip>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeats: Option<SavedRepeats>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct SavedClip {
    missing_bytes: u64,
    tail: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct SavedRepeats {
    count: u64,
    last_number: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
enum SavedFile {
    Written(String),
    Unwritten(String),
    Failed { code: String, message: String },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
enum SavedRaw {
    /// The raw output is the UTF-8 of the whole span, as it is for most short outputs.
    AsText,
    Base64(String),
}

#[cfg(feature = "node")]
fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("these types have a JSON form")
}

/// The size and the checksum of some JSON, which is never held.
#[derive(Default)]
struct Digest {
    bytes: u64,
    hasher: crc32fast::Hasher,
}

impl std::io::Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.bytes += bytes.len() as u64;
        self.hasher.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl SavedOutput {
    /// Its size and its checksum. They are of our own JSON, so a store may reorder keys or spell strings in its own way.
    fn digest(&self) -> (u64, u32) {
        let mut digest = Digest::default();
        serde_json::to_writer(&mut digest, self).expect("these types have a JSON form");
        (digest.bytes, digest.hasher.finalize())
    }
}

impl Excerpt {
    /// The excerpt of an ended capture, as JSON of no more than `max_bytes`.
    pub fn save(&self, max_bytes: usize) -> Result<Vec<u8>> {
        let output = self.describe();
        let (bytes, crc32) = output.digest();
        if bytes + ENVELOPE_BYTES > max_bytes as u64 {
            let message = format!(
                "The saved Capture would have {bytes} bytes, more than one string can hold. Lower \"maxInputBytes\"."
            );
            return Err(Error::new(Code::TooLarge, message));
        }
        let mut json = Vec::new();
        reserve(&mut json, (bytes + ENVELOPE_BYTES) as usize)?;
        let saved = Saved { version: VERSION, unended: None, crc32: Some(crc32), output: Some(output) };
        serde_json::to_writer(&mut json, &saved).expect("these types have a JSON form");
        Ok(json)
    }

    /// The JSON of an excerpt whose text has been taken out, for `pack`.
    #[cfg(feature = "node")]
    pub(super) fn save_without_text(&self) -> Vec<u8> {
        to_json(&self.describe())
    }

    #[cfg(feature = "node")]
    pub(super) fn load_without_text(json: &[u8]) -> Result<Self> {
        Ok(restore(serde_json::from_slice(json).expect("it is our own JSON"))?.expect("it has no part to be unsound"))
    }

    fn describe(&self) -> SavedOutput {
        let spans: Vec<_> = self.spans.iter().map(save_span).collect();
        let raw = self.raw.as_ref().map(|raw| match spans.first() {
            Some(SavedSpan::Whole(text)) if text.as_bytes() == raw => SavedRaw::AsText,
            _ => SavedRaw::Base64(BASE64_STANDARD.encode(raw)),
        });
        let file = match (self.spill.clone(), self.spill_failure.clone()) {
            (Some(Spill { path, is_written: true, .. }), _) => Some(SavedFile::Written(path)),
            (Some(Spill { path, .. }), _) => Some(SavedFile::Unwritten(path)),
            (None, failure) => failure.map(|Cause { code, message }| SavedFile::Failed { code, message }),
        };
        SavedOutput {
            options: self.settings.clone(),
            total_bytes: self.total_bytes,
            text_bytes: self.text_bytes,
            within_limit: self.is_within_limit,
            incomplete: self.is_incomplete,
            defused: self.defused,
            warnings: self.doubts.clone(),
            spans,
            file,
            raw,
        }
    }

    /// Reads what [`Excerpt::save`] wrote, in this release or an earlier one. Errors call it the input `name`.
    pub fn load(json: &[u8], name: &str) -> Result<Self> {
        let refuse = |reason: &str| Error::new(Code::Checkpoint, format!("The saved Capture of \"{name}\" {reason}"));
        let damaged = |fault: &str| refuse(&format!("is damaged: {fault}. Store it exactly as it is given."));
        let output = match serde_json::from_slice(json) {
            Ok(Saved { version: VERSION, unended: Some(state), output: None, crc32: None }) => {
                return Err(state.error());
            }
            Ok(Saved { version: VERSION, unended: None, output: Some(output), crc32 }) => {
                if crc32 != Some(output.digest().1) {
                    return Err(damaged("its content does not match its checksum"));
                }
                output
            }
            // The parser's own message could quote the output.
            _ => match version_of(json).filter(|&version| version > VERSION) {
                Some(version) => {
                    return Err(refuse(&format!(
                        "has version {version}, and this release reads up to version {VERSION}. Upgrade chain-handoff."
                    )));
                }
                None => return Err(damaged("a field is missing, unknown or of the wrong type")),
            },
        };
        restore(output)?.filter(is_consistent).ok_or_else(|| damaged("its fields contradict each other"))
    }

    /// Has its file, if it has one, looked for and written on `disk`.
    pub fn use_disk(&mut self, disk: &'static dyn Disk) {
        self.spill.iter_mut().for_each(|spill| spill.disk = disk);
    }
}

fn version_of(json: &[u8]) -> Option<u64> {
    #[derive(Deserialize)]
    struct AnyVersion {
        version: u64,
    }
    serde_json::from_slice(json).ok().map(|AnyVersion { version }| version)
}

fn save_span(span: &Span) -> SavedSpan {
    let Line { start, number, last_number, repeats, rank, bytes, hole, .. } = match span.place {
        Place::Whole => return SavedSpan::Whole(to_utf8(&span.text)),
        Place::At(Side::Head) => return SavedSpan::Head(to_utf8(&span.text)),
        Place::At(Side::Tail) => return SavedSpan::Tail(to_utf8(&span.text)),
        Place::Line(line) => line,
    };
    let (head, tail) = span.text.split_at(hole.map_or(span.text.len(), |hole| hole.at));
    let text = to_utf8(head);
    let clip = hole
        .map(|_| to_utf8(tail))
        .map(|tail| SavedClip { missing_bytes: bytes - (text.len() + tail.len()) as u64, tail });
    let repeats = (repeats > 0).then_some(SavedRepeats { count: repeats, last_number });
    SavedSpan::Line(SavedLine { start, number, rank, text, clip, repeats })
}

/// The span that `saved` describes in a text of `text_bytes`, or `None` if it cannot be part of one.
fn restore_span(saved: SavedSpan, text_bytes: u64) -> Result<Option<Span>> {
    let span = |place, text: &str| Ok(Some(Span { place, text: to_utf16(text.as_bytes())? }));
    let SavedLine { start, number, rank, text, clip, repeats } = match saved {
        SavedSpan::Whole(text) => return span(Place::Whole, &text),
        SavedSpan::Head(text) => return span(Place::At(Side::Head), &text),
        SavedSpan::Tail(text) => return span(Place::At(Side::Tail), &text),
        SavedSpan::Line(line) => line,
    };
    let (repeats, last_number) = repeats.map_or((0, number), |repeats| (repeats.count, repeats.last_number));
    let hole = clip.as_ref().map(|_| Hole { at: text.encode_utf16().count() });
    let (text, missing_bytes) = match clip {
        Some(SavedClip { missing_bytes, tail }) => (text + &tail, missing_bytes),
        None => (text, 0),
    };
    let bytes = missing_bytes.saturating_add(text.len() as u64);
    // The very last line may have no line break.
    let end = start.saturating_add(repeats.saturating_add(1).saturating_mul(bytes.saturating_add(1)));
    let is_sound = end - 1 <= text_bytes.min(MAX_COUNT)
        && start < text_bytes
        && (1..=MAX_COUNT).contains(&number)
        && (number.saturating_add(repeats)..=MAX_COUNT).contains(&last_number)
        && hole.is_some() == (missing_bytes > 0)
        && !text.contains('\n');
    let line = Line { start, end: end.min(text_bytes), bytes, number, last_number, repeats, rank, hole };
    if is_sound { span(Place::Line(line), &text) } else { Ok(None) }
}

/// The excerpt that `saved` describes, or `None` if a part of it is unsound.
fn restore(saved: SavedOutput) -> Result<Option<Excerpt>> {
    let raw = saved.raw.map(|raw| match (raw, saved.spans.first()) {
        (SavedRaw::AsText, Some(SavedSpan::Whole(text))) => Some(text.clone().into_bytes()),
        (SavedRaw::AsText, _) => None,
        (SavedRaw::Base64(digits), _) => BASE64_STANDARD.decode(digits).ok(),
    });
    let spans =
        saved.spans.into_iter().map(|span| restore_span(span, saved.text_bytes)).collect::<Result<Option<_>>>()?;
    let (Some(spans), false) = (spans, raw == Some(None)) else { return Ok(None) };
    let spill = |path, is_written| Some(Spill { path, disk: &SystemDisk, is_written });
    let (spill, spill_failure) = match saved.file {
        Some(SavedFile::Written(path)) => (spill(path, true), None),
        Some(SavedFile::Unwritten(path)) => (spill(path, false), None),
        Some(SavedFile::Failed { code, message }) => (None, Some(Cause { code, message })),
        None => (None, None),
    };
    Ok(Some(Excerpt {
        settings: saved.options,
        spans,
        total_bytes: saved.total_bytes,
        text_bytes: saved.text_bytes,
        is_within_limit: saved.within_limit,
        is_incomplete: saved.incomplete,
        defused: saved.defused,
        doubts: saved.warnings,
        spill,
        spill_failure,
        raw: raw.flatten(),
    }))
}

/// Whether `excerpt` has all that `compose` relies on. Anyone can compute a checksum, so that proves none of this.
fn is_consistent(excerpt: &Excerpt) -> bool {
    let size = |text: &[u16]| crate::text::count::utf8_len(text) as u64;
    let covers = |side, bytes: usize| size(excerpt.end(side)) > bytes as u64 && excerpt.text_bytes > bytes as u64;
    let (limit, places) = (excerpt.limit(), excerpt.spans.iter().map(|span| span.place));
    let places: Vec<_> = places.filter(|place| !matches!(place, Place::Line(_))).collect();
    let has_its_spans = match (&places[..], excerpt.keep()) {
        ([Place::Whole], _) => excerpt.whole().map(size) == Some(excerpt.text_bytes),
        _ if excerpt.is_within_limit => false,
        ([], Keep::Relevant) => excerpt.text_bytes > limit as u64,
        ([Place::At(Side::Head)], Keep::Head) => covers(Side::Head, limit),
        ([Place::At(Side::Head), Place::At(Side::Tail)], Keep::Tail | Keep::Ends) => {
            covers(Side::Head, limit / 4) && covers(Side::Tail, limit)
        }
        _ => false,
    };
    has_its_spans
        && has_its_lines(excerpt)
        && excerpt.settings.check().is_ok()
        && excerpt.total_bytes.max(excerpt.text_bytes).max(excerpt.defused) <= MAX_COUNT
        && excerpt.spans.iter().all(|span| !span.text.contains(&0))
        && excerpt.spill.as_ref().is_none_or(|spill| Spill::is_ours(&spill.path))
}

/// Whether the lines are in order, from the first line of the text to its last. Only `"relevant"` has any.
fn has_its_lines(excerpt: &Excerpt) -> bool {
    let lines: Vec<_> = excerpt.lines().map(|(line, _)| line).collect();
    let is_in_order =
        lines.windows(2).all(|pair| pair[0].end <= pair[1].start && pair[0].last_number <= pair[1].number);
    match (lines.first().zip(lines.last()), excerpt.keep() == Keep::Relevant && excerpt.text_bytes > 0) {
        (Some((first, last)), true) => is_in_order && first.start == 0 && last.end == excerpt.text_bytes,
        (ends, needs_lines) => ends.is_none() && !needs_lines,
    }
}
