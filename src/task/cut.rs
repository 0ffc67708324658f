//! What crosses of an excerpt that is longer than its share: one or both of its ends, or a choice of its lines.

use super::frame::SummaryAt;
use crate::excerpt::Ends;
use crate::options::Keep;
use crate::text::Side;
use crate::text::boundary::{head, tail};

/// The most that is given up to reach the edge of a line.
const MAX_LINE_COST: usize = 256;

/// One line or stretch of what crosses. A line break goes between each two.
pub enum Segment<'a> {
    /// An end of the output, verbatim.
    End(&'a [u16]),
    /// Chosen lines, with the lines of ours among them.
    Chosen(&'a str),
    /// The line of ours with the totals and the path. It is not part of the share.
    Summary,
}

pub struct Cut<'a> {
    pub segments: Vec<Segment<'a>>,
    /// The UTF-8 size of the output's own text among them.
    pub kept_bytes: usize,
}

impl<'a> Cut<'a> {
    pub fn of_lines(chosen: &'a str, kept_bytes: usize) -> Self {
        Self { segments: vec![Segment::Chosen(chosen), Segment::Summary], kept_bytes }
    }

    /// The ends that `keep` asks for, in `share` bytes.
    pub fn of_ends(ends: &'a Ends, keep: Keep, share: usize, summary_at: SummaryAt) -> Self {
        let line_cost = MAX_LINE_COST.min(share / 8);
        let start = ends.at(Side::Head);
        let end = ends.at(Side::Tail);
        if keep == Keep::Ends {
            let (above, above_bytes) = head(start, share / 4, line_cost);
            // The tail gets what the head gave up, so that two cuts waste no more than one.
            let (below, below_bytes) = tail(end, share - above_bytes, line_cost);
            let segments = vec![Segment::End(above), Segment::Summary, Segment::End(below)];
            return Self { segments, kept_bytes: above_bytes + below_bytes };
        }
        let (text, kept_bytes) =
            if keep == Keep::Head { head(start, share, line_cost) } else { tail(end, share, line_cost) };
        let mut segments = vec![Segment::End(text), Segment::Summary];
        if keep == Keep::Tail && summary_at == SummaryAt::Gap {
            segments.reverse();
        }
        Self { segments, kept_bytes }
    }
}
