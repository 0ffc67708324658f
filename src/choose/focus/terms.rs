//! Splits a text into its terms: words, pairs of words that stand together, and whole names such as `maxInputBytes`.
//!
//! A term is known by a hash, which is the same whatever its case and its ending.

use crate::text::runs::{equal, within};
use wide::u8x16;

/// The lowest bits of a term say what sort it is: a word of so many letters, or one of these.
pub const SORT_BITS: u64 = 15;
pub const LONG_WORD: u64 = 8;
pub const PAIR: u64 = 9;
pub const NAME: u64 = 10;

/// No ending is taken off that would leave fewer letters.
const MIN_STEM: usize = 3;

/// A word that is not in ASCII is known by at most so many characters, so no language's endings need be listed.
const MAX_FOREIGN_STEM: usize = 5;

/// Words are found in up to this many bytes at a time, with one bit for each byte, and a spare one after them.
const WINDOW: usize = u64::BITS as usize - 1;

/// A short text, and masks of its bytes.
struct Window {
    /// Its ASCII letters are small, and eight bytes can be read from any of them.
    bytes: [u8; WINDOW + 9],
    in_word: u64,
    starts_word: u64,
    /// Those that part two names, as `_` and `-` do not.
    ends_name: u64,
    digit: u64,
    non_ascii: u64,
    /// The last letter of an "ing", and of an "ed".
    ing: u64,
    ed: u64,
    /// The letters that come off the end of a word after that, so that `copy`, `copies` and `copied` are the same.
    weak: u64,
}

impl Window {
    #[inline(always)]
    fn of(text: &str) -> Self {
        let mut bytes = [0; WINDOW + 9];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        let [mut small, mut capital, mut digit, mut joiner, mut non_ascii] = [0u64; 5];
        let [mut i, mut n, mut g, mut e, mut d, mut weak] = [0u64; 6];
        for at in (0..text.len()).step_by(16) {
            let block_at = |at: usize| u8x16::from_array(*bytes[at..].first_chunk().expect("it is padded"));
            let bits = |found: u8x16| u64::from(found.to_bitmask()) << at;
            let (block, case) = (block_at(at), u8x16::splat(0x20));
            let (lower, next) = (block | case, block_at(at + 1) | case);
            small |= bits(within(block, b'a', b'z'));
            capital |= bits(within(block, b'A', b'Z'));
            digit |= bits(within(block, b'0', b'9'));
            joiner |= bits(equal(block, b'_') | equal(block, b'-'));
            non_ascii |= bits(block);
            for (mask, letter) in [(&mut i, b'i'), (&mut n, b'n'), (&mut g, b'g'), (&mut e, b'e'), (&mut d, b'd')] {
                *mask |= bits(equal(lower, letter));
            }
            weak |= bits(equal(lower, b's') | equal(lower, b'y')) | bits(lower.simd_eq(next)) << 1;
            bytes[at..at + 16].copy_from_slice(&lower.to_array());
        }
        // The bytes that do not start their character, and those of a script in which each character counts as a word.
        let (mut inner, mut syllable) = (0, 0);
        for (at, character) in text.char_indices().take_while(|_| non_ascii != 0).filter(|(_, one)| !one.is_ascii()) {
            let own = ((1 << character.len_utf8()) - 1) << at;
            inner |= own & own << 1;
            match character {
                // Signs and the lines of boxes are common, and slow to look up.
                '\u{A0}' | '\u{2000}'..='\u{2BFF}' => {}
                _ if !character.is_alphanumeric() => {}
                // Thai, Lao, Tibetan, Myanmar and Khmer, and the scripts of China, Japan and Korea, have few spaces.
                '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{2E80}'..='\u{D7FF}' => syllable |= own,
                _ if character.is_uppercase() => capital |= own,
                _ => small |= own,
            }
        }
        let first_of = |run: u64| run & !(run << 1);
        // The last capital of `HTTPServer` starts a word, but that of `URLs` does not.
        let starts_title = capital & small >> 1 & small >> 2;
        let starts = first_of(digit) | first_of(capital) | starts_title | first_of(small) & !(capital << 1) | syllable;
        let (in_word, ing, ed) = (small | capital | digit | syllable, i << 2 & n << 1 & g, e << 1 & d);
        let (starts_word, ends_name) = (starts & !inner, !(in_word | joiner));
        Self { bytes, in_word, starts_word, ends_name, digit, non_ascii, ing, ed, weak: weak | i | e }
    }

