//! How much room a long text gets.

use super::{Candidate, Weights};

/// The sizes at which texts are clipped in a share of some size.
#[derive(Clone, Copy)]
pub struct Clipping {
    /// A text of up to this many bytes is shown whole, or not at all.
    pub whole: usize,
    /// A longer one first gets this many, half from each end, and more for each find in it.
    clipped: usize,
    find_room: usize,
}

impl Clipping {
    pub fn at(share: usize, weights: &Weights) -> Self {
        let whole = (share / 4).min(weights.max_whole).max(weights.min_whole).min(share * 2 / 3);
        Self { whole, clipped: (share / 16).min(weights.max_clipped).max(64), find_room: weights.find_room }
    }

    /// The same for the strings of JSON. One of those is seldom worth as much as the records that it would displace.
    pub fn of_strings(share: usize, weights: &Weights) -> Self {
        let usual = Self::at(share, weights);
        Self { whole: usual.whole.min((2 * usual.clipped).max(weights.whole_string)), ..usual }
    }

    /// The same for texts of which a part is of little use. Only one that leaves no room for a gap is clipped.
    pub fn of_records(share: usize, weights: &Weights) -> Self {
        Self { whole: share - share / 8, ..Self::at(share, weights) }
    }

    pub fn clips(self, bytes: u64) -> bool {
        bytes > self.whole as u64
    }

    /// The bytes that a candidate gets before any room is known to be spare.
    pub fn first_room<At>(self, candidate: &Candidate<At>) -> usize {
        if !self.clips(candidate.bytes()) {
            return candidate.bytes() as usize;
        }
        let for_finds: usize = candidate.finds.iter().map(|find| find.term.len() + self.find_room).sum();
        (self.clipped + for_finds).min(self.whole.max(self.clipped))
    }
}

/// The most bytes that each of some texts of these sizes can be given, if together they may have `total`.
pub fn level(bytes: &[u64], mut total: usize) -> usize {
    let mut sizes = bytes.to_vec();
    sizes.sort_unstable();
    for (index, &bytes) in sizes.iter().enumerate() {
        let equal_part = total / (sizes.len() - index);
        if bytes > equal_part as u64 {
            return equal_part;
        }
        total -= bytes as usize;
    }
    sizes.last().map_or(0, |&longest| longest as usize)
}
