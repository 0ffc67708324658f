//! Finds any of the caller's literal terms, at about the same cost for hundreds as for one.
//!
//! A general automaton would do that too, but building one for each capture takes longer than reading a typical log.

use crate::text::sieve::{Sieve, key_of};

#[derive(Default)]
pub struct Terms {
    /// Each term after the key of its first bytes, sorted.
    keyed: Vec<(u32, String)>,
    sieve: Sieve,
    /// For each length that a key has, what cuts one to that length.
    masks: Vec<u32>,
    longest: usize,
}

impl Terms {
    /// None of `terms` is empty, or has a NUL.
    pub fn new(terms: &[String]) -> Self {
        let mut found = Self::default();
        for term in terms {
            let (key, mask) = (key_of(term.as_bytes()), u32::MAX >> (8 * size_of::<u32>().saturating_sub(term.len())));
            found.sieve.add(key);
            found.longest = found.longest.max(term.len());
            found.keyed.insert(found.keyed.partition_point(|(other, _)| *other < key), (key, term.clone()));
            found.masks.extend((!found.masks.contains(&mask)).then_some(mask));
        }
        found
    }

    pub fn is_empty(&self) -> bool {
        self.keyed.is_empty()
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
        let key = key_of(bytes) & mask;
        if self.sieve.may_have(key) { self.with_key(key, bytes) } else { None }
    }

    fn with_key(&self, key: u32, bytes: &[u8]) -> Option<&str> {
        let from_first = &self.keyed[self.keyed.partition_point(|(other, _)| *other < key)..];
        let mut terms = from_first.iter().take_while(|(other, _)| *other == key).map(|(_, term)| &term[..]);
        terms.find(|term| bytes.starts_with(term.as_bytes()))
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
