//! Chooses what crosses of an excerpt that is longer than its share.

use super::piece::{Piece, Selection};
use super::relevant;
use crate::output::{Excerpt, Keep};
use crate::text::Side;
use crate::text::boundary::{head, tail};

/// The most that is given up to reach the edge of a line.
const MAX_LINE_COST: usize = 256;

/// The texts and gaps that stand for `excerpt` in `share` bytes.
pub fn select(excerpt: &Excerpt, share: usize) -> Selection<'_> {
    let line_cost = MAX_LINE_COST.min(share / 8);
    let (start, end) = (excerpt.end(Side::Head), excerpt.end(Side::Tail));
    let (pieces, kept_bytes) = match excerpt.keep() {
        Keep::Relevant => return relevant::select(excerpt, share),
        Keep::Tail => {
            let (text, bytes) = tail(end, share, line_cost);
            (vec![Piece::Text(text), Piece::Summary], bytes)
        }
        Keep::Head => {
            let (text, bytes) = head(start, share, line_cost);
            (vec![Piece::Text(text), Piece::Summary], bytes)
        }
        Keep::Ends => {
            let (above, above_bytes) = head(start, share / 4, line_cost);
            // The tail gets what the head gave up, so that two cuts waste no more than one.
            let (below, below_bytes) = tail(end, share - above_bytes, line_cost);
            (vec![Piece::Text(above), Piece::Summary, Piece::Text(below)], above_bytes + below_bytes)
        }
    };
    Selection { pieces, kept_bytes }
}
