//! Runs an automaton that `build.rs` has made of a table of patterns. Nothing is compiled when the addon runs:
//! a table is only unpacked, when it is first needed.

/// Each state has the set of kinds whose patterns matched just before its last byte. State 0 can match no more.
pub struct Automaton {
    /// For each byte, where its column starts in `next`. Bytes that no pattern tells apart share one.
    pub columns: [u32; 256],
    /// The state that follows each state, column by column. A step then waits only for one read, and no product.
    pub next: Vec<u16>,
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

/// The steps of an automaton as they are shipped. Most are those of an earlier state, which is the model of that one.
pub struct PackedTable {
    pub models: &'static [u16],
    /// Each step that is not its model's, column by column, and how many follow it that are.
    pub exceptions: &'static [u16],
    pub skips: &'static [u16],
}

impl PackedTable {
    pub fn unpack(&self) -> Vec<u16> {
        let mut next = Vec::with_capacity(self.skips.iter().map(|&skip| 1 + usize::from(skip)).sum());
        for (&exception, &skip) in self.exceptions.iter().zip(self.skips) {
            // Every column starts with an exception, so the steps after one are all in its column.
            let state = next.len() % self.models.len();
            let column = next.len() - state;
            next.push(exception);
            for &model in &self.models[state + 1..][..skip.into()] {
                next.push(next[column + usize::from(model)]);
            }
        }
        next
    }
}
