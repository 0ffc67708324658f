//! Reads a name, and says what kind of secret it stands for.

use super::cursor::{Cursor, is_among, is_in_token, last_colour, run_back};
use super::look::pieces;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A person may have chosen it, so it can be plain words.
    Password,
    /// A program has made it. Lexers have tokens too, and theirs are words.
    Key,
    /// The name is often used for other things, so only a random value counts.
    Doubtful,
}

/// The words that can make a name a secret's.
#[rustfmt::skip]
pub const WORDS: &[&str] = &[
    "password", "passwd", "passphrase", "passcode", "pass", "pwd", "secret", "token", "key", "credential", "creds",
    "auth", "authorization", "cookie", "pat", "sig", "signature", "sessionid", "sessid", "psk",
];

/// Before `key`, these make it a secret.
#[rustfmt::skip]
const SECRET_KEYS: &[&str] = &[
    "api", "access", "secret", "private", "priv", "signing", "encryption", "master", "account", "shared",
    "subscription", "license", "licence", "client", "auth", "app", "application", "session", "deploy", "service",
    "admin", "consumer", "hmac", "write", "unseal", "preshared",
];

/// Before `pass` or `pwd`, these make it a password.
#[rustfmt::skip]
const PASSWORD_OWNERS: &[&str] = &[
    "db", "database", "user", "admin", "root", "mail", "smtp", "ftp", "ssh", "proxy", "auth", "key", "store", "require",
    "login", "bind",
];

/// With one of these before the word, it is no secret.
#[rustfmt::skip]
const NOT_SECRET: &[&str] = &[
    "public", "pub", "publishable", "page", "next", "continuation", "pagination", "idempotency", "cache", "gpg",
    "primary", "foreign", "partition", "sort",
];

/// With one of these just before the word, it is mostly a label or the name of something.
#[rustfmt::skip]
const LABELS: &[&str] = &[
    "forgot", "reset", "change", "show", "hide", "invalid", "wrong", "missing", "unexpected", "existing", "pull", "has",
    "is", "no",
];

/// After the word, these only say which secret it is.
#[rustfmt::skip]
const VARIANTS: &[&str] = &[
    "prod", "production", "dev", "development", "staging", "test", "local", "old", "new", "value", "plain", "raw",
    "confirmation", "key",
];

/// A name that ends so says something about a secret, and does not hold one.
#[rustfmt::skip]
const ABOUT_A_SECRET: &[&str] = &[
    "file", "path", "dir", "url", "uri", "endpoint", "name", "id", "ids", "uuid", "guid", "type", "mode", "length",
    "count", "limit", "ttl", "sock", "user", "hash", "sha", "digest", "checksum", "fingerprint", "address", "arn",
    "ref", "version", "at", "time", "expiry", "expires", "prefix", "pattern", "regex",
];

const MAX_SUFFIX_BYTES: usize = 40;

pub struct Name<'a> {
    pub kind: Kind,
    /// All of it, with the dashes of a flag and any owner, as in `self.token`.
    pub text: &'a [u8],
    /// The one of [`WORDS`] that it has.
    pub word: &'static str,
    /// Whether nothing follows that word but which secret it is, as in `TOKEN_2`.
    pub ends_with_word: bool,
    /// What comes before it in its line.
    pub before: &'a [u8],
    pub end: Cursor<'a>,
}

