//! The marker of an item of a list.

use crate::text::runs::run;

/// The size of the `-`, `+`, `*`, `1.` or `1)` that starts `text`, if a blank or nothing follows it.
pub fn marker_len(text: &str) -> Option<usize> {
    let digits = run(text.as_bytes(), |byte| byte.is_ascii_digit());
    let len = match (digits, text.as_bytes().get(digits)?) {
        (0, b'-' | b'+' | b'*') => 1,
        (1..=9, b'.' | b')') => digits + 1,
        _ => return None,
    };
    matches!(text.as_bytes().get(len), None | Some(b' ' | b'\t')).then_some(len)
}
