//! The terms of the focus, and how often the output has had each.

use super::Weights;
use super::names::Names;
use super::terms::{AllTerms, LONG_WORD, NAME, PAIR, SORT_BITS, Terms, each_term};
use crate::text::escapes::unescape;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The names that are made of words of the focus are counted in so many slots, after its own terms.
const MADE_NAMES: usize = 1024;

/// The different terms of a focus. Each is known by its index.
pub struct Vocabulary {
    index_of_term: FxHashMap<u64, u32>,
    has_initials: Vec<bool>,
    /// What each is worth, however rare it is in the output.
    worths: Vec<f32>,
    pub names: Names,
}

/// Close to the base-2 logarithm, and the same on every platform.
fn log2(value: f32) -> f32 {
    value.to_bits() as f32 / (1 << 23) as f32 - 127.0
}

impl Vocabulary {
    pub fn new(focus: &str, weights: &Weights) -> Self {
        let AllTerms { counts, index_of_term, has_initials } = AllTerms::of(focus);
        let worth = |&(term, count): &(u64, u32)| {
            let of_sort = match term & SORT_BITS {
                NAME => weights.name,
                PAIR => weights.pair,
                letters => ((letters.min(LONG_WORD) - 1) as f32 / weights.full_word).min(1.0),
            };
            of_sort * (1.0 + weights.repeated * log2(count as f32))
        };
        let made_names = std::iter::repeat_n(weights.made_name, MADE_NAMES);
        let worths = counts.iter().map(worth).chain(made_names).collect();
        Self { index_of_term, has_initials, worths, names: Names::of(focus) }
    }

    /// Appends to `hits` the index of each of its terms in `text`.
    #[inline(never)]
    fn find(&self, text: &str, hits: &mut Vec<u32>) {
        each_term(text, &mut Lookup { vocabulary: self, hits });
    }
}

struct Lookup<'a> {
    vocabulary: &'a Vocabulary,
    hits: &'a mut Vec<u32>,
}

impl Terms for Lookup<'_> {
    fn may_want(&mut self, initials: usize) -> bool {
        self.vocabulary.has_initials[initials]
    }

    #[inline(always)]
    fn take(&mut self, term: u64) -> bool {
        let index_of_term = &self.vocabulary.index_of_term;
        let index = index_of_term.get(&term).copied();
        if let Some(index) = index {
            self.hits.push(index);
        } else if term & SORT_BITS == NAME {
            self.hits.push((index_of_term.len() + (term >> 32) as usize % MADE_NAMES) as u32);
        }
        index.is_some()
    }
}

/// How often one output has had each term of a vocabulary.
pub struct Counts {
    pub vocabulary: Rc<Vocabulary>,
    counts: Vec<u32>,
    /// Whether the output is JSON, whose escapes hide where words start.
    has_escapes: bool,
}

impl Counts {
    pub fn new(vocabulary: Rc<Vocabulary>, has_escapes: bool) -> Self {
        Self { counts: vec![0; vocabulary.worths.len()], vocabulary, has_escapes }
    }

    /// Appends to `hits` the index of each term in `text`, and counts them.
    pub fn find(&mut self, text: &str, hits: &mut Vec<u32>) {
        let before = hits.len();
        if self.has_escapes && text.contains('\\') {
            self.vocabulary.find(&String::from_utf8_lossy(&unescape(text.as_bytes(), text.len()).0), hits);
        } else {
            self.vocabulary.find(text, hits);
        }
        for &term in &hits[before..] {
            self.counts[term as usize] = self.counts[term as usize].saturating_add(1);
        }
    }

    pub fn count(&self, term: u32) -> u32 {
        self.counts[term as usize]
    }

    /// How many terms it counts.
    pub fn len(&self) -> u32 {
        self.counts.len() as u32
    }

    /// The part of the focus that the output has had, by what its terms are worth.
    pub fn share_found(&self) -> f32 {
        let own_terms = || self.vocabulary.worths.iter().zip(&self.counts).take(self.vocabulary.index_of_term.len());
        let found: f32 = own_terms().filter(|(_, count)| **count > 0).map(|(worth, _)| worth).sum();
        found / own_terms().map(|(worth, _)| worth).sum::<f32>()
    }

    pub fn clear(&mut self) {
        self.counts.fill(0);
    }

    /// What a hit of `term` is worth, if it could have been in so many `places`. That is nothing if it is in all.
    pub fn weight_among(&self, term: u32, places: f32) -> f32 {
        let rarity = log2(places / self.count(term).max(1) as f32).max(0.0);
        self.vocabulary.worths[term as usize] * rarity
    }
}
