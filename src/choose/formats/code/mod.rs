//! Reads source code, markup and configuration in any language, by form alone.
//!
//! Its top crosses in one piece. Beside that stands an outline of the rest: the lines that open its outer blocks.

mod line;
mod vote;

use super::by_line::{ByLine, Entry, LineFormat, Seen, score_from_top};
use super::headers::Allowed;
use super::{Definition, Format};
use crate::choose::budget::index_of;
use crate::choose::focus::{Joint, Mode, Role, UNBROKEN};
use crate::choose::render::{Line, Outline};
use crate::choose::syntax::definition::is_statement_keyword;
use crate::choose::syntax::header::{banner_sign, is_path_title};
use crate::choose::words::complaint::is_complaint;

pub use line::{is_comment, is_statement, looks_like_code};

pub const CODE: Definition =
    Definition { format: Code::FORMAT, vote: vote::vote, reader: |context| ByLine::boxed(Code::default(), context) };

/// Blocks are in the outline down to this level.
const OUTLINE_LEVELS: usize = 3;

/// The most blocks that are followed, one inside the other.
const MAX_OPEN: usize = 32;

const CLOSERS: [char; 3] = ['}', ')', ']'];

/// A line that is only one of these goes on with the line that it is level with.
const CONTINUATIONS: [&str; 5] = ["where", "begin", "public:", "protected:", "private:"];

/// Whether `text` may be the header of a record whose lines look like code. A keyword and a name, such as an import,
/// may not, and those are in small letters and seldom have a number.
fn may_start_record(text: &str) -> bool {
    let has_number =
        text.split(' ').nth(1).is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'.'));
    (has_number || !text.starts_with(char::is_lowercase)) && !looks_like_code(text, false)
}

#[derive(Debug)]
pub struct Note {
    joint: Joint,
    headers: Allowed,
}

/// What a line means for the one below it.
#[derive(Clone, Copy, Default, PartialEq)]
enum Above {
    /// It is blank or closes a block, so the next starts something new.
    #[default]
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

#[derive(Default)]
pub struct Code {
    /// From the outermost.
    open: Vec<Open>,
    above: Above,
    /// What will end the comment of several lines that is open.
    comment_end: Option<&'static str>,
}

impl Code {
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

    const FORMAT: Format = Format { name: "code", needs_whole_lines: true, ..Format::TEXT };
    const COUNTS_HEADERS: bool = true;
    const MODE: Mode = Mode::Passages;

    fn headers(&self, note: &Note) -> Allowed {
        note.headers
    }

    fn is_quoted(_: &Note) -> bool {
        true
    }

    fn role(note: &Note) -> Role {
        Role { joint: Some(note.joint), ..Role::default() }
    }

    fn place(&mut self, line: &mut Line, seen: &Seen, above: &mut Vec<Entry<Note>>) -> Note {
        let text = seen.reading.text.trim_ascii_end();
        let indent = seen.reading.indent;
        let is_title = indent == 0 && (is_path_title(text) || (!is_comment(text) && banner_sign(text).is_some()));
        if is_title {
            *self = Self::default();
        }
        // After a complaint of the tool that prints the code, the code goes on as if there had been none.
        if is_title || (self.comment_end.is_none() && is_complaint(&line.text)) {
            return Note { joint: 0, headers: Allowed::Titles };
        }
        // A brace on a line of its own, and the end of a long signature, go on with the line that they are level with.
        let goes_on = (text.starts_with(['{', ')']) || CONTINUATIONS.contains(&text))
            && self.open.iter().any(|open| open.indent == indent && open.may_define);
        let is_comment = self.is_in_comment(text);
        let follows_end = self.above == Above::End;
        let joint = self.joint(text, indent, is_comment);
        // A directive stands at the margin whatever block it is in.
        let is_directive = indent == 0 && text.starts_with('#') && !text.ends_with(['{', '(', ',', '\\']);
        if text.is_empty() || is_comment || is_directive {
            line.parent = self.open.iter().rfind(|open| open.indent < indent).map(|open| open.offset);
            // A star at the margin is an item of a list or a node of a graph. In a comment, it is indented.
            let is_item_or_heading = indent == 0 && (text.starts_with("* ") || text.starts_with("## "));
            return Note { joint, headers: if is_item_or_heading { Allowed::All } else { Allowed::LikeFirstTitle } };
        }
        let last = self.open.last().map(|open| open.offset);
        while self.open.pop_if(|open| open.indent > indent || (open.indent == indent && !goes_on)).is_some() {}
        let enclosing = self.open.last().map(|open| open.offset);
        line.parent = enclosing;

        // A line is known to open a block once the next one is inside that.
        let level = self.open.len();
        let is_definition = level <= OUTLINE_LEVELS && self.open.iter().all(|open| open.may_define);
        if let Some(opener) =
            enclosing.filter(|_| enclosing == last && is_definition).and_then(|offset| index_of(above, offset))
        {
            above[opener].candidate.at.outline = Some(Outline::Block(level as u8 - 1));
        }
        if !goes_on && self.open.len() < MAX_OPEN {
            let may_define = !text.starts_with(CLOSERS) && !is_statement_keyword(text);
            self.open.push(Open { offset: line.offset, indent, may_define });
        }
        let has_label = text.trim_start_matches(|sign: char| sign.is_ascii_alphabetic()).starts_with(": ");
        let may_be_header = (line.parent.is_none() || (has_label && follows_end)) && may_start_record(text);
        let headers = if may_be_header { Allowed::All } else { Allowed::TitlesAndSettings };
        Note { joint, headers }
    }

    fn open_parents(&self) -> Vec<u64> {
        self.open.iter().map(|open| open.offset).collect()
    }

    fn score(&mut self, entries: &mut [Entry<Note>], _: bool) {
        score_from_top(entries);
    }
}
