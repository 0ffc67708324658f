//! Finds any of a set of literal texts.
//!
//! Each is looked up by its anchor: those four of its bytes that are rarest in the whole set. So texts with a common
//! start, such as URLs, cost no more than others. An Aho-Corasick automaton would promise the same, but it would have to
//! be built for each capture, a state for each byte of the set.

use super::sieve::{Sieve, hash, key_of};
use std::ops::Range;

const ANCHOR_BYTES: usize = size_of::<u32>();

#[derive(Default)]
pub struct Literals {
    /// Sorted.
    texts: Vec<Vec<u8>>,
    /// One for each size of anchor, since a short text is its own. Each has the index of a text and its anchor's offset.
    sieves: Vec<Sieve<(usize, usize)>>,
    longest: usize,
}

impl Literals {
    /// None of `texts` is empty.
    pub fn new(texts: impl IntoIterator<Item = impl Into<Vec<u8>>>) -> Self {
        let mut texts = Vec::from_iter(texts.into_iter().map(Into::into));
        texts.sort_unstable();
        texts.dedup();

        // Anchors are counted by their hashes. Two that share one only make the choice a little worse.
        let bits = (texts.iter().map(Vec::len).sum::<usize>() + 1).ilog2() + 1;
        let slot = |anchor: &[u8]| hash(key_of(anchor), bits);
        let mut counts = vec![0u16; 1 << bits];
        for anchor in texts.iter().flat_map(|text| text.windows(ANCHOR_BYTES)) {
            counts[slot(anchor)] = counts[slot(anchor)].saturating_add(1);
        }
        let mut by_size: [Vec<_>; ANCHOR_BYTES] = Default::default();
        for (index, text) in texts.iter().enumerate() {
            let rarest = text.windows(ANCHOR_BYTES).enumerate().min_by_key(|(_, anchor)| counts[slot(anchor)]);
            let (offset, anchor) = rarest.unwrap_or((0, text));
            by_size[anchor.len() - 1].push((key_of(anchor), (index, offset)));
        }
        let groups = by_size.into_iter().zip([!0xFF, !0xFFFF, !0xFF_FFFF, 0]).filter(|(group, _)| !group.is_empty());
        let sieves = groups.map(|(group, ignored_bits)| Sieve::new(group, ignored_bits)).collect();
        Self { longest: texts.iter().map(Vec::len).max().unwrap_or(0), texts, sieves }
    }

    pub fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    /// The size of the longest.
    pub fn longest(&self) -> usize {
        self.longest
    }

    /// Every place at which `text` has one of them, in no useful order.
    pub fn find_all<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
        self.sieves.iter().flat_map(|sieve| sieve.hits(text)).filter_map(|(at, (index, offset))| {
            let (start, literal) = (at.checked_sub(offset)?, &self.texts[index]);
            text[start..].starts_with(literal).then(|| start..start + literal.len())
        })
    }

    /// Whether `text` has any of them.
    pub fn are_in(&self, text: &str) -> bool {
        self.find_all(text.as_bytes()).next().is_some()
    }

    /// Where one of them starts, if `text` ends after at least `min_bytes` of it and before its end.
    pub fn unfinished_in(&self, text: &[u8], min_bytes: usize) -> Option<usize> {
        (text.len().saturating_sub(self.longest)..=text.len().checked_sub(min_bytes)?).find(|&start| {
            let next = self.texts.get(self.texts.partition_point(|literal| literal[..] <= text[start..]));
            next.is_some_and(|literal| literal.starts_with(&text[start..]))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generators::seeded;
    use proptest::prelude::*;
    use std::collections::BTreeSet;

    fn text(len: Range<usize>) -> impl Strategy<Value = String> {
        prop::collection::vec(prop::sample::select(&['a', 'b', 'é', '\0']), len).prop_map(String::from_iter)
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn it_finds_what_a_plain_search_does(texts in prop::collection::vec(text(1..6), 0..5), text in text(0..40)) {
            let (literals, text) = (Literals::new(texts.clone()), text.as_bytes());
            let pairs = || (0..text.len()).flat_map(|at| texts.iter().map(move |literal| (at, literal.as_bytes())));
            let whole = pairs().filter(|(at, literal)| text[*at..].starts_with(literal));
            prop_assert_eq!(
                BTreeSet::from_iter(literals.find_all(text).map(|found| (found.start, found.len()))),
                BTreeSet::from_iter(whole.map(|(at, literal)| (at, literal.len())))
            );
            let unfinished = pairs().find(|(at, literal)| literal[..literal.len() - 1].starts_with(&text[*at..]));
            prop_assert_eq!(literals.unfinished_in(text, 1), unfinished.map(|(at, _)| at));
        }
    }

    #[test]
    fn a_common_start_is_not_looked_for() {
        let dashes = "-".repeat(900);
        for count in [1, 200] {
            let literals = Literals::new((0..count).map(|number| format!("{dashes}{number}")));
            assert_eq!(literals.sieves[0].hits(dashes.as_bytes()).count(), 0);
        }
    }
}
