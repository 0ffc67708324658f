//! Splits a text into its terms: words, pairs of words that stand together, and whole names such as `maxInputBytes`.
//!
//! A term is known by a hash, which is the same whatever its case and its ending.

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
    /// A character of a script that puts no space between its words, or joins particles to them. Each counts as a word.
    Syllable,
    /// It stands between the words of one name.
    Joiner,
    Other,
}

/// The class and the size of the character at this offset of `text`.
#[inline(always)]
fn class_at(text: &str, at: usize) -> (Class, usize) {
    match text.as_bytes().get(at) {
        Some(b'a'..=b'z') => (Class::Small, 1),
        Some(b'A'..=b'Z') => (Class::Capital, 1),
        Some(b'0'..=b'9') => (Class::Digit, 1),
        Some(b'_' | b'-') => (Class::Joiner, 1),
        Some(0x80..) => text[at..].chars().next().map_or((Class::Other, 1), |wide| (class_of(wide), wide.len_utf8())),
        _ => (Class::Other, 1),
    }
}

fn class_of(wide: char) -> Class {
    match wide {
        _ if !wide.is_alphanumeric() => Class::Other,
        // Thai, Lao, Tibetan, Myanmar and Khmer, and then the scripts of China, Japan and Korea.
        '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{2E80}'..='\u{D7FF}' | '\u{20000}'.. => Class::Syllable,
        _ if wide.is_uppercase() => Class::Capital,
        _ => Class::Small,
    }
}

/// The end of the word whose first character has this `class` and lies between `start` and `end`.
#[inline(always)]
fn word_end(text: &str, class: Class, start: usize, mut end: usize) -> usize {
    let is_title = class == Class::Capital && class_at(text, end).0 == Class::Small;
    let (wanted, mut last) = (if is_title { Class::Small } else { class }, start);
    loop {
        match class_at(text, end) {
            (next, len) if next == wanted && next != Class::Syllable => (last, end) = (end, end + len),
            // The last capital of `HTTPServer` starts the next word, but that of `URLs` does not.
            (Class::Small, len) if wanted == Class::Capital => {
                return if class_at(text, end + len).0 == Class::Small { last } else { end + len };
            }
            _ => return end,
        }
    }
}

fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(26) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

fn term(hash: u64, sort: u64) -> u64 {
    hash & !SORT_BITS | sort
}

/// The size of an ASCII `word` without its ending, so that `copy`, `copies` and `copied` are the same.
#[inline(always)]
fn stem_len(word: &[u8]) -> usize {
    let small = |at: usize| word[at] | 0x20;
    let mut len = word.len();
    if len >= MIN_STEM + 3 && [small(len - 3), small(len - 2), small(len - 1)] == *b"ing" {
        len -= 3;
    } else if len >= MIN_STEM + 2 && [small(len - 2), small(len - 1)] == *b"ed" {
        len -= 2;
    }
    while len > MIN_STEM && (matches!(small(len - 1), b's' | b'e' | b'i' | b'y') || small(len - 1) == small(len - 2)) {
        len -= 1;
    }
    len
}

#[inline(always)]
fn word_term(word: &str, class: Class) -> u64 {
    if class != Class::Digit && word.is_ascii() {
        // Its first eight letters stand for a long word, so that `configure` and `configuration` are the same too.
        let stem = &word.as_bytes()[..stem_len(word.as_bytes()).min(LONG_WORD as usize)];
        let letters = stem.iter().fold(0, |letters, byte| letters << 8 | u64::from(byte | 0x20));
        return term(mix(0, letters), stem.len() as u64);
    }
    let count = word.chars().count();
    let kept = if class == Class::Digit { count } else { (count - 1).clamp(MIN_STEM, MAX_FOREIGN_STEM) };
    let hash = word.chars().take(kept).flat_map(char::to_lowercase).fold(1, |hash, small| mix(hash, small.into()));
    term(hash, LONG_WORD.min(kept as u64))
}

/// Passes each term of `text` to `take`. If that returns false for a word, no pair or name is made with the word.
#[inline(always)]
pub fn each_term(text: &str, mut take: impl FnMut(u64) -> bool) {
    // The word before, and the hash and the number of the words of the open name, as long as `take` has wanted them.
    let (mut before, mut name) = (None, Some((0, 0)));
    let mut at = 0;
    while at <= text.len() {
        let (class, len) = class_at(text, at);
        if matches!(class, Class::Joiner | Class::Other) {
            if class == Class::Other
                && let Some((hash, 2..)) = name.replace((0, 0))
            {
                take(term(hash, NAME));
            }
            at += len;
            continue;
        }
        let end = word_end(text, class, at, at + len);
        let word = Some(word_term(&text[at..end], class)).filter(|&word| take(word));
        if let Some((first, second)) = before.zip(word) {
            take(term(mix(first, second), PAIR));
        }
        name = name.zip(word).map(|((hash, words), word): ((u64, usize), _)| (mix(hash, word), words + 1));
        (before, at) = (word, end);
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
