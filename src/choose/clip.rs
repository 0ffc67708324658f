//! How much room a long line gets.

/// The sizes at which lines are clipped in a share of some size.
#[derive(Clone, Copy)]
pub struct Clipping {
    /// A line of up to this many bytes is shown whole, or not at all.
    pub whole: usize,
    /// A longer one first gets this many, half from each end.
    pub clipped: usize,
}

impl Clipping {
    pub fn at(share: usize) -> Self {
        Self { whole: (share / 4).clamp(768, 4096).min(share * 2 / 3), clipped: (share / 16).clamp(64, 512) }
    }

    pub fn clips(self, line_bytes: u64) -> bool {
        line_bytes > self.whole as u64
    }

    /// The bytes that a line gets before any room is known to be spare.
    pub fn first_room(self, line_bytes: u64) -> usize {
        if self.clips(line_bytes) { self.clipped } else { line_bytes as usize }
    }
}

/// The most bytes that each of these lines can be given, if together they may have `total`.
pub fn level(line_bytes: &[u64], mut total: usize) -> usize {
    let mut sizes = line_bytes.to_vec();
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
