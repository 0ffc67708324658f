//! Reads an answer or a document. Headings come first, then the opening of each section, and then all the rest.
//!
//! A line scores less the deeper it is in its section. So every section is cut at about the same depth, which shares the
//! room max-min fairly.

mod containers;

pub mod syntax;

mod vote;

use super::by_line::{ByLine, Entry, LineFormat, Named, Seen, depth_of, set_score};
use super::diff::{self, DiffLine};
use super::headers::Allowed;
use super::outline::Share;
use super::{Definition, Format};
use crate::choose::budget::index_of;
use crate::choose::budget::rank::{IGNORED, LAST, fade, fade_to, score_of};
use crate::choose::focus::{Mode, Role, UNBROKEN};
use crate::choose::render::{Counted, Line, Outline};
use crate::choose::syntax::path::is_file;
use crate::choose::weights::weights;
use crate::choose::words::scan::FAILURE;
use crate::choose::words::signals::Signal;
use crate::choose::words::tally::Tally;
use crate::text::hash::hash;
use std::num::NonZero;
use syntax::{Element, Syntax};

pub use vote::{has_many_words, is_prose};

pub const MARKDOWN: Definition = Definition {
    format: Markdown::FORMAT,
    vote: vote::vote,
    reader: |context| ByLine::boxed(Markdown::new(context.weights.markdown, context.weights.diff), context),
};

weights! {
    /// The first line of text. A line of a section's body scores up to 1.
    first_line: f32 = 1200.0,
    /// The first line of a section.
    opening: f32 = 10.0,
    /// The further lines of its paragraph,
    rest_of_opening: f32 = 5.0,
    /// until it has this many bytes.
    opening_bytes: f32 = 80.0,
    /// A line that is the first to name some file. Those are what a reader goes on to.
    reference: f32 = 15.0,
    /// At this depth in bytes, a line has lost half of its score.
    half_depth: f32 = 200.0,
    /// The part of the last section's room that goes to its start. The rest goes to the end of the document.
    last_section_start: f32 = 0.25,
    /// The failures that a section quotes count as a second body, which starts at this depth.
    failure_depth: f32 = 300.0,
    /// A text with line numbers is a file that someone reads from its top. That gets so many times what the sections get.
    top_of_file: f32 = 3.0,
    /// The last lines come before all others, up to so many bytes.
    last_bytes: f32 = 240.0,
}

#[derive(Clone, Copy, Debug)]
pub struct Note {
    element: Element,
    diff: Option<DiffLine>,
    /// Whether it is part of a failure that is quoted, or is indented under a match.
    is_in_report: bool,
    is_reference: bool,
    follows_blank: bool,
}

pub struct Markdown {
    weights: Weights,
    diff_weights: diff::Weights,
    syntax: Syntax,
    diff: diff::Syntax,
    /// The level and the offset of each heading that the next line is under, from the outermost.
    headings: Vec<(u8, u64)>,
    /// The indentation of the line that started the report that is open.
    report: Option<u8>,
    /// The files that have been named.
    paths: Tally,
    /// Whether a blank line has had a number before it.
    is_numbered: bool,
}

impl Markdown {
    pub fn new(weights: Weights, diff_weights: diff::Weights) -> Self {
        Self {
            weights,
            diff_weights,
            syntax: Syntax::default(),
            diff: diff::Syntax::default(),
            headings: Vec::new(),
            report: None,
            paths: Tally::default(),
            is_numbered: false,
        }
    }
}

impl LineFormat for Markdown {
    type Note = Note;

    const FORMAT: Format =
        Format { name: "markdown", ends_with_verdict: true, has_separate_lines: true, ..Format::TEXT };
    const READS_SIGNALS: bool = true;
    const PAIRS_FENCES: bool = true;
    const OUTLINE: Share = Share { if_whole: 0.9, otherwise: 0.5 };
    const MODE: Mode = Mode::Passages;

    fn headers(&self, note: &Note) -> Allowed {
        if note.element == Element::Text { Allowed::TitlesAndSeries } else { Allowed::None }
    }

    fn is_quoted(_: &Note) -> bool {
        true
    }

    fn role(note: &Note) -> Role {
        let joint = match note.element {
            _ if note.diff.is_some() => return diff::role_of(note.diff),
            Element::Heading(_) | Element::Title(_) => 1,
            Element::Blank | Element::Underline(_) | Element::TableRule | Element::Closer => UNBROKEN,
            Element::Code => 4,
            _ if note.follows_blank => 2,
            _ => 3,
        };
        Role { joint: Some(joint), is_heading: joint == 1, ..Role::default() }
    }

