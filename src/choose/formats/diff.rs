//! Reads a diff. Every file is named, and the files share the rest of the room. A failure that a line mentions is code.
//!
//! A line scores less the deeper it is in its file. So every file is cut at about the same depth, which shares the room
//! max-min fairly.

use super::by_line::{Entry, LineFormat, Seen, depth_of, set_score};
use crate::choose::budget::rank::{fade, fade_to};
use crate::choose::focus::{Mode, Role};
use crate::choose::render::Line;
use crate::choose::weights::weights;
use crate::choose::words::scan::Reading;
use crate::choose::words::signals::Signal;

weights! {
    /// The line that names a file. A line of a hunk scores up to 1.
    file: f32 = 1200.0,
    /// At this depth in bytes, a line has lost half of its score.
    half_depth: f32 = 200.0,
    /// Multiplies the depth of context, which starts below all the changes of its file.
    context_depth: f32 = 1.5,
}

/// What a line is in a diff.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiffLine {
    /// The first line that names a file, and any further one that is about the same file.
    File,
    SameFile,
    HunkHeader,
    Removed,
    Added,
    Context,
}

/// Follows the files and hunks of any diffs in a text. Other formats quote diffs, so their readers use this too.
#[derive(Default)]
pub struct Syntax {
    /// The offsets of the lines that started the open file and hunk.
    pub file: Option<u64>,
    pub hunk: Option<u64>,
    is_in_file_header: bool,
}

impl Syntax {
    /// Returns what the line at `offset` is and its parent, if it is part of a diff. Editors and terminals drop the
    /// space of a blank line of context, so if the text `is_document`, a blank line does not end a hunk.
    pub fn read(&mut self, offset: u64, reading: &Reading, is_document: bool) -> Option<(DiffLine, Option<u64>)> {
        if reading.signals.has(Signal::DiffFile) {
            self.hunk = None;
            if std::mem::replace(&mut self.is_in_file_header, true) && !reading.body.starts_with("diff") {
                return Some((DiffLine::SameFile, self.file));
            }
            self.file = Some(offset);
            return Some((DiffLine::File, None));
        }
        if reading.signals.has(Signal::Hunk) {
            (self.hunk, self.is_in_file_header) = (Some(offset), false);
            return Some((DiffLine::HunkHeader, self.file));
        }
        if self.is_in_file_header {
            self.is_in_file_header = !reading.text.is_empty();
            return reading.body.starts_with("index ").then_some((DiffLine::SameFile, self.file));
        }
        // A hunk with no file is a part of some report, and its lines stay under that.
        let parent = self.file.and(self.hunk);
        match self.hunk.map(|_| reading.body.as_bytes().first()) {
            Some(Some(b'-')) => Some((DiffLine::Removed, parent)),
            Some(Some(b'+')) => Some((DiffLine::Added, parent)),
            Some(Some(b' ' | b'\\')) => Some((DiffLine::Context, parent)),
            Some(None | Some(b'\r')) if parent.is_some() && is_document => Some((DiffLine::Context, parent)),
            _ => {
                (self.file, self.hunk) = (None, None);
                None
            }
        }
    }
}

pub struct Diff {
    weights: Weights,
    syntax: Syntax,
}

impl Diff {
    pub fn new(weights: Weights) -> Self {
        Self { weights, syntax: Syntax::default() }
    }
}

impl LineFormat for Diff {
    type Note = Option<DiffLine>;
    const READS_SIGNALS: bool = true;

    const MODE: Mode = Mode::Passages;

    fn role(note: &Self::Note) -> Role {
        role_of(*note)
    }

    fn place(&mut self, line: &mut Line, seen: &Seen, _: &mut Vec<Entry<Self::Note>>) -> Self::Note {
        let found = self.syntax.read(line.offset, &seen.reading, true);
        line.parent = found.map_or(self.syntax.file, |(_, parent)| parent);
        found.map(|(kind, _)| kind)
    }

    fn open_parents(&self) -> Vec<u64> {
        self.syntax.file.into_iter().chain(self.syntax.hunk).collect()
    }

    fn score(&mut self, entries: &mut [Entry<Self::Note>], _: bool) {
        for (index, file) in entries.chunk_by_mut(|_, next| next.note != Some(DiffLine::File)).enumerate() {
            score_file(file, |note| *note, &self.weights);
            // What stands before the first file, such as the message of a commit, keeps its first line too.
            set_score(&mut file[0].candidate, self.weights.file * earliness(index));
        }
    }
}

/// A focus takes a hunk whole, or else splits it in its context.
pub fn role_of(kind: Option<DiffLine>) -> Role {
    let joint = match kind {
        Some(DiffLine::File | DiffLine::SameFile) => None,
        Some(DiffLine::HunkHeader) => Some(1),
        Some(DiffLine::Context) | None => Some(2),
        Some(DiffLine::Removed | DiffLine::Added) => Some(3),
    };
    let is_file = kind == Some(DiffLine::File);
    Role { joint, is_title: is_file || kind == Some(DiffLine::HunkHeader), comes_first: is_file }
}

/// Breaks ties between files or sections, so that the earlier ones cross if not all can.
pub fn earliness(index: usize) -> f32 {
    fade_to(0.8, index as f32, 20.0)
}

/// Scores the `lines` of one file. Removed and added lines take turns, and context follows them all.
pub fn score_file<Note>(lines: &mut [Entry<Note>], kind_of: fn(&Note) -> Option<DiffLine>, weights: &Weights) {
    let total = |kind| {
        lines
            .iter()
            .filter(|entry| kind_of(&entry.note) == Some(kind))
            .map(|entry| depth_of(&entry.candidate))
            .sum::<f32>()
    };
    let (all_removed, all_added) = (total(DiffLine::Removed), total(DiffLine::Added));
    let [mut removed, mut added, mut context, mut other] = [0.0, 0.0, all_removed + all_added, 0.0];
    for Entry { candidate: line, note } in lines {
        let deeper = |depth: &mut f32| {
            *depth += depth_of(line);
            *depth
        };
        let depth = match kind_of(note) {
            Some(DiffLine::Removed) => deeper(&mut removed) + removed.min(all_added),
            Some(DiffLine::Added) => deeper(&mut added) + added.min(all_removed),
            // Context needs no gap of its own, and would otherwise come before a change that does.
            Some(DiffLine::Context | DiffLine::SameFile) => {
                weights.context_depth * deeper(&mut context) + weights.half_depth
            }
            // These cross as parents.
            Some(DiffLine::HunkHeader | DiffLine::File) => f32::MAX,
            None => deeper(&mut other),
        };
        set_score(line, fade(depth, weights.half_depth));
    }
}
