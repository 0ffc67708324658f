//! Chooses among ranked lines: the best first, each with the lines that it is under, for as long as they and their
//! gaps fit the share.

use super::clip::{Clipping, level};
use super::form::{Form, Selection, Tag};
use super::index_set::IndexSet;
use super::json::{FILLER_RANK, Json};
use super::line::Line;
use super::listing::Listing;
use super::value::{IGNORED, rank_of, value_of};
use super::weights::Weights;
use std::collections::BinaryHeap;
use std::iter::successors;

/// From this share up, the first line always crosses.
const FIRST_LINE_SHARE: usize = 4096;

/// A line that does not fit is clipped to the room that is left, if that is at least this much.
const WORTH_FILLING: usize = 400;

/// With less room than that, choosing ends after so many lines have not fitted. Its cost then depends on the share,
/// and not on how many lines there are.
const MAX_MISSES: usize = 64;

/// The most lines that cross only because another is under them. A JSON value needs every one.
const MAX_ANCESTORS: usize = 4;

/// From this share up, a JSON value crosses with the labels of the objects that it is in.
const LABELS_SHARE: usize = 1024;

/// The order of some lines, whatever the share.
pub struct Ranking {
    /// The index of each line, best first, with the rank that it has while it would need a gap of its own.
    /// Of equal ones, the later is first.
    order: Vec<(u16, usize)>,
}

impl Ranking {
    pub fn new(lines: &[Line], weights: &Weights) -> Self {
        let mut order =
            Vec::from_iter(lines.iter().map(|line| rank_of(value_of(line.rank) * weights.isolated)).zip(0..));
        order.sort_unstable_by(|a, b| b.cmp(a));
        Self { order }
    }

    /// What stands in `share` bytes for the same `lines`, which are those kept of a text of `text_bytes`.
    pub fn select(&self, lines: &[Line], text_bytes: u64, tag: Tag, share: usize) -> Selection {
        if lines[0].member.is_some() {
            return self.select_values(lines, tag, share);
        }
        let listing = Listing { lines, text_bytes, tag };
        let mut choice = Choice::new(lines, &listing, share);
        // The last line that is not blank or ignored always crosses, whatever it is under.
        let last = lines.iter().rposition(|line| !line.is_blank() && line.rank != IGNORED).unwrap_or(lines.len() - 1);
        if !choice.insist_on(last) {
            return listing.last_copy_alone(last, share);
        }
        if share >= FIRST_LINE_SHARE && lines[0].rank != IGNORED {
            choice.take(0);
        }
        choice.fill(&self.order)
    }

    fn select_values(&self, values: &[Line], tag: Tag, share: usize) -> Selection {
        let json = Json::new(values, tag);
        let (max_ancestors, has_companions, clipping) =
            (values.len(), share >= LABELS_SHARE, Clipping::of_strings(share));
        let mut choice = Choice { max_ancestors, has_companions, clipping, ..Choice::new(values, &json, share) };
        if !choice.insist_on(0) {
            return json.write(&[]);
        }
        // Long strings share with the plain items of arrays whatever room the other values leave.
        choice.take_in_order(&self.order, FILLER_RANK + 1);
        choice.widen(choice.free / 2);
        choice.fill(&self.order)
    }
}

/// The lines chosen so far.
struct Choice<'a> {
    lines: &'a [Line],
    form: &'a dyn Form,
    max_ancestors: usize,
    has_companions: bool,
    clipping: Clipping,
    chosen: IndexSet,
    /// Each chosen line that was clipped when it was chosen, with the most bytes of it that are shown.
    rooms: Vec<(usize, usize)>,
    /// What is left of the share.
    free: usize,
}

impl<'a> Choice<'a> {
    fn new(lines: &'a [Line], form: &'a dyn Form, share: usize) -> Self {
        let (clipping, free) = (Clipping::at(share), share - form.bytes_between(None, None));
        let (chosen, rooms) = (IndexSet::new(lines.len()), Vec::new());
        Self { lines, form, max_ancestors: MAX_ANCESTORS, has_companions: true, clipping, chosen, rooms, free }
    }

    /// Chooses the line at `index` with what it needs, or else alone, or else clipped. Returns whether it could.
    fn insist_on(&mut self, index: usize) -> bool {
        self.take(index) || self.take_all(&[index]) || self.take_clipped(index)
    }

    /// Spends what is left of the share on the lines in `order`, and writes the choice.
    fn fill(mut self, order: &[(u16, usize)]) -> Selection {
        self.take_in_order(order, IGNORED);
        self.widen(self.free);
        let mut left_out =
            order.iter().filter(|(_, index)| !self.chosen.contains(*index) && !self.lines[*index].is_blank());
        if self.free >= WORTH_FILLING
            && let Some(&(_, best)) = left_out.next()
            && let outermost = self.family(best)[0]
            && self.lines[outermost].companion.is_none()
        {
            self.take_clipped(outermost);
        }
        self.rooms.sort_unstable();
        let mut rooms = self.rooms.into_iter().peekable();
        let with_room = |index| rooms.next_if(|&(clipped, _)| clipped == index).unwrap_or((index, usize::MAX));
        self.form.write(&Vec::from_iter(self.chosen.iter().map(with_room)))
    }

    fn neighbours(&self, index: usize) -> (Option<usize>, Option<usize>) {
        (self.chosen.before(index), self.chosen.after(index))
    }

