//! A place in a file at the start of a line, as in `path:12:text`. Searches and compilers print those.

use super::path::{MAX_BYTES as MAX_PATH_BYTES, has_extension, is_path};
use crate::text::runs::run;

/// A line that starts with a place: `path:12:text`, with dashes or equals signs if it is context. It may lack the path or the number.
pub struct Place<'a> {
    pub path: &'a str,
    pub is_match: bool,
    pub has_column: bool,
    /// What follows the path and any numbers.
    pub text: &'a str,
}

impl Place<'_> {
    /// Whether it is what a compiler or a linter says of that place, as against what a search has found there. Their
    /// message follows one blank, and has a column before it, or else starts with a level or the code of a rule.
    pub fn is_finding(&self) -> bool {
        let Some(message) = self.text.strip_prefix(' ').filter(|_| self.is_match) else { return false };
        let first_word = message.split(' ').next().unwrap_or_default();
        let is_level = matches!(first_word.trim_end_matches(':'), "error" | "warning" | "note" | "fatal");
        let rule = first_word.trim_matches(['[', ']', ':']);
        let number = rule.trim_start_matches(|letter: char| letter.is_ascii_uppercase());
        let is_rule =
            number.len() < rule.len() && number.len() >= 3 && number.bytes().all(|byte| byte.is_ascii_digit());
        is_level || is_rule || (self.has_column && !message.starts_with([' ', '\t', '*']))
    }
}

/// What follows a number and this `separator` at the start of `text`.
fn after_number(text: &str, separator: u8) -> Option<&str> {
    let digits = run(text.as_bytes(), |byte| byte.is_ascii_digit());
    (digits > 0 && text.as_bytes().get(digits) == Some(&separator)).then(|| &text[digits + 1..])
}

/// Whether `name` may be the revision that stands before a path. Any other plain word is more likely a log's level.
fn is_revision(name: &str) -> bool {
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphabetic());
    (!is_word || matches!(name, "HEAD" | "main" | "master")) && !name.contains(':') && !has_extension(name)
}

fn without_revision(path: &str) -> &str {
    path.split_once(':').filter(|(revision, _)| revision.len() > 1).map_or(path, |(_, path)| path)
}

/// Whether `text` starts with a path and the number of a line.
fn starts_with_place(text: &str) -> bool {
    let start = &text.as_bytes()[..run(text.as_bytes(), |byte| byte > b' ').min(MAX_PATH_BYTES)];
    let ends_path = |at: usize| has_extension(&text[..at]) && after_number(&text[at + 1..], start[at]).is_some();
    !text.starts_with(['/', ':']) && memchr::memchr2_iter(b':', b'-', start).any(ends_path)
}

/// Reads a `line`, which may be of the `known` file.
pub fn parse<'a>(line: &'a str, known: &str) -> Option<Place<'a>> {
    // Some tools of agents label the number, and trim the text.
    let unindented = line.trim_ascii_start();
    if let Some(text) =
        unindented.strip_prefix("Line ").or(unindented.strip_prefix('L')).and_then(|rest| after_number(rest, b':'))
        && text.starts_with(' ')
    {
        return Some(Place { path: "", is_match: true, has_column: false, text: text.trim_ascii_start() });
    }
    for separator in [b':', b'-'] {
        // A time, a date and a folder such as `01-intro` start so too.
        let is_text = |text: &&str| {
            !text.starts_with(|next: char| next.is_ascii_digit()) && (separator == b':' || !starts_with_place(text))
        };
        if let Some(text) = after_number(line, separator).filter(is_text) {
            return Some(Place { path: "", is_match: separator == b':', has_column: false, text });
        }
    }
    let start = &line.as_bytes()[..line.len().min(MAX_PATH_BYTES)];
    for at in memchr::memchr3_iter(b':', b'-', b'=', start) {
        let path = &line[..at];
        let separator = start[at];
        let rest = &line[at + 1..];
        let numbered = after_number(rest, separator);
        let ends_path = match (separator, numbered) {
            _ if path == known && at > 0 => true,
            (b':', _) if at == 1 && rest.starts_with(['\\', '/']) => continue,
            (b':', None) if is_revision(path) && starts_with_place(rest) => continue,
            (b':', Some(_)) => {
                path.contains(['/', '.', '\\']) || path.starts_with(|first: char| first.is_ascii_uppercase())
            }
            (b':', None) => {
                has_extension(path) && !path.contains(' ') && !rest.starts_with([':', '\\']) && !rest.is_empty()
            }
            (_, Some(_)) => has_extension(path),
            (b'=', None) => false,
            (_, None) => {
                has_extension(path) && path.contains('/') && !path.contains(' ') && rest.starts_with([' ', '\t'])
            }
        };
        // A revision and its colon may stand before the path.
        if ends_path && (path == known || is_path(without_revision(path))) {
            let after_column = numbered.and_then(|text| after_number(text, b':'));
            let text = after_column.or(numbered).unwrap_or(rest);
            return Some(Place { path, is_match: separator == b':', has_column: after_column.is_some(), text });
        }
        if separator == b':' {
            return None;
        }
    }
    None
}

