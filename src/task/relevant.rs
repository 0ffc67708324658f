//! Chooses among the ranked lines of an excerpt: the best first, for as long as they and their gaps fit the share.

use super::piece::{Gap, Piece, Selection};
use crate::output::{Clipping, Excerpt, Line, level};
use crate::text::boundary::{head, tail};
use std::collections::{BTreeMap, BinaryHeap};

/// From this share up, the first line always crosses.
const FIRST_LINE_SHARE: usize = 4096;

/// What a line loses of its rank while it is next to no chosen line, since it would need a further gap.
const ISOLATED: f32 = 100.0;

/// A line that does not fit is clipped to the room that is left, if that is at least this much.
const WORTH_FILLING: usize = 400;

/// The lines chosen so far.
struct Choice<'a> {
    lines: Vec<(&'a Line, &'a [u16])>,
    clipping: Clipping,
    /// For each chosen line, the most bytes of it that are shown.
    rooms: BTreeMap<usize, usize>,
    /// What is left of the share.
    free: usize,
}

/// The texts and gaps that stand for `excerpt` in `share` bytes. It must have lines.
pub fn select(excerpt: &Excerpt, share: usize) -> Selection<'_> {
    let mut choice =
        Choice { lines: excerpt.lines().collect(), clipping: Clipping::at(share), rooms: BTreeMap::new(), free: 0 };
    choice.free = share - choice.gap_bytes(None, None);

    // The best is the last line that is not blank, unless blank ones follow it.
    let last = choice.lines.iter().rposition(|(_, text)| !is_blank(text)).unwrap_or(choice.lines.len() - 1);
    if !choice.take(last) && !choice.take_clipped(last) {
        return choice.last_copy_alone(last);
    }
    if share >= FIRST_LINE_SHARE {
        choice.take(0);
    }
    choice.take_by_rank();
    choice.widen();
    let left_out =
        (0..choice.lines.len()).filter(|index| !choice.rooms.contains_key(index) && !is_blank(choice.lines[*index].1));
    if choice.free >= WORTH_FILLING
        && let Some(best) = left_out.max_by_key(|&index| choice.lines[index].0.rank)
    {
        choice.take_clipped(best);
    }
    choice.into_selection()
}

fn is_blank(text: &[u16]) -> bool {
    text.iter().all(|&unit| matches!(unit, 0x09 | 0x0D | 0x20))
}

/// The bytes that a line of ours takes, with its line break.
fn cost(gap: Gap) -> usize {
    gap.bytes() + 1
}

impl<'a> Choice<'a> {
    /// The gap between two lines, or between a line and an end of the output, if anything lies there.
    fn gap(&self, above: Option<usize>, below: Option<usize>) -> Option<Gap> {
        let (above, below) = (above.map(|index| self.lines[index].0), below.map(|index| self.lines[index].0));
        let very_last = self.lines[self.lines.len() - 1].0;
        if above.map_or(0, |line| line.end) == below.map_or(very_last.end, |line| line.start) {
            return None;
        }
        let first = above.map_or(1, |line| line.last_number + 1);
        let last = below.map_or(very_last.last_number, |line| line.number - 1);
        // Cleaning can make several lines of one raw line.
        Some(if first <= last {
            Gap::Lines { first, last }
        } else {
            Gap::PartOfLine { line: (last + 1).min(first - 1).max(1) }
        })
    }

    fn gap_bytes(&self, above: Option<usize>, below: Option<usize>) -> usize {
        self.gap(above, below).map_or(0, cost)
    }

    /// The line that counts the repeats of `line`, unless they are whole and no longer than it is.
    fn fold(line: &Line, room: usize) -> Option<Gap> {
        let gap = Gap::Repeats { first: line.number + 1, last: line.last_number, count: line.repeats };
        let is_shorter = || line.repeats.saturating_mul(line.bytes + 1) > cost(gap) as u64;
        (line.repeats > 0 && (Self::is_clipped(line, room) || is_shorter())).then_some(gap)
    }

    fn is_clipped(line: &Line, room: usize) -> bool {
        line.hole.is_some() || line.bytes > room as u64
    }

