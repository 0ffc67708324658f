//! The saved form of a capture, which docs/checkpoints.md specifies. It is a stored format: whatever a release has
//! written, every later one must read. To change it, add a version and keep the reader of this one.

use super::{Ends, Excerpt};
use crate::choose::{Line, parents_of};
use crate::ending::Ending;
use crate::error::{Cause, Code, Error, Result, reserve};
use crate::options::{Keep, Settings};
use crate::spill::{Disk, FileState, Spill, SystemDisk};
use crate::stream::doubt::Doubt;
use crate::text::Side;
use crate::text::convert::{to_utf8, to_utf16};
use crate::text::count::utf8_len;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// Versions 2 and 3 only added optional fields and values, so one reader serves all.
const VERSION: u64 = 3;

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
        serde_json::to_vec(&Saved { version: VERSION, unended: Some(self), output: None, crc32: None }).expect(HAS_JSON)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved<'a> {
    version: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    unended: Option<Unended>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<SavedOutput<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    crc32: Option<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct SavedOutput<'a> {
    options: Settings,
    total_bytes: u64,
    text_bytes: u64,
    within_limit: bool,
    incomplete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<Ending>,
    defused: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    redacted: Option<u64>,
    warnings: Vec<Doubt>,
    spans: Vec<SavedSpan<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<SavedFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    raw: Option<SavedRaw>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
enum SavedSpan<'a> {
    Whole(String),
    Head(String),
    Tail(String),
    Line(Cow<'a, Line>),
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

const HAS_JSON: &str = "these types have a JSON form";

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

impl SavedOutput<'_> {
    /// Its size and its checksum. They are of our own JSON, so a store may reorder keys or spell strings in its own way.
    fn digest(&self, version: u64) -> (u64, u32) {
        let mut digest = Digest::default();
        if version > 1 {
            digest.hasher.update(version.to_string().as_bytes());
        }
        serde_json::to_writer(&mut digest, self).expect(HAS_JSON);
        (digest.bytes, digest.hasher.finalize())
    }
}

impl Excerpt {
    /// The excerpt of an ended capture, as JSON of no more than `max_bytes`.
    pub fn save(&self, max_bytes: usize) -> Result<Vec<u8>> {
        let output = self.describe();
        let (bytes, crc32) = output.digest(VERSION);
        if bytes + ENVELOPE_BYTES > max_bytes as u64 {
            let message = format!(
                "The saved Capture would have {bytes} bytes, more than one string can hold. Lower \"maxInputBytes\"."
            );
            return Err(Error::new(Code::TooLarge, message));
        }
        let mut json = Vec::new();
        reserve(&mut json, (bytes + ENVELOPE_BYTES) as usize)?;
        let saved = Saved { version: VERSION, unended: None, crc32: Some(crc32), output: Some(output) };
        serde_json::to_writer(&mut json, &saved).expect(HAS_JSON);
        Ok(json)
    }

    /// The JSON of an excerpt whose text has been taken out, for `pack`.
    #[cfg(feature = "node")]
    pub(super) fn save_without_text(&self) -> Vec<u8> {
        serde_json::to_vec(&self.describe()).expect(HAS_JSON)
    }

    #[cfg(feature = "node")]
    pub(super) fn load_without_text(json: &[u8]) -> Result<Self> {
        Ok(restore(serde_json::from_slice(json).expect("it is our own JSON"))?.expect("it has no part to be unsound"))
    }

