//! The path of a file or a folder.

use crate::text::runs::run;

pub const MAX_BYTES: usize = 1024;

/// Whether `text` could be a path. A bare word could.
pub fn is_path(text: &str) -> bool {
    let has_drive = text.get(1..3) == Some(":\\");
    let rest = if has_drive { &text[2..] } else { text };
    // In a sentence or a call, a blank or a bracket comes before any slash.
    let first_name = run(rest.as_bytes(), |byte| !matches!(byte, b'/' | b'\\' | b' ' | b'(' | b','));
    let is_in_folder = rest[first_name..].starts_with(['/', '\\']);
    let is_rooted = has_drive || text.starts_with('/') || text.starts_with("./");
    let may_have_blanks = (is_rooted || (is_in_folder && has_extension(text))) && !has_argument(text);
    let is_odd = |byte: u8| match byte {
        b':' | b'"' | b'<' | b'>' | b'|' | b'=' | b';' | b'{' | b'}' | b'*' | b'\t' => true,
        b',' | b'(' | b')' => !is_in_folder,
        b' ' => !may_have_blanks,
        _ => false,
    };
    text.len() < MAX_BYTES && (text == "." || text.contains(char::is_alphabetic)) && !rest.bytes().any(is_odd)
}

/// Whether `text` is a path that no plain word could be taken for: it has a folder or a dot.
pub fn is_evident_path(text: &str) -> bool {
    text.contains(['/', '.', '\\']) && is_path(text)
}

/// Whether `text` is the path of a file that has an extension.
pub fn is_file(text: &str) -> bool {
    has_extension(text) && is_path(text)
}

pub fn has_extension(path: &str) -> bool {
    let letters = path.bytes().rev().take_while(u8::is_ascii_alphanumeric).count();
    let (name, extension) = path.split_at(path.len() - letters);
    name.ends_with('.') && extension.starts_with(|first: char| first.is_ascii_alphabetic())
}

/// Whether `text` is more likely a command with its arguments.
fn has_argument(text: &str) -> bool {
    text.contains(' ') && [" -", "  ", " /"].iter().any(|start| text.contains(start))
}
