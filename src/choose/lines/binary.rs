//! Finds the lines of a batch that are binary data, so that the text before and after them can still be read.

use super::split::{Batch, Span};
use crate::text::noise::is_odd_control;
use memchr::memmem;

/// Text may have a few kinds of control character as its separators. Binary data has this many kinds, or more.
const MIN_KINDS_OF_CONTROL: u32 = 8;

/// So many NULs in a row are padding.
const PADDING: &str = "␀␀␀␀␀␀␀␀␀␀␀␀␀␀␀␀";

/// Fewer bytes of text than this, at an edge of binary data, are likely to be chance.
pub const MIN_TEXT_BYTES: usize = 6;

/// Whether `character` stands for a byte that text does not have.
fn is_noise(character: char) -> bool {
    matches!(character, '␀' | char::REPLACEMENT_CHARACTER) || u8::try_from(character).is_ok_and(is_odd_control)
}

/// Whether `batch` has binary data in it. Text in a legacy encoding has many bad bytes too, but no controls.
pub fn has_binary(batch: &Batch) -> bool {
    let text = batch.text.as_bytes();
    let has_nul = memmem::find(text, "␀".as_bytes()).is_some();
    let bad_bytes = memmem::find_iter(text, "\u{FFFD}").count();
    if !has_nul && bad_bytes == 0 {
        return false;
    }
    let controls = text.iter().filter(|&&byte| is_odd_control(byte)).fold(0u32, |kinds, byte| kinds | 1 << byte);
    // Full cleaning removes the controls, but leaves the NULs.
    let is_mostly_bad = has_nul && 4 * bad_bytes > batch.text.chars().count();
    controls.count_ones() >= MIN_KINDS_OF_CONTROL || is_mostly_bad || batch.text.contains(PADDING)
}

/// If `span` is binary data: the offset in its text at which that ends.
fn binary_end(span: &Span) -> Option<usize> {
    let (at, last) = span.text.char_indices().rfind(|&(_, character)| is_noise(character))?;
    let end = at + last.len_utf8();
    // Nothing is known of the middle of a huge line.
    let reaches_tail = span.huge.is_none_or(|huge| end > span.text.len() - huge.tail_len);
    let data = &span.text[..end];
    let is_noisy = 8 * data.chars().filter(|&character| is_noise(character)).count() >= data.chars().count();
    (reaches_tail && (is_noisy || data.contains(PADDING))).then_some(end)
}

/// `spans`, with the binary data of each set apart as a span that has no text. A shell's message follows such data with
/// no line break, so any text at the end of its line becomes a span too.
pub fn set_apart<'a>(spans: &[Span<'a>]) -> Vec<Span<'a>> {
    let mut parts = Vec::with_capacity(spans.len());
    for span in spans {
        let Some(end) = binary_end(span) else {
            parts.push(*span);
            continue;
        };
        let missing_bytes = span.huge.map_or(0, |huge| huge.missing_bytes);
        let text = &span.text[end..];
        let has_text = text.trim_ascii().len() >= MIN_TEXT_BYTES;
        let binary_bytes = missing_bytes + if has_text { end } else { span.text.len() + 1 } as u64;
        parts.push(Span { text: "", binary_bytes, huge: None, ..*span });
        if has_text {
            parts.push(Span { text, start: span.start + end, offset: span.offset + binary_bytes, huge: None, ..*span });
        }
    }
    parts
}

/// Whether most of the bytes of `spans` are binary data.
pub fn is_mostly_binary(spans: &[Span]) -> bool {
    let binary_bytes: usize = spans.iter().filter_map(binary_end).sum();
    2 * binary_bytes > spans.iter().map(|span| span.text.len()).sum()
}
