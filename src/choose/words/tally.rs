//! Counts how often each hash has been seen, in fixed memory.

const SLOTS: usize = 1 << 14;

/// A hash that finds its slot taken replaces the one that is there, so a count can be too low.
pub struct Tally {
    /// A part of the hash, and its count.
    slots: Box<[(u16, u16)]>,
}

impl Default for Tally {
    fn default() -> Self {
        Self { slots: vec![(0, 0); SLOTS].into() }
    }
}

fn slot(hash: u32) -> usize {
    (hash.wrapping_mul(0x9E37_79B1) >> (32 - SLOTS.ilog2())) as usize
}

fn tag(hash: u32) -> u16 {
    (hash ^ hash >> 16) as u16
}

impl Tally {
    /// Counts `hash`, and returns how often it has now been seen.
    pub fn add(&mut self, hash: u32) -> u16 {
        let count = self.count(hash).saturating_add(1);
        self.slots[slot(hash)] = (tag(hash), count);
        count
    }

    pub fn count(&self, hash: u32) -> u16 {
        let (held, count) = self.slots[slot(hash)];
        if held == tag(hash) { count } else { 0 }
    }
}