    /// The most bytes that the line at `index` takes when it has this much `room`.
    fn line_bytes(&self, index: usize, room: usize) -> usize {
        let line = self.lines[index].0;
        let one_copy = match Self::is_clipped(line, room) {
            true => room + 2 + cost(Gap::Clip { line: line.number, bytes: line.bytes }),
            false => line.bytes as usize + 1,
        };
        one_copy + Self::fold(line, room).map_or_else(|| one_copy * line.repeats as usize, cost)
    }

    fn neighbours(&self, index: usize) -> (Option<usize>, Option<usize>) {
        let key = |(&index, _): (&usize, &usize)| index;
        (self.rooms.range(..index).next_back().map(key), self.rooms.range(index + 1..).next().map(key))
    }

    /// Chooses every line that fits, the best first. Of equal ones, the later goes first.
    fn take_by_rank(&mut self) {
        let rank = |index: usize| self.lines[index].0.rank;
        let ranks: Vec<u16> = (0..self.lines.len()).map(rank).collect();
        let mut queue: BinaryHeap<_> = ranks.iter().map(|rank| rank.saturating_sub(ISOLATED as u16)).zip(0..).collect();
        queue.extend(self.rooms.keys().map(|&index| (u16::MAX, index)));
        let mut has_spread = vec![false; ranks.len()];
        while let Some((_, index)) = queue.pop() {
            if has_spread[index] || !self.take(index) {
                continue;
            }
            has_spread[index] = true;
            let next_to =
                [index.checked_sub(1).map(|above| (above, above, index)), Some((index + 1, index, index + 1))];
            for (other, above, below) in next_to.into_iter().flatten().filter(|&(other, ..)| other < ranks.len()) {
                if !has_spread[other] && self.gap(Some(above), Some(below)).is_none() {
                    queue.push((ranks[other], other));
                }
            }
        }
    }

    /// Chooses the line at `index` if it fits, and returns whether it is now chosen.
    fn take(&mut self, index: usize) -> bool {
        let room = self.clipping.first_room(self.lines[index].0.bytes);
        if self.rooms.contains_key(&index) {
            return true;
        }
        let (above, below) = self.neighbours(index);
        let is_alone = self.gap(above, Some(index)).is_some() && self.gap(Some(index), below).is_some();
        if (is_alone && is_blank(self.lines[index].1) && self.lines.len() > 1)
            || !self.take_between(above, index, below, room)
        {
            return false;
        }
        self.close_up(above, Some(index));
        self.close_up(Some(index), below);
        true
    }

    /// Chooses the line at `index` with as much of it as there is room for.
    fn take_clipped(&mut self, index: usize) -> bool {
        let (above, below) = self.neighbours(index);
        let around =
            self.gap_bytes(above, Some(index)) + self.gap_bytes(Some(index), below) + self.line_bytes(index, 0);
        let room = (self.free + self.gap_bytes(above, below)).saturating_sub(around);
        room >= 32 && self.take_between(above, index, below, room)
    }

    fn take_between(&mut self, above: Option<usize>, index: usize, below: Option<usize>, room: usize) -> bool {
        let needed =
            self.gap_bytes(above, Some(index)) + self.line_bytes(index, room) + self.gap_bytes(Some(index), below);
        let Some(free) = (self.free + self.gap_bytes(above, below)).checked_sub(needed) else { return false };
        self.free = free;
        self.rooms.insert(index, room);
        true
    }

    /// Chooses the lines between two chosen ones, if they take no more room than the line that would stand for them.
    fn close_up(&mut self, above: Option<usize>, below: Option<usize>) {
        let between = above.map_or(0, |above| above + 1)..below.unwrap_or(self.lines.len());
        let (mut saved, mut previous) = (self.gap_bytes(above, below), above);
        for index in between.clone() {
            let line = self.lines[index].0;
            let is_next = self.gap(previous.replace(index), Some(index)).is_none() && !self.clipping.clips(line.bytes);
            let left = || saved.checked_sub(self.line_bytes(index, line.bytes as usize));
            let Some(left) = is_next.then(left).flatten() else { return };
            saved = left;
        }
        if !between.is_empty() && self.gap(previous, below).is_none() {
            self.free += saved;
            self.rooms.extend(between.map(|index| (index, self.lines[index].0.bytes as usize)));
        }
    }

