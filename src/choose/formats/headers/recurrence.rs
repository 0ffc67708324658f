//! Judges whether the lines of a text that have one shape are the headers of a series.

use super::mark::{Allowed, Form, Mark};
use super::shape::Shape;

/// What people and shells put before a line to set it off.
const MARKERS: &str = "$%>#=-*+";

/// A line that is within so many lines below the start of a record is one of that record's fields.
const FIELD_REACH: usize = 4;

/// The lines of a text that have one shape.
pub struct Recurrence<'a> {
    marks: &'a [Mark<'a>],
    pub shape: Shape,
    /// The index of each among `marks`. There is at least one.
    members: Vec<usize>,
}

impl<'a> Recurrence<'a> {
    /// Those with this `shape` of the line at `first`, unless that cannot be a header or is not the first of them.
    pub fn of(marks: &'a [Mark<'a>], first: usize, shape: Shape) -> Option<Self> {
        let is_member = |&at: &usize| shape.has_header(&marks[at]);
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
    pub fn is_series(&self, lines_above: usize) -> bool {
        let least = if lines_above == 0 { 2 } else { 3 };
        if self.members.len() < least || !self.are_apart() {
            return false;
        }
        let start_something =
            || self.start_the_paragraphs() || ((lines_above == 0 || !self.are_fields()) && self.start_records());
        let are_inner_captions = || lines_above > 0 && self.first().indent > 0 && self.are_equal();
        match self.shape {
            Shape::File { .. } => true,
            Shape::Punctuation(_) => self.members.len() >= 3 && self.are_distinct() && start_something(),
            Shape::Path | Shape::Word { .. } => !are_inner_captions() && !self.are_rows() && start_something(),
        }
    }

    pub fn are_equal(&self) -> bool {
        self.members.iter().all(|&at| self.marks[at].text == self.first().text)
    }

    /// Whether most say something else than the one before.
    fn are_distinct(&self) -> bool {
        let repeats = self.members.windows(2).filter(|pair| self.marks[pair[0]].text == self.marks[pair[1]].text);
        4 * repeats.count() < self.members.len()
    }

    /// Whether most have other lines under them. A runner may end each part as it started it, so its lines come in pairs.
    fn are_apart(&self) -> bool {
        let adjacent = self.share(|at| self.marks.get(at + 1).is_some_and(|below| self.shape.fits(below)));
        adjacent <= if self.is_label() && self.are_few() { 0.7 } else { 0.25 }
    }

    fn are_few(&self) -> bool {
        8 * self.members.len() <= self.marks.len()
    }

    /// Whether the lines below them go on as they do. Such lines are rows, whose first words come round in turn.
    fn are_rows(&self) -> bool {
        let next_word = |mark: &Mark<'a>| {
            mark.text.split_ascii_whitespace().skip(1).find(|word| word.contains(char::is_alphabetic))
        };
        let is_like_below = |at: usize, distance: usize| {
            let member = &self.marks[at];
            let is_alike = |below: &Mark<'a>| below.indent == member.indent && next_word(below) == next_word(member);
            next_word(member).is_some() && self.marks.get(at + distance).is_some_and(is_alike)
        };
        // The first field of a record may repeat its name, but the second seldom does.
        self.share(|at| is_like_below(at, 1)) >= 0.7 && self.share(|at| is_like_below(at, 2)) >= 0.5
    }

    /// Whether their first word is the name of a field or of who speaks, as `Package:` and `make[1]:` are.
    fn is_label(&self) -> bool {
        self.first().text.split_ascii_whitespace().next().is_some_and(|word| word.ends_with(':'))
    }

    /// Whether their shape shows by itself that they name something, as in `Package: kiln`, `$ make` and `>kiln`.
    fn are_marked(&self) -> bool {
        let first = self.first();
        let is_marker = |word: &str| word.chars().all(|sign| MARKERS.contains(sign));
        // In a log, such signs start many a message.
        let has_marker =
            first.allowed == Allowed::All && first.indent == 0 && first.text.split(' ').next().is_some_and(is_marker);
        match &self.shape {
            Shape::Path | Shape::File { .. } => true,
            Shape::Word { .. } => self.is_label() || has_marker,
            Shape::Punctuation(signs) => signs[0].is_ascii_punctuation(),
        }
    }

    /// Whether they are few, and each is the same word and a name, as `Module kiln` is.
    fn are_titles(&self) -> bool {
        let is_title = |at: usize| self.marks[at].text.split_ascii_whitespace().count() == 2;
        self.first().allowed == Allowed::All && self.are_few() && self.are_distinct() && self.share(is_title) >= 0.9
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
        let has_usual_below = |at| usual_shape.as_ref().zip(below(at)).is_some_and(|(usual, below)| usual.fits(below));
        let opens_block = |at| below(at).is_some_and(|below| below.indent > first.indent);
        self.are_marked() || self.are_titles() || self.share(has_usual_below) >= 0.7 || self.share(opens_block) >= 0.8
    }
}

/// The second word of `text`, without its digits.
fn second_word(text: &str) -> impl Iterator<Item = char> {
    text.split_ascii_whitespace().nth(1).unwrap_or_default().chars().filter(|sign| !sign.is_ascii_digit())
}