    fn place(&mut self, line: &mut Line, seen: &Seen, above: &mut Vec<Entry<Note>>) -> Note {
        let reading = &seen.reading;
        let has = |signal| seen.reading.signals.has(signal);
        self.is_numbered |=
            line.text.trim_ascii_start().starts_with(|first: char| first.is_ascii_digit()) && reading.body.is_empty();
        let follows_blank = above.last().is_some_and(|above| above.note.element == Element::Blank);
        if let Some((kind, parent)) = self.diff.read(line.offset, reading, true) {
            line.parent = parent.or(self.syntax.opener()).or(self.heading()).or(self.syntax.wrap());
            line.at.outline = (kind == DiffLine::File).then_some(Outline::Header(self.headings.len() as u8));
            return Note {
                element: Element::Code,
                diff: Some(kind),
                is_in_report: false,
                is_reference: false,
                follows_blank,
            };
        }
        let (element, parent) = self.syntax.read(line.offset, reading);
        // What is in a fence around the whole answer brings that fence, by way of its heading.
        let wrap = self.syntax.wrap().filter(|&wrap| wrap < line.offset);
        line.parent = parent.or(self.heading().max(wrap));
        match (element, above.last_mut()) {
            (Element::Heading(level) | Element::Title(level), _) => self.start_section(line, level, wrap),
            (Element::Underline(level), Some(Entry { candidate: title, note })) if note.element == Element::Text => {
                note.element = Element::Title(level);
                self.start_section(title, level, wrap);
                line.parent = Some(title.offset);
            }
            (Element::Closer, _) => {
                if let Some(opener) = parent.and_then(|offset| index_of(above, offset)) {
                    above[opener].candidate.companion = NonZero::new(line.offset);
                }
            }
            _ => {}
        }
        // Prose that speaks of a failure reports none.
        let is_quoted = element == Element::Code || !reading.text.trim_ascii_end().ends_with('.');
        let is_failure = is_quoted && reading.signals.has_any(FAILURE) && !reading.is_warning && !has(Signal::Pass);
        let goes_on = |indent: &u8| {
            reading.indent > *indent || has(Signal::Frame) || (has(Signal::Value) && element == Element::Code)
        };
        if is_failure && element == Element::Code && self.report.filter(goes_on).is_none() {
            line.at.counted = Some(Counted::Failure);
        }
        self.report =
            self.report.filter(goes_on).or((is_failure || seen.named == Named::Match).then_some(reading.indent));
        let is_reference = element != Element::Code
            && paths_in(reading.text).filter(|path| self.paths.add(hash(0, path.as_bytes())) == 1).count() > 0;
        Note { element, diff: None, is_in_report: self.report.is_some(), is_reference, follows_blank }
    }

    fn open_parents(&self) -> Vec<u64> {
        let blocks = self.syntax.open_parents().into_iter().chain([self.diff.file, self.diff.hunk]).flatten();
        blocks.chain(self.headings.iter().map(|&(_, offset)| offset)).collect()
    }

    #[inline(never)]
    fn score(&mut self, entries: &mut [Entry<Note>], _: bool) {
        let weights = &self.weights;
        let last = entries.last().map(|entry| entry.candidate.offset);
        let sections = 1 + entries.iter().filter_map(level_of).count();
        let top_per_depth = if self.is_numbered { weights.top_of_file * sections as f32 } else { 0.0 };
        for (index, section) in entries.chunk_by_mut(|_, next| level_of(next).is_none()).enumerate() {
            let level = level_of(&section[0]);
            let is_last = section.last().map(|entry| entry.candidate.offset) == last;
            if section[0].note.diff == Some(DiffLine::File) {
                let lines = section.iter_mut().map(|entry| (&mut entry.candidate, entry.note.diff));
                diff::score_file(&mut Vec::from_iter(lines), 0.0, &self.diff_weights);
            } else {
                let body = &mut section[usize::from(level.is_some())..];
                self.score_body(body, is_last, top_per_depth);
                self.score_opening(body, earliness(index));
            }
            if level.is_some() {
                set_score(&mut section[0].candidate, 0.0);
            }
        }
        let is_text = |entry: &&mut Entry<Note>| !is_blank_or_rule(entry) && level_of(entry).is_none();
        if let Some(first) = entries.iter_mut().find(is_text).filter(|first| first.note.diff.is_none()) {
            set_score(&mut first.candidate, weights.first_line);
        }
        let mut depth = 0.0;
        for Entry { candidate: line, note } in entries.iter_mut().rev().filter(|entry| entry.candidate.rank != IGNORED)
        {
            depth += depth_of(line);
            if depth > weights.last_bytes || note.diff.is_some() {
                break;
            }
            set_score(line, LAST * (1.0 + fade(depth, weights.last_bytes)));
        }
    }
}

