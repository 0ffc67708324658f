//! Finds the headers of a text of any format, and puts each line under its own. A line crosses only with its parents,
//! so none is ever shown under another's header.

mod mark;
mod recurrence;
mod series;
mod shape;

use super::by_line::Entry;
use crate::choose::budget::rank::IGNORED;
use crate::choose::render::{Counted, Line, Outline};
use crate::choose::syntax::header::is_name_field;
use mark::{Form, Mark, marks};
use series::Series;
use std::num::NonZero;

pub use mark::Allowed;

/// The name of a record is within so many lines below its header. So many lines wait until those below them have come.
pub const NAME_REACH: usize = 6;

/// What shows that a text is made of records or sections.
pub enum Structure<'a> {
    /// It is a series, which starts with this header.
    Series(&'a str),
    /// It explains the options of a command.
    Options,
}

/// The structure of the lines that have these `bodies`, if they have any.
pub fn structure_of<'a>(bodies: impl Iterator<Item = &'a str>) -> Option<Structure<'a>> {
    const MIN_OPTIONS: usize = 4;
    let marks = marks(bodies.map(|body| (body, Allowed::All)), true);
    // A series of indented lines that starts amid other text is more likely the statements of a program.
    let header = Series::find(&marks)
        .filter(|(series, first)| !series.is_of_files() && (first.indent == 0 || first.starts_paragraph))
        .map(|(_, first)| first.text);
    // The arguments of one long command go on from line to line.
    let options = marks.iter().filter(|mark| mark.form == Some(Form::Option) && !mark.text.ends_with(['\\', ';']));
    let are_options = options.count() >= MIN_OPTIONS.max(marks.len() / 32);
    are_options.then_some(Structure::Options).or(header.map(Structure::Series))
}

/// A header that the next line may be under.
struct Open {
    offset: u64,
    form: Form,
    indent: u8,
    /// The indentation of the first line under it.
    body_indent: Option<u8>,
    is_ignored: bool,
}

impl Open {
    /// Whether a line that is no header, and has this `indent`, is outside it. Some headers are indented further than
    /// their own lines, and only the next header ends those.
    fn is_closed_by(&self, indent: u8) -> bool {
        indent < self.indent && (self.form == Form::Option || self.body_indent.is_some_and(|body| body > self.indent))
    }

    /// Whether a line with this `indent` is a part of an option's text, even if it starts with another option.
    fn explains_option(&self, indent: u8) -> bool {
        self.form == Form::Option && self.body_indent.is_some_and(|body| body > self.indent && indent >= body)
    }
}

/// What a line is to the headers.
struct Finding {
    /// Its index among the lines that are being placed, and that of the last line which crosses with it.
    index: usize,
    last_of_name: usize,
    form: Option<Form>,
    indent: u8,
    starts_paragraph: bool,
    ends_all: bool,
}

#[derive(Default)]
pub struct Headers {
    /// The first lines decide whether there is any.
    series: Option<Series>,
    has_started: bool,
    follows_text: bool,
    /// Each form so far, from the outermost.
    levels: Vec<Form>,
    open: Vec<Open>,
}

impl Headers {
    /// Places the first `count` of `entries`, which follow those that were placed before. `allowed` says of each note
    /// which headers its line may be. A gap counts the headers if they `are_items`.
    pub fn place<Note>(
        &mut self,
        entries: &mut [Entry<Note>],
        count: usize,
        allowed: impl Fn(&Note) -> Allowed,
        are_items: bool,
    ) {
        let mut findings = self.find(entries, allowed).into_iter().peekable();
        self.follows_text =
            entries[..count].last().map_or(self.follows_text, |last| !last.candidate.body().trim_ascii().is_empty());
        for index in 0..count {
            let finding = findings.next_if(|finding| finding.index == index);
            let line = &mut entries[index].candidate;
            match finding.as_ref().map(|finding| (finding, self.form_here(finding))) {
                Some((finding, Some(form))) => {
                    self.place_header(line, form, finding.indent);
                    line.at.counted = line.at.counted.or(are_items.then_some(Counted::Item));
                    join(&mut entries[index..=finding.last_of_name]);
                }
                Some((finding, None)) => self.place_text(line, finding),
                None => self.put_under_header(line),
            }
        }
    }

    /// The offset of each line that one which has not been placed could be under.
    pub fn open_parents(&self) -> impl Iterator<Item = u64> {
        self.open.iter().map(|open| open.offset)
    }

