//! Cleans an output that may not have been written for a terminal at all, such as a file or a diff of line ends.
//!
//! Only what is surely meant for a terminal is given to one: whole escape sequences, and the returns and backspaces
//! that redraw a line. Every other control character is text.

use super::Terminal;
use super::redraw::{backspaces_redraw, returns_redraw};
use super::sequence::sequence_len;
use crate::error::Result;
use crate::stream::{Findings, Next, Passage, Stage};
use crate::text::noise::is_odd_control;
use std::cell::LazyCell;

/// A longer line is judged in parts of this size.
const MAX_PART_BYTES: usize = 64 * 1024;

/// An escape this near the end of a part starts the next part, so that its sequence is not torn.
const MAX_SEQUENCE_BYTES: usize = 4 * 1024;

/// What the earlier parts of the current line have shown.
#[derive(Clone, Copy, PartialEq)]
enum Line {
    New,
    Plain,
    Redrawn,
}

#[derive(Clone)]
pub struct Gentle {
    terminal: Terminal,
    /// The start of a line whose end has not come yet.
    held: String,
    line: Line,
    /// Whether the stream has had a sequence that starts with `ESC [`, which nothing but a terminal reads.
    has_had_sequence: bool,
}

impl Default for Gentle {
    fn default() -> Self {
        Self { terminal: Terminal::new(None), held: String::new(), line: Line::New, has_had_sequence: false }
    }
}

impl Stage for Gentle {
    fn pass(&mut self, Passage { mut text, is_last, .. }: Passage, next: Next) -> Result<()> {
        while !text.is_empty() {
            let room = text.ceil_char_boundary(MAX_PART_BYTES - self.held.len());
            let line_len = memchr::memchr(b'\n', &text.as_bytes()[..room]).map(|at| at + 1);
            let (piece, rest) = text.split_at(line_len.unwrap_or(room));
            text = rest;
            if line_len.is_some() && self.held.is_empty() {
                self.clean(piece);
                continue;
            }
            self.held.push_str(piece);
            if line_len.is_some() {
                self.clean_held(self.held.len());
            } else if self.held.len() >= MAX_PART_BYTES {
                let last_escape = self.held.rfind('\x1B').filter(|at| self.held.len() - at < MAX_SEQUENCE_BYTES);
                self.clean_held(last_escape.unwrap_or(self.held.len()));
            }
        }
        if is_last {
            self.clean_held(self.held.len());
        }
        self.terminal.pass_on(is_last, next)
    }

    fn report(&self, findings: &mut Findings) {
        self.terminal.report(findings);
    }

    fn copy(&self) -> Box<dyn Stage> {
        Box::new(self.clone())
    }
}

impl Gentle {
    /// Cleans the first `len` bytes that are held.
    fn clean_held(&mut self, len: usize) {
        let mut held = std::mem::take(&mut self.held);
        self.clean(&held[..len]);
        held.drain(..len);
        self.held = held;
    }

    /// Cleans a line with its line feed, or a part of a long one.
    fn clean(&mut self, part: &str) {
        let text = part.strip_suffix('\n').unwrap_or(part);
        let content = text.strip_suffix('\r').unwrap_or(text);
        if next_control(content).is_none() || is_binary(content) {
            self.print(content);
        } else {
            self.clean_controls(content);
        }
        if content.len() < text.len() {
            self.take_control("\r", self.line == Line::Redrawn);
        }
        if text.len() < part.len() {
            self.terminal.end_raw_line();
            self.line = Line::New;
        } else if self.line == Line::New {
            self.line = Line::Plain;
        }
    }

    fn clean_controls(&mut self, content: &str) {
        self.has_had_sequence = self.has_had_sequence || content.contains("\x1B[");
        if self.line != Line::Redrawn && returns_redraw(content, self.line == Line::New) {
            self.line = Line::Redrawn;
        }
        let is_redrawn = self.line == Line::Redrawn;
        let has_redrawing_backspaces = LazyCell::new(|| backspaces_redraw(content));

        let mut rest = content;
        while let Some(at) = next_control(rest) {
            self.print(&rest[..at]);
            rest = &rest[at..];
            // A short sequence, such as the one that clears the screen, seldom starts a line by chance.
            let allows_short = self.has_had_sequence || rest.len() == content.len();
            let sequence_len = sequence_len(rest, allows_short);
            let (control, after) = rest.split_at(sequence_len.unwrap_or(1));
            match control {
                _ if sequence_len.is_some() => self.terminal.write(control),
                "\r" => self.take_control(control, is_redrawn),
                "\x08" => self.take_control(control, is_redrawn || *has_redrawing_backspaces),
                _ => self.print(control),
            }
            rest = after;
        }
        self.print(rest);
    }

    /// Takes a return or a backspace. Once a program has moved the cursor back, its next such control is a move too.
    fn take_control(&mut self, control: &str, redraws: bool) {
        if redraws || !self.terminal.is_appending() {
            self.terminal.write(control);
        } else {
            self.print(control);
        }
    }

    fn print(&mut self, text: &str) {
        if !text.is_empty() {
            self.terminal.print(text);
        }
    }
}

/// The offset of the first escape, return or backspace in `text`.
fn next_control(text: &str) -> Option<usize> {
    memchr::memchr3(b'\x1B', b'\r', b'\x08', text.as_bytes())
}

/// Binary data has sequences by chance. One of them could hide or overwrite a message that follows it.
fn is_binary(line: &str) -> bool {
    line.contains(char::REPLACEMENT_CHARACTER) && line.bytes().any(is_odd_control)
}
