//! Reads separated or aligned columns. The header crosses, the first and the last rows, and the rows that have a rare
//! value in a column that has few.

use super::by_line::{Entry, LineFormat, Seen, TITLE_BYTES, depth_of, score_strays, set_score};
use crate::choose::budget::index_of;
use crate::choose::budget::rank::fade;
use crate::choose::focus::{Mode, Role};
use crate::choose::render::Line;
use crate::choose::weights::weights;
use std::num::NonZero;
use std::ops::Range;

weights! {
    /// The first row and the last. Those next to them fall away fast, to the score of a row that only fills the room.
    end_row: f32 = 20.0,
    /// A row with a value that no other has. If several have it, they share this.
    rare_row: f32 = 10.0,
    /// A column with more different values than this has no rare ones.
    max_values: usize = 24,
    /// A value is rare if no more than one row in so many has it.
    rarity: usize = 10,
    /// A line that is no row, such as a title or a total.
    stray: f32 = 15.0,
}

const HEADER: f32 = 100.0;

/// Later columns are not searched for rare values.
const MAX_COLUMNS: usize = 64;

/// A longer cell is no name of a column.
const MAX_NAME_BYTES: usize = 64;

enum Layout {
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
            !line.ends_with([',', ';'])
                && names.clone().count() >= 2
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

