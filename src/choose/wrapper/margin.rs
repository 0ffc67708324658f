//! Finds a margin: anything that every line starts with, numbers aside. A line with nothing more shows where it ends.

use super::MAX_FIELD;
use crate::choose::words::scan::{self, Start};

/// A longer margin must be the same in every line, numbers aside.
const MAX_VARYING_BYTES: usize = 16;

pub struct Margin {
    text: String,
    /// Whether a blank stands between it and the body. After a colon there may be none.
    has_blank: bool,
    /// So many of its letters may differ from line to line, as in `stdout F` and `stderr F`.
    leeway: usize,
}

impl Margin {
    /// The margin of `lines`, if they have one. What has been taken off them already makes some margins more likely.
    pub fn of(lines: &[&str], follows_stamp: bool, follows_layer: bool, min_body: usize) -> Option<Self> {
        let shortest = lines.iter().min_by_key(|line| line.len())?.trim_ascii_end();
        // A number after a stamp, such as that of a stream or a process, needs no blank line to show where it ends.
        let number = shortest.split(' ').next().filter(|word| follows_stamp && starts_with_digit(word));
        // A runner may put one sign before what a command wrote, and none before its own lines.
        let is_one_sign = |line: &&str| line.trim_ascii_start().parse().is_ok_and(|sign: char| !sign.is_alphanumeric());
        let sign = || lines.iter().map(|line| line.trim_ascii_end()).find(is_one_sign);
        // Behind a stamp, a short start that is nearly the same in every line is seldom chance.
        let leeway = if follows_stamp && shortest.len() <= MAX_VARYING_BYTES { shortest.len() / 2 } else { 0 };
        Self::check(shortest, leeway, lines, 0, min_body)
            .or_else(|| Self::check(number?, 0, lines, 0, min_body))
            .or_else(|| Self::check(follows_layer.then(sign)??, 0, lines, lines.len() / 3, min_body))
    }

    /// `text` as a margin, if no more than so many `exceptions` among `lines` lack it.
    fn check(text: &str, leeway: usize, lines: &[&str], exceptions: usize, min_body: usize) -> Option<Self> {
        if !(1..=MAX_FIELD).contains(&text.len()) {
            return None;
        }
        let is_tight = |line: &&str| after(text, line, leeway).is_some_and(|rest| after_blank(rest).is_none());
        let margin =
            Self { text: text.into(), leeway, has_blank: !(text.ends_with(':') && lines.iter().any(is_tight)) };
        let bodies = lines.iter().map(|line| margin.body_of(line));
        let is_margin = bodies.clone().filter(Option::is_none).nth(exceptions).is_none()
            // If little is left of most lines, they are just alike.
            && bodies.flatten().filter(|body| body.len() >= min_body).count() > (lines.len() - exceptions) / 2
            // A bar would read as an excerpt of source code, but none of those fills a batch.
            && matches!(scan::read_start(&text.replace('|', "")), Start::Nothing | Start::Doubtful);
        is_margin.then_some(margin)
    }

    /// Whether it is the very same in all of these `lines`, which have it. A bare number is a value, such as a status
    /// or a count, even where it does not change for a while.
    pub fn is_constant<'a>(&self, mut lines: impl Iterator<Item = &'a str>) -> bool {
        let has_bare_number = self.text.split_ascii_whitespace().any(|word| word.parse::<f64>().is_ok());
        let is_same = |line: &str| {
            line.strip_prefix(&self.text).is_some_and(|rest| !self.has_blank || after_blank(rest).is_some())
        };
        !has_bare_number && lines.all(is_same)
    }

    /// What follows this margin in `line`, if it has it.
    pub fn body_of<'a>(&self, line: &'a str) -> Option<&'a str> {
        let rest = after(&self.text, line, self.leeway)?;
        if self.has_blank { after_blank(rest) } else { Some(rest) }
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

/// `text` without the blank at its start. A line that ends there needs none.
fn after_blank(text: &str) -> Option<&str> {
    if text.trim_ascii_end().is_empty() { Some(&text[text.len()..]) } else { text.strip_prefix([' ', '\t']) }
}

/// What follows `start` in `text`. Any number, with the spaces that pad it and any letters that end it, stands for any
/// other. Up to `leeway` letters may be other letters, but not the first of a word: `info` is not `warn`.
fn after<'a>(mut start: &str, mut text: &'a str, mut leeway: usize) -> Option<&'a str> {
    fn after_number(text: &str) -> Option<&str> {
        let number = Some(text.trim_start_matches(' ')).filter(|number| starts_with_digit(number))?;
        Some(number.trim_start_matches(|character: char| character.is_ascii_alphanumeric()))
    }
    let is_letter = |character: char| character.is_ascii_alphabetic();
    let mut is_in_word = false;
    while let Some(next) = start.chars().next() {
        let follows_letter = std::mem::replace(&mut is_in_word, is_letter(next));
        (start, text) = match after_number(start) {
            Some(rest) => (rest, after_number(text)?),
            None if is_in_word && !text.starts_with(next) => {
                let starts_word = !follows_letter && start[1..].starts_with(is_letter);
                leeway = leeway.checked_sub(1).filter(|_| !starts_word)?;
                (&start[1..], text.strip_prefix(is_letter)?)
            }
            None => (&start[next.len_utf8()..], text.strip_prefix(next)?),
        };
    }
    Some(text)
}
