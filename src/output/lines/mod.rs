//! Finds the lines of a stream that are worth keeping, in one pass and in bounded memory.
//!
//! Each line is scanned for `signals`, given a `score`, and put in a `pool`, which is pruned by `rank` when it is full.
//! What is left becomes the spans of the excerpt. Which of those cross is decided later, once the share is known.

mod clip;
mod outline;
mod pool;
mod rank;
mod scan;
mod score;
#[cfg_attr(not(test), allow(dead_code, reason = "the table is for build.rs and the tests"))]
mod signals;
mod tally;

use super::ends::{ByteEnds, MARGIN};
use super::excerpt::{Hole, Line, Place, Span};
use super::window::Window;
use crate::error::{Result, reserve};
use crate::text::convert::{to_utf16, without_torn_end, without_torn_start};
use crate::text::{Side, boundary};
use memchr::memmem::Finder;
use pool::{Held, Pool};
use scan::Kinds;
use score::{Hindsight, Role, Scorer, Verdict};
use std::collections::VecDeque;

pub use clip::{Clipping, level};

/// The most lines up which a value is carried.
const MAX_UPWARD: usize = 100;

/// Takes well-formed text with no NUL. Its result does not depend on how that is split.
pub struct Sieve {
    terms: Vec<Finder<'static>>,
    /// The most that is held of each end of one line.
    reach: usize,
    /// The line whose break has not come yet.
    unfinished: Window,
    /// The raw numbers of the lines that have started and not ended, if cleaning can make them differ from a count.
    pub numbers: VecDeque<u64>,
    total_bytes: u64,
    scorer: Scorer,
    pool: Pool,
}

impl Sieve {
    /// A sieve for shares up to `limit`, to which lines with one of these `terms` matter most.
    pub fn new(limit: usize, terms: &[String]) -> Self {
        let reach = limit / 2 + MARGIN;
        Self {
            terms: terms.iter().map(|term| Finder::new(term).into_owned()).collect(),
            reach,
            unfinished: Window::new(reach),
            numbers: VecDeque::new(),
            total_bytes: 0,
            scorer: Scorer::default(),
            pool: Pool::new(limit),
        }
    }

    pub fn write(&mut self, text: &[u8]) -> Result<()> {
        let (Some(first_break), Some(last_break)) = (memchr::memchr(b'\n', text), memchr::memrchr(b'\n', text)) else {
            return self.unfinished.push(text);
        };
        self.unfinished.push(&text[..first_break])?;
        self.take_unfinished(true)?;

        let (lines, mut start) = (&text[first_break + 1..=last_break], 0);
        let mut found = scan::search(lines).peekable();
        for end in memchr::memchr_iter(b'\n', lines) {
            let kinds = std::iter::from_fn(|| found.next_if(|&(at, _)| at <= end))
                .fold(Kinds::default(), |all, (_, kinds)| all | kinds);
            let line = &lines[std::mem::replace(&mut start, end + 1)..end];
            if line.len() <= self.reach {
                self.take(line, &[], kinds, line.len() as u64, true)?;
            } else {
                self.unfinished.push(line)?;
                self.take_unfinished(true)?;
            }
        }
        self.unfinished.push(&text[last_break + 1..])
    }

    fn take_unfinished(&mut self, has_break: bool) -> Result<()> {
        let line = std::mem::replace(&mut self.unfinished, Window::new(self.reach));
        let mut head = line.bytes_at(Side::Head, line.size().min(self.reach as u64) as usize)?;
        let mut tail = line.bytes_at(Side::Tail, (line.size() - head.len() as u64).min(self.reach as u64) as usize)?;
        if (head.len() + tail.len()) as u64 == line.size() {
            reserve(&mut head, tail.len())?;
            head.append(&mut tail);
        }
        self.take(&head, &tail, scan::search_line(&head) | scan::search_line(&tail), line.size(), has_break)
    }

