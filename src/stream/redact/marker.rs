//! Writes the marker in the place of a secret, so that JSON stays valid.

use super::cursor::run_back;
use crate::text::runs::run;
use std::ops::Range;

const MARKER: &str = "[redacted]";

/// The most bytes of a number that go with a secret that is a part of it.
const MAX_NUMBER_BYTES: usize = 64;

#[derive(Clone, Default)]
pub struct Writer {
    /// Whether the text is expected to be JSON. In any other, a number is only quoted after a key in quotes.
    pub expects_json: bool,
    is_in_string: bool,
    is_escaped: bool,
}

impl Writer {
    /// Adds `text`, which has no secret, to `finished`.
    pub fn copy(&mut self, text: &str, finished: &mut String) {
        finished.push_str(text);
        // No string of JSON goes on past its line.
        let line_start = memchr::memrchr(b'\n', text.as_bytes());
        if line_start.is_some() {
            (self.is_in_string, self.is_escaped) = (false, false);
        }
        for byte in text[line_start.unwrap_or(0)..].bytes() {
            self.is_in_string ^= byte == b'"' && !self.is_escaped;
            self.is_escaped = byte == b'\\' && !self.is_escaped;
        }
    }

    /// Adds `text` from `from` on to `finished`, up to and with a marker for `secret`. Returns where that ends.
    pub fn replace(&mut self, text: &str, from: usize, secret: Range<usize>, finished: &mut String) -> usize {
        let bytes = text.as_bytes();
        let is_in_number = |byte: u8| byte.is_ascii_digit() || b"+-.eE".contains(&byte);
        let digits_before =
            run_back(&bytes[from.max(secret.start.saturating_sub(MAX_NUMBER_BYTES))..secret.start], is_in_number);
        let number_start = secret.start - digits_before;
        let number_end =
            number_start + run(&bytes[number_start..bytes.len().min(secret.end + MAX_NUMBER_BYTES)], is_in_number);
        self.copy(&text[from..number_start], finished);

        let ends_value = bytes.get(number_end).is_none_or(|next| b",}] \t\r\n".contains(next));
        let quote = match bytes[..number_start].trim_ascii_end() {
            _ if number_end < secret.end || !ends_value => "",
            [.., b'\\', b'"', b':'] if self.is_in_string => "\\\"",
            _ if self.is_in_string => "",
            [.., b'"', b':'] => "\"",
            [] | [.., b':' | b'[' | b','] if self.expects_json => "\"",
            _ => "",
        };
        if !quote.is_empty() {
            finished.extend([quote, MARKER, quote]);
            return number_end;
        }
        self.copy(&text[number_start..secret.start], finished);
        // A value can start or end in the middle of an escape, and half of one is not valid.
        if std::mem::take(&mut self.is_escaped) && self.is_in_string && finished.ends_with('\\') {
            finished.pop();
        }
        finished.push_str(MARKER);
        let ends_in_escape = run_back(&bytes[secret.clone()], |byte| byte == b'\\') % 2 == 1;
        secret.end + usize::from(ends_in_escape && bytes.get(secret.end) == Some(&b'\\'))
    }
}
