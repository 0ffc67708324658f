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

/// A place to cut, and the size of the part that is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The offset of the cut, in units.
    pub at: usize,
    /// The UTF-8 size of the kept part.
    pub bytes: usize,
}

/// Where the longest run of whole code points that ends `units` and fits `budget` starts.
pub fn tail_within(units: &[u16], budget: usize) -> Edge {
    let mut edge = Edge { at: units.len(), bytes: 0 };
    while edge.at > 0 {
        let mut at = edge.at.saturating_sub(stride(budget - edge.bytes));
        at -= usize::from(splits_pair(units, at));
        let bytes = edge.bytes + utf8_len(&units[at..edge.at]);
        if bytes > budget {
            break;
        }
        edge = Edge { at, bytes };
    }
    edge
}

/// Where the longest run of whole code points that starts `units` and fits `budget` ends.
pub fn head_within(units: &[u16], budget: usize) -> Edge {
    let mut edge = Edge { at: 0, bytes: 0 };
    while edge.at < units.len() {
        let mut at = units.len().min(edge.at + stride(budget - edge.bytes));
        at += usize::from(splits_pair(units, at));
        let bytes = edge.bytes + utf8_len(&units[edge.at..at]);
        if bytes > budget {
            break;
        }
        edge = Edge { at, bytes };
    }
    edge
}

/// Units that can be counted in one go: a third of the room always fits, even with the other half of a pair.
/// Near the end it is a single unit, which may not.
fn stride(room: usize) -> usize {
    (room.saturating_sub(1) / 3).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generators::{seeded, units};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn sizes_equal_those_of_the_encoded_text(units in units(0..40_000usize)) {
            prop_assert_eq!(utf8_len(&units), String::from_utf16_lossy(&units).len());
        }

        #[test]
        fn a_head_is_the_longest_that_fits(units in units(0..300usize), budget in 0..700usize) {
            let (edge, text) = (head_within(&units, budget), String::from_utf16_lossy(&units));
            prop_assert_eq!(String::from_utf16_lossy(&units[..edge.at]), &text[..text.floor_char_boundary(budget)]);
            prop_assert_eq!(edge.bytes, text.floor_char_boundary(budget));
        }

        #[test]
        fn a_tail_is_the_longest_that_fits(units in units(0..300usize), budget in 0..700usize) {
            let (edge, text) = (tail_within(&units, budget), String::from_utf16_lossy(&units));
            let expected = &text[text.ceil_char_boundary(text.len().saturating_sub(budget))..];
            prop_assert_eq!(String::from_utf16_lossy(&units[edge.at..]), expected);
            prop_assert_eq!(edge.bytes, expected.len());
        }
    }
}
