//! How a line starts, which the headers of a series have in common.

use super::mark::Mark;
use crate::choose::syntax::path::{has_extension, is_path};

/// Only so many bytes of a line's first word are in its shape.
const MAX_WORD_BYTES: usize = 96;

#[derive(PartialEq, Eq)]
pub enum Shape {
    /// The line is only a path.
    Path,
    /// It is indented so far, and starts with this word, but for any numbers and hashes in that.
    Word { indent: u8, word: Vec<u8> },
}

impl Shape {
    pub fn of(mark: &Mark) -> Self {
        if is_bare_path(mark) {
            Self::Path
        } else {
            Self::Word { indent: mark.indent, word: first_word(mark.text).collect() }
        }
    }

    pub fn fits(&self, mark: &Mark) -> bool {
        let Self::Word { indent, word } = self else { return is_bare_path(mark) };
        // Most lines differ in their first byte already.
        let may_fit = |first: &u8| word.first() == Some(first) || first.is_ascii_hexdigit();
        mark.indent == *indent
            && mark.text.as_bytes().first().is_some_and(may_fit)
            && first_word(mark.text).eq(word.iter().copied())
            && !is_bare_path(mark)
    }
}

fn first_word(text: &str) -> impl Iterator<Item = u8> {
    let start = &text.as_bytes()[..text.len().min(MAX_WORD_BYTES)];
    let parts = start.chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
    let is_hash = |part: &[u8]| part.len() >= 7 && part.iter().all(u8::is_ascii_hexdigit);
    let kept = parts.take_while(|part| !part[0].is_ascii_whitespace()).filter(move |part| !is_hash(part));
    kept.flatten().copied().filter(|byte| !byte.is_ascii_digit())
}

fn is_bare_path(mark: &Mark) -> bool {
    let text = mark.text;
    mark.indent == 0 && !text.contains(' ') && (has_extension(text) || text.contains(['/', '\\'])) && is_path(text)
}
