//! Between UTF-8, in which streams come, and UTF-16, in which the host holds strings.

use crate::error::{Result, reserve};

/// `bytes` in UTF-16, with U+FFFD where they are ill-formed, as `TextDecoder` gives them.
pub fn to_utf16(bytes: &[u8]) -> Result<Vec<u16>> {
    let mut units = Vec::new();
    reserve(&mut units, bytes.len() + 1)?;
    units.resize(bytes.len() + 1, 0);
    let written = encoding_rs::mem::convert_utf8_to_utf16(bytes, &mut units);
    units.truncate(written);
    Ok(units)
}

/// `units` in UTF-8, with U+FFFD for a lone surrogate.
pub fn to_utf8(units: &[u16]) -> String {
    let mut text = "\0".repeat(super::count::utf8_len(units) + 4);
    let (_, written) = encoding_rs::mem::convert_utf16_to_str_partial(units, &mut text);
    text.truncate(written);
    text
}

/// Appends `text` in UTF-16.
pub fn push(into: &mut Vec<u16>, text: &str) {
    if text.is_ascii() { push_ascii(into, text) } else { into.extend(text.encode_utf16()) }
}

/// Appends `text`, which is ASCII.
#[inline]
pub fn push_ascii(into: &mut Vec<u16>, text: &str) {
    into.extend(text.as_bytes().iter().map(|&byte| u16::from(byte)));
}

/// Whether `units` begins with the ASCII text `prefix`.
pub fn starts_with(units: &[u16], prefix: &str) -> bool {
    units.len() >= prefix.len() && prefix.bytes().zip(units).all(|(byte, &unit)| u16::from(byte) == unit)
}

/// `bytes` without the start of a character that goes on after them.
pub fn without_torn_end(bytes: &[u8]) -> &[u8] {
    let last_lead = (bytes.len().saturating_sub(3)..bytes.len()).rfind(|&at| bytes[at].leading_ones() != 1);
    &bytes[..last_lead.filter(|&at| at + bytes[at].leading_ones() as usize > bytes.len()).unwrap_or(bytes.len())]
}

/// `bytes` without the end of a character that began before them.
pub fn without_torn_start(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take(3).take_while(|byte| byte.leading_ones() == 1).count()..]
}
