//! Reads what grep and the like print. The files are named or counted, and share the rest of the room fairly, with
//! their matches before their context.

use super::by_line::{ByLine, Entry, LineFormat, Seen, depth_of, score_strays, set_score};
use super::diff::lateness;
use super::headers::Allowed;
use super::outline::Share;
use super::{Context, Definition, Format, Sample};
use crate::choose::budget::rank::{IGNORED, LOWEST, fade};
use crate::choose::focus::{Mode, Role};
use crate::choose::render::{Counted, Line, LineAt, Outline, Wrapper};
use crate::choose::syntax::path::{has_extension, is_evident_path};
use crate::choose::syntax::place::{Place, parse, parse_context};
use crate::choose::weights::weights;
use crate::choose::wrapper::has_stamp;
use crate::text::hash::hash;
use rustc_hash::FxHashSet;
use std::rc::Rc;

pub const MATCHES: Definition =
    Definition { format: Matches::FORMAT, vote, reader: |context| ByLine::boxed(Matches::new(context), context) };

fn vote(sample: &Sample, to_beat: f32) -> f32 {
    let mut path = String::new();
    let mut matches = 0;
    let vote = sample.vote(0.92, to_beat, |line| match parse(line.plain, &path) {
        Some(place) if !place.is_finding() && !has_stamp(line.plain) => {
            place.path.clone_into(&mut path);
            matches += usize::from(place.is_match);
            true
        }
        Some(_) => false,
        None => {
            let is_title = path.is_empty() && is_heading(line.plain);
            matches > 0 && (is_title || is_separator(line.plain) || parse_context(line.plain).is_some())
        }
    });
    if matches == 0 { 0.0 } else { vote }
}

weights! {
    /// After so many bytes of its file's matches, a match has lost half of its score.
    half_depth: f32 = 200.0,
    /// Multiplies a line of context.
    context: f32 = 0.001,
    /// A line that is no result, such as a complaint of the tool's.
    stray: f32 = 10.0,
}

/// The most paths that are remembered.
const MAX_NAMED: usize = 50_000;

/// Whether a line is only a path, as stands above the matches of each file in some tools' output.
pub fn is_heading(text: &str) -> bool {
    let text = text.strip_prefix("File: ").or(text.strip_suffix(':')).unwrap_or(text);
    is_evident_path(text)
}

