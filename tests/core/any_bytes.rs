//! The fuzzer's checks, on seeded bytes. A search would not do for a test: libFuzzer takes another path each time.

use crate::fuzzed::check;
use crate::generators::seeded;
use proptest::prelude::*;
use std::ops::Range;

/// A case for one of the checks in `picks`. A string in a case ends at a byte that is not UTF-8, so half are ASCII.
fn case(picks: &'static [u8]) -> impl Strategy<Value = Vec<u8>> {
    const SIZE: Range<usize> = 1..512;
    let rest = prop_oneof![prop::collection::vec(any::<u8>(), SIZE), prop::collection::vec(0..128u8, SIZE)];
    (prop::sample::select(picks), rest).prop_map(|(pick, rest)| [vec![pick], rest].concat())
}

proptest! {
    #![proptest_config(seeded(9000))]

    #[test]
    fn templates_saved_captures_and_json_pass(bytes in case(&[0, 2, 3])) {
        check(&bytes);
    }
}

proptest! {
    #![proptest_config(seeded(800))]

    #[test]
    fn captures_and_secrets_pass(bytes in case(&[1, 4])) {
        check(&bytes);
    }
}
