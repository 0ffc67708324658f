//! What was kept of an output: the one type that a string, bytes and a stream all become.

#[cfg(feature = "node")]
mod packed;
#[cfg(feature = "node")]
mod packed_lines;
mod ranker;
mod saved;
mod sound;
mod wire;

use crate::choose::{Candidates, Format, Line, Ranked, json_fault};
use crate::ending::Ending;
use crate::error::{Problem, Result};
use crate::options::{Keep, Settings};
use crate::spill::FileState;
use crate::stream::Findings;
use crate::stream::doubt::{Doubt, JsonFault, unsplit_warning};
use crate::text::Side;
use crate::text::convert::to_utf8;
use ranker::BYTE_ORDER_MARK;
use std::cell::OnceCell;

pub use ranker::{Ranker, Ranking};
#[cfg(feature = "node")]
pub use saved::Unended;

/// As much of an output as a task can hold, with its counts and its file. Fitting a task only reads it.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub(crate) settings: Settings,
    pub(crate) ends: Ends,
    /// With a `keep` that chooses, what may be chosen. Most outputs fit, so one that was kept whole is ranked only when
    /// [`Excerpt::rank`] is called.
    pub(crate) ranked: OnceCell<Ranked>,
    /// If it was kept whole, the raw number of each of its lines, if those differ from a count.
    pub(crate) raw_lines: Vec<u64>,
    /// Whether it was cleaned by a release that did not store those. Only its stored ranks then have them.
    pub(crate) lacks_raw_lines: bool,
    /// The bytes received.
    pub(crate) total_bytes: u64,
    /// The UTF-8 size of all of the text. Where only the ends were read, the middle counts as it was received.
    pub(crate) text_bytes: u64,
    /// Whether the output was within its `max_input_bytes`, so that a higher limit would have kept no more.
    pub(crate) is_within_limit: bool,
    /// Whether its producer stopped early.
    pub(crate) is_incomplete: bool,
    /// How its producer ended, if that is a process and the caller knew.
    pub(crate) ending: Option<Ending>,
    /// The changes that defusing made in all of the text.
    pub(crate) defused: u64,
    /// The secrets that were replaced in all of it.
    pub(crate) redacted: u64,
    pub(crate) doubts: Vec<Doubt>,
    /// If one of those says that it is not JSON, the line and the offset of the fault.
    pub(crate) not_json_at: Option<[u64; 2]>,
    /// Whether it was ranked by a capture, and is now asked for another focus than that had.
    pub(crate) misses_focus: bool,
    pub(crate) file: FileState,
    /// All of a short stream as its file would hold it, for a file that has not been written yet.
    pub(crate) raw: Option<Vec<u8>>,
}

/// The unbroken text that was kept: well-formed, and free of NUL. It is in UTF-16, as the host's strings are.
#[derive(Clone, Debug)]
pub enum Ends {
    Whole(Vec<u16>),
    /// The start and the end of a longer text. One that was not kept is empty.
    Apart {
        head: Vec<u16>,
        tail: Vec<u16>,
    },
}

impl Ends {
    pub const NONE: Self = Self::Apart { head: Vec::new(), tail: Vec::new() };

    /// Text that reaches this end of the output.
    pub fn at(&self, side: Side) -> &[u16] {
        match (self, side) {
            (Self::Whole(text), _)
            | (Self::Apart { head: text, .. }, Side::Head)
            | (Self::Apart { tail: text, .. }, Side::Tail) => text,
        }
    }

    /// All of the text, if that was kept.
    pub fn whole(&self) -> Option<&[u16]> {
        if let Self::Whole(text) = self { Some(text) } else { None }
    }
}

impl Excerpt {
    /// An excerpt with no text.
    pub(crate) fn new(settings: Settings, total_bytes: u64) -> Self {
        Self {
            settings,
            ends: Ends::NONE,
            ranked: OnceCell::new(),
            raw_lines: Vec::new(),
            lacks_raw_lines: false,
            total_bytes,
            text_bytes: total_bytes,
            is_within_limit: false,
            is_incomplete: false,
            ending: None,
            defused: 0,
            redacted: 0,
            doubts: Vec::new(),
            not_json_at: None,
            misses_focus: false,
            file: FileState::Unwanted,
            raw: None,
        }
    }

    pub(crate) fn keep(&self) -> Keep {
        self.settings.keep
    }

    /// Ranks its text, if that is wanted and has not been done yet.
    pub(crate) fn rank(&self) -> Result<()> {
        if let Some(whole) = self.ends.whole().filter(|_| self.keep().chooses() && self.ranked.get().is_none()) {
            let mut ranker = Ranker::new(&self.settings, self.settings.redactor());
            ranker.write(&to_utf8(whole), &self.raw_lines)?;
            _ = self.ranked.set(ranker.finish(self.ending.as_ref())?.ranked);
        }
        Ok(())
    }

    pub(crate) fn has_stored_ranks(&self) -> bool {
        self.ranked
            .get()
            .is_some_and(|ranked| [Format::JSON, Format::BINARY].contains(&ranked.format) || !ranked.lines().is_empty())
    }

    /// Takes on other `settings`, by which its whole text will be ranked if that is needed.
    pub(crate) fn forget_ranks(&mut self, settings: Settings) -> Result<()> {
        self.settings = settings;
        self.ranked.take();
        self.check_whole_json()
    }

