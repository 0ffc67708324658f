//! Checks that a text is one JSON value, and passes on its tokens as they were written.
//!
//! It is fed as the text comes, and holds no string however long. The parsers in crates either pull their input, or
//! hold and decode each string.

use crate::error::Result;
use crate::limits::{MAX_JSON_DEPTH, MAX_JSON_TOKEN};
use crate::stream::doubt::{JsonFault, NotJson};
use crate::text::runs::{equal, run_len, within};
use wide::u8x16;

/// Takes the values in the order of the text. Each item, member and the root is one call of `begin`, any key, and then
/// a scalar or an `open`.
pub trait Visitor {
    fn begin(&mut self) -> Result<()> {
        Ok(())
    }

    /// Keys and strings come with their quotes.
    fn key(&mut self, _key: &str) {}

    /// Takes a part of a string that goes on in the next text.
    fn chunk(&mut self, _piece: &str) -> Result<()> {
        Ok(())
    }

    /// Takes a scalar, or the rest of a string.
    fn scalar(&mut self, _scalar: &str) -> Result<()> {
        Ok(())
    }

    fn open(&mut self, _is_object: bool) {}

    fn close(&mut self) {}
}

/// With this, the parser only checks the syntax.
impl Visitor for () {}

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
    is_in_key: bool,
    /// The start of a key or a word that the last text ended in.
    held: String,
    /// The bytes and the line breaks so far, up to any fault, and the offset of the last token.
    position: u64,
    line_breaks: u64,
    token_start: u64,
}

impl Parser {
    /// Why the text is not JSON, if that is known by now.
    pub fn fault(&self) -> Option<JsonFault> {
        let State::Failed(reason) = self.state else { return None };
        let offset = if reason == NotJson::StopsEarly { self.position } else { self.token_start };
        Some(JsonFault { reason, offset, line: self.line_breaks + 1 })
    }

