//! A cursor over the most recent rows of a stream. Older rows are settled, and nothing can change them.

use super::row::Row;
use std::collections::VecDeque;

/// How many rows the cursor can reach.
const WINDOW_ROWS: usize = 128;

/// How far the cursor can go below the last row, and to the right of a shorter row.
/// These bound the blank space that one move can add.
const MAX_BLANK_ROWS: usize = 16;
const MAX_BLANK_COLUMN: usize = 256;

#[derive(Clone)]
pub struct Screen {
    /// Text that has left the window, for the caller to take.
    pub settled: String,
    settled_rows: u64,
    /// Never empty.
    rows: VecDeque<Row>,
    /// The cursor's row. One below the last row exists only once it is used.
    row: usize,
    /// The cursor's column, or `None` at the end of its row. Text that is only appended is never measured.
    column: Option<usize>,
    /// The row, counted from the start of the stream, and the column.
    saved: Option<(u64, usize)>,
    /// Whether the cursor was sent above the window, which is how a program asks for the top of the screen.
    is_at_home: bool,
}

impl Screen {
    pub fn new() -> Self {
        let rows = VecDeque::from([Row::default()]);
        Self { settled: String::new(), settled_rows: 0, rows, row: 0, column: None, saved: None, is_at_home: false }
    }

    #[inline]
    fn current(&mut self) -> &mut Row {
        while self.row >= self.rows.len() {
            // The row that leaves lends its memory to the one that comes.
            let row = if self.rows.len() == WINDOW_ROWS { self.settle_first() } else { Row::default() };
            self.rows.push_back(row);
        }
        &mut self.rows[self.row]
    }

    fn settle_first(&mut self) -> Row {
        let mut row = self.rows.pop_front().unwrap_or_default();
        row.render(&mut self.settled);
        if !row.is_wrapped {
            self.settled.push('\n');
        }
        row.clear();
        self.settled_rows += 1;
        self.row = self.row.saturating_sub(1);
        row
    }

    fn column(&mut self) -> usize {
        let column = self.column.unwrap_or_else(|| self.current().width());
        *self.column.insert(column)
    }

    fn reachable(&mut self, column: usize) -> usize {
        if column <= MAX_BLANK_COLUMN { column } else { column.min(self.current().width().max(MAX_BLANK_COLUMN)) }
    }

    /// Writes text that has no control character but tab and NUL.
    #[inline]
    pub fn write(&mut self, mut text: &str) {
        self.is_at_home = false;
        loop {
            let mut column = self.column.map(|column| self.reachable(column));
            text = self.current().write(&mut column, text);
            self.column = column;
            if text.is_empty() {
                return;
            }
            self.current().is_wrapped = true;
            self.line_feed();
        }
    }

    pub fn line_feed(&mut self) {
        self.row += 1;
        self.column = if self.current().is_empty() { None } else { Some(0) };
    }

    pub fn move_up(&mut self, rows: usize) {
        self.column();
        self.is_at_home = rows > self.row;
        self.row = self.row.saturating_sub(rows);
    }

    pub fn move_down(&mut self, rows: usize) {
        self.column();
        self.row = (self.row + rows).min(self.rows.len() - 1 + MAX_BLANK_ROWS);
    }

    pub fn move_sideways(&mut self, columns: isize) {
        let column = self.column().saturating_add_signed(columns);
        self.move_to_column(column);
    }

    pub fn move_to_column(&mut self, column: usize) {
        self.column = Some(self.reachable(column));
    }

    pub fn save_cursor(&mut self) {
        let column = self.column();
        self.saved = Some((self.settled_rows + self.row as u64, column));
    }

    pub fn restore_cursor(&mut self) {
        let Some((row, column)) = self.saved else { return };
        match row.checked_sub(self.settled_rows) {
            Some(row) => (self.row, self.column) = (row as usize, Some(column)),
            None => self.start_afresh(),
        }
    }

    pub fn erase_right(&mut self) {
        if let Some(column) = self.column {
            self.current().erase_from(column);
        }
    }

    pub fn erase_left(&mut self) {
        let column = self.column();
        self.current().erase_through(column);
    }

    pub fn erase_row(&mut self) {
        self.column();
        self.current().clear();
    }

    /// After a move up, this is how a program takes back the frame that it drew last.
    /// From the top of the screen it is a way to clear it, which removes nothing.
    pub fn erase_below(&mut self) {
        if self.is_at_home {
            return self.start_afresh();
        }
        self.erase_right();
        self.current().is_wrapped = false;
        self.rows.truncate(self.row + 1);
    }

    /// Settles all that was written, and goes on at the start of a new row.
    pub fn start_afresh(&mut self) {
        self.row = self.rows.len() - 1;
        if !self.current().is_empty() {
            self.line_feed();
        }
        while self.rows.len() > 1 {
            self.settle_first();
        }
        (self.column, self.is_at_home) = (None, false);
    }

    /// Settles every row, at the end of the stream.
    pub fn finish(&mut self) {
        while self.rows.len() > 1 {
            self.settle_first();
        }
        self.rows[0].render(&mut self.settled);
    }
}
