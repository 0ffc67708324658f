//! Judges how much a value looks like a secret, whatever it is called.

use super::cursor::{contains, is_among};
use super::escapes::without_numeric_escapes;
use crate::text::runs::run;

/// From the least like a secret to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    /// A placeholder, a variable, a path, a version or a setting.
    Harmless,
    /// Only words, as in `swordfish`. So is most code.
    Words,
    /// A long number, or words with digits, as in `hunter2`.
    Numbered,
    /// What a generator makes.
    Random,
}

/// Settings, types and keywords.
#[rustfmt::skip]
const PLAIN_WORDS: &[&str] = &[
    "true", "false", "null", "none", "undefined", "nullptr", "enabled", "disabled", "enable", "disable", "required",
    "optional", "auto", "default", "always", "never", "unset", "empty", "missing", "invalid", "unknown", "expired",
    "prompt", "stdin", "string", "boolean", "bool", "number", "object", "bytes", "text", "varchar", "integer", "await",
    "async", "yield", "return", "typeof", "void", "function", "lambda", "this", "self",
];

/// A value of words with one of these among them stands in for a secret.
#[rustfmt::skip]
const PLACEHOLDER_WORDS: &[&str] = &[
    "your", "here", "example", "placeholder", "redacted", "hidden", "masked", "filtered", "insert", "replace", "todo",
];

/// The digits after these are part of a name, as in `base64`.
#[rustfmt::skip]
const SIZED_WORDS: &[&str] = &[
    "base", "utf", "sha", "md", "int", "uint", "float", "bytes", "aes", "rsa", "oauth", "ipv", "u", "i", "f", "v", "x",
];

/// Runs of digits, and the words of a name in any of the usual styles: `parseHTTPHeader2` has four.
pub fn pieces(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_small = |byte: u8| byte.is_ascii_lowercase() || !byte.is_ascii();
    std::iter::from_fn(move || {
        text = &text[run(text, |byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())..];
        let capitals = run(text, |byte| byte.is_ascii_uppercase());
        let len = match (capitals, run(&text[capitals..], is_small)) {
            (0, 0) => run(text, |byte| byte.is_ascii_digit()),
            (2.., 1..) => capitals - 1,
            (_, small) => capitals + small,
        };
        text.split_off(..len).filter(|piece| !piece.is_empty())
    })
}

fn is_number(text: &[u8]) -> bool {
    text.iter().all(u8::is_ascii_digit)
}

/// Whether a piece could be spoken.
fn is_word(piece: &[u8]) -> bool {
    let consonants = piece.split(|byte| b"aeiouy".contains(&byte.to_ascii_lowercase())).map(<[u8]>::len).max();
    !piece.is_ascii() || ((3..=20).contains(&piece.len()) && consonants < Some(piece.len().min(5)))
}

/// Whether too little of `text` is words for a person to have written it.
pub fn is_random(text: &[u8]) -> bool {
    let (mut count, mut size, mut numbers, mut fragments, mut in_words) = (0, 0, 0, 0, 0);
    for piece in pieces(text) {
        (count, size) = (count + 1, size + piece.len());
        numbers += usize::from(is_number(piece));
        fragments += usize::from(piece.len() <= 2 && !is_number(piece));
        in_words += if is_word(piece) { piece.len() } else { 0 };
    }
    let longest_run = text.split(|byte| !byte.is_ascii_alphanumeric()).map(<[u8]>::len).max().unwrap_or(0);
    let has_both_cases = text.iter().any(u8::is_ascii_uppercase) && text.iter().any(u8::is_ascii_lowercase);
    // The short names of minified code have other signs between them.
    let has_password_signs = text.iter().all(|byte| byte.is_ascii_alphanumeric() || b"!@#%^*_+-".contains(byte))
        && text.iter().any(|byte| b"!@#%^*".contains(byte));
    let signs_of_chance = [
        5 * in_words < 3 * size && longest_run >= if numbers >= 2 { 6 } else { 16 },
        2 * size < 5 * count && longest_run >= 10,
        numbers >= 3 && 6 * numbers >= size && longest_run >= 6,
        !has_both_cases && numbers >= 2 && longest_run >= 16,
        has_both_cases && fragments >= 4 && 3 * fragments >= count && longest_run >= 12,
        has_both_cases && fragments + numbers >= 3 && has_password_signs && size >= 10,
    ];
    size >= 8 && numbers < count && signs_of_chance.contains(&true)
}

