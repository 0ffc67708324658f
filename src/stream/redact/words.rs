//! Measures the words and the quoted strings that secrets are made of.
//!
//! None takes in a quote that could close a string in JSON, or a part of an escape, so redacting leaves JSON valid.

use crate::text::runs::run;
use std::ops::Range;

pub fn is_in_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

pub fn token(text: &[u8]) -> usize {
    run(text, is_in_token)
}

/// All up to a blank, a quote, or an escape of one of those.
pub fn word(text: &[u8]) -> usize {
    word_before(text, b' ')
}

/// The same, or up to a `stop`.
pub fn word_before(text: &[u8], stop: u8) -> usize {
    let mut len = 0;
    loop {
        len += match text[len..] {
            [first, ..] if first == stop => return len,
            [b'\'' | b'`', next, ..] if len > 0 && next.is_ascii_alphanumeric() => 2,
            [] | [..=b' ' | b'"' | b'\'' | b'`', ..] | [b'\\'] | [b'\\', ..=b' ' | b'"' | b'n' | b'r' | b't', ..] => {
                return len;
            }
            [b'\\', ..] => 2,
            _ => 1,
        }
    }
}

/// The size of the quote that starts `text`, which may be escaped.
pub fn quote_len(text: &[u8]) -> usize {
    match text {
        [b'"' | b'\'' | b'`', ..] => 1,
        [b'\\', b'"', ..] => 2,
        _ => 0,
    }
}

/// Whether `text` starts with a variable, or with what something else has put in the place of a secret.
pub fn is_placeholder(text: &[u8]) -> bool {
    let is_closed = |closer: u8| text[..word(&text[..text.len().min(64)])].contains(&closer);
    match text {
        [b'$', b'{' | b'(', ..]
        | [b'\\', b'$', b'{', ..]
        | [b'{', b'{', ..]
        | [b'*', b'*', b'*', ..]
        | [b'%', b's', ..] => true,
        [b'$', name @ ..] => {
            let name = &name[..run(name, |byte| byte.is_ascii_alphanumeric() || byte == b'_')];
            let is_like_name =
                !name.iter().any(u8::is_ascii_lowercase) || name.iter().all(|byte| !byte.is_ascii_digit());
            !name.is_empty() && !name[0].is_ascii_digit() && is_like_name
        }
        [b'[', ..] => is_closed(b']'),
        [b'<', ..] => is_closed(b'>'),
        [b'{', ..] => is_closed(b'}'),
        _ => false,
    }
}

/// What is between the quote that starts `text` and the same one later in its line.
pub fn quoted(text: &[u8]) -> Option<Range<usize>> {
    let (quote, rest) = text.split_at(quote_len(text));
    // What follows so is after the end of a string.
    let mut len = (!quote.is_empty() && !b",}]:".contains(rest.first()?)).then_some(0)?;
    while !rest[len..].starts_with(quote) {
        len += match rest[len..] {
            // The stream has stopped in it, unless the quote is only part of some string in JSON.
            [] if !rest.contains(&b'"') => break,
            [] | [b'\n', ..] => return None,
            [b'"', ..] if quote.len() == 2 => return None,
            [b'"', b',' | b'}' | b']' | b':', ..] => return None,
            [b'\\', next, ..] if next != b'\n' => 2,
            _ => 1,
        };
    }
    Some(quote.len()..quote.len() + len)
}
