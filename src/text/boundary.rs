//! Where a cut may fall in well-formed text: at the edge of a line if one is near, else between grapheme clusters.

use super::Side;
use super::convert::to_utf8;
use super::count::{head_within, tail_within, utf8_len};
use unicode_segmentation::GraphemeCursor;

/// A cluster larger than this may be cut between code points.
const MAX_CLUSTER: usize = 1024;

/// The bytes on each side of a cut that can affect it: the largest cluster, and a code point more.
pub const CONTEXT: usize = MAX_CLUSTER + 8;

const LINE_FEED: u16 = b'\n' as u16;
const CARRIAGE_RETURN: u16 = b'\r' as u16;

/// The start of `units` that fits `budget`, and its UTF-8 size.
/// Up to `line_cost` bytes of the budget are given up so that it ends where a line does.
pub fn head(units: &[u16], budget: usize, line_cost: usize) -> (&[u16], usize) {
    let most = head_within(units, budget);
    let earliest = tail_within(&units[..most.at], line_cost.saturating_sub(budget - most.bytes)).at;
    let end = (earliest..=most.at).rev().find(|&at| starts_line(units, at));
    let end = end.unwrap_or_else(|| cluster_around(units, most.at, Side::Head).0);
    (&units[..end], most.bytes - utf8_len(&units[end..most.at]))
}

/// The end of `units` that fits `budget`, and its UTF-8 size.
/// Up to `line_cost` bytes of the budget are given up so that it starts where a line does.
pub fn tail(units: &[u16], budget: usize, line_cost: usize) -> (&[u16], usize) {
    let most = tail_within(units, budget);
    let latest = most.at + head_within(&units[most.at..], line_cost.saturating_sub(budget - most.bytes)).at;
    let start = (most.at..=latest).find(|&at| starts_line(units, at));
    let start = start.unwrap_or_else(|| cluster_around(units, most.at, Side::Tail).1);
    (&units[start..], most.bytes - utf8_len(&units[most.at..start]))
}

fn starts_line(units: &[u16], at: usize) -> bool {
    at > 0 && units[at - 1] == LINE_FEED
}

/// The start and end of the cluster that a cut at `at` would split. Both are `at` if it splits none, or a huge one.
fn cluster_around(units: &[u16], at: usize, side: Side) -> (usize, usize) {
    if at == 0 || at == units.len() || (units[at - 1] < 0x80 && units[at] < 0x80 && units[at - 1] != CARRIAGE_RETURN) {
        return (at, at);
    }
    let mut start = tail_within(&units[..at], CONTEXT).at;
    if splits_flag(units, start, side) {
        start += 2;
    }
    let end = at + head_within(&units[at..], CONTEXT).at;
    let (text, offset) = (&to_utf8(&units[start..end])[..], utf8_len(&units[start..at]));
    let (first, last) = cluster_in(text, offset);
    (at - text[first..offset].encode_utf16().count(), at + text[offset..last].encode_utf16().count())
}

/// The same for a cut in UTF-8, where `text` is all that can affect it.
fn cluster_in(text: &str, at: usize) -> (usize, usize) {
    // The cursor is given all the text that there is, so it never asks for more.
    let cursor = || GraphemeCursor::new(at, text.len(), true);
    if cursor().is_boundary(text, 0).unwrap_or(true) {
        return (at, at);
    }
    let first = cursor().prev_boundary(text, 0).ok().flatten().unwrap_or(0);
    let last = cursor().next_boundary(text, 0).ok().flatten().unwrap_or(text.len());
    if last - first > MAX_CLUSTER { (at, at) } else { (first, last) }
}

/// As much of one end of a line as fits `budget`, cut between clusters.
pub fn end_of_line(line: &str, side: Side, budget: usize) -> &str {
    let at = match side {
        Side::Head => line.floor_char_boundary(budget),
        Side::Tail => line.ceil_char_boundary(line.len().saturating_sub(budget)),
    };
    // A run of flags pairs up from its start, so the context must not begin in the middle of one.
    let mut start = line.floor_char_boundary(at.saturating_sub(CONTEXT));
    let flag_letters = line[..start].chars().rev().take_while(|letter| ('🇦'..='🇿').contains(letter)).count();
    start -= flag_letters % 2 * '🇦'.len_utf8();
    let (first, last) = cluster_in(&line[start..line.ceil_char_boundary(at + CONTEXT)], at - start);
    if side == Side::Head { &line[..start + first] } else { &line[start + last..] }
}

/// Whether `at` is in the middle of a flag.
/// Flags pair up from the start of their run. A tail may not hold that start, so there the count is from its end.
fn splits_flag(units: &[u16], at: usize, side: Side) -> bool {
    let is_letter = |pair: &&[u16; 2]| pair[0] == 0xD83C && (0xDDE6..=0xDDFF).contains(&pair[1]);
    let before = units[..at].as_rchunks().1.iter().rev().take_while(is_letter);
    let after = units[at..].as_chunks().0.iter().take_while(is_letter);
    if before.clone().next().is_none() || after.clone().next().is_none() {
        return false;
    }
    match side {
        Side::Head => before.count() % 2 == 1,
        Side::Tail => after.count() % 2 == 1,
    }
}
