//! What the form of one line says, whatever its language.

use crate::choose::syntax::path::has_extension;
use crate::text::runs::run;

pub fn is_comment(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'/', b'/' | b'*', ..]
            | [b'*' | b'#' | b';' | b'%']
            | [b'*' | b'#' | b';' | b'%', b' ' | b'/' | b';', ..]
            | [b'-', b'-', b' ', ..]
            | [b'<', b'!', b'-', b'-', ..]
    )
}

/// Whether `text` names the next of several files that are shown together, as `==> kiln.c <==` and `--- kiln.c ---` do.
pub fn is_file_title(text: &str) -> bool {
    // Dashes before a text, and none after it, are a comment.
    let is_set_off = text.starts_with("==") || (text.starts_with("---") && text.ends_with("--"));
    is_set_off && has_extension(text.trim_end_matches(['=', '-', '<', ' ']))
}

/// Whether `text`, which has no blank at either end, has a form that code has and other texts seldom do.
pub fn looks_like_code(text: &str, is_indented: bool) -> bool {
    let bytes = text.as_bytes();
    let name = &text[..run(bytes, |byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))];
    let is_setting = match bytes[name.len()..] {
        _ if name.is_empty() || bytes[0].is_ascii_digit() => false,
        [b'=', ..] => !text.contains(' ') || text.contains('"'),
        [b'(', ..] => true,
        [b':'] | [b':', b' ', ..] => bytes[0].is_ascii_lowercase() && (is_indented || text.split(' ').nth(2).is_none()),
        _ => false,
    };
    let is_tag =
        matches!(bytes, [b'<', b'/' | b'!' | b'?' | b'a'..=b'z' | b'A'..=b'Z', ..]) && text.contains(['>', '=']);
    let is_section = text.starts_with('[') && text.ends_with(']') && !text.contains(' ');
    is_setting
        || is_tag
        || is_section
        || (is_comment(text) && (is_indented || !text.starts_with(['*', '#'])))
        || matches!(
            bytes,
            [.., b'{' | b'}' | b'(' | b'[' | b';' | b'\\']
                | [b'}' | b')' | b']' | b'(', ..]
                | [b'@' | b'#' | b'\\', b'!' | b'[' | b'a'..=b'z', ..]
        )
        || (bytes.ends_with(b",") && is_indented)
        || matches!(bytes, [.., b')', b':' | b','] | [b'"', b'"', b'"', ..])
        || [" = ", " := ", " += ", " <- ", "\"$", " :: "].iter().any(|sign| text.contains(sign))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_comment_that_ends_as_a_path_does_is_no_title() {
        assert_eq!(["--- kiln.lua ---", "--- See kiln.fire"].map(super::is_file_title), [true, false]);
    }
}
