//! A place in a text, with the means to read the words and the quoted strings that secrets are made of.
//!
//! Neither takes in a quote that could close a string of JSON, or a part of an escape, so redacting leaves JSON valid.

use crate::text::escapes::{Escaped, escape_at};
use crate::text::runs::run;

/// How much of the text before a place is looked at.
pub const BEHIND: usize = 256;

/// How much of a value is looked at to judge it. Only a secret is read further, so the time stays linear.
pub const SAMPLE: usize = 96;

pub fn is_in_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// How many bytes at the end of `text` are part of something.
pub fn run_back(text: &[u8], is_part: impl Fn(u8) -> bool) -> usize {
    text.iter().rev().take_while(|&&byte| is_part(byte)).count()
}

pub fn contains(text: &[u8], part: &str) -> bool {
    let part = part.as_bytes();
    memchr::memchr_iter(part[0], text).any(|at| text[at..].starts_with(part))
}

/// Whether `word` is one of `words`, in any case.
pub fn is_among(word: &[u8], words: &[&str]) -> bool {
    words.iter().any(|other| word.eq_ignore_ascii_case(other.as_bytes()))
}

/// Whether `text` starts as what comes after a string in JSON does.
fn follows_string(text: &[u8]) -> bool {
    matches!(text.trim_ascii_start(), [b',' | b'}' | b']' | b':', ..])
}

/// The ways in which a terminal's escape is written, after any backslashes.
const ESCAPES: [&str; 7] = ["\x1B[", "u001b[", "u001B[", "x1b[", "x1B[", "033[", "e["];

/// The size of the sequence for a colour that starts `text`, or 0.
fn colour_len(text: &[u8]) -> usize {
    let backslashes = run(text, |byte| byte == b'\\');
    let spellings = if backslashes == 0 { &ESCAPES[..1] } else { &ESCAPES[1..] };
    let Some(rest) = spellings.iter().find_map(|escape| text[backslashes..].strip_prefix(escape.as_bytes())) else {
        return 0;
    };
    let numbers = run(rest, |byte| byte.is_ascii_digit() || byte == b';');
    if matches!(rest.get(numbers), Some(b'm' | b'K')) { text.len() - rest.len() + numbers + 1 } else { 0 }
}

