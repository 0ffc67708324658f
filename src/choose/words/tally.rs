//! Counts how often each hash has been seen, in fixed memory.

const SLOTS: usize = 1 << 14;

/// A hash that finds its slot taken replaces the one that is there, so a count can be too low.
pub struct Tally {
    /// The highest bits of a hash, and its count. The lowest bits give its slot.
    slots: Box<[(u16, u16)]>,
}

impl Default for Tally {
    fn default() -> Self {
        Self { slots: vec![(0, 0); SLOTS].into() }
    }
}

fn high_bits(hash: u64) -> u16 {
    (hash >> 48) as u16
}

impl Tally {
    /// Counts `hash`, and returns how often it has now been seen.
    pub fn add(&mut self, hash: u64) -> u16 {
        let count = self.count(hash).saturating_add(1);
        self.slots[hash as usize % SLOTS] = (high_bits(hash), count);
        count
    }

    pub fn count(&self, hash: u64) -> u16 {
        let (held, count) = self.slots[hash as usize % SLOTS];
        if held == high_bits(hash) { count } else { 0 }
    }
}
