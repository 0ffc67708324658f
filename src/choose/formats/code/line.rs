//! What the form of one line says, whatever its language.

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

/// Whether `text` is a comment, or ends as only a line of a program does.
pub fn is_statement(text: &str) -> bool {
    let opens_block = text.len() > 1 && text.ends_with(['{', '(', '[']);
    let assigns_result = text.ends_with(')') && text.contains("= ");
    is_comment(text)
        || opens_block
        || assigns_result
        || text.ends_with([';', ','])
        || (text.ends_with(':') && text.contains(' '))
        || text.starts_with(['@', '<', '#'])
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