    /// Shares what is left equally among the clipped lines.
    fn widen(&mut self) {
        let clipped = self.rooms.iter().filter(|&(&index, &room)| self.lines[index].0.bytes > room as u64);
        let clipped: Vec<(usize, usize)> = clipped.map(|(&index, &room)| (index, room)).collect();
        let held = |index: usize| crate::text::count::utf8_len(self.lines[index].1);
        let wanted: Vec<u64> = clipped.iter().map(|&(index, room)| held(index).saturating_sub(room) as u64).collect();
        let most = level(&wanted, self.free);
        for (&(index, room), wanted) in clipped.iter().zip(wanted) {
            let wider = room + most.min(wanted as usize);
            if let Some(free) = (self.free + self.line_bytes(index, room)).checked_sub(self.line_bytes(index, wider)) {
                self.free = free;
                self.rooms.insert(index, wider);
            }
        }
    }

    /// Appends one copy of `line` in so much `room`, and returns the bytes of it that are shown.
    fn show(pieces: &mut Vec<Piece<'a>>, line: &Line, text: &'a [u16], room: usize) -> usize {
        if !Self::is_clipped(line, room) {
            pieces.push(Piece::Text(text));
            return line.bytes as usize;
        }
        let (start, end) = line.hole.map_or((text, text), |hole| text.split_at(hole.at));
        let (start, start_bytes) = head(start, room / 2, 0);
        let (end, end_bytes) = tail(end, room - start_bytes, 0);
        let missing = line.bytes - (start_bytes + end_bytes) as u64;
        pieces.extend([
            Piece::Text(start),
            Piece::Gap(Gap::Clip { line: line.number, bytes: missing }),
            Piece::Text(end),
        ]);
        start_bytes + end_bytes
    }

    fn into_selection(self) -> Selection<'a> {
        let (mut pieces, mut kept_bytes, mut above) = (Vec::new(), 0, None);
        for (&index, &room) in &self.rooms {
            let (line, text) = self.lines[index];
            pieces.extend(self.gap(above.replace(index), Some(index)).map(Piece::Gap));
            let fold = Self::fold(line, room);
            for _ in 0..=if fold.is_some() { 0 } else { line.repeats } {
                kept_bytes += Self::show(&mut pieces, line, text, room) + 1;
            }
            kept_bytes -= usize::from(!line.has_last_break() && (fold.is_none() || line.repeats == 0));
            pieces.extend(fold.map(Piece::Gap));
        }
        pieces.extend(self.gap(above, None).map(Piece::Gap));
        Selection::with_summary(pieces, kept_bytes)
    }

    /// In the least shares there may be no room for a line, a count of its repeats and two gaps. Then the last copy of
    /// the line at `index` crosses alone, or else nothing does.
    fn last_copy_alone(self, index: usize) -> Selection<'a> {
        let (line, text) = self.lines[index];
        let copy =
            Line { number: line.last_number, start: line.start + line.repeats * (line.bytes + 1), repeats: 0, ..*line };
        let before = (copy.number > 1).then(|| Gap::Lines { first: 1, last: copy.number - 1 });
        let after = self.gap(Some(index), None);
        let clip = cost(Gap::Clip { line: copy.number, bytes: copy.bytes }) + 2;
        let room =
            (self.free + self.gap_bytes(None, None)).saturating_sub(before.into_iter().chain(after).map(cost).sum());
        let room =
            if Self::is_clipped(&copy, room.saturating_sub(1)) { room.checked_sub(clip) } else { room.checked_sub(1) };
        let Some(room) = room else { return self.into_selection() };
        let mut pieces = Vec::from_iter(before.map(Piece::Gap));
        let kept_bytes = Self::show(&mut pieces, &copy, text, room) + usize::from(copy.has_last_break());
        pieces.extend(after.map(Piece::Gap));
        Selection::with_summary(pieces, kept_bytes)
    }
}
