//! Follows the structure of Markdown and of diffs, and weighs whether an output is such a document or else a log.

use super::line::Line;
use super::scan::{Reading, Signals};
use super::signals::Signal;

/// Whatever stands within so many bytes below a heading, and any list further down, is taken for part of a document.
const SECTION_REACH: u64 = 4096;

/// A document may start with so many bytes that show nothing of what it is, such as "Done:".
const PREAMBLE: u64 = 512;

/// A line is prose if it has so many plain words, or the second number and the end of a sentence.
const PROSE_WORDS: usize = 8;
const SENTENCE_WORDS: usize = 4;

/// The level of a line that is all in bold, which is below that of any heading.
const BOLD_LEVEL: u8 = 7;

/// What a line is in that structure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Part {
    #[default]
    Body,
    Prose,
    /// It starts with so many `#`.
    Heading(u8),
    /// It is a heading of this level in a document, and nothing in a log: it is all in bold, or underlined.
    Title(u8),
    /// It makes the line above it a title of this level.
    Underline(u8),
    /// It makes the line above it the header of a table.
    TableRule,
    /// The two fences of a block of code.
    Opener,
    Closer,
    /// The first line that names a file in a diff.
    File,
    /// A further line that names the same file.
    SameFile,
    /// The lines of a hunk. An error that they mention did not happen.
    HunkHeader,
    Removed,
    Added,
    Context,
}

impl Part {
    pub fn is_in_hunk(self) -> bool {
        matches!(self, Self::HunkHeader | Self::Removed | Self::Added | Self::Context)
    }
}

/// The bytes so far that look like part of a document, and those that do not.
#[derive(Default)]
pub struct Genre {
    document: u64,
    other: u64,
    /// Whether a command ended badly among many of the others. It is then a run, whatever it printed.
    is_run: bool,
}

impl Genre {
    pub fn is_document(&self) -> bool {
        self.document > self.other && !self.is_run
    }

    fn may_be_document(&self) -> bool {
        self.document + PREAMBLE >= self.other
    }

    fn count(&mut self, line: &Line, reading: &Reading, is_like_document: bool) {
        *(if is_like_document { &mut self.document } else { &mut self.other }) += line.held_bytes().min(1024) as u64;
        self.is_run |= reading.signals.has(Signal::BadExit) && !is_like_document && self.other > SECTION_REACH;
    }
}

/// A block of code that has not been closed.
#[derive(Clone, Copy)]
struct OpenFence {
    start: u64,
    /// The character of its fence, and how many it has.
    mark: (u8, usize),
    /// Whether a document quotes it. Its lines then say nothing of the genre, whatever they look like.
    is_quoted: bool,
}

/// Each `u64` here is the `start` of a line.
#[derive(Default)]
pub struct Outline {
    /// The line above, and how many lines with text have come since the last blank one.
    above: u64,
    paragraph_lines: u8,
    heading: Option<u64>,
    fence: Option<OpenFence>,
    /// The rule under the header of the table that is open.
    table: Option<u64>,
    file: Option<u64>,
    is_in_file_header: bool,
    hunk: Option<u64>,
}

impl Outline {
    /// Takes the next `line`, which starts with so many `plain_words`. Returns what it is, and the line without which
    /// it cannot be read, if there is one.
    #[inline(never)]
    pub fn read(
        &mut self,
        line: &Line,
        reading: &Reading,
        plain_words: usize,
        genre: &mut Genre,
    ) -> (Part, Option<u64>) {
        let (part, parent) = match self.in_diff(line.start, reading, genre) {
            Some(found) => found,
            None => self.in_markdown(line.start, reading, plain_words, genre),
        };
        let is_blank = reading.text.is_empty();
        self.above = line.start;
        self.paragraph_lines = if is_blank { 0 } else { self.paragraph_lines.saturating_add(1) };
        if !is_blank && !self.fence.is_some_and(|fence| fence.is_quoted && part != Part::Opener) {
            genre.count(line, reading, self.is_like_document(line, reading, part));
        }
        (part, parent)
    }

    /// Whether the last line was part of some file of a diff.
    pub fn is_in_file(&self) -> bool {
        self.file.is_some()
    }

    /// The lines that one which has not come yet could need.
    pub fn open_parents(&self) -> [Option<u64>; 5] {
        [Some(self.above), self.fence.map(|fence| fence.start), self.table, self.file, self.hunk]
    }

    fn in_diff(&mut self, start: u64, reading: &Reading, genre: &Genre) -> Option<(Part, Option<u64>)> {
        if reading.signals.has(Signal::DiffFile) {
            self.hunk = None;
            if std::mem::replace(&mut self.is_in_file_header, true) && !reading.body.starts_with("diff") {
                return Some((Part::SameFile, self.file));
            }
            self.file = Some(start);
            return Some((Part::File, None));
        }
        if reading.signals.has(Signal::Hunk) {
            (self.hunk, self.is_in_file_header) = (Some(start), false);
            return Some((Part::HunkHeader, self.file));
        }
        if self.is_in_file_header {
            self.is_in_file_header = !reading.text.is_empty();
            return reading.body.starts_with("index ").then_some((Part::SameFile, self.file));
        }
        // A hunk with no file is a part of some report, and its lines stay under that.
        let parent = self.file.and(self.hunk);
        match self.hunk.map(|_| reading.body.as_bytes().first()) {
            Some(Some(b'-')) => Some((Part::Removed, parent)),
            Some(Some(b'+')) => Some((Part::Added, parent)),
            Some(Some(b' ' | b'\\')) => Some((Part::Context, parent)),
            // Editors and terminals drop the space of a blank line of context.
            Some(None | Some(b'\r')) if parent.is_some() && genre.is_document() => Some((Part::Context, parent)),
            _ => {
                (self.file, self.hunk) = (None, None);
                None
            }
        }
    }

