//! Splits a text into words, also inside names such as `readHTTPHeader` and `read_header`.

use crate::text::runs::{WINDOW, mask, window_of};

/// The classes of the characters in a part of a text, as masks with a bit for each byte.
struct Classes {
    small: u64,
    capital: u64,
    digit: u64,
    /// The characters of a script with few spaces, each of which counts as a word.
    syllable: u64,
    /// What stands between two words of one name.
    joiner: u64,
    /// The first byte of each character.
    first_byte: u64,
}

impl Classes {
    fn of(part: &str) -> Self {
        let window = &window_of(part.as_bytes());
        let mut classes = Self {
            small: mask(window, b'a', b'z'),
            capital: mask(window, b'A', b'Z'),
            digit: mask(window, b'0', b'9'),
            syllable: 0,
            joiner: mask(window, b'_', b'_') | mask(window, b'-', b'-'),
            first_byte: !mask(window, 0x80, 0xBF),
        };
        for at in bits(mask(window, 0xC0, 0xFF)) {
            part[at..].chars().take(1).for_each(|character| classes.add(character, at));
        }
        classes
    }

    /// Classes a `character` that is not in ASCII, and starts at `at`.
    fn add(&mut self, character: char, at: usize) {
        let class = match character {
            // Signs and the lines of boxes are common, and slow to look up.
            '\u{A0}' | '\u{2000}'..='\u{2BFF}' => return,
            _ if !character.is_alphanumeric() => return,
            // Thai, Lao, Tibetan, Myanmar and Khmer, and the scripts of China, Japan and Korea.
            '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{2E80}'..='\u{D7FF}' => &mut self.syllable,
            _ if character.is_uppercase() => &mut self.capital,
            _ => &mut self.small,
        };
        *class |= ((1 << character.len_utf8()) - 1) << at;
    }

    fn in_word(&self) -> u64 {
        self.small | self.capital | self.digit | self.syllable
    }

    fn word_starts(&self) -> u64 {
        let Self { small, capital, digit, syllable, first_byte, .. } = *self;
        let first_of = |class: u64| class & !(class << 1);
        // The last capital of `HTTPServer` starts a word, but that of `URLs` does not.
        let before_smalls = capital & small >> 1 & small >> 2;
        first_byte
            & (first_of(capital) | before_smalls | first_of(small) & !(capital << 1) | first_of(digit) | syllable)
    }
}

/// The index of each bit that is set in `mask`.
fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(at)
    })
}

/// Passes each word of `text` to `take`, and whether it is the last of its name.
#[inline(always)]
pub fn each_word(text: &str, mut take: impl FnMut(&str, bool)) {
    let mut rest = text.trim_ascii();
    while !rest.is_empty() {
        // The last bit stays clear, so that every word and every name has an end.
        let mut len = rest.floor_char_boundary(WINDOW - 1);
        let classes = Classes::of(&rest[..len]);
        let all_starts = classes.word_starts();
        let word_ends = all_starts | !classes.in_word();
        let name_ends = !(classes.in_word() | classes.joiner);
        // The last word may go on, so the next part starts with it.
        let mut starts = all_starts;
        if len < rest.len() && starts > 1 {
            len = starts.ilog2() as usize;
            starts ^= 1 << len;
        }
        for start in bits(starts) {
            let end = start + 1 + (word_ends >> (start + 1)).trailing_zeros() as usize;
            take(&rest[start..end], (name_ends >> end).trailing_zeros() < (all_starts >> end).trailing_zeros());
        }
        rest = &rest[len..];
    }
}
