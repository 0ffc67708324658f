//! Turns what a program wrote to a terminal into the text that a person would have read.
//!
//! The escape grammar is `anstyle-parse`'s state table. It is driven from here, not through that crate's `Parser`,
//! so that plain text can bypass it, no control string is buffered, and a line feed ends any sequence.

mod row;
mod screen;

use crate::error::Result;
use anstyle_parse::state::{Action, State, state_change};
use screen::Screen;
use wide::u8x16;

const BELL: u8 = 0x07;
const BACKSPACE: u8 = 0x08;
const DELETE: u8 = 0x7F;
/// The first byte of U+0080 to U+00BF, among which are the C1 controls.
const C1_LEAD: u8 = 0xC2;

#[derive(Clone)]
pub struct Terminal {
    state: State,
    sequence: Sequence,
    screen: Screen,
}

/// What matters of the sequence being read. Nothing that moves the cursor has a second parameter.
#[derive(Clone, Default)]
struct Sequence {
    first_parameter: u16,
    is_past_first: bool,
    /// A private marker or an intermediate byte makes it another function, which has no effect on the text.
    is_extended: bool,
}

impl Terminal {
    pub fn new() -> Self {
        Self { state: State::Ground, sequence: Sequence::default(), screen: Screen::new() }
    }

    /// Takes the next `text`, and passes to `sink` the text that can no longer change.
    pub fn write(&mut self, text: &str, is_last: bool, sink: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        self.interpret(text);
        if is_last {
            self.screen.finish();
        }
        sink(&self.screen.settled)?;
        self.screen.settled.clear();
        Ok(())
    }

    fn interpret(&mut self, text: &str) {
        let (bytes, mut at) = (text.as_bytes(), 0);
        while at < bytes.len() {
            if self.state == State::Ground {
                let end = at + plain_len(&bytes[at..]);
                if end > at {
                    self.screen.write(&text[at..end]);
                    at = end;
                }
                if let Some(len) = colour_len(&bytes[at..]) {
                    at += len;
                    continue;
                }
            }
            match bytes.get(at) {
                Some(&byte) if byte.is_ascii() => {
                    self.step(byte);
                    at += 1;
                }
                _ => {
                    let Some(character) = text[at..].chars().next() else { return };
                    self.step_beyond_ascii(character);
                    at += character.len_utf8();
                }
            }
        }
    }

    fn is_in_string(&self) -> bool {
        matches!(self.state, State::OscString | State::DcsEntry | State::SosPmApcString)
    }

    fn step(&mut self, byte: u8) {
        if byte == b'\n' {
            self.state = State::Ground;
            return self.screen.line_feed();
        }
        let (next, action) = state_change(self.state, byte);
        if self.is_in_string() && !matches!(next, State::Escape | State::Ground) {
            // The table lets a bell end only a title, but programs end other strings with it too.
            if byte == BELL {
                self.state = State::Ground;
            }
            return;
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
            Action::Collect => sequence.is_extended = true,
            Action::CsiDispatch if !sequence.is_extended => self.control_sequence(byte),
            Action::EscDispatch if !sequence.is_extended => self.escape(byte),
            Action::Execute => self.control(byte),
            _ if next == State::Escape => *sequence = Sequence::default(),
            _ => {}
        }
    }

    /// Of the C1 controls only these two act. The others turn up in wrongly decoded text, and must not hide any.
    fn step_beyond_ascii(&mut self, character: char) {
        match character {
            '\u{9C}' => self.state = State::Ground,
            _ if self.is_in_string() => {}
            '\u{9B}' => (self.state, self.sequence) = (State::CsiEntry, Sequence::default()),
            _ if character.is_control() => {}
            _ => {
                self.state = State::Ground;
                self.screen.write(character.encode_utf8(&mut [0; 4]));
            }
        }
    }

    fn control(&mut self, byte: u8) {
        match byte {
            b'\r' => self.screen.move_to_column(0),
            BACKSPACE => self.screen.move_sideways(-1),
            b'\x0B' | b'\x0C' => self.screen.line_feed(),
            // A NUL in an output is data, and is shown as `␀` later.
            b'\0' => self.screen.write("\0"),
            b'\t' => self.screen.write("\t"),
            _ => {}
        }
    }

    fn escape(&mut self, function: u8) {
        match function {
            b'7' => self.screen.save_cursor(),
            b'8' => self.screen.restore_cursor(),
            b'D' => self.screen.move_down(1),
            b'E' => self.screen.line_feed(),
            b'M' => self.screen.move_up(1),
            b'c' => self.screen.start_afresh(),
            // The window title of screen and tmux.
            b'k' => self.state = State::OscString,
            _ => {}
        }
    }

    fn control_sequence(&mut self, function: u8) {
        let (screen, parameter) = (&mut self.screen, self.sequence.first_parameter);
        let count = usize::from(parameter.max(1));
        match (function, parameter) {
            (b'A' | b'F', _) => screen.move_up(count),
            (b'B' | b'E' | b'e', _) => screen.move_down(count),
            (b'C' | b'a', _) => screen.move_sideways(count.cast_signed()),
            (b'D', _) => screen.move_sideways(-count.cast_signed()),
            (b'G' | b'`', _) => screen.move_to_column(count - 1),
            (b'K', 0) => screen.erase_right(),
            (b'K', 1) => screen.erase_left(),
            (b'K', 2) => screen.erase_row(),
            (b'J', 0) => screen.erase_below(),
            // A stream has no fixed screen to clear, and no row that an absolute move could name.
            (b'J', 2 | 3) | (b'H' | b'f' | b'd', _) => screen.start_afresh(),
            (b's', _) => screen.save_cursor(),
            (b'u', _) => screen.restore_cursor(),
            _ => {}
        }
        if matches!(function, b'E' | b'F') {
            screen.move_to_column(0);
        }
    }
}

/// How many bytes at the start of `bytes` are sure to be plain text. It looks at sixteen at a time.
fn plain_len(bytes: &[u8]) -> usize {
    let (blocks, rest) = bytes.as_chunks::<16>();
    for (index, &block) in blocks.iter().enumerate() {
        let block = u8x16::from_array(block);
        let is = |byte: u8| block.simd_eq(u8x16::splat(byte));
        let is_c0 = block.min(u8x16::splat(0x1F)).simd_eq(block);
        let stops = ((is_c0 ^ is(b'\t')) | is(DELETE) | is(C1_LEAD)).to_bitmask();
        if stops != 0 {
            return 16 * index + stops.trailing_zeros() as usize;
        }
    }
    let is_plain = |&&byte: &&u8| byte == b'\t' || !(byte.is_ascii_control() || byte == C1_LEAD);
    16 * blocks.len() + rest.iter().take_while(is_plain).count()
}

/// The length of the complete colour sequence that starts `bytes`. Most sequences are such, and the table would
/// only skip them more slowly.
fn colour_len(bytes: &[u8]) -> Option<usize> {
    let parameters = bytes.strip_prefix(b"\x1B[")?;
    let len = parameters.iter().position(|byte| !(b'0'..=b';').contains(byte))?;
    (parameters[len] == b'm').then_some(len + "\x1B[m".len())
}
