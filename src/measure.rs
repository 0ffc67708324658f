//! The UTF-8 size of UTF-16 text, and how much of it fits a byte budget.
//!
//! A lone surrogate counts as three bytes, the size of the U+FFFD that any encoder writes for it.

use multiversion::multiversion;

/// Units summed at a time. A count of them must fit a 16-bit lane.
const BLOCK: usize = 8 * 1024;

const HIGH: u16 = 0xD800;
const LOW: u16 = 0xDC00;
const HALF_RANGE: u16 = 0x400;

/// Whether `unit` can start a surrogate pair.
#[inline(always)]
pub fn is_high(unit: u16) -> bool {
    unit ^ HIGH < HALF_RANGE
}

/// Whether `unit` can end a surrogate pair.
#[inline(always)]
pub fn is_low(unit: u16) -> bool {
    unit ^ LOW < HALF_RANGE
}

/// Whether offset `at` lies between the halves of a surrogate pair.
pub fn splits_pair(units: &[u16], at: usize) -> bool {
    at > 0 && at < units.len() && is_high(units[at - 1]) && is_low(units[at])
}

/// The size of `units` in UTF-8.
// The inner loops have no branches, so that they vectorise: AVX2 where the processor has it, else SSE2 or NEON.
#[multiversion(targets("x86_64+avx2"))]
pub fn utf8_len(units: &[u16]) -> usize {
    let mut bytes = 3 * units.len();
    for (index, block) in units.chunks(BLOCK).enumerate() {
        let (mut one_byte, mut up_to_two, mut nearest_high) = (0u16, 0u16, u16::MAX);
        for &unit in block {
            one_byte += u16::from(unit & 0xFF80 == 0);
            up_to_two += u16::from(unit & 0xF800 == 0);
            nearest_high = nearest_high.min(unit ^ HIGH);
        }
        bytes -= usize::from(one_byte) + usize::from(up_to_two);
        if nearest_high < HALF_RANGE {
            let neighbours = block.iter().zip(&units[index * BLOCK + 1..]);
            let pairs: u16 = neighbours.map(|(&a, &b)| u16::from(((a ^ HIGH) | (b ^ LOW)) < HALF_RANGE)).sum();
            bytes -= 2 * usize::from(pairs);
        }
    }
    bytes
}

/// The size of Latin-1 `text` in UTF-8.
#[multiversion(targets("x86_64+avx2"))]
pub fn latin1_utf8_len(text: &[u8]) -> usize {
    let mut bytes = text.len();
    for block in text.chunks(BLOCK) {
        if block.iter().fold(0, |bits, &byte| bits | byte) > 0x7F {
            bytes += usize::from(block.iter().map(|&byte| u16::from(byte >> 7)).sum::<u16>());
        }
    }
    bytes
}

/// A place to cut, and the size of the part that is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    /// The offset of the cut, in units.
    pub at: usize,
    /// The UTF-8 size of the kept part.
    pub bytes: usize,
}

/// Where the longest run of whole code points that ends `units` and fits `budget` starts.
pub fn tail_within(units: &[u16], budget: usize) -> Cut {
    let mut cut = Cut { at: units.len(), bytes: 0 };
    while cut.at > 0 {
        let mut at = cut.at.saturating_sub(stride(budget - cut.bytes));
        at -= usize::from(splits_pair(units, at));
        let bytes = cut.bytes + utf8_len(&units[at..cut.at]);
        if bytes > budget {
            break;
        }
        cut = Cut { at, bytes };
    }
    cut
}

/// Where the longest run of whole code points that starts `units` and fits `budget` ends.
pub fn head_within(units: &[u16], budget: usize) -> Cut {
    let mut cut = Cut { at: 0, bytes: 0 };
    while cut.at < units.len() {
        let mut at = units.len().min(cut.at + stride(budget - cut.bytes));
        at += usize::from(splits_pair(units, at));
        let bytes = cut.bytes + utf8_len(&units[cut.at..at]);
        if bytes > budget {
            break;
        }
        cut = Cut { at, bytes };
    }
    cut
}

/// Units that can be counted in one go: a third of the room always fits, even with the other half of a pair.
/// Near the end it is a single unit, which may not.
fn stride(room: usize) -> usize {
    (room.saturating_sub(1) / 3).max(1)
}
