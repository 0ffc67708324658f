//! The names that a line defines, as against those that it only uses. They are found by form, in any language.

use super::header::{is_name_field, is_option};
use crate::text::runs::run;

/// A line that starts with one of these steers a function, and defines nothing.
const STATEMENTS: [&str; 16] = [
    "if", "else", "elif", "for", "while", "do", "switch", "match", "case", "try", "catch", "except", "finally", "with",
    "return", "raise",
];

/// These stand before a name that is only used.
const USES: [&str; 8] = ["await", "new", "throw", "defer", "go", "import", "from", "use"];

/// More words than this before a sign are a sentence.
const MAX_WORDS: usize = 6;

/// How surely a line defines a name, from the surest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Definition {
    /// It is a header, an option, or a block behind a keyword such as `def`.
    Declared,
    /// It gives the name of the record that it is in, as `name = "kiln"` does.
    Field,
    /// It opens a block that has no keyword, as a method or a key may.
    Opened,
    /// It gives the name a value.
    Assigned,
}

pub fn is_statement_keyword(text: &str) -> bool {
    STATEMENTS.contains(&first_word(text))
}

fn first_word(text: &str) -> &str {
    &text[..run(text.as_bytes(), |byte| byte.is_ascii_alphanumeric() || byte == b'_')]
}

/// The part of `text` that has the names which it defines, if it has any. The line `opens_block` or not.
pub fn in_line(text: &str, opens_block: bool) -> Option<(&str, Definition)> {
    let text = text.trim_ascii();
    if is_option(text) {
        return Some((text.split("  ").next()?, Definition::Declared));
    }
    if is_name_field(text) {
        return Some((text.split_once([':', '=', '|'])?.1, Definition::Field));
    }
    let keyword = first_word(text);
    let text = after_receiver(text).unwrap_or(text);
    let is_sign_of_head = |byte: u8| {
        matches!(byte, b'_' | b'-' | b'.' | b'$' | b'@' | b'#' | b'&' | b'*' | b'/' | b'"' | b'\'' | b' ' | b'\t')
    };
    let is_in_head = |byte: u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || is_sign_of_head(byte);
    let (head, rest) = text.split_at(run(text.as_bytes(), is_in_head));
    let words = head.split_ascii_whitespace().count();
    let is_member = words == 1 && head.trim_start_matches(['.', '"']).contains('.') && !head.starts_with('"');
    let definition = match rest.as_bytes() {
        _ if words == 0 || words > MAX_WORDS || head.starts_with(['/', '*']) || head.starts_with("# ") => return None,
        [b'(' | b'<' | b'[' | b'{', ..] | [] if opens_block && words > 1 => Definition::Declared,
        [b'=' | b':', ..] if opens_block && words > 1 => Definition::Declared,
        [b'(' | b'<' | b'{' | b'=' | b':' | b',', ..] | [] if opens_block && !is_member => Definition::Opened,
        [b'=', b'=', ..] | [b':', b':', ..] => return None,
        [b'=' | b':', ..] | [b'?', b':', ..] => Definition::Assigned,
        // A prototype, or a macro and its value.
        [b'(', ..] if words > 1 => Definition::Assigned,
        _ if first_word(head.trim_start_matches('#')) == "define" => Definition::Assigned,
        _ => return None,
    };
    (!STATEMENTS.contains(&keyword) && !USES.contains(&keyword)).then_some((head, definition))
}

/// What follows the brackets behind a first keyword, as in `pub(crate) fn fire` and `func (k *Kiln) Fire`.
fn after_receiver(text: &str) -> Option<&str> {
    let keyword = first_word(text);
    let inside = text[keyword.len()..].trim_start_matches(' ').strip_prefix('(').filter(|_| !keyword.is_empty())?;
    let rest = inside.split_once(") ")?.1;
    rest.starts_with(char::is_alphabetic).then_some(rest)
}

/// The name in the `key` of a member of JSON. That of a path is its last part, with any scope as in `@kiln/door`.
pub fn in_key(key: &str) -> &str {
    let key = key.trim_matches(['"', ':']);
    let Some((folders, name)) = key.rsplit_once('/') else { return key };
    let scope = folders.rsplit('/').next().filter(|scope| scope.starts_with('@'));
    &key[key.len() - name.len() - scope.map_or(0, |scope| scope.len() + 1)..]
}

#[cfg(test)]
mod tests {
    use super::{Definition::*, *};

    #[test]
    fn a_definition_differs_from_a_use() {
        for (line, opens_block, expected) in [
            ("    def fire(self):", true, Some(("def fire", Declared))),
            ("func (k *Kiln) Fire(heat int) {", true, Some(("Fire", Opened))),
            ("pub(crate) fn fire() {", true, Some(("fn fire", Declared))),
            ("  -k, --keep=N  Keeps --all", false, Some(("-k, --keep=N", Declared))),
            ("const MAX_HEAT: u32 = fire();", false, Some(("const MAX_HEAT", Assigned))),
            ("name = \"kiln\"", false, Some((" \"kiln\"", Field))),
            ("return fire(MAX_HEAT)", false, None),
            ("kiln.fire(", true, None),
            ("fire(MAX_HEAT);", false, None),
            ("// See fire: it is hot", false, None),
        ] {
            assert_eq!(in_line(line, opens_block), expected, "{line}");
        }
    }
}
