//! Checks that a text is one JSON value, and passes on its tokens as they were written.
//!
//! It is fed as the text comes, and holds no string however long. The parsers in crates either pull their input, or
//! hold and decode each string.

use crate::error::Result;
use crate::limits::{MAX_JSON_DEPTH, MAX_JSON_TOKEN};
use crate::stream::doubt::NotJson;
use wide::u8x16;

/// Takes the values in the order of the text. Each item, member and the root is one call of `begin`, any key, and then
/// a scalar or an `open`.
pub trait Visitor {
    fn begin(&mut self) -> Result<()>;

    /// Takes a piece of a key or a scalar, quotes included.
    fn text(&mut self, piece: &str) -> Result<()>;

    fn end_key(&mut self);

    fn end_scalar(&mut self);

    fn open(&mut self, is_object: bool);

    fn close(&mut self);
}

/// What may come next.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Root,
    FirstChild,
    Child,
    Colon,
    MemberValue,
    CommaOrClose,
    /// More of a string, or of an escape in one.
    String,
    Escape,
    HexDigits(u8),
    /// More of a number, `true`, `false` or `null`.
    Word,
    Nothing,
    Failed(NotJson),
}

#[derive(Default)]
pub struct Parser {
    state: State,
    /// For each container that is open, whether it is an object.
    open: Vec<bool>,
    /// The bytes so far of the key that is being read, if one is.
    key_bytes: Option<usize>,
    /// The start of a word that the last text ended in.
    word: String,
}

impl Parser {
    /// Why the text is not JSON, if that is known by now.
    pub fn fault(&self) -> Option<NotJson> {
        if let State::Failed(fault) = self.state { Some(fault) } else { None }
    }

    /// Ends the text.
    pub fn finish(&mut self, visitor: &mut impl Visitor) -> Result<()> {
        if self.state == State::Word && self.open.is_empty() {
            self.write(" ", visitor)?;
        }
        if !matches!(self.state, State::Nothing | State::Failed(_)) {
            self.state = State::Failed(NotJson::StopsEarly);
        }
        Ok(())
    }

    #[inline(never)]
    pub fn write(&mut self, mut text: &str, visitor: &mut impl Visitor) -> Result<()> {
        while let Some(&byte) = text.as_bytes().first() {
            let taken = match (self.state, byte) {
                (State::Failed(_), _) => break,
                (State::String | State::Escape | State::HexDigits(_), _) => self.string(text, 0, visitor)?,
                (State::Word, _) => self.word(text, visitor)?,
                (_, b' ' | b'\n' | b'\t' | b'\r') => 1 + text.bytes().skip(1).take_while(|&byte| byte == b' ').count(),
                (State::Colon, b':') => self.go(State::MemberValue),
                (State::CommaOrClose, b',') => self.go(State::Child),
                (State::FirstChild | State::CommaOrClose, b']' | b'}') if self.open.last() == Some(&(byte == b'}')) => {
                    self.open.pop();
                    visitor.close();
                    self.go(self.after_value())
                }
                (State::Root | State::FirstChild | State::Child | State::MemberValue, _) => {
                    self.start(text, visitor)?
                }
                (State::Nothing, _) => self.go(State::Failed(NotJson::GoesOn)),
                _ => self.go(State::Failed(NotJson::Syntax)),
            };
            text = text.get(taken..).unwrap_or_default();
        }
        Ok(())
    }

    /// Takes one byte, which leads to `state`.
    fn go(&mut self, state: State) -> usize {
        self.state = state;
        1
    }

    fn after_value(&self) -> State {
        if self.open.is_empty() { State::Nothing } else { State::CommaOrClose }
    }

    /// Starts the key or the value at the front of `text`. This and the next two return the bytes that they took.
    #[inline]
    fn start(&mut self, text: &str, visitor: &mut impl Visitor) -> Result<usize> {
        if self.state != State::MemberValue {
            visitor.begin()?;
            self.key_bytes = (self.open.last() == Some(&true)).then_some(0);
        }
        Ok(match text.as_bytes()[0] {
            b'"' => {
                self.state = State::String;
                self.string(text, 1, visitor)?
            }
            _ if self.key_bytes.is_some() => self.go(State::Failed(NotJson::Syntax)),
            b'[' | b'{' if self.open.len() == MAX_JSON_DEPTH => self.go(State::Failed(NotJson::TooDeep)),
            bracket @ (b'[' | b'{') => {
                self.open.push(bracket == b'{');
                visitor.open(bracket == b'{');
                self.go(State::FirstChild)
            }
            _ => self.word(text, visitor)?,
        })
    }

