//! Finds what each record of a series starts with, by form alone.
//!
//! A series starts with its header, so only the first few lines of a text can be one. The header is the first of those
//! whose shape comes again and again, and each time starts something.

use super::mark::{Form, Mark};
use super::shape::Shape;
use crate::choose::syntax::header::rule_sign;

/// The first header is among so many lines, below any title or comment.
const FIRST_LINES: usize = 8;

/// A line that is within so many lines below the start of a record is one of that record's fields.
const FIELD_REACH: usize = 4;

/// The first header of the series that `marks` are, if they are one.
pub fn find<'a>(marks: &'a [Mark<'a>]) -> Option<&'a Mark<'a>> {
    for (at, first) in marks.iter().enumerate().take(FIRST_LINES) {
        match first.form {
            // Headers that show by their own form need no series.
            Some(form) if marks[at + 1..].iter().any(|other| other.form == Some(form)) => return None,
            None if Recurrence::of(marks, at).is_some_and(|recurrence| recurrence.is_series(at)) => {
                return Some(first);
            }
            _ => {}
        }
    }
    None
}

/// The form of the headers that have this `shape`. A path names a whole file, which may have sections of its own.
pub fn form_of_series(shape: &Shape) -> Form {
    if *shape == Shape::Path { Form::PathTitle } else { Form::Series }
}

pub fn is_member(mark: &Mark, shape: &Shape) -> bool {
    mark.form.is_none()
        && mark.allowed.has(form_of_series(shape))
        && shape.fits(mark)
        && !mark.text.starts_with(['}', ')', ']'])
        && rule_sign(mark.text).is_none()
}

/// The lines of a text that have one shape.
struct Recurrence<'a> {
    marks: &'a [Mark<'a>],
    shape: Shape,
    /// The index of each among `marks`. There is at least one.
    members: Vec<usize>,
}

impl<'a> Recurrence<'a> {
    /// Those with the shape of the line at `first`, unless that cannot be a header or is not the first of them.
    fn of(marks: &'a [Mark<'a>], first: usize) -> Option<Self> {
        let shape = Shape::of(&marks[first]);
        let is_member = |&at: &usize| is_member(&marks[at], &shape);
        (0..=first).find(is_member).filter(|&at| at == first)?;
        let members = (first..marks.len()).filter(is_member).collect();
        Some(Self { marks, shape, members })
    }

    fn first(&self) -> &Mark<'a> {
        &self.marks[self.members[0]]
    }

    /// The part of the members whose index passes the `test`.
    fn share(&self, test: impl Fn(usize) -> bool) -> f32 {
        self.members.iter().filter(|&&at| test(at)).count() as f32 / self.members.len() as f32
    }

    /// Whether they are headers, given that the first has so many `lines_above` it.
    fn is_series(&self, lines_above: usize) -> bool {
        let least = if lines_above == 0 { 2 } else { 3 };
        self.members.len() >= least
            && self.are_apart()
            && !self.are_rows()
            && (self.start_the_paragraphs() || ((lines_above == 0 || !self.are_fields()) && self.start_records()))
    }

    /// Whether most have other lines under them. A runner may end each part as it started it, so its lines come in pairs.
    fn are_apart(&self) -> bool {
        let adjacent = self.share(|at| self.marks.get(at + 1).is_some_and(|below| self.shape.fits(below)));
        let are_few = 8 * self.members.len() <= self.marks.len();
        adjacent <= if self.is_label() && are_few { 0.7 } else { 0.25 }
    }

    /// Whether the lines below them go on as they do. Such lines are rows, whose first words come round in turn.
    fn are_rows(&self) -> bool {
        let next_word = |mark: &Mark<'a>| {
            mark.text.split_ascii_whitespace().skip(1).find(|word| word.contains(char::is_alphabetic))
        };
        let is_like_below = |at: usize| match &self.marks[at..] {
            [member, below, ..] => {
                below.indent == member.indent && next_word(member).is_some_and(|word| Some(word) == next_word(below))
            }
            _ => false,
        };
        self.share(is_like_below) >= 0.7
    }

    /// Whether their first word is the name of a field or of who speaks, as `Package:` and `make[1]:` are.
    fn is_label(&self) -> bool {
        self.first().text.split_ascii_whitespace().next().is_some_and(|word| word.ends_with(':'))
    }

    /// Whether they start paragraphs, and either most paragraphs start so or they go on alike. Prose does neither.
    fn start_the_paragraphs(&self) -> bool {
        let first = self.first();
        let is_rival = |mark: &&Mark| mark.starts_paragraph && mark.indent == first.indent && mark.form.is_none();
        let are_most = 2 * self.members.len() > self.marks.iter().filter(is_rival).count();
        let goes_on_alike = |at: usize| second_word(self.marks[at].text).eq(second_word(first.text));
        self.share(|at| self.marks[at].starts_paragraph) >= 0.8 && (are_most || self.share(goes_on_alike) >= 0.8)
    }

    /// Whether they stand inside records that something else starts.
    fn are_fields(&self) -> bool {
        let starts_record = |mark: &Mark| mark.starts_paragraph || mark.form.is_some_and(Form::is_inner);
        let is_field = |at: usize| {
            let above = &self.marks[at.saturating_sub(FIELD_REACH)..at];
            !self.marks[at].starts_paragraph && (self.first().indent > 0 || above.iter().any(starts_record))
        };
        self.share(is_field) > 0.5
    }

    /// Whether what follows them shows that they start something. A common word in prose has nothing like that.
    fn start_records(&self) -> bool {
        let first = self.first();
        let below = |at: usize| self.marks.get(at + 1);
        let usual_shape = below(self.members[self.members.len() / 2]).map(Shape::of);
        self.shape == Shape::Path
            || self.is_label()
            || self.share(|at| usual_shape.as_ref().zip(below(at)).is_some_and(|(usual, below)| usual.fits(below)))
                >= 0.7
            || self.share(|at| below(at).is_some_and(|below| below.indent > first.indent)) >= 0.8
    }
}

/// The second word of `text`, without its digits.
fn second_word(text: &str) -> impl Iterator<Item = char> {
    text.split_ascii_whitespace().nth(1).unwrap_or_default().chars().filter(|sign| !sign.is_ascii_digit())
}
