//! A cursor over the most recent rows of a stream. Older rows are settled, and nothing can change them.

use super::climb::{ASSUMED_COLUMNS, Climb};
use super::row::{Row, TAB_STOP, text_width};
use super::settled::Settled;
use std::collections::VecDeque;

/// How many rows the cursor can reach.
const WINDOW_ROWS: usize = 128;

/// With no width given, a row wraps after this many columns. That bounds the memory for an endless line.
const MAX_COLUMNS: usize = 8192;

/// The most blank rows that one sequence adds.
const MAX_BLANK_ROWS: usize = 16;

/// With no width given, how far the cursor can go to the right of a shorter row. It also bounds what a sequence
/// inserts or repeats.
const MAX_BLANK_COLUMN: usize = 256;

/// How much work, in cells, each byte of the stream earns, and how much of that can be saved up.
const ALLOWANCE_PER_BYTE: usize = 8;
const MAX_ALLOWANCE: usize = 256 * 1024;

/// How far below an empty row text is looked for, to bound its line number.
const STAMP_ROWS: usize = 8;

/// What making a row costs of the allowance, beside its cells.
const ROW_WORK: usize = 16;

#[derive(Clone)]
pub struct Screen {
    pub settled: Settled,
    /// The line of the raw stream that is being read.
    pub raw_line: u64,
    /// How many more cells may be filled or shifted that no text pays for. See [`Screen::afford`].
    pub allowance: usize,
    /// Whether text goes on at the next row when it reaches the edge. It applies only if the width is known.
    pub wraps: bool,
    /// The width of the terminal, if it is known.
    known_columns: Option<usize>,
    settled_rows: u64,
    /// Never empty.
    rows: VecDeque<Row>,
    /// The cursor's row. One below the last row exists only once it is used.
    row: usize,
    /// The cursor's column, or `None` at the end of its row. Text that is only appended is never measured.
    /// After the last column has been written it is one past that, until the next character wraps.
    column: Option<usize>,
    /// The row, counted from the start of the stream, and the column.
    saved: Option<(u64, usize)>,
    /// Whether the cursor was sent above the window, which is how a program asks for the top of the screen.
    is_at_home: bool,
    climb: Option<Box<Climb>>,
    /// The long row that was erased last, if nothing has been written since, and the width that it had.
    erased: Option<(u64, usize)>,
}

impl Screen {
    pub fn new(known_columns: Option<usize>) -> Self {
        Self {
            settled: Settled::default(),
            raw_line: 1,
            allowance: MAX_ALLOWANCE,
            wraps: true,
            known_columns,
            settled_rows: 0,
            rows: VecDeque::from([Row::default()]),
            row: 0,
            column: None,
            saved: None,
            is_at_home: false,
            climb: None,
            erased: None,
        }
    }

    /// An empty screen of the same terminal, at the same place in the stream.
    pub fn blank_copy(&self) -> Self {
        Self { raw_line: self.raw_line, allowance: self.allowance, wraps: self.wraps, ..Self::new(self.known_columns) }
    }

    /// Adds to the allowance what so many `bytes` of the stream earn.
    pub fn earn(&mut self, bytes: usize) {
        self.allowance = MAX_ALLOWANCE.min(self.allowance + bytes * ALLOWANCE_PER_BYTE);
    }

    fn columns(&self) -> usize {
        self.known_columns.unwrap_or(MAX_COLUMNS)
    }

    /// The most that one sequence inserts or repeats.
    pub fn max_count(&self) -> usize {
        self.known_columns.unwrap_or(0).max(MAX_BLANK_COLUMN)
    }

    /// Takes `cells` from the allowance, if it has that many. A few bytes can ask for work on a whole row, so each
    /// byte earns a little, and a stream that asks for far more has the excess ignored.
    pub fn afford(&mut self, cells: usize) -> bool {
        self.allowance.checked_sub(cells).map(|left| self.allowance = left).is_some()
    }

    /// The cursor's row, counted from the start of the stream.
    fn position(&self) -> u64 {
        self.settled_rows + self.row as u64
    }

    #[inline(always)]
    fn current(&mut self) -> &mut Row {
        while self.row >= self.rows.len() {
            self.add_row();
        }
        &mut self.rows[self.row]
    }

