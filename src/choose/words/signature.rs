//! Hashes that tell which lines look alike.

use crate::text::hash::hash;
use crate::text::runs::{WINDOW, mask, run, window_of};
use std::num::NonZero;

/// The most bytes of a text that are looked at.
const MAX_BYTES: usize = 512;

fn start_of(text: &str) -> &[u8] {
    &text.as_bytes()[..text.len().min(MAX_BYTES)]
}

/// A hash of the first plain words in `text`. Lines that differ only in numbers, paths and names share it.
pub fn signature(text: &str, max_words: usize) -> u64 {
    plain_words(text).take(max_words).fold(1, hash)
}

/// The words of `text` that have only letters, no capital after a small one, and at most one mark at their end.
pub fn plain_words(text: &str) -> impl Iterator<Item = &[u8]> {
    let mut rest = start_of(text);
    let mut part = &rest[..0];
    let mut words = Words::default();
    std::iter::from_fn(move || {
        while words.plain_ends == 0 && !rest.is_empty() {
            let len;
            (words, len) = Words::at_start(rest);
            (part, rest) = rest.split_at(len);
        }
        let last = NonZero::new(words.plain_ends)?.trailing_zeros();
        words.plain_ends &= words.plain_ends - 1;
        let len = (words.in_word << (u64::BITS - 1 - last)).leading_ones();
        Some(&part[(last + 1 - len) as usize..=last as usize])
    })
}

/// The words in a part of a text, as masks with a bit for each byte.
#[derive(Default)]
struct Words {
    in_word: u64,
    /// The last byte of each plain word.
    plain_ends: u64,
}

impl Words {
    /// The whole words at the start of `text`, and the size of the part that has them.
    fn at_start(text: &[u8]) -> (Self, usize) {
        let window = &window_of(text);
        let in_word = !mask(window, 0, b' ');
        if in_word == u64::MAX {
            return (Self::default(), run(text, |byte| byte > b' '));
        }
        let small = mask(window, b'a', b'z') | mask(window, 0x80, 0xFF);
        let leading_capital = mask(window, b'A', b'Z') & !(small << 1);
        let ends = in_word & !(in_word >> 1);
        let last_mark = ends & (mask(window, b':', b':') | mask(window, b',', b',') | mask(window, b'.', b'.'));
        let other = in_word & !(small | leading_capital | last_mark);
        // Adding sends a carry from each other byte to the end of its word.
        let spoilt = (in_word.wrapping_add(other) ^ in_word) | other;
        // A word that reaches the edge may go on, so the next part starts with it.
        let torn = if text.len() > WINDOW { in_word.leading_ones() as usize } else { 0 };
        (Self { in_word, plain_ends: ends & !spoilt & u64::MAX >> torn }, text.len().min(WINDOW) - torn)
    }
}

/// A finer hash, of every word that has no digit. Lines that differ only in their numbers share it.
pub fn wording(text: &str) -> u64 {
    let words = start_of(text).split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty() && !word.iter().any(u8::is_ascii_digit)).fold(2, hash)
}

#[cfg(test)]
mod tests {
    use super::wording;

    fn signature(text: &str) -> u64 {
        super::signature(text, 10)
    }

    #[test]
    fn names_change_the_wording_and_not_the_signature() {
        let lines = [
            "a.ts(1,2): error: 'pot' is unused",
            "lib/b.ts(30,4): error: 'lid' is unused",
            "a.ts(7,9): error: 'pot' is unused",
        ];
        assert_eq!(
            lines.map(|line| (signature(line) == signature(lines[0]), wording(line) == wording(lines[0]))),
            [(true, true), (true, false), (true, true)]
        );
        assert!((0..200).all(|len| signature(&format!("cannot open {}/x for myJob today.", "a".repeat(len)))
            == signature("cannot open for today.")));
        assert_ne!(signature("step 9 passed"), signature("step 9 stalled"));
    }
}
