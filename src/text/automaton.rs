//! Runs an automaton that `build.rs` has made of a table of patterns. Nothing is compiled when the addon loads.

/// Each state has the set of kinds whose patterns matched just before its last byte. State 0 can match no more.
pub struct Automaton {
    /// For each byte, its column in `next`. Bytes that no pattern tells apart share one.
    pub columns: [u8; 256],
    pub row_len: usize,
    /// The state that follows, in a row for each state.
    pub next: &'static [u16],
    pub kinds: &'static [u32],
    pub start: u16,
    /// The states from this one up are those that have any kinds.
    pub first_match: u16,
}

impl Automaton {
    #[inline(always)]
    pub fn step(&self, state: u16, byte: u8) -> u16 {
        self.next[usize::from(state) * self.row_len + usize::from(self.columns[usize::from(byte)])]
    }

    #[inline(always)]
    pub fn kinds(&self, state: u16) -> u32 {
        self.kinds[usize::from(state)]
    }
}
