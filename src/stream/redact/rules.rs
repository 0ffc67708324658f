//! Finds the secret, if there is one, at a cue of the table in `shapes.rs`.
//!
//! An output can be all cues, so none of these reads far unless what it reads is a secret.

use super::words::{is_in_token, is_placeholder, quote_len, quoted, token, word, word_before};
use crate::text::runs::run;
use std::ops::Range;

/// A cue, and the text on each side of it as far as that may be looked at.
#[derive(Clone, Copy)]
pub struct Cue<'a> {
    pub before: &'a [u8],
    /// The text from the start of the cue.
    pub text: &'a [u8],
    /// As the table spells it.
    pub spelling: &'static str,
}

/// Returns a range of the cue's `text`.
pub type Finder = fn(Cue) -> Option<Range<usize>>;

/// What a secret is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Run {
    Word,
    Token,
    Key,
}

impl Run {
    /// How many bytes at the start of `text` are of this kind.
    pub fn measure(self, text: &[u8]) -> usize {
        match self {
            Self::Word => word(text),
            Self::Token => token(text),
            Self::Key => key_body(text),
        }
    }
}

/// The least that follows the prefix of a token.
const MIN_TOKEN: usize = 20;

/// The most in the first part of a web token.
const MAX_WEB_HEADER: usize = 512;

/// The schemes after which any word is a credential.
const SCHEMES: [&str; 4] = ["bearer", "basic", "token", "negotiate"];

/// The schemes whose credentials are a list of parameters.
const LIST_SCHEMES: [&str; 3] = ["digest", "oauth", "aws4-hmac-sha256"];

/// A name that ends so says something about a secret, and does not hold one.
const ABOUT_A_SECRET: [&str; 18] = [
    "FILE", "PATH", "DIR", "URL", "URI", "ENDPOINT", "NAME", "ID", "TYPE", "MODE", "LENGTH", "COUNT", "LIMIT", "RATE",
    "TTL", "ENABLED", "SOCK", "USER",
];

/// A key's block goes on while no more than so many bytes, such as headers and prefixes, stand between its lines.
const MAX_KEY_GAP: usize = 400;
const MIN_KEY_LINE: usize = 32;

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

impl Cue<'_> {
    /// The size of the token that starts here, if the cue is its prefix and not part of some longer word.
    fn token_len(self) -> Option<usize> {
        let starts_word = match self.before {
            // An escape in a string, the end of a colour, and an escape in a URL.
            [.., b'\\', b'n' | b'r' | b't'] | [.., b'0'..=b'9' | b'[', b'm'] | [.., b'%', _, _] => true,
            before => before.last().is_none_or(|byte| !byte.is_ascii_alphanumeric()),
        };
        (starts_word && self.text.starts_with(self.spelling.as_bytes())).then(|| token(self.text))
    }
}

/// A prefix, and then letters and digits alone.
pub fn plain_token(cue: Cue) -> Option<Range<usize>> {
    let is_long = run(&cue.text[cue.spelling.len()..], |byte| byte.is_ascii_alphanumeric()) >= MIN_TOKEN;
    Some(0..is_long.then(|| cue.token_len())??)
}

/// A prefix, and then what may have dashes but is no name made of words.
pub fn dashed_token(cue: Cue) -> Option<Range<usize>> {
    let start = &cue.text[cue.spelling.len()..cue.text.len().min(64)];
    let body = &start[..token(start)];
    let is_words =
        body.split(|byte| b"-_".contains(byte)).all(|part| part.len() < 16 && part.iter().all(u8::is_ascii_lowercase));
    Some(0..(body.len() >= MIN_TOKEN && !is_words).then(|| cue.token_len())??)
}

pub fn access_key(cue: Cue) -> Option<Range<usize>> {
    const LEN: usize = 20;
    let is_such =
        run(&cue.text[..cue.text.len().min(LEN + 1)], |byte| byte.is_ascii_uppercase() || byte.is_ascii_digit()) == LEN;
    Some(0..is_such.then(|| cue.token_len())??)
}