    fn find<Note>(&mut self, entries: &[Entry<Note>], allowed: impl Fn(&Note) -> Allowed) -> Vec<Finding> {
        let marks =
            marks(entries.iter().map(|entry| (entry.candidate.body(), allowed(&entry.note))), !self.follows_text);
        if !std::mem::replace(&mut self.has_started, true) {
            self.series = Series::find(&marks).map(|(series, _)| series);
        }
        let form_of = |mark: &Mark| self.series.as_ref().and_then(|series| series.form_of(mark)).or(mark.form);
        let is_nameless = self.series.as_ref().is_some_and(|series| series.is_nameless);
        let finding = |(at, mark): (usize, &Mark)| {
            let form = form_of(mark);
            let record = marks[at + 1..].iter().take(NAME_REACH).take_while(|below| form_of(below).is_none());
            let last_of_name =
                form.and_then(|form| last_of_name(mark, form, is_nameless, record)).unwrap_or(mark.index);
            Finding {
                index: mark.index,
                last_of_name,
                form,
                indent: mark.indent,
                starts_paragraph: mark.starts_paragraph,
                ends_all: mark.allowed == Allowed::EndOfAll,
            }
        };
        marks.iter().enumerate().map(finding).collect()
    }

    fn form_here(&self, finding: &Finding) -> Option<Form> {
        let is_explaining = self.open.last().is_some_and(|open| open.explains_option(finding.indent));
        finding.form.filter(|_| !is_explaining)
    }

    /// The level of a `form`. A form is inside those that came before it, but a title is never inside a section.
    fn level_of(&mut self, form: Form) -> usize {
        if !self.levels.contains(&form) {
            let outer = self.levels.iter().take_while(|known| form.is_inner() || !known.is_inner()).count();
            self.levels.insert(outer, form);
        }
        self.levels.iter().take_while(|&&known| known != form).count()
    }

    fn place_header(&mut self, line: &mut Line, form: Form, indent: u8) {
        let staying = if form == Form::Option {
            // An option is inside whatever else is open, and only its indentation sets it apart from other options.
            self.open.iter().take_while(|open| open.form != Form::Option || open.indent < indent).count()
        } else {
            let level = self.level_of(form);
            self.open.iter().take_while(|open| self.levels[..level].contains(&open.form)).count()
        };
        // Its reader may have put it under a line of the record that it ends.
        if let Some(ended) = self.open.get(staying) {
            line.parent = line.parent.filter(|&parent| parent < ended.offset);
        }
        self.open.truncate(staying);
        self.put_under_header(line);
        // The sections of a manual come before its options.
        line.at.outline = Some(Outline::Header(staying as u8 + u8::from(form == Form::Option)));
        self.open.push(Open { offset: line.offset, form, indent, body_indent: None, is_ignored: line.rank == IGNORED });
    }

    fn place_text(&mut self, line: &mut Line, finding: &Finding) {
        while self.open.pop_if(|open| finding.ends_all || open.is_closed_by(finding.indent)).is_some() {}
        let follows_header = self.open.last().is_some_and(|open| open.body_indent.is_none() && open.indent == 0);
        if let Some(open) = self.open.last_mut() {
            open.body_indent.get_or_insert(finding.indent);
        }
        self.put_under_header(line);
        let depth = self.open.len() as u8;
        let titles = self.open.iter().filter(|open| open.form.is_title()).count() as u8;
        let is_in_record = self.open.last().is_some_and(|open| !open.form.is_title());
        let may_name_record = finding.indent == 0 && (finding.starts_paragraph || follows_header);
        line.at.outline = match line.at.outline {
            Some(Outline::Header(level)) => Some(Outline::Header(titles + level)),
            // Most blocks of a record come again in every other, and say nothing of any.
            Some(Outline::Block(level)) if !is_in_record || may_name_record => Some(Outline::Block(depth + level)),
            _ => None,
        };
    }

    /// Makes the open header the parent of `line`, unless its reader has found a nearer one.
    fn put_under_header(&self, line: &mut Line) {
        let Some(open) = self.open.last() else { return };
        line.parent = line.parent.max(Some(open.offset));
        if open.is_ignored && !line.at.is_match {
            line.rank = IGNORED;
        }
    }
}

/// If a `header` does not say which record it starts: the index of the last line of that `record` which does.
fn last_of_name<'a>(
    header: &Mark,
    form: Form,
    is_series_nameless: bool,
    record: impl Iterator<Item = &'a Mark<'a>> + Clone,
) -> Option<usize> {
    let is_bare = match form {
        Form::Series => {
            (is_series_nameless && header.allowed == Allowed::All) || !header.text.contains(char::is_alphanumeric)
        }
        _ => form == Form::Rule || header.text.starts_with("[["),
    };
    let may_lack_name = is_bare || (form == Form::Series && !is_name_field(header.text));
    if !may_lack_name {
        return None;
    }
    let mut fields = record.clone().enumerate().take_while(|(nth, mark)| *nth == 0 || !mark.starts_paragraph);
    let name = fields.by_ref().filter(|(_, mark)| is_name_field(mark.text)).take(2).last().map(|(_, mark)| mark);
    name.or(record.take(usize::from(is_bare)).next()).map(|mark| mark.index)
}

/// Makes `entries` cross together.
fn join<Note>(entries: &mut [Entry<Note>]) {
    for at in 1..entries.len() {
        entries[at - 1].candidate.companion = NonZero::new(entries[at].candidate.offset);
    }
}
