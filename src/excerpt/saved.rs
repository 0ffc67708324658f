//! Saves an excerpt in the form that `wire.rs` declares, and loads it. Whatever a release has written, every later one
//! must read.

use super::sound::is_sound;
use super::wire::{self, File, Output, Raw, Saved, Span};
use super::{Ends, Excerpt};
use crate::error::{Cause, Code, Error, Result, reserve};
use crate::spill::{Disk, FileState, Spill, SystemDisk};
use crate::text::convert::{to_utf8, to_utf16};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

/// Each version has only added optional fields and values, so one reader serves all.
const VERSION: u64 = 5;

/// More than the size of the version and the checksum, with their keys.
const ENVELOPE_BYTES: u64 = 64;

/// The states in which a capture has no output to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        let mut json = Vec::new();
        wire::write(&Saved { version: VERSION, unended: Some(self.into()), output: None, crc32: None }, &mut json);
        json
    }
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

impl Output {
    /// Its size and its checksum. They are of our own JSON, so a store may reorder keys or spell strings in its own way.
    fn digest(&self, version: u64) -> (u64, u32) {
        let mut digest = Digest::default();
        if version > 1 {
            digest.hasher.update(version.to_string().as_bytes());
        }
        wire::write(self, &mut digest);
        (digest.bytes, digest.hasher.finalize())
    }
}

impl Excerpt {
    /// The excerpt of an ended capture, as JSON of no more than `max_bytes`.
    pub fn save(&self, max_bytes: usize) -> Result<Vec<u8>> {
        // A focus is not saved, so only ranks can keep its effect. Any other whole text is ranked when it is cut.
        if self.settings.focus.is_given() {
            self.rank()?;
        }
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
        wire::write(&saved, &mut json);
        Ok(json)
    }

    /// The JSON of an excerpt whose text has been taken out, for `pack`.
    #[cfg(feature = "node")]
    pub(super) fn save_without_text(&self) -> Vec<u8> {
        let mut json = Vec::new();
        wire::write(&self.describe(), &mut json);
        json
    }

    #[cfg(feature = "node")]
    pub(super) fn load_without_text(json: &[u8]) -> Result<Self> {
        Ok(restore(serde_json::from_slice(json).expect("it is our own JSON"))?.expect("it has no part to be unsound"))
    }

    fn describe(&self) -> Output {
        let mut spans = Vec::new();
        match &self.ends {
            Ends::Whole(text) => spans.push(Span::Whole(to_utf8(text))),
            Ends::Apart { head, tail } => {
                spans.extend((!head.is_empty()).then(|| Span::Head(to_utf8(head))));
                spans.extend((!tail.is_empty()).then(|| Span::Tail(to_utf8(tail))));
            }
        }
        let (lines, read_as) = self.ranked.get().map(wire::lines_of).unwrap_or_default();
        spans.extend(lines.into_iter().map(|line| Span::Line(line.into())));
        let raw = self.raw.as_ref().map(|raw| match spans.first() {
            Some(Span::Whole(text)) if text.as_bytes() == raw => Raw::AsText,
            _ => Raw::Base64(BASE64_STANDARD.encode(raw)),
        });
        let file = match self.file.clone() {
            FileState::Unwanted => None,
            FileState::Planned(spill) => Some(File::Unwritten(spill.path)),
            FileState::Written(spill) => Some(File::Written(spill.path)),
            FileState::Failed(Cause { code, message }) => Some(File::Failed { code, message }),
        };
        Output {
            options: self.settings.clone().into(),
            total_bytes: self.total_bytes,
            text_bytes: self.text_bytes,
            within_limit: self.is_within_limit,
            incomplete: self.is_incomplete,
            ending: self.ending.clone().map(Into::into),
            defused: self.defused,
            redacted: self.settings.redact.map(|_| self.redacted),
            warnings: self.doubts.iter().map(|&doubt| doubt.into()).collect(),
            spans,
            file,
            raw,
            not_json_at: self.not_json_at,
            read_as,
            raw_lines: self.raw_lines.clone(),
        }
    }

