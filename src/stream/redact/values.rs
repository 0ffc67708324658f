//! Finds the caller's own values, however each of their characters is spelt.
//!
//! The text is searched as it is, and again with its escapes undone. A value can itself hold what looks like an escape,
//! so it is looked for in each of those forms too.

use super::escapes::Unescaped;
use crate::limits::MIN_SECRET_BYTES;
use crate::text::literals::Literals;
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use std::collections::BTreeSet;
use std::ops::Range;

/// A line of a value with several is a secret by itself if it has this many bytes.
const MIN_LINE_BYTES: usize = 8;

/// The longest escape: a character as two of JSON.
const MAX_ESCAPE_BYTES: usize = 12;

/// A value is still found if its escapes make it so many times as long.
pub const MAX_GROWTH: usize = 8;

#[derive(Default)]
pub struct Values {
    forms: Literals,
    /// The forms that are a value itself. The others are base64, whose last digit depends on what follows the value.
    plain_forms: BTreeSet<Vec<u8>>,
}

/// The digits that `value` has in base64 after 0, 1 or 2 other bytes, in the usual alphabet and in that for URLs.
fn in_base64(value: &str) -> impl Iterator<Item = String> {
    (0..3).flat_map(|shift| {
        let bytes = [&[0; 2][..shift], value.as_bytes()].concat();
        // The digits at each edge hold bits of the bytes beside the value.
        let digits = &BASE64_STANDARD_NO_PAD.encode(&bytes)[(4 * shift).div_ceil(3)..4 * bytes.len() / 3];
        let for_urls = digits.contains(['+', '/']).then(|| digits.replace('+', "-").replace('/', "_"));
        // Undoing escapes makes a space of each plus sign.
        let unescaped = digits.contains('+').then(|| digits.replace('+', " "));
        [Some(digits.to_string()), for_urls, unescaped].into_iter().flatten()
    })
}

impl Values {
    pub fn new(values: &[String]) -> Self {
        let values = || values.iter().map(|value| value.trim());
        let lines = values().flat_map(str::lines).map(str::trim).filter(|line| line.len() >= MIN_LINE_BYTES);
        let mut plain_forms = BTreeSet::new();
        for text in values().chain(lines).map(str::as_bytes) {
            if plain_forms.insert(text.to_vec()) {
                let unescaped = Unescaped::levels(text).into_iter().map(|level| level.text);
                plain_forms.extend(unescaped.filter(|form| form.len() >= MIN_SECRET_BYTES));
            }
        }
        let encoded = values().flat_map(in_base64).map(String::into_bytes);
        Self { forms: Literals::new(plain_forms.iter().cloned().chain(encoded)), plain_forms }
    }

    /// The most bytes of text that one of them can take.
    pub fn reach(&self) -> usize {
        MAX_GROWTH * self.forms.longest()
    }

    /// Every place at which `text` has one of them.
    pub fn find_all(&self, text: &[u8]) -> Vec<Range<usize>> {
        self.in_each_level(text, |text, part| {
            let with_last_digit = |found: Range<usize>| {
                let (start, end) = (part.start + found.start, part.start + found.end);
                start..end + if self.plain_forms.contains(&text[start..end]) { 0 } else { last_digit_len(&text[end..]) }
            };
            self.forms.find_all(&text[part.clone()]).map(with_last_digit).collect()
        })
    }

    /// Where one of them starts, if `text` ends inside it after at least `min_bytes`.
    pub fn unfinished_in(&self, text: &[u8], min_bytes: usize) -> Option<usize> {
        let skipped = text.len().saturating_sub(self.reach());
        let found = self.in_each_level(&text[skipped..], |text, part| {
            if part.end < text.len() {
                return Vec::new();
            }
            // The text may end inside an escape, too.
            let escapes = (text.len().saturating_sub(MAX_ESCAPE_BYTES)..text.len()).filter(|&at| {
                matches!(text[at], b'\\' | b'%' | b'&') && !text[at..].iter().any(u8::is_ascii_whitespace)
            });
            let ends = escapes.chain([text.len()]);
            ends.filter_map(|end| Some(self.forms.unfinished_in(&text[..end], min_bytes)?..end)).collect()
        });
        found.iter().map(|part| skipped + part.start).min()
    }

    /// What `search` finds in `text`, and in those parts of each level of it that differ, as parts of `text`.
    fn in_each_level(
        &self,
        text: &[u8],
        search: impl Fn(&[u8], Range<usize>) -> Vec<Range<usize>>,
    ) -> Vec<Range<usize>> {
        if self.forms.is_empty() {
            return Vec::new();
        }
        let mut found = Vec::new();
        for level in Unescaped::levels(text).iter().rev() {
            let parts = level.changed_parts(self.forms.longest() + MAX_ESCAPE_BYTES);
            found.extend(parts.into_iter().flat_map(|part| search(&level.text, part)));
            found = found.into_iter().map(|part| level.original_of(part)).collect();
        }
        found.extend(search(text, 0..text.len()));
        found
    }
}

/// The size of the digit of base64 that starts `text`, if there is one, with any padding after it.
fn last_digit_len(text: &[u8]) -> usize {
    let digit = usize::from(text.first().is_some_and(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte)));
    digit + text[digit..].iter().take(2).take_while(|&&byte| byte == b'=').count()
}
