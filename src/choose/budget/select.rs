//! Selects among ranked candidates: the best first, each with those that it needs, for as long as they and their gaps
//! fit the share.

use super::index_set::IndexSet;
use super::rank::{IGNORED, rank_of, score_of};
use super::{Candidate, Form, Plan, Selection, Weights, level};
use std::collections::BinaryHeap;
use std::iter::successors;

/// Once little room is left, selecting ends after so many candidates have not fitted. Its cost then depends on the
/// share, and not on how many candidates there are.
const MAX_MISSES: usize = 64;

const MAX_LINES_IN_GAP: usize = 64;

/// The order of some candidates, whatever the share.
pub struct Order {
    /// The index of each, best first, with the rank that it has while it would need a gap of its own.
    /// Of equal ones, the later is first.
    ranks: Vec<(u16, usize)>,
    weights: Weights,
}

impl Order {
    pub fn new<At>(candidates: &[Candidate<At>], weights: Weights) -> Self {
        let isolated = |candidate: &Candidate<At>| rank_of(score_of(candidate.rank) * weights.isolated);
        let mut ranks = Vec::from_iter(candidates.iter().map(isolated).zip(0..));
        ranks.sort_unstable_by(|a, b| b.cmp(a));
        Self { ranks, weights }
    }

    /// What stands in `share` bytes for the same `candidates`, once it is written in this `form`.
    pub fn select<At>(&self, candidates: &[Candidate<At>], form: &dyn Form, share: usize) -> Selection {
        let plan = form.plan(share, &self.weights);
        let free = share.saturating_sub(form.bytes_between(None, None));
        let Plan { required, wanted, filler_rank, .. } = plan;
        let chosen = IndexSet::new(candidates.len());
        let worth_filling = self.weights.worth_filling;
        let mut choice = Choice { candidates, form, plan, worth_filling, chosen, rooms: Vec::new(), free };
        if !choice.insist_on(required) {
            return form.write_least(required, share);
        }
        if let Some(index) = wanted {
            choice.take(index);
        }
        if let Some(rank) = filler_rank {
            choice.take_in_order(&self.ranks, rank + 1);
            choice.widen(choice.free / 2);
        }
        choice.fill(&self.ranks, share)
    }
}

/// A selection that is being made.
struct Choice<'a, At> {
    candidates: &'a [Candidate<At>],
    form: &'a dyn Form,
    plan: Plan,
    worth_filling: usize,
    chosen: IndexSet,
    /// Each chosen candidate that had to be clipped, with the most bytes of it that are shown.
    rooms: Vec<(usize, usize)>,
    /// What is left of the share.
    free: usize,
}

