//! Guards the rows that a move up may not have been meant to reach, when the terminal's width is not known.
//!
//! A program that redraws a line which wrapped moves up once for each row that the line took. With no width we hold
//! that line in one row, so the same move goes too far, onto lines that the terminal never touched. But a program
//! that jumps over long lines and leaves them as they are, as a list of progress bars does, means just what it says.
//! So a row that may be out of reach is set aside before it is changed, and is put back if a long line below it turns
//! out to be redrawn too.

use super::row::Row;
use std::collections::BTreeMap;

/// The narrowest terminal that is allowed for.
pub const ASSUMED_COLUMNS: usize = 80;

/// One move or series of moves up, and the drawing that follows. Rows are counted from the start of the stream.
#[derive(Clone)]
pub struct Climb {
    /// The row that the cursor left.
    pub origin: u64,
    /// The highest row that the moves reach on any terminal.
    pub sure_row: u64,
    /// The moves that it takes to get to the top of `sure_row` on the narrowest terminal.
    rows_to_top: usize,
    /// Whether a further move up belongs to this climb. It does until the cursor writes or goes down.
    pub is_rising: bool,
    /// The rows that would wrap.
    long_rows: Vec<u64>,
    /// Whether one of those has been changed, which shows that the program counts wrapped rows.
    pub has_redrawn_long_row: bool,
    /// The rows above `sure_row` as they were before they were changed.
    pub set_aside: BTreeMap<u64, Row>,
}

fn extra_rows(width: usize) -> usize {
    width.saturating_sub(1) / ASSUMED_COLUMNS
}

impl Climb {
    /// A climb from a row of this `width`, which it has or had until it was erased.
    pub fn new(origin: u64, width: usize, is_erased: bool) -> Self {
        let is_long = extra_rows(width) > 0;
        Self {
            origin,
            sure_row: origin,
            rows_to_top: extra_rows(width),
            is_rising: true,
            long_rows: is_long.then_some(origin).into_iter().collect(),
            has_redrawn_long_row: is_long && is_erased,
            set_aside: BTreeMap::new(),
        }
    }

    /// Goes up by `moves` on the narrowest terminal. `width_of` gives the width of a row, or `None` above the window.
    /// Returns whether the moves stayed within the window.
    pub fn go_up(&mut self, mut moves: usize, mut width_of: impl FnMut(u64) -> Option<usize>) -> bool {
        while moves > self.rows_to_top {
            let Some(width) = self.sure_row.checked_sub(1).and_then(&mut width_of) else { return false };
            moves -= self.rows_to_top + 1;
            self.sure_row -= 1;
            self.rows_to_top = extra_rows(width);
            self.long_rows.extend((self.rows_to_top > 0).then_some(self.sure_row));
        }
        self.rows_to_top -= moves;
        true
    }

    /// Notes that the rows from `first` to `last` are about to be changed.
    pub fn note_change(&mut self, first: u64, last: u64) {
        self.has_redrawn_long_row |= self.long_rows.iter().any(|row| (first..=last).contains(row));
    }
}