    #[inline]
    fn add_row(&mut self) {
        if self.rows.len() < WINDOW_ROWS {
            self.rows.push_back(Row::default());
        } else {
            // The row that leaves lends its memory to the one that comes.
            self.empty_first();
            self.rows.rotate_left(1);
        }
        self.rows.back_mut().into_iter().for_each(|row| row.raw_line = self.raw_line);
    }

    fn settle_first(&mut self) {
        self.empty_first();
        self.rows.pop_front();
    }

    /// Moves the text of the first row to `settled`. The caller must then take that row off the front.
    #[inline]
    fn empty_first(&mut self) {
        let row = &mut self.rows[0];
        if !std::mem::take(&mut row.is_continuation) || !self.settled.has_started {
            self.settled.start_line(row.raw_line);
        }
        row.render(&mut self.settled.text);
        row.clear();
        self.settled_rows += 1;
        self.row = self.row.saturating_sub(1);
    }

    fn width(&mut self) -> usize {
        let columns = self.columns();
        self.current().width(columns)
    }

    fn column(&mut self) -> usize {
        let column = self.column.unwrap_or_else(|| self.width());
        *self.column.insert(column)
    }

    /// The cursor's column, once any wrap that was waiting is called off. Moves and edits start from there.
    fn column_on_screen(&mut self) -> usize {
        let column = self.column().min(self.columns() - 1);
        *self.column.insert(column)
    }

    fn reachable(&mut self, column: usize) -> usize {
        match self.known_columns {
            Some(columns) => column.min(columns),
            None if column <= MAX_BLANK_COLUMN => column,
            None => column.min(self.width().max(MAX_BLANK_COLUMN)),
        }
    }

    /// Notes where the text of the cursor's row begins, if it has none yet. It cannot be later than that of a row below.
    #[inline]
    fn stamp(&mut self) {
        let raw_line = self.raw_line;
        let is_last = self.row + 1 >= self.rows.len();
        let row = self.current();
        if row.is_empty() && is_last {
            row.raw_line = raw_line;
        } else if row.is_empty() {
            let below = self.rows.range(self.row + 1..).take(STAMP_ROWS).find(|row| !row.is_empty());
            self.rows[self.row].raw_line = below.map_or(self.raw_line, |row| row.raw_line);
        }
    }

    /// Whether the cursor is at the end of the last row, where text overwrites nothing.
    pub fn is_appending(&mut self) -> bool {
        self.row + 1 == self.rows.len() && self.column.is_none_or(|column| column == self.width())
    }

    /// Writes text with no line feed. Any control character in it but a tab takes one column.
    #[inline]
    pub fn write(&mut self, text: &str) {
        (self.is_at_home, self.erased) = (false, None);
        let columns = self.columns();
        // Nearly all text is appended to the last row.
        if let (None, None, true) = (self.column, &self.climb, self.row + 1 == self.rows.len())
            && let Some(row) = self.rows.back_mut()
        {
            row.raw_line = if row.is_empty() { self.raw_line } else { row.raw_line };
            if row.append(text, columns) {
                return;
            }
        }
        self.write_anywhere(text);
    }

    #[inline(never)]
    fn write_anywhere(&mut self, mut text: &str) {
        let columns = self.columns();
        loop {
            self.before_change(1);
            self.stop_rising();
            self.stamp();
            let mut column = self.column.and_then(|column| self.column_to_write_at(column));
            text = self.current().write(&mut column, text, columns);
            self.column = column;
            if text.is_empty() {
                return;
            }
            if self.wraps || self.known_columns.is_none() {
                self.next_row(true);
            } else {
                // The next character overwrites the last column, or the last two.
                let next = &text[..text.ceil_char_boundary(1)];
                self.column = Some(columns.saturating_sub(text_width(next).max(1)));
            }
        }
    }

    /// Where text goes when the cursor is at `column`: there, or at the end of the row.
    fn column_to_write_at(&mut self, column: usize) -> Option<usize> {
        let column = self.reachable(column);
        match column.checked_sub(self.width()) {
            Some(0) => None,
            // A tab can leave the cursor as far out as this, in the middle of a text.
            None | Some(..=TAB_STOP) => Some(column),
            Some(blanks) => self.afford(blanks).then_some(column),
        }
    }

