//! Reads what grep and the like print. Every file is named, and the files share the rest of the room fairly, with their
//! matches before their context.

use super::Context;
use super::by_line::{Entry, LineFormat, Seen, depth_of, score_strays, set_score};
use crate::choose::budget::rank::{IGNORED, LOWEST, fade, fade_to};
use crate::choose::focus::{Mode, Role};
use crate::choose::render::{Line, LineAt, Wrapper};
use crate::choose::weights::weights;
use crate::text::hash::hash;
use crate::text::runs::run;
use rustc_hash::FxHashSet;
use std::rc::Rc;

weights! {
    /// The line that names a file. A match scores up to 1.
    file: f32 = 100.0,
    /// After so many bytes of its file's matches, a match has lost half of its score.
    half_depth: f32 = 200.0,
    /// Multiplies a line of context.
    context: f32 = 0.001,
    /// A line that is no result, such as a complaint of the tool's.
    stray: f32 = 10.0,
}

const MAX_PATH_BYTES: usize = 512;

/// The most paths that are remembered.
const MAX_NAMED: usize = 50_000;

/// One line of results: `path:12:text`, with dashes or equals signs if it is context. It may lack the path or the number.
pub struct Hit<'a> {
    pub path: &'a str,
    pub is_match: bool,
    /// What follows the path and any numbers.
    pub text: &'a str,
}

/// What follows a number and this `separator` at the start of `text`.
fn after_number(text: &str, separator: u8) -> Option<&str> {
    let digits = run(text.as_bytes(), |byte| byte.is_ascii_digit());
    (digits > 0 && text.as_bytes().get(digits) == Some(&separator)).then(|| &text[digits + 1..])
}

pub fn has_extension(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(|first: char| first.is_ascii_alphabetic())
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

/// A name may have a blank in it, but a word and a blank before a path are no part of it.
fn has_folder_first(path: &str) -> bool {
    has_extension(path) && path.split(' ').next().is_some_and(|first| first.contains(['/', '\\']))
}

/// Whether `name` may be the revision that stands before a path. Any other plain word is more likely a log's level.
fn is_revision(name: &str) -> bool {
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphabetic());
    (!is_word || matches!(name, "HEAD" | "main" | "master")) && !name.contains(':') && !has_extension(name)
}

/// Whether `text` starts with a path and the number of a line.
fn starts_with_place(text: &str) -> bool {
    let start = &text.as_bytes()[..run(text.as_bytes(), |byte| byte > b' ').min(MAX_PATH_BYTES)];
    let ends_path = |at: usize| has_extension(&text[..at]) && after_number(&text[at + 1..], start[at]).is_some();
    !text.starts_with(['/', ':']) && memchr::memchr2_iter(b':', b'-', start).any(ends_path)
}

/// Reads a `line`, which may be of the `known` file.
pub fn parse<'a>(line: &'a str, known: &str) -> Option<Hit<'a>> {
    // Some tools of agents label the number, and trim the text.
    let unindented = line.trim_ascii_start();
    if let Some(text) =
        unindented.strip_prefix("Line ").or(unindented.strip_prefix('L')).and_then(|rest| after_number(rest, b':'))
        && text.starts_with(' ')
    {
        return Some(Hit { path: "", is_match: true, text: text.trim_ascii_start() });
    }
    for separator in [b':', b'-'] {
        // A time and a date start so too.
        if let Some(text) =
            after_number(line, separator).filter(|text| !text.starts_with(|next: char| next.is_ascii_digit()))
        {
            return Some(Hit { path: "", is_match: separator == b':', text });
        }
    }
    let start = &line.as_bytes()[..line.len().min(MAX_PATH_BYTES)];
    for at in memchr::memchr3_iter(b':', b'-', b'=', start) {
        let (path, separator, rest) = (&line[..at], start[at], &line[at + 1..]);
        let numbered = after_number(rest, separator);
        let is_path = match (separator, numbered) {
            _ if path == known && at > 0 => true,
            (b':', _) if at == 1 && rest.starts_with(['\\', '/']) => continue,
            (b':', None) if is_revision(path) && starts_with_place(rest) => continue,
            (b':', Some(_)) => {
                path.contains(['/', '.', '\\']) || path.starts_with(|first: char| first.is_ascii_uppercase())
            }
            (b':', None) => {
                has_extension(path) && !path.contains(' ') && !rest.starts_with([':', '\\']) && !rest.is_empty()
            }
            (_, Some(_)) => has_extension(path),
            (b'=', None) => false,
            (_, None) => {
                has_extension(path) && path.contains('/') && !path.contains(' ') && rest.starts_with([' ', '\t'])
            }
        };
        let is_plain = || {
            !path.starts_with([' ', '\t'])
                && !path.contains(['(', '"', '=', '\t', ',', '|'])
                && (!path.contains(' ') || has_folder_first(path))
        };
        if is_path && is_plain() {
            let text = numbered.map_or(rest, |text| after_number(text, b':').unwrap_or(text));
            return Some(Hit { path, is_match: separator == b':', text });
        }
        if separator == b':' {
            return None;
        }
    }
    None
}