    /// The term of the word from `start` to `end` of its `text`.
    #[inline(always)]
    fn word(&self, text: &str, start: usize, end: usize) -> u64 {
        let (len, is_digit) = (end - start, self.digit >> start & 1 != 0);
        if is_digit || self.non_ascii >> start << (64 - len) != 0 {
            let word = &text[start..end];
            let kept = if is_digit { len } else { (word.chars().count() - 1).clamp(MIN_STEM, MAX_FOREIGN_STEM) };
            let smalls = word.chars().take(kept).flat_map(char::to_lowercase);
            return term(smalls.fold(1, |hash, small| mix(hash, small.into())), LONG_WORD.min(kept as u64));
        }
        let ending =
            |mask: u64, size: usize| size * usize::from((mask >> (end - 1) & 1 != 0) & (len >= MIN_STEM + size));
        let len = len - ending(self.ing, 3) - ending(self.ed, 2);
        let weak = (self.weak << (64 - start - len)).leading_ones() as usize;
        // Its first eight letters stand for a long word, so that `configure` and `configuration` are the same too.
        let stem = len.saturating_sub(weak).max(len.min(MIN_STEM)).min(LONG_WORD as usize);
        let letters = u64::from_le_bytes(*self.bytes[start..].first_chunk().expect("it is padded"));
        term(mix(0, letters & u64::MAX >> (64 - 8 * stem)), stem as u64)
    }
}

fn mix(hash: u64, value: u64) -> u64 {
    let product = (hash.rotate_left(26) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    product ^ product >> 32
}

fn term(hash: u64, sort: u64) -> u64 {
    hash & !SORT_BITS | sort
}

/// Passes each term of `text` to `take`. If that returns false for a word, no pair or name is made with the word.
#[inline(always)]
pub fn each_term(text: &str, mut take: impl FnMut(u64) -> bool) {
    let mut text = text.trim_ascii();
    // The word before, and the hash and the number of the words of the open name, as long as `take` has wanted them.
    let (mut before, mut name) = (None, Some((0, 0)));
    while !text.is_empty() {
        let mut len = text.floor_char_boundary(WINDOW);
        let window = Window::of(&text[..len]);
        let mut starts = window.starts_word;
        // The last word may go on, so the next window starts with it.
        if len < text.len() && starts > 1 {
            len = starts.ilog2() as usize;
            starts ^= 1 << len;
        }
        while starts != 0 {
            let start = starts.trailing_zeros() as usize;
            starts &= starts - 1;
            let end = start + 1 + ((window.starts_word | !window.in_word) >> (start + 1)).trailing_zeros() as usize;
            let word = Some(window.word(text, start, end)).filter(|&word| take(word));
            if let Some((first, second)) = std::mem::replace(&mut before, word).zip(word) {
                take(term(mix(first, second), PAIR));
            }
            name = name.zip(word).map(|((hash, words), word): ((u64, usize), _)| (mix(hash, word), words + 1));
            if (window.ends_name >> end).trailing_zeros() < (window.starts_word >> end).trailing_zeros()
                && let Some((hash, 2..)) = name.replace((0, 0))
            {
                take(term(hash, NAME));
            }
        }
        text = &text[len..];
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
    fn a_term_is_the_same_wherever_it_stands() {
        const TEXT: &str = "readHTTPHeaders_2 größe 冷却";
        assert!((0..140).all(|blanks| terms(&format!("{}{TEXT}", " ".repeat(blanks))) == terms(TEXT)));
    }

    #[test]
    fn words_side_by_side_share_all_but_the_whole_name() {
        assert_eq!(terms("glaze weights"), terms("glazeWeight")[..3]);
        assert_eq!(terms("glazeWeight")[3] & SORT_BITS, NAME);
        assert!(terms("冷却")[..3].iter().all(|term| terms("窑炉冷却需要九小时").contains(term)));
    }
}
