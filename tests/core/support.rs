//! Seeded settings and generators for the property tests.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(20_250_101), failure_persistence: None, ..Default::default() }
}

pub fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

/// `motif` repeated to `len` items, between two short pieces.
pub fn repeated<T: Clone + std::fmt::Debug>(
    item: impl Strategy<Value = T> + Clone,
    len: impl Strategy<Value = usize>,
) -> impl Strategy<Value = Vec<T>> {
    let short = |min| prop::collection::vec(item.clone(), min..7);
    (short(0), short(1), len, short(0)).prop_map(|(start, motif, len, end)| {
        start.into_iter().chain(motif.into_iter().cycle().take(len)).chain(end).collect()
    })
}
