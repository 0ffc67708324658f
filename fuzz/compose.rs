//! Fuzzes the template parser and the budget.
#![no_main]

mod case;
#[allow(dead_code, reason = "the other target uses the rest")]
#[path = "../tests/core/guarantees.rs"]
mod guarantees;

use case::{Limits, Runs};

/// Put between the fuzzer's own text, so that it need not find them byte by byte.
const TOKENS: [&str; 8] = ["{previous}", "{outputs.a}", "{outputs.review}", "{outputs.", "previous", "{", "}", ""];

libfuzzer_sys::fuzz_target!(|case: (Limits, Vec<(u8, &str)>, Vec<Runs>)| {
    let (limits, pieces, outputs) = case;
    let template: String =
        pieces.iter().take(20).flat_map(|&(token, text)| [TOKENS[usize::from(token % 8)], text]).collect();
    let outputs: Vec<_> = outputs.iter().take(6).map(Runs::bytes).collect();
    guarantees::check_compose(&template, &outputs, &limits.options(false));
});
