//! Credentials that have no name: those in a URL, those after a flag of one letter, and those of SQL.

use super::Found;
use super::cursor::{Cursor, contains, is_among};
use super::look::{Look, is_placeholder, is_random};
use crate::text::runs::run;
use memchr::{memchr, memmem, memrchr};

/// The most bytes of a user and a password. Some registries give tokens of a few thousand.
const MAX_LOGIN_BYTES: usize = 4096;

/// The password in `scheme://user:password@host`, and the user if that is a token.
pub fn in_url(cue: Cursor, _: &'static str, found: &mut Found) -> Option<()> {
    let mut start = cue;
    b"://".iter().all(|&sign| start.take_sign(sign)).then_some(())?;
    // A URL that is a parameter of another has all of its signs escaped.
    let [colon, at_sign] = if cue.peek() == Some(b'%') { ["%3A", "%40"] } else { [":", "@"] };
    let rest = &start.rest()[..start.rest().len().min(MAX_LOGIN_BYTES)];
    let separator = &cue.text[cue.at..start.at];
    let is_end = |at: &usize| {
        rest[*at] <= b' ' || rest[*at] == b'"' || (rest[*at] == separator[0] && rest[*at..].starts_with(separator))
    };
    let rest = &rest[..(0..rest.len()).find(is_end).unwrap_or(rest.len())];
    let first_at = memmem::find(rest, at_sign.as_bytes())?;
    let user = &rest[..memmem::find(&rest[..first_at], colon.as_bytes()).unwrap_or(first_at)];
    // A user can be an address of e-mail.
    let user = match memchr(b':', rest).filter(|&at| at > first_at && memchr(b'@', &rest[at..]).is_some()) {
        Some(at) if user.len() == first_at && !rest[..at].contains(&b'/') => &rest[..at],
        _ => user,
    };
    if user.iter().any(|byte| b"/'[,?#".contains(byte)) {
        return None;
    }

    let password = rest[user.len()..].strip_prefix(colon.as_bytes()).map(|rest| {
        // The host is after the last `@` that comes before its path.
        let first = memmem::find(rest, at_sign.as_bytes()).unwrap_or(0);
        let before_path = &rest[..first + run(&rest[first..], |byte| !b"/?,'".contains(&byte))];
        (&rest[..memrchr(b'@', before_path).unwrap_or(first)], &rest[first..])
    });
    let is_token = user.len() >= 16 && !user.contains(&b'@') && Look::of(user) == Look::Random;
    match password {
        Some((password, _)) if is_token && !is_random(password) => found.add(start, user),
        Some((password, host)) => {
            let is_secret = is_password(password) && !host.starts_with(b"@sha256:");
            found.add(start.after(user.len() + colon.len()), is_secret.then_some(password)?)
        }
        None => found.add(start, is_token.then_some(user)?),
    }
}

/// Whether what stands between the `:` and an `@` is a password, as against a placeholder, or a port and a path.
fn is_password(text: &[u8]) -> bool {
    let port = run(text, |byte| byte.is_ascii_digit());
    let is_path = match &text[port..] {
        [b'/' | b'?' | b'#' | b',' | b'\\', rest @ ..] => {
            !is_random(rest) || (port > 0 && rest.iter().any(|byte| b"/=:".contains(byte)))
        }
        _ => false,
    };
    let is_code = contains(text, "'+") || contains(text, "+'");
    !(is_path || is_code || is_placeholder(text) || is_among(text, &["password", "pass", "passwd", "pwd", "token"]))
}

/// Where the value of the `flag` at `cue` starts, and whether a blank or `=` parts it from the flag.
fn value_of_flag<'a>(cue: Cursor<'a>, flag: &str) -> Option<(Cursor<'a>, bool)> {
    let mut value = cue;
    value.take(flag).then_some(())?;
    let is_parted = value.take("=") || value.skip_blanks() > 0;
    value.take_quote();
    Some((value, is_parted))
}

/// The password in `-u user:password`.
pub fn after_user_flag(cue: Cursor, flag: &'static str, found: &mut Found) -> Option<()> {
    let (user, is_parted) = value_of_flag(cue, flag)?;
    let mut value = user.after(user.sampled().word(b":/=").len());
    let password = (is_parted && value.take(":")).then(|| value.sampled().word(b""))?;
    // A user and a group look the same, but are words or numbers.
    let is_secret = Look::of(password) >= Look::Numbered && !password.iter().all(u8::is_ascii_digit);
    found.add(value, is_secret.then(|| value.word(b""))?)
}

/// The password after `-p`, if it is generated or follows a user.
pub fn after_password_flag(cue: Cursor, flag: &'static str, found: &mut Found) -> Option<()> {
    let (value, is_parted) = value_of_flag(cue, flag)?;
    let word = value.sampled().word(b"");
    let look = Look::of(word);
    // The flag also stands for a port, a path and a patch, which have dots, slashes or only one case.
    let has_both_cases = word.iter().any(u8::is_ascii_uppercase) && word.iter().any(u8::is_ascii_lowercase);
    let is_generated = has_both_cases && look == Look::Random && !word.iter().any(|byte| b"./:=_".contains(byte));
    // A shorter word is more likely the rest of a flag, such as `-print0`.
    let may_be_password = word.len() >= 8 && word[0].is_ascii_alphabetic() && look >= Look::Numbered;
    // A client of a database is given its user, and then its password with no blank.
    let follows_user = || !is_parted && [" -u", " --user"].iter().any(|flag| contains(cue.line_before(), flag));
    let is_secret = is_generated || (may_be_password && follows_user());
    found.add(value, is_secret.then(|| value.word(b""))?)
}

/// The password in `IDENTIFIED BY '…'` of SQL, which may name a plug-in first.
pub fn in_sql(cue: Cursor, spelling: &'static str, found: &mut Found) -> Option<()> {
    let mut value = cue.after(spelling.len());
    if value.take("WITH ") || value.take("with ") {
        value = value.after(value.sampled().word(b"").len());
        value.skip_blanks();
    }
    (value.take("BY ") || value.take("by ")).then_some(())?;
    value.skip_blanks();
    // Prose has these words too.
    let before = cue.line_before().to_ascii_lowercase();
    let is_statement =
        cue.peek() == Some(b'I') || ["create user", "alter user", "grant "].iter().any(|verb| contains(&before, verb));
    let (password, least) = match value.take_quote() {
        Some(quote) => (value.sampled().quoted(quote)?, Look::Words),
        None => (value.sampled().word(b";"), Look::Numbered),
    };
    found.add(value, (is_statement && Look::of(password) >= least && is_password(password)).then_some(password)?)
}

/// The password in `SET PASSWORD FOR user = '…'` of SQL.
pub fn for_sql_user(cue: Cursor, spelling: &'static str, found: &mut Found) -> Option<()> {
    let mut value = cue.after(spelling.len());
    value.take_while(|byte| byte > b' ' && byte != b'=');
    value.skip_blanks();
    value.take("=").then_some(())?;
    value.skip_blanks();
    let quote = value.take_quote()?;
    let password = value.sampled().quoted(quote)?;
    found.add(value, (Look::of(password) >= Look::Words && is_password(password)).then_some(password)?)
}
