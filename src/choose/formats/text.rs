//! Reads whatever is not known to be anything else. Nothing in it is changed, and no word in a sentence counts.
//!
//! Its top crosses in one piece, beside its headers and its outer blocks. A line is under the nearest one above it that
//! is indented less, or else under the first line of its paragraph.

use super::by_line::{ByLine, Entry, LineFormat, Seen, depth_of, score_from_top, set_score};
use super::headers::{Allowed, Structure, structure_of};
use super::{Definition, Format, Sample, code, json};
use crate::choose::budget::index_of;
use crate::choose::budget::rank::IGNORED;
use crate::choose::focus::{Joint, Mode, Role, UNBROKEN};
use crate::choose::render::{Counted, Line, Outline};
use crate::choose::syntax::list_item;
use crate::text::runs::run;

pub const TEXT: Definition =
    Definition { format: Text::FORMAT, vote, reader: |context| ByLine::boxed(Text::default(), context) };

/// The records of a series often look like settings, prose or paths. Their headers matter more than that.
fn vote(sample: &Sample, to_beat: f32) -> f32 {
    if sample.has_binary || to_beat > 0.85 {
        return if sample.has_binary { 0.95 } else { 0.0 };
    }
    let structure = structure_of(sample.lines.iter().flat_map(|line| {
        let blank = line.follows_blank.then_some("");
        blank.into_iter().chain([line.plain])
    }));
    let has_statements = || sample.share(|line| line.plain.ends_with(';')) > 0.2;
    match structure {
        Some(Structure::Options) => 0.85,
        Some(Structure::Series(header)) if !code::is_statement(header) && !has_statements() => 0.8,
        _ => 0.0,
    }
}

/// The most blocks that are followed, one inside the other.
const MAX_OPEN: usize = 32;

/// Blocks are in the outline down to this level.
const OUTLINE_LEVELS: usize = 2;

/// A text that has next to no outline keeps so many bytes of its last lines, where a tool says how its work ended.
const LAST_BYTES: f32 = 160.0;

/// A line that later ones may be under.
struct Open {
    offset: u64,
    indent: u8,
    /// Whether it may name a block. An item of a list, and a line amid a paragraph, only happen to have lines under them.
    may_name: bool,
}

#[derive(Default)]
pub struct Text {
    /// From the outermost.
    open: Vec<Open>,
    /// The offset and the indentation of the first line of the open paragraph.
    paragraph: Option<(u64, u8)>,
}

impl LineFormat for Text {
    type Note = Joint;

    const FORMAT: Format = Format::TEXT;
    const SKIPS_BINARY: bool = true;
    const COUNTS_HEADERS: bool = true;
    const MODE: Mode = Mode::Passages;

    fn headers(&self, _: &Joint) -> Allowed {
        Allowed::All
    }

    fn role(&joint: &Joint) -> Role {
        Role { joint: Some(joint), ..Role::default() }
    }

    fn place(&mut self, line: &mut Line, seen: &Seen, above: &mut Vec<Entry<Joint>>) -> Joint {
        let text = seen.reading.text.trim_ascii_end();
        let indent = seen.reading.indent.saturating_add(width_of_number(text));
        if text.is_empty() {
            self.paragraph = None;
            return UNBROKEN;
        }
        line.at.counted = json::is_failing_member(text).then_some(Counted::Failure);
        let indent_above = self.open.last().map(|open| open.indent);
        let starts_block = self.paragraph.is_none() || indent_above != Some(indent);
        while self.open.pop_if(|open| open.indent >= indent).is_some() {}

        self.paragraph = self.paragraph.filter(|&(_, first_indent)| first_indent <= indent);
        let first_of_paragraph = self.paragraph.filter(|&(_, first_indent)| first_indent == indent);
        let enclosing = self.open.last().map(|open| open.offset);
        // The first line of a long list is no more its title than any other is.
        let first_if_near = first_of_paragraph.map(|(first, _)| first).filter(|first| line.offset - first < 1024);
        line.parent = enclosing.max(first_if_near);
        self.paragraph.get_or_insert((line.offset, indent));

        // A line is known to open a block once the next one is inside that.
        let level = self.open.len();
        if let Some(opener) = self.open.last().filter(|open| open.may_name && Some(open.indent) == indent_above)
            && level <= OUTLINE_LEVELS
            && let Some(index) = index_of(above, opener.offset)
        {
            above[index].candidate.at.outline = Some(Outline::Block(level as u8 - 1));
        }
        if level < MAX_OPEN {
            let may_name = starts_block && may_name_block(text) && self.open.iter().all(|open| open.may_name);
            self.open.push(Open { offset: line.offset, indent, may_name });
        }
        2 * Joint::from(indent) + Joint::from(!starts_block)
    }

    fn open_parents(&self) -> Vec<u64> {
        self.open.iter().map(|open| open.offset).chain(self.paragraph.map(|(first, _)| first)).collect()
    }

    fn score(&mut self, entries: &mut [Entry<Joint>], _: bool) {
        score_from_top(entries);
        if entries.iter().filter(|entry| entry.candidate.at.outline.is_some()).nth(2).is_some() {
            return;
        }
        let mut depth = 0.0;
        for Entry { candidate: line, .. } in entries.iter_mut().rev().filter(|entry| entry.candidate.rank != IGNORED) {
            depth += depth_of(line);
            if depth > LAST_BYTES {
                break;
            }
            set_score(line, 1.0 / (1.0 + (line.offset as f32).min(4.0 * depth)));
        }
    }
}

/// The width of the number with which `text` starts, if it does. Numbers are padded so that their ends line up.
fn width_of_number(text: &str) -> u8 {
    let digits = run(text.as_bytes(), |byte| byte.is_ascii_digit());
    if text[digits..].starts_with([' ', '\t']) { digits.try_into().unwrap_or(0) } else { 0 }
}

/// Whether `text` could be the name of the lines under it.
fn may_name_block(text: &str) -> bool {
    let first_word = text.split_ascii_whitespace().next().unwrap_or_default();
    list_item::marker_len(text).is_none() && first_word.parse::<f64>().is_err() && !text.ends_with(['.', ','])
}
