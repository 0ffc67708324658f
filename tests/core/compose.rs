use crate::guarantees::check_compose;
use crate::support::{bytes, options, seeded, units};
use chain_handoff::measure::{head_within, utf8_len};
use chain_handoff::mend::mend;
use proptest::prelude::*;

fn template() -> impl Strategy<Value = String> {
    let pieces =
        &["{previous}", "{outputs.a}", "{outputs.b}", "{Previous}", "\\", "\"", "{", "}", "$", "\n", "\0", "text "];
    prop::collection::vec(prop::sample::select(pieces), 0..7).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_guarantee_holds(
        template in template(),
        outputs in prop::collection::vec(bytes(&[], prop_oneof![0..200usize, 0..30_000usize]), 0..5),
        options in options(),
    ) {
        check_compose(&template, &outputs, &options);
    }

    #[test]
    fn mending_equals_a_lossy_conversion(mut units in units(0..3_000usize)) {
        let (expected, size) = (String::from_utf16_lossy(&units).replace('\0', "␀"), utf8_len(&units));
        prop_assert_eq!(size + mend(&mut units), expected.len());
        prop_assert_eq!(String::from_utf16(&units).ok(), Some(expected));
    }

    #[test]
    fn a_head_is_the_longest_that_fits(units in units(0..300usize), budget in 0..700usize) {
        let (cut, text) = (head_within(&units, budget), String::from_utf16_lossy(&units));
        prop_assert_eq!(String::from_utf16_lossy(&units[..cut.at]), &text[..text.floor_char_boundary(budget)]);
        prop_assert_eq!(cut.bytes, text.floor_char_boundary(budget));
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
