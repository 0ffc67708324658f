//! One row of text: a plain string while it is only appended to, and a cell for each column once it is edited.

use unicode_width::UnicodeWidthChar;

/// A row wraps after this many bytes or, once edited, columns. That bounds the memory for an endless line.
const MAX_WIDTH: usize = 8192;

const TAB_STOP: usize = 8;
/// Past this column a tab is one cell wide, so that a row of tabs is not eight times the size of any other.
const LAST_TAB_STOP: usize = 256;

/// A character and the marks that combine with it, in UTF-8.
#[derive(Clone, Copy, PartialEq)]
struct Cell {
    bytes: [u8; 7],
    len: u8,
}

impl Cell {
    /// A further column of the wide character or tab to its left.
    const COVERED: Self = Self { bytes: [0; 7], len: 0 };
    const BLANK: Self = Self { bytes: *b" \0\0\0\0\0\0", len: 1 };

    fn with(mut self, character: char) -> Option<Self> {
        let room = self.bytes.get_mut(usize::from(self.len)..).filter(|room| room.len() >= character.len_utf8())?;
        self.len += character.encode_utf8(room).len() as u8;
        Some(self)
    }
}

#[derive(Clone, Default)]
pub struct Row {
    /// The content, unless there are `cells`.
    text: String,
    /// How much of `text` is known to have one column for each byte.
    narrow_bytes: usize,
    cells: Vec<Cell>,
    /// Whether the next row goes on with the same line.
    pub is_wrapped: bool,
}

impl Row {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.cells.is_empty()
    }

    pub fn clear(&mut self) {
        self.text.clear();
        (self.narrow_bytes, self.cells, self.is_wrapped) = (0, Vec::new(), false);
    }

    /// The number of columns in use.
    pub fn width(&mut self) -> usize {
        if is_narrow(&self.text[self.narrow_bytes..]) {
            self.narrow_bytes = self.text.len();
        } else {
            self.split_into_cells();
        }
        self.text.len() + self.cells.len()
    }

    /// Writes as much of `text` as fits, at `column` or else at the end. Moves `column`, and returns the rest.
    #[inline]
    pub fn write<'a>(&mut self, column: &mut Option<usize>, text: &'a str) -> &'a str {
        if let Some(at) = *column {
            let width = self.width();
            if at >= width && self.cells.is_empty() {
                self.text.push_str(&" ".repeat(at - width));
                *column = None;
            } else if self.cells.is_empty() && at + text.len() <= MAX_WIDTH && is_narrow(text) {
                // A redrawn bar usually comes this way, and needs no cells.
                self.text.replace_range(at..width.min(at + text.len()), text);
                *column = Some(at + text.len());
                return "";
            }
        }
        if column.is_some() || !self.cells.is_empty() {
            return self.overwrite(column, text);
        }
        let room = MAX_WIDTH - self.text.len();
        let (fits, rest) = if text.len() <= room { (text, "") } else { text.split_at(text.floor_char_boundary(room)) };
        self.text.push_str(fits);
        rest
    }

    fn overwrite<'a>(&mut self, column: &mut Option<usize>, text: &'a str) -> &'a str {
        self.split_into_cells();
        let at = column.get_or_insert(self.cells.len());
        for (offset, character) in text.char_indices() {
            if *at >= MAX_WIDTH {
                return &text[offset..];
            }
            *at = self.put(*at, character);
        }
        ""
    }

    fn split_into_cells(&mut self) {
        let text = std::mem::take(&mut self.text);
        self.narrow_bytes = 0;
        self.cells.reserve_exact(text.len());
        text.chars().fold(0, |column, character| self.put(column, character));
    }

    /// Puts `character` at `column`, and returns the column after it.
    fn put(&mut self, column: usize, character: char) -> usize {
        if self.cells.len() < column {
            self.cells.resize(column, Cell::BLANK);
        }
        let width = match character {
            '\t' if column < LAST_TAB_STOP => TAB_STOP - column % TAB_STOP,
            _ => character.width().unwrap_or(1),
        };
        if character == '\t' && column < self.cells.len() {
            // A tab passes over what is there.
            return column + width;
        }
        // A mark that finds no room beside its character takes a column of its own: it is never lost.
        if width == 0
            && let Some(base) = self.cells[..column].iter_mut().rfind(|cell| **cell != Cell::COVERED)
            && let Some(marked) = base.with(character)
        {
            *base = marked;
            return column;
        }
        let end = column + width.max(1);
        self.blank_across(column);
        self.blank_across(end);
        if self.cells.len() < end {
            self.cells.resize(end, Cell::COVERED);
        }
        self.cells[column] = Cell::COVERED.with(character).unwrap_or(Cell::BLANK);
        self.cells[column + 1..end].fill(Cell::COVERED);
        end
    }

    /// Blanks the wide character or tab, if any, that lies on both sides of the left edge of `column`.
    fn blank_across(&mut self, column: usize) {
        if self.cells.get(column) == Some(&Cell::COVERED) {
            let start = self.cells[..column].iter().rposition(|cell| *cell != Cell::COVERED).unwrap_or(0);
            let covered = self.cells[column..].iter().take_while(|cell| **cell == Cell::COVERED).count();
            self.cells[start..column + covered].fill(Cell::BLANK);
        }
    }

    /// Erases `column` and all to its right.
    pub fn erase_from(&mut self, column: usize) {
        if column == 0 {
            self.clear();
        } else if column < self.width() {
            self.blank_across(column);
            self.cells.truncate(column);
            self.text.truncate(column);
            self.narrow_bytes = self.text.len();
        }
    }

    /// Erases `column` and all to its left.
    pub fn erase_through(&mut self, column: usize) {
        if column + 1 >= self.width() {
            return self.clear();
        }
        self.split_into_cells();
        self.blank_across(column + 1);
        self.cells[..=column].fill(Cell::BLANK);
    }

    /// Appends the row's text to `into`.
    pub fn render(&self, into: &mut String) {
        into.push_str(&self.text);
        if !self.cells.is_empty() {
            let bytes: Vec<u8> = self.cells.iter().flat_map(|cell| &cell.bytes[..cell.len.into()]).copied().collect();
            into.push_str(&String::from_utf8_lossy(&bytes));
        }
    }
}

/// Whether each byte of `text` takes one column.
fn is_narrow(text: &str) -> bool {
    text.is_ascii() && !text.contains('\t')
}
