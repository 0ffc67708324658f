//! Finds the numbers that a file viewer puts before each line.

use crate::text::runs::run;

/// What may stand between a number and its line.
const SEPARATORS: [&str; 8] = [") ", "\t", "→", " | ", " │ ", "| ", ":", " "];

/// The separator that the lines of a text have been seen to have, if any.
#[derive(Default)]
pub struct Gutter {
    separator: Option<(Split, String)>,
    is_known: bool,
    /// The number of the last line that had one.
    last_number: u64,
}

/// The number that starts `line`, as `12` or `L12`, and what follows it.
fn split_number(line: &str) -> Option<(u64, &str)> {
    let number = line.strip_prefix('L').unwrap_or(line).trim_start_matches(' ');
    let (digits, rest) = number.split_at(run(number.as_bytes(), |byte| byte.is_ascii_digit()));
    Some((digits.parse().ok()?, rest))
}

/// The same for a line whose number ends some fields in brackets, as in `1f3a (Potter 2026-01-02 12) fire();`.
fn split_number_in_brackets(line: &str) -> Option<(u64, &str)> {
    let end = memchr::memchr(b')', line.as_bytes())?;
    let (fields, number) = line[..end].rsplit_once(' ')?;
    Some((number.parse().ok()?, &line[end..])).filter(|_| !fields.starts_with([' ', '\t']))
}

type Split = fn(&str) -> Option<(u64, &str)>;

impl Gutter {
    /// Each of `lines` without its number. The first batch decides whether they have any.
    pub fn strip<'a>(&mut self, lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let mut lines = Vec::from_iter(lines);
        if !std::mem::replace(&mut self.is_known, true) {
            let splits: [Split; 2] = [split_number, split_number_in_brackets];
            self.separator = splits.into_iter().find_map(|split| Some((split, separator_of(&lines, split)?)));
        }
        let Some((split_number, separator)) = &self.separator else { return lines };
        for index in 0..lines.len() {
            let Some((number, rest)) = split_number(lines[index]) else { continue };
            // A number that is no part of the count is the line's own.
            let next_number = || lines.get(index + 1).and_then(|next| split_number(next)).map(|(number, _)| number);
            if number.checked_sub(1) != Some(self.last_number) && next_number() != number.checked_add(1) {
                continue;
            }
            self.last_number = number;
            // A blank line may have lost the blank after its number.
            if rest.trim_ascii_end() == separator.trim_ascii_end() {
                lines[index] = &rest[rest.len()..];
            } else if let Some(body) = rest.strip_prefix(separator) {
                lines[index] = body;
            }
        }
        lines
    }
}

fn separator_of(lines: &[&str], split_number: Split) -> Option<String> {
    // Most texts have no numbers, and a few lines from the middle show that.
    lines.iter().skip(lines.len() / 2).take(16).find_map(|line| split_number(line))?;
    let first = lines.iter().position(|line| split_number(line).is_some())?;
    let numbered = Vec::from_iter(lines.iter().filter_map(|line| split_number(line)));
    let in_order = numbered.windows(2).filter(|pair| pair[0].0.checked_add(1) == Some(pair[1].0)).count();
    let with_text = lines.iter().filter(|line| !line.trim_ascii().is_empty()).count();
    // A table may number its rows too, but it has a header above them.
    let is_table = first > 0 && (lines[first - 1].contains('\t') || lines[first - 1].trim().contains("  "));
    if 4 * in_order < 3 * with_text || is_table {
        return None;
    }
    let rests = || numbered.iter().map(|(_, rest)| *rest).filter(|rest| rest.trim_ascii().len() > 3);
    // Numbers with nothing after them are the text itself.
    rests().next()?;
    let is_usual = |separator: &str| 10 * rests().filter(|rest| !rest.starts_with(separator)).count() <= numbered.len();
    let separator = SEPARATORS.into_iter().find(|separator| is_usual(separator))?;
    // A line and a column are a place in some other file.
    let is_column =
        |rest: &&str| rest.strip_prefix(':').is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
    if 2 * rests().filter(is_column).count() > numbered.len() {
        return None;
    }
    let with_blank = format!("{separator} ");
    Some(if rests().all(|rest| rest.starts_with(&with_blank)) && matches!(separator, ":" | " ") {
        with_blank
    } else {
        separator.into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_viewers_numbers_come_off_and_those_of_a_table_do_not() {
        let bodies = ["def fire():", "", "    heat(1200)"].repeat(9);
        for separator in ["\t", "→", ":", ": ", " | ", "| ", "  "] {
            let lines = Vec::from_iter(bodies.iter().zip(95..).map(|(body, at)| format!("{at:>4}{separator}{body}")));
            assert_eq!(Gutter::default().strip(lines.iter().map(|line| line.trim_end())), bodies, "{separator}");
        }
        let lettered = Vec::from_iter(bodies.iter().zip(95..).map(|(body, at)| format!("L{at}: {body}")));
        assert_eq!(Gutter::default().strip(lettered.iter().map(|line| line.trim_end())), bodies);
        let table =
            ["id\tname", "1\tamber", "2\tbirch", "3\tclay", "4\tdune", "5\tember", "6\tflint", "7\tglaze", "8\thusk"];
        assert_eq!(Gutter::default().strip(table.into_iter()), table);
        let counted = ["1", "2", "3", "4", "5", "6", "7", "8", "error: cone"];
        assert_eq!(Gutter::default().strip(counted.into_iter()), counted);
    }
}
