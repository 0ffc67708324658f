//! Fuzzes the parser of JSON against serde_json, and what is kept of JSON.

use super::case::{Json, Limits};
use crate::oracle;
use chain_handoff::{Content, Keep};

pub fn check((limits, length, json): (Limits, u8, Json)) {
    let (mut case, whole) = (limits.case(false), json.text().into_bytes());
    (case.options.each.keep, case.options.each.compact) = (Some(Keep::Json), None);
    oracle::json::check_warning(&whole);
    oracle::compose::check_compose("", std::slice::from_ref(&whole), 0, &case);
    let chunks = Vec::from_iter(whole.chunks(1 + usize::from(length).pow(2)).map(<[u8]>::to_vec));
    oracle::capture::check_capture(Content::Bytes(&whole), chunks.iter().map(|chunk| Content::Bytes(chunk)), &case);
}