    /// With `keep: "json"`, notes why its whole text is not JSON. It must parse, so it loses any byte order mark.
    pub(crate) fn check_whole_json(&mut self) -> Result<()> {
        let mut fault = None;
        let marks = self.leading_marks();
        if let (Keep::Json, Ends::Whole(text)) = (self.settings.keep, &mut self.ends) {
            text.drain(..marks);
            self.text_bytes -= (marks * BYTE_ORDER_MARK.len_utf8()) as u64;
            fault = json_fault(&to_utf8(text))?;
        }
        self.set_json_fault(fault);
        Ok(())
    }

    pub(crate) fn set_findings(&mut self, findings: Findings) {
        self.doubts = findings.doubts;
        self.defused = findings.defused;
        self.redacted = findings.redacted;
    }

    pub(crate) fn set_json_fault(&mut self, fault: Option<JsonFault>) {
        self.doubts.retain(|doubt| !doubt.is_about_json());
        self.doubts.extend(fault.map(|fault| Doubt::NotJson(fault.reason)));
        self.not_json_at = fault.map(|fault| [fault.line, fault.offset]);
    }

    /// How many byte order marks stand before its whole text.
    fn leading_marks(&self) -> usize {
        let text = self.ends.whole().unwrap_or_default();
        text.iter().position(|&unit| unit != BYTE_ORDER_MARK as u16).unwrap_or(0)
    }

    /// The size of what its candidates stand for. Of binary data that is what came, since mending makes it longer.
    pub(crate) fn ranked_bytes(&self) -> u64 {
        if self.is_all_binary() {
            return self.total_bytes;
        }
        self.text_bytes - (self.leading_marks() * BYTE_ORDER_MARK.len_utf8()) as u64
    }

    /// The lines that have been ranked.
    fn lines(&self) -> &[Line] {
        self.ranked.get().map_or(&[], Ranked::lines)
    }

    /// What it was taken to be, if it has been ranked.
    pub(crate) fn format(&self) -> Option<Format> {
        self.ranked.get().filter(|_| self.keep().chooses()).map(|ranked| ranked.format)
    }

    /// Whether it has been ranked, and has no text beside its binary data.
    pub(crate) fn is_all_binary(&self) -> bool {
        self.keep().chooses() && self.ranked.get().is_some_and(Ranked::is_all_binary)
    }

    /// The first character of its text, if what is chosen of it is JSON with nothing around it.
    pub(crate) fn json_root(&self) -> Option<u8> {
        match self.ranked.get().map(|ranked| &ranked.candidates) {
            Some(Candidates::Json(json)) if self.is_json() && json.banner.is_empty() && json.trailer.is_empty() => {
                json.values[0].text.bytes().next()
            }
            None if self.is_json() => {
                self.ends.whole()?.iter().find(|&&unit| unit > u16::from(b' ')).map(|&unit| unit as u8)
            }
            _ => None,
        }
    }

    /// Whether what is chosen of it is JSON.
    pub(crate) fn is_json(&self) -> bool {
        self.format().map_or(self.is_strict_json(), |format| format == Format::JSON)
    }

    /// Whether `keep: "json"` has found all of it to be one JSON value. It then gets nothing but its gaps.
    pub(crate) fn is_strict_json(&self) -> bool {
        self.keep() == Keep::Json && !self.doubts.iter().any(Doubt::is_about_json)
    }

    /// Whether `compact` has taken the wrapper off any of its lines.
    pub(crate) fn has_lost_prefixes(&self) -> bool {
        self.ranked.get().is_some_and(Ranked::has_lost_prefixes) && self.keep().chooses()
    }

    /// Each text that it holds.
    pub(crate) fn texts(&self) -> impl Iterator<Item = String> {
        let ends = [Side::Head, Side::Tail].into_iter().map(|side| to_utf8(self.ends.at(side)));
        ends.chain(self.ranked.get().into_iter().flat_map(Ranked::texts))
    }

    /// The most bytes of its text that may cross.
    pub(crate) fn limit(&self) -> usize {
        self.settings.max_input_bytes
    }

    /// The path that a task gives if it does not hold all of the text.
    pub fn path(&self) -> Option<&str> {
        self.file.path()
    }

    /// The path of its file, if that has been written.
    pub fn written_path(&self) -> Option<&str> {
        self.path().filter(|_| matches!(self.file, FileState::Written(_)))
    }

    /// The warning for a task that holds a cut of it, if that was not made for the focus that is asked for.
    pub(crate) fn focus_warning(&self, name: &str) -> Option<Problem> {
        self.misses_focus.then(|| {
            let message = format!(
                "The Capture of \"{name}\" chose what to keep without this focus. Set \"focus\" on the Capture."
            );
            Problem { input: Some(name.into()), ..Problem::new("WARN_HANDOFF_FOCUS", message) }
        })
    }

    /// The warning for a task that holds a choice of its lines, if carriage returns may have been their ends.
    pub(crate) fn line_end_warning(&self, name: &str) -> Option<Problem> {
        let is_unsplit = |line: &Line| line.bytes() > self.text_bytes / 2 && line.text.trim_end().contains('\r');
        self.lines().iter().any(is_unsplit).then(|| unsplit_warning(name))
    }
}
