//! The candidates that may yet be selected. When there are too many, those of the lowest rank go.

use super::{Address, Candidate, Clipping, level};
use crate::choose::lines::shared::SharedText;
use crate::error::{Result, reserve};

/// The pool is not pruned while it is smaller than this, or than so many times the limit.
const MIN_CAPACITY: usize = 1 << 20;
const CAPACITY_PER_LIMIT: usize = 8;

/// About the memory that an entry takes beside its text. It is the same on every platform, so that results are too.
const ENTRY_BYTES: usize = 144;

/// However high the limit, about this many entries are kept at most, since each takes memory beside its text.
const MAX_ENTRIES: usize = 500_000;

/// The least that is kept beyond the limit. It is more while the text is open, since scores can still change.
const MIN_SPARE: usize = 4 * 1024;
const MIN_OPEN_SPARE: usize = 24 * 1024;

/// Ranks are told apart in steps of this many, which is about 4% of a score.
const RANK_STEP: usize = 16;

/// A candidate, and what its reader has noted in order to score it.
pub struct Entry<At, Note> {
    pub candidate: Candidate<At>,
    pub note: Note,
}

/// The index among `entries` of the candidate at this `offset`, if it is still there.
pub fn index_of<At, Note>(entries: &[Entry<At, Note>], offset: u64) -> Option<usize> {
    entries.binary_search_by_key(&offset, |entry| entry.candidate.offset).ok()
}

pub struct Pool<At, Note> {
    limit: usize,
    clipping: Clipping,
    /// In the order of the output.
    pub entries: Vec<Entry<At, Note>>,
    /// The memory that they take, and how much they may before it is next pruned.
    size: usize,
    capacity: usize,
}

impl<At: Address, Note> Pool<At, Note> {
    pub fn new(limit: usize, clipping: Clipping) -> Self {
        // Growing to the size of a typical log in small steps would copy the entries many times.
        let entries = Vec::with_capacity(4096);
        Self { limit, clipping, entries, size: 0, capacity: Self::least_capacity(limit) }
    }

    fn least_capacity(limit: usize) -> usize {
        MIN_CAPACITY.max(limit.saturating_mul(CAPACITY_PER_LIMIT).min(limit * 2 + MAX_ENTRIES * ENTRY_BYTES))
    }

    pub fn is_full(&self) -> bool {
        self.size > self.capacity
    }

    /// Makes room for so many entries, whose text is in one buffer of so many `bytes`.
    pub fn expect(&mut self, count: usize, bytes: usize) -> Result<()> {
        self.size += count * ENTRY_BYTES + bytes;
        reserve(&mut self.entries, count)
    }

    /// Keeps the best candidates, enough of them to fill the limit, with the first, the last and all that those need.
    /// Until the text has ended, `open_parents` has the candidates that later ones could be under. Those stay too, and
    /// so do the latest, since what comes next may raise their scores.
    #[inline(never)]
    pub fn prune(&mut self, open_parents: Option<Vec<u64>>) -> Result<()> {
        let clipping = self.clipping;
        let is_open = open_parents.is_some();
        let steps_and_costs = Vec::from_iter(self.entries.iter_mut().map(|Entry { candidate, .. }| {
            let cost = label_bytes(candidate) + clipping.first_room(candidate) + 1;
            (usize::from(candidate.rank) / RANK_STEP, cost.max(self.limit / MAX_ENTRIES))
        }));
        // More than the limit is kept, so that a candidate that does not fit leaves others to choose from.
        let spare =
            if is_open { self.limit.max(MIN_OPEN_SPARE) } else { (self.limit / 8).max(MIN_SPARE) } + clipping.whole;
        let mut stays = best_and_latest(&steps_and_costs, self.limit + spare, if is_open { spare } else { 1 });

        let index_of = |offset: u64| index_of(&self.entries, offset);
        open_parents.into_iter().flatten().filter_map(index_of).for_each(|index| stays[index] = true);
        let candidates = || self.entries.iter().map(|entry| &entry.candidate).enumerate();
        let parents = candidates().rev().map(|(index, candidate)| (index, candidate.parent));
        let companions = candidates().map(|(index, candidate)| (index, candidate.companion.map(Into::into)));
        for (index, needed) in parents.chain(companions) {
            if let Some(needed) = needed.filter(|_| stays[index]).and_then(index_of) {
                stays[needed] = true;
            }
        }
        let mut stays = stays.into_iter();
        self.entries.retain(|_| stays.next() == Some(true));
        self.shrink()
    }

    /// Lets go of all text that could not cross.
    fn shrink(&mut self) -> Result<()> {
        // Long texts share the limit at best, so none needs more than an equal part of it.
        let long = self.entries.iter().map(|entry| entry.candidate.bytes()).filter(|&bytes| self.clipping.clips(bytes));
        let most = level(&Vec::from_iter(long), self.limit).max(self.clipping.whole);
        let mut texts = Vec::new();
        self.size = 0;
        for Entry { candidate, .. } in &mut self.entries {
            candidate.shorten(most);
            self.size += ENTRY_BYTES + label_bytes(candidate) + candidate.held_bytes();
            let tail = candidate.clip.as_mut().map(|clip| &mut clip.tail);
            texts.extend([Some(&mut candidate.text), tail, candidate.at.label()].into_iter().flatten());
        }
        self.capacity = Self::least_capacity(self.limit).max(2 * self.size);
        SharedText::gather(texts)
    }

    pub fn into_candidates(self) -> Vec<Candidate<At>> {
        self.entries.into_iter().map(|entry| entry.candidate).collect()
    }
}

fn label_bytes(candidate: &mut Candidate<impl Address>) -> usize {
    candidate.at.label().map_or(0, |label| label.len())
}

/// For each candidate, given the step of its rank and its cost: whether it is among the best that fill `room`, among
/// the latest that fill `recent_room`, or the first.
fn best_and_latest(candidates: &[(usize, usize)], mut room: usize, mut recent_room: usize) -> Vec<bool> {
    let mut cost_of_step = vec![0; (1 << u16::BITS) / RANK_STEP];
    candidates.iter().for_each(|&(step, cost)| cost_of_step[step] += cost);
    let mut lowest = cost_of_step.len() - 1;
    while lowest > 0 && cost_of_step[lowest] <= room {
        room -= cost_of_step[lowest];
        lowest -= 1;
    }
    let mut stays = vec![false; candidates.len()];
    for (index, &(step, cost)) in candidates.iter().enumerate().rev() {
        let is_among_lowest = step == lowest && room > 0;
        stays[index] = is_among_lowest || step > lowest || recent_room > 0 || index == 0;
        room = room.saturating_sub(if is_among_lowest { cost } else { 0 });
        recent_room = recent_room.saturating_sub(cost);
    }
    stays
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Address for () {}

    #[test]
    fn pruning_keeps_the_best_with_their_parents_and_both_ends() {
        let mut pool = Pool::new(256, Clipping::at(256, &Default::default()));
        for offset in 0..1000 {
            let (rank, parent) = if offset == 500 { (900, Some(20)) } else { (0, None) };
            let candidate = Candidate { rank, parent, ..Candidate::new(offset, "x".repeat(99).into(), ()) };
            pool.entries.push(Entry { candidate, note: () });
        }
        pool.prune(Some(vec![77])).expect("memory");
        let kept = Vec::from_iter(pool.entries.iter().map(|entry| entry.candidate.offset));
        assert_eq!((&kept[..4], kept.last(), kept.len() < 300), (&[0, 20, 77, 500][..], Some(&999), true));
    }
}
