//! Reads JSON Lines. Each line is a record, and records are chosen as the items of an array are.

use super::Weights;
use super::notice::{Noticer, Path};
use super::parse::{Parser, Visitor};
use crate::choose::budget::rank::fade;
use crate::choose::focus::{Mode, Role};
use crate::choose::formats::by_line::{ByLine, Entry, LineFormat, Seen, score_strays, set_score};
use crate::choose::formats::headers::Allowed;
use crate::choose::formats::sample::{Sample, Sampled};
use crate::choose::formats::{Context, Definition, Format};
use crate::choose::render::{Counted, Line};
use crate::error::Result;
use std::borrow::Cow;

pub const JSON_LINES: Definition =
    Definition { format: Records::FORMAT, vote, reader: |context| ByLine::boxed(Records::new(context), context) };

fn vote(sample: &Sample, to_beat: f32) -> f32 {
    sample.vote(1.05, to_beat, |line| looks_like_record(line.plain))
}

/// Whether `line` is a line of text in JSON, with no more than a time and a name beside it.
pub fn is_envelope(line: &Sampled) -> bool {
    let has_few_fields = || !line.unwrapped.has_fields || line.plain.matches("\":").nth(3).is_none();
    matches!(line.unwrapped.body, Cow::Owned(_)) && has_few_fields()
}

/// Whether a line with no blank at either end has the form of a record.
pub fn looks_like_record(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'{', b'"', .., b'}'] | [b'{', b' ', b'"', .., b'}'] | [b'[', b'"' | b'{' | b'[', .., b']']
    )
}

pub struct Records {
    weights: Weights,
    noticer: Noticer,
    /// The paths of the containers that are open, each with its number of children, and that of the current value.
    open: Vec<(Path, usize)>,
    path: Path,
    /// The best score of anything in the record that is being read.
    score: f32,
}

impl Records {
    pub fn new(context: &Context) -> Self {
        let weights = context.weights.json;
        Self {
            weights,
            noticer: Noticer::new(context.limit, weights),
            open: Vec::new(),
            path: Path::default(),
            score: 0.0,
        }
    }
}

impl Visitor for Records {
    fn begin(&mut self) -> Result<()> {
        match self.open.last_mut() {
            Some((_, children)) => *children += 1,
            None => self.path = self.noticer.enter(Path::default(), "", false).0,
        }
        Ok(())
    }

    fn key(&mut self, key: &str) {
        let Some(&(parent, children)) = self.open.last() else { return };
        let (path, score) = self.noticer.enter(parent, key, children >= self.weights.map_members);
        self.path = path;
        self.score = self.score.max(score);
    }

    fn scalar(&mut self, scalar: &str) -> Result<()> {
        self.score = self.score.max(self.noticer.scalar(self.path, scalar));
        Ok(())
    }

    fn open(&mut self, is_object: bool) {
        self.open.push((self.path, 0));
        if !is_object {
            self.path = self.noticer.enter(self.path, "", false).0;
        }
    }

    fn close(&mut self) {
        let Some((path, children)) = self.open.pop() else { return };
        self.score = self.score.max(if children > 0 { self.noticer.container(path) } else { 0.0 });
        // The next item of an array has the same path.
        self.path = path;
    }
}

impl LineFormat for Records {
    /// The score that a record has for what it says. Any other line has none.
    type Note = Option<f32>;

    const FORMAT: Format = Format {
        name: "json-lines",
        needs_whole_lines: true,
        has_separate_lines: true,
        has_escapes: true,
        ..Format::TEXT
    };
    const MODE: Mode = Mode::Records;

    fn headers(&self, note: &Self::Note) -> Allowed {
        if note.is_none() { Allowed::Titles } else { Allowed::None }
    }

    fn is_quoted(note: &Self::Note) -> bool {
        note.is_some()
    }

    fn role(_: &Self::Note) -> Role {
        Role::alone(true)
    }

    fn place(&mut self, line: &mut Line, seen: &Seen, _: &mut Vec<Entry<Self::Note>>) -> Self::Note {
        let text = seen.reading.text.trim_ascii_end();
        let failures = self.noticer.failure_count;
        if !looks_like_record(text) {
            return text.is_empty().then_some(0.0);
        }
        self.score = 0.0;
        self.open.clear();
        // This visitor never fails, and a record that breaks the syntax is judged by its start.
        _ = Parser::default().write(text, self);
        line.at.counted = (self.noticer.failure_count != failures).then_some(Counted::Failure);
        Some(self.score)
    }

    fn open_parents(&self) -> Vec<u64> {
        Vec::new()
    }

    fn score(&mut self, entries: &mut [Entry<Self::Note>], _: bool) {
        let Weights { end_item, half_ahead, odd, .. } = self.weights;
        let is_record = |entry: &Entry<Self::Note>| entry.note.is_some() && !entry.candidate.is_blank();
        let ends = [entries.iter().position(is_record), entries.iter().rposition(is_record)];
        for (index, Entry { candidate: line, note }) in entries.iter_mut().enumerate() {
            let by_position = if ends.contains(&Some(index)) {
                super::score::ROOT * end_item
            } else {
                fade(line.offset as f32, half_ahead) / odd / odd
            };
            set_score(line, by_position.max(note.unwrap_or(0.0)));
        }
        score_strays(entries, Option::is_none, odd);
    }
}