    fn in_markdown(&mut self, start: u64, reading: &Reading, plain_words: usize, genre: &Genre) -> (Part, Option<u64>) {
        let (text, has) = (reading.text.trim_ascii_end(), |signal| reading.signals.has(signal));
        let mark = || (text.as_bytes()[0], text.bytes().take_while(|&byte| byte == text.as_bytes()[0]).count());
        if let Some(open) = self.fence {
            let is_as_long = |(sign, len)| sign == open.mark.0 && len >= open.mark.1 && len == text.len();
            if !(has(Signal::CodeFence) && is_as_long(mark())) {
                return (Part::Body, None);
            }
            self.fence = None;
            return (Part::Closer, Some(open.start));
        }
        self.table = self.table.filter(|_| text.contains('|'));
        if self.table.is_some() {
            return (Part::Body, self.table);
        }
        if has(Signal::TableRule) && self.paragraph_lines > 0 && (text.starts_with('|') || genre.is_document()) {
            self.table = Some(start);
            return (Part::TableRule, Some(self.above));
        }
        // In a log, `# ` starts a comment, and has text just above it.
        let part = if has(Signal::Heading) || (has(Signal::Hash) && !has(Signal::Step) && self.paragraph_lines == 0) {
            self.heading = (has(Signal::Heading) || genre.may_be_document()).then_some(start);
            Part::Heading(mark().1.min(6) as u8)
        } else if has(Signal::CodeFence) {
            self.fence = Some(OpenFence { start, mark: mark(), is_quoted: genre.may_be_document() });
            Part::Opener
        } else if has(Signal::Underline) && self.paragraph_lines == 1 {
            Part::Underline(if text.starts_with('=') { 1 } else { 2 })
        } else if has(Signal::Bold) && self.paragraph_lines == 0 {
            Part::Title(BOLD_LEVEL)
        } else if reading.indent < 4 && is_prose(text, plain_words) {
            Part::Prose
        } else {
            Part::Body
        };
        (part, None)
    }

    fn is_like_document(&self, line: &Line, reading: &Reading, part: Part) -> bool {
        use Signal::{BadExit, Chatter, Error, FailedTest, Logged, Pass, Warning};
        const OF_LOGS: Signals = Signals::of(&[BadExit, Chatter, Error, FailedTest, Logged, Pass, Warning]);
        let is_bare =
            || line.wrapper.is_none() && line.held_bytes() <= reading.text.len() + usize::from(reading.indent);
        match part {
            Part::Title(_) | Part::Opener | Part::Closer | Part::File | Part::SameFile => true,
            Part::Prose if !reading.signals.has_any(OF_LOGS) && is_bare() => true,
            _ if part.is_in_hunk() => self.file.is_some(),
            _ if self.table.is_some() => true,
            _ => self.heading.is_some_and(|heading| line.start - heading < SECTION_REACH || is_list_item(reading.text)),
        }
    }
}

fn is_list_item(text: &str) -> bool {
    let after_number = text.trim_start_matches(|character: char| character.is_ascii_digit());
    text.starts_with("- ")
        || text.starts_with("* ")
        || (after_number.len() < text.len() && after_number.starts_with(". "))
}

fn is_prose(text: &str, plain_words: usize) -> bool {
    match text.chars().next_back() {
        // These scripts put no spaces between their words.
        Some('。' | '！' | '？') => true,
        Some('.' | '!' | '?' | ':') if !text.ends_with("..") => plain_words >= SENTENCE_WORDS,
        _ => plain_words >= PROSE_WORDS,
    }
}

#[cfg(test)]
mod tests {
    use super::super::{scan, shape::shape_and_words};
    use super::{Part::*, *};

    /// The part and the parent of each line, which starts at its index, and whether they make a document.
    fn outline(text: &str) -> (Vec<(Part, Option<u64>)>, bool) {
        let (mut outline, mut genre) = (Outline::default(), Genre::default());
        let read = |(text, start): (&str, u64)| {
            let (line, reading) = (Line::plain(start, 1, text.to_string().into()), scan::read(text));
            outline.read(&line, &reading, shape_and_words(text, 10).1, &mut genre)
        };
        (Vec::from_iter(text.split('\n').zip(0..).map(read)), genre.is_document())
    }

    #[test]
    fn a_fence_is_closed_only_by_one_that_is_as_long() {
        let (parts, _) = outline("````md\n```js\n## no heading\n```\n````\r\n## Next");
        assert_eq!(parts[3..], [(Body, None), (Closer, Some(0)), (Heading(2), None)]);
    }

    #[test]
    fn a_change_is_under_its_hunk_and_a_row_under_its_header() {
        let (parts, is_document) = outline("diff -u a b\n@@ -1 +1 @@\n-a\n\n+b\n| x |\n| --- |\n| 1 |\nend");
        assert_eq!(parts[1..5], [(HunkHeader, Some(0)), (Removed, Some(1)), (Context, Some(1)), (Added, Some(1))]);
        assert_eq!(
            (Vec::from_iter(parts[5..].iter().map(|part| part.1)), is_document),
            (vec![None, Some(5), Some(6), None], true)
        );
    }

    #[test]
    fn a_quoted_log_is_no_log_and_a_log_with_a_sentence_is_no_document() {
        let log = "FAIL kiln.js\n  at fire (kiln.js:1:1)\n".repeat(99);
        assert!(outline(&format!("It fails like this:\n```\n{log}```")).1);
        assert!(!outline(&format!("This is the start of the run.\n{log}")).1);
    }
}