/// Three parts with dots between them, of which the first two are JSON in base64.
pub fn web_token(cue: Cue) -> Option<Range<usize>> {
    let start = Cue { text: &cue.text[..cue.text.len().min(MAX_WEB_HEADER)], ..cue };
    let header = cue.before.last().is_none_or(|byte| !b"-_".contains(byte)).then(|| start.token_len())??;
    let rest = cue.text[header..].starts_with(b".eyJ").then(|| &cue.text[header + 1..])?;
    let payload = token(rest);
    Some(0..header + 1 + payload + rest[payload..].strip_prefix(b".").map_or(0, |signature| 1 + token(signature)))
}

pub fn url_password(cue: Cue) -> Option<Range<usize>> {
    let after_scheme = &cue.text[cue.spelling.len()..];
    let user = run(after_scheme, |byte| byte > b' ' && !b":/\"'[,".contains(&byte));
    let rest = after_scheme[user..].strip_prefix(b":")?;
    let rest = &rest[..memchr::memmem::find(&rest[..rest.len().min(4096)], b"://").unwrap_or(rest.len().min(4096))];
    let rest = &rest[..run(rest, |byte| byte > b' ' && byte != b'"')];
    let is_port = rest.get(run(rest, |byte| byte.is_ascii_digit())).is_some_and(|next| b"/?#,".contains(next));
    // The host is after the last `@` that comes before its path.
    let first = memchr::memchr(b'@', rest).filter(|&first| first > 0 && !is_port && !is_placeholder(rest))?;
    let len = memchr::memrchr(b'@', &rest[..first + run(&rest[first..], |byte| !b"/?,'".contains(&byte))])?;
    let start = cue.spelling.len() + user + 1;
    Some(start..start + len)
}

pub fn authorization(cue: Cue) -> Option<Range<usize>> {
    let (text, blanks) = (cue.text, |text: &[u8]| run(text, |byte| byte == b' ' || byte == b'\t'));
    let mut at = cue.spelling.len();
    at += quote_len(&text[at..]);
    at += blanks(&text[at..]);
    at += matches!(text.get(at), Some(b':' | b'=')).then_some(1)?;
    at += blanks(&text[at..]);
    at += quote_len(&text[at..]);

    let first = &text[at..at + token(&text[at..])];
    let has_scheme = text.get(at + first.len()) == Some(&b' ');
    let is_among =
        |schemes: &[&str]| has_scheme && schemes.iter().any(|scheme| first.eq_ignore_ascii_case(scheme.as_bytes()));
    let (is_list, is_known) = (is_among(&LIST_SCHEMES), is_among(&SCHEMES));
    if is_list || (has_scheme && !looks_random(first)) {
        at += first.len() + blanks(&text[at + first.len()..]);
    }
    let rest = &text[at..];
    let start = &rest[..word(&rest[..rest.len().min(64)])];
    let is_secret = !start.is_empty() && !is_placeholder(rest) && (is_list || is_known || looks_random(start));
    is_secret.then(|| at..at + if is_list { parameters(rest) } else { word(rest) })
}

fn looks_random(word: &[u8]) -> bool {
    word.len() >= 12 && word.iter().any(u8::is_ascii_digit) && !word.contains(&b'(')
}

/// The size of a list such as `a="b", c=d`.
fn parameters(text: &[u8]) -> usize {
    let mut len = 0;
    loop {
        len += word(&text[len..]);
        len += if text[..len].ends_with(b"=") {
            quoted(&text[len..]).map_or(0, |value| (value.end + value.start).min(text.len() - len))
        } else {
            0
        };
        match text[len..] {
            [b',', b' ', ..] => len += 2,
            [b',', ..] => len += 1,
            [b' ', ..] if text[..len].ends_with(b",") => len += 1,
            _ => return len,
        }
    }
}

pub fn private_key(cue: Cue) -> Option<Range<usize>> {
    let label = cue.spelling.len()
        + run(&cue.text[cue.spelling.len()..], |byte| {
            byte.is_ascii_uppercase() || byte == b' ' || byte.is_ascii_digit()
        });
    memchr::memmem::find(&cue.text[..label], b"PRIVATE KEY")?;
    let start = label + cue.text[label..].starts_with(b"-----").then_some(5)?;
    Some(0..start + Some(key_body(&cue.text[start..])).filter(|&len| len > 0)?)
}

