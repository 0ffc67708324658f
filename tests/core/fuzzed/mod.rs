//! Checks that take any bytes. `npm run fuzz` searches for bytes that fail one, and the tests run them on fixed bytes.

mod capture;
mod case;
mod compose;
mod json;
mod redact;
mod saved;

use arbitrary::{Arbitrary, Unstructured};

/// The first of the `bytes` picks the check, and the rest are its case.
pub fn check(bytes: &[u8]) {
    let Some((pick, rest)) = bytes.split_first() else { return };
    match pick % 5 {
        0 => run(compose::check, rest),
        1 => run(capture::check, rest),
        2 => run(saved::check, rest),
        3 => run(json::check, rest),
        _ => run(redact::check, rest),
    }
}

fn run<'a, Case: Arbitrary<'a>>(check: fn(Case), bytes: &'a [u8]) {
    if let Ok(case) = Case::arbitrary_take_rest(Unstructured::new(bytes)) {
        check(case);
    }
}
