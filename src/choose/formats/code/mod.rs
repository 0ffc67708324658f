//! Reads source code, markup and configuration in any language, by form alone.
//!
//! Its top crosses in one piece. Beside that stands an outline of the rest: the lines that open its outer blocks. Both
//! score by how much has come before them, so they grow together whatever the share. An error of the tool that
//! printed it crosses too.

mod line;

use super::by_line::{Entry, LineFormat, Seen, set_score};
use crate::choose::budget::index_of;
use crate::choose::focus::{Joint, Mode, Role, UNBROKEN};
use crate::choose::render::Line;
use crate::choose::weights::weights;
use crate::choose::words::complaint::is_complaint;
use crate::text::runs::run;
use line::is_file_title;

pub use line::{is_comment, looks_like_code};

weights! {
    /// For each byte of the outline, the top gets this many. It gets a third more, since its lines need no gaps.
    top_per_outline: f32 = 1.9,
    /// About what a line of the outline costs beside its text, in bytes: the gap before it.
    gap_bytes: f32 = 30.0,
    /// Blocks are in the outline up to this depth.
    outline_levels: usize = 3,
}

/// The most blocks that are followed, one inside the other.
const MAX_OPEN: usize = 32;

const CLOSERS: [char; 3] = ['}', ')', ']'];

/// A block that starts with one of these steers a function, and defines nothing.
const STATEMENTS: [&str; 16] = [
    "if", "else", "elif", "for", "while", "do", "switch", "match", "case", "try", "catch", "except", "finally", "with",
    "return", "raise",
];

/// A line that is only one of these goes on with the line that it is level with.
const CONTINUATIONS: [&str; 5] = ["where", "begin", "public:", "protected:", "private:"];

/// The word that starts `text`.
fn first_word(text: &str) -> &str {
    &text[..run(text.as_bytes(), |byte| byte.is_ascii_alphanumeric() || byte == b'_')]
}

#[derive(Debug)]
pub struct Note {
    /// If the line is in the outline: 0 for the title of a file, and otherwise 1 more than the blocks that it is inside.
    level: Option<usize>,
    joint: Joint,
}

/// What a line means for the one below it.
#[derive(Clone, Copy, PartialEq)]
enum Above {
    /// It is blank or closes a block, so the next starts something new.
    End,
    /// It is a comment or an annotation, which belongs with the next.
    Preface,
    /// It is indented so far.
    Code(u8),
}

/// A line that later ones may be indented under.
struct Open {
    offset: u64,
    indent: u8,
    may_define: bool,
}

pub struct Code {
    weights: Weights,
    /// From the outermost.
    open: Vec<Open>,
    above: Above,
    /// The offset of the last title of a file.
    title: Option<u64>,
    /// What will end the comment of several lines that is open.
    comment_end: Option<&'static str>,
}

impl Code {
    pub fn new(weights: Weights) -> Self {
        Self { weights, open: Vec::new(), above: Above::End, title: None, comment_end: None }
    }

    /// Whether the next line, which has this `text`, is a comment or is inside one.
    fn is_in_comment(&mut self, text: &str) -> bool {
        let end = self.comment_end.or(match text.as_bytes() {
            [b'/', b'*'] | [b'/', b'*', b' ' | b'*' | b'!', ..] => Some("*/"),
            [b'<', b'!', b'-', b'-', ..] => Some("-->"),
            _ => None,
        });
        self.comment_end = end.filter(|end| !text.contains(end));
        end.is_some() || is_comment(text)
    }

    /// The joint of the next line, which has this `text`. It is lower the less the line is indented, and lower for the
    /// first line of a block or a paragraph than for the others.
    fn joint(&mut self, text: &str, indent: u8, is_comment: bool) -> Joint {
        // A short word such as `end` closes a block too.
        let is_outdented = matches!(self.above, Above::Code(above) if indent < above);
        let is_closer = text.starts_with(CLOSERS) || text.starts_with("</") || (is_outdented && text.len() <= 5);
        let opens = text.ends_with(['{', ':', '(', '[']);
        let next = match () {
            _ if text.is_empty() || (is_closer && !opens) => Above::End,
            _ if is_comment || text.starts_with('@') || text.starts_with("#[") => Above::Preface,
            _ => Above::Code(indent),
        };
        match std::mem::replace(&mut self.above, next) {
            _ if text.is_empty() || is_closer || text == "{" || CONTINUATIONS.contains(&text) => UNBROKEN,
            Above::Preface => UNBROKEN,
            Above::Code(above) if above == indent && next != Above::Preface => 2 * Joint::from(indent) + 1,
            _ => 2 * Joint::from(indent),
        }
    }
}

