//! Decides which format a text has, by counting the votes of the formats on a sample of its lines.
//!
//! A vote is about the part of the sample that looks like the format, times how sure that look is. A line that is a
//! record of JSON can be little else, so such a vote reaches 1. Much text looks like code, so that vote stays lower.

use super::formats::{Definition, Exit, FALLBACK, FORMATS, Sample, Weights};
use super::lines::split::Batch;

/// A lower vote says too little to act on. A wrong guess does harm, and the fallback does none.
const MIN_VOTE: f32 = 0.5;

/// The format with the highest vote for a text of these `batches`. If that is weak or tied, it is the fallback.
pub fn detect(batches: &[&Batch], exit: Exit, weights: &Weights) -> &'static Definition {
    Sample::with(batches, exit, weights, |sample| {
        let mut winner = FALLBACK;
        let mut best = MIN_VOTE;
        for format in FORMATS {
            let vote = (format.vote)(sample, best);
            if vote >= best {
                winner = if vote > best { format } else { FALLBACK };
                best = vote;
            }
        }
        winner
    })
}
