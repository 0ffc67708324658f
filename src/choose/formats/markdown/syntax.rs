//! Follows the headings, fences and tables of Markdown.

use crate::choose::words::scan::Reading;
use crate::choose::words::signals::Signal;

/// The level of a line that is all in bold, which is below that of any heading.
const BOLD_LEVEL: u8 = 7;

/// What a line is in Markdown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Text,
    Blank,
    /// It starts with so many `#`.
    Heading(u8),
    /// It is a heading of this level in a document, but common in logs too: it is all in bold, or underlined.
    Title(u8),
    /// It makes the line above it a title of this level.
    Underline(u8),
    /// The rule under the header of a table, and the rows below that.
    TableRule,
    TableRow,
    /// The two fences of a block of code, and what is between them.
    Opener,
    Closer,
    Code,
}

/// Each `u64` here is the offset of a line.
#[derive(Default)]
pub struct Syntax {
    /// The line above, and how many lines with text have come since the last blank one.
    above: u64,
    paragraph_lines: u8,
    /// The fence that is open, with its character and how many of those it has.
    fence: Option<(u64, u8, usize)>,
    /// The rule of the table that is open.
    table: Option<u64>,
}

impl Syntax {
    /// Returns what the line at `offset` is, and the line without which it cannot be read, if there is one.
    pub fn read(&mut self, offset: u64, reading: &Reading) -> (Element, Option<u64>) {
        let found = self.classify(offset, reading);
        self.paragraph_lines = if reading.text.is_empty() { 0 } else { self.paragraph_lines.saturating_add(1) };
        self.above = offset;
        found
    }

    /// The fence that is open.
    pub fn opener(&self) -> Option<u64> {
        self.fence.map(|(offset, ..)| offset)
    }

    /// The lines that one which has not come yet could need.
    pub fn open_parents(&self) -> [Option<u64>; 3] {
        [Some(self.above), self.opener(), self.table]
    }

    fn classify(&mut self, offset: u64, reading: &Reading) -> (Element, Option<u64>) {
        let (text, has) = (reading.text.trim_ascii_end(), |signal| reading.signals.has(signal));
        let sign = text.bytes().next().unwrap_or(0);
        let signs = text.bytes().take_while(|&byte| byte == sign).count();
        if let Some((opener, open_sign, open_signs)) = self.fence {
            let is_closer = has(Signal::CodeFence) && sign == open_sign && signs >= open_signs && signs == text.len();
            self.fence.take_if(|_| is_closer);
            return (if is_closer { Element::Closer } else { Element::Code }, Some(opener));
        }
        self.table = self.table.filter(|_| text.contains('|'));
        if self.table.is_some() {
            return (Element::TableRow, self.table);
        }
        if has(Signal::TableRule) && self.paragraph_lines > 0 {
            self.table = Some(offset);
            return (Element::TableRule, Some(self.above));
        }
        let element = if is_heading(reading, self.paragraph_lines == 0) {
            Element::Heading(signs.min(6) as u8)
        } else if has(Signal::CodeFence) {
            self.fence = Some((offset, sign, signs));
            Element::Opener
        } else if has(Signal::Underline) && self.paragraph_lines == 1 {
            Element::Underline(if sign == b'=' { 1 } else { 2 })
        } else if has(Signal::Bold) && self.paragraph_lines == 0 {
            Element::Title(BOLD_LEVEL)
        } else if text.is_empty() {
            Element::Blank
        } else {
            Element::Text
        };
        (element, None)
    }
}

/// Whether a line is a heading. A single `#` starts a comment too, and a comment often has text just above it.
pub fn is_heading(reading: &Reading, follows_blank: bool) -> bool {
    let has = |signal| reading.signals.has(signal);
    has(Signal::Heading) || (has(Signal::Hash) && !has(Signal::Step) && follows_blank)
}

#[cfg(test)]
mod tests {
    use super::{Element::*, *};
    use crate::choose::words::scan;

    /// The element and the parent of each line, whose offset is its index.
    fn elements(text: &str) -> Vec<(Element, Option<u64>)> {
        let mut syntax = Syntax::default();
        text.split('\n').zip(0..).map(|(line, offset)| syntax.read(offset, &scan::read(line))).collect()
    }

    #[test]
    fn a_fence_is_closed_only_by_one_that_is_as_long() {
        let found = elements("````md\n```js\n## no heading\n```\n````\r\n## Next");
        assert_eq!(found[3..], [(Code, Some(0)), (Closer, Some(0)), (Heading(2), None)]);
    }

    #[test]
    fn a_row_is_under_the_header_of_its_table() {
        assert_eq!(
            elements("| x |\n| --- |\n| 1 |\nend")[1..],
            [(TableRule, Some(0)), (TableRow, Some(1)), (Text, None)]
        );
    }
}
