//! The lines that may yet be chosen. When there are too many, those of the lowest rank go.

use super::clip::{Clipping, level};
use super::line::Line;
use super::place::{Node, Place, index_of};
use super::shared::SharedText;
use crate::error::{Result, reserve};

/// The pool is not pruned while it is smaller than this, or than so many times the limit.
const MIN_CAPACITY: usize = 1 << 20;
const CAPACITY_PER_LIMIT: usize = 8;

/// About the memory that a node takes beside its text. It is the same on every platform, so that results are too.
const NODE_BYTES: usize = 144;

/// However high the limit, about this many lines are kept at most, since each takes memory beside its text.
const MAX_LINES: usize = 500_000;

/// The least that is kept beyond the limit. It is more while the text is open, since values can still change.
const MIN_SPARE: usize = 4 * 1024;
const MIN_OPEN_SPARE: usize = 24 * 1024;

/// Ranks are told apart in steps of this many, which is about 4% of a value.
const RANK_STEP: usize = 16;

pub struct Pool<P = Place> {
    limit: usize,
    /// In the order of the output.
    pub nodes: Vec<Node<P>>,
    /// The memory that they take, and how much they may before it is next pruned.
    size: usize,
    capacity: usize,
}

impl<P> Pool<P> {
    pub fn new(limit: usize) -> Self {
        // Growing to the size of a typical log in small steps would copy the nodes many times.
        Self { limit, nodes: Vec::with_capacity(4096), size: 0, capacity: Self::least_capacity(limit) }
    }

    fn least_capacity(limit: usize) -> usize {
        MIN_CAPACITY.max(limit.saturating_mul(CAPACITY_PER_LIMIT).min(limit * 2 + MAX_LINES * NODE_BYTES))
    }

    pub fn is_full(&self) -> bool {
        self.size > self.capacity
    }

    /// Makes room for the nodes of a batch of so many `lines` and `bytes`, all of which any one of them keeps alive.
    pub fn expect(&mut self, lines: usize, bytes: usize) -> Result<()> {
        self.size += lines * NODE_BYTES + bytes;
        reserve(&mut self.nodes, lines)
    }

    /// Keeps the best lines, enough of them to fill the limit, with the first, the last and every line that one of
    /// those needs. Until the text has ended, `open_parents` has the lines that later ones could be under. Those
    /// stay too, and so do the latest lines, since what comes next may raise their value.
    #[inline(never)]
    pub fn prune(&mut self, open_parents: Option<Vec<u64>>) -> Result<()> {
        let (clipping, is_open) = (Clipping::at(self.limit), open_parents.is_some());
        let cost = |line: &Line| (line.key().len() + clipping.first_room(line) + 1).max(self.limit / MAX_LINES);
        // More than the limit, so that a line that does not fit leaves others to choose from.
        let spare = if is_open { self.limit.max(MIN_OPEN_SPARE) } else { (self.limit / 8).max(MIN_SPARE) };
        let mut room = self.limit + spare + clipping.whole;

        let step_of = |line: &Line| usize::from(line.rank) / RANK_STEP;
        let mut cost_of_step = vec![0; (1 << u16::BITS) / RANK_STEP];
        self.nodes.iter().for_each(|node| cost_of_step[step_of(&node.line)] += cost(&node.line));
        let mut lowest = cost_of_step.len() - 1;
        while lowest > 0 && cost_of_step[lowest] <= room {
            room -= cost_of_step[lowest];
            lowest -= 1;
        }

        let mut stays = vec![false; self.nodes.len()];
        let index_of = |start: u64| index_of(&self.nodes, start);
        open_parents.into_iter().flatten().filter_map(index_of).for_each(|index| stays[index] = true);
        let mut recent_room = if is_open { spare + clipping.whole } else { 1 };
        for (index, Node { line, .. }) in self.nodes.iter().enumerate().rev() {
            let is_among_lowest = step_of(line) == lowest && room > 0;
            stays[index] |= is_among_lowest || step_of(line) > lowest || recent_room > 0 || index == 0;
            room = room.saturating_sub(if is_among_lowest { cost(line) } else { 0 });
            recent_room = recent_room.saturating_sub(cost(line));
            if let Some(parent) = line.parent.filter(|_| stays[index]).and_then(index_of) {
                stays[parent] = true;
            }
        }
        for (index, Node { line, .. }) in self.nodes.iter().enumerate() {
            if let Some(companion) = line.companion.filter(|_| stays[index]).and_then(|start| index_of(start.get())) {
                stays[companion] = true;
            }
        }
        let mut stays = stays.into_iter();
        self.nodes.retain(|_| stays.next() == Some(true));

        // Long lines share the limit at best, so none needs more than an equal part of it.
        let sizes = self.nodes.iter().map(|node| node.line.bytes());
        let most = level(&Vec::from_iter(sizes.filter(|&bytes| clipping.clips(bytes))), self.limit).max(clipping.whole);
        self.nodes.iter_mut().for_each(|node| node.line.shorten(most));
        SharedText::gather(self.nodes.iter_mut().flat_map(|node| node.line.texts()).collect())?;
        self.size = self.nodes.iter().map(|node| NODE_BYTES + node.line.key().len() + node.line.held_bytes()).sum();
        self.capacity = Self::least_capacity(self.limit).max(2 * self.size);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pruning_keeps_the_best_with_their_parents_and_both_ends() {
        let mut pool = Pool::<Place>::new(256);
        for start in 0..1000 {
            let (rank, parent) = if start == 500 { (900, Some(20)) } else { (0, None) };
            let line = Line { start, rank, parent, text: "x".repeat(99).into(), ..Default::default() };
            pool.nodes.push(Node { line, place: Default::default() });
        }
        pool.prune(Some(vec![77])).expect("memory");
        let starts = Vec::from_iter(pool.nodes.iter().map(|node| node.line.start));
        assert_eq!((&starts[..4], starts.last(), starts.len() < 300), (&[0, 20, 77, 500][..], Some(&999), true));
    }
}
