//! Tells messages from rows of data. The time before a message says little, and the time of a row is part of its data.

/// Only so many fields of a line are looked at.
const MAX_FIELDS: usize = 12;

const MIN_ROWS_AMID_MESSAGES: usize = 100;

/// Whether `body` has two words side by side, and more words than numbers.
pub fn is_message(body: &str) -> bool {
    let mut words = 0;
    let mut numbers = 0;
    let mut has_phrase = false;
    let mut follows_word = false;
    for field in body.trim_ascii().split_inclusive([' ', '\t', ',', ';', '|']).take(MAX_FIELDS) {
        let is_number = is_number(field);
        let is_word = !is_number && field.contains(char::is_alphabetic);
        numbers += usize::from(is_number);
        words += usize::from(is_word);
        // Some scripts put no blanks between their words.
        has_phrase |= is_word && (follows_word || (!field.is_ascii() && field.chars().count() > 4));
        follows_word = is_word && field.ends_with(' ');
    }
    has_phrase && words > numbers
}

/// Whether `field` is a number, with any sign, unit or name.
fn is_number(field: &str) -> bool {
    let value = field.rsplit('=').next().unwrap_or(field);
    value.trim_start_matches(['-', '+', '.', '$', '"']).starts_with(|first: char| first.is_ascii_digit())
}

/// Decides for each batch of one output whether the lines behind its prefixes are rows.
#[derive(Default)]
pub struct Rows {
    has_had_messages: bool,
}

impl Rows {
    /// Whether three in four of these `bodies` are rows. Once the same prefixes have stood before messages, they are
    /// known to be a logger's, and it takes a long stretch of nothing but rows.
    pub fn are_in(&mut self, bodies: &[&str]) -> bool {
        let others_allowed = if self.has_had_messages { 0 } else { bodies.len() / 4 };
        let is_enough = !self.has_had_messages || bodies.len() >= MIN_ROWS_AMID_MESSAGES;
        let are_rows = is_enough && bodies.iter().filter(|body| is_message(body)).nth(others_allowed).is_none();
        self.has_had_messages |= !are_rows && !bodies.is_empty();
        are_rows
    }
}