/// Reads a line of context of a file that has no extension, such as `docs/LICENSE-3-text`. Many paths look so too, so
/// it is for a text that is known to be matches.
fn parse_context(line: &str) -> Option<Hit<'_>> {
    let start = &line[..line.floor_char_boundary(run(line.as_bytes(), |byte| byte > b' ').min(MAX_PATH_BYTES))];
    let hit_at = |(at, _)| Some(Hit { path: &line[..at], is_match: false, text: after_number(&line[at + 1..], b'-')? });
    let mut hits = start.match_indices('-').filter(|(at, _)| *at > 0).filter_map(hit_at);
    // A folder's name may have a number in it.
    let ends_path =
        |hit: &Hit| hit.text.starts_with('/') || !hit.text.split(' ').next().is_some_and(|word| word.contains('/'));
    hits.clone().find(ends_path).or(hits.next())
}

/// Whether a line is only a path, as stands above the matches of each file in some tools' output.
pub fn is_heading(text: &str) -> bool {
    let text = text.strip_prefix("File: ").or(text.strip_suffix(':')).unwrap_or(text);
    !text.is_empty() && text.len() < MAX_PATH_BYTES && !text.contains([' ', ':']) && text.contains(['/', '.'])
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Note {
    /// It names the file that so many have come before.
    File(u32),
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
    files: u32,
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
            files: 0,
            named: FxHashSet::default(),
            depths: [0.0; 2],
        }
    }

    /// Starts the file at `path`, which `line` names.
    fn start_file(&mut self, path: &str, line: &mut Line) -> Note {
        path.clone_into(&mut self.path);
        (self.title, self.depths, self.files) = (Some(line.offset), [0.0; 2], self.files.saturating_add(1));
        let hash = hash(0, path.as_bytes());
        line.at.is_counted = !self.named.contains(&hash);
        if self.named.len() < MAX_NAMED {
            self.named.insert(hash);
        }
        Note::File(self.files)
    }

    /// Splits the `path` and its separator off `line`, as a line of their own.
    fn title_of(&mut self, path: &str, line: &mut Line, above: Option<&Line>) -> Entry<Note> {
        let at = LineAt {
            number: line.at.number,
            is_title: true,
            counted_before: above.map_or(0, Line::counted),
            ..Default::default()
        };
        let rank = if self.context.ignored.are_in(path) { IGNORED } else { LOWEST };
        let mut candidate = Line { rank, ..Line::new(line.offset, line.text.part(0..path.len()), at) };
        line.offset += path.len() as u64 + 1;
        Entry { note: self.start_file(path, &mut candidate), candidate }
    }
}

impl LineFormat for Matches {
    type Note = Note;

    const MODE: Mode = Mode::Second;

    fn role(note: &Note) -> Role {
        let is_file = matches!(note, Note::File(_));
        Role { is_title: is_file, comes_first: is_file, ..Role::alone(matches!(note, Note::Match(_))) }
    }

    fn place(&mut self, line: &mut Line, seen: &Seen, above: &mut Vec<Entry<Note>>) -> Note {
        let body = seen.reading.body.trim_ascii_end();
        let may_be_heading = self.has_headings || (self.files == 0 && is_heading(body) && has_extension(body));
        let as_context = || parse_context(seen.reading.body).filter(|_| !may_be_heading);
        let Some(Hit { path, is_match, .. }) = parse(seen.reading.body, &self.path).or_else(as_context) else {
            line.parent = self.title.filter(|_| matches!(body, "" | "--" | "---"));
            return match body {
                "" | "--" | "---" => Note::Separator,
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
                let title = self.title_of(path, line, above.last().map(|entry| &entry.candidate));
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
        let Weights { file, half_depth, context, stray } = self.context.weights.matches;
        for Entry { candidate: line, note } in &mut *entries {
            let score = match *note {
                Note::File(count) => file * fade_to(0.2, count as f32, 100.0),
                Note::Match(depth) => fade(depth, half_depth),
                Note::Context(depth) => context * fade(depth, half_depth),
                Note::Separator | Note::Stray => 0.0,
            };
            set_score(line, score);
        }
        score_strays(entries, |note| *note == Note::Stray, stray);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_usual_form_gives_its_path() {
        for (line, path, is_match) in [
            ("src/kiln.rs:12:fn fire()", "src/kiln.rs", true),
            ("docs/2026-01-02-my plan.md-7-text: more", "docs/2026-01-02-my plan.md", false),
            (r"C:\kiln\a.c:1:5:int a;", r"C:\kiln\a.c", true),
            ("kiln.py:    fire()", "kiln.py", true),
            ("Makefile:3:all:", "Makefile", true),
            ("87-}", "", false),
            ("origin/main:src/kiln.rs:12:fn fire()", "origin/main:src/kiln.rs", true),
            ("v1.0:kiln.rs-11-}", "v1.0:kiln.rs", false),
            ("kiln.rs=9=impl Kiln {", "kiln.rs", false),
        ] {
            assert_eq!(super::parse(line, "").map(|hit| (hit.path, hit.is_match)), Some((path, is_match)), "{line}");
        }
        for line in [
            "10:00:00 fired",
            "2026-01-02 fired",
            "t.py::test_a PASSED",
            "https://kiln.example:80:",
            "  at a.js:1:1",
            "INFO:kiln.py:12:fired",
        ] {
            assert!(super::parse(line, "").is_none(), "{line}");
        }
    }
}
