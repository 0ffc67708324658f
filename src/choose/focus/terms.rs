//! Splits a text into its terms: words, pairs of words that stand together, and whole names such as `maxInputBytes`.
//!
//! A term is known by a hash, which is the same whatever its case and its ending.

use super::words::each_word;
use crate::text::hash::{combine, hash};
use rustc_hash::FxHashMap;

/// The lowest bits of a term say what sort it is: a word of so many letters, or one of these.
pub const SORT_BITS: u64 = 15;
pub const LONG_WORD: u64 = 8;
pub const PAIR: u64 = 9;
pub const NAME: u64 = 10;

/// No ending is taken off that would leave fewer letters.
const MIN_STEM: usize = 3;

/// A word that is not in ASCII is known by at most so many characters, so no language's endings need be listed.
const MAX_FOREIGN_STEM: usize = 5;

/// `word` without its ending, so that `copy`, `copies` and `copied` are the same. It is in ASCII.
#[inline(always)]
fn stem(word: &[u8]) -> &[u8] {
    let small = |at: usize| word[at].to_ascii_lowercase();
    let has_ending = |ending: &[u8]| {
        word.len() >= MIN_STEM + ending.len() && word[word.len() - ending.len()..].eq_ignore_ascii_case(ending)
    };
    let mut len = word.len() - if has_ending(b"ing") { 3 } else { 2 * usize::from(has_ending(b"ed")) };
    while len > MIN_STEM && (matches!(small(len - 1), b'e' | b'i' | b's' | b'y') || small(len - 1) == small(len - 2)) {
        len -= 1;
    }
    // Its first letters stand for a long word, so that `configure` and `configuration` are the same too.
    &word[..len.min(LONG_WORD as usize)]
}

#[inline(always)]
fn term_of_word(word: &str) -> u64 {
    if word.starts_with(|first: char| first.is_ascii_digit()) {
        return term(hash(1, word.as_bytes()), LONG_WORD.min(word.len() as u64));
    }
    if word.is_ascii() {
        let stem = stem(word.as_bytes());
        let letters = stem.iter().fold(0, |letters, letter| letters << 8 | u64::from(letter | 0x20));
        return term(combine(0, letters), stem.len() as u64);
    }
    let kept = (word.chars().count() - 1).clamp(MIN_STEM, MAX_FOREIGN_STEM);
    let smalls = word.chars().take(kept).flat_map(char::to_lowercase);
    term(smalls.fold(1, |hash, small| combine(hash, small.into())), kept as u64)
}

fn term(hash: u64, sort: u64) -> u64 {
    hash & !SORT_BITS | sort
}

/// The words so far of a name.
#[derive(Default)]
struct Name {
    hash: u64,
    words: usize,
    has_unwanted_word: bool,
}

/// What takes the terms of a text.
pub trait Terms {
    /// Whether a word whose [`initials`] are these could be wanted. Most words are passed over so, with no more work.
    fn may_want(&mut self, initials: usize) -> bool;

    /// Takes a term. If it returns false for a word, no pair or name is made with the word.
    fn take(&mut self, term: u64) -> bool;
}

/// A number below this stands for the first letters of a word.
pub const INITIALS: usize = 1 << 15;

/// That number for `word`. It is the same for all words that give one term.
fn initials(word: &[u8]) -> usize {
    let start = &word[..word.len().min(MIN_STEM)];
    if start.is_ascii() { start.iter().fold(0, |number, byte| number << 5 | usize::from(byte & 31)) } else { 0 }
}

/// Passes each term of `text` to `terms`.
#[inline(always)]
pub fn each_term(text: &str, terms: &mut impl Terms) {
    let mut word_before = None;
    let mut name = Name::default();
    each_word(text, |word, ends_name| {
        let may_want = terms.may_want(initials(word.as_bytes()));
        let word = may_want.then(|| term_of_word(word)).filter(|&word| terms.take(word));
        if let Some((first, second)) = word_before.zip(word) {
            terms.take(term(combine(first, second), PAIR));
        }
        word_before = word;
        name.hash = combine(name.hash, word.unwrap_or(0));
        name.words += 1;
        name.has_unwanted_word |= word.is_none();
        if ends_name && name.words > 1 && !name.has_unwanted_word {
            terms.take(term(name.hash, NAME));
        }
        if ends_name {
            name = Name::default();
        }
    });
}

/// All the terms of a text, and the initials of its words.
pub struct AllTerms {
    /// Each term, in the order of the text, and how often the text has it.
    pub counts: Vec<(u64, u32)>,
    pub index_of_term: FxHashMap<u64, u32>,
    pub has_initials: Vec<bool>,
}

impl AllTerms {
    pub fn of(text: &str) -> Self {
        let mut all =
            Self { counts: Vec::new(), index_of_term: FxHashMap::default(), has_initials: vec![false; INITIALS] };
        each_term(text, &mut all);
        all
    }
}

impl Terms for AllTerms {
    fn may_want(&mut self, initials: usize) -> bool {
        self.has_initials[initials] = true;
        true
    }

    fn take(&mut self, term: u64) -> bool {
        let index = *self.index_of_term.entry(term).or_insert_with(|| {
            self.counts.push((term, 0));
            self.counts.len() as u32 - 1
        });
        self.counts[index as usize].1 += 1;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    fn terms(text: &str) -> BTreeSet<u64> {
        AllTerms::of(text).index_of_term.into_keys().collect()
    }

    #[test]
    fn case_endings_and_the_style_of_a_name_do_not_matter() {
        for same in [
            &["readHTTPHeader", "read_http_headers", "READ-HTTP-HEADER", "ReadHttpHeader"][..],
            &["copy", "Copies", "copied", "COPYING"],
            &["stop", "stopped", "stops"],
            &["URLs", "url"],
            &["Печь", "печи"],
            &["größeÄndern", "größe_ändern"],
        ] {
            assert!(same.iter().all(|text| terms(text) == terms(same[0])), "{same:?}");
        }
        assert_ne!(terms("1234567890"), terms("1234567891"));
    }

    #[test]
    fn words_side_by_side_share_all_but_the_whole_name() {
        let (apart, joined) = (terms("glaze weights"), terms("glazeWeight"));
        assert!(apart.is_subset(&joined));
        assert_eq!(Vec::from_iter(joined.difference(&apart).map(|term| term & SORT_BITS)), [NAME]);
        assert_eq!(terms("冷却").intersection(&terms("窑炉冷却需要九小时")).count(), 3);
    }
}
