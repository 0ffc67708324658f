//! The lines that may yet be chosen. When there are too many, those of the lowest rank go.

use super::clip::{Clipping, level};
use super::score::Score;
use crate::error::{Result, reserve};
use crate::output::ends::MARGIN;

/// The pool is not pruned while it is smaller than this, or than so many times the limit.
const MIN_CAPACITY: usize = 1 << 20;
const CAPACITY_PER_LIMIT: usize = 8;

/// The text of a typical log. Growing to that in small steps would copy it many times.
const FIRST_BYTES: usize = 96 * 1024;

/// However high the limit, about this many lines are kept at most, since each takes memory beside its text.
const MAX_LINES: usize = 500_000;

/// One line, with any exact repeats of it that follow.
#[derive(Clone, Copy)]
pub struct Held {
    /// Where it starts in the text, and where its last repeat's line break ends.
    pub start: u64,
    pub end: u64,
    /// The size of one copy, without its line break.
    pub bytes: u64,
    /// Its number in the raw output, and that of its last repeat.
    pub number: u64,
    pub last_number: u64,
    pub repeats: u64,
    /// Where its text is in the pool: its head, and after that its tail if its middle is missing.
    pub at: usize,
    pub head_len: u32,
    pub tail_len: u32,
    pub score: Score,
    pub rank: u16,
}

pub struct Pool {
    limit: usize,
    /// In the order of the output.
    pub lines: Vec<Held>,
    text: Vec<u8>,
    /// The size at which it is next pruned.
    capacity: usize,
}

impl Pool {
    pub fn new(limit: usize) -> Self {
        Self {
            limit,
            lines: Vec::with_capacity(FIRST_BYTES / 64),
            text: Vec::with_capacity(FIRST_BYTES),
            capacity: Self::least_capacity(limit),
        }
    }

    fn least_capacity(limit: usize) -> usize {
        MIN_CAPACITY.max(limit.saturating_mul(CAPACITY_PER_LIMIT).min(limit * 2 + MAX_LINES * size_of::<Held>()))
    }

    fn size(&self) -> usize {
        self.text.len() + self.lines.len() * size_of::<Held>()
    }

    pub fn is_full(&self) -> bool {
        self.size() > self.capacity
    }

    /// The head of `line`, which is all of it unless its middle is missing, and its tail.
    pub fn text(&self, line: &Held) -> (&[u8], &[u8]) {
        self.text[line.at..][..(line.head_len + line.tail_len) as usize].split_at(line.head_len as usize)
    }

    /// Adds `line`, and fills in where its text is.
    pub fn push(&mut self, line: Held, head: &[u8], tail: &[u8]) -> Result<()> {
        reserve(&mut self.lines, 1)?;
        reserve(&mut self.text, head.len() + tail.len())?;
        self.lines.push(Held { at: self.text.len(), head_len: head.len() as u32, tail_len: tail.len() as u32, ..line });
        self.text.extend(head);
        self.text.extend(tail);
        Ok(())
    }

    /// Keeps the best lines, enough of them to fill the limit, and the first. With `keeps_recent`, the latest lines
    /// stay too, since what comes next may raise their value. Returns the most bytes that a long line can now be given.
    pub fn prune(&mut self, keeps_recent: bool) -> usize {
        let (clipping, least_cost) = (Clipping::at(self.limit), self.limit / MAX_LINES);
        let cost = |line: &Held| (clipping.first_room(line.bytes) + 1).max(least_cost);
        // A little over the limit, so that a line that does not fit leaves others to choose from.
        let mut room = self.limit + if keeps_recent { self.limit } else { self.limit / 8 } + clipping.whole;

        let mut cost_of_rank = vec![0; 1 << 13];
        self.lines.iter().for_each(|line| cost_of_rank[usize::from(line.rank >> 3)] += cost(line));
        let mut lowest = cost_of_rank.len() - 1;
        while lowest > 0 && cost_of_rank[lowest] <= room {
            room -= cost_of_rank[lowest];
            lowest -= 1;
        }
        let mut recent_room = if keeps_recent { self.limit + clipping.whole } else { 1 };
        let recent = self.lines.iter().rposition(|line| {
            recent_room = recent_room.saturating_sub(cost(line));
            recent_room == 0
        });
        let mut index = 0;
        self.lines.retain(|line| {
            index += 1;
            let is_among_lowest = usize::from(line.rank >> 3) == lowest && room > 0;
            room = room.saturating_sub(if is_among_lowest { cost(line) } else { 0 });
            is_among_lowest || usize::from(line.rank >> 3) > lowest || index == 1 || index > recent.unwrap_or(0)
        });

        let long: Vec<_> = self.lines.iter().map(|line| line.bytes).filter(|&bytes| clipping.clips(bytes)).collect();
        let most = level(&long, self.limit).max(clipping.whole);
        self.compact(most / 2 + MARGIN);
        self.capacity = Self::least_capacity(self.limit).max(2 * self.size());
        most
    }

    /// Closes up the text, keeping `reach` bytes at each end of a long line.
    fn compact(&mut self, reach: usize) {
        let mut end = 0;
        for line in &mut self.lines {
            let (held, from) = ((line.head_len + line.tail_len) as usize, line.at);
            if held > 2 * reach {
                let (head_len, tail_len) =
                    if line.tail_len == 0 { (reach, reach) } else { (line.head_len as usize, line.tail_len as usize) };
                (line.head_len, line.tail_len) = (head_len.min(reach) as u32, tail_len.min(reach) as u32);
            }
            let (head_len, tail_len) = (line.head_len as usize, line.tail_len as usize);
            self.text.copy_within(from..from + head_len, end);
            self.text.copy_within(from + held - tail_len..from + held, end + head_len);
            line.at = end;
            end += head_len + tail_len;
        }
        self.text.truncate(end);
    }
}