/// Breaks ties between sections, so that the earlier ones cross if not all can.
fn earliness(index: usize) -> f32 {
    fade_to(0.8, index as f32, 20.0)
}

/// The words of `text` that are paths of files.
fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|character: char| !(character.is_alphanumeric() || "/._-@".contains(character)));
    let has_slash = text.contains('/');
    words
        .take_while(move |_| has_slash)
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| word.contains('/') && !word.starts_with("//") && is_file(word))
}

/// The level of a line that starts a section.
fn level_of(entry: &Entry<Note>) -> Option<u8> {
    match entry.note.element {
        Element::Heading(level) | Element::Title(level) => Some(level),
        _ => (entry.note.diff == Some(DiffLine::File)).then_some(1),
    }
}

fn is_blank_or_rule(entry: &Entry<Note>) -> bool {
    entry.candidate.is_blank()
        || matches!(entry.note.element, Element::Opener | Element::Closer | Element::Underline(_))
}

impl Markdown {
    fn heading(&self) -> Option<u64> {
        self.headings.last().map(|&(_, offset)| offset)
    }

    /// Starts the section of a `heading` of this `level`. `wrap` is the fence around the whole answer.
    fn start_section(&mut self, heading: &mut Line, level: u8, wrap: Option<u64>) {
        while self.headings.pop_if(|(open, _)| *open >= level).is_some() {}
        heading.parent = self.heading().max(wrap);
        heading.at.outline = Some(Outline::Header(level - 1));
        heading.at.counted = Some(Counted::Item);
        self.headings.push((level, heading.offset));
    }

    /// Scores what is under a heading. The top of the text gets `top_per_depth` bytes for each that a section gets.
    fn score_body(&self, body: &mut [Entry<Note>], is_last: bool, top_per_depth: f32) {
        let Weights { half_depth, last_section_start: for_start, mut failure_depth, .. } = self.weights;
        let total = body.iter().map(|entry| depth_of(&entry.candidate)).sum::<f32>();
        let mut depth = 0.0;
        for Entry { candidate: line, note } in body {
            let to_end = total - depth;
            depth += depth_of(line);
            let mut nearest = if is_last { (depth / for_start).min(to_end / (1.0 - for_start)) } else { depth };
            if top_per_depth > 0.0 {
                nearest = nearest.min(line.offset as f32 / top_per_depth);
            }
            if note.is_in_report {
                // The failures get half as much room as the body.
                failure_depth += 2.0 * depth_of(line);
                nearest = nearest.min(failure_depth);
            }
            // A fence crosses with its code, and is of no use without.
            let is_fence = matches!(note.element, Element::Opener | Element::Closer);
            let as_reference =
                if note.is_reference { self.weights.reference * earliness(depth as usize / 64) } else { 0.0 };
            set_score(line, if is_fence { 0.0 } else { fade(nearest, half_depth).max(as_reference) });
        }
    }

    fn score_opening(&self, body: &mut [Entry<Note>], earliness: f32) {
        let Weights { opening, rest_of_opening, opening_bytes, .. } = self.weights;
        let (above, from_text) = body.split_at_mut(body.iter().take_while(|entry| is_blank_or_rule(entry)).count());
        // A gap would cost far more than the blank lines below the heading.
        for blank in above.iter_mut().filter(|entry| entry.candidate.is_blank()) {
            set_score(&mut blank.candidate, earliness * opening);
        }
        let mut depth = 0.0;
        for Entry { candidate: line, .. } in from_text.iter_mut().take_while(|entry| !is_blank_or_rule(entry)) {
            if depth >= opening_bytes {
                return;
            }
            set_score(line, score_of(line.rank).max(earliness * if depth == 0.0 { opening } else { rest_of_opening }));
            depth += depth_of(line);
        }
    }
}