    #[inline]
    fn next_row(&mut self, is_continuation: bool) {
        self.row += 1;
        let row = self.current();
        row.is_continuation = is_continuation;
        self.column = if row.is_empty() { None } else { Some(0) };
    }

    /// A line feed in the raw stream, which is what `sed` counts.
    pub fn end_raw_line(&mut self) {
        self.stamp();
        self.raw_line += 1;
        self.start_line();
    }

    pub fn line_feed(&mut self) {
        self.stamp();
        self.start_line();
    }

    fn start_line(&mut self) {
        self.next_row(false);
        self.erased = None;
        self.stop_rising();
    }

    pub fn move_up(&mut self, moves: usize) {
        self.column_on_screen();
        let (mut rows, mut is_in_window) = (moves, true);
        if self.known_columns.is_none() {
            if !self.afford(2 * moves.min(self.row)) {
                return self.start_afresh();
            }
            let position = self.position();
            let mut climb = self.climb.take().filter(|climb| climb.is_rising).unwrap_or_else(|| {
                let erased = self.erased.filter(|&(row, _)| row == position).map(|(_, width)| width);
                Box::new(Climb::new(position, erased.unwrap_or_else(|| self.width()), erased.is_some()))
            });
            is_in_window = climb.go_up(moves, |row| {
                let index = row.checked_sub(self.settled_rows)? as usize;
                Some(self.rows.get_mut(index).map_or(0, |row| row.width(MAX_COLUMNS)))
            });
            if climb.has_redrawn_long_row {
                rows = rows.min(position.saturating_sub(climb.sure_row) as usize);
            }
            self.climb = Some(climb);
        }
        self.is_at_home = rows > self.row || !is_in_window;
        self.row = self.row.saturating_sub(rows);
    }

    #[inline]
    fn stop_rising(&mut self) {
        let position = self.position();
        match &mut self.climb {
            Some(climb) if position > climb.origin => self.climb = None,
            Some(climb) => climb.is_rising = false,
            None => {}
        }
    }

    /// Must come before any change to so many `rows` from the cursor down, so that a [`Climb`] can guard them.
    #[inline]
    fn before_change(&mut self, rows: usize) {
        if let Some(climb) = self.climb.take() {
            self.guard(climb, rows);
        }
    }

    #[cold]
    fn guard(&mut self, mut climb: Box<Climb>, rows: usize) {
        let position = self.position();
        climb.note_change(position, position + rows as u64 - 1);
        for row in position..climb.sure_row.min(position + rows as u64) {
            let index = (row - self.settled_rows) as usize;
            if index < self.rows.len() && !climb.set_aside.contains_key(&row) {
                let width = self.rows[index].width(MAX_COLUMNS);
                if !self.afford(ROW_WORK + width) {
                    return self.start_afresh();
                }
                climb.set_aside.insert(row, self.rows[index].clone());
            }
        }
        let first = climb.set_aside.keys().next().filter(|_| climb.has_redrawn_long_row);
        let Some(at) = first.map(|first| first.saturating_sub(self.settled_rows) as usize) else {
            return self.climb = Some(climb);
        };
        // The rows go back in above what was drawn over them, and the cursor moves down with that.
        let at = at.min(self.row).min(self.rows.len());
        self.row += climb.set_aside.len();
        for row in std::mem::take(&mut climb.set_aside).into_values().rev() {
            self.rows.insert(at, row);
        }
        while self.rows.len() > self.row + 1 && self.rows.back().is_some_and(Row::is_empty) {
            self.rows.pop_back();
        }
        while self.rows.len() > WINDOW_ROWS && self.row > 0 {
            self.settle_first();
        }
    }

    pub fn move_down(&mut self, rows: usize) {
        self.column_on_screen();
        let last = self.rows.len() - 1;
        let row = (self.row + rows).min(last + MAX_BLANK_ROWS);
        let further_blanks = row.saturating_sub(self.row.max(last) + 1);
        self.row = if self.afford(further_blanks * ROW_WORK) { row } else { row - further_blanks };
        self.stop_rising();
    }