    /// How many bytes it has been given.
    pub fn position(&self) -> u64 {
        self.position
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
    pub fn write(&mut self, text: &str, visitor: &mut impl Visitor) -> Result<()> {
        let mut at = self.resume(text, visitor)?;
        let mut token_start = None;
        // A token that is not complete has taken all of the text, so this starts between two.
        while let Some(&byte) = text.as_bytes().get(at) {
            if matches!(self.state, State::Failed(_)) {
                break;
            }
            token_start = Some(at);
            at = match (byte, self.state) {
                (b' ' | b'\t' | b'\r', _) => at + 1,
                (b'\n', _) => at + 1 + run_len(&text.as_bytes()[at + 1..], |block| equal(block, b' ')),
                (b':', State::Colon) => self.go(State::MemberValue, at),
                (b',', State::CommaOrClose) => self.go(State::Child, at),
                (b']' | b'}', State::FirstChild | State::CommaOrClose) if self.open.last() == Some(&(byte == b'}')) => {
                    self.open.pop();
                    visitor.close();
                    self.go(self.after_value(), at)
                }
                (_, State::Root | State::FirstChild | State::Child | State::MemberValue) => {
                    self.start(text, at, visitor)?
                }
                (_, State::Nothing) => self.go(State::Failed(NotJson::GoesOn), at),
                _ => self.go(State::Failed(NotJson::Syntax), at),
            };
        }
        let sound = if matches!(self.state, State::Failed(_)) { token_start.unwrap_or(0) } else { text.len() };
        self.line_breaks += memchr::memchr_iter(b'\n', &text.as_bytes()[..sound]).count() as u64;
        self.token_start = token_start.map_or(self.token_start, |at| self.position + at as u64);
        self.position += text.len() as u64;
        Ok(())
    }

    /// Reads on in any token that the last text ended in, and returns the offset after it.
    #[inline(never)]
    fn resume(&mut self, text: &str, visitor: &mut impl Visitor) -> Result<usize> {
        match self.state {
            State::String | State::Escape | State::HexDigits(_) => self.string(text, 0, 0, visitor),
            State::Word => self.word(text, 0, visitor),
            _ => Ok(0),
        }
    }

    /// Takes the byte at the offset `at`, which leads to `state`. Like the functions below, it returns the next offset.
    fn go(&mut self, state: State, at: usize) -> usize {
        self.state = state;
        at + 1
    }

    fn after_value(&self) -> State {
        if self.open.is_empty() { State::Nothing } else { State::CommaOrClose }
    }

    /// Starts a key or a value.
    #[inline(always)]
    fn start(&mut self, text: &str, at: usize, visitor: &mut impl Visitor) -> Result<usize> {
        self.is_in_key = self.state != State::MemberValue && self.open.last() == Some(&true);
        if self.state != State::MemberValue {
            visitor.begin()?;
        }
        Ok(match text.as_bytes()[at] {
            b'"' => {
                self.state = State::String;
                self.string(text, at, at + 1, visitor)?
            }
            _ if self.is_in_key => self.go(State::Failed(NotJson::Syntax), at),
            b'[' | b'{' if self.open.len() == MAX_JSON_DEPTH => self.go(State::Failed(NotJson::TooDeep), at),
            bracket @ (b'[' | b'{') => {
                self.open.push(bracket == b'{');
                visitor.open(bracket == b'{');
                self.go(State::FirstChild, at)
            }
            _ => match whole_word_len(&text.as_bytes()[at..]) {
                Some(len) => {
                    visitor.scalar(&text[at..at + len])?;
                    self.state = self.after_value();
                    at + len
                }
                None => self.word(text, at, visitor)?,
            },
        })
    }

    /// Reads on from `at` in a string, which has this `start` or else began in an earlier text.
    #[inline(always)]
    fn string(&mut self, text: &str, start: usize, mut at: usize, visitor: &mut impl Visitor) -> Result<usize> {
        let is_plain = |block| !(within(block, 0, 0x1F) | equal(block, b'"') | equal(block, b'\\'));
        let is_closed = loop {
            if self.state == State::String {
                at += run_len(&text.as_bytes()[at..], is_plain);
            }
            let Some(&byte) = text.as_bytes().get(at) else { break false };
            if byte == b'"' && self.state == State::String {
                at += 1;
                break true;
            }
            self.state = in_string(self.state, byte);
            if self.fault().is_some() {
                break false;
            }
            at += 1;
        };
        let chunk = &text[start..at];
        match (self.is_in_key, is_closed) {
            (true, _) if self.held.len() + chunk.len() > MAX_JSON_TOKEN => {
                self.state = State::Failed(NotJson::LongToken)
            }
            (true, true) => {
                visitor.key(completed(&mut self.held, chunk));
                self.held.clear();
                self.state = State::Colon;
            }
            (true, false) => self.held.push_str(chunk),
            (false, true) => {
                visitor.scalar(chunk)?;
                self.state = self.after_value();
            }
            (false, false) => visitor.chunk(chunk)?,
        }
        Ok(at)
    }

    /// Reads on in a word that is wrong, or that is not all in one text.
    #[inline(never)]
    fn word(&mut self, text: &str, start: usize, visitor: &mut impl Visitor) -> Result<usize> {
        let is_in_word = |block| {
            let signs = equal(block, b'+') | within(block, b'-', b'.');
            within(block, b'0', b'9') | within(block | u8x16::splat(0x20), b'a', b'z') | signs
        };
        let end = start + run_len(&text.as_bytes()[start..], is_in_word);
        if self.held.len() + end - start > MAX_JSON_TOKEN {
            self.state = State::Failed(NotJson::LongToken);
        } else if end == text.len() {
            self.held.push_str(&text[start..]);
            self.state = State::Word;
        } else if let word = completed(&mut self.held, &text[start..end])
            && word_len(word.as_bytes()) == Some(word.len())
        {
            visitor.scalar(word)?;
            self.held.clear();
            self.state = self.after_value();
        } else {
            self.state = State::Failed(NotJson::Syntax);
        }
        Ok(end)
    }
}

/// All of a token, of which `held` has any start that came in an earlier text.
fn completed<'a>(held: &'a mut String, rest: &'a str) -> &'a str {
    if held.is_empty() {
        return rest;
    }
    held.push_str(rest);
    held
}

/// What follows a `byte` of a string that is neither plain nor its last quote.
fn in_string(state: State, byte: u8) -> State {
    match (state, byte) {
        (State::String, b'\\') => State::Escape,
        (State::Escape, b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't') => State::String,
        (State::Escape, b'u') => State::HexDigits(4),
        (State::HexDigits(1), _) if byte.is_ascii_hexdigit() => State::String,
        (State::HexDigits(left), _) if byte.is_ascii_hexdigit() => State::HexDigits(left - 1),
        _ => State::Failed(NotJson::Syntax),
    }
}

/// The size of the number, `true`, `false` or `null` that starts `bytes`, if they also show that it ends there.
#[inline(always)]
fn whole_word_len(bytes: &[u8]) -> Option<usize> {
    let is_ended = |len: usize| matches!(bytes.get(len), Some(b',' | b']' | b'}' | ..=b' '));
    word_len(bytes).filter(|&len| len <= MAX_JSON_TOKEN && is_ended(len))
}

/// The same, whatever follows it.
#[inline(always)]
fn word_len(bytes: &[u8]) -> Option<usize> {
    let whole_start = match bytes {
        [b't', b'r', b'u', b'e', ..] | [b'n', b'u', b'l', b'l', ..] => return Some(4),
        [b'f', b'a', b'l', b's', b'e', ..] => return Some(5),
        _ => usize::from(bytes.starts_with(b"-")),
    };
    let mut end = if bytes.get(whole_start) == Some(&b'0') { whole_start + 1 } else { digits_end(bytes, whole_start)? };
    if bytes.get(end) == Some(&b'.') {
        end = digits_end(bytes, end + 1)?;
    }
    match bytes[end..] {
        [b'e' | b'E', b'+' | b'-', ..] => digits_end(bytes, end + 2),
        [b'e' | b'E', ..] => digits_end(bytes, end + 1),
        _ => Some(end),
    }
}

/// The offset after the digits at `start`, of which there must be one or more.
#[inline(always)]
fn digits_end(bytes: &[u8], start: usize) -> Option<usize> {
    Some(start + run_len(&bytes[start..], |block| within(block, b'0', b'9'))).filter(|&end| end > start)
}
