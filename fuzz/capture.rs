//! Fuzzes the cleaner and `Capture`.
#![no_main]

#[allow(dead_code, reason = "the other targets use the rest")]
mod case;
#[allow(dead_code, reason = "the other targets use the rest")]
#[path = "../tests/core/oracle/mod.rs"]
mod oracle;

use case::{Limits, Runs};
use chain_handoff::Content;

libfuzzer_sys::fuzz_target!(|case: (Limits, bool, [u8; 3], Runs)| {
    let (limits, clean, lengths, output) = case;
    let whole = output.bytes();
    let (mut rest, mut chunks) = (&whole[..], Vec::new());
    for length in lengths.map(|length| usize::from(length).pow(2)).into_iter().chain([1]).cycle() {
        if rest.is_empty() {
            break;
        }
        chunks.extend(rest.split_off(..length.min(rest.len())).map(<[u8]>::to_vec));
    }
    let chunks = chunks.iter().map(|chunk| Content::Bytes(chunk));
    oracle::capture::check_capture(Content::Bytes(&whole), chunks, &limits.case(clean));
    oracle::capture::check_clean(&whole);
});
