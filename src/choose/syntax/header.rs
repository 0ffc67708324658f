//! The forms that show by themselves that a line is a header: that it names the lines below it.

use super::path::{is_evident_path, is_file};
use crate::text::runs::run;

/// What rules and banners are drawn with.
const RULE_SIGNS: [char; 12] = ['=', '-', '~', '^', '*', '#', '_', ':', '+', '─', '━', '═'];

/// The sign with which a line such as `-----` is drawn.
pub fn rule_sign(text: &str) -> Option<char> {
    let sign = text.chars().next().filter(|sign| RULE_SIGNS.contains(sign))?;
    (text.len() >= 3 * sign.len_utf8() && text.chars().all(|other| other == sign)).then_some(sign)
}

/// The sign on both sides of a title such as `=== kiln.c ===` or `==> kiln.c <==`.
pub fn banner_sign(text: &str) -> Option<char> {
    let sign = text.chars().next().filter(|sign| RULE_SIGNS.contains(sign))?;
    let after_signs = text.trim_start_matches(sign);
    let title = after_signs.trim_end_matches(sign);
    // Two of most signs make a word bold, or start a comment.
    let least = if sign == '=' { 2 } else { 3 } * sign.len_utf8();
    let is_set_off = text.len() - after_signs.len() >= least && after_signs.len() - title.len() >= least;
    (is_set_off && title.contains(char::is_alphanumeric)).then_some(sign)
}

/// Whether `text` is a path that is marked as a title, as `src/kiln:`, `File: kiln.c` and `### src/kiln.c` are.
pub fn is_path_title(text: &str) -> bool {
    let after_signs = text.trim_start_matches(['#', '/', '>']).strip_prefix(' ');
    let title = after_signs.unwrap_or(text);
    match title.split_at_checked("File: ".len()) {
        Some((label, path)) if label.eq_ignore_ascii_case("File: ") => is_evident_path(path),
        _ if after_signs.is_some() => !title.contains(' ') && title.contains('/') && is_file(title),
        _ => title.strip_suffix(':').is_some_and(is_evident_path),
    }
}

/// What stands before the name of a file, if `text` has no other words, as in `// kiln.c` and `<file path="kiln.c">`.
pub fn lead_of_file(text: &str) -> Option<&str> {
    let named = text.trim_end_matches(|sign: char| !sign.is_alphanumeric());
    let (lead, name) = named.split_at(named.rfind([' ', '"', '`'])? + 1);
    let is_lead = || !lead.contains(char::is_alphanumeric) || lead.to_ascii_lowercase().contains("file");
    (is_file(name) && is_lead()).then_some(lead)
}

/// Whether `text` is the command that a diff prints above each of its files, as `diff --git a/kiln.c b/kiln.c` is.
pub fn is_diff_command(text: &str) -> bool {
    text.starts_with("diff -")
}

/// Whether `text` starts a section of settings, as `[kiln]` and `[[package]]` do.
pub fn is_section(text: &str) -> bool {
    let uncommented = text.strip_prefix('[').and_then(|text| text.split(" #").next());
    let Some(name) = uncommented.and_then(|text| text.trim_ascii_end().strip_suffix(']')) else { return false };
    let name = name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name);
    name.contains(char::is_alphabetic) && !name.contains([',', '[', ']'])
}

/// Whether `text` starts with the option of a command, such as `-k` or `--keep`.
pub fn is_option(text: &str) -> bool {
    let dashes = run(text.as_bytes(), |byte| byte == b'-');
    matches!(dashes, 1 | 2)
        && text[dashes..].starts_with(|next: char| next.is_ascii_alphanumeric() || "?[".contains(next))
}

/// Whether `text` is a field that says which record it is in, such as `name = "kiln"` or `kind: Service`.
pub fn is_name_field(text: &str) -> bool {
    let key_and_value = text.trim_start_matches(['-', ' ', '"']);
    let (key, rest) = key_and_value.split_at(run(key_and_value.as_bytes(), |byte| byte.is_ascii_alphabetic()));
    let value = rest.trim_start_matches(['"', ' ', '\t']).strip_prefix([':', '=', '|']);
    ["name", "kind", "title", "id"].iter().any(|name| key.eq_ignore_ascii_case(name))
        && value.is_some_and(|value| value.contains(char::is_alphanumeric))
}

/// `line` without the branches that are drawn before it in a graph, as in `| * commit`.
pub fn without_graph(line: &str) -> &str {
    let is_row = line.ends_with('|') && line.contains(char::is_alphanumeric);
    if !line.starts_with(['|', '*']) || is_row {
        return line;
    }
    let drawn = &line[..run(line.as_bytes(), |byte| b"|*/\\ ".contains(&byte))];
    let blanks = drawn.len() - drawn.trim_end_matches(' ').len();
    // A few blanks only leave room for another branch. More are the line's own indentation.
    if blanks > 4 { &line[drawn.len() - 4..] } else { &line[drawn.len()..] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_banner_has_signs_on_both_sides() {
        let lines = ["==> kiln.c <==", "--- kiln.lua ---", "── Kiln ──────", "--- See kiln.fire", "**Kiln**", "====="];
        assert_eq!(lines.map(banner_sign), [Some('='), Some('-'), None, None, None, None]);
    }
}
