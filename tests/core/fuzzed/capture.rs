//! Fuzzes the cleaner and `Capture`.

use super::case::{Limits, Runs};
use crate::oracle;
use chain_handoff::Content;

pub fn check((limits, clean, lengths, output): (Limits, bool, [u8; 3], Runs)) {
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
}
