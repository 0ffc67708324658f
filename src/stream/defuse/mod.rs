//! Keeps text from being read as control: breaks the tokens of chat templates, and removes invisible characters.
//!
//! The removal comes first, since it could join the halves of a token. Nothing after this stage joins any text.

mod invisible;
#[cfg(test)]
mod tokens;

use super::{Findings, Next, Passage, Stage};
use crate::error::Result;
use crate::text::automaton::{Automaton, PackedTable};
use std::sync::LazyLock;

pub use invisible::Stripper;

include!(concat!(env!("OUT_DIR"), "/tokens.rs"));

/// What still looks like the start of a token after this many bytes is defused, so no more need be held back.
const MAX_LOOKAHEAD: usize = 256;

/// Its result does not depend on how the stream is split.
#[derive(Clone)]
pub struct Defuser {
    stripper: Stripper,
    /// The caller's own tokens, sorted.
    own: Vec<String>,
    /// For each byte, whether a token can start with it.
    openers: [bool; 256],
    /// Text that could be the start of a token, and then the text that follows it.
    held: String,
    /// The tokens broken so far.
    broken: u64,
}

enum Lookup {
    Token,
    NoToken,
    /// The text ends before it shows which.
    Open,
}

impl Stage for Defuser {
    fn pass(&mut self, passage: Passage, next: Next) -> Result<()> {
        next(Passage { text: &self.write(passage.text, passage.is_last), ..passage })
    }

    fn report(&self, findings: &mut Findings) {
        findings.defused += self.broken + self.stripper.removed;
    }

    fn copy(&self) -> Box<dyn Stage> {
        Box::new(self.clone())
    }
}

impl Defuser {
    /// `own` must be sorted.
    pub fn new(own: &[String]) -> Self {
        let mut openers = std::array::from_fn(|byte| TOKENS.step(TOKENS.start, byte as u8) != 0);
        own.iter().filter_map(|token| token.bytes().next()).for_each(|byte| openers[usize::from(byte)] = true);
        Self { stripper: Stripper::default(), own: own.to_vec(), openers, held: String::new(), broken: 0 }
    }

    /// Whether defusing all of `text` by itself would change it.
    pub fn would_change(&self, text: &str) -> bool {
        Self { stripper: Stripper::default(), held: String::new(), ..self.clone() }.write(text, true) != text
    }

    /// Takes the next `text`, and returns the text that can no longer change. It never holds back a line break.
    fn write(&mut self, text: &str, is_last: bool) -> String {
        let mut held = std::mem::take(&mut self.held);
        self.stripper.write(text, is_last, &mut held);
        let (mut done, mut copied, mut end) = (String::with_capacity(held.len()), 0, held.len());
        for at in (0..held.len()).filter(|&at| self.openers[usize::from(held.as_bytes()[at])]) {
            match self.find(&held[at..]) {
                Lookup::Token => {
                    let opener_end = held.ceil_char_boundary(at + 1);
                    done.extend([&held[copied..opener_end], " "]);
                    copied = opener_end;
                    self.broken += 1;
                }
                Lookup::Open if !is_last => {
                    end = at;
                    break;
                }
                _ => {}
            }
        }
        done.push_str(&held[copied..end]);
        held.drain(..end);
        self.held = held;
        done
    }

    /// Whether a token starts `text`. It looks through what shows as nothing, which a later step might strip.
    fn find(&self, text: &str) -> Lookup {
        let (mut state, mut own, mut matched) = (TOKENS.start, &self.own[..], 0);
        let mut at = 0;
        while at < text.len() {
            if at >= MAX_LOOKAHEAD {
                return Lookup::Token;
            }
            if at > 0
                && let len @ 1.. = invisible::len(&text.as_bytes()[at..])
            {
                at += len;
                continue;
            }
            let byte = text.as_bytes()[at];
            state = TOKENS.step(state, byte);
            own = &own[own.partition_point(|token| token.as_bytes()[matched] < byte)..];
            own = &own[..own.partition_point(|token| token.as_bytes()[matched] == byte)];
            (at, matched) = (at + 1, matched + 1);
            // An automaton reports a match one byte after it. A token sorts before any that it is the start of.
            if TOKENS.step(state, b'\n') >= TOKENS.first_match
                || own.first().is_some_and(|token| token.len() == matched)
            {
                return Lookup::Token;
            }
            if state == 0 && own.is_empty() {
                return Lookup::NoToken;
            }
        }
        if at >= MAX_LOOKAHEAD { Lookup::Token } else { Lookup::Open }
    }
}

/// Whether each of the caller's sorted `tokens` can be defused by a space after its first character, and none can be made by
/// the space that defuses another.
pub fn can_defuse(tokens: &[String]) -> bool {
    let starts_one = |start: String| {
        tokens.get(tokens.partition_point(|token| *token < start)).is_some_and(|token| token.starts_with(&start))
    };
    tokens.iter().all(|token| {
        let characters: Vec<char> = token.chars().collect();
        let is_made_by_defusing = |three: &[char]| {
            matches!(three, ['<' | '[', ' ', _] | [']', ' ', '~' | '<'])
                || (three[1] == ' ' && starts_one([three[0], three[2]].iter().collect()))
        };
        let is_visible = |(at, character): (usize, char)| {
            !character.is_control() && character != '␀' && invisible::len(&token.as_bytes()[at..]) == 0
        };
        characters.len() >= 2
            && token.len() < MAX_LOOKAHEAD
            && ![0, 1, characters.len() - 1].iter().any(|&at| characters[at] == ' ')
            && token.char_indices().all(is_visible)
            && !characters.windows(3).any(is_made_by_defusing)
    })
}

#[cfg(test)]
mod tests {
    use super::{Defuser, tokens::TOKENS};

    #[test]
    fn every_token_gets_one_space() {
        for token in TOKENS {
            assert!(!token.examples.is_empty(), "{} has no example", token.pattern);
            for example in token.examples {
                let defused = Defuser::new(&[]).write(&format!("a{example}b"), true);
                assert_eq!(defused, format!("a{} {}b", &example[..1], &example[1..]));
            }
        }
    }
}
