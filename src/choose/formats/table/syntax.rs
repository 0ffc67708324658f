//! Finds the header of a table, the layout of its columns, and its rows.

use crate::choose::formats::by_line::PREAMBLE_BYTES;
use std::ops::Range;

/// Later columns are not searched for rare values.
pub const MAX_COLUMNS: usize = 64;

/// A longer cell is no name of a column.
const MAX_NAME_BYTES: usize = 64;

pub enum Layout {
    Separated {
        separator: u8,
        columns: usize,
    },
    /// The characters that each name in the header takes.
    Aligned(Vec<Range<usize>>),
}

impl Layout {
    /// Each layout of which `line` could be the header.
    fn of_header(line: &str) -> Vec<Self> {
        let are_names = |cells: &[&str]| {
            let names = cells.iter().map(|cell| cell.trim_matches([' ', '"'])).filter(|name| !name.is_empty());
            let is_name = |name: &str| {
                name.len() <= MAX_NAME_BYTES
                    && name.split(' ').nth(5).is_none()
                    && !name.trim_end_matches(':').contains(['=', '{', ':', ';'])
            };
            let words = names.clone().filter(|name| {
                !name.starts_with(|first: char| first.is_ascii_digit()) && name.contains(char::is_alphabetic)
            });
            // A colon after the first name alone makes the others its value.
            let is_field = names.clone().next().is_some_and(|first| first.ends_with(':'))
                && (line.starts_with(' ') || !line.ends_with(':'));
            // A line of code may end in a separator too, but it has a blank after the others.
            !(line.ends_with([',', ';']) && (line.contains(' ') || cells.len() < 4))
                && names.clone().count() >= 2
                && !is_field
                && 2 * words.count() > names.clone().count()
                && names.into_iter().all(is_name)
        };
        let separated = b"\t,;|".iter().map(|&separator| (separator, Vec::from_iter(split(line, separator))));
        let separated = separated.filter(|(_, cells)| are_names(cells));
        let mut layouts =
            Vec::from_iter(separated.map(|(separator, cells)| Self::Separated { separator, columns: cells.len() }));

        let names = Vec::from_iter(line.split("  ").map(str::trim).filter(|name| !name.is_empty()));
        if are_names(&names) {
            let column_of = |name: &str| line[..name.as_ptr().addr() - line.as_ptr().addr()].chars().count();
            layouts.push(Self::Aligned(
                names.iter().map(|name| column_of(name)..column_of(name) + name.chars().count()).collect(),
            ));
        }
        layouts
    }

    fn fits(&self, row: &str) -> bool {
        match self {
            Self::Separated { separator, columns } => split(row, *separator).count() == *columns,
            Self::Aligned(names) => {
                let others = (!row.is_ascii())
                    .then(|| Vec::from_iter(row.chars().map(|character| if character == ' ' { b' ' } else { b'x' })));
                let row = others.as_deref().unwrap_or(row.as_bytes());
                let is_blank = |at: usize| row.get(at).is_none_or(|&byte| byte == b' ');
                let is_aligned = |name: &&Range<usize>| {
                    (is_blank(name.start - 1) && !is_blank(name.start))
                        || (!is_blank(name.end - 1) && is_blank(name.end))
                };
                3 * names[1..].iter().filter(is_aligned).count() >= 2 * (names.len() - 1)
            }
        }
    }