    /// Passes on a hash of each cell of `row`, with its column.
    fn each_cell(&self, row: &str, take: impl FnMut((usize, u32))) {
        let hash = |cell: &str| {
            cell.trim_ascii()
                .bytes()
                .take(MAX_NAME_BYTES)
                .fold(1u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
        };
        match self {
            Self::Separated { separator, .. } => {
                split(row, *separator).map(hash).take(MAX_COLUMNS).enumerate().for_each(take)
            }
            Self::Aligned(_) => row.split_ascii_whitespace().map(hash).take(MAX_COLUMNS).enumerate().for_each(take),
        }
    }
}

/// The cells of `row`. A `separator` between double quotes is part of one.
fn split(row: &str, separator: u8) -> impl Iterator<Item = &str> {
    let mut rest = Some(row);
    std::iter::from_fn(move || {
        let (text, mut is_quoted) = (rest?, false);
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
    Stray,
}

/// Finds the header of a table near the start of a text, and the rows that fit it.
#[derive(Default)]
pub struct Syntax {
    /// The offset of the header, or of the line that may be it, and the layouts that it allows.
    header: u64,
    layouts: Vec<Layout>,
    rows: u32,
    /// The header's first word.
    first_word: String,
}

impl Syntax {
    /// So many rows in a row show that a line was the header.
    const SURE_ROWS: u32 = 3;

    /// After so many, a line like the header is only the header again.
    const WARY_ROWS: u32 = 16;

    /// What the `line` at `offset` is, which has no blank at its end. The header itself seems a stray at first.
    pub fn read(&mut self, offset: u64, line: &str, may_be_header: bool) -> Note {
        if self.layouts.is_empty() && offset >= TITLE_BYTES {
            return Note::Stray;
        }
        if is_rule(line) {
            return Note::Rule;
        }
        // What starts the header and a row alike is the wrapper of a log.
        let first_word = || line.split([' ', '\t', ',', ';', '|']).find(|word| !word.is_empty()).unwrap_or_default();
        if self.rows < Self::WARY_ROWS && first_word() == self.first_word {
            (self.layouts, self.rows) = (Vec::new(), 0);
        }
        if let Some(fitting) = self.layouts.iter().position(|layout| layout.fits(line)) {
            self.layouts.swap(0, fitting);
            self.layouts.truncate(1);
            self.rows = self.rows.saturating_add(1);
            return Note::Row;
        }
        if self.rows < Self::SURE_ROWS {
            let layouts = if may_be_header && offset < TITLE_BYTES { Layout::of_header(line) } else { Vec::new() };
            *self = Self {
                header: offset,
                layouts,
                rows: 0,
                first_word: first_word().chars().take(MAX_NAME_BYTES).collect(),
            };
        }
        Note::Stray
    }
}

pub struct Table {
    weights: Weights,
    syntax: Syntax,
    /// For each column, how often each value has come. It is `None` once they are too many.
    columns: Vec<Option<Vec<(u32, u32)>>>,
    /// The size of what stands before the body of a row.
    gutter: usize,
}

impl Table {
    pub fn new(weights: Weights) -> Self {
        Self { weights, syntax: Syntax::default(), columns: Vec::new(), gutter: 0 }
    }

    /// How many rows have the rarest value in `row`.
    fn rarest(&self, row: &str) -> Option<u32> {
        let mut least = u32::MAX;
        self.syntax.layouts.first()?.each_cell(row, |(column, hash)| {
            let values = self.columns.get(column).into_iter().flatten().flatten();
            least = values.filter(|value| value.0 == hash).fold(least, |least, value| least.min(value.1));
        });
        self.is_rare(least).then_some(least)
    }

    /// Whether a value is rare that so many `rows` have.
    fn is_rare(&self, rows: u32) -> bool {
        rows <= self.syntax.rows / self.weights.rarity as u32
    }
}

impl LineFormat for Table {
    /// Beside what a line is: how many rows had had its rarest value by then. That count can only grow.
    type Note = (Note, u32);

    const MODE: Mode = Mode::Records;

    fn role((note, _): &Self::Note) -> Role {
        Role::alone(matches!(note, Note::Row | Note::Stray))
    }

    fn place(&mut self, line: &mut Line, seen: &Seen, above: &mut Vec<Entry<Self::Note>>) -> Self::Note {
        let body = seen.reading.body.trim_end_matches([' ', '\r']);
        let note = self.syntax.read(line.offset, body, true);
        if note != Note::Row {
            return (note, 0);
        }
        (line.parent, self.gutter) =
            (Some(self.syntax.header), line.text.len().saturating_sub(seen.reading.body.len()));
        if let Some(header) = index_of(above, self.syntax.header).filter(|_| self.syntax.rows == 1) {
            let rule = above.get(header + 1).and_then(|rule| NonZero::new(rule.candidate.offset));
            (above[header].note.0, above[header].candidate.companion) = (Note::Header, rule);
            self.columns = vec![Some(Vec::new()); MAX_COLUMNS];
        }
        let mut least = u32::MAX;
        self.syntax.layouts[0].each_cell(body, |(column, hash)| {
            let Some(values) = &mut self.columns[column] else { return };
            match values.iter().position(|value| value.0 == hash) {
                Some(known) => {
                    values[known].1 = values[known].1.saturating_add(1);
                    least = least.min(values[known].1);
                }
                None if values.len() < self.weights.max_values => {
                    values.push((hash, 1));
                    least = 1;
                }
                None => self.columns[column] = None,
            }
        });
        (note, least)
    }

    fn open_parents(&self) -> Vec<u64> {
        vec![self.syntax.header]
    }

    fn score(&mut self, entries: &mut [Entry<Self::Note>], _: bool) {
        let Weights { end_row, rare_row, stray, .. } = self.weights;
        let rows = entries.iter().filter(|entry| entry.note.0 == Note::Row).count();
        let (mut index, mut depth) = (0, 0.0);
        for Entry { candidate: line, note: (note, least) } in &mut *entries {
            if *note != Note::Row {
                set_score(line, if *note == Note::Header { HEADER } else { 0.0 });
                continue;
            }
            let from_an_end = index.min(rows - 1 - index) as f32;
            let at_end = end_row / (1.0 + from_an_end * from_an_end * from_an_end);
            let body = line.text.get(self.gutter..).unwrap_or_default().trim_ascii_end();
            let as_rare =
                self.is_rare(*least).then(|| self.rarest(body)).flatten().map_or(0.0, |rows| rare_row / rows as f32);
            // The rest of the room goes to the rows from the top.
            set_score(line, at_end.max(as_rare).max(fade(depth, TITLE_BYTES as f32) / HEADER));
            (index, depth) = (index + 1, depth + depth_of(line));
        }
        score_strays(entries, |(note, _)| *note == Note::Stray, stray);
    }
}
