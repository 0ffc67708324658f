//! A set of indexes that finds the neighbours of any index quickly. Selecting spends most of its time on that.

const BITS: usize = u64::BITS as usize;

pub struct IndexSet {
    /// A bit for each index, and then a bit for each of those words that has any set.
    words: Vec<u64>,
    used_words: Vec<u64>,
}

/// The first set bit of `words` from `start` on, in the word of `start` or, with `goes_on`, any later one.
fn first_from(words: &[u64], start: usize, goes_on: bool) -> Option<usize> {
    let first = (start / BITS, words.get(start / BITS)? & u64::MAX << (start % BITS));
    let later = words.iter().copied().enumerate().skip(first.0 + 1).take_while(|_| goes_on);
    [first]
        .into_iter()
        .chain(later)
        .find(|&(_, word)| word != 0)
        .map(|(at, word)| at * BITS + word.trailing_zeros() as usize)
}

/// The same for the last set bit before `end`.
fn last_before(words: &[u64], end: usize, goes_on: bool) -> Option<usize> {
    let first = (end / BITS, words[end / BITS] & !(u64::MAX << (end % BITS)));
    let earlier = words[..first.0].iter().copied().enumerate().rev().take_while(|_| goes_on);
    [first].into_iter().chain(earlier).find(|&(_, word)| word != 0).map(|(at, word)| at * BITS + word.ilog2() as usize)
}

impl IndexSet {
    /// An empty set, for indexes below `len`.
    pub fn new(len: usize) -> Self {
        Self { words: vec![0; len / BITS + 1], used_words: vec![0; len / BITS / BITS + 1] }
    }

    pub fn contains(&self, index: usize) -> bool {
        self.words[index / BITS] >> (index % BITS) & 1 == 1
    }

    /// Returns whether `index` is new.
    pub fn insert(&mut self, index: usize) -> bool {
        let is_new = !self.contains(index);
        let word = index / BITS;
        self.words[word] |= 1 << (index % BITS);
        self.used_words[word / BITS] |= 1 << (word % BITS);
        is_new
    }

    pub fn remove(&mut self, index: usize) {
        let word = index / BITS;
        self.words[word] &= !(1 << (index % BITS));
        self.used_words[word / BITS] &= !(u64::from(self.words[word] == 0) << (word % BITS));
    }

    pub fn before(&self, index: usize) -> Option<usize> {
        let in_earlier_word = || {
            last_before(&self.used_words, index / BITS, true)
                .map(|word| word * BITS + self.words[word].ilog2() as usize)
        };
        last_before(&self.words, index, false).or_else(in_earlier_word)
    }

    pub fn after(&self, index: usize) -> Option<usize> {
        self.first_from(index + 1)
    }

    fn first_from(&self, start: usize) -> Option<usize> {
        let in_later_word =
            || first_from(&self.words, first_from(&self.used_words, start / BITS + 1, true)? * BITS, false);
        first_from(&self.words, start, false).or_else(in_later_word)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(self.first_from(0), |&index| self.after(index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generators::seeded;
    use proptest::prelude::*;
    use std::collections::BTreeSet;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn it_acts_as_an_ordered_set(toggled in prop::collection::vec(prop_oneof![0..9000usize, 60..70usize, 4090..4100usize], 0..30)) {
            let (mut set, mut model) = (IndexSet::new(9000), BTreeSet::new());
            for index in toggled {
                if model.remove(&index) { set.remove(index) } else { prop_assert!(set.insert(index) && model.insert(index)) }
                prop_assert_eq!(set.before(index), model.range(..index).next_back().copied());
                prop_assert_eq!(Vec::from_iter(set.iter()), Vec::from_iter(model.clone()));
            }
        }
    }
}