impl<At> Choice<'_, At> {
    /// Chooses the candidate at `index` with as many of its ancestors as fit, or else clipped. Returns whether it could.
    fn insist_on(&mut self, index: usize) -> bool {
        let mut ancestors = (0..=self.plan.max_ancestors.min(self.family(index).len())).rev();
        ancestors.any(|most| self.take_all(&self.family_of(index, most)))
            || self.take_all(&[index])
            || self.take_clipped(index)
    }

    /// Spends what is left of the share on the candidates in `order`, and writes the choice.
    fn fill(mut self, order: &[(u16, usize)], share: usize) -> Selection {
        self.take_in_order(order, IGNORED);
        self.widen(self.free);
        let mut left_out =
            order.iter().filter(|(_, index)| !self.chosen.contains(*index) && !self.candidates[*index].is_blank());
        if self.free >= self.worth_filling
            && self.plan.may_clip_last
            && let Some(&(_, best)) = left_out.next()
            && let outermost = self.family(best)[0]
            && self.candidates[outermost].companion.is_none()
        {
            self.take_clipped(outermost);
        }
        self.rooms.sort_unstable();
        let mut rooms = self.rooms.into_iter().peekable();
        let with_room = |index| rooms.next_if(|&(clipped, _)| clipped == index).unwrap_or((index, usize::MAX));
        // A scrap that no line would fit in is not room that is left over.
        let spare = if self.free >= self.worth_filling.min(share / 8) { self.free } else { 0 };
        let written = self.form.write(&Vec::from_iter(self.chosen.iter().map(with_room)), spare);
        Selection { indexes: self.chosen.iter().collect(), ..written }
    }

    fn neighbours(&self, index: usize) -> (Option<usize>, Option<usize>) {
        (self.chosen.before(index), self.chosen.after(index))
    }

    /// Chooses every candidate that fits, from the best down to `least_rank`. The first, and any next to a chosen one,
    /// need no gap of their own and so have their full rank.
    fn take_in_order(&mut self, order: &[(u16, usize)], least_rank: u16) {
        let mut adjacent: BinaryHeap<_> = self.chosen.iter().map(|index| (u16::MAX, index)).collect();
        adjacent.push((self.candidates[0].rank, 0));
        let mut isolated = order.iter().copied().peekable();
        let mut spread_from = IndexSet::new(self.candidates.len());
        let mut misses = 0;
        while let Some((rank, index)) = isolated.next_if(|next| Some(next) > adjacent.peek()).or_else(|| adjacent.pop())
            && rank >= least_rank
        {
            if !self.take(index) {
                misses += usize::from(self.free < self.worth_filling);
                if misses > if self.plan.keeps_trying_shorter_lines { MAX_MISSES } else { 0 } {
                    return;
                }
            } else if spread_from.insert(index) {
                let touch =
                    |above, below| below < self.candidates.len() && !self.form.has_gap(Some(above), Some(below));
                let above = index.checked_sub(1).filter(|&above| touch(above, index));
                let below = Some(index + 1).filter(|&below| touch(index, below));
                adjacent.extend(above.into_iter().chain(below).map(|other| (self.candidates[other].rank, other)));
            }
        }
    }

    /// The candidate at `index`, its ancestors and their companions, in order, but for those that are chosen already.
    fn family(&self, index: usize) -> Vec<usize> {
        self.family_of(index, self.plan.max_ancestors)
    }

    /// The same, with only so many of the nearest ancestors.
    fn family_of(&self, index: usize, max_ancestors: usize) -> Vec<usize> {
        let unchosen = |offset: u64| {
            self.candidates
                .binary_search_by_key(&offset, |candidate| candidate.offset)
                .ok()
                .filter(|&at| !self.chosen.contains(at))
        };
        let parent_of = |&child: &usize| unchosen(self.candidates[child].parent?).filter(|&parent| parent < child);
        let companion_of = |&at: &usize| {
            unchosen(self.candidates[at].companion?.get())
                .filter(|&companion| companion > at && self.plan.has_companions)
        };
        let with_ancestors = successors(Some(index), parent_of).take(1 + max_ancestors);
        let mut family = Vec::with_capacity(4);
        for member in with_ancestors.flat_map(|at| successors(Some(at), companion_of)) {
            family.binary_search(&member).err().into_iter().for_each(|place| family.insert(place, member));
        }
        family
    }

    /// Chooses the candidate at `index` with its family if they fit, and returns whether it is now chosen.
    fn take(&mut self, index: usize) -> bool {
        if self.chosen.contains(index) {
            return true;
        }
        let is_alone = || {
            let (above, below) = self.neighbours(index);
            self.form.has_gap(above, Some(index)) && self.form.has_gap(Some(index), below)
        };
        let candidate = &self.candidates[index];
        match (candidate.parent, candidate.companion) {
            _ if candidate.says_nothing() && is_alone() => false,
            (None, None) => self.take_all(&[index]),
            _ => self.take_all(&self.family(index)),
        }
    }

    /// Chooses all of these candidates, or none of them.
    fn take_all(&mut self, indexes: &[usize]) -> bool {
        let free = self.free;
        let clipped = self.rooms.len();
        if !indexes.iter().all(|&index| self.take_with(index, self.plan.clipping.first_room(&self.candidates[index]))) {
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

    /// What would be left of the share if the candidate at `index` were chosen with so much `room`.
    fn free_after(&self, index: usize, room: usize) -> Option<usize> {
        let (above, below) = self.neighbours(index);
        let gaps = self.form.bytes_between(above, Some(index)) + self.form.bytes_between(Some(index), below);
        (self.free + self.form.bytes_between(above, below)).checked_sub(gaps + self.form.bytes_of(index, room))
    }

    fn take_with(&mut self, index: usize, room: usize) -> bool {
        let Some(free) = self.free_after(index, room) else { return false };
        self.free = free;
        self.chosen.insert(index);
        if self.candidates[index].is_clipped(room) {
            self.rooms.push((index, room));
        }
        true
    }

    /// Chooses the candidate at `index` with as much of it as there is room for.
    fn take_clipped(&mut self, index: usize) -> bool {
        self.free_after(index, 0).is_some_and(|room| room >= 32 && self.take_with(index, room))
    }

    /// Chooses the candidates between two chosen ones, if they take no more room than the gap that would stand for them.
    fn close_up(&mut self, above: Option<usize>, below: Option<usize>) {
        let between = above.map_or(0, |above| above + 1)..below.unwrap_or(self.candidates.len());
        // No gap is as long as so many lines, and most stretches are far longer.
        if between.is_empty() || between.len() > MAX_LINES_IN_GAP {
            return;
        }
        let mut saved = self.form.bytes_between(above, below);
        let mut previous = above;
        for index in between.clone() {
            let candidate = &self.candidates[index];
            if self.form.has_gap(previous, Some(index))
                || self.plan.clipping.clips(candidate.bytes())
                || candidate.clip.is_some()
                || candidate.rank == IGNORED
            {
                return;
            }
            let bytes = self.form.bytes_between(previous.replace(index), Some(index))
                + self.form.bytes_of(index, candidate.text.len());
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

    /// Shares so many `bytes` of what is left equally among the clipped candidates.
    fn widen(&mut self, bytes: usize) {
        let wanted_by =
            |&(index, room): &(usize, usize)| self.candidates[index].held_bytes().saturating_sub(room) as u64;
        let wanted = Vec::from_iter(self.rooms.iter().map(wanted_by));
        let most = level(&wanted, bytes);
        for ((index, room), wanted) in self.rooms.iter_mut().zip(wanted) {
            let wider = *room + most.min(wanted as usize);
            let bytes_with = |room| self.form.bytes_of(*index, room);
            if let Some(free) = (self.free + bytes_with(*room)).checked_sub(bytes_with(wider)) {
                self.free = free;
                *room = wider;
            }
        }
    }
}
