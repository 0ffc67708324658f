//! Finds the rows whose number is far from the rest of its column.

use super::by_line::{Entry, set_score};
use crate::choose::budget::index_of;
use crate::choose::budget::rank::score_of;

/// A number is far if it lies more than so many interquartile ranges outside its column's quartiles.
const FAR: f32 = 3.0;

/// Fewer numbers than this show nothing of what is usual.
const MIN_NUMBERS: usize = 20;

/// The most rows that are remembered.
const MAX_OUTLIERS: usize = 64;

#[derive(Default)]
pub struct Outliers {
    columns: Vec<Column>,
    /// How far each row is, and its offset, from the farthest.
    found: Vec<(f32, u64)>,
}

#[derive(Default)]
struct Column {
    /// Each number that has not been judged, with the offset of its row.
    new: Vec<(f32, u64)>,
    /// Those of the numbers that were judged first.
    quartiles: Option<(f32, f32)>,
}

/// The value of a `cell` such as `12`, `-0.5`, `84%` or `1.2G`.
fn number_in(cell: &str) -> Option<f32> {
    if !cell.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
        return None;
    }
    let digits = cell.trim_end_matches(['%', 'K', 'M', 'G', 'T']);
    let units = cell[digits.len()..].chars().next().and_then(|unit| "%KMGT".find(unit)).unwrap_or(0);
    let number = (0..units).fold(digits.parse::<f32>().ok()?, |number, _| number * 1024.0);
    number.is_finite().then_some(number)
}

impl Outliers {
    /// Takes the `cell` in this `column` of the row at `offset`.
    pub fn add(&mut self, offset: u64, column: usize, cell: &str) {
        if let Some(number) = number_in(cell) {
            self.columns.resize_with(self.columns.len().max(column + 1), Column::default);
            self.columns[column].new.push((number, offset));
        }
    }

    /// Raises the rows among `entries` that have a far number. The farthest gets `score`, and the others share it.
    pub fn raise<Note>(&mut self, entries: &mut [Entry<Note>], score: f32) {
        for (nth, offset) in self.offsets().enumerate() {
            let Some(index) = index_of(entries, offset) else { continue };
            let row = &mut entries[index].candidate;
            set_score(row, score_of(row.rank).max(score / (nth + 1) as f32));
        }
    }

    /// The offsets of the rows so far that have a far number, from the farthest.
    fn offsets(&mut self) -> impl Iterator<Item = u64> {
        for column in &mut self.columns {
            let mut numbers = std::mem::take(&mut column.new);
            column.quartiles = column.quartiles.or_else(|| quartiles_of(&mut numbers));
            let Some((low, high)) = column.quartiles.filter(|(low, high)| low < high) else { continue };
            let distances =
                numbers.into_iter().map(|(number, row)| ((number - high).max(low - number) / (high - low), row));
            self.found.extend(distances.filter(|&(distance, _)| distance > FAR));
        }
        self.found.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        self.found.truncate(MAX_OUTLIERS);
        self.found.iter().map(|&(_, offset)| offset)
    }
}

fn quartiles_of(numbers: &mut [(f32, u64)]) -> Option<(f32, f32)> {
    let count = numbers.len();
    let mut nth = |index| numbers.select_nth_unstable_by(index, |a, b| a.0.total_cmp(&b.0)).1.0;
    (count >= MIN_NUMBERS).then(|| (nth(count / 4), nth(3 * count / 4)))
}
