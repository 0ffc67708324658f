//! Reads what a program wrote to a terminal as a series of named functions.
//!
//! The escape grammar is `anstyle-parse`'s state table. It is driven from here, not through that crate's `Parser`,
//! so that plain text can bypass it, no control string is buffered, and a line feed ends any sequence.

use crate::text::runs::{equal, run_len, within};
use anstyle_parse::state::{Action, State, state_change};

const BELL: u8 = 0x07;
const BACKSPACE: u8 = 0x08;
const DELETE: u8 = 0x7F;
/// The first byte of U+0080 to U+00BF, among which are the C1 controls.
const C1_LEAD: u8 = 0xC2;

/// What a terminal is asked to do. Columns count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function<'a> {
    /// Text with no control character but tab and NUL. A NUL is data, and is shown as `␀` later.
    Print(&'a str),
    /// A line feed, which is what `sed` counts.
    EndRawLine,
    /// Any other way to go to the start of the next row.
    NextLine,
    CarriageReturn,
    Up(usize),
    Down(usize),
    UpToStart(usize),
    DownToStart(usize),
    Sideways(isize),
    ToColumn(usize),
    ToRow(u16),
    SaveCursor,
    RestoreCursor,
    EraseRight,
    EraseLeft,
    EraseRow,
    EraseBelow,
    EraseScreen,
    EraseCharacters(usize),
    DeleteCharacters(usize),
    InsertCharacters(usize),
    InsertRows(usize),
    DeleteRows(usize),
    Repeat(usize),
    InsertMode(bool),
    WrapMode(bool),
    AlternateScreen(bool),
    Reset,
    /// One that changes no text, such as a colour.
    Other,
}

/// How a function was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Text,
    /// A control character, or an escape and one more.
    Control,
    /// A sequence that starts with `ESC [`.
    Sequence,
}

/// Its result does not depend on how the stream is split, but for where one `Print` ends and the next starts.
#[derive(Clone, Default)]
pub struct Parser {
    state: State,
    sequence: Sequence,
}

/// What matters of the sequence being read. No function here has a second parameter.
#[derive(Clone, Default)]
struct Sequence {
    first_parameter: u16,
    is_past_first: bool,
    /// The last private marker or intermediate byte, which makes it another function.
    extension: Option<u8>,
}

impl Parser {
    /// Takes the next function off the front of `rest`, or returns `None` once that is empty.
    #[inline(always)]
    pub fn next<'a>(&mut self, rest: &mut &'a str) -> Option<(Function<'a>, Spelling)> {
        let take = |rest: &mut &'a str, len| {
            let (taken, after) = rest.split_at(len);
            *rest = after;
            taken
        };
        loop {
            if self.state == State::Ground {
                if let len @ 1.. = plain_len(rest.as_bytes()) {
                    return Some((Function::Print(take(rest, len)), Spelling::Text));
                }
                if let Some(len) = colour_len(rest.as_bytes()) {
                    take(rest, len);
                    return Some((Function::Other, Spelling::Sequence));
                }
                // Most lines end so, and the line feed goes to the first column by itself.
                take(rest, usize::from(rest.starts_with("\r\n")));
            }
            let character = rest.chars().next()?;
            let text = take(rest, character.len_utf8());
            let found = match character {
                '\n' => {
                    self.state = State::Ground;
                    Some((Function::EndRawLine, Spelling::Text))
                }
                _ if character.is_ascii() => self.step(character as u8, text),
                _ => self.step_beyond_ascii(character).then_some((Function::Print(text), Spelling::Text)),
            };
            if found.is_some() {
                return found;
            }
        }
    }

    fn is_in_string(&self) -> bool {
        matches!(self.state, State::OscString | State::DcsEntry | State::SosPmApcString)
    }

    /// Takes one `byte` of ASCII, which is also given as `text`.
    fn step<'a>(&mut self, byte: u8, text: &'a str) -> Option<(Function<'a>, Spelling)> {
        let (next, action) = state_change(self.state, byte);
        if self.is_in_string() && !matches!(next, State::Escape | State::Ground) {
            // The table lets a bell end only a title, but programs end other strings with it too.
            if byte == BELL {
                self.state = State::Ground;
            }
            return None;
        }
        if next != State::Anywhere {
            self.state = next;
        }
        let sequence = &mut self.sequence;
        match action {
            Action::Param if !byte.is_ascii_digit() => sequence.is_past_first = true,
            Action::Param if !sequence.is_past_first => {
                sequence.first_parameter =
                    sequence.first_parameter.saturating_mul(10).saturating_add((byte - b'0').into());
            }
            Action::Collect => sequence.extension = Some(byte),
            Action::Execute if matches!(byte, b'\0' | b'\t') => return Some((Function::Print(text), Spelling::Text)),
            Action::Execute => return Some((control(byte), Spelling::Control)),
            Action::EscDispatch => return Some((self.escape(byte), Spelling::Control)),
            Action::CsiDispatch => return Some((sequence.function(byte), Spelling::Sequence)),
            _ if next == State::Escape => *sequence = Sequence::default(),
            _ => {}
        }
        None
    }

    /// Returns whether `character` is text. Of the C1 controls only two act: the others turn up in wrongly decoded
    /// text, and must not hide any.
    fn step_beyond_ascii(&mut self, character: char) -> bool {
        match character {
            '\u{9C}' => self.state = State::Ground,
            _ if self.is_in_string() => {}
            '\u{9B}' => (self.state, self.sequence) = (State::CsiEntry, Sequence::default()),
            _ if character.is_control() => {}
            _ => {
                self.state = State::Ground;
                return true;
            }
        }
        false
    }

    fn escape(&mut self, last: u8) -> Function<'static> {
        match last {
            _ if self.sequence.extension.is_some() => Function::Other,
            b'7' => Function::SaveCursor,
            b'8' => Function::RestoreCursor,
            b'D' => Function::Down(1),
            b'E' => Function::NextLine,
            b'M' => Function::Up(1),
            b'c' => Function::Reset,
            // The window title of screen and tmux.
            b'k' => {
                self.state = State::OscString;
                Function::Other
            }
            _ => Function::Other,
        }
    }
}

