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
    pub rows: Vec<Row>,
    /// The finds of each line that has lost its middle, in order.
    pub finds: VecDeque<Vec<Find>>,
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
    clipper: Clipper,
    finder: Finder,
    /// The raw numbers of the lines that have started and not ended, if a stage has given any.
    raw_lines: VecDeque<u64>,
    last_number: u64,
}

impl Splitter {
    pub fn new(clipper: Clipper, finder: Finder) -> Self {
        Self { batch: Batch::default(), clipper, finder, raw_lines: VecDeque::new(), last_number: 0 }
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
                let start = self.line_start();
                self.clipper.grown(&mut self.batch.text, start);
            } else if self.end_line() >= BATCH_BYTES {
                return Ok(Some(std::mem::take(&mut self.batch)));
            }
        }
        Ok(None)
    }

    /// Takes with one copy the whole lines at the front of `rest` that are not huge, and do not fill the batch.
    fn take_short_lines(&mut self, rest: &mut &str) {
        let (offset, mut taken) = (self.batch.text.len(), 0);
        if offset > self.line_start() {
            return;
        }
        let within_batch = &rest.as_bytes()[..rest.len().min((BATCH_BYTES - 1).saturating_sub(offset))];
        for end in memchr::memchr_iter(b'\n', within_batch) {
            if end - taken > self.clipper.whole() {
                break;
            }
            let number = self.next_number();
            self.batch.rows.push(Row {
                start: offset + taken,
                end: offset + end,
                number,
                missing_bytes: 0,
                tail_len: 0,
            });
            taken = end + 1;
        }
        self.batch.text.push_str(&rest[..taken]);
        *rest = &rest[taken..];
    }

    fn next_number(&mut self) -> u64 {
        self.last_number = self.raw_lines.pop_front().unwrap_or(self.last_number + 1);
        self.last_number
    }

    /// The last batch.
    pub fn finish(&mut self) -> Batch {
        if self.batch.text.len() > self.line_start() {
            self.end_line();
        }
        std::mem::take(&mut self.batch)
    }

    fn line_start(&self) -> usize {
        self.batch.rows.last().map_or(0, |row| row.end + 1)
    }

    /// Ends the line that is being read, and returns the size of the batch.
    fn end_line(&mut self) -> usize {
        let (start, number) = (self.line_start(), self.next_number());
        let (missing_bytes, tail_len) = self.clipper.finish(&mut self.batch.text, start);
        if missing_bytes > 0 {
            self.batch.finds.push_back(self.finder.finish());
        }
        self.finder.forget();
        self.batch.rows.push(Row { start, end: self.batch.text.len(), number, missing_bytes, tail_len });
        self.batch.text.push('\n');
        self.batch.text.len()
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
            Vec::from_iter(batches.into_iter().map(|batch| (batch.text, batch.rows)))
        };
        let whole = batches(usize::MAX);
        let huge = whole.iter().flat_map(|(_, rows)| rows).filter(|row| row.missing_bytes > 0);
        assert_eq!(Vec::from_iter(huge.map(|row| (row.number, row.missing_bytes))), [(5001, 6680)]);
        assert!([1, 7, 100].iter().all(|&size| batches(size) == whole));
    }
}
