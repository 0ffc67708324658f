//! Characters that a model reads and a person does not see.

use super::super::{Findings, Next, Passage, Stage};
use crate::error::Result;

/// The flags of England, Scotland and Wales: the only real use of tag characters.
const FLAGS: [&str; 3] = [
    "\u{1F3F4}\u{E0067}\u{E0062}\u{E0065}\u{E006E}\u{E0067}\u{E007F}",
    "\u{1F3F4}\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
    "\u{1F3F4}\u{E0067}\u{E0062}\u{E0077}\u{E006C}\u{E0073}\u{E007F}",
];

/// Tag characters, and the bidirectional embeddings, overrides and isolates.
fn is_removed(character: char) -> bool {
    matches!(character, '\u{E0000}'..='\u{E007F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Removes those characters from a stream.
#[derive(Clone, Default)]
pub struct Stripper {
    /// The start of a flag whose end has not come yet.
    waiting: String,
    pub removed: u64,
}

impl Stage for Stripper {
    fn pass(&mut self, passage: Passage, next: Next) -> Result<()> {
        let mut text = String::new();
        self.write(passage.text, passage.is_last, &mut text);
        next(Passage { text: &text, ..passage })
    }

    fn report(&self, findings: &mut Findings) {
        findings.defused += self.removed;
    }

    fn copy(&self) -> Box<dyn Stage> {
        Box::new(self.clone())
    }
}

impl Stripper {
    /// Appends to `into` what is left of `text`.
    pub fn write(&mut self, text: &str, is_last: bool, into: &mut String) {
        let joined = std::mem::take(&mut self.waiting) + text;
        let mut rest = &joined[..];
        // These bytes start every flag and every character that is removed.
        while let Some(at) = memchr::memchr3(0xE2, 0xF0, 0xF3, rest.as_bytes()) {
            into.push_str(&rest[..at]);
            rest = &rest[at..];
            if !is_last && FLAGS.iter().any(|flag| flag.len() > rest.len() && flag.starts_with(rest)) {
                return self.waiting.push_str(rest);
            }
            let flag = FLAGS.iter().find(|flag| rest.starts_with(**flag));
            let (first, after) = rest.split_at(flag.map_or_else(|| rest.ceil_char_boundary(1), |flag| flag.len()));
            if first.starts_with(is_removed) {
                self.removed += 1
            } else {
                into.push_str(first)
            }
            rest = after;
        }
        into.push_str(rest);
    }
}

/// The length of what starts `bytes` and shows as nothing, but is not removed: an escape sequence such as a colour,
/// another control, or a character of no width. A sequence that is cut short counts up to the end.
pub fn len(bytes: &[u8]) -> usize {
    match bytes {
        [0x1B, b'[', rest @ ..] => {
            let parameters = rest.iter().take(256).take_while(|byte| (0x21..=0x3F).contains(*byte)).count();
            2 + parameters + usize::from(rest.get(parameters).is_some_and(|last| (0x40..=0x7E).contains(last)))
        }
        [b'\t' | b'\n' | b'\r', ..] => 0,
        [0x00..=0x1F | 0x7F, ..] => 1,
        // U+00AD, the soft hyphen.
        [0xC2, 0xAD, ..] => 2,
        // U+200B to U+200F, U+2060 and U+FEFF.
        [0xE2, 0x80, 0x8B..=0x8F, ..] | [0xE2, 0x81, 0xA0, ..] | [0xEF, 0xBB, 0xBF, ..] => 3,
        _ => 0,
    }
}
