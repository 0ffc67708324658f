//! Hashes that tell which lines look alike.

use crate::text::hash::hash;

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
    start_of(text).split(|&byte| byte <= b' ').filter(|word| is_plain(word))
}

fn is_plain(word: &[u8]) -> bool {
    let letters = match word {
        [] => return false,
        [letters @ .., b':' | b',' | b'.'] => letters,
        letters => letters,
    };
    let mut after_capitals = letters.iter().skip_while(|byte| byte.is_ascii_uppercase());
    after_capitals.all(|byte| byte.is_ascii_lowercase() || !byte.is_ascii())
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
