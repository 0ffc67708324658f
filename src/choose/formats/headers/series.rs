//! Finds what each record of a series starts with, by form alone.
//!
//! A series starts with its header, so only the first few lines of a text can be one. The header is the first of those
//! whose shape comes again and again, and each time starts something.

use super::mark::{Allowed, Form, Mark};
use super::recurrence::Recurrence;
use super::shape::Shape;

/// The first header is among so many lines, below any title or comment.
const FIRST_LINES: usize = 8;

pub struct Series {
    shape: Shape,
    /// Whether its headers all say the same, and so name no record.
    pub is_nameless: bool,
}

impl Series {
    /// The series that `marks` are, if they are one, and its first header.
    pub fn find<'a, 'text>(marks: &'a [Mark<'text>]) -> Option<(Self, &'a Mark<'text>)> {
        // What stands below a line that its reader knows, such as a heading, is a part of that.
        let first_lines = marks.iter().take(FIRST_LINES).take_while(|mark| mark.allowed != Allowed::None);
        for (at, first) in first_lines.enumerate() {
            let series_of = |shape: Option<Shape>| {
                let recurrence = Recurrence::of(marks, at, shape?).filter(|recurrence| recurrence.is_series(at))?;
                Some((Self { is_nameless: recurrence.are_equal(), shape: recurrence.shape }, first))
            };
            let series = series_of(Shape::of_file(first))
                .or_else(|| series_of(Some(Shape::of(first))))
                .or_else(|| series_of(Shape::of_punctuation(first)));
            // Headers that show by their own form need no series.
            let has_siblings = || first.form.is_some() && marks[at + 1..].iter().any(|other| other.form == first.form);
            if series.is_some() || has_siblings() {
                return series;
            }
        }
        None
    }

    /// Whether it is a series of whole files, which may be of any format.
    pub fn is_of_files(&self) -> bool {
        matches!(self.shape, Shape::File { .. })
    }

    /// The form of `mark`, if that is one of its headers.
    pub fn form_of(&self, mark: &Mark) -> Option<Form> {
        self.shape.has_header(mark).then(|| self.shape.form())
    }
}