/// Reads a line of context of a file that has no extension, such as `docs/LICENSE-3-text`. Many paths look so too, so
/// it is for a text that is known to be matches.
pub fn parse_context(line: &str) -> Option<Place<'_>> {
    let start = &line[..line.floor_char_boundary(run(line.as_bytes(), |byte| byte > b' ').min(MAX_PATH_BYTES))];
    let place_at = |(at, _)| {
        Some(Place {
            path: &line[..at],
            is_match: false,
            has_column: false,
            text: after_number(&line[at + 1..], b'-')?,
        })
    };
    let mut places = start.match_indices('-').filter(|(at, _)| *at > 0).filter_map(place_at);
    // A folder's name may have a number in it.
    let ends_path = |place: &Place| {
        place.text.starts_with('/') || !place.text.split(' ').next().is_some_and(|word| word.contains('/'))
    };
    places.clone().find(ends_path).or(places.next())
}

/// Whether `body` is only a sign and a place, such as ` --> kiln.py:3:1`, which belong to the line above.
pub fn is_pointer(body: &str) -> bool {
    let Some((sign, place)) = body.strip_prefix(' ').and_then(|text| text.trim_ascii().split_once(' ')) else {
        return false;
    };
    let is_arrow = (sign.ends_with('>') || !sign.is_ascii()) && !sign.contains(char::is_alphanumeric);
    is_arrow && !place.contains(' ') && parse(&format!("{place}:"), "").is_some_and(|place| !place.path.is_empty())
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_usual_form_gives_its_path() {
        for (line, path, is_match) in [
            ("src/kiln.rs:12:fn fire()", "src/kiln.rs", true),
            ("docs/2026-01-02-my plan.md-7-text: more", "docs/2026-01-02-my plan.md", false),
            (r"C:\kiln\a.c:1:5:int a;", r"C:\kiln\a.c", true),
            ("kiln.py:    fire()", "kiln.py", true),
            ("Makefile:3:all:", "Makefile", true),
            ("87-}", "", false),
            ("origin/main:src/kiln.rs:12:fn fire()", "origin/main:src/kiln.rs", true),
            ("v1.0:kiln.rs-11-}", "v1.0:kiln.rs", false),
            ("kiln.rs=9=impl Kiln {", "kiln.rs", false),
        ] {
            assert_eq!(
                super::parse(line, "").map(|place| (place.path, place.is_match)),
                Some((path, is_match)),
                "{line}"
            );
        }
        for line in [
            "10:00:00 fired",
            "2026-01-02 fired",
            "t.py::test_a PASSED",
            "https://kiln.example:80:",
            "  at a.js:1:1",
            "INFO:kiln.py:12:fired",
        ] {
            assert!(super::parse(line, "").is_none(), "{line}");
        }
    }
}
