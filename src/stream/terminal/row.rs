//! One row of text: a plain string while it is only appended to, and a cell for each column once it is edited.

use unicode_width::UnicodeWidthChar;

pub const TAB_STOP: usize = 8;

/// Past this column a tab is one cell wide, so that a row of tabs is not eight times the size of any other.
const LAST_TAB_STOP: usize = 256;

/// A character and the marks that combine with it, in UTF-8.
#[derive(Clone, Copy, PartialEq)]
struct Cell {
    bytes: [u8; 15],
    len: u8,
}

impl Cell {
    /// A further column of the wide character or tab to its left.
    const COVERED: Self = Self { bytes: [0; 15], len: 0 };

    /// A column that nothing is written in. It reads as a space. Its unused second byte tells it from a written one.
    const BLANK: Self = Self { bytes: *b" -\0\0\0\0\0\0\0\0\0\0\0\0\0", len: 1 };

    fn with(mut self, character: char) -> Option<Self> {
        let room = self.bytes.get_mut(usize::from(self.len)..).filter(|room| room.len() >= character.len_utf8())?;
        self.len += character.encode_utf8(room).len() as u8;
        Some(self)
    }

    fn is_covered(&self) -> bool {
        self.len == 0
    }
}

#[derive(Clone, Default)]
pub struct Row {
    /// The content, unless there are `cells`.
    text: String,
    /// How much of `text` is known to have one column for each byte.
    narrow_bytes: usize,
    cells: Vec<Cell>,
    /// Whether it goes on with the line of the row above.
    pub is_continuation: bool,
    /// The line of the raw stream in which its text began.
    pub raw_line: u64,
}