impl LineFormat for Code {
    type Note = Note;

    const MODE: Mode = Mode::Passages;

    fn role(note: &Note) -> Role {
        Role { joint: Some(note.joint), is_heading: note.level.is_some(), comes_first: false }
    }

    fn place(&mut self, line: &mut Line, seen: &Seen, above: &mut Vec<Entry<Note>>) -> Note {
        let text = seen.reading.text.trim_ascii_end();
        let indent = seen.reading.indent;
        if indent == 0 && is_file_title(text) {
            *self = Self { title: Some(line.offset), ..Self::new(self.weights) };
            return Note { level: Some(0), joint: 0 };
        }
        // The tool that prints the code has spoken, and the code goes on below as if it had not.
        if self.comment_end.is_none() && is_complaint(&line.text) {
            line.at.is_counted = true;
            return Note { level: None, joint: 0 };
        }
        line.parent = self.title;
        // A brace on a line of its own, and the end of a long signature, go on with the line that they are level with.
        let goes_on = (text.starts_with(['{', ')']) || CONTINUATIONS.contains(&text))
            && self.open.iter().any(|open| open.indent == indent && open.may_define);
        let is_comment = self.is_in_comment(text);
        let joint = self.joint(text, indent, is_comment);
        // A directive stands at the margin whatever block it is in.
        let is_directive = indent == 0 && text.starts_with('#') && !text.ends_with(['{', '(', ',', '\\']);
        if text.is_empty() || is_comment || is_directive {
            return Note { level: None, joint };
        }
        let last = self.open.last().map(|open| open.offset);
        while self.open.pop_if(|open| open.indent > indent || (open.indent == indent && !goes_on)).is_some() {}
        let enclosing = self.open.last().map(|open| open.offset);
        line.parent = enclosing.or(self.title);

        // A line is known to open a block once the next one is inside that.
        let level = self.open.len();
        let is_definition = level <= self.weights.outline_levels && self.open.iter().all(|open| open.may_define);
        if let Some(opener) =
            enclosing.filter(|_| enclosing == last && is_definition).and_then(|offset| index_of(above, offset))
        {
            above[opener].note.level = Some(level);
        }
        if !goes_on && self.open.len() < MAX_OPEN {
            let may_define = !text.starts_with(CLOSERS) && !STATEMENTS.contains(&first_word(text));
            self.open.push(Open { offset: line.offset, indent, may_define });
        }
        // The sections of a file of settings have no indentation.
        Note { level: (indent == 0 && text.starts_with('[') && text.ends_with(']')).then_some(1), joint }
    }

    fn open_parents(&self) -> Vec<u64> {
        self.open.iter().map(|open| open.offset).chain(self.title).collect()
    }

    fn score(&mut self, entries: &mut [Entry<Note>], _: bool) {
        let Weights { top_per_outline, gap_bytes, outline_levels } = self.weights;
        let cost = |line: &Line| line.held_bytes() as f32 + gap_bytes;
        // The size of the outline before each level.
        let mut ahead = vec![0.0; outline_levels + 2];
        for (line, level) in entries.iter().filter_map(|entry| Some((&entry.candidate, entry.note.level?))) {
            ahead[level + 1..].iter_mut().for_each(|bytes| *bytes += cost(line));
        }
        let mut complaint_bytes = 0.0;
        for Entry { candidate: line, note } in entries {
            let mut depth = line.offset as f32;
            if let Some(level) = note.level {
                ahead[level] += cost(line);
                depth = depth.min(top_per_outline * ahead[level]);
            }
            if line.at.is_counted {
                complaint_bytes += cost(line);
                depth = depth.min(complaint_bytes);
            }
            set_score(line, 1.0 / (1.0 + depth));
        }
    }
}
