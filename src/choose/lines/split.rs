//! Splits a text into batches of whole lines. Where a batch ends depends on the text alone, and not on its chunks.

use super::clipper::Clipper;
use super::find::{Found, Searches};
use super::shared::SharedText;
use crate::error::{Result, no_memory};
use std::collections::VecDeque;

/// A batch ends with the first line that takes it to this size.
const BATCH_BYTES: usize = 16 * 1024;

/// Some lines that follow each other.
pub struct Batch {
    /// Each line and its break. A huge line has lost its middle.
    pub text: SharedText,
    /// The offset of its first line in the whole text.
    pub offset: u64,
    pub line_count: usize,
    /// The raw numbers of its lines, if a stage has given any. Otherwise they count on from the line before it.
    raw_lines: Vec<u64>,
    number_before: u64,
    /// In order.
    pub huge_lines: Vec<HugeLine>,
}

/// A line that has lost its middle.
pub struct HugeLine {
    /// The offset of its break in the batch.
    end: usize,
    pub missing_bytes: u64,
    /// The size of what follows the missing bytes.
    pub tail_len: usize,
    pub found: Found,
}

/// One line of a batch.
#[derive(Clone, Copy)]
pub struct Span<'a> {
    /// Without its break.
    pub text: &'a str,
    /// Its offset in the batch, and in the whole text.
    pub start: usize,
    pub offset: u64,
    /// Its number in the raw output.
    pub number: u64,
    pub huge: Option<&'a HugeLine>,
    /// The size of the binary data that it stands for, if it is not text.
    pub binary_bytes: u64,
}

impl Batch {
    /// Its lines. They are found only now, since the batches of JSON are seldom read as lines.
    pub fn spans(&self) -> Vec<Span<'_>> {
        let mut spans = Vec::with_capacity(self.line_count);
        let mut huge_lines = self.huge_lines.iter().peekable();
        let text = &*self.text;
        let mut start = 0;
        let mut offset = self.offset;
        let mut number = self.number_before;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()) {
            number = self.raw_lines.get(spans.len()).copied().unwrap_or(number + 1);
            let huge = huge_lines.next_if(|huge| huge.end == end);
            spans.push(Span { text: &text[start..end], start, offset, number, huge, binary_bytes: 0 });
            offset += (end + 1 - start) as u64 + huge.map_or(0, |huge| huge.missing_bytes);
            start = end + 1;
        }
        spans
    }
}

pub struct Splitter {
    /// The whole lines of the next batch, and after them the start of one whose break has not come yet.
    text: String,
    /// The offset of that one in `text`.
    line_start: usize,
    huge_lines: Vec<HugeLine>,
    /// The offset of `text` in the whole text, and the number of the line before it.
    offset: u64,
    number_before: u64,
    clipper: Clipper,
    searches: Searches,
    /// The raw numbers of the lines that are in no finished batch, if a stage has given any.
    raw_lines: VecDeque<u64>,
}

impl Splitter {
    pub fn new(clipper: Clipper, searches: Searches) -> Self {
        let (text, huge_lines, raw_lines) = Default::default();
        Self { text, line_start: 0, huge_lines, offset: 0, number_before: 0, clipper, searches, raw_lines }
    }

    /// Notes the raw numbers of the lines that start in the next text.
    pub fn number(&mut self, raw_lines: &[u64]) {
        self.raw_lines.extend(raw_lines);
    }

    /// Takes text off the front of `rest` until a batch is full, and returns that.
    pub fn fill(&mut self, rest: &mut &str) -> Result<Option<Batch>> {
        self.text.reserve((BATCH_BYTES + 1024).saturating_sub(self.text.len()));
        while !rest.is_empty() {
            self.take_short_lines(rest);
            let line_len = memchr::memchr(b'\n', rest.as_bytes());
            let text = &rest[..line_len.unwrap_or(rest.len())];
            *rest = &rest[text.len() + usize::from(line_len.is_some())..];
            self.text.try_reserve(text.len() + 1).map_err(|_| no_memory(text.len()))?;
            self.text.push_str(text);
            self.searches.write(text);
            if line_len.is_none() {
                self.clipper.grown(&mut self.text, self.line_start);
            } else if self.end_line() >= BATCH_BYTES {
                return Ok(Some(self.take_batch()));
            }
        }
        Ok(None)
    }

    /// Takes the whole lines at the front of `rest` that are not huge, and do not fill the batch.
    fn take_short_lines(&mut self, rest: &mut &str) {
        while self.text.len() == self.line_start
            && let room = (BATCH_BYTES - 1).saturating_sub(self.line_start).min(self.clipper.whole())
            && let Some(end) = memchr::memrchr(b'\n', &rest.as_bytes()[..rest.len().min(room)])
        {
            self.text.push_str(&rest[..=end]);
            self.line_start = self.text.len();
            *rest = &rest[end + 1..];
        }
    }

    /// The last batch.
    pub fn finish(&mut self) -> Batch {
        if self.text.len() > self.line_start {
            self.end_line();
        }
        self.take_batch()
    }

    /// Ends the line that is being read, and returns the size of the batch.
    fn end_line(&mut self) -> usize {
        let (missing_bytes, tail_len) = self.clipper.finish(&mut self.text, self.line_start);
        if missing_bytes > 0 {
            let end = self.text.len();
            let found = self.searches.finish();
            self.huge_lines.push(HugeLine { end, missing_bytes, tail_len, found });
        }
        self.searches.forget();
        self.text.push('\n');
        self.line_start = self.text.len();
        self.line_start
    }

    /// Numbers the lines of the batch, and starts another.
    fn take_batch(&mut self) -> Batch {
        let line_count = memchr::memchr_iter(b'\n', self.text.as_bytes()).count();
        let raw_lines = Vec::from_iter(self.raw_lines.drain(..line_count.min(self.raw_lines.len())));
        let offset = self.offset;
        let number_before = self.number_before;
        let huge_lines = std::mem::take(&mut self.huge_lines);
        self.offset += self.text.len() as u64 + huge_lines.iter().map(|huge| huge.missing_bytes).sum::<u64>();
        self.number_before = raw_lines.last().unwrap_or(&number_before) + (line_count - raw_lines.len()) as u64;
        self.line_start = 0;
        Batch { text: std::mem::take(&mut self.text).into(), offset, line_count, raw_lines, number_before, huge_lines }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::choose::lines::find::Finder;

    #[test]
    fn batches_do_not_depend_on_chunks() {
        let text = format!("{}{}\nend", "a line\n".repeat(5000), "aé界😀".repeat(900));
        let batches = |size: usize| {
            let mut splitter =
                Splitter::new(Clipper::new(256), Searches { matches: Finder::new(Default::default()), focus: None });
            let (mut batches, characters) = (Vec::new(), Vec::from_iter(text.chars()));
            for chunk in characters.chunks(size).map(String::from_iter) {
                let mut rest = &chunk[..];
                batches.extend(std::iter::from_fn(|| splitter.fill(&mut rest).expect("memory")));
            }
            batches.push(splitter.finish());
            let describe =
                |span: Span| (span.number, span.huge.map(|huge| huge.missing_bytes), span.start, span.offset);
            Vec::from_iter(batches.iter().flat_map(|batch| batch.spans().into_iter().map(describe)))
        };
        let whole = batches(usize::MAX);
        assert_eq!(Vec::from_iter(whole.iter().filter_map(|line| Some((line.0, line.1?)))), [(5001, 6680)]);
        assert_eq!(whole[5001].3, (text.len() - "end".len()) as u64);
        assert!([1, 7, 100].iter().all(|&size| batches(size) == whole));
    }
}
