//! The block of a private key, behind prefixes and inside strings too.

use super::Found;
use super::cursor::{Cursor, contains};
use super::look::is_random;
use crate::text::runs::run;

pub const BEGIN: &str = "-----BEGIN ";
const END: &str = "-----END ";

/// A block goes on while no more than so many bytes, such as fields and prefixes, stand between its lines.
pub const MAX_GAP: usize = 400;

/// Only the last line of a key is shorter.
const MIN_LINE: usize = 32;

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

/// The place after the header or the footer that starts with `edge` at `cursor`, if it is that of a private key.
fn after_marker<'a>(mut cursor: Cursor<'a>, edge: &str) -> Option<Cursor<'a>> {
    cursor.take(edge).then_some(())?;
    let label = cursor.take_while(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b' ');
    (contains(label, "PRIVATE KEY") && cursor.take("-----")).then_some(cursor)
}

/// A header with the lines of a key after it, and their footer. A header with no such line is only a mention.
pub fn block(cue: Cursor, _: &'static str, found: &mut Found) -> Option<()> {
    lines(cue.at, after_marker(cue, BEGIN)?, false, found);
    None
}

/// Where the last block in `text` starts, if more of it may follow.
pub fn unfinished_in(text: &[u8]) -> Option<usize> {
    let cue = Cursor { text, at: memchr::memmem::rfind(text, BEGIN.as_bytes())? };
    let (end, has_footer) = lines(cue.at, after_marker(cue, BEGIN)?, false, &mut Found::default());
    (!has_footer && text.len() - end <= MAX_GAP).then_some(cue.at)
}

/// Finds the lines of a key from `cursor` on. All from `start` to the last is one secret, unless there are quotes
/// between them: then each line is one, so that the strings stay. Returns where the last ends, and whether at a footer.
pub fn lines(start: usize, mut cursor: Cursor, mut has_line: bool, found: &mut Found) -> (usize, bool) {
    let (text, mut secret) = (cursor.text, start..cursor.at);
    let mut has_footer = false;
    while cursor.at < text.len() && cursor.at - secret.end <= MAX_GAP && !has_footer {
        let gap = &text[secret.end..cursor.at];
        let footer = after_marker(cursor, END);
        let len = footer.map_or_else(|| line_len(cursor.rest()), |footer| footer.at - cursor.at);
        let part = cursor.at..cursor.at + len;
        let has_quote = || gap.iter().any(|byte| b"\"'`".contains(byte));
        has_footer = footer.is_some();
        if if has_footer { has_line && !has_quote() } else { len > 0 && is_line(cursor, len, gap, has_line) } {
            if has_quote() {
                found.secrets.extend(has_line.then_some(secret.clone()));
                secret.start = part.start;
            }
            (secret.end, has_line) = (part.end, true);
        }
        // The letter and the digits of an escape are not part of the next line.
        cursor.at += match cursor.rest() {
            [b'\\', b'u', ..] => 6,
            [b'\\', ..] => 2,
            _ => len.max(1),
        };
    }
    found.secrets.extend(has_line.then_some(secret.clone()));
    (secret.end, has_footer)
}

/// The size of the base64 that starts `text`. JSON may have its slashes escaped.
fn line_len(text: &[u8]) -> usize {
    let mut len = run(text, is_base64);
    while text[len..].starts_with(br"\/") {
        len += 2 + run(&text[len + 2..], is_base64);
    }
    len
}

/// Whether the `len` bytes of base64 at `cursor` are a line of a key. The `gap` lies between them and the line before.
fn is_line(cursor: Cursor, len: usize, gap: &[u8], has_line: bool) -> bool {
    let (line, after) = cursor.rest().split_at(len);
    let is_mixed = line.iter().any(u8::is_ascii_uppercase) && is_random(&line[..len.min(2 * MIN_LINE)]);
    let ends_line = after.is_empty() || b"\r\n\\\"'`-".contains(&after[0]) || after.starts_with(b" -----");
    if len >= MIN_LINE {
        // A key can have a line of zeros, but not first. A path has a dot after it.
        return (ends_line || after[0] == b' ') && (is_mixed || (has_line && !line.contains(&b'/')));
    }
    // The last line is short. So is that of a stream that has stopped in the key.
    let is_next = match gap.iter().filter(|&&byte| byte == b'\n').count() {
        0 => contains(gap, r"\n") || !gap.iter().any(u8::is_ascii_alphanumeric),
        breaks => breaks == 1,
    };
    let is_torn = after.is_empty() && gap.trim_ascii().is_empty();
    let is_whole =
        len.is_multiple_of(4) && line[0] != b'=' && (line.ends_with(b"=") || line.iter().any(u8::is_ascii_uppercase));
    let is_checksum = len == 5 && line[0] == b'=';
    is_next && ends_line && (is_mixed || (has_line && (is_whole || is_checksum || is_torn)))
}
