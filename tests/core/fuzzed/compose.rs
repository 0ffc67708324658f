//! Fuzzes the template parser and the budget.

use super::case::{Limits, Runs};
use crate::oracle;

/// Put between the fuzzer's own text, so that it need not find them byte by byte.
const TOKENS: [&str; 8] = ["{previous}", "{outputs.a}", "{outputs.review}", "{outputs.", "previous", "{", "}", ""];

pub fn check((limits, earlier, pieces, outputs): (Limits, u8, Vec<(u8, &str)>, Vec<Runs>)) {
    let template: String =
        pieces.iter().take(20).flat_map(|&(token, text)| [TOKENS[usize::from(token % 8)], text]).collect();
    let outputs: Vec<_> = outputs.iter().take(6).map(Runs::bytes).collect();
    oracle::compose::check_compose(&template, &outputs, usize::from(earlier % 3), &limits.case(false));
}
