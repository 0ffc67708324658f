//! Follows the headings, fences and tables of Markdown, by the rules of CommonMark. HTML is taken for text.
//!
//! Beyond those rules, an answer that is indented as a whole, or wrapped in a fence, is read as if it were not.

use super::containers::{CODE_INDENT, Containers, Rest, is_thematic_break};
use crate::choose::formats::by_line::PREAMBLE_BYTES;
use crate::choose::syntax::fence::CodeFence;
use crate::choose::words::scan::Reading;
use crate::choose::words::signals::Signal;
use crate::text::runs::run;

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

/// The line that opened a fenced block.
#[derive(Clone, Copy)]
struct Opener {
    offset: u64,
    fence: CodeFence,
    /// Whether the block may turn out to be all of an answer.
    may_wrap: bool,
}

impl Opener {
    fn is_closed_by(self, rest: Rest) -> bool {
        rest.indent < CODE_INDENT && self.fence.is_closed_by(rest.text)
    }
}

/// Each `u64` here is the offset of a line.
#[derive(Default)]
pub struct Syntax {
    /// The line above, whether that had any text, and whether it ended in a colon.
    above: u64,
    follows_text: bool,
    follows_colon: bool,
    /// How many lines the open paragraph has.
    paragraph_lines: u8,
    has_heading: bool,
    /// The indentation of the whole answer.
    base_indent: usize,
    containers: Containers,
    /// The fence that is open, and the one around the whole answer.
    fence: Option<Opener>,
    wrap: Option<Opener>,
    /// The rule of the table that is open.
    table: Option<u64>,
}

/// The level of the heading that `text` is, if it starts with `#`.
fn heading_level(text: &str) -> Option<u8> {
    let signs = run(text.as_bytes(), |byte| byte == b'#');
    ((1..=6).contains(&signs) && matches!(text.as_bytes().get(signs), None | Some(b' ' | b'\t'))).then_some(signs as u8)
}

impl Syntax {
    /// Returns what the line at `offset` is, and the line without which it cannot be read, if there is one.
    pub fn read(&mut self, offset: u64, reading: &Reading) -> (Element, Option<u64>) {
        let line = Rest::of(reading.body);
        let found = self.classify(offset, line, reading);
        self.has_heading |= matches!(found.0, Element::Heading(_));
        self.above = offset;
        self.follows_text = !line.text.is_empty();
        self.follows_colon = line.text.ends_with(':');
        found
    }

    /// The fence that is open.
    pub fn opener(&self) -> Option<u64> {
        self.fence.map(|fence| fence.offset)
    }

    /// The fence around the whole answer, while that is open.
    pub fn wrap(&self) -> Option<u64> {
        self.wrap.map(|fence| fence.offset)
    }

    /// The lines that one which has not come yet could need.
    pub fn open_parents(&self) -> [Option<u64>; 4] {
        [Some(self.above), self.opener(), self.wrap(), self.table]
    }

    fn classify(&mut self, offset: u64, line: Rest, reading: &Reading) -> (Element, Option<u64>) {
        let is_near_start = offset < PREAMBLE_BYTES && !self.has_heading;
        let follows_opener = self.opener() == Some(self.above);
        let level = heading_level(line.text);
        let is_first_heading = is_near_start && level.is_some() && (!self.follows_text || follows_opener);
        if self.fence.is_none() && !line.text.is_empty() {
            let is_base = (is_first_heading && self.containers.depth() == 0) || offset == 0;
            self.base_indent = if is_base { line.indent } else { self.base_indent.min(line.indent) };
        }
        if is_first_heading && let Some(fence) = self.fence.take_if(|fence| fence.may_wrap) {
            self.wrap = Some(fence);
        }

        let mut rest = line.outdented(self.base_indent);
        let kept = self.containers.go_on(&mut rest);
        let is_inside = kept == self.containers.depth();
        self.fence.take_if(|_| !is_inside);
        if let Some(fence) = self.fence {
            let is_closer = self.fence.take_if(|_| fence.is_closed_by(rest)).is_some();
            return (if is_closer { Element::Closer } else { Element::Code }, Some(fence.offset));
        }
        // Blocks inside an answer often have the same fence as it has. They start after a blank line or a colon.
        let may_open =
            |wrap: &Opener| rest.text.len() == 3 && wrap.fence.len == 3 && (!self.follows_text || self.follows_colon);
        if let Some(wrap) = self.wrap.filter(|wrap| kept == 0 && wrap.is_closed_by(rest) && !may_open(wrap)) {
            self.wrap = None;
            self.paragraph_lines = 0;
            self.containers.close_after(0);
            return (Element::Closer, Some(wrap.offset));
        }
        self.table = self.table.filter(|_| rest.text.contains('|'));
        if self.table.is_some() {
            return (Element::TableRow, self.table);
        }

        let mut lines_above = std::mem::take(&mut self.paragraph_lines);
        if reading.signals.has(Signal::TableRule) && lines_above > 0 {
            self.table = Some(offset);
            return (Element::TableRule, Some(self.above));
        }
        if let Some(level) = self.underline_level(rest, lines_above).filter(|_| is_inside) {
            return (Element::Underline(level), None);
        }
        let has_started = self.containers.start(&mut rest, kept, is_inside && lines_above > 0);
        if has_started {
            lines_above = 0;
        }
        let element = self.leaf(offset, rest, lines_above, is_near_start && self.containers.depth() == 0);
        // A paragraph may go on without the signs of its containers.
        if !has_started && (lines_above == 0 || self.paragraph_lines == 0) {
            self.containers.close_after(kept);
        }
        (element, None)
    }