    /// Reads what [`Excerpt::save`] wrote, in this release or an earlier one. Errors call it the input `name`.
    pub fn load(json: &[u8], name: &str) -> Result<Self> {
        let refuse = |reason: &str| Error::new(Code::Checkpoint, format!("The saved Capture of \"{name}\" {reason}"));
        let damaged = |fault: &str| refuse(&format!("is damaged: {fault}. Store it exactly as it is given."));
        let (version, output) = match serde_json::from_slice(json) {
            Ok(Saved { version: 1..=VERSION, unended: Some(state), output: None, crc32: None }) => {
                return Err(Unended::from(state).error());
            }
            Ok(Saved { version: version @ 1..=VERSION, unended: None, output: Some(output), crc32 }) => {
                if crc32 != Some(output.digest(version).1) {
                    return Err(damaged("its content does not match its checksum"));
                }
                (version, output)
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
        let mut excerpt =
            restore(output)?.filter(is_sound).ok_or_else(|| damaged("its fields contradict each other"))?;
        // With `redact`, lines are numbered as in the finished text.
        let has_moved_lines = excerpt.settings.cleans() && excerpt.settings.redact.is_none();
        let first_with_raw_lines = if excerpt.keep().chooses() { 4 } else { 5 };
        excerpt.lacks_raw_lines = has_moved_lines && version < first_with_raw_lines;
        Ok(excerpt)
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
fn restore(saved: Output) -> Result<Option<Excerpt>> {
    use Span::{Head, Tail, Whole};
    let units = |text: &str| to_utf16(text.as_bytes());
    let (ends, end_spans) = match &saved.spans[..] {
        [Whole(text), ..] => (Ends::Whole(units(text)?), 1),
        [Head(head), Tail(tail), ..] => (Ends::Apart { head: units(head)?, tail: units(tail)? }, 2),
        [Head(head), ..] => (Ends::Apart { head: units(head)?, tail: Vec::new() }, 1),
        _ => (Ends::NONE, 0),
    };
    let raw = saved.raw.map(|raw| match (raw, saved.spans.first()) {
        (Raw::AsText, Some(Whole(text))) => Some(text.clone().into_bytes()),
        (Raw::AsText, _) => None,
        (Raw::Base64(digits), _) => BASE64_STANDARD.decode(digits).ok(),
    });
    let line_in = |span| if let Span::Line(line) = span { Some(*line) } else { None };
    let lines: Option<Vec<_>> = saved.spans.into_iter().skip(end_spans).map(line_in).collect();
    let ranked = lines.and_then(|lines| wire::ranked_of(lines, saved.read_as));
    let (Some(ranked), false) = (ranked, raw == Some(None)) else { return Ok(None) };
    let file = match saved.file {
        Some(File::Written(path)) => FileState::Written(Spill { path, disk: &SystemDisk }),
        Some(File::Unwritten(path)) => FileState::Planned(Spill { path, disk: &SystemDisk }),
        Some(File::Failed { code, message }) => FileState::Failed(Cause { code, message }),
        None => FileState::Unwanted,
    };
    Ok(Some(Excerpt {
        settings: saved.options.into(),
        ends,
        ranked: ranked.into(),
        raw_lines: saved.raw_lines,
        not_json_at: saved.not_json_at,
        lacks_raw_lines: false,
        misses_focus: false,
        total_bytes: saved.total_bytes,
        text_bytes: saved.text_bytes,
        is_within_limit: saved.within_limit,
        is_incomplete: saved.incomplete,
        ending: saved.ending.map(Into::into),
        defused: saved.defused,
        redacted: saved.redacted.unwrap_or_default(),
        doubts: saved.warnings.into_iter().map(Into::into).collect(),
        file,
        raw: raw.flatten(),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::Value;

    #[test]
    fn all_that_each_version_stored_is_saved_again() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/__test__/samples");
        for version in 1..=VERSION {
            let samples = std::fs::read(format!("{folder}/capture-v{version}.json")).expect("a sample");
            for (name, sample) in serde_json::from_slice::<serde_json::Map<_, _>>(&samples).expect("JSON") {
                let stored = &sample["saved"]["chain-handoff/capture"];
                let again =
                    Excerpt::load(stored.to_string().as_bytes(), &name).and_then(|excerpt| excerpt.save(usize::MAX));
                let again: Value = serde_json::from_slice(&again.expect("it opens")).expect("JSON");
                assert_eq!(again["output"], stored["output"], "{name} of version {version}");
            }
        }
    }
}
