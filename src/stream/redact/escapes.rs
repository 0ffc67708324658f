//! Undoes the escapes of JSON, source code, URLs, XML and shells, and leads back from the result to the text.

use crate::text::escapes::{Escaped, escape_at};
use crate::text::runs::{equal, run, run_len};
use std::ops::Range;

/// `text` with each `\u00E9` and `\xE9` undone, whose digits would otherwise look random.
pub fn without_numeric_escapes(mut text: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(text.len());
    while let [first, rest @ ..] = text {
        let escape = escape_at(text).filter(|&(_, len)| *first == b'\\' && len > 2);
        escape.map_or(Escaped::Byte(*first), |(escaped, _)| escaped).add_to(&mut plain);
        text = escape.map_or(rest, |(_, len)| &text[len..]);
    }
    plain
}

/// The same as [`escape_at`], with the spellings that only matter inside a known value.
fn spelling_at(text: &[u8]) -> Option<(Escaped, usize)> {
    match text {
        // Base64 is broken into lines anywhere, and a value of several lines may come with either line end.
        [b'\n' | b'\r', ..] => Some((Escaped::Nothing, 1)),
        [b'+', ..] => Some((Escaped::Byte(b' '), 1)),
        // Shells and SQL put a quote between quotes in these ways.
        _ if text.starts_with(br#"'"'"'"#) => Some((Escaped::Byte(b'\''), 5)),
        [quote @ (b'\'' | b'"'), next, ..] if quote == next => {
            Some((Escaped::Byte(*quote), run(text, |byte| byte == *quote)))
        }
        _ => escape_at(text),
    }
}

/// The bytes with which those can start.
const SIGNS: [u8; 8] = *b"\\%&\n\r+'\"";

/// A text with one level of escapes undone.
pub struct Unescaped {
    pub text: Vec<u8>,
    /// For each escape, where it is in this text and where it was in the original.
    edits: Vec<(Range<usize>, Range<usize>)>,
    /// Whether undoing an escape gave the start of another.
    may_have_more: bool,
}

impl Unescaped {
    /// Escapes are undone so many times over, since a string of JSON is often inside another.
    const MAX_LEVELS: usize = 4;

    /// `text` with one level undone, with two levels undone, and so on for as long as that changes it.
    pub fn levels(text: &[u8]) -> Vec<Self> {
        let next = |level: &Self| level.may_have_more.then(|| Self::new(&level.text)).flatten();
        std::iter::successors(Self::new(text), next).take(Self::MAX_LEVELS).collect()
    }

    fn new(original: &[u8]) -> Option<Self> {
        let mut level = Self { text: Vec::with_capacity(original.len()), edits: Vec::new(), may_have_more: false };
        let (mut at, mut copied) = (0, 0);
        while at < original.len() {
            at += run_len(&original[at..], |block| {
                !SIGNS.iter().fold(equal(block, b'\\'), |any, &sign| any | equal(block, sign))
            });
            let Some((escaped, len)) = spelling_at(&original[at..]) else {
                at += 1;
                continue;
            };
            level.text.extend(&original[copied..at]);
            let start = level.text.len();
            escaped.add_to(&mut level.text);
            level.may_have_more |= matches!(escaped, Escaped::Byte(byte) if SIGNS.contains(&byte));
            level.edits.push((start..level.text.len(), at..at + len));
            at += len;
            copied = at;
        }
        level.text.extend(&original[copied..]);
        (!level.edits.is_empty()).then_some(level)
    }

    /// The stretches of this text that are within `reach` of an undone escape. The rest is as it was in the original.
    pub fn changed_parts(&self, reach: usize) -> Vec<Range<usize>> {
        let mut parts = Vec::<Range<usize>>::new();
        for (edit, _) in &self.edits {
            let part = edit.start.saturating_sub(reach)..self.text.len().min(edit.end + reach);
            match parts.last_mut() {
                Some(last) if last.end >= part.start => last.end = part.end,
                _ => parts.push(part),
            }
        }
        parts
    }

    /// The part of the original that a `part` of this text, which is not empty, was made of.
    pub fn original_of(&self, part: Range<usize>) -> Range<usize> {
        let of_byte = |at: usize| match self.edits[..self.edits.partition_point(|(here, _)| here.start <= at)].last() {
            Some((here, there)) if at < here.end => there.clone(),
            Some((here, there)) => there.end + at - here.end..there.end + at - here.end + 1,
            None => at..at + 1,
        };
        of_byte(part.start).start..of_byte(part.end - 1).end
    }
}