    /// The level of the heading that `rest` makes of the so many `lines_above` it, if it underlines them.
    fn underline_level(&self, rest: Rest, lines_above: u8) -> Option<u8> {
        let sign = rest.text.bytes().next().filter(|sign| b"=-".contains(sign))?;
        (lines_above > 0 && rest.indent < CODE_INDENT && rest.text.bytes().all(|byte| byte == sign))
            .then_some(if sign == b'=' { 1 } else { 2 })
    }

    /// What the `rest` of a line is inside its containers, below so many lines of a paragraph.
    fn leaf(&mut self, offset: u64, rest: Rest, lines_above: u8, may_wrap: bool) -> Element {
        if rest.text.is_empty() {
            return Element::Blank;
        }
        if rest.indent >= CODE_INDENT {
            self.paragraph_lines = if lines_above > 0 { lines_above.saturating_add(1) } else { 0 };
            return Element::Text;
        }
        if let Some(level) = heading_level(rest.text) {
            return Element::Heading(level);
        }
        if let Some((fence, info)) = CodeFence::at_start(rest.text) {
            let may_wrap = may_wrap && self.wrap.is_none();
            let opener = Opener { offset, fence, may_wrap: may_wrap && matches!(info, "" | "text") };
            if may_wrap && matches!(info, "markdown" | "md") {
                self.wrap = Some(opener);
            } else {
                self.fence = Some(opener);
            }
            return Element::Opener;
        }
        self.paragraph_lines = if is_thematic_break(rest.text) { 0 } else { lines_above.saturating_add(1) };
        let bold = rest.text.trim_end_matches(':').strip_prefix("**").and_then(|text| text.strip_suffix("**"));
        let is_title = bold.is_some_and(|title| !title.is_empty() && !title.contains('*'));
        if is_title && !self.follows_text && self.containers.depth() == 0 {
            Element::Title(BOLD_LEVEL)
        } else {
            Element::Text
        }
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
        let found = elements("````js\n```js\n## no heading\n```\n````\r\n## Next");
        assert_eq!(found[3..], [(Code, Some(0)), (Closer, Some(0)), (Heading(2), None)]);
    }

    /// The index of each line that is a heading, or makes one.
    fn headings(text: &str) -> Vec<usize> {
        let is_heading = |(index, (element, _))| matches!(element, Heading(_) | Underline(_)).then_some(index);
        elements(text).into_iter().enumerate().filter_map(is_heading).collect()
    }

    #[test]
    fn headings_and_fences_are_those_of_commonmark() {
        for (text, expected) in [
            ("a\n# b\n   ##  c\n    ## d\n#e\n## #12 f\n####### g", &[1, 2, 5][..]),
            ("a\nb\n=\n\n---\n- c\n---\n> d\n> ---", &[2, 8]),
            ("1. ```sh\n   # a\n   ```\n# b", &[3]),
            ("~~~python3 `x`\n# a\n~~~~~\n# b", &[3]),
            ("```py\n    ```\n# a\n```\n# b", &[4]),
            ("> ```\n> # a\n# b", &[2]),
            ("``` a `b`\n# c", &[1]),
            ("- a\n\n\t```\n\t# b\n\t```\n\t# c", &[5]),
        ] {
            assert_eq!(headings(text), expected, "{text:?}");
        }
    }

    #[test]
    fn an_answer_may_be_wrapped_or_indented() {
        for opener in ["```markdown", "```"] {
            let text = format!("Done:\n{opener}\n# a\n\n```\n# b\n```\n## c\nd\n```");
            assert_eq!((headings(&text), elements(&text)[9]), (vec![2, 7], (Closer, Some(1))));
        }
        assert_eq!(headings("Done:\n\n    # a\n    ```\n    # b\n    ```\n    ## c\n\n        # d"), [2, 6]);
    }

    #[test]
    fn a_row_is_under_the_header_of_its_table() {
        assert_eq!(
            elements("| x |\n| --- |\n| 1 |\nend")[1..],
            [(TableRule, Some(0)), (TableRow, Some(1)), (Text, None)]
        );
    }
}