    /// Reads on in a string, from the offset `at`.
    #[inline]
    fn string(&mut self, text: &str, mut at: usize, visitor: &mut impl Visitor) -> Result<usize> {
        let (bytes, mut is_closed) = (text.as_bytes(), false);
        while !is_closed {
            if self.state == State::String {
                at += plain_len(&bytes[at..]);
            }
            let Some(&byte) = bytes.get(at) else { break };
            self.state = match (self.state, byte) {
                (State::String, b'"') => {
                    is_closed = true;
                    State::String
                }
                (State::String, b'\\') => State::Escape,
                (State::Escape, b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't') => State::String,
                (State::Escape, b'u') => State::HexDigits(4),
                (State::HexDigits(1), _) if byte.is_ascii_hexdigit() => State::String,
                (State::HexDigits(left), _) if byte.is_ascii_hexdigit() => State::HexDigits(left - 1),
                _ if self.key_bytes.is_some_and(|held| held + at > MAX_JSON_TOKEN) => break,
                _ => return Ok(self.go(State::Failed(NotJson::Syntax))),
            };
            at += 1;
        }
        self.key_bytes = self.key_bytes.map(|held| held + at);
        if self.key_bytes > Some(MAX_JSON_TOKEN) {
            return Ok(self.go(State::Failed(NotJson::LongToken)));
        }
        visitor.text(&text[..at])?;
        if is_closed && self.key_bytes.take().is_some() {
            visitor.end_key();
            self.state = State::Colon;
        } else if is_closed {
            visitor.end_scalar();
            self.state = self.after_value();
        }
        Ok(at)
    }

    #[inline]
    fn word(&mut self, text: &str, visitor: &mut impl Visitor) -> Result<usize> {
        let len =
            text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-')).count();
        if self.word.len() + len > MAX_JSON_TOKEN {
            return Ok(self.go(State::Failed(NotJson::LongToken)));
        }
        if len == text.len() || !self.word.is_empty() {
            self.word.push_str(&text[..len]);
        }
        let word = if self.word.is_empty() { &text[..len] } else { &self.word };
        if len == text.len() {
            self.state = State::Word;
        } else if matches!(word, "true" | "false" | "null") || is_number(word.as_bytes()) {
            visitor.text(word)?;
            visitor.end_scalar();
            self.word.clear();
            self.state = self.after_value();
        } else {
            self.state = State::Failed(NotJson::Syntax);
        }
        Ok(len)
    }
}

/// How many bytes at the start of `bytes` are no quote, backslash or control.
#[inline]
fn plain_len(bytes: &[u8]) -> usize {
    let (blocks, rest) = bytes.as_chunks::<16>();
    for (index, &block) in blocks.iter().enumerate() {
        let block = u8x16::from_array(block);
        let is_control = block.min(u8x16::splat(0x1F)).simd_eq(block);
        let found = (block.simd_eq(u8x16::splat(b'"')) | block.simd_eq(u8x16::splat(b'\\')) | is_control).to_bitmask();
        if found != 0 {
            return 16 * index + found.trailing_zeros() as usize;
        }
    }
    16 * blocks.len() + rest.iter().take_while(|&&byte| byte >= b' ' && byte != b'"' && byte != b'\\').count()
}

fn is_number(word: &[u8]) -> bool {
    /// What follows one digit or more.
    fn after_digits(bytes: &[u8]) -> Option<&[u8]> {
        let len = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (len > 0).then(|| &bytes[len..])
    }
    let after_whole = match word.strip_prefix(b"-").unwrap_or(word) {
        [b'0', rest @ ..] => Some(rest),
        digits => after_digits(digits),
    };
    let after_fraction = match after_whole {
        Some([b'.', digits @ ..]) => after_digits(digits),
        rest => rest,
    };
    match after_fraction {
        Some([b'e' | b'E', b'+' | b'-', digits @ ..] | [b'e' | b'E', digits @ ..]) => after_digits(digits) == Some(&[]),
        rest => rest == Some(&[]),
    }
}