    pub fn move_sideways(&mut self, columns: isize) {
        let column = self.column_on_screen().saturating_add_signed(columns);
        self.move_to_column(column);
    }

    pub fn move_to_column(&mut self, column: usize) {
        self.column = Some(self.reachable(column).min(self.columns() - 1));
    }

    pub fn save_cursor(&mut self) {
        let column = self.column().min(self.columns() - 1);
        self.saved = Some((self.position(), column));
    }

    pub fn restore_cursor(&mut self) {
        let Some((row, column)) = self.saved else { return };
        self.climb = None;
        match row.checked_sub(self.settled_rows) {
            Some(row) => (self.row, self.column) = (row as usize, Some(column)),
            None => self.start_afresh(),
        }
    }

    /// Erases the cursor's row from `column` on.
    fn erase_from(&mut self, column: usize) {
        self.before_change(1);
        let (position, columns) = (self.position(), self.columns());
        if self.known_columns.is_none()
            && self.current().may_be_wider_than(ASSUMED_COLUMNS)
            && self.erased.is_none_or(|(row, _)| row != position)
        {
            self.erased = Some((position, self.width())).filter(|&(_, width)| width > ASSUMED_COLUMNS);
        }
        self.current().erase_from(column, columns);
        self.current().is_continuation &= column > 0;
    }

    pub fn erase_right(&mut self) {
        if self.current().is_empty() && self.column.is_none_or(|column| column == 0) {
            self.erase_from(0);
        } else if let Some(column) = self.column
            && (column == 0 || column < self.width())
        {
            self.erase_from(column);
        }
    }

    pub fn erase_left(&mut self) {
        let columns = self.column() + 1;
        self.splice(0, columns, columns);
    }

    pub fn erase_row(&mut self) {
        self.column();
        self.erase_from(0);
    }

    /// Takes out `removed` characters at the cursor, and puts in so many `blanks`.
    pub fn edit(&mut self, removed: usize, blanks: usize) {
        let column = self.column_on_screen();
        self.splice(column, removed, blanks);
    }

    /// Makes room for `text` at the cursor, as a terminal in insert mode does before it writes.
    pub fn make_room(&mut self, text: &str) {
        let width = text_width(text);
        if self.wraps && self.column() + width > self.columns() {
            self.erase_right();
            self.next_row(true);
        }
        let column = self.column();
        self.splice(column, 0, width);
    }

    fn splice(&mut self, column: usize, removed: usize, blanks: usize) {
        let (columns, work) = (self.columns(), self.width() + blanks);
        if self.afford(work) {
            self.before_change(1);
            self.current().splice(column, removed, blanks, columns);
        }
    }

    pub fn insert_rows(&mut self, count: usize) {
        let count = count.min(MAX_BLANK_ROWS);
        self.current();
        // Rows cannot leave the window from below, and what is written next must not land on one.
        if self.rows.len() - self.row + count > WINDOW_ROWS || !self.afford(count * ROW_WORK) {
            return self.start_afresh();
        }
        for _ in 0..count {
            self.rows.insert(self.row, Row::default());
        }
        while self.rows.len() > WINDOW_ROWS {
            self.settle_first();
        }
        (self.column, self.climb) = (Some(0), None);
    }

    /// From the top of the screen this is a way to clear it, which removes nothing.
    pub fn delete_rows(&mut self, count: usize) {
        if self.is_at_home {
            return self.start_afresh();
        }
        self.before_change(count);
        self.current();
        self.rows.drain(self.row..self.rows.len().min(self.row + count));
        self.current();
        (self.column, self.climb) = (Some(0), None);
    }

    /// After a move up, this is how a program takes back the frame that it drew last.
    /// From the top of the screen it is a way to clear it, which removes nothing.
    pub fn erase_below(&mut self) {
        if self.is_at_home {
            return self.start_afresh();
        }
        self.before_change(WINDOW_ROWS + MAX_BLANK_ROWS);
        self.erase_right();
        self.current();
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
        (self.column, self.is_at_home, self.climb) = (None, false, None);
    }

    /// Settles every row. The screen is then of no more use.
    pub fn finish(&mut self) {
        while !self.rows.is_empty() {
            self.settle_first();
        }
    }
}
