//! The log, and the places where a program draws something that is not part of it.
//!
//! Those are the alternate screen, and a status bar: text at an absolute position, between a save and a restore of
//! the cursor. Each is drawn on a screen of its own, so that it cannot touch the log. If the program never comes
//! back from there, that screen was the log after all, and joins it.

use super::screen::Screen;
use super::settled::Settled;
use std::collections::BTreeMap;

/// The most text that can leave the window of an aside before it is taken for the log.
const MAX_ASIDE_BYTES: usize = 256 * 1024;

/// A status bar is known by its row. Rows from this one down count as one.
const LAST_BAR_ROW: u16 = 255;

/// A bar from this row down is taken to be below the cursor, where erasing reaches it.
const FIRST_BOTTOM_ROW: u16 = 10;

/// The most text in one status bar.
const MAX_BAR_BYTES: usize = 4 * 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum Aside {
    Alternate,
    Bar { row: u16 },
}

#[derive(Clone)]
pub struct Display {
    /// The screen that is being drawn on.
    pub screen: Screen,
    /// What `screen` is, and the log's own screen, while those are not the same.
    aside: Option<(Aside, Box<Screen>)>,
    /// The latest text of each status bar, which a terminal still shows below the log when the stream ends.
    bars: BTreeMap<u16, Settled>,
    /// Whether the cursor was saved, and no text has been written since.
    has_just_saved: bool,
}

impl Display {
    pub fn new(columns: Option<usize>) -> Self {
        Self { screen: Screen::new(columns), aside: None, bars: BTreeMap::new(), has_just_saved: false }
    }

    #[inline]
    pub fn write(&mut self, text: &str) {
        self.has_just_saved = false;
        self.screen.write(text);
    }

    /// Makes an aside part of the log once it has grown too large. This runs at the end of each chunk, to bound memory.
    /// It also runs before every use of `aside`, so that the result does not depend on where chunks end.
    fn check_aside(&mut self) {
        if self.aside.is_some() && self.screen.settled.text.len() > MAX_ASIDE_BYTES {
            self.join_log();
        }
    }

    pub fn enter(&mut self, aside: Aside) {
        self.check_aside();
        if self.aside.is_none() {
            let blank = self.screen.blank_copy();
            self.aside = Some((aside, Box::new(std::mem::replace(&mut self.screen, blank))));
        }
    }

    /// Goes back to the log, and returns the screen that was in use.
    fn leave(&mut self) -> Option<Screen> {
        let (_, mut log) = self.aside.take()?;
        (log.raw_line, log.allowance) = (self.screen.raw_line, self.screen.allowance);
        Some(std::mem::replace(&mut self.screen, *log))
    }

    pub fn leave_alternate(&mut self) {
        self.check_aside();
        if let Some((Aside::Alternate, _)) = self.aside {
            self.leave();
        }
    }

    /// Makes the aside, if there is one, the log's own screen, after all that the log has had so far.
    pub fn join_log(&mut self) {
        if let Some((_, mut log)) = self.aside.take() {
            log.start_afresh();
            log.settled.append(&self.screen.settled);
            self.screen.settled = log.settled;
        }
    }

    pub fn save_cursor(&mut self) {
        self.has_just_saved = true;
        self.screen.save_cursor();
    }

    pub fn restore_cursor(&mut self) {
        self.has_just_saved = false;
        self.check_aside();
        if let Some((Aside::Bar { row }, _)) = self.aside
            && let Some(mut bar) = self.leave()
        {
            bar.start_afresh();
            match bar.settled.text.len() {
                0 => drop(self.bars.remove(&row)),
                1..=MAX_BAR_BYTES => drop(self.bars.insert(row, bar.settled)),
                _ => {
                    self.screen.start_afresh();
                    self.screen.settled.append(&bar.settled);
                }
            }
        }
        self.screen.restore_cursor();
    }

    /// A stream has no fixed screen, so no row that an absolute move could name.
    pub fn move_to_row(&mut self, row: u16) {
        self.check_aside();
        if self.has_just_saved && self.aside.is_none() {
            self.enter(Aside::Bar { row: row.min(LAST_BAR_ROW) });
        } else {
            self.screen.start_afresh();
        }
    }

    pub fn erase_below(&mut self) {
        self.check_aside();
        if self.aside.is_none() {
            self.bars.retain(|&row, _| row < FIRST_BOTTOM_ROW);
        }
        self.screen.erase_below();
    }

    /// The text of the log that can no longer change, for the caller to take. With `is_last`, that is all of it.
    pub fn settled(&mut self, is_last: bool) -> &mut Settled {
        if is_last {
            self.join_log();
            if self.bars.is_empty() {
                self.screen.finish();
            } else {
                self.screen.start_afresh();
                self.bars.values().for_each(|bar| self.screen.settled.append(bar));
            }
        }
        self.check_aside();
        match &mut self.aside {
            Some((_, log)) => &mut log.settled,
            None => &mut self.screen.settled,
        }
    }
}