    /// Takes a line of so many `bytes`. `head` is all of it, unless there is a `tail`.
    fn take(&mut self, head: &[u8], tail: &[u8], kinds: Kinds, bytes: u64, has_break: bool) -> Result<()> {
        let start = self.total_bytes;
        self.total_bytes += bytes + u64::from(has_break);
        let above = self.pool.lines.last();
        let number = self.numbers.pop_front().unwrap_or_else(|| above.map_or(1, |above| above.last_number + 1));
        let is_repeat = above.is_some_and(|above| {
            above.bytes == bytes
                && number > above.last_number
                && tail.is_empty()
                && self.pool.text(above) == (head, tail)
        });
        if let Some(above) = self.pool.lines.last_mut().filter(|_| is_repeat) {
            (above.end, above.last_number, above.repeats) = (self.total_bytes, number, above.repeats + 1);
            self.scorer.repeat(&above.score);
            return Ok(());
        }

        let is_match = self.terms.iter().any(|term| term.find(head).or_else(|| term.find(tail)).is_some());
        let (mut score, hindsight) = self.scorer.score(head, kinds, is_match);
        score.verdict = hindsight.verdict.unwrap_or(Verdict::Unknown);
        self.look_back(hindsight, start);
        let (end, last_number) = (self.total_bytes, number);
        let line = Held {
            start,
            end,
            bytes,
            number,
            last_number,
            repeats: 0,
            at: 0,
            head_len: 0,
            tail_len: 0,
            score,
            rank: 0,
        };
        self.pool.push(line, head, tail)?;
        if self.pool.is_full() {
            rank::rank(&mut self.pool.lines, &self.scorer, self.total_bytes);
            self.pool.prune(true);
        }
        Ok(())
    }

    /// Applies what the line at `start` says about the lines above it.
    fn look_back(&mut self, Hindsight { upward, verdict }: Hindsight, mut start: u64) {
        if let Some(mut upward) = upward {
            for line in self.pool.lines.iter_mut().rev().take(MAX_UPWARD) {
                if std::mem::replace(&mut start, line.start) != line.end || !upward.raise(&mut line.score) {
                    break;
                }
            }
        }
        let Some(verdict) = verdict else { return };
        for Held { score, .. } in
            self.pool.lines.iter_mut().rev().take_while(|line| line.score.verdict == Verdict::Unknown)
        {
            score.verdict = verdict;
            if score.role == Role::Prompt {
                break;
            }
        }
    }

    /// Ends the stream, and appends a span for each line that a task could hold.
    pub fn finish(mut self, spans: &mut Vec<Span>) -> Result<()> {
        if self.unfinished.size() > 0 {
            self.take_unfinished(false)?;
        }
        rank::rank(&mut self.pool.lines, &self.scorer, self.total_bytes);
        let most = self.pool.prune(false);
        reserve(spans, self.pool.lines.len())?;
        for held in &self.pool.lines {
            let (text, hole) = self.text_of(held, most)?;
            let Held { start, end, bytes, number, last_number, repeats, rank, .. } = *held;
            let line = Line { start, end, bytes, number, last_number, repeats, rank, hole };
            spans.push(Span { place: Place::Line(line), text });
        }
        Ok(())
    }

    /// The text of a line, or else as much of its two ends as fits in `most` bytes.
    fn text_of(&self, line: &Held, most: usize) -> Result<(Vec<u16>, Option<Hole>)> {
        let (head, tail) = self.pool.text(line);
        if tail.is_empty() {
            return Ok((to_utf16(head)?, None));
        }
        let (head, tail) = (to_utf16(without_torn_end(head))?, to_utf16(without_torn_start(tail))?);
        let half = most.div_ceil(2).min(line.head_len.min(line.tail_len) as usize - MARGIN);
        let (head, tail) = (boundary::head(&head, half, 0).0, boundary::tail(&tail, half, 0).0);
        Ok(([head, tail].concat(), Some(Hole { at: head.len() })))
    }
}