fn control(byte: u8) -> Function<'static> {
    match byte {
        b'\r' => Function::CarriageReturn,
        BACKSPACE => Function::Sideways(-1),
        b'\x0B' | b'\x0C' => Function::NextLine,
        _ => Function::Other,
    }
}

impl Sequence {
    /// The function of this sequence, which ends in the byte `last`.
    fn function(&self, last: u8) -> Function<'static> {
        let count = usize::from(self.first_parameter.max(1));
        match (self.extension, last, self.first_parameter) {
            (Some(b'?'), b'h' | b'l', 7) => Function::WrapMode(last == b'h'),
            (Some(b'?'), b'h' | b'l', 47 | 1047 | 1049) => Function::AlternateScreen(last == b'h'),
            (Some(_), ..) => Function::Other,
            (_, b'A', _) => Function::Up(count),
            (_, b'B' | b'e', _) => Function::Down(count),
            (_, b'F', _) => Function::UpToStart(count),
            (_, b'E', _) => Function::DownToStart(count),
            (_, b'C' | b'a', _) => Function::Sideways(count.cast_signed()),
            (_, b'D', _) => Function::Sideways(-count.cast_signed()),
            (_, b'G' | b'`', _) => Function::ToColumn(count - 1),
            (_, b'H' | b'f' | b'd', row) => Function::ToRow(row),
            (_, b's', _) => Function::SaveCursor,
            (_, b'u', _) => Function::RestoreCursor,
            (_, b'K', 0) => Function::EraseRight,
            (_, b'K', 1) => Function::EraseLeft,
            (_, b'K', 2) => Function::EraseRow,
            (_, b'J', 0) => Function::EraseBelow,
            (_, b'J', 2 | 3) => Function::EraseScreen,
            (_, b'X', _) => Function::EraseCharacters(count),
            (_, b'P', _) => Function::DeleteCharacters(count),
            (_, b'@', _) => Function::InsertCharacters(count),
            (_, b'L', _) => Function::InsertRows(count),
            (_, b'M', _) => Function::DeleteRows(count),
            (_, b'b', _) => Function::Repeat(count),
            (_, b'h' | b'l', 4) => Function::InsertMode(last == b'h'),
            _ => Function::Other,
        }
    }
}

/// How many bytes at the start of `bytes` are sure to be plain text.
#[inline(always)]
fn plain_len(bytes: &[u8]) -> usize {
    run_len(bytes, |block| {
        equal(block, b'\t') | !(within(block, 0, 0x1F) | equal(block, DELETE) | equal(block, C1_LEAD))
    })
}

/// The length of the complete colour sequence that starts `bytes`. Most sequences are such, and the table would
/// only skip them more slowly.
fn colour_len(bytes: &[u8]) -> Option<usize> {
    let parameters = bytes.strip_prefix(b"\x1B[")?;
    let len = parameters.iter().position(|byte| !(b'0'..=b';').contains(byte))?;
    (parameters[len] == b'm').then_some(len + "\x1B[m".len())
}

#[cfg(test)]
mod tests {
    use super::{Function::*, *};

    #[test]
    fn sequences_become_functions_wherever_they_are_split() {
        let text = "a\x1B[2A\x1B[1;31m\x1B]0;title\x07\x1B[?1049h\x08\x1B[K\n";
        for at in 0..text.len() {
            let (mut parser, mut functions) = (Parser::default(), Vec::new());
            for mut part in [&text[..at], &text[at..]] {
                functions.extend(std::iter::from_fn(|| parser.next(&mut part)).map(|(function, _)| function));
            }
            assert_eq!(
                functions,
                [Print("a"), Up(2), Other, AlternateScreen(true), Sideways(-1), EraseRight, EndRawLine]
            );
        }
    }
}
