//! Runs an automaton that `build.rs` has made of a table of patterns. Nothing is compiled when the addon runs:
//! a table is only unpacked, when it is first needed.

/// A column seems to have a place for every `u16`, so that a step needs no check of bounds. Past its own states it
/// runs on into the next ones.
type Column = [u16; COLUMN_LEN];
const COLUMN_LEN: usize = 1 << u16::BITS;

/// Each state has the set of kinds whose patterns matched just before its last byte. State 0 can match no more.
pub struct Automaton {
    /// For each byte, the state that follows each state. Bytes that no pattern tells apart share one column.
    pub columns: [&'static Column; 256],
    pub kinds: &'static [u32],
    pub start: u16,
    /// The states from this one up are those that have any kinds.
    pub first_match: u16,
}

impl Automaton {
    #[inline(always)]
    pub fn step(&self, state: u16, byte: u8) -> u16 {
        self.columns[usize::from(byte)][usize::from(state)]
    }

    #[inline(always)]
    pub fn kinds(&self, state: u16) -> u32 {
        self.kinds[usize::from(state)]
    }
}

/// The steps of an automaton as they are shipped. Most are those of an earlier state, which is the model of that one.
pub struct PackedTable {
    /// The number of each byte's column.
    pub classes: &'static [u8; 256],
    pub models: &'static [u16],
    /// Each step that is not its model's, column by column, and how many follow it that are.
    pub exceptions: &'static [u16],
    pub skips: &'static [u16],
}

impl PackedTable {
    /// The columns, which last as long as the process.
    pub fn unpack(&self) -> [&'static Column; 256] {
        let len = self.skips.iter().map(|&skip| 1 + usize::from(skip)).sum::<usize>() + COLUMN_LEN;
        let mut next = Vec::with_capacity(len);
        for (&exception, &skip) in self.exceptions.iter().zip(self.skips) {
            // Every column starts with an exception, so the steps after one are all in its column.
            let state = next.len() % self.models.len();
            let column = next.len() - state;
            next.push(exception);
            for &model in &self.models[state + 1..][..skip.into()] {
                next.push(next[column + usize::from(model)]);
            }
        }
        next.resize(len, 0);
        let next: &[u16] = next.leak();
        self.classes.map(|class| next[usize::from(class) * self.models.len()..].first_chunk().expect("it is padded"))
    }
}
