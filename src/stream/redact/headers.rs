//! The two values that have a syntax of their own: credentials after their scheme, and cookies.

use super::Found;
use super::cursor::{Cursor, is_among, is_in_token};
use super::look::{Look, is_placeholder};
use super::names::{Kind, Name};

/// The schemes whose credentials are one word.
const SCHEMES: &[&str] = &["bearer", "basic", "token", "negotiate", "ntlm"];

/// The schemes whose credentials are a list of parameters.
const LIST_SCHEMES: &[&str] = &["digest", "oauth", "aws4-hmac-sha256"];

/// Finds the secrets in the `value` of `name`, and returns true, if it has one of those forms.
pub fn credentials(name: &Name, mut value: Cursor, found: &mut Found) -> bool {
    value.take("[");
    let mut next = value;
    let first = next.take_while(|byte| is_in_token(byte) || byte == b'.');
    if name.word == "cookie" && next.peek() == Some(b'=') {
        cookies(value, found);
        return true;
    }
    let is_header = name.word == "authorization";
    let is_unknown_scheme = is_header && Look::of(first) != Look::Random;
    if first.is_empty() || next.skip_blanks() == 0 {
        return false;
    }
    next.skip_colours();
    let (sample, least) =
        (next.sampled().word(b",;)]}"), if is_among(first, SCHEMES) { Look::Numbered } else { Look::Random });
    // Base64 of a short name and password can look like words, but not like the words of a sentence.
    let is_no_prose = sample.iter().skip(1).any(u8::is_ascii_uppercase) && sample.iter().any(u8::is_ascii_lowercase);
    let is_short_credential = is_header && least == Look::Numbered && Look::of(sample) == Look::Words && is_no_prose;
    if is_header && is_among(first, LIST_SCHEMES) && sample.contains(&b'=') && !is_placeholder(sample) {
        found.add(next, parameters(next));
    } else if (least == Look::Numbered || is_unknown_scheme) && (Look::of(sample) >= least || is_short_credential) {
        found.add(next, next.word(b",;)]}"));
    }
    is_unknown_scheme || least == Look::Numbered || after_own_scheme(name, first, next, found)
}

/// Finds a generated `value` after a `scheme` of a service's own, as in `TOKEN="FlyV1 …"`. Returns whether it did.
fn after_own_scheme(name: &Name, scheme: &[u8], value: Cursor, found: &mut Found) -> bool {
    let sample = value.sampled().word(b";)]}");
    let is_scheme = scheme.len() <= 12 && scheme[0].is_ascii_uppercase() && Look::of(scheme) != Look::Random;
    let is_generated = sample.len() >= 20 && !sample.contains(&b'(') && Look::of(sample) == Look::Random;
    let is_secret = name.kind == Kind::Key && is_scheme && is_generated;
    is_secret && found.add(value, value.word(b";)]}")).is_some()
}

/// A list such as `a="b", c=d`.
fn parameters<'a>(start: Cursor<'a>) -> &'a [u8] {
    let mut end = start;
    loop {
        let word = end.word(b"");
        end = end.after(word.len());
        let mut inside = end;
        if word.ends_with(b"=")
            && let Some(quote) = inside.take_quote()
            && !matches!(inside.peek(), Some(b',' | b'}' | b']' | b':' | ..=b' '))
            && let Some(value) = inside.quoted(quote)
        {
            end = inside.after(value.len());
            end.take_quote();
        }
        if !(end.take(", ") || end.take(",") || (word.ends_with(b",") && end.take(" "))) {
            return &start.rest()[..end.at - start.at];
        }
    }
}

/// In `lang=en; sid=…`, any name can be that of a session, so each value is judged by its look.
fn cookies(mut cursor: Cursor, found: &mut Found) {
    while let name @ [_, ..] = cursor.take_while(|byte| is_in_token(byte) || byte == b'.')
        && cursor.take("=")
    {
        let value = cursor.word(b";,)]}");
        if !is_among(name, &["max-age", "domain", "expires"])
            && Look::of(cursor.sampled().word(b";,)]}")) >= Look::Numbered
        {
            found.add(cursor, value);
        }
        cursor = cursor.after(value.len());
        found.read_to = found.read_to.max(cursor.at);
        if !cursor.take(";") {
            return;
        }
        cursor.skip_blanks();
    }
}

/// A random word after the scheme that is the cue, whatever comes before that.
pub fn after_scheme(cue: Cursor, scheme: &'static str, found: &mut Found) -> Option<()> {
    let value = cue.after(scheme.len());
    let is_secret = cue.starts_word() && Look::of(value.sampled().word(b",;)]}")) == Look::Random;
    found.add(value, is_secret.then(|| value.word(b",;)]}"))?)
}
