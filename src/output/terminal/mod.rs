//! Turns what a program wrote to a terminal into the text that a person would have read.
//!
//! The escape grammar is `anstyle-parse`'s state table. It is driven from here, not through that crate's `Parser`,
//! so that plain text can bypass it, no control string is buffered, and a line feed ends any sequence.

mod climb;
mod display;
mod row;
mod screen;
mod settled;

use anstyle_parse::state::{Action, State, state_change};
use display::{Aside, Display};
use wide::u8x16;

pub use settled::Settled;

const BELL: u8 = 0x07;
const BACKSPACE: u8 = 0x08;
const DELETE: u8 = 0x7F;
/// The first byte of U+0080 to U+00BF, among which are the C1 controls.
const C1_LEAD: u8 = 0xC2;

/// Every control sequence adds to the screen's allowance as this many bytes do, however a chunk's edge splits it.
const SEQUENCE_BYTES: usize = 3;

/// What a repeated character costs of the screen's allowance.
const REPEAT_WORK: usize = 4;

/// A terminal that keeps all that scrolls by. Its result does not depend on how the stream is split.
#[derive(Clone)]
pub struct Terminal {
    state: State,
    sequence: Sequence,
    display: Display,
    /// The character that was written last, if nothing has come since. A program can ask for more of it.
    repeatable: Option<char>,
    is_inserting: bool,
    line_ends: LineEnds,
}

/// What matters of the sequence being read. Nothing that is applied here has a second parameter.
#[derive(Clone, Default)]
struct Sequence {
    first_parameter: u16,
    is_past_first: bool,
    /// The last private marker or intermediate byte, which makes it another function.
    extension: Option<u8>,
}

/// The kinds of line end in the stream so far.
#[derive(Clone, Copy, PartialEq)]
enum LineEnds {
    None,
    /// There is text, and no line end has come.
    TextOnly,
    /// A carriage return has come after text.
    Returned,
    /// Text has come after that, and was drawn over it.
    Overwritten,
    /// There is a line feed, so carriage returns are not what ends lines.
    LineFeeds,
}

impl Terminal {
    /// A terminal of so many `columns`, if that is known.
    pub fn new(columns: Option<usize>) -> Self {
        Self {
            state: State::Ground,
            sequence: Sequence::default(),
            display: Display::new(columns),
            repeatable: None,
            is_inserting: false,
            line_ends: LineEnds::None,
        }
    }

    /// Whether carriage returns had text drawn over other text, in a stream with no line feed.
    pub fn has_only_carriage_returns(&self) -> bool {
        self.line_ends == LineEnds::Overwritten
    }

    /// Takes the next `text`, and returns the text that can no longer change, for the caller to empty.
    pub fn write(&mut self, text: &str, is_last: bool) -> &mut Settled {
        let (bytes, mut at) = (text.as_bytes(), 0);
        while at < bytes.len() {
            if self.state == State::Ground {
                let end = at + plain_len(&bytes[at..]);
                if end > at {
                    self.print(&text[at..end]);
                    at = end;
                }
                // Most lines end so, and the line feed goes to the first column by itself.
                at += usize::from(bytes[at..].starts_with(b"\r\n"));
                if let Some(len) = colour_len(&bytes[at..]) {
                    self.repeatable = None;
                    self.display.screen.earn(SEQUENCE_BYTES);
                    at += len;
                    continue;
                }
            }
            match bytes.get(at) {
                Some(b'\n') => {
                    (self.state, self.repeatable, self.line_ends) = (State::Ground, None, LineEnds::LineFeeds);
                    self.display.screen.end_raw_line();
                    at += 1;
                }
                Some(&byte) if byte.is_ascii() => {
                    self.step(byte);
                    at += 1;
                }
                _ => {
                    let Some(character) = text[at..].chars().next() else { break };
                    self.step_beyond_ascii(character);
                    at += character.len_utf8();
                }
            }
        }
        self.display.settled(is_last)
    }

    #[inline]
    fn print(&mut self, text: &str) {
        self.repeatable = text.chars().next_back().filter(|&last| last != '\t');
        self.line_ends = match self.line_ends {
            LineEnds::None => LineEnds::TextOnly,
            LineEnds::Returned => LineEnds::Overwritten,
            other => other,
        };
        if self.is_inserting {
            return self.insert(text);
        }
        self.display.write(text);
        self.display.screen.earn(text.len());
    }

    fn insert(&mut self, text: &str) {
        for character in text.split_inclusive(|_| true) {
            self.display.screen.make_room(character);
            self.display.write(character);
            self.display.screen.earn(character.len());
        }
    }

