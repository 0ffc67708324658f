//! Reads a diff. Every file is named, and the files share the rest of the room. A failure that a line mentions is code.
//!
//! A line scores less the more of its file comes before it. So every file is cut at about the same size, which shares the
//! room max-min fairly. Within a file, its runs of changed lines take turns in the same way.

mod syntax;

use super::by_line::{Entry, LineFormat, Seen, depth_of, set_score};
use crate::choose::budget::index_of;
use crate::choose::budget::rank::{fade, fade_to};
use crate::choose::focus::{Mode, Role};
use crate::choose::render::Line;
use crate::choose::weights::weights;

pub use syntax::{DiffLine, Syntax};

weights! {
    /// The line that names a file. A line of a hunk scores up to 1.
    file: f32 = 1200.0,
    /// After so many bytes of its file, a line has lost half of its score.
    half_depth: f32 = 200.0,
    /// A run of changed lines gets about so many bytes in each turn.
    turn_bytes: usize = 240,
    /// Multiplies a change to a comment or a blank line.
    cosmetic: f32 = 0.02,
    /// Multiplies a line of context, which comes after all the changes of its file.
    context: f32 = 0.3,
}

pub struct Diff {
    weights: Weights,
    syntax: Syntax,
    /// The offset of the first line of what stands above some files, such as a commit.
    message: Option<u64>,
    is_in_message: bool,
}

impl Diff {
    pub fn new(weights: Weights) -> Self {
        Self { weights, syntax: Syntax::default(), message: None, is_in_message: false }
    }
}

impl LineFormat for Diff {
    type Note = Option<DiffLine>;
    const READS_SIGNALS: bool = true;

    const MODE: Mode = Mode::Passages;

    fn role(note: &Self::Note) -> Role {
        role_of(*note)
    }

    fn place(&mut self, line: &mut Line, seen: &Seen, above: &mut Vec<Entry<Self::Note>>) -> Self::Note {
        let found = self.syntax.read(line.offset, &seen.reading, true);
        let is_message = found.is_none() && self.syntax.file.is_none();
        if is_message && !self.is_in_message && !line.is_blank() {
            self.message = Some(line.offset);
            self.is_in_message = true;
            return None;
        }
        self.is_in_message &= is_message;
        line.parent = found.map_or(self.syntax.file, |(_, parent)| parent).or(self.message);
        // Only the line below it shows that the name of a deleted file is no removed line.
        if let Some((DiffLine::SameFile, Some(file))) = found
            && let Some(index) = index_of(above, file)
        {
            self.message.take_if(|message| *message == file);
            above[index].note = Some(DiffLine::File);
            above[index].candidate.parent = self.message;
        }
        found.map(|(kind, _)| kind)
    }

    fn open_parents(&self) -> Vec<u64> {
        [self.syntax.file, self.syntax.hunk, self.message].into_iter().flatten().collect()
    }

    fn score(&mut self, entries: &mut [Entry<Self::Note>], _: bool) {
        let starts = |entry: &Entry<Self::Note>| match entry.note {
            Some(kind) => kind == DiffLine::File,
            None => entry.candidate.parent.is_none() && !entry.candidate.is_blank(),
        };
        for (index, file) in entries.chunk_by_mut(|_, next| !starts(next)).enumerate() {
            let lines = file.iter_mut().map(|entry| (&mut entry.candidate, entry.note));
            score_file(&mut Vec::from_iter(lines), &self.weights);
            // A message keeps its first line too.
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
        Some(DiffLine::Change { .. }) => Some(3),
    };
    let is_file = kind == Some(DiffLine::File);
    Role { joint, is_heading: is_file || kind == Some(DiffLine::HunkHeader), comes_first: is_file }
}

/// Breaks ties between files or sections, so that the earlier ones cross if not all can.
pub fn earliness(index: usize) -> f32 {
    fade_to(0.8, index as f32, 20.0)
}

/// A line, and what it is.
type Noted<'a> = (&'a mut Line, Option<DiffLine>);

/// Scores the `lines` of one file: changes to code, then cosmetic ones, and then context.
pub fn score_file(lines: &mut [Noted], weights: &Weights) {
    let is_change = |(_, kind): &Noted| matches!(kind, Some(DiffLine::Change { .. }));
    // For each line: which of those three it is, the turn in which it comes, and its index.
    let mut queue = Vec::with_capacity(lines.len());
    for run in lines.chunk_by_mut(|above, below| is_change(above) == is_change(below)) {
        // Removed and added lines take turns too. Cosmetic ones take none from them.
        let mut depths = [[0.0; 2]; 3];
        for (line, kind) in run {
            let (tier, is_added) = match *kind {
                Some(DiffLine::Change { is_added, is_cosmetic }) => (u64::from(is_cosmetic), is_added),
                None => (0, false),
                _ => (2, false),
            };
            let depth = &mut depths[tier as usize][usize::from(is_added)];
            let turn = (2 * *depth as u64 / weights.turn_bytes as u64).min(u16::MAX.into());
            *depth += depth_of(line);
            queue.push(tier << 48 | turn << 32 | queue.len() as u64);
        }
    }
    queue.sort_unstable();
    let mut depth = 0.0;
    let mut factor = 1.0f32;
    for key in queue {
        let (line, kind) = &mut lines[key as u32 as usize];
        factor = factor.min([1.0, weights.cosmetic, weights.context][(key >> 48) as usize]);
        depth += depth_of(line);
        // These cross as parents.
        let is_header = matches!(kind, Some(DiffLine::HunkHeader | DiffLine::File));
        set_score(line, if is_header { 0.0 } else { factor * fade(depth, weights.half_depth) });
    }
}