fn is_separator(text: &str) -> bool {
    matches!(text, "" | "--" | "---")
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Note {
    /// It names a file.
    File,
    /// Its depth in bytes, among the matches or the context of its file.
    Match(f32),
    Context(f32),
    Separator,
    Stray,
}

pub struct Matches {
    context: Rc<Context>,
    path: String,
    /// The offset of the line that names that file.
    title: Option<u64>,
    /// Whether the last result had no path, so that paths stand on lines of their own.
    has_headings: bool,
    /// A hash of each path so far. Two searches may name one file twice, and a gap must count it once.
    named: FxHashSet<u64>,
    /// The bytes so far of the file's context and of its matches.
    depths: [f32; 2],
}

impl Matches {
    pub fn new(context: &Rc<Context>) -> Self {
        Self {
            context: Rc::clone(context),
            path: String::new(),
            title: None,
            has_headings: false,
            named: FxHashSet::default(),
            depths: [0.0; 2],
        }
    }

    /// Starts the file at `path`, which `line` names.
    fn start_file(&mut self, path: &str, line: &mut Line) -> Note {
        path.clone_into(&mut self.path);
        self.title = Some(line.offset);
        self.depths = [0.0; 2];
        let hash = hash(0, path.as_bytes());
        line.at.counted = (!self.named.contains(&hash)).then_some(Counted::Item);
        line.at.outline = Some(Outline::Header(0));
        if self.named.len() < MAX_NAMED {
            self.named.insert(hash);
        }
        Note::File
    }

    /// Splits the `path` and its separator off `line`, as a line of their own.
    fn title_of(&mut self, path: &str, line: &mut Line) -> Entry<Note> {
        let at = LineAt { number: line.at.number, is_file_name: true, ..Default::default() };
        let rank = if self.context.ignored.are_in(path) { IGNORED } else { LOWEST };
        let mut candidate = Line { rank, ..Line::new(line.offset, line.text.part(0..path.len()), at) };
        line.offset += path.len() as u64 + 1;
        Entry { note: self.start_file(path, &mut candidate), candidate }
    }
}

impl LineFormat for Matches {
    type Note = Note;

    const FORMAT: Format = Format {
        name: "matches",
        has_separate_lines: true,
        item: "file",
        counts_lines: true,
        groups_by_prefix: true,
        ..Format::TEXT
    };
    const OUTLINE: Share = Share { if_whole: 0.95, otherwise: 0.8 };
    const MODE: Mode = Mode::FocusIsSecondary;

    fn headers(&self, note: &Note) -> Allowed {
        if *note == Note::Stray { Allowed::Titles } else { Allowed::None }
    }

    fn is_quoted(note: &Note) -> bool {
        *note != Note::Stray
    }

    fn role(note: &Note) -> Role {
        Role::alone(matches!(note, Note::Match(_)))
    }

    fn place(&mut self, line: &mut Line, seen: &Seen, above: &mut Vec<Entry<Note>>) -> Note {
        let body = seen.reading.body.trim_ascii_end();
        let may_be_heading = self.has_headings || (self.title.is_none() && is_heading(body) && has_extension(body));
        let as_context = || parse_context(seen.reading.body).filter(|_| !may_be_heading);
        let Some(Place { path, is_match, .. }) = parse(seen.reading.body, &self.path).or_else(as_context) else {
            line.parent = self.title.filter(|_| is_separator(body));
            return match body {
                _ if is_separator(body) => Note::Separator,
                _ if is_heading(body) => self.start_file(body, line),
                _ => Note::Stray,
            };
        };
        self.has_headings = path.is_empty();
        // One tool gives the whole path for context, and a part of it for a match.
        let ends_with = |path: &str, end: &str| {
            path.strip_suffix(end).is_some_and(|folder| folder.starts_with('/') && folder.ends_with('/'))
        };
        let is_new =
            !(path.is_empty() || path == self.path || ends_with(path, &self.path) || ends_with(&self.path, path));
        let prefix = path.len() + 1;
        // A count of matches is all that its file has, and is shorter than a gap.
        let is_count = body.get(prefix..).is_some_and(|rest| rest.parse::<u64>().is_ok());
        let can_split = !path.is_empty() && !is_count && line.text.len() > prefix && line.text.starts_with(path);
        if can_split {
            if is_new {
                let title = self.title_of(path, line);
                above.push(title);
            } else {
                line.at.wrapper = Some(Wrapper { bytes: prefix as u64, ..Default::default() }.into());
            }
            line.text = line.text.part(prefix..line.text.len());
            line.finds =
                std::mem::take(&mut line.finds).into_iter().filter_map(|find| find.after_losing(prefix)).collect();
        } else if is_new && is_match {
            return self.start_file(path, line);
        }
        line.parent = self.title.filter(|_| can_split || path.is_empty());
        let depth = &mut self.depths[usize::from(is_match)];
        *depth += depth_of(line);
        if is_match { Note::Match(*depth) } else { Note::Context(*depth) }
    }

    fn open_parents(&self) -> Vec<u64> {
        self.title.into_iter().collect()
    }

    fn score(&mut self, entries: &mut [Entry<Note>], _: bool) {
        let Weights { half_depth, context, stray } = self.context.weights.matches;
        let mut files = 0;
        for Entry { candidate: line, note } in &mut *entries {
            files += usize::from(*note == Note::File);
            let score = match *note {
                Note::Match(depth) => fade(depth + lateness(files), half_depth),
                Note::Context(depth) => context * fade(depth + lateness(files), half_depth),
                Note::File | Note::Separator | Note::Stray => 0.0,
            };
            set_score(line, score);
        }
        score_strays(entries, |note| *note == Note::Stray, stray);
    }
}
