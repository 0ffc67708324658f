//! Splits a text into its terms: words, pairs of words that stand together, and whole names such as `maxInputBytes`.
//!
//! A term is known by a hash, which is the same whatever its case and its ending.

use crate::text::hash::{combine, hash};

/// The lowest bits of a term say what sort it is: a word of so many letters, or one of these.
pub const SORT_BITS: u64 = 15;
pub const LONG_WORD: u64 = 8;
pub const PAIR: u64 = 9;
pub const NAME: u64 = 10;

/// No ending is taken off that would leave fewer letters.
const MIN_STEM: usize = 3;

/// A word that is not in ASCII is known by at most so many characters, so no language's endings need be listed.
const MAX_FOREIGN_STEM: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Small,
    Capital,
    Digit,
    /// It is of a script with few spaces, in which each character counts as a word.
    Syllable,
    /// It stands between two words of one name.
    Joiner,
    Other,
}

/// The class and the size of the character at `at`. The end of the text is of the class `Other`.
#[inline(always)]
fn class_at(text: &str, at: usize) -> (Class, usize) {
    match text.as_bytes().get(at) {
        Some(b'a'..=b'z') => (Class::Small, 1),
        Some(b'A'..=b'Z') => (Class::Capital, 1),
        Some(b'0'..=b'9') => (Class::Digit, 1),
        Some(b'_' | b'-') => (Class::Joiner, 1),
        Some(0x80..) => text[at..].chars().next().map_or((Class::Other, 1), |one| (class_of(one), one.len_utf8())),
        _ => (Class::Other, 1),
    }
}

fn class_of(character: char) -> Class {
    match character {
        // Signs and the lines of boxes are common, and slow to look up.
        '\u{A0}' | '\u{2000}'..='\u{2BFF}' => Class::Other,
        _ if !character.is_alphanumeric() => Class::Other,
        // Thai, Lao, Tibetan, Myanmar and Khmer, and the scripts of China, Japan and Korea.
        '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{2E80}'..='\u{D7FF}' => Class::Syllable,
        _ if character.is_uppercase() => Class::Capital,
        _ => Class::Small,
    }
}

/// Where the characters of this `class` that start at `at` end.
#[inline(always)]
fn end_of_run(text: &str, mut at: usize, class: Class) -> usize {
    while let (next, len) = class_at(text, at)
        && next == class
    {
        at += len;
    }
    at
}

/// Where the word ends that has a capital at `start`.
fn end_of_capitalised(text: &str, start: usize) -> usize {
    let capitals_end = end_of_run(text, start, Class::Capital);
    let end = end_of_run(text, capitals_end, Class::Small);
    let last_capital = text.floor_char_boundary(capitals_end - 1);
    // The last capital of `HTTPServer` starts a word, but that of `URLs` does not.
    if last_capital > start && end - capitals_end > 1 { last_capital } else { end }
}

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
fn term_of_word(word: &str, class: Class) -> u64 {
    if class == Class::Digit {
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

/// Passes each term of `text` to `take`. If that returns false for a word, no pair or name is made with the word.
#[inline(always)]
pub fn each_term(text: &str, mut take: impl FnMut(u64) -> bool) {
    let text = text.trim_ascii();
    let mut word_before = None;
    let mut name = Name::default();
    let mut start = 0;
    while start <= text.len() {
        let (class, len) = class_at(text, start);
        let end = match class {
            Class::Small | Class::Digit => end_of_run(text, start + len, class),
            Class::Capital => end_of_capitalised(text, start),
            Class::Syllable | Class::Joiner | Class::Other => start + len,
        };
        match class {
            Class::Joiner => {}
            Class::Other => {
                if name.words > 1 && !name.has_unwanted_word {
                    take(term(name.hash, NAME));
                }
                name = Name::default();
            }
            _ => {
                let word = term_of_word(&text[start..end], class);
                let is_wanted = take(word);
                if let Some(first) = word_before.filter(|_| is_wanted) {
                    take(term(combine(first, word), PAIR));
                }
                word_before = is_wanted.then_some(word);
                name.hash = combine(name.hash, word);
                name.words += 1;
                name.has_unwanted_word |= !is_wanted;
            }
        }
        start = end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str) -> Vec<u64> {
        let mut terms = Vec::new();
        each_term(text, |term| {
            terms.push(term);
            true
        });
        terms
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
        assert_eq!(terms("glaze weights"), terms("glazeWeight")[..3]);
        assert_eq!(terms("glazeWeight")[3] & SORT_BITS, NAME);
        assert!(terms("冷却")[..3].iter().all(|term| terms("窑炉冷却需要九小时").contains(term)));
    }
}
