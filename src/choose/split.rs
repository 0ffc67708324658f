//! Splits a text into batches of whole lines. Where a batch ends depends on the text alone, and not on its chunks.

use super::clip::Clipper;
use super::find::{Find, Finder};
use crate::error::{Result, no_memory};
use std::collections::VecDeque;

/// A batch ends with the first line that takes it to this size.
const BATCH_BYTES: usize = 16 * 1024;

/// Some lines that follow each other.
#[derive(Default)]
pub struct Batch {
    /// Each line and its break. A huge line has lost its middle.
    pub text: String,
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
    tail_len: usize,
    pub finds: Vec<Find>,
}

impl Batch {
    /// Where each line is. That is worked out only now, since the batches of JSON are seldom read as lines.
    pub fn rows(&self) -> Vec<Row> {
        let (mut rows, mut huge_lines) = (Vec::with_capacity(self.line_count), self.huge_lines.iter().peekable());
        let (mut start, mut number) = (0, self.number_before);
        for end in memchr::memchr_iter(b'\n', self.text.as_bytes()) {
            number = self.raw_lines.get(rows.len()).copied().unwrap_or(number + 1);
            let huge = huge_lines.next_if(|huge| huge.end == end);
            let (missing_bytes, tail_len) = huge.map_or((0, 0), |huge| (huge.missing_bytes, huge.tail_len));
            rows.push(Row { start, end, number, missing_bytes, tail_len });
            start = end + 1;
        }
        rows
    }
}

/// Where one line of a batch is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// Its offsets in the batch, without its break.
    pub start: usize,
    pub end: usize,
    /// Its number in the raw output.
    pub number: u64,
    /// The bytes that it has lost from its middle, and the size of what follows them.
    pub missing_bytes: u64,
    pub tail_len: usize,
}

pub struct Splitter {
    /// The whole lines, and after them the start of one whose break has not come yet.
    batch: Batch,
    /// The offset of that one.
    line_start: usize,
    clipper: Clipper,
    finder: Finder,
    /// The raw numbers of the lines that are in no finished batch, if a stage has given any.
    raw_lines: VecDeque<u64>,
}

impl Splitter {
    pub fn new(clipper: Clipper, finder: Finder) -> Self {
        Self { batch: Batch::default(), line_start: 0, clipper, finder, raw_lines: VecDeque::new() }
    }

    /// Notes the raw numbers of the lines that start in the next text.
    pub fn number(&mut self, raw_lines: &[u64]) {
        self.raw_lines.extend(raw_lines);
    }

    /// Takes text off the front of `rest` until a batch is full, and returns that.
    pub fn fill(&mut self, rest: &mut &str) -> Result<Option<Batch>> {
        self.batch.text.reserve((BATCH_BYTES + 1024).saturating_sub(self.batch.text.len()));
        while !rest.is_empty() {
            self.take_short_lines(rest);
            let line_len = memchr::memchr(b'\n', rest.as_bytes());
            let text = &rest[..line_len.unwrap_or(rest.len())];
            *rest = &rest[text.len() + usize::from(line_len.is_some())..];
            self.batch.text.try_reserve(text.len() + 1).map_err(|_| no_memory(text.len()))?;
            self.batch.text.push_str(text);
            self.finder.write(text);
            if line_len.is_none() {
                self.clipper.grown(&mut self.batch.text, self.line_start);
            } else if self.end_line() >= BATCH_BYTES {
                return Ok(Some(self.take_batch()));
            }
        }
        Ok(None)
    }

    /// Takes the whole lines at the front of `rest` that are not huge, and do not fill the batch.
    fn take_short_lines(&mut self, rest: &mut &str) {
        while self.batch.text.len() == self.line_start
            && let room = (BATCH_BYTES - 1).saturating_sub(self.line_start).min(self.clipper.whole())
            && let Some(end) = memchr::memrchr(b'\n', &rest.as_bytes()[..rest.len().min(room)])
        {
            self.batch.text.push_str(&rest[..=end]);
            (self.line_start, *rest) = (self.batch.text.len(), &rest[end + 1..]);
        }
    }

    /// The last batch.
    pub fn finish(&mut self) -> Batch {
        if self.batch.text.len() > self.line_start {
            self.end_line();
        }
        self.take_batch()
    }

    /// Ends the line that is being read, and returns the size of the batch.
    fn end_line(&mut self) -> usize {
        let (missing_bytes, tail_len) = self.clipper.finish(&mut self.batch.text, self.line_start);
        if missing_bytes > 0 {
            let (end, finds) = (self.batch.text.len(), self.finder.finish());
            self.batch.huge_lines.push(HugeLine { end, missing_bytes, tail_len, finds });
        }
        self.finder.forget();
        self.batch.text.push('\n');
        self.line_start = self.batch.text.len();
        self.line_start
    }

    /// Numbers the lines of the batch, and starts another.
    fn take_batch(&mut self) -> Batch {
        let line_count = memchr::memchr_iter(b'\n', self.batch.text.as_bytes()).count();
        let raw_lines = Vec::from_iter(self.raw_lines.drain(..line_count.min(self.raw_lines.len())));
        let counted = (line_count - raw_lines.len()) as u64;
        let number_before = raw_lines.last().unwrap_or(&self.batch.number_before) + counted;
        let batch = std::mem::replace(&mut self.batch, Batch { number_before, ..Default::default() });
        self.line_start = 0;
        Batch { line_count, raw_lines, ..batch }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_do_not_depend_on_chunks() {
        let text = format!("{}{}\nend", "a line\n".repeat(5000), "aé界😀".repeat(900));
        let batches = |size: usize| {
            let mut splitter = Splitter::new(Clipper::new(256), Finder::new(Default::default()));
            let (mut batches, characters) = (Vec::new(), Vec::from_iter(text.chars()));
            for chunk in characters.chunks(size).map(String::from_iter) {
                let mut rest = &chunk[..];
                batches.extend(std::iter::from_fn(|| splitter.fill(&mut rest).expect("memory")));
            }
            batches.push(splitter.finish());
            Vec::from_iter(batches.into_iter().map(|batch| (batch.rows(), batch.text)))
        };
        let whole = batches(usize::MAX);
        let huge = whole.iter().flat_map(|(rows, _)| rows).filter(|row| row.missing_bytes > 0);
        assert_eq!(Vec::from_iter(huge.map(|row| (row.number, row.missing_bytes))), [(5001, 6680)]);
        assert!([1, 7, 100].iter().all(|&size| batches(size) == whole));
    }
}