    /// Chooses every line that fits, from the best down to `least_rank`. The first line, and one next to a chosen line,
    /// need no gap of their own and so have their full rank.
    fn take_in_order(&mut self, order: &[(u16, usize)], least_rank: u16) {
        let mut adjacent: BinaryHeap<_> = self.chosen.iter().map(|index| (u16::MAX, index)).collect();
        adjacent.push((self.lines[0].rank, 0));
        let (mut isolated, mut spread_from, mut misses) =
            (order.iter().copied().peekable(), IndexSet::new(self.lines.len()), 0);
        while let Some((rank, index)) = isolated.next_if(|next| Some(next) > adjacent.peek()).or_else(|| adjacent.pop())
            && rank >= least_rank
        {
            if !self.take(index) {
                misses += usize::from(self.free < WORTH_FILLING);
                if misses > MAX_MISSES {
                    return;
                }
            } else if spread_from.insert(index) {
                let touch = |above, below| below < self.lines.len() && !self.form.has_gap(Some(above), Some(below));
                let above = index.checked_sub(1).filter(|&above| touch(above, index));
                let below = Some(index + 1).filter(|&below| touch(index, below));
                adjacent.extend(above.into_iter().chain(below).map(|other| (self.lines[other].rank, other)));
            }
        }
    }

    /// The line at `index`, those that it is under and the companions of each, in order, as far as they are not chosen.
    fn family(&self, index: usize) -> Vec<usize> {
        let unchosen = |start: u64| {
            self.lines.binary_search_by_key(&start, |line| line.start).ok().filter(|&at| !self.chosen.contains(at))
        };
        let parent_of = |&child: &usize| unchosen(self.lines[child].parent?).filter(|&parent| parent < child);
        let companion_of = |&at: &usize| {
            unchosen(self.lines[at].companion?.get()).filter(|&companion| companion > at && self.has_companions)
        };
        let line_and_ancestors = successors(Some(index), parent_of).take(1 + self.max_ancestors);
        let mut family = Vec::new();
        for member in line_and_ancestors.flat_map(|at| successors(Some(at), companion_of)) {
            family.binary_search(&member).err().into_iter().for_each(|place| family.insert(place, member));
        }
        family
    }

    /// Chooses the line at `index` with its family if they fit, and returns whether it is now chosen.
    fn take(&mut self, index: usize) -> bool {
        if self.chosen.contains(index) {
            return true;
        }
        let is_alone = || {
            let (above, below) = self.neighbours(index);
            self.form.has_gap(above, Some(index)) && self.form.has_gap(Some(index), below)
        };
        !(self.lines[index].is_blank() && is_alone()) && self.take_all(&self.family(index))
    }

    /// Chooses all of these lines, or none of them.
    fn take_all(&mut self, indexes: &[usize]) -> bool {
        let (free, clipped) = (self.free, self.rooms.len());
        if !indexes.iter().all(|&index| self.take_with(index, self.clipping.first_room(&self.lines[index]))) {
            indexes.iter().for_each(|&index| self.chosen.remove(index));
            self.rooms.truncate(clipped);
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
        let gaps = self.form.bytes_between(above, Some(index)) + self.form.bytes_between(Some(index), below);
        (self.free + self.form.bytes_between(above, below)).checked_sub(gaps + self.form.line_bytes(index, room))
    }

    fn take_with(&mut self, index: usize, room: usize) -> bool {
        let Some(free) = self.free_after(index, room) else { return false };
        self.free = free;
        self.chosen.insert(index);
        if self.lines[index].is_clipped(room) {
            self.rooms.push((index, room));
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
        let (mut saved, mut previous) = (self.form.bytes_between(above, below), above);
        for index in between.clone() {
            let line = &self.lines[index];
            if self.form.has_gap(previous, Some(index))
                || self.clipping.clips(line.bytes())
                || line.clip.is_some()
                || line.rank == IGNORED
            {
                return;
            }
            let bytes = self.form.bytes_between(previous.replace(index), Some(index))
                + self.form.line_bytes(index, line.text.len());
            let Some(left) = saved.checked_sub(bytes) else { return };
            saved = left;
        }
        if !self.form.has_gap(previous, below)
            && let Some(saved) = saved.checked_sub(self.form.bytes_between(previous, below))
        {
            self.free += saved;
            between.for_each(|index| _ = self.chosen.insert(index));
        }
    }

    /// Shares so many `bytes` of what is left equally among the clipped lines.
    fn widen(&mut self, bytes: usize) {
        let wanted_by = |&(index, room): &(usize, usize)| self.lines[index].held_bytes().saturating_sub(room) as u64;
        let wanted = Vec::from_iter(self.rooms.iter().map(wanted_by));
        let most = level(&wanted, bytes);
        for ((index, room), wanted) in self.rooms.iter_mut().zip(wanted) {
            let (wider, bytes_with) = (*room + most.min(wanted as usize), |room| self.form.line_bytes(*index, room));
            if let Some(free) = (self.free + bytes_with(*room)).checked_sub(bytes_with(wider)) {
                (self.free, *room) = (free, wider);
            }
        }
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
        let tag = Tag { before: &"~".repeat(42), after: "" };
        let Selection { text, .. } = Ranking::new(&lines, &Weights::DEFAULT).select(&lines, 6100, tag, share);
        assert!(text.len() <= share);
        text.lines().filter_map(|line| line.trim().parse().ok()).collect()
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