/// The start and the end of the last sequence for a colour in `text`.
pub fn last_colour(text: &[u8]) -> Option<(usize, usize)> {
    let escape = memchr::memrchr2(b'\\', b'\x1B', text)?;
    let len = Some(colour_len(&text[escape..])).filter(|&len| len > 0)?;
    Some((escape - run_back(&text[..escape], |byte| byte == b'\\'), escape + len))
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// All that may be looked at.
    pub text: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn rest(self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub fn peek(self) -> Option<u8> {
        self.rest().first().copied()
    }

    pub fn after(self, len: usize) -> Self {
        Self { at: self.at + len, ..self }
    }

    /// The same place, in a text that ends after a [`SAMPLE`].
    pub fn sampled(self) -> Self {
        Self { text: &self.text[..self.text.len().min(self.at + SAMPLE)], ..self }
    }

    /// What comes before it in its line. A line can also start inside a string, after `\n`.
    pub fn line_before(self) -> &'a [u8] {
        let before = &self.text[self.at.saturating_sub(BEHIND)..self.at];
        let mut breaks = memchr::memchr3_iter(b'\n', b'\r', b'\\', before).rev().filter_map(|at| match before[at..] {
            [b'\\', b'n', ..] => Some(at + 2),
            [b'\\', ..] => None,
            _ => Some(at + 1),
        });
        &before[breaks.next().unwrap_or(0)..]
    }

    /// Whether no word goes on through this place. An escape in a string or a URL, and a colour, end with a letter.
    pub fn starts_word(self) -> bool {
        match self.text[..self.at] {
            [.., b'\\', b'n' | b'r' | b't'] | [.., b'0'..=b'9' | b'[', b'm'] => true,
            [.., b'%', _, _] | [.., b'\\', b'u', _, _, _, _] => true,
            [.., last] => !last.is_ascii_alphanumeric(),
            [] => true,
        }
    }

    /// Whether only blanks or a comment are left of the line.
    pub fn ends_line(mut self) -> bool {
        self.skip_colours();
        let has_blank = self.skip_blanks() > 0;
        match self.rest() {
            [] | [b'\n' | b'\r', ..] | [b'\\', b'n' | b'r', ..] => true,
            rest => has_blank && rest[0] == b'#',
        }
    }

    pub fn take(&mut self, wanted: &str) -> bool {
        let is_there = self.rest().starts_with(wanted.as_bytes());
        self.at += if is_there { wanted.len() } else { 0 };
        is_there
    }

    /// Passes over up to a [`SAMPLE`] of bytes that are part of something.
    pub fn take_while(&mut self, is_part: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.sampled().rest();
        let taken = &rest[..run(rest, is_part)];
        self.at += taken.len();
        taken
    }

    pub fn skip_blanks(&mut self) -> usize {
        self.take_while(|byte| matches!(byte, b' ' | b'\t')).len()
    }

    /// Passes over sequences that set a colour. Cleaning does not reach those that are escaped in a string.
    pub fn skip_colours(&mut self) {
        while let len @ 1.. = colour_len(self.sampled().rest()) {
            self.at += len;
        }
    }

    /// Passes over a `sign`, which may be escaped.
    pub fn take_sign(&mut self, sign: u8) -> bool {
        // In a string that is inside another, the backslash of an escape is escaped too.
        let backslashes = run(self.sampled().rest(), |byte| byte == b'\\').saturating_sub(1);
        let len = match escape_at(&self.rest()[backslashes..]) {
            Some((escaped, len)) if escaped == Escaped::Byte(sign) => backslashes + len,
            _ => usize::from(self.peek() == Some(sign)),
        };
        self.at += len;
        len > 0
    }

    /// Passes over a quote, and returns it as it is spelt.
    pub fn take_quote(&mut self) -> Option<&'a [u8]> {
        let start = self.at;
        b"\"'`".iter().any(|&quote| self.take_sign(quote)).then(|| &self.text[start..self.at])
    }

    /// All up to a blank, a quote, an escape of one of those, a closing tag or one of the `stops`.
    pub fn word(self, stops: &[u8]) -> &'a [u8] {
        let (rest, mut len) = (self.rest(), 0);
        loop {
            len += match rest[len..] {
                [] | [..=b' ', ..] | [b'<', b'/', ..] => break,
                [first, ..] if stops.contains(&first) => break,
                // A quote in the middle of a word is part of it, unless it opens a value or closes a string.
                [quote @ (b'"' | b'\'' | b'`'), next, ..] if len > 0 && next.is_ascii_alphanumeric() => {
                    if rest[len - 1] == b'=' || (quote == b'"' && self.line_before().contains(&quote)) {
                        break;
                    }
                    2
                }
                [b'"' | b'\'' | b'`', ..] => break,
                [b'\\', ..] if colour_len(&rest[len..rest.len().min(len + SAMPLE)]) > 0 => break,
                [b'\\', ..] => {
                    let backslashes = run(&rest[len..], |byte| byte == b'\\');
                    match rest[len + backslashes..] {
                        [] | [..=b' ' | b'"' | b'\'' | b'n' | b'r' | b't', ..] | [b'u', b'0', b'0', b'1', ..] => break,
                        _ => backslashes,
                    }
                }
                _ => 1,
            };
        }
        &rest[..len]
    }

    /// All up to the closing `quote`, if that is in this line or the text stops first.
    pub fn quoted(self, quote: &[u8]) -> Option<&'a [u8]> {
        let (rest, mut len) = (self.rest(), 0);
        let depth = run(quote, |byte| byte == b'\\');
        loop {
            let backslashes = run(&rest[len..], |byte| byte == b'\\');
            let next = &rest[len + backslashes..];
            // Each string around this one doubles the backslashes that are part of its text.
            if next.starts_with(&quote[depth..]) && backslashes % (2 * depth + 2) == depth {
                return Some(&rest[..len + backslashes - depth]);
            }
            match next {
                [] => return (!rest.contains(&b'"')).then_some(&rest[..len]),
                [b'\n', ..] => return None,
                // This closes a string that the quote is only a part of.
                [b'"', after @ ..] if backslashes.is_multiple_of(2) && (depth > 0 || follows_string(after)) => {
                    return None;
                }
                _ => {}
            }
            len += backslashes + 1;
        }
    }
}