impl Row {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.cells.is_empty()
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.cells.clear();
        self.narrow_bytes = 0;
    }

    /// The number of columns in use, on a terminal of so many `columns`.
    #[inline]
    pub fn width(&mut self, columns: usize) -> usize {
        if is_narrow(&self.text[self.narrow_bytes..]) {
            self.narrow_bytes = self.text.len();
        } else {
            self.split_into_cells(columns);
        }
        self.text.len() + self.cells.len()
    }

    /// Whether it could take more than so many columns. This costs less than measuring it.
    pub fn may_be_wider_than(&self, columns: usize) -> bool {
        self.text.len() + self.cells.len() > columns
            || memchr::memchr(b'\t', &self.text.as_bytes()[self.narrow_bytes..]).is_some()
    }

    /// Appends `text` without measuring it, if it is sure to fit in `columns`. Returns whether it did.
    #[inline]
    pub fn append(&mut self, text: &str, columns: usize) -> bool {
        // No character takes more columns than it has bytes, but for the tabs in the first columns.
        let fits = self.cells.is_empty() && self.text.len() + text.len() + LAST_TAB_STOP <= columns;
        if fits {
            self.text.push_str(text);
        }
        fits
    }

    /// Writes as much of `text` as fits in `columns`, at `column` or else at the end. Moves `column`, and returns the
    /// rest. The short cuts give what [`Row::put`] would, so it does not matter how a text is split.
    #[inline]
    pub fn write<'a>(&mut self, column: &mut Option<usize>, text: &'a str, columns: usize) -> &'a str {
        if column.is_none() && self.append(text, columns) {
            return "";
        }
        let width = self.width(columns);
        let at = column.get_or_insert(width);
        let room = columns.saturating_sub(*at).min(text.len());
        // What comes next could be a mark that belongs to the last character, so that goes the long way.
        let narrow = text.get(..room).filter(|start| self.cells.is_empty() && *at <= width && is_narrow(start));
        let rest = narrow.map_or(text, |start| {
            if *at + room >= width {
                self.text.truncate(*at);
                self.text.push_str(start);
            } else {
                self.text.replace_range(*at..*at + room, start);
            }
            self.narrow_bytes = self.text.len();
            *at += room;
            &text[room..]
        });
        if rest.is_empty() || (narrow.is_some() && rest.starts_with(|next: char| next.is_ascii() && next != '\t')) {
            return rest;
        }
        self.split_into_cells(columns);
        for (offset, character) in rest.char_indices() {
            match self.put(*at, character, columns) {
                Some(next) => *at = next,
                None => return &rest[offset..],
            }
        }
        ""
    }

    fn split_into_cells(&mut self, columns: usize) {
        let mut text = std::mem::take(&mut self.text);
        text.chars().fold(0, |column, character| self.put(column, character, columns).unwrap_or(column));
        text.clear();
        (self.text, self.narrow_bytes) = (text, 0);
    }

    /// Puts `character` at `column`, and returns the column after it, or `None` if it belongs on the next row.
    fn put(&mut self, column: usize, character: char, columns: usize) -> Option<usize> {
        let width = match character {
            '\t' if column < LAST_TAB_STOP => (TAB_STOP - column % TAB_STOP).min(columns.saturating_sub(column + 1)),
            _ => character.width().unwrap_or(1),
        };
        // A tab passes over what is there.
        if character == '\t' && column < self.cells.len() {
            return Some(column + width);
        }
        self.pad(column);
        // A mark that finds no room beside its character takes a column of its own: it is never lost.
        if width == 0
            && let Some(base) = self.cells[..column].iter_mut().rfind(|cell| !cell.is_covered())
            && let Some(marked) = base.with(character)
        {
            *base = marked;
            return Some(column);
        }
        let end = column + width.max(1);
        if end > columns && column > 0 {
            // A wide character that does not fit leaves the last column blank.
            self.erase_from(column, columns);
            return None;
        }
        self.blank_across(column);
        self.blank_across(end);
        self.pad(end);
        self.cells[column] = Cell::COVERED.with(character).unwrap_or(Cell::BLANK);
        self.cells[column + 1..end].fill(Cell::COVERED);
        Some(end)
    }

    fn pad(&mut self, width: usize) {
        if self.cells.len() < width {
            self.cells.resize(width, Cell::BLANK);
        }
    }

    /// Blanks the wide character or tab, if any, that lies on both sides of the left edge of `column`.
    fn blank_across(&mut self, column: usize) {
        if self.cells.get(column).is_some_and(Cell::is_covered) {
            let start = self.cells[..column].iter().rposition(|cell| !cell.is_covered()).unwrap_or(0);
            let covered = self.cells[column..].iter().take_while(|cell| cell.is_covered()).count();
            self.cells[start..column + covered].fill(Cell::BLANK);
        }
    }

    /// Drops the blank columns at the end, which a terminal does not count as text.
    fn trim(&mut self) {
        while self.cells.last() == Some(&Cell::BLANK) {
            self.cells.pop();
        }
    }

    /// Erases `column` and all to its right.
    pub fn erase_from(&mut self, column: usize, columns: usize) {
        if column == 0 {
            self.clear();
        } else if column < self.width(columns) {
            self.blank_across(column);
            self.cells.truncate(column);
            self.text.truncate(column);
            self.narrow_bytes = self.text.len();
        }
        self.trim();
    }

    /// Takes out `removed` columns at `column`, and puts in `blanks`. What is to the right moves, and may fall off.
    pub fn splice(&mut self, column: usize, removed: usize, blanks: usize, columns: usize) {
        if column + removed >= self.width(columns) {
            return self.erase_from(column, columns);
        }
        self.split_into_cells(columns);
        self.blank_across(column);
        self.blank_across(column + removed);
        self.cells.splice(column..column + removed, std::iter::repeat_n(Cell::BLANK, blanks));
        self.erase_from(columns, columns);
    }

    /// Appends the row's text to `into`.
    #[inline]
    pub fn render(&self, into: &mut String) {
        if self.cells.is_empty() { into.push_str(&self.text) } else { self.render_cells(into) }
    }

    fn render_cells(&self, into: &mut String) {
        let mut bytes = Vec::with_capacity(self.cells.len() + size_of::<Cell>());
        for cell in &self.cells {
            // Copying a fixed size and taking some back is several times faster than copying just enough.
            bytes.extend(cell.bytes);
            bytes.truncate(bytes.len() - cell.bytes.len() + usize::from(cell.len));
        }
        into.push_str(simdutf8::basic::from_utf8(&bytes).expect("a cell holds whole characters"));
    }
}

/// Whether each byte of `text` takes one column.
fn is_narrow(text: &str) -> bool {
    // With no early exit, the loop vectorises.
    text.bytes().fold(true, |is_narrow, byte| is_narrow & byte.is_ascii() & (byte != b'\t'))
}

/// The number of columns that `text` takes, with a tab as one.
pub fn text_width(text: &str) -> usize {
    text.chars().map(|character| character.width().unwrap_or(1)).sum()
}
