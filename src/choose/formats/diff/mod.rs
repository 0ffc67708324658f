//! Reads a diff. The files are named or counted, and share the rest of the room. A failure that a line mentions is code.
//!
//! A line scores less the more of its file comes before it. So every file is cut at about the same size, which shares the
//! room max-min fairly. Within a file, its runs of changed lines take turns in the same way.

mod syntax;

use super::by_line::{ByLine, Entry, LineFormat, Seen, depth_of, set_score};
use super::headers::Allowed;
use super::outline::Share;
use super::{Definition, Format, Sample};
use crate::choose::budget::index_of;
use crate::choose::budget::rank::fade;
use crate::choose::focus::{Mode, Role};
use crate::choose::render::{Counted, Line, Outline};
use crate::choose::syntax::header::is_diff_command;
use crate::choose::weights::weights;

pub use syntax::{DiffLine, Syntax};

pub const DIFF: Definition = Definition {
    format: Diff::FORMAT,
    vote,
    reader: |context| ByLine::boxed(Diff::new(context.weights.diff), context),
};

/// A stretch of the sample may start inside a hunk, so once there has been a file, any line with a sign counts.
fn vote(sample: &Sample, to_beat: f32) -> f32 {
    let mut syntax = Syntax::default();
    let mut has_file = false;
    sample.vote(1.25, to_beat, |line| {
        let is_in_diff = syntax.read(line.offset, &line.reading, true).is_some() || syntax.file.is_some();
        // A tracer marks its own lines with `+++` too, but no hunk follows those.
        has_file |= syntax.file.is_some() && (syntax.hunk.is_some() || is_diff_command(line.reading.body));
        has_file && (is_in_diff || line.reading.body.starts_with(['+', '-', ' ']))
    })
}

weights! {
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

    const FORMAT: Format =
        Format { name: "diff", ends_with_verdict: true, has_separate_lines: true, item: "file", ..Format::TEXT };
    const READS_SIGNALS: bool = true;
    const OUTLINE: Share = Share { if_whole: 0.95, otherwise: 0.6 };
    const MODE: Mode = Mode::Passages;

    fn headers(&self, note: &Self::Note) -> Allowed {
        if note.is_none() { Allowed::TitlesAndSeries } else { Allowed::None }
    }

    fn is_quoted(note: &Self::Note) -> bool {
        note.is_some()
    }

    fn role(note: &Self::Note) -> Role {
        role_of(*note)
    }

    fn place(&mut self, line: &mut Line, seen: &Seen, above: &mut Vec<Entry<Self::Note>>) -> Self::Note {
        let found = self.syntax.read(line.offset, &seen.reading, true);
        let is_message = found.is_none() && self.syntax.file.is_none();
        if is_message && !self.is_in_message && !line.is_blank() {
            self.message = Some(line.offset);
            self.is_in_message = true;
            line.at.outline = Some(Outline::Header(0));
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
            name_file(&mut above[index].candidate);
        }
        if let Some((DiffLine::File, _)) = found {
            name_file(line);
        }
        found.map(|(kind, _)| kind)
    }

    fn open_parents(&self) -> Vec<u64> {
        [self.syntax.file, self.syntax.hunk, self.message].into_iter().flatten().collect()
    }

    fn score(&mut self, entries: &mut [Entry<Self::Note>], _: bool) {
        let starts = |entry: &Entry<Self::Note>| entry.candidate.at.outline.is_some();
        for (index, file) in entries.chunk_by_mut(|_, next| !starts(next)).enumerate() {
            let lines = file.iter_mut().map(|entry| (&mut entry.candidate, entry.note));
            score_file(&mut Vec::from_iter(lines), lateness(index), &self.weights);
        }
    }
}

fn name_file(line: &mut Line) {
    line.at.outline = Some(Outline::Header(0));
    line.at.counted = Some(Counted::Item);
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
    Role { joint, is_heading: is_file || kind == Some(DiffLine::HunkHeader), ..Role::default() }
}

/// The depth at which a file starts that has so many before it. So the earlier files have lines shown if not all can.
pub fn lateness(files: usize) -> f32 {
    files as f32 * files as f32 / 64.0
}

/// A line, and what it is.
type Noted<'a> = (&'a mut Line, Option<DiffLine>);

/// Scores the `lines` of one file: changes to code, then cosmetic ones, and then context. They start at this `depth`.
pub fn score_file(lines: &mut [Noted], mut depth: f32, weights: &Weights) {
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
