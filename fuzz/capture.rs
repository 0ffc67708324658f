//! Fuzzes the cleaner and `Capture`.
#![no_main]

mod case;
#[allow(dead_code, reason = "the other target uses the rest")]
#[path = "../tests/core/guarantees.rs"]
mod guarantees;

use case::{Limits, Runs};
use chain_handoff::source::Source;

libfuzzer_sys::fuzz_target!(|case: (Limits, bool, [u8; 3], Runs)| {
    let (limits, clean, lengths, output) = case;
    let whole = output.bytes();
    let chunks = guarantees::split(&whole, &lengths.map(|length| usize::from(length).pow(2)));
    guarantees::check_capture(
        Source::Bytes(&whole),
        chunks.iter().map(|chunk| Source::Bytes(chunk)),
        &limits.options(clean),
    );
    guarantees::check_clean(&whole);
});