    fn describe(&self) -> SavedOutput<'_> {
        let mut spans = Vec::new();
        match &self.ends {
            Ends::Whole(text) => spans.push(SavedSpan::Whole(to_utf8(text))),
            Ends::Apart { head, tail } => {
                spans.extend((!head.is_empty()).then(|| SavedSpan::Head(to_utf8(head))));
                spans.extend((!tail.is_empty()).then(|| SavedSpan::Tail(to_utf8(tail))));
            }
        }
        spans.extend(self.lines.iter().map(|line| SavedSpan::Line(Cow::Borrowed(line))));
        let raw = self.raw.as_ref().map(|raw| match spans.first() {
            Some(SavedSpan::Whole(text)) if text.as_bytes() == raw => SavedRaw::AsText,
            _ => SavedRaw::Base64(BASE64_STANDARD.encode(raw)),
        });
        let file = match self.file.clone() {
            FileState::Unwanted => None,
            FileState::Planned(spill) => Some(SavedFile::Unwritten(spill.path)),
            FileState::Written(spill) => Some(SavedFile::Written(spill.path)),
            FileState::Failed(Cause { code, message }) => Some(SavedFile::Failed { code, message }),
        };
        SavedOutput {
            options: self.settings.clone(),
            total_bytes: self.total_bytes,
            text_bytes: self.text_bytes,
            within_limit: self.is_within_limit,
            incomplete: self.is_incomplete,
            ending: self.ending.clone(),
            defused: self.defused,
            redacted: self.settings.redact.map(|_| self.redacted),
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
            Ok(Saved { version: 1..=VERSION, unended: Some(state), output: None, crc32: None }) => {
                return Err(state.error());
            }
            Ok(Saved { version: version @ 1..=VERSION, unended: None, output: Some(output), crc32 }) => {
                if crc32 != Some(output.digest(version).1) {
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
        if let FileState::Planned(spill) | FileState::Written(spill) = &mut self.file {
            spill.disk = disk;
        }
    }
}

fn version_of(json: &[u8]) -> Option<u64> {
    #[derive(Deserialize)]
    struct AnyVersion {
        version: u64,
    }
    serde_json::from_slice(json).ok().map(|AnyVersion { version }| version)
}

/// The excerpt that `saved` describes, or `None` if a part of it is unsound.
fn restore(saved: SavedOutput) -> Result<Option<Excerpt>> {
    use SavedSpan::{Head, Tail, Whole};
    let units = |text: &str| to_utf16(text.as_bytes());
    let (ends, end_spans) = match &saved.spans[..] {
        [Whole(text), ..] => (Ends::Whole(units(text)?), 1),
        [Head(head), Tail(tail), ..] => (Ends::Apart { head: units(head)?, tail: units(tail)? }, 2),
        [Head(head), ..] => (Ends::Apart { head: units(head)?, tail: Vec::new() }, 1),
        _ => (Ends::NONE, 0),
    };
    let raw = saved.raw.map(|raw| match (raw, saved.spans.first()) {
        (SavedRaw::AsText, Some(Whole(text))) => Some(text.clone().into_bytes()),
        (SavedRaw::AsText, _) => None,
        (SavedRaw::Base64(digits), _) => BASE64_STANDARD.decode(digits).ok(),
    });
    let line_in = |span| if let SavedSpan::Line(line) = span { Some(Cow::into_owned(line)) } else { None };
    let lines = saved.spans.into_iter().skip(end_spans).map(line_in).collect();
    let (Some(lines), false) = (lines, raw == Some(None)) else { return Ok(None) };
    let file = match saved.file {
        Some(SavedFile::Written(path)) => FileState::Written(Spill { path, disk: &SystemDisk }),
        Some(SavedFile::Unwritten(path)) => FileState::Planned(Spill { path, disk: &SystemDisk }),
        Some(SavedFile::Failed { code, message }) => FileState::Failed(Cause { code, message }),
        None => FileState::Unwanted,
    };
    Ok(Some(Excerpt {
        settings: saved.options,
        ends,
        lines,
        total_bytes: saved.total_bytes,
        text_bytes: saved.text_bytes,
        is_within_limit: saved.within_limit,
        is_incomplete: saved.incomplete,
        ending: saved.ending,
        defused: saved.defused,
        redacted: saved.redacted.unwrap_or_default(),
        doubts: saved.warnings,
        file,
        raw: raw.flatten(),
    }))
}

/// Whether `excerpt` has all that `compose` relies on. Anyone can compute a checksum, so that proves none of this.
fn is_consistent(excerpt: &Excerpt) -> bool {
    let limit = excerpt.limit();
    let has_its_ends = match (&excerpt.ends, excerpt.keep()) {
        (Ends::Whole(text), _) => utf8_len(text) as u64 == excerpt.text_bytes,
        _ if excerpt.is_within_limit || excerpt.text_bytes <= limit as u64 => false,
        (Ends::Apart { head, tail }, Keep::Relevant | Keep::Json) => head.is_empty() && tail.is_empty(),
        (Ends::Apart { head, tail }, Keep::Head) => utf8_len(head) > limit && tail.is_empty(),
        (Ends::Apart { head, tail }, Keep::Tail | Keep::Ends) => utf8_len(head) > limit / 4 && utf8_len(tail) > limit,
    };
    has_its_ends
        && excerpt.total_bytes.max(excerpt.text_bytes).max(excerpt.defused).max(excerpt.redacted) <= MAX_COUNT
        && has_its_lines(excerpt)
        && excerpt.settings.check().is_ok()
        && excerpt.ending.as_ref().is_none_or(|ending| ending.check().is_ok())
        && [Side::Head, Side::Tail].iter().all(|&side| !excerpt.ends.at(side).contains(&0))
        && excerpt.path().is_none_or(Spill::is_ours)
}

/// Whether the lines are in order, from the first line of the text to its last. Only a `keep` that chooses has any.
fn has_its_lines(excerpt: &Excerpt) -> bool {
    let (lines, text_bytes) = (&excerpt.lines, excerpt.text_bytes);
    if lines.iter().any(|line| line.member.is_some()) {
        let is_value =
            |line: &Line| line.member.is_some() && line.repeats.is_none() && line.is_sound(text_bytes, MAX_COUNT);
        let is_tree = || lines.is_sorted_by(|a, b| a.start < b.start) && parents_of(lines).is_some();
        return excerpt.is_json() && lines.iter().all(is_value) && is_tree();
    }
    let follows = |pair: &[Line]| pair[0].end() <= pair[1].start && pair[0].last_number() <= pair[1].number;
    match (lines.first().zip(lines.last()), excerpt.keep().chooses() && text_bytes > 0) {
        (Some((first, last)), true) => {
            lines.iter().all(|line| line.is_sound(text_bytes, MAX_COUNT))
                && lines.windows(2).all(follows)
                && first.start == 0
                && last.end() >= text_bytes
        }
        (ends, needs_lines) => ends.is_none() && !needs_lines,
    }
}
