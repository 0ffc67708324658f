//! The terms of the focus that each of some parts has.

use super::piece::Part;
use super::vocabulary::Counts;
use std::ops::Range;

#[derive(Default)]
pub struct Hits {
    terms: Vec<u32>,
    /// The offset of each part, and the range of `terms` that it has.
    parts: Vec<(u64, Range<usize>)>,
}

impl Hits {
    /// The hits of `parts`. Those that are not among its own are searched, and added to `counts`.
    pub fn of(&self, parts: &[Part], counts: &mut Counts) -> Self {
        let mut terms = Vec::with_capacity(self.terms.len());
        let mut known = self.parts.iter();
        let with_range = |part: &Part| {
            let start = terms.len();
            match known.find(|(offset, _)| *offset == part.offset) {
                Some((_, range)) => terms.extend(&self.terms[range.clone()]),
                None => part.texts().for_each(|text| counts.find(text, &mut terms)),
            }
            (part.offset, start..terms.len())
        };
        Self { parts: parts.iter().map(with_range).collect(), terms }
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Those of the parts that have these `indexes`, of which there is at least one.
    pub fn terms(&self, indexes: Range<usize>) -> &[u32] {
        &self.terms[self.parts[indexes.start].1.start..self.parts[indexes.end - 1].1.end]
    }
}
