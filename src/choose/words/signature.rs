//! Hashes that tell which lines look alike.

use crate::text::hash::fnv;
use crate::text::runs::{run_len, within};
use wide::u8x16;

/// The most bytes of a text that are looked at.
const MAX_BYTES: usize = 512;

/// Words are found in this many bytes at a time, with one bit for each byte.
const WINDOW: usize = u64::BITS as usize;

/// A hash of the first plain words in `text`. Lines that differ only in numbers, paths and names share it.
pub fn signature(text: &str, max_words: usize) -> u32 {
    signature_and_words(text, max_words).0
}

/// The same, and how many words that was.
pub fn signature_and_words(text: &str, max_words: usize) -> (u32, usize) {
    let (mut rest, mut hash, mut words) = (&text.as_bytes()[..text.len().min(MAX_BYTES)], 1u64, 0);
    while !rest.is_empty() {
        // Eight bytes can be read from the start of any word in the window.
        let (padded, len) = (rest.len() < WINDOW + 8, rest.len().min(WINDOW));
        let mut copy = [b' '; WINDOW + 8];
        if padded {
            copy[..len].copy_from_slice(&rest[..len]);
        }
        let window = rest.first_chunk().unwrap_or(&copy);
        let (in_word, mut plain_ends) = find_words(window);
        if in_word == u64::MAX {
            rest = &rest[run_len(rest, |block| !within(block, 0, b' '))..];
            continue;
        }
        // A word that reaches the edge may go on, so the next window starts with it.
        let torn = if len < rest.len() { in_word.leading_ones() as usize } else { 0 };
        plain_ends &= u64::MAX >> torn;
        while plain_ends != 0 {
            let end = plain_ends.trailing_zeros();
            let word_len = (in_word << (63 - end)).leading_ones();
            let letters =
                window[(end + 1 - word_len) as usize..].first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes));
            hash = (hash.rotate_left(23) ^ letters << (64 - 8 * word_len.min(8))).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            (plain_ends, words) = (plain_ends & (plain_ends - 1), words + 1);
            if words == max_words {
                return ((hash >> 32) as u32, words);
            }
        }
        rest = &rest[len - torn..];
    }
    ((hash >> 32) as u32, words)
}

/// The bytes of `window` that are in a word, and the last byte of each plain word. A plain word has only letters, no
/// capital after a small one, and at most one mark of punctuation at its end. Both are masks, with a bit for each byte.
fn find_words(window: &[u8]) -> (u64, u64) {
    let [mut blank, mut small, mut capital, mut punctuation] = [0u64; 4];
    for (index, &block) in window[..WINDOW].as_chunks::<16>().0.iter().enumerate() {
        let block = u8x16::from_array(block);
        let within = |low: u8, high: u8| within(block, low, high);
        let bits = |found: u8x16| u64::from(found.to_bitmask()) << (16 * index);
        blank |= bits(within(0, b' '));
        small |= bits(within(b'a', b'z') | within(0x80, 0xFF));
        capital |= bits(within(b'A', b'Z'));
        punctuation |= bits(within(b':', b':') | within(b',', b',') | within(b'.', b'.'));
    }
    let in_word = !blank;
    let ends = in_word & !(in_word >> 1);
    let unplain = in_word & !(small | (capital & !(small << 1)) | (punctuation & ends));
    // Adding sends a carry from each such byte to the end of its word.
    let spoilt = (in_word.wrapping_add(unplain) ^ in_word) | unplain;
    (in_word, ends & !spoilt)
}

/// A finer hash, of every word that has no digit. Lines that differ only in their numbers share it.
pub fn wording(text: &str) -> u32 {
    let words =
        text.as_bytes()[..text.len().min(MAX_BYTES)].split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
    let words = words.filter(|word| !word.is_empty() && !word.iter().any(u8::is_ascii_digit));
    words.fold(2, |hash, word| fnv(hash.wrapping_add(1), word.iter().copied()))
}

#[cfg(test)]
mod tests {
    use super::wording;

    fn signature(text: &str) -> u32 {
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
