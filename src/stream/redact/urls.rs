//! Secrets in the path of a URL. Whoever has the address of a webhook or a bot can use it.

use super::Found;
use super::cursor::{Cursor, contains, is_among, is_in_token, run_back};
use super::look::Look;

const MIN_SECRET_BYTES: usize = 16;

/// The secret is within so many segments of the word that gives it away.
const MAX_SEGMENTS: usize = 8;

/// What follows one of these segments names a revision of some code.
const OF_REPOSITORIES: &[&str] = &["blob", "tree", "commit", "commits", "compare", "raw", "archive"];

/// A path with a generated segment, if it follows `hooks` or `webhook`: in its host, as a segment, or in its name.
pub fn of_webhook(cue: Cursor, _: &'static str, found: &mut Found) -> Option<()> {
    let before = cue.line_before();
    let word_start = before.len() - run_back(before, |byte| byte.is_ascii_alphabetic());
    let (before, prefix) = before.split_at(word_start);
    let is_webhook = prefix.to_ascii_lowercase().ends_with(b"web");
    let mut rest = cue;
    let word = rest.take_while(is_in_token);
    let is_escaped = before.ends_with(b"%2") && prefix.starts_with(b"F");
    let is_in_url = before.ends_with(b"/") || before.ends_with(b".") || is_escaped;
    if is_in_url && (is_webhook || prefix.len() == usize::from(is_escaped)) && word.len() <= "hookb2".len() {
        return generated_path(rest, found);
    }
    rest.take_while(|byte| b"\"'\\:= ".contains(&byte));
    let has_scheme = rest.take("https:") || rest.take("http:");
    (is_webhook && has_scheme && rest.take_sign(b'/') && rest.take_sign(b'/')).then(|| generated_path(rest, found))?
}

/// Adds the path that follows any rest of a host at `cursor`, if it has a generated segment.
fn generated_path(mut cursor: Cursor, found: &mut Found) -> Option<()> {
    cursor.take_while(|byte| is_in_token(byte) || b".:".contains(&byte));
    let mut start = cursor;
    start.take_sign(b'/');
    for _ in 0..MAX_SEGMENTS {
        cursor.take_sign(b'/').then_some(())?;
        let segment = cursor.take_while(|byte| is_in_token(byte) || b"@.+=".contains(&byte));
        let segment = segment.strip_suffix(b".").unwrap_or(segment);
        if is_among(segment, OF_REPOSITORIES) {
            break;
        }
        // A dot is in the name of a file.
        if segment.len() >= MIN_SECRET_BYTES && !segment.contains(&b'.') && Look::of(segment) == Look::Random {
            let end = cursor.at + cursor.word(b"?#&,;)]}<>").len();
            let path = &cursor.text[start.at..end];
            return found.add(start, path.strip_suffix(b".").unwrap_or(path));
        }
    }
    None
}

/// A generated segment of a URL's path that the segment before it calls a key.
pub fn after_key(cue: Cursor, spelling: &'static str, found: &mut Found) -> Option<()> {
    let start = cue.after(spelling.len());
    let key = { start }.take_while(is_in_token);
    let url = cue.line_before().rsplit(u8::is_ascii_whitespace).next()?;
    // The fingerprint of a public key is in hexadecimal.
    let is_secret =
        key.len() >= MIN_SECRET_BYTES && Look::of(key) == Look::Random && !key.iter().all(u8::is_ascii_hexdigit);
    found.add(start, (is_secret && contains(url, "://")).then_some(key)?)
}

/// The token of a bot, which is its number, a colon and a key that starts with `AA`.
pub fn of_bot(cue: Cursor, _: &'static str, found: &mut Found) -> Option<()> {
    let has_number = run_back(cue.line_before(), |byte| byte.is_ascii_digit()) >= 6;
    let mut start = cue;
    start.take_sign(b':');
    let key = { start }.take_while(is_in_token);
    found.add(start, (has_number && key.starts_with(b"AA") && (33..=36).contains(&key.len())).then_some(key)?)
}
