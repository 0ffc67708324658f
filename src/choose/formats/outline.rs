//! Gives a part of the room to the lines that say what else a text has: its headers, its outer blocks and its errors.

use super::by_line::Entry;
use crate::choose::budget::rank::{CEILING, IGNORED, LOWEST, rank_of, score_of};
use crate::choose::budget::{GAP_BYTES, Ladder, index_of};
use crate::choose::render::{Counted, Outline};
use std::iter::successors;

/// The part of the room that an outline may take. A level that cannot be whole is worth less: a gap counts the rest.
#[derive(Clone, Copy)]
pub struct Share {
    pub if_whole: f32,
    pub otherwise: f32,
}

impl Share {
    pub const NONE: Self = Self { if_whole: 0.0, otherwise: 0.0 };
    pub const THIRD: Self = Self { if_whole: 1.0 / 3.0, otherwise: 1.0 / 3.0 };
}

/// Raises the headers and the outer blocks among `entries`, from the outermost, to about their `share` of any room up
/// to the `limit`.
pub fn raise_headers<Note>(entries: &mut [Entry<Note>], share: Share, limit: usize, isolated: f32) {
    let with_level = entries.iter().enumerate().filter_map(|(index, entry)| match entry.candidate.at.outline? {
        Outline::Header(level) => Some((2 * u16::from(level), index)),
        Outline::Block(level) => Some((2 * u16::from(level) + 1, index)),
    });
    let mut by_level = Vec::from_iter(with_level.filter(|_| share.if_whole > 0.0));
    by_level.sort_unstable();

    let mut queue = Vec::with_capacity(by_level.len());
    let mut bytes = 0;
    for level in by_level.chunk_by(|a, b| a.0 == b.0) {
        bytes += level.iter().map(|&(_, index)| cost_of(entries, index)).sum::<usize>();
        let is_whole = bytes as f32 <= share.if_whole * limit as f32;
        let share = match entries[level[0].1].candidate.at.outline {
            _ if is_whole => share.if_whole,
            // The first few of many blocks say less of a text than the first few of its headers do.
            Some(Outline::Block(_)) => share.otherwise / 2.0,
            _ => share.otherwise,
        };
        queue.extend(level.iter().map(|&(_, index)| (index, share)));
    }
    raise(entries, &queue, isolated);
}

/// Raises the failures among `entries`, from the first, to about this `share` of any room.
pub fn raise_failures<Note>(entries: &mut [Entry<Note>], share: f32, isolated: f32) {
    let is_failure = |&index: &usize| entries[index].candidate.at.counted == Some(Counted::Failure);
    let queue = Vec::from_iter((0..entries.len()).filter(is_failure).map(|index| (index, share)));
    raise(entries, &queue, isolated);
}

/// `queue` has indexes of `entries`, each with the part of the room that the queue may have taken by then. Selecting
/// multiplies the score of a line that needs a gap by `isolated`.
fn raise<Note>(entries: &mut [Entry<Note>], queue: &[(usize, f32)], isolated: f32) {
    if queue.is_empty() {
        return;
    }
    let ceiling = rank_of(CEILING);
    let others = entries.iter().map(|entry| &entry.candidate).filter(|line| (LOWEST + 1..ceiling).contains(&line.rank));
    let mut ladder = Ladder::new(others.map(|line| (line.rank, line.held_bytes() + 1)));
    let mut rank = ceiling;
    let mut bytes = 0;
    for &(index, share) in queue {
        if entries[index].candidate.rank == IGNORED {
            continue;
        }
        let of_others = ladder.rank_after(bytes as f32 * (1.0 - share) / share);
        rank = of_others.unwrap_or(rank.saturating_sub(1)).max(LOWEST);
        bytes += cost_of(entries, index);
        let line = &mut entries[index].candidate;
        line.rank = line.rank.max(rank_of(score_of(rank + 1) / isolated));
    }
}

/// The room that the entry at `index` takes, with its companions and its gap.
fn cost_of<Note>(entries: &[Entry<Note>], index: usize) -> usize {
    let companion_of = |&at: &usize| index_of(entries, entries[at].candidate.companion?.get());
    let lines = successors(Some(index), companion_of).map(|at| &entries[at].candidate);
    GAP_BYTES + lines.map(|line| line.held_bytes() + 1).sum::<usize>()
}
