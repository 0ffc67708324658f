//! Fuzzes the parser of JSON against serde_json, and what is kept of JSON.
#![no_main]

#[allow(dead_code, reason = "the other targets use the rest")]
mod case;
#[allow(dead_code, reason = "the other targets use the rest")]
#[path = "../tests/core/oracle/mod.rs"]
mod oracle;

use case::{Json, Limits};
use chain_handoff::{Content, Keep};

libfuzzer_sys::fuzz_target!(|case: (Limits, u8, Json)| {
    let (limits, length, json) = case;
    let (mut case, whole) = (limits.case(false), json.text().into_bytes());
    (case.options.each.keep, case.options.each.compact) = (Some(Keep::Json), None);
    oracle::json::check_warning(&whole);
    oracle::compose::check_compose("", std::slice::from_ref(&whole), 0, &case);
    let chunks = Vec::from_iter(whole.chunks(1 + usize::from(length).pow(2)).map(<[u8]>::to_vec));
    oracle::capture::check_capture(Content::Bytes(&whole), chunks.iter().map(|chunk| Content::Bytes(chunk)), &case);
});
