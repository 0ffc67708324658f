//! The saved form of a capture, which docs/checkpoints.md specifies. It is a stored format: whatever a release has
//! written, every later one must read. To change it, add a version and keep the reader of this one.

use super::disk::{Disk, SystemDisk};
use super::doubt::Doubt;
use super::excerpt::{Excerpt, Place, Span};
use super::options::{Keep, Settings};
use super::spill::Spill;
use crate::error::{Cause, Code, Error, Result};
use crate::limits::{MAX_LIMIT, MIN_SHARE};
use crate::text::Side;
use crate::text::convert::{to_utf8, to_utf16};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;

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

fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("these types have a JSON form")
}

impl SavedOutput {
    /// It is taken over our own JSON, so a store may reorder keys or spell strings in its own way.
    fn crc32(&self) -> u32 {
        crc32fast::hash(&to_json(self))
    }
}

impl Excerpt {
    /// The excerpt of an ended capture, as JSON.
    pub fn save(&self) -> Vec<u8> {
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
        let output = SavedOutput {
            options: self.settings.clone(),
            total_bytes: self.total_bytes,
            text_bytes: self.text_bytes,
            within_limit: self.is_within_limit,
            incomplete: self.is_incomplete,
            warnings: self.doubts.clone(),
            spans,
            file,
            raw,
        };
        to_json(&Saved { version: VERSION, unended: None, crc32: Some(output.crc32()), output: Some(output) })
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
                if crc32 != Some(output.crc32()) {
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
    let text = to_utf8(&span.text);
    match span.place {
        Place::Whole => SavedSpan::Whole(text),
        Place::At(Side::Head) => SavedSpan::Head(text),
        Place::At(Side::Tail) => SavedSpan::Tail(text),
    }
}

fn restore_span(span: SavedSpan) -> Result<Span> {
    let (place, text) = match span {
        SavedSpan::Whole(text) => (Place::Whole, text),
        SavedSpan::Head(text) => (Place::At(Side::Head), text),
        SavedSpan::Tail(text) => (Place::At(Side::Tail), text),
    };
    Ok(Span { place, text: to_utf16(text.as_bytes())? })
}

/// The excerpt that `saved` describes, or `None` if its raw output cannot be had.
fn restore(saved: SavedOutput) -> Result<Option<Excerpt>> {
    let raw = saved.raw.map(|raw| match (raw, saved.spans.first()) {
        (SavedRaw::AsText, Some(SavedSpan::Whole(text))) => Some(text.clone().into_bytes()),
        (SavedRaw::AsText, _) => None,
        (SavedRaw::Base64(digits), _) => BASE64_STANDARD.decode(digits).ok(),
    });
    if raw == Some(None) {
        return Ok(None);
    }
    let spill = |path, is_written| Some(Spill { path, disk: &SystemDisk, is_written });
    let (spill, spill_failure) = match saved.file {
        Some(SavedFile::Written(path)) => (spill(path, true), None),
        Some(SavedFile::Unwritten(path)) => (spill(path, false), None),
        Some(SavedFile::Failed { code, message }) => (None, Some(Cause { code, message })),
        None => (None, None),
    };
    Ok(Some(Excerpt {
        settings: saved.options,
        spans: saved.spans.into_iter().map(restore_span).collect::<Result<_>>()?,
        total_bytes: saved.total_bytes,
        text_bytes: saved.text_bytes,
        is_within_limit: saved.within_limit,
        is_incomplete: saved.incomplete,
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
    let has_its_spans = match (&places.collect::<Vec<_>>()[..], excerpt.keep()) {
        ([Place::Whole], _) => excerpt.whole().map(size) == Some(excerpt.text_bytes),
        _ if excerpt.is_within_limit => false,
        ([Place::At(Side::Head)], Keep::Head) => covers(Side::Head, limit),
        ([Place::At(Side::Head), Place::At(Side::Tail)], Keep::Tail | Keep::Ends) => {
            covers(Side::Head, limit / 4) && covers(Side::Tail, limit)
        }
        _ => false,
    };
    has_its_spans
        && (MIN_SHARE..=MAX_LIMIT).contains(&limit)
        && excerpt.total_bytes.max(excerpt.text_bytes) <= MAX_COUNT
        && excerpt.spans.iter().all(|span| !span.text.contains(&0))
        && excerpt.spill.as_ref().is_none_or(|spill| Spill::is_ours(&spill.path))
}