    /// Passes on each cell of a `line` that is such a `part` of a row, with its column.
    pub fn each_cell<'a>(&self, line: &'a str, part: Note, take: impl FnMut((usize, &'a str))) {
        match *self {
            Self::Separated { separator, columns } if part == Note::RestOfRow => {
                // The cells after the closing quote are the last of the row.
                let rest = line.split_once('"').and_then(|(_, rest)| rest.strip_prefix(char::from(separator)));
                let cells = || rest.into_iter().flat_map(|rest| split(rest, separator)).map(str::trim_ascii);
                (columns.saturating_sub(cells().count())..MAX_COLUMNS).zip(cells()).for_each(take)
            }
            Self::Separated { separator, .. } => {
                (0..MAX_COLUMNS).zip(split(line, separator).map(str::trim_ascii)).for_each(take)
            }
            Self::Aligned(_) => (0..MAX_COLUMNS).zip(line.split_ascii_whitespace()).for_each(take),
        }
    }
}

/// The cells of `row`. A `separator` between double quotes is part of one.
fn split(row: &str, separator: u8) -> impl Iterator<Item = &str> {
    let mut rest = Some(row);
    std::iter::from_fn(move || {
        let text = rest?;
        let mut is_quoted = false;
        let end = text.bytes().position(|byte| {
            is_quoted ^= byte == b'"' && separator != b'\t';
            byte == separator && !is_quoted
        });
        rest = end.map(|end| &text[end + 1..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}

fn is_rule(line: &str) -> bool {
    line.len() >= 3 && line.chars().all(|character| "-=+|: ".contains(character) || ('─'..='╿').contains(&character))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Note {
    Header,
    Rule,
    Row,
    /// A further line of a row that has a line break in quotes.
    RestOfRow,
    Stray,
}

/// Finds the header of a table near the start of a text, and the rows that fit it.
#[derive(Default)]
pub struct Syntax {
    /// The offset of the header, or of the line that may be it, and the layouts that it allows.
    pub header: u64,
    pub layouts: Vec<Layout>,
    pub rows: u32,
    /// The header's first word.
    first_word: String,
    /// How many more lines the cell may have whose quote is open.
    cell_lines_left: u8,
}

impl Syntax {
    /// So many rows in a row show that a line was the header.
    const SURE_ROWS: u32 = 3;

    /// After so many, a line like the header is only the header again.
    const SETTLED_ROWS: u32 = 16;

    /// A quote that is not closed within so many lines was no quote.
    const MAX_CELL_LINES: u8 = 32;

    /// What the `line` at `offset` is, which has no blank at its end. The header itself seems a stray at first.
    pub fn read(&mut self, offset: u64, line: &str, may_be_header: bool) -> Note {
        if self.layouts.is_empty() && offset >= PREAMBLE_BYTES {
            return Note::Stray;
        }
        if let Some(&Layout::Separated { separator: separator @ (b',' | b';'), .. }) = self.layouts.first() {
            let has_odd_quote = memchr::memchr_iter(b'"', line.as_bytes()).count() % 2 == 1;
            if self.cell_lines_left > 0 {
                self.cell_lines_left = if has_odd_quote { 0 } else { self.cell_lines_left - 1 };
                return Note::RestOfRow;
            }
            if has_odd_quote && split(line, separator).last().is_some_and(|cell| cell.starts_with('"')) {
                self.cell_lines_left = Self::MAX_CELL_LINES;
                self.rows = self.rows.saturating_add(1);
                return Note::Row;
            }
        }
        if is_rule(line) {
            return Note::Rule;
        }
        // What starts the header and a row alike is the wrapper of a log.
        let first_word =
            || line.split([' ', '\t', ',', ';', '|', '│']).find(|word| !word.is_empty()).unwrap_or_default();
        if self.rows < Self::SETTLED_ROWS && first_word() == self.first_word {
            self.layouts = Vec::new();
            self.rows = 0;
        }
        if let Some(fitting) = self.layouts.iter().position(|layout| layout.fits(line)) {
            self.layouts.swap(0, fitting);
            self.layouts.truncate(1);
            self.rows = self.rows.saturating_add(1);
            return Note::Row;
        }
        if self.rows < Self::SURE_ROWS {
            let layouts = if may_be_header && offset < PREAMBLE_BYTES { Layout::of_header(line) } else { Vec::new() };
            *self = Self {
                header: offset,
                layouts,
                rows: 0,
                cell_lines_left: 0,
                first_word: first_word().chars().take(MAX_NAME_BYTES).collect(),
            };
        }
        Note::Stray
    }
}
