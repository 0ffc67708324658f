//! Finds base64 of a text that has a secret in it, such as a value of a Kubernetes Secret.

use super::cursor::run_back;
use crate::text::runs::{WINDOW, mask, run, window_of};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};
use std::ops::Range;

/// Fewer digits cannot hold a secret and what gives it away.
const MIN_DIGITS: usize = 20;

/// Only so many are decoded.
const MAX_DIGITS: usize = 16 * 1024;

/// Base64 that is broken into lines has one of these widths.
const LINE_WIDTHS: [usize; 3] = [60, 64, 76];

const DECODER: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

fn is_digit(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

/// Each block of base64 that starts in a `part` of `text`, if `has_secret` holds for the text that it encodes.
pub fn find_all(text: &[u8], part: Range<usize>, has_secret: &dyn Fn(&[u8]) -> bool) -> Vec<Range<usize>> {
    let (mut blocks, mut from) = (Vec::new(), part.start);
    while let Some(start) = next_run(text, from..part.end) {
        let mut first_bytes = [0; MIN_DIGITS / 4 * 3];
        let starts_with_text =
            DECODER.decode_slice(&text[start..start + MIN_DIGITS], &mut first_bytes).is_ok() && is_text(&first_bytes);
        // The data of a URL is a whole file, such as the map of some source code.
        if !starts_with_text || text[..start].ends_with(b"base64,") {
            from = start + run(&text[start..], is_digit);
            continue;
        }
        let (digits, end) = block_at(text, start);
        if decode(&digits).is_some_and(|plain| has_secret(&plain)) {
            blocks.push(start..end);
        }
        from = end;
    }
    blocks
}

/// The first offset in `starts` at which a run of enough digits starts.
fn next_run(text: &[u8], starts: Range<usize>) -> Option<usize> {
    let mut start = starts.start;
    while start < starts.end {
        start += bytes_before_long_run(&text[start..text.len().min(starts.end + MIN_DIGITS)]);
        let digits = run_back(text.get(start..start + MIN_DIGITS).filter(|_| start < starts.end)?, is_digit);
        start += match text[..start].last() {
            _ if digits < MIN_DIGITS => MIN_DIGITS - digits,
            // The letter of an escape is no digit.
            Some(b'\\') => 1,
            Some(&last) if is_digit(last) && !text[..start - 1].ends_with(b"\\") => run(&text[start..], is_digit),
            _ => return Some(start),
        };
    }
    None
}

/// So many bytes at the start of `text` are sure to start no run of enough digits.
fn bytes_before_long_run(text: &[u8]) -> usize {
    const STEP: usize = WINDOW - MIN_DIGITS;
    for start in (0..text.len()).step_by(STEP) {
        let window = &window_of(&text[start..]);
        let digits =
            mask(window, b'a', b'z') | mask(window, b'A', b'Z') | mask(window, b'/', b'9') | mask(window, b'+', b'+');
        // Each step keeps the bits that start a longer run: of 2, 4, 8, 16 and then 20.
        let run_starts = [1, 2, 4, 8, 4].iter().fold(digits, |starts, shift| starts & starts >> shift);
        if run_starts != 0 {
            return start + run_starts.trailing_zeros() as usize;
        }
    }
    text.len()
}

/// The first digits of the block at `start`, and where it ends.
fn block_at(text: &[u8], start: usize) -> (Vec<u8>, usize) {
    let (mut digits, mut line_start) = (Vec::new(), start);
    loop {
        let end = line_start + run(&text[line_start..], is_digit);
        digits.extend(text[line_start..end].iter().take(MAX_DIGITS - digits.len()));
        match next_line(text, end).filter(|_| LINE_WIDTHS.contains(&(end - line_start))) {
            Some(next) => line_start = next,
            None => return (digits, end + run(&text[end..], |byte| byte == b'=').min(2)),
        }
    }
}

/// Where the digits of the next line start, if a line ends at `end` and the next has nothing but base64.
fn next_line(text: &[u8], end: usize) -> Option<usize> {
    let rest = [&b"\n"[..], b"\r\n", br"\n"].iter().find_map(|line_end| text[end..].strip_prefix(*line_end))?;
    let line = &rest[run(rest, |byte| byte == b' ')..];
    let len = run(line, |byte| is_digit(byte) || byte == b'=');
    let ends_line = line.get(len).is_none_or(|next| b"\r\n\\\"".contains(next));
    (len > 0 && len.is_multiple_of(4) && ends_line).then_some(text.len() - line.len())
}

fn decode(digits: &[u8]) -> Option<Vec<u8>> {
    // One digit beyond a group of four holds no byte.
    DECODER.decode(&digits[..digits.len() - usize::from(digits.len() % 4 == 1)]).ok()
}

fn is_text(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
}