    fn is_in_string(&self) -> bool {
        matches!(self.state, State::OscString | State::DcsEntry | State::SosPmApcString)
    }

    fn step(&mut self, byte: u8) {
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
            Action::Collect => sequence.extension = Some(byte),
            // A NUL in an output is data, and is shown as `␀` later.
            Action::Execute if matches!(byte, b'\0' | b'\t') => self.print(char::from(byte).encode_utf8(&mut [0; 4])),
            Action::CsiDispatch | Action::EscDispatch | Action::Execute => {
                let repeatable = self.repeatable.take();
                let bytes = if action == Action::CsiDispatch { SEQUENCE_BYTES } else { (byte != b'\r').into() };
                self.display.screen.earn(bytes);
                match (action, self.sequence.extension) {
                    (Action::Execute, _) => self.control(byte),
                    (Action::EscDispatch, None) => self.escape(byte),
                    (Action::CsiDispatch, None) => self.control_sequence(byte, repeatable),
                    (Action::CsiDispatch, Some(b'?')) => self.private_mode(byte),
                    _ => {}
                }
            }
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
                self.print(character.encode_utf8(&mut [0; 4]));
            }
        }
    }

    fn control(&mut self, byte: u8) {
        match byte {
            b'\r' => {
                if self.line_ends == LineEnds::TextOnly {
                    self.line_ends = LineEnds::Returned;
                }
                self.display.screen.move_to_column(0);
            }
            BACKSPACE => self.display.screen.move_sideways(-1),
            b'\x0B' | b'\x0C' => self.display.screen.line_feed(),
            _ => {}
        }
    }

    fn escape(&mut self, function: u8) {
        let display = &mut self.display;
        match function {
            b'7' => display.save_cursor(),
            b'8' => display.restore_cursor(),
            b'D' => display.screen.move_down(1),
            b'E' => display.screen.line_feed(),
            b'M' => display.screen.move_up(1),
            b'c' => {
                display.join_log();
                display.screen.start_afresh();
                (display.screen.wraps, self.is_inserting) = (true, false);
            }
            // The window title of screen and tmux.
            b'k' => self.state = State::OscString,
            _ => {}
        }
    }

    fn private_mode(&mut self, function: u8) {
        match (function, self.sequence.first_parameter) {
            (b'h' | b'l', 7) => self.display.screen.wraps = function == b'h',
            (b'h', 47 | 1047 | 1049) => self.display.enter(Aside::Alternate),
            (b'l', 47 | 1047 | 1049) => self.display.leave_alternate(),
            _ => {}
        }
    }

    fn control_sequence(&mut self, function: u8, repeatable: Option<char>) {
        let (screen, parameter) = (&mut self.display.screen, self.sequence.first_parameter);
        let count = usize::from(parameter.max(1));
        let bounded = count.min(screen.max_count());
        match (function, parameter) {
            (b'A' | b'F', _) => screen.move_up(count),
            (b'B' | b'E' | b'e', _) => screen.move_down(count),
            (b'C' | b'a', _) => screen.move_sideways(count.cast_signed()),
            (b'D', _) => screen.move_sideways(-count.cast_signed()),
            (b'G' | b'`', _) => screen.move_to_column(count - 1),
            (b'K', 0) => screen.erase_right(),
            (b'K', 1) => screen.erase_left(),
            (b'K', 2) => screen.erase_row(),
            (b'X', _) => screen.edit(count, count),
            (b'P', _) => screen.edit(count, 0),
            (b'@', _) => screen.edit(0, bounded),
            (b'L', _) => screen.insert_rows(count),
            (b'M', _) => screen.delete_rows(count),
            (b'h' | b'l', 4) => self.is_inserting = function == b'h',
            (b'b', _) if !self.is_inserting => {
                if let Some(character) = repeatable.filter(|_| screen.afford(bounded * REPEAT_WORK)) {
                    // These characters did not come in the stream, so they earn nothing.
                    let allowance = screen.allowance;
                    self.print(&character.to_string().repeat(bounded));
                    let screen = &mut self.display.screen;
                    (screen.allowance, self.repeatable) = (screen.allowance.min(allowance), None);
                }
            }
            (b'J', 0) => self.display.erase_below(),
            // A stream has no fixed screen to clear.
            (b'J', 2 | 3) => screen.start_afresh(),
            (b'H' | b'f' | b'd', _) => self.display.move_to_row(parameter),
            (b's', _) => self.display.save_cursor(),
            (b'u', _) => self.display.restore_cursor(),
            _ => {}
        }
        if matches!(function, b'E' | b'F') {
            self.display.screen.move_to_column(0);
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
