//! What the headers of a series have in common.

use super::mark::{Allowed, Form, Mark};
use crate::choose::formats::code::looks_like_code;
use crate::choose::syntax::header::{lead_of_file, rule_sign};
use crate::choose::syntax::path::{has_extension, is_path};
use crate::text::runs::run;

/// Only so many bytes of a line's first word are in its shape.
const MAX_WORD_BYTES: usize = 96;

#[derive(PartialEq, Eq)]
pub enum Shape {
    /// The line is only a path.
    Path,
    /// It is the name of a file behind this lead, such as `// ` or `--- `.
    File { lead: String },
    /// It is indented so far, and starts with this word, but for any numbers and hashes in that.
    Word { indent: u8, word: Vec<u8> },
    /// It is at the margin, and has these signs between its words.
    Punctuation(Vec<u8>),
}

impl Shape {
    pub fn of(mark: &Mark) -> Self {
        if is_bare_path(mark) {
            Self::Path
        } else {
            Self::Word { indent: mark.indent, word: first_word(mark.text).collect() }
        }
    }

    pub fn of_file(mark: &Mark) -> Option<Self> {
        lead_of_file(mark.text).filter(|_| mark.indent == 0).map(|lead| Self::File { lead: lead.into() })
    }

    /// A header that starts with the name of its record shares no first word with the others.
    pub fn of_punctuation(mark: &Mark) -> Option<Self> {
        // Punctuation says less than a word does, so it counts only where nothing else is known of a line.
        if mark.allowed != Allowed::All || !mark.starts_paragraph || looks_like_code(mark.text, false) {
            return None;
        }
        let signs = Vec::from_iter(punctuation(mark.text));
        signs.iter().any(|&sign| sign != WORDS && sign != b',').then_some(Self::Punctuation(signs))
    }

    /// The form of the headers that have it. A path names a whole file, which may have sections of its own.
    pub fn form(&self) -> Form {
        if matches!(self, Self::Path | Self::File { .. }) { Form::PathTitle } else { Form::Series }
    }

    /// Whether `mark` has it, and may be a header.
    pub fn has_header(&self, mark: &Mark) -> bool {
        let may_be = match self {
            Self::File { .. } => mark.may_be(self.form()) || mark.allowed == Allowed::LikeFirstTitle,
            _ => mark.form.is_none() && mark.may_be(self.form()),
        };
        may_be && self.fits(mark) && !goes_on(mark.text) && rule_sign(mark.text).is_none()
    }

    pub fn fits(&self, mark: &Mark) -> bool {
        let text = mark.text;
        match self {
            Self::Path => is_bare_path(mark),
            Self::File { lead } => mark.indent == 0 && text.starts_with(lead) && lead_of_file(text) == Some(lead),
            Self::Word { indent, word } => {
                // Most lines differ in their first byte already.
                let may_fit = |first: &u8| word.first() == Some(first) || first.is_ascii_hexdigit();
                mark.indent == *indent
                    && text.as_bytes().first().is_some_and(may_fit)
                    && first_word(text).eq(word.iter().copied())
                    && !is_bare_path(mark)
            }
            Self::Punctuation(signs) => mark.indent == 0 && punctuation(text).eq(signs.iter().copied()),
        }
    }
}

/// Whether `text` closes something, or is a remark behind dots.
fn goes_on(text: &str) -> bool {
    text.starts_with(['}', ')', ']']) || (text.starts_with("..") && text.trim_start_matches('.').starts_with(' '))
}

/// The first word of `text`, without any value that is joined to it, as in `subject=kiln`.
fn first_word(text: &str) -> impl Iterator<Item = u8> {
    let start = &text.as_bytes()[..text.len().min(MAX_WORD_BYTES)];
    let word = &start[..run(start, |byte| !byte.is_ascii_whitespace())];
    let before_value = word.windows(2).position(|pair| pair[0].is_ascii_alphabetic() && b"=:".contains(&pair[1]));
    let key = before_value.map_or(word, |at| &word[..at + 2]);
    let parts = key.chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
    let is_hash = |part: &[u8]| part.len() >= 7 && part.iter().all(u8::is_ascii_hexdigit);
    parts.filter(move |part| !is_hash(part)).flatten().copied().filter(|byte| !byte.is_ascii_digit())
}

/// Stands for a run of words, names and blanks.
const WORDS: u8 = b'a';

fn punctuation(text: &str) -> impl Iterator<Item = u8> {
    let is_sign = |byte: &u8| byte.is_ascii_punctuation() && !b"/\\._-+~'".contains(byte);
    let runs = text.as_bytes().chunk_by(move |a, b| !is_sign(a) && !is_sign(b));
    runs.map(move |run| if is_sign(&run[0]) { run[0] } else { WORDS })
}

fn is_bare_path(mark: &Mark) -> bool {
    let text = mark.text;
    mark.indent == 0 && !text.contains(' ') && (has_extension(text) || text.contains(['/', '\\'])) && is_path(text)
}
