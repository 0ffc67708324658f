//! Fuzzes the template parser and the budget.
#![no_main]

#[allow(dead_code, reason = "the other targets use the rest")]
mod case;
#[allow(dead_code, reason = "the other targets use the rest")]
#[path = "../tests/core/oracle/mod.rs"]
mod oracle;

use case::{Limits, Runs};

/// Put between the fuzzer's own text, so that it need not find them byte by byte.
const TOKENS: [&str; 8] = ["{previous}", "{outputs.a}", "{outputs.review}", "{outputs.", "previous", "{", "}", ""];

libfuzzer_sys::fuzz_target!(|case: (Limits, u8, Vec<(u8, &str)>, Vec<Runs>)| {
    let (limits, earlier, pieces, outputs) = case;
    let template: String =
        pieces.iter().take(20).flat_map(|&(token, text)| [TOKENS[usize::from(token % 8)], text]).collect();
    let outputs: Vec<_> = outputs.iter().take(6).map(Runs::bytes).collect();
    oracle::compose::check_compose(&template, &outputs, usize::from(earlier % 3), &limits.case(false));
});
