//! Chooses among ranked lines: the best first, each with the lines that it is under, for as long as they and their
//! gaps fit the share.

use super::clip::{Clipping, level};
use super::gap::{Gap, source_words};
use super::index_set::IndexSet;
use super::line::Line;
use super::value::{IGNORED, rank_of, value_of};
use super::weights::Weights;
use std::collections::{BTreeMap, BinaryHeap};
use std::fmt::Write;

/// From this share up, the first line always crosses.
const FIRST_LINE_SHARE: usize = 4096;

/// A line that does not fit is clipped to the room that is left, if that is at least this much.
const WORTH_FILLING: usize = 400;

/// With less room than that, choosing ends after so many lines have not fitted. Its cost then depends on the share,
/// and not on how many lines there are.
const MAX_MISSES: usize = 64;

/// The most lines that cross only because another is under them.
const MAX_ANCESTORS: usize = 4;

/// One line of a selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// Text of the output, verbatim.
    Text(&'a str),
    Gap(Gap),
    /// The names that were in the wrappers of the lines below.
    Source(Option<&'a str>),
}

/// What stands for an output in some share.
pub struct Selection<'a> {
    pub pieces: Vec<Piece<'a>>,
    /// The UTF-8 size of the output's own text among them.
    pub kept_bytes: usize,
}

impl Selection<'_> {
    /// Its text, in which each line of ours starts with `tag`.
    pub fn write(&self, tag: &str) -> String {
        let mut text = String::with_capacity(self.kept_bytes);
        for piece in &self.pieces {
            match *piece {
                Piece::Text(line) => text.push_str(line),
                Piece::Gap(gap) => write!(text, "{tag}{gap}").expect("a string"),
                Piece::Source(source) => text.extend([tag].into_iter().chain(source_words(source))),
            }
            text.push('\n');
        }
        text.pop();
        text
    }
}

/// What choosing needs to know of some lines, whatever the share.
pub struct Ranking {
    text_bytes: u64,
    /// The size of the tag that starts each line of ours.
    tag_bytes: usize,
    /// The index of each line, best first, with the rank that it has while it would need a gap of its own.
    /// Of equal ones, the later is first.
    order: Vec<(u16, usize)>,
}

impl Ranking {
    /// `lines` are in order, and include the first and the last of a text of `text_bytes`.
    pub fn new(lines: &[Line], text_bytes: u64, tag_bytes: usize, weights: &Weights) -> Self {
        let mut order =
            Vec::from_iter(lines.iter().map(|line| rank_of(value_of(line.rank) * weights.isolated)).zip(0..));
        order.sort_unstable_by(|a, b| b.cmp(a));
        Self { text_bytes, tag_bytes, order }
    }

    /// What stands for the same `lines` in `share` bytes.
    pub fn select<'a>(&self, lines: &'a [Line], share: usize) -> Selection<'a> {
        let (clipping, text_bytes) = (Clipping::at(share), self.text_bytes);
        let mut choice = Choice {
            lines,
            text_bytes,
            tag_bytes: self.tag_bytes,
            clipping,
            chosen: IndexSet::new(lines.len()),
            rooms: BTreeMap::new(),
            free: 0,
        };
        choice.free = share - choice.bytes_between(None, None);

        // The last line that is not blank or ignored always crosses, whatever it is under.
        let last = lines.iter().rposition(|line| !line.is_blank() && line.rank != IGNORED).unwrap_or(lines.len() - 1);
        if !choice.take(last) && !choice.take_all(&[last]) && !choice.take_clipped(last) {
            return choice.last_copy_alone(last);
        }
        if share >= FIRST_LINE_SHARE && lines[0].rank != IGNORED {
            choice.take(0);
        }
        choice.take_in_order(&self.order);
        choice.widen();
        let mut left_out =
            self.order.iter().filter(|(_, index)| !choice.chosen.contains(*index) && !lines[*index].is_blank());
        if choice.free >= WORTH_FILLING
            && let Some(&(_, best)) = left_out.next()
        {
            choice.take_clipped(choice.with_ancestors(best)[0]);
        }
        choice.into_selection()
    }
}

/// The lines chosen so far.
struct Choice<'a> {
    lines: &'a [Line],
    text_bytes: u64,
    /// The size of the tag that starts each line of ours.
    tag_bytes: usize,
    clipping: Clipping,
    chosen: IndexSet,
    /// For each chosen line that was clipped when it was chosen, the most bytes of it that are shown.
    rooms: BTreeMap<usize, usize>,
    /// What is left of the share.
    free: usize,
}