/// Whether `value` has a variable in it, or is what something else has put in the place of a secret.
pub fn is_placeholder(value: &[u8]) -> bool {
    let is_plain = !is_random(value);
    let name = |rest: &[u8]| is_plain && rest.first().is_some_and(|&byte| !byte.is_ascii_digit());
    let is_so = match value {
        [b'$' | b'%', rest @ ..] if name(rest) || rest.len() < 3 => true,
        [b'[', .., b']'] | [b'<', .., b'>'] | [b'{', .., b'}'] => is_plain,
        [first, rest @ ..] => b"xX*#.0".contains(first) && rest.iter().all(|byte| byte == first || *byte == b'-'),
        [] => true,
    };
    let has_any = |parts: &[&str]| parts.iter().any(|part| contains(value, part));
    is_so
        || (has_any(&["${", "$(", "{{", "#{"]) && has_any(&["}", ")"]))
        || has_any(&["***", "[redacted]"])
        || (is_plain && has_any(&["{", "$(", "<%", "%s", "%(", "...", "…", "xxx", "XXX", "•"]))
        || (is_plain && pieces(value).any(|piece| is_among(piece, PLACEHOLDER_WORDS)))
}

fn is_path(value: &[u8], is_random: bool) -> bool {
    // Base64 has slashes too.
    let is_base64 = value.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte));
    let is_rooted = matches!(value, [b'/', ..] | [b'.' | b'~', b'/' | b'\\' | b'.', ..] | [_, b':', b'\\' | b'/', ..]);
    contains(value, "://") || if is_random { is_rooted && !is_base64 } else { value.contains(&b'/') || is_rooted }
}

fn is_version(value: &[u8]) -> bool {
    let number = &value[run(value, |byte| b"^~<>=v ".contains(&byte))..];
    let major = run(number, |byte| byte.is_ascii_digit());
    (1..=4).contains(&major) && matches!(number[major..], [b'.' | b':', b'0'..=b'9' | b'x', ..]) && value.len() < 32
}

impl Look {
    pub fn of(value: &[u8]) -> Self {
        let value = &without_numeric_escapes(value)[..];
        let is_constant = value.len() <= 22 && matches!(value, [b'0', b'x', ..] | [b'-', b'0', b'x', ..]);
        let is_random = is_random(value);
        let is_binary = value.iter().any(u8::is_ascii_control);
        if value.len() < 4
            || is_constant
            || is_binary
            || is_placeholder(value)
            || is_path(value, is_random)
            || is_version(value)
        {
            return Self::Harmless;
        }
        if is_random {
            return Self::Random;
        }
        let is_variable = value.contains(&b'_') && !value.iter().any(u8::is_ascii_lowercase);
        let is_short_number = is_number(value.strip_prefix(b"-").unwrap_or(value)) && value.len() < 6;
        if is_variable || is_short_number || is_among(value, PLAIN_WORDS) || pieces(value).next().is_none() {
            return Self::Harmless;
        }
        let mut with_previous = pieces(value).zip([&b""[..]].into_iter().chain(pieces(value)));
        let has_number = with_previous.any(|(piece, previous)| is_number(piece) && !is_among(previous, SIZED_WORDS));
        if has_number { Self::Numbered } else { Self::Words }
    }
}

/// Whether `text` is a label or a message, as against a passphrase.
pub fn is_prose(text: &[u8]) -> bool {
    #[rustfmt::skip]
    const SMALL_WORDS: &[&str] = &[
        "a", "an", "the", "is", "are", "be", "was", "must", "should", "can", "cannot", "not", "no", "of", "to", "for",
        "in", "on", "or", "and", "with", "by", "at", "if", "password", "token", "secret", "key",
    ];
    let text = &without_numeric_escapes(text)[..];
    let is_sentence_case = text.first().is_some_and(|byte| byte.is_ascii_uppercase() || !byte.is_ascii());
    let is_lettered =
        text.iter().all(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii() || b" .,:?'-".contains(byte));
    let has_inner_capital = text.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let has_small_word =
        text.contains(&b' ') && text.split(|&byte| byte == b' ').any(|word| is_among(word, SMALL_WORDS));
    has_small_word
        || (!text.is_ascii() && text.contains(&b' '))
        || (is_sentence_case && is_lettered && !has_inner_capital)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearly_all_generated_values_of_each_usual_alphabet_are_random() {
        let digits = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+/";
        let mut state = 1u64;
        for (radix, len, least) in [(16, 32, 999), (36, 20, 950), (62, 16, 950), (62, 32, 995), (64, 40, 995)] {
            let mut digit = |_| {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                digits[(state >> 33) as usize % radix]
            };
            let random =
                (0..1000).filter(|_| Look::of(&Vec::from_iter((0..len).map(&mut digit))) == Look::Random).count();
            assert!(random >= least, "{random} of 1000, with {len} digits in base {radix}");
        }
    }
}