impl<'a> Name<'a> {
    /// The name that has this `word` at `cue`, if it is a secret's.
    pub fn at(cue: Cursor<'a>, word: &'static str) -> Option<Self> {
        let mut end = cue.after(word.len());
        let suffix = end.take_while(is_in_token);
        if suffix.len() > MAX_SUFFIX_BYTES {
            return None;
        }
        let is_capitals = cue.rest()[word.len() - 1].is_ascii_uppercase();
        let goes_on = |rest: &[u8]| {
            rest.first().is_some_and(|next| next.is_ascii_lowercase() || (is_capitals && next.is_ascii_uppercase()))
        };
        let is_plural = matches!(suffix, [b's' | b'S', rest @ ..] if !goes_on(rest) && goes_on(suffix));
        if goes_on(suffix) && !is_plural {
            return None;
        }

        let line = cue.line_before();
        let starts_word = cue.starts_word();
        let mut prefix_len = run_back(line, |byte| is_in_token(byte) || byte == b'.');
        let mut before = &line[..line.len() - prefix_len];
        if let Some((start, end)) = last_colour(line).filter(|&(_, end)| end >= before.len()) {
            (before, prefix_len) = (&line[..start], line.len() - end);
        } else if starts_word && line.last().is_some_and(u8::is_ascii_alphanumeric) {
            // What seems a prefix is the end of an escape.
            (before, prefix_len) = (line, 0);
        }
        let prefix = &line[line.len() - prefix_len..];
        let text = &cue.text[cue.at - prefix.len()..end.at];
        let mut name = Self { kind: Kind::Doubtful, text, word, ends_with_word: false, before, end };

        let own_prefix = prefix.rsplit(|&byte| byte == b'.').next()?;
        let last = pieces(suffix).last();
        if pieces(own_prefix).any(|piece| is_among(piece, NOT_SECRET)) || is_among(last.unwrap_or(b"."), ABOUT_A_SECRET)
        {
            return None;
        }
        // A name can have a space in it, as in "API key".
        let qualifier = match (prefix, before) {
            ([], [words @ .., b' ']) => &words[words.len() - run_back(words, |byte| byte.is_ascii_alphabetic())..],
            // The letter of an option may be joined to the name, as in `-Dapi.key`.
            _ => pieces(prefix.strip_prefix(b"-D").unwrap_or(prefix)).last().unwrap_or_default(),
        };
        let is_own_word = starts_word || (cue.peek()?.is_ascii_uppercase() && !(is_capitals && name.is_capitals()));
        let kind = name.kind_of_word(qualifier, is_own_word)?;
        let is_variant = pieces(suffix).all(|piece| piece[0].is_ascii_digit() || is_among(piece, VARIANTS))
            || (word == "secret" && suffix == b"String");
        name.ends_with_word = is_variant || (is_plural && suffix.len() == 1);
        if (is_variant || (word == "credential" && name.ends_with_word)) && !is_among(qualifier, LABELS) {
            name.kind = kind;
        }
        Some(name)
    }

    /// `is_own_word` is false in `monkey` and `apikey`.
    fn kind_of_word(&self, qualifier: &[u8], is_own_word: bool) -> Option<Kind> {
        let is_alone = self.text.len() == self.word.len();
        let is_variable = self.is_capitals() && is_own_word && !is_alone;
        match self.word {
            "password" | "passwd" | "passphrase" | "passcode" | "secret" => Some(Kind::Password),
            "pass" | "pwd" | "pw" if is_variable || is_among(qualifier, PASSWORD_OWNERS) => Some(Kind::Password),
            "pwd" | "psk" => is_own_word.then_some(Kind::Password),
            "pw" => is_own_word.then_some(Kind::Key),
            // A test runner says PASS before the name of a test.
            "pass" => (is_alone && (!self.is_capitals() || self.end.peek() == Some(b'='))).then_some(Kind::Key),
            "key" if is_among(qualifier, SECRET_KEYS) => Some(Kind::Key),
            "key" => (is_variable || self.is_in_query()).then_some(Kind::Doubtful),
            "token" | "credential" | "authorization" => Some(Kind::Key),
            "pat" => (is_own_word && !is_alone).then_some(Kind::Doubtful),
            "sig" | "signature" => self.is_in_query().then_some(Kind::Doubtful),
            // As one word it is a cookie. A `sessionId` is more often a name for a conversation.
            "sessionid" | "sessid" => (!self.text.contains(&b'I') || self.is_capitals()).then_some(Kind::Doubtful),
            _ => is_own_word.then_some(Kind::Doubtful),
        }
    }

    pub fn is_capitals(&self) -> bool {
        !self.text.iter().any(u8::is_ascii_lowercase)
    }

    pub fn is_flag(&self) -> bool {
        self.text.starts_with(b"-") && !self.before.ends_with(b")")
    }

    pub fn is_in_query(&self) -> bool {
        match self.before {
            // Minified code has `a?token=b:c`. A query follows a path, or starts a string.
            [path @ .., b'?'] => {
                let (before, path) = path.split_at(path.len() - run_back(path, |byte| !b" \"'`,;(".contains(&byte)));
                let ends_string = matches!(before, [.., last, b'"' | b'\'' | b'`'] if last.is_ascii_alphanumeric());
                path.contains(&b'/') || (path.is_empty() && !ends_string)
            }
            [.., b'&', b'&'] => false,
            before => ["&", "&amp;", r"\u0026", "%26", "%3F"].iter().any(|sign| before.ends_with(sign.as_bytes())),
        }
    }
}