fn is_clipped(line: &Line, room: usize) -> bool {
    line.clip.is_some() || line.text.len() > room
}

/// Appends one copy of `line`, called by this `number`, in so much `room`. Returns the bytes of it that are shown.
fn show<'a>(pieces: &mut Vec<Piece<'a>>, line: &'a Line, number: u64, room: usize) -> usize {
    if !is_clipped(line, room) {
        pieces.push(Piece::Text(&line.text));
        return line.text.len();
    }
    let (head, tail) = line.ends(room);
    let gap = Gap::Clip { line: number, bytes: line.bytes() - (head.len() + tail.len()) as u64 };
    pieces.extend([Piece::Text(head), Piece::Gap(gap), Piece::Text(tail)]);
    head.len() + tail.len()
}

impl<'a> Choice<'a> {
    /// The room that a piece takes, with its line break.
    #[inline]
    fn cost(&self, piece: Piece) -> usize {
        1 + match piece {
            Piece::Text(text) => text.len(),
            Piece::Gap(gap) => self.tag_bytes + gap.bytes(),
            Piece::Source(source) => {
                self.tag_bytes + source_words(source).iter().map(|words| words.len()).sum::<usize>()
            }
        }
    }

    /// The line that counts the repeats of `line`, unless they are whole and take no more room than it would.
    fn fold(&self, line: &Line, room: usize) -> Option<Piece<'a>> {
        let repeats = line.repeats.as_ref().filter(|repeats| repeats.count > 0)?;
        let gap = Piece::Gap(Gap::Repeats { first: line.number + 1, last: repeats.last_number, count: repeats.count });
        (is_clipped(line, room) || repeats.count * (line.bytes() + 1) > self.cost(gap) as u64).then_some(gap)
    }

    /// The most bytes that `line` takes when it has this much `room`.
    fn line_bytes(&self, line: &Line, room: usize) -> usize {
        let one_copy = match is_clipped(line, room) {
            true => room + 2 + self.cost(Piece::Gap(Gap::Clip { line: line.number, bytes: line.bytes() })),
            false => line.text.len() + 1,
        };
        one_copy + self.fold(line, room).map_or_else(|| one_copy * line.repeat_count() as usize, |fold| self.cost(fold))
    }

    /// The lines of ours between two chosen lines, or a line and an end of the output: a gap, and a change of source.
    fn between(&self, above: Option<usize>, below: Option<usize>) -> [Option<Piece<'a>>; 2] {
        let source_of = |index: usize| self.lines[index].source();
        let change = below.map(source_of).filter(|&source| source != above.and_then(source_of));
        [self.gap(above, below).map(Piece::Gap), change.map(Piece::Source)]
    }

    /// The gap between two lines, or between a line and an end of the output, if anything lies there.
    fn gap(&self, above: Option<usize>, below: Option<usize>) -> Option<Gap> {
        let (above, below) = (above.map(|index| &self.lines[index]), below.map(|index| &self.lines[index]));
        let very_last = &self.lines[self.lines.len() - 1];
        if above.map_or(0, Line::end) == below.map_or(very_last.end(), |line| line.start) {
            return None;
        }
        let first = above.map_or(1, |line| line.last_number() + 1);
        let last = below.map_or(very_last.last_number(), |line| line.number - 1);
        // Cleaning can make several lines of one raw line.
        Some(if first <= last {
            Gap::Lines { first, last }
        } else {
            Gap::PartOfLine { line: (last + 1).min(first - 1).max(1) }
        })
    }

    fn bytes_between(&self, above: Option<usize>, below: Option<usize>) -> usize {
        self.between(above, below).map(|piece| piece.map_or(0, |piece| self.cost(piece))).iter().sum()
    }

    fn neighbours(&self, index: usize) -> (Option<usize>, Option<usize>) {
        (self.chosen.before(index), self.chosen.after(index))
    }

    /// Chooses every line that fits, the best first. The first line, and one next to a chosen line, need no gap of
    /// their own and so have their full rank.
    fn take_in_order(&mut self, order: &[(u16, usize)]) {
        let mut adjacent: BinaryHeap<_> = self.chosen.iter().map(|index| (u16::MAX, index)).collect();
        adjacent.push((self.lines[0].rank, 0));
        let (mut isolated, mut spread_from, mut misses) =
            (order.iter().copied().peekable(), IndexSet::new(self.lines.len()), 0);
        while let Some((_, index)) = isolated.next_if(|next| Some(next) > adjacent.peek()).or_else(|| adjacent.pop()) {
            if !self.take(index) {
                misses += usize::from(self.free < WORTH_FILLING);
                if misses > MAX_MISSES {
                    return;
                }
            } else if spread_from.insert(index) {
                let above = index.checked_sub(1).filter(|&above| self.lines[above].end() == self.lines[index].start);
                let below = Some(index + 1)
                    .filter(|&below| self.lines.get(below).is_some_and(|line| line.start == self.lines[index].end()));
                adjacent.extend(above.into_iter().chain(below).map(|other| (self.lines[other].rank, other)));
            }
        }
    }

    /// The line at `index` and those that it is under, from the outermost, as far as they are not chosen yet.
    fn with_ancestors(&self, index: usize) -> Vec<usize> {
        let parent_of = |&child: &usize| {
            let parent = self.lines[..child].binary_search_by_key(&self.lines[child].parent?, |line| line.start).ok();
            parent.filter(|parent| !self.chosen.contains(*parent))
        };
        let mut family = Vec::from_iter(std::iter::successors(Some(index), parent_of).take(1 + MAX_ANCESTORS));
        family.reverse();
        family
    }

    /// Chooses the line at `index` with its ancestors if they fit, and returns whether it is now chosen.
    fn take(&mut self, index: usize) -> bool {
        if self.chosen.contains(index) {
            return true;
        }
        let is_alone = || {
            let (above, below) = self.neighbours(index);
            self.gap(above, Some(index)).is_some() && self.gap(Some(index), below).is_some()
        };
        !(self.lines[index].is_blank() && is_alone()) && self.take_all(&self.with_ancestors(index))
    }

    /// Chooses all of these lines, or none of them.
    fn take_all(&mut self, indexes: &[usize]) -> bool {
        let free = self.free;
        if !indexes.iter().all(|&index| self.take_with(index, self.clipping.first_room(self.lines[index].bytes()))) {
            for index in indexes {
                self.chosen.remove(*index);
                self.rooms.remove(index);
            }
            self.free = free;
            return false;
        }
        for &index in indexes {
            let (above, below) = self.neighbours(index);
            self.close_up(above, Some(index));
            self.close_up(Some(index), below);
        }
        true
    }

    /// What would be left of the share if the line at `index` were chosen with so much `room`.
    fn free_after(&self, index: usize, room: usize) -> Option<usize> {
        let (above, below) = self.neighbours(index);
        let gaps = self.bytes_between(above, Some(index)) + self.bytes_between(Some(index), below);
        (self.free + self.bytes_between(above, below)).checked_sub(gaps + self.line_bytes(&self.lines[index], room))
    }

    fn take_with(&mut self, index: usize, room: usize) -> bool {
        let Some(free) = self.free_after(index, room) else { return false };
        self.free = free;
        self.chosen.insert(index);
        if is_clipped(&self.lines[index], room) {
            self.rooms.insert(index, room);
        }
        true
    }

    /// Chooses the line at `index` with as much of it as there is room for.
    fn take_clipped(&mut self, index: usize) -> bool {
        self.free_after(index, 0).is_some_and(|room| room >= 32 && self.take_with(index, room))
    }

    /// Chooses the lines between two chosen ones, if they take no more room than the line that would stand for them.
    fn close_up(&mut self, above: Option<usize>, below: Option<usize>) {
        let between = above.map_or(0, |above| above + 1)..below.unwrap_or(self.lines.len());
        if between.is_empty() {
            return;
        }
        let (mut saved, mut previous) = (self.bytes_between(above, below), above);
        for index in between.clone() {
            let line = &self.lines[index];
            if self.gap(previous, Some(index)).is_some()
                || self.clipping.clips(line.bytes())
                || line.clip.is_some()
                || line.rank == IGNORED
            {
                return;
            }
            let bytes =
                self.bytes_between(previous.replace(index), Some(index)) + self.line_bytes(line, line.text.len());
            let Some(left) = saved.checked_sub(bytes) else { return };
            saved = left;
        }
        if let (None, Some(saved)) = (self.gap(previous, below), saved.checked_sub(self.bytes_between(previous, below)))
        {
            self.free += saved;
            between.for_each(|index| _ = self.chosen.insert(index));
        }
    }

    /// Shares what is left equally among the clipped lines.
    fn widen(&mut self) {
        let clipped = self.rooms.iter().filter(|&(&index, &room)| self.lines[index].bytes() > room as u64);
        let clipped: Vec<(usize, usize)> = clipped.map(|(&index, &room)| (index, room)).collect();
        let wanted = Vec::from_iter(
            clipped.iter().map(|&(index, room)| self.lines[index].held_bytes().saturating_sub(room) as u64),
        );
        let most = level(&wanted, self.free);
        for (&(index, room), wanted) in clipped.iter().zip(wanted) {
            let (line, wider) = (&self.lines[index], room + most.min(wanted as usize));
            if let Some(free) = (self.free + self.line_bytes(line, room)).checked_sub(self.line_bytes(line, wider)) {
                self.free = free;
                self.rooms.insert(index, wider);
            }
        }
    }

    /// Whether the last copy of `line` ends in a line break, as all but the last line of an output do.
    fn has_last_break(&self, line: &Line) -> bool {
        line.end() <= self.text_bytes
    }

    fn into_selection(self) -> Selection<'a> {
        let (mut pieces, mut kept_bytes, mut above) = (Vec::new(), 0, None);
        for index in self.chosen.iter() {
            let room = self.rooms.get(&index).copied().unwrap_or(usize::MAX);
            let (line, fold) = (&self.lines[index], self.fold(&self.lines[index], room));
            pieces.extend(self.between(above.replace(index), Some(index)).into_iter().flatten());
            for _ in 0..=if fold.is_some() { 0 } else { line.repeat_count() } {
                kept_bytes += show(&mut pieces, line, line.number, room) + 1;
            }
            kept_bytes -= usize::from(!self.has_last_break(line) && fold.is_none());
            pieces.extend(fold);
        }
        pieces.extend(self.gap(above, None).map(Piece::Gap));
        Selection { pieces, kept_bytes }
    }

    /// In the least shares there may be no room for a line, a count of its repeats and two gaps. Then the last copy of
    /// the line at `index` crosses alone, or else nothing does.
    fn last_copy_alone(self, index: usize) -> Selection<'a> {
        let (line, number) = (&self.lines[index], self.lines[index].last_number());
        let before = (number > 1).then(|| Gap::Lines { first: 1, last: number - 1 });
        let after = self.gap(Some(index), None);
        let gaps: usize = before.into_iter().chain(after).map(|gap| self.cost(Piece::Gap(gap))).sum();
        let room = (self.free + self.bytes_between(None, None)).saturating_sub(gaps);
        let clip = self.cost(Piece::Gap(Gap::Clip { line: number, bytes: line.bytes() })) + 2;
        let Some(room) = room.checked_sub(if is_clipped(line, room.saturating_sub(1)) { clip } else { 1 }) else {
            return self.into_selection();
        };
        let mut pieces = Vec::from_iter(before.map(Piece::Gap));
        let kept_bytes = show(&mut pieces, line, number, room) + usize::from(self.has_last_break(line));
        pieces.extend(after.map(Piece::Gap));
        Selection { pieces, kept_bytes }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The numbers of the lines that cross in `share`, of 100 lines of 60 bytes, of which these have a value and a parent.
    fn chosen(special: &[(u64, f32, Option<u64>)], share: usize) -> Vec<u64> {
        let lines = Vec::from_iter((1..=100).map(|number| {
            let (_, value, parent) = special.iter().find(|line| line.0 == number).copied().unwrap_or_default();
            let (start, parent) = (61 * (number - 1), parent.map(|parent| 61 * (parent - 1)));
            Line {
                start,
                number,
                rank: rank_of(value).max(1),
                text: format!("{number:60}").into(),
                parent,
                ..Default::default()
            }
        }));
        let selection = Ranking::new(&lines, 6100, 42, &Weights::DEFAULT).select(&lines, share);
        assert!(selection.write(&" ".repeat(42)).len() <= share);
        let number = |piece: &Piece| if let Piece::Text(text) = piece { text.trim().parse().ok() } else { None };
        selection.pieces.iter().filter_map(number).collect()
    }

    #[test]
    fn a_line_crosses_with_its_ancestors_or_not_at_all() {
        let special = [(10, 0.0, None), (30, 0.0, Some(10)), (50, 1.0, Some(30)), (70, 0.5, None)];
        assert_eq!(chosen(&special, 520), [10, 30, 50, 100]);
        assert_eq!(chosen(&special, 280), [70, 100]);
    }

    #[test]
    fn a_line_that_needs_no_gap_comes_before_a_slightly_better_one_that_does() {
        assert_eq!(chosen(&[(20, 1.0, None), (21, 0.5, None), (60, 0.52, None)], 390)[..2], [20, 21]);
    }
}
