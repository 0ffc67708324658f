//! What the form of each line, and of those beside it, says of whether it is a header.

use crate::choose::syntax::header::{
    banner_sign, is_diff_command, is_option, is_path_title, is_section, rule_sign, without_graph,
};
use crate::choose::syntax::path::is_path;
use crate::choose::words::scan::Reading;

/// A longer line costs too much to cross only because another is under it.
const MAX_HEADER_BYTES: usize = 300;

/// The sort of a header. Headers of one sort are siblings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A title between signs, such as `=== kiln.c ===`.
    Banner(char),
    /// The path of a file or a folder.
    PathTitle,
    /// The line with which each record of a series starts.
    Series,
    /// The first line of a file in a diff.
    DiffFile,
    Underlined(char),
    /// The name of a section of settings, in brackets.
    Section,
    /// A rule between two records or documents.
    Rule,
    /// An option of a command, in its manual.
    Option,
}

impl Form {
    /// Whether it stands above a whole output or file, which may have headers of its own.
    pub fn is_title(self) -> bool {
        matches!(self, Self::Banner(_) | Self::PathTitle)
    }

    /// Whether it is a part of a document, and so never has a title or a series under it.
    pub fn is_inner(self) -> bool {
        matches!(self, Self::Underlined(_) | Self::Section | Self::Rule | Self::Option)
    }
}

/// Which forms a reader lets a line have. One that it knows to be something else, such as a failure, has few or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allowed {
    None,
    /// None, and it ends all that are open, as the next command of a run does.
    EndOfAll,
    /// None by its own form. It is a comment, which is a title only in a text that starts with one like it.
    LikeFirstTitle,
    Titles,
    TitlesAndSeries,
    TitlesAndSettings,
    All,
}

impl Allowed {
    fn has(self, form: Form) -> bool {
        match self {
            Self::None | Self::EndOfAll | Self::LikeFirstTitle => false,
            Self::Titles => form.is_title(),
            Self::TitlesAndSeries => form.is_title() || form == Form::Series,
            Self::TitlesAndSettings => form.is_title() || matches!(form, Form::Section | Form::Rule | Form::DiffFile),
            Self::All => true,
        }
    }
}

/// A line that is not blank.
pub struct Mark<'a> {
    /// Its place among all lines, with the blank ones.
    pub index: usize,
    /// Without the blanks at its ends.
    pub text: &'a str,
    pub indent: u8,
    pub starts_paragraph: bool,
    pub allowed: Allowed,
    /// The form that it has by itself.
    pub form: Option<Form>,
}

impl Mark<'_> {
    pub fn may_be(&self, form: Form) -> bool {
        self.text.len() <= MAX_HEADER_BYTES && self.allowed.has(form)
    }

    /// A line that is allowed any form is allowed that of a title.
    fn may_have_form(&self) -> bool {
        self.may_be(Form::PathTitle)
    }
}

/// The marks of the lines that have these `bodies`. The first of them `starts_paragraph` or not.
pub fn marks<'a>(bodies: impl Iterator<Item = (&'a str, Allowed)>, mut starts_paragraph: bool) -> Vec<Mark<'a>> {
    let mut marks = Vec::with_capacity(bodies.size_hint().0);
    for (index, (body, allowed)) in bodies.enumerate() {
        let Reading { text, indent, .. } = Reading::without_signals(body, without_graph(body.trim_ascii_end()));
        if !text.is_empty() {
            marks.push(Mark { index, text, indent, starts_paragraph, allowed, form: None });
        }
        starts_paragraph = text.is_empty();
    }
    // A rule is a header only if the line below it is none, so the lines are judged from the last.
    for at in (0..marks.len()).rev() {
        if marks[at].may_have_form() {
            marks[at].form = form_of(&marks, at).filter(|&form| marks[at].may_be(form));
        }
    }
    marks
}

fn form_of(marks: &[Mark], at: usize) -> Option<Form> {
    let mark = &marks[at];
    let below = marks.get(at + 1);
    if mark.indent > 0 {
        return is_listed_option(marks, at).then_some(Form::Option);
    }
    if let Some(sign) = banner_sign(mark.text) {
        return Some(Form::Banner(sign));
    }
    // A folder's name may be any word. In settings, such a word has its values indented under it.
    let is_folder = || {
        let is_word = mark.text.strip_suffix(':').is_some_and(is_path);
        is_word && mark.starts_paragraph && below.is_some_and(|below| below.indent == 0 && !below.starts_paragraph)
    };
    if is_path_title(mark.text) || (mark.allowed == Allowed::All && is_folder()) {
        return Some(Form::PathTitle);
    }
    if is_diff_command(mark.text) {
        return Some(Form::DiffFile);
    }
    if is_section(mark.text) {
        return Some(Form::Section);
    }
    if rule_sign(mark.text).is_none() {
        return underline_of(marks, at).map(Form::Underlined);
    }
    let is_underline = at > 0 && underline_of(marks, at - 1).is_some();
    let has_record_below = below.is_some_and(|below| below.form.is_none());
    (!is_underline && has_record_below).then_some(Form::Rule)
}

/// The sign with which the line at `at` is underlined, if it is a title.
fn underline_of(marks: &[Mark], at: usize) -> Option<char> {
    let title = &marks[at];
    let rule = marks.get(at + 1).filter(|rule| !rule.starts_paragraph && rule.indent == 0)?;
    let sign = rule_sign(rule.text)?;
    let has_overline = at > 0 && marks[at - 1].text == rule.text;
    let is_long_enough = rule.text.chars().count() + 2 >= title.text.chars().count();
    // Where a rule ends each record, a record of one line has a rule on both sides too. Such a rule is short.
    let is_title = (title.starts_paragraph && is_long_enough) || (has_overline && rule.text.len() > 8);
    is_title.then_some(sign)
}

/// Whether the line at `at` starts with an option, and is not the middle of a sentence that happens to.
fn is_listed_option(marks: &[Mark], at: usize) -> bool {
    let mark = &marks[at];
    let goes_on = |above: &Mark| above.indent == mark.indent && !is_option(above.text);
    is_option(mark.text) && (mark.starts_paragraph || !marks[..at].last().is_some_and(goes_on))
}
