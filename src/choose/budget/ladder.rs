//! Merges a second queue into the ranks that candidates have already.
//!
//! Each item of that queue takes the rank of whatever comes after a proportionate number of bytes. So both queues get
//! their part of any share, however the first has scaled its scores.

/// A longer candidate is clipped, and so takes about this much room.
const MAX_BYTES: usize = 1024;

pub struct Ladder {
    /// The rank and the size of each candidate that has not been passed, with the best last.
    steps: Vec<u32>,
    rank: u16,
    passed_bytes: f32,
}

impl Ladder {
    /// A ladder of candidates that have these ranks and sizes.
    pub fn new(candidates: impl Iterator<Item = (u16, usize)>) -> Self {
        let mut steps =
            Vec::from_iter(candidates.map(|(rank, bytes)| u32::from(rank) << 16 | bytes.min(MAX_BYTES) as u32));
        steps.sort_unstable();
        Self { steps, rank: 0, passed_bytes: 0.0 }
    }

    /// The rank of the candidate that has so many `bytes` of better ones before it. They must not fall from call to call.
    pub fn rank_after(&mut self, bytes: f32) -> Option<u16> {
        while self.passed_bytes <= bytes {
            let step = self.steps.pop()?;
            self.rank = (step >> 16) as u16;
            self.passed_bytes += f32::from(step as u16);
        }
        Some(self.rank)
    }
}