/// The lines of a key with its last marker, or else up to its last line. Nothing, if code only names the markers.
fn key_body(text: &[u8]) -> usize {
    let (mut at, mut end, mut has_code) = (0, 0, false);
    while at < text.len() && at - end <= MAX_KEY_GAP {
        if let Some(label) = text[at..].strip_prefix(b"-----END ") {
            let label_len = run(label, |byte| byte.is_ascii_uppercase() || byte == b' ' || byte.is_ascii_digit());
            let marker_end =
                text.len() - label.len() + label_len + run(&label[label_len..], |byte| byte == b'-').min(5);
            return if end > 0 || !has_code { marker_end } else { 0 };
        }
        let len = run(&text[at..], is_base64);
        has_code |= b"\"'`(".contains(&text[at]);
        at += len.max(1);
        // A key's last line is short, and a stream that stops in a key stops in a line of any length.
        let is_last_line = || {
            let breaks = text[end..at].iter().filter(|&&byte| byte == b'\n').count();
            end > 0 && breaks == 1 && len.is_multiple_of(4) && matches!(text.get(at), Some(b'\r' | b'\n'))
        };
        let is_short_line = len > 0 && !has_code && (at == text.len() || is_last_line());
        if len >= MIN_KEY_LINE || is_short_line {
            end = at;
        }
    }
    end
}

/// The value in `NAME=value`, where the name ends with the cue, or is in capitals and has the cue among its words.
pub fn named_value(cue: Cue) -> Option<Range<usize>> {
    let (text, cue_len) = (cue.text, cue.spelling.len());
    let is_capitals = !text[..cue_len].iter().any(u8::is_ascii_lowercase);
    let suffix = &text[cue_len..text.len().min(cue_len + 40)];
    let suffix = &suffix[..if is_capitals && suffix.starts_with(b"_") { token(suffix) } else { 0 }];
    let rest = text[cue_len + suffix.len()..].strip_prefix(b"=")?;
    if ABOUT_A_SECRET.iter().any(|about| suffix.rsplit(|&byte| byte == b'_').next() == Some(about.as_bytes())) {
        return None;
    }
    let start = quote_len(rest);
    if is_placeholder(&rest[start..]) || b"=>,}]".contains(rest.get(start)?) {
        return None;
    }
    let name_start =
        cue.before.len() - cue.before.iter().rev().take_while(|&&byte| is_in_token(byte) || byte == b'.').count();
    let in_query = matches!(cue.before[..name_start].last(), Some(b'?' | b'&'));
    if cue.before[name_start..].to_ascii_lowercase().starts_with(b"public") {
        return None;
    }
    let may_be_code = !is_capitals && !in_query && !cue.before[name_start..].starts_with(b"-");
    let value = match quoted(rest) {
        Some(value) => value,
        None if may_be_code && is_code(&rest[start..], cue.spelling) => return None,
        None if in_query => start..start + word_before(&rest[start..], b'&'),
        None => start..start + word(&rest[start..]),
    };
    let offset = text.len() - rest.len();
    (!is_setting(&rest[value.clone()])).then_some(offset + value.start..offset + value.end)
}

/// Whether `text` starts with a variable or a call, as the value of an argument that is called `name` does.
fn is_code(text: &[u8], name: &str) -> bool {
    let (path, rest) = text.split_at(run(text, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.')));
    let ends_with_name =
        path.len() >= name.len() && path[path.len() - name.len()..].eq_ignore_ascii_case(name.as_bytes());
    let is_name = !path.iter().any(u8::is_ascii_digit);
    let is_keyword = ["await", "new", "typeof"].iter().any(|word| path == word.as_bytes());
    let goes_on = matches!(rest, [b',' | b';' | b')' | b'(' | b'[', ..] | [b'?', b'.', ..] | [b'=', b'=', b'=', ..]);
    ends_with_name || is_keyword || (is_name && (path.contains(&b'.') || goes_on))
}

/// Whether a `value` is too plain to be a secret.
fn is_setting(value: &[u8]) -> bool {
    value.len() < 4
        || (value.len() < 6 && value.iter().all(u8::is_ascii_digit))
        || ["true", "false", "null", "none", "undefined"].iter().any(|word| value.eq_ignore_ascii_case(word.as_bytes()))
}
