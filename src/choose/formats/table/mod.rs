//! Reads separated or aligned columns. The header crosses, the first and the last rows, and the rows that have a rare
//! value in a column that has few, or a number that is far from the rest of its column.

mod syntax;

use super::by_line::{ByLine, Entry, LineFormat, PREAMBLE_BYTES, Seen, depth_of, score_strays, set_score};
use super::headers::Allowed;
use super::outliers::Outliers;
use super::{Definition, Format, Sample, paths};
use crate::choose::budget::index_of;
use crate::choose::budget::rank::fade;
use crate::choose::focus::{Mode, Role};
use crate::choose::render::Line;
use crate::choose::syntax::{header::is_option, place};
use crate::choose::weights::weights;
use crate::choose::wrapper::has_stamp;
use crate::text::hash::hash;
use std::num::NonZero;
use syntax::MAX_COLUMNS;

use syntax::{Note, Syntax};

pub const TABLE: Definition = Definition {
    format: Table::FORMAT,
    vote,
    reader: |context| ByLine::boxed(Table::new(context.weights.table), context),
};

fn vote(sample: &Sample, to_beat: f32) -> f32 {
    let mut syntax = Syntax::default();
    sample.vote(0.96, to_beat, |line| {
        let may_be_header = line.offset < PREAMBLE_BYTES
            && !line.plain.starts_with(['\t', '#', '*'])
            && !is_option(line.reading.text)
            && (place::parse(line.plain, "").is_none() || has_stamp(line.plain))
            && paths::after_details(line.plain).is_none();
        syntax.read(line.offset, line.plain, may_be_header) != Note::Stray
    })
}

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

pub struct Table {
    weights: Weights,
    syntax: Syntax,
    /// For each column, how often each value has come. It is `None` once they are too many.
    columns: Vec<Option<Vec<(u64, u32)>>>,
    /// The size of what stands before the body of a row.
    gutter: usize,
    /// The offset of the last row.
    row: u64,
    /// The offset of the title above the last group of rows, if the table has such groups.
    group: Option<u64>,
    outliers: Outliers,
}

impl Table {
    pub fn new(weights: Weights) -> Self {
        Self {
            weights,
            syntax: Syntax::default(),
            columns: Vec::new(),
            gutter: 0,
            row: 0,
            group: None,
            outliers: Outliers::default(),
        }
    }

    /// How many rows have the rarest value in `row`.
    fn rarest(&self, row: &str, part: Note) -> Option<u32> {
        let mut least = u32::MAX;
        self.syntax.layouts.first()?.each_cell(row, part, |(column, cell)| {
            let hash = hash(0, cell.as_bytes());
            let values = self.columns.get(column).into_iter().flatten().flatten();
            least = values.filter(|value| value.0 == hash).fold(least, |least, value| least.min(value.1));
        });
        self.is_rare(least).then_some(least)
    }

    /// Counts the values in this `part` of the row at `offset`. Returns how many rows have had the rarest of them.
    fn count_values(&mut self, row: &str, part: Note, offset: u64) -> u32 {
        let mut least = u32::MAX;
        self.syntax.layouts[0].each_cell(row, part, |(column, cell)| {
            self.outliers.add(offset, column, cell);
            let Some(values) = self.columns.get_mut(column).and_then(Option::as_mut) else { return };
            let hash = hash(0, cell.as_bytes());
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
        least
    }

    /// Whether a value is rare that so many `rows` have.
    fn is_rare(&self, rows: u32) -> bool {
        rows <= self.syntax.rows / self.weights.rarity as u32
    }
}

impl LineFormat for Table {
    /// Beside what a line is: how many rows had had its rarest value by then. That count can only grow.
    type Note = (Note, u32);

    const FORMAT: Format = Format { name: "table", needs_whole_lines: true, has_separate_lines: true, ..Format::TEXT };
    const MODE: Mode = Mode::Records;

    fn headers(&self, (note, _): &Self::Note) -> Allowed {
        if *note == Note::Stray { Allowed::TitlesAndSeries } else { Allowed::None }
    }

    fn role((note, _): &Self::Note) -> Role {
        Role::alone(matches!(note, Note::Row | Note::RestOfRow | Note::Stray))
    }

    fn place(&mut self, line: &mut Line, seen: &Seen, above: &mut Vec<Entry<Self::Note>>) -> Self::Note {
        let body = seen.reading.body.trim_end_matches([' ', '\r']);
        let note = self.syntax.read(line.offset, body, true);
        if let Some(last) = above.last_mut().filter(|_| note == Note::RestOfRow) {
            line.parent = Some(self.row);
            last.candidate.companion = NonZero::new(line.offset);
            return (note, self.count_values(body, note, line.offset));
        }
        let starts_paragraph = !line.is_blank() && above.last().is_some_and(|last| last.candidate.is_blank());
        if note == Note::Stray && starts_paragraph && self.syntax.rows > 0 {
            line.parent = Some(self.syntax.header);
            self.group = Some(line.offset);
        }
        if note != Note::Row {
            return (note, 0);
        }
        self.row = line.offset;
        line.parent = self.group.max(Some(self.syntax.header));
        self.gutter = line.text.len().saturating_sub(seen.reading.body.len());
        if let Some(header) = index_of(above, self.syntax.header).filter(|_| self.syntax.rows == 1) {
            let rule = above.get(header + 1).and_then(|rule| NonZero::new(rule.candidate.offset));
            above[header].note.0 = Note::Header;
            above[header].candidate.companion = rule;
            self.columns = vec![Some(Vec::new()); MAX_COLUMNS];
        }
        (note, self.count_values(body, note, line.offset))
    }

    fn open_parents(&self) -> Vec<u64> {
        [self.syntax.header, self.row].into_iter().chain(self.group).collect()
    }

    fn score(&mut self, entries: &mut [Entry<Self::Note>], _: bool) {
        let Weights { end_row, rare_row, stray, .. } = self.weights;
        let rows = entries.iter().filter(|entry| entry.note.0 == Note::Row).count();
        let mut index = 0;
        let mut depth = 0.0;
        let mut of_row = 0.0;
        for Entry { candidate: line, note: (note, least) } in &mut *entries {
            let body = line.text.get(self.gutter..).unwrap_or_default().trim_ascii_end();
            let has_rare = matches!(note, Note::Row | Note::RestOfRow) && self.is_rare(*least);
            let as_rare =
                has_rare.then(|| self.rarest(body, *note)).flatten().map_or(0.0, |rows| rare_row / rows as f32);
            if *note != Note::Row {
                let score = match note {
                    Note::Header => HEADER,
                    Note::RestOfRow => as_rare.max(of_row),
                    _ => 0.0,
                };
                set_score(line, score);
                continue;
            }
            let from_an_end = index.min(rows - 1 - index) as f32;
            let at_end = end_row / (1.0 + from_an_end * from_an_end * from_an_end);
            // The rest of the room goes to the rows from the top.
            of_row = at_end.max(as_rare).max(fade(depth, PREAMBLE_BYTES as f32) / HEADER);
            set_score(line, of_row);
            index += 1;
            depth += depth_of(line);
        }
        self.outliers.raise(entries, rare_row);
        score_strays(entries, |(note, _)| *note == Note::Stray, stray);
    }
}
