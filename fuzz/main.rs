//! Searches for bytes that fail one of the checks in tests/core/fuzzed.
#![no_main]

#[path = "../tests/core/fuzzed/mod.rs"]
mod fuzzed;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/core/oracle/mod.rs"]
mod oracle;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fuzzed::check(bytes));
