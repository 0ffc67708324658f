//! Runs an automaton that `build.rs` has made of a table of patterns. Nothing is compiled when the addon loads.

/// Each state has the set of kinds whose patterns matched just before its last byte. State 0 can match no more.
pub struct Automaton {
    /// For each byte, where its column starts in `next`. Bytes that no pattern tells apart share one.
    pub columns: [u32; 256],
    /// The state that follows each state, column by column. A step then waits only for one read, and no product.
    pub next: &'static [u16],
    pub kinds: &'static [u32],
    pub start: u16,
    /// The states from this one up are those that have any kinds.
    pub first_match: u16,
}

impl Automaton {
    #[inline(always)]
    pub fn step(&self, state: u16, byte: u8) -> u16 {
        self.next[self.columns[usize::from(byte)] as usize + usize::from(state)]
    }

    #[inline(always)]
    pub fn kinds(&self, state: u16) -> u32 {
        self.kinds[usize::from(state)]
    }
}
