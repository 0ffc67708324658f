//! Finds any of the caller's literal terms, at about the same cost for hundreds as for one.
//!
//! A general automaton would do that too, but building one for each capture takes longer than reading a typical log.

use crate::text::sieve::{Index, Sieve, key_of};

#[derive(Default)]
pub struct Terms {
    index: Index<String>,
    /// For each length that a key has, what cuts one to that length.
    masks: Vec<u32>,
    longest: usize,
}

impl Terms {
    /// None of `terms` is empty, or has a NUL.
    pub fn new(terms: &[String]) -> Self {
        let mut masks = Vec::new();
        for term in terms {
            let mask = u32::MAX >> (8 * size_of::<u32>().saturating_sub(term.len()));
            masks.extend((!masks.contains(&mask)).then_some(mask));
        }
        let index = Index::new(terms.to_vec(), |term| vec![key_of(term.as_bytes())], Sieve::default());
        Self { index, masks, longest: terms.iter().map(String::len).max().unwrap_or(0) }
    }

    pub fn is_empty(&self) -> bool {
        self.masks.is_empty()
    }

    /// The size of the longest.
    pub fn longest(&self) -> usize {
        self.longest
    }

    /// Whether `text` has any of them.
    pub fn are_in(&self, text: &str) -> bool {
        let bytes = text.as_bytes();
        self.masks.iter().any(|&mask| (0..bytes.len()).any(|at| self.starting_by(mask, &bytes[at..]).is_some()))
    }

    /// One with which `bytes` start.
    #[inline]
    pub fn starting(&self, bytes: &[u8]) -> Option<&str> {
        self.masks.iter().find_map(|&mask| self.starting_by(mask, bytes))
    }

    #[inline(always)]
    fn starting_by(&self, mask: u32, bytes: &[u8]) -> Option<&str> {
        self.index.get(key_of(bytes) & mask).map(String::as_str).find(|term| bytes.starts_with(term.as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generators::seeded;
    use proptest::prelude::*;

    fn text(len: std::ops::Range<usize>) -> impl Strategy<Value = String> {
        prop::collection::vec(prop::sample::select(&['a', 'b', 'é']), len).prop_map(String::from_iter)
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn it_finds_what_a_plain_search_does(terms in prop::collection::vec(text(1..8), 0..5), text in text(0..12)) {
            prop_assert_eq!(Terms::new(&terms).are_in(&text), terms.iter().any(|term| text.contains(term)));
        }
    }
}
