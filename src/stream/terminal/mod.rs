//! Turns what a program wrote to a terminal into the text that a person would have read.

mod climb;
mod display;
mod gentle;
mod parser;
mod redraw;
mod row;
mod screen;
mod sequence;
mod settled;

use super::doubt::Doubt;
use super::{Findings, Next, Passage, Stage};
use crate::error::Result;
use display::{Aside, Display};
use parser::{Function, Parser, Spelling};

pub use gentle::Gentle;

/// Every control sequence adds to the screen's allowance as this many bytes do, whatever its length.
const SEQUENCE_BYTES: usize = 3;

/// What a repeated character costs of the screen's allowance.
const REPEAT_WORK: usize = 4;

/// A terminal that keeps all that scrolls by.
#[derive(Clone)]
pub struct Terminal {
    parser: Parser,
    display: Display,
    /// The character that was written last, if nothing has come since. A program can ask for more of it.
    repeatable: Option<char>,
    is_inserting: bool,
    line_ends: LineEnds,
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

impl Stage for Terminal {
    fn pass(&mut self, Passage { text, is_last, .. }: Passage, next: Next) -> Result<()> {
        self.write(text);
        self.pass_on(is_last, next)
    }

    fn report(&self, findings: &mut Findings) {
        findings.doubts.extend((self.line_ends == LineEnds::Overwritten).then_some(Doubt::OnlyCarriageReturns));
    }

    fn copy(&self) -> Box<dyn Stage> {
        Box::new(self.clone())
    }
}

impl Terminal {
    /// A terminal of so many `columns`, if that is known.
    pub fn new(columns: Option<usize>) -> Self {
        let (parser, display) = (Parser::default(), Display::new(columns));
        Self { parser, display, repeatable: None, is_inserting: false, line_ends: LineEnds::None }
    }

    /// Takes text that may have controls and sequences in it.
    fn write(&mut self, mut text: &str) {
        while let Some((function, spelling)) = self.parser.next(&mut text) {
            match function {
                Function::Print(text) => self.print(text),
                Function::EndRawLine => self.end_raw_line(),
                _ => self.apply(function, spelling),
            }
        }
    }

    /// Gives `next` the text that can no longer change.
    fn pass_on(&mut self, is_last: bool, next: Next) -> Result<()> {
        let settled = self.display.settled(is_last);
        next(Passage { text: &settled.text, raw_lines: &settled.raw_lines, is_last })?;
        settled.text.clear();
        settled.raw_lines.clear();
        Ok(())
    }

    fn is_appending(&mut self) -> bool {
        self.display.screen.is_appending()
    }

    fn end_raw_line(&mut self) {
        self.repeatable = None;
        self.line_ends = LineEnds::LineFeeds;
        self.display.screen.end_raw_line();
    }

    #[inline(always)]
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

    #[cold]
    fn insert(&mut self, text: &str) {
        for character in text.split_inclusive(|_| true) {
            self.display.screen.make_room(character);
            self.display.write(character);
            self.display.screen.earn(character.len());
        }
    }

    /// Applies any function but text and a line feed. Inlined, it would make `write` so large that an engine takes 10 MB
    /// to optimise that in WebAssembly.
    #[inline(never)]
    fn apply(&mut self, function: Function, spelling: Spelling) {
        let (repeatable, screen) = (self.repeatable.take(), &mut self.display.screen);
        // The parser skips a carriage return before a line feed, unless a chunk ends there. So none earns anything.
        screen.earn(if spelling == Spelling::Sequence {
            SEQUENCE_BYTES
        } else {
            (function != Function::CarriageReturn).into()
        });
        match function {
            Function::NextLine => screen.line_feed(),
            Function::CarriageReturn => {
                if self.line_ends == LineEnds::TextOnly {
                    self.line_ends = LineEnds::Returned;
                }
                screen.move_to_column(0);
            }
            Function::Up(rows) => screen.move_up(rows),
            Function::Down(rows) => screen.move_down(rows),
            Function::UpToStart(rows) => {
                screen.move_up(rows);
                screen.move_to_column(0);
            }
            Function::DownToStart(rows) => {
                screen.move_down(rows);
                screen.move_to_column(0);
            }
            Function::Sideways(columns) => screen.move_sideways(columns),
            Function::ToColumn(column) => screen.move_to_column(column),
            Function::ToRow(row) => self.display.move_to_row(row),
            Function::SaveCursor => self.display.save_cursor(),
            Function::RestoreCursor => self.display.restore_cursor(),
            Function::EraseRight => screen.erase_right(),
            Function::EraseLeft => screen.erase_left(),
            Function::EraseRow => screen.erase_row(),
            Function::EraseBelow => self.display.erase_below(),
            // A stream has no fixed screen to clear.
            Function::EraseScreen => screen.start_afresh(),
            Function::EraseCharacters(count) => screen.edit(count, count),
            Function::DeleteCharacters(count) => screen.edit(count, 0),
            Function::InsertCharacters(count) => screen.edit(0, count.min(screen.max_count())),
            Function::InsertRows(count) => screen.insert_rows(count),
            Function::DeleteRows(count) => screen.delete_rows(count),
            Function::Repeat(count) => repeatable.into_iter().for_each(|character| self.repeat(character, count)),
            Function::InsertMode(is_on) => self.is_inserting = is_on,
            Function::WrapMode(is_on) => screen.wraps = is_on,
            Function::AlternateScreen(true) => self.display.enter(Aside::Alternate),
            Function::AlternateScreen(false) => self.display.leave_alternate(),
            Function::Reset => {
                self.display.join_log();
                self.display.screen.start_afresh();
                (self.display.screen.wraps, self.is_inserting) = (true, false);
            }
            Function::Print(_) | Function::EndRawLine | Function::Other => {}
        }
    }

    fn repeat(&mut self, character: char, count: usize) {
        let count = count.min(self.display.screen.max_count());
        if !self.is_inserting && self.display.screen.afford(count * REPEAT_WORK) {
            // These characters did not come in the stream, so they earn nothing.
            let allowance = self.display.screen.allowance;
            self.print(&character.to_string().repeat(count));
            let screen = &mut self.display.screen;
            (screen.allowance, self.repeatable) = (screen.allowance.min(allowance), None);
        }
    }
}
