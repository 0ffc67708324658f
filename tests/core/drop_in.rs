use crate::guarantees::utf16;
use crate::support::{repeated, seeded, units};
use chain_handoff::drop_in::{HANDOFF_MAX_BYTES, Placement, fence, place};
use chain_handoff::error::Code;
use chain_handoff::measure::{latin1_utf8_len, tail_within, utf8_len};
use proptest::prelude::*;

/// The units in the longest ending that fits `budget`.
fn naive_tail(units: &[u16], budget: usize) -> usize {
    let mut used = 0;
    let text = String::from_utf16_lossy(units);
    let fits = text.chars().rev().take_while(|point| {
        used += point.len_utf8();
        used <= budget
    });
    fits.map(char::len_utf16).sum()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn sizes_equal_those_of_the_encoded_text(units in units(0..40_000usize)) {
        prop_assert_eq!(utf8_len(&units), String::from_utf16_lossy(&units).len());
    }

    #[test]
    fn latin1_sizes_do_too(bytes in repeated(any::<u8>(), 0..40_000usize)) {
        prop_assert_eq!(latin1_utf8_len(&bytes), bytes.iter().map(|&byte| char::from(byte).len_utf8()).sum::<usize>());
    }

    #[test]
    fn a_tail_is_the_longest_that_fits(units in units(0..300usize), budget in 0..700usize) {
        let cut = tail_within(&units, budget);
        prop_assert_eq!(units.len() - cut.at, naive_tail(&units, budget));
        prop_assert_eq!(cut.bytes, String::from_utf16_lossy(&units[cut.at..]).len());
    }

    #[test]
    fn a_fence_keeps_the_tail_and_gives_the_total(units in units(9_000..80_000usize)) {
        let fenced = fence(&units).expect("a fence");
        let total = String::from_utf16_lossy(&units).len();
        prop_assert_eq!(fenced.kept, units.len() - naive_tail(&units, HANDOFF_MAX_BYTES)..units.len());
        prop_assert_eq!(fenced.frame.contains(&format!("bytes of {total};")), total > HANDOFF_MAX_BYTES);
    }

    #[test]
    fn a_template_splits_at_each_placeholder(
        pieces in repeated(prop::sample::select(&["{previous}", "{previous", "{", "}", "x"]), 0..4_000usize),
    ) {
        let template = pieces.concat();
        let parts = match place(&utf16(&template), 200, usize::MAX).expect("there is no limit") {
            Placement::Append(_) => vec![&template[..]],
            Placement::Between(parts) => parts.into_iter().map(|part| &template[part]).collect(),
        };
        prop_assert_eq!(parts, template.split("{previous}").collect::<Vec<_>>());
    }
}

#[test]
fn the_engine_limit_is_exact() {
    for (template, units) in [("a{previous}{previous}", 401), ("abc", 205)] {
        assert!(place(&utf16(template), 200, units).is_ok());
        assert_eq!(place(&utf16(template), 200, units - 1).err().map(|error| error.code), Some(Code::TooLarge));
    }
}
