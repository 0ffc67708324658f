//! Replaces what a transport would refuse: NUL, which stops a spawn, and lone surrogates, which break JSON.

use super::count::{is_high, is_low, splits_pair};
use multiversion::multiversion;

const SYMBOL_FOR_NUL: u16 = 0x2400;
const REPLACEMENT: u16 = 0xFFFD;

/// Units checked at a time. Only a block with a fault is gone through unit by unit.
const BLOCK: usize = 1024;

/// Replaces each NUL with `␀` and each lone surrogate with U+FFFD. Returns the UTF-8 bytes that this adds.
pub fn mend(units: &mut [u16]) -> usize {
    let Some(last) = units.len().checked_sub(1) else { return 0 };
    // Every other unit is checked along with its neighbours on both sides.
    let mut added_bytes = mend_one(units, 0) + mend_one(units, last);
    for start in (0..last).step_by(BLOCK) {
        let end = last.min(start + BLOCK);
        if has_fault(&units[start..end], &units[start + 1..=end]) {
            added_bytes += (start..=end).map(|at| mend_one(units, at)).sum::<usize>();
        }
    }
    added_bytes
}

fn mend_one(units: &mut [u16], at: usize) -> usize {
    let unit = units[at];
    if unit == 0 {
        units[at] = SYMBOL_FOR_NUL;
        return 2;
    }
    if (is_high(unit) && !splits_pair(units, at + 1)) || (is_low(unit) && !splits_pair(units, at)) {
        units[at] = REPLACEMENT;
    }
    0
}

/// Whether `block` has a NUL, or a unit that does not pair up with the one that is `next` to it.
// The loops have no branches, so that they vectorise.
#[multiversion(targets("x86_64+avx2"))]
fn has_fault(block: &[u16], next: &[u16]) -> bool {
    let (mut least, mut nearest_surrogate) = (u16::MAX, next[next.len() - 1] ^ 0xD800);
    for &unit in block {
        least = least.min(unit);
        nearest_surrogate = nearest_surrogate.min(unit ^ 0xD800);
    }
    let unpaired = |(&unit, &next): (&u16, &u16)| u16::from(is_high(unit)) ^ u16::from(is_low(next));
    least == 0 || (nearest_surrogate < 0x800 && block.iter().zip(next).map(unpaired).sum::<u16>() != 0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generators::{seeded, units};
    use crate::text::count::utf8_len;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn mending_equals_a_lossy_conversion(mut units in units(0..3_000usize)) {
            let (expected, size) = (String::from_utf16_lossy(&units).replace('\0', "␀"), utf8_len(&units));
            prop_assert_eq!(size + mend(&mut units), expected.len());
            prop_assert_eq!(String::from_utf16(&units).ok(), Some(expected));
        }
    }

    #[test]
    fn mending_finds_one_fault_at_any_offset() {
        for (fault, mended) in [(0, 0x2400), (0xD800, 0xFFFD), (0xDC00, 0xFFFD)] {
            for at in 0..2_100 {
                let mut units = vec![0x61; 2_100];
                units[at] = fault;
                mend(&mut units);
                assert_eq!(units[at], mended, "at {at}");
            }
        }
    }
}
