//! Says which format one line looks like.

use super::Detector;
use crate::choose::formats::by_line::PREAMBLE_BYTES;
use crate::choose::formats::markdown::syntax::Element;
use crate::choose::formats::{Format, code, json, paths, table};
use crate::choose::lines::split::Span;
use crate::choose::syntax::{fence::is_fence, list_item, place};
use crate::choose::words::scan::{Reading, Signals};
use crate::choose::words::signals::Signal;
use crate::choose::words::signature::plain_words;
use crate::choose::wrapper::{Unwrapped, has_stamp};
use std::borrow::Cow;

/// One line, in each of the ways in which a format may see it.
pub struct Sniffed<'a> {
    pub span: &'a Span<'a>,
    /// Without any number that a viewer put before it, or any blank at its end.
    pub plain: &'a str,
    pub unwrapped: &'a Unwrapped<'a>,
    pub reading: Reading<'a>,
}

impl Detector {
    /// The format that a line looks like which is this `element` of Markdown, and whether it shows that by itself.
    pub(super) fn format_of(&mut self, line: &Sniffed, element: Element, may_be_document: bool) -> (Format, bool) {
        if let Some(format) = self.format_of_data(line) {
            return (format, false);
        }
        let (Sniffed { span, reading, .. }, is_prose) = (line, self.is_prose(line));
        let state = &mut self.state;
        let text = line.plain.trim_ascii_start();
        let is_indented = line.plain.len() - text.len() > state.markdown.base_indent_below_heading();
        let wrapper = line
            .plain
            .get(..line.plain.len().saturating_sub(line.unwrapped.body.trim_ascii_end().len()))
            .unwrap_or_default()
            .trim_ascii();
        // A key or the sign of a comment may be learnt as a wrapper too.
        let is_key = wrapper.ends_with(':') && !wrapper.contains(['/', ' ']);
        let is_wrapped = has_stamp(line.plain) || !(wrapper.is_empty() || is_key || code::is_comment(wrapper));
        let has_code_form = !is_wrapped && code::looks_like_code(text, is_indented);
        let is_of_run = is_of_run(reading, has_code_form);
        let is_near_heading =
            state.heading.is_some_and(|heading| span.offset - heading < self.weights.section_reach as u64);

        // Once a document has more in it than code has, only a fence makes its lines code. A few headings with little
        // under them are only a title.
        let [as_markdown, as_code] = [Format::Markdown, Format::Code].map(|format| state.own.bytes[format as usize]);
        let is_more_than_title =
            state.fences > 1 || (state.headings > 1 && as_markdown > as_code + self.weights.preamble as u64);
        let is_in_document = !state.is_quoting && as_markdown > as_code && is_more_than_title;
        let is_sentence = (is_prose && text.starts_with(char::is_alphabetic) && state.code_reach == 0)
            || (is_list_item(text) && !(is_indented && state.code_reach > 0));
        let is_section =
            matches!(element, Element::Heading(2..) | Element::Title(_) | Element::Underline(1) | Element::TableRule)
                && may_be_document
                && !is_indented;
        let is_code = has_code_form && !(is_of_run || is_sentence || is_section || is_in_document);
        let follows_code = state.code_reach > 0 && !(is_of_run || is_wrapped || is_section || is_in_document);
        state.code_reach = match () {
            _ if is_code => self.weights.code_reach,
            _ if !follows_code => 0,
            // Indented lines are likely to be inside whatever the code has opened.
            _ if is_indented || text.starts_with('#') => state.code_reach,
            _ => state.code_reach.saturating_sub(if is_prose { 4 } else { 1 }),
        };
        let is_markdown = match element {
            _ if is_code || follows_code => return (Format::Code, is_code),
            Element::Heading(level) => {
                state.heading = (level > 1 || may_be_document).then_some(span.offset);
                state.headings += u64::from(level > 1);
                state.heading.is_some()
            }
            Element::Title(_) | Element::TableRule | Element::TableRow => true,
            _ => {
                is_prose
                    || (!state.is_quoting
                        && (is_near_heading || (state.heading.is_some() && is_list_item(reading.text))))
            }
        };
        let listed = paths::parse(line.plain);
        let is_listing = text.starts_with(['/', '.', '├', '│', '└'])
            || (listed.is_some() && (text.contains('/') || text.contains("-- ")) && !is_list_item(text));
        match listed {
            _ if is_markdown && !is_fence(text) && !is_listing => (Format::Markdown, false),
            Some(listed) => {
                (Format::Paths, !matches!(listed, paths::Listed::Path(name) if !name.contains(['/', '.', '\\'])))
            }
            None => (Format::Log, is_of_run),
        }
    }

    /// The format of a line that is a record, a row or a match. Whatever words it has are then only its content.
    fn format_of_data(&mut self, Sniffed { span, plain, unwrapped, .. }: &Sniffed) -> Option<Format> {
        let hit = place::parse(plain, &self.state.path).filter(|_| !has_stamp(plain));
        let may_be_header = span.offset < PREAMBLE_BYTES
            && hit.is_none()
            && !plain.starts_with(['\t', '#', '*'])
            && paths::after_details(plain).is_none();
        let is_row = matches!(
            self.state.table.read(span.offset, plain, may_be_header),
            table::Note::Row | table::Note::RestOfRow
        );
        if json::looks_like_record(plain) {
            // A line of text with no more than a time and a name beside it is in an envelope.
            let is_envelope = matches!(unwrapped.body, Cow::Owned(_))
                && (!unwrapped.has_fields || plain.matches("\":").nth(3).is_none());
            return Some(if is_envelope { Format::Log } else { Format::JsonLines });
        }
        // A compiler puts one blank between a place and its message. Code is seldom indented by one, but for a comment.
        let is_finding = |text: &str| matches!(text.as_bytes(), [b' ', next, ..] if !b" *\t".contains(next));
        match hit {
            Some(hit) if !is_finding(hit.text) && !is_row => {
                hit.path.clone_into(&mut self.state.path);
                Some(Format::Matches)
            }
            _ => is_row.then_some(Format::Table),
        }
    }

    fn is_prose(&self, Sniffed { plain, reading, .. }: &Sniffed) -> bool {
        use Signal::{BadExit, Chatter, Error, FailedTest, Logged, Pass, Warning};
        const OF_LOGS: Signals = Signals::of(&[BadExit, Chatter, Error, FailedTest, Logged, Pass, Warning]);
        let text = reading.text.trim_ascii_end();
        let words = match text.chars().next_back() {
            // These scripts put no spaces between their words.
            Some('。' | '！' | '？') => 0,
            Some('.' | '!' | '?' | ':') if !text.ends_with("..") => self.weights.sentence_words,
            _ => self.weights.prose_words,
        };
        let has_no_wrapper = plain.trim_ascii_start().len() <= reading.text.len();
        has_no_wrapper
            && usize::from(reading.indent) < 4 + self.state.markdown.base_indent_below_heading()
            && !reading.signals.has_any(OF_LOGS)
            && plain_words(text).take(words).count() == words
    }
}

/// Whether a line is one that a run prints. Code has the same words, so one that `has_code_form` needs a surer sign.
fn is_of_run(reading: &Reading, has_code_form: bool) -> bool {
    use Signal::{BadExit, Error, Exception, FailedTest, Frame, Location, Logged, Pass, Prompt, Totals};
    const ANYWHERE: Signals = Signals::of(&[Pass, FailedTest, Totals]);
    const AT_MARGIN: Signals = Signals::of(&[BadExit, Error, Exception, Logged, Prompt]);
    let (text, signals) = (reading.text, reading.signals);
    let is_place =
        signals.has_any(Signals::of(&[Frame, Location])) && text.contains(|digit: char| digit.is_ascii_digit());
    let is_report = (signals.has_any(ANYWHERE)
        && !has_code_form
        && !text.starts_with(|first: char| first.is_ascii_digit() && reading.indent > 0))
        || (signals.has_any(AT_MARGIN)
            && reading.indent == 0
            && !(has_code_form && text.starts_with(char::is_lowercase)));
    // A plan or a comparison marks what changes.
    let is_change = reading.indent > 0 && text.starts_with("~ ");
    is_change
        || (is_place || is_report)
            && !text.starts_with(['#', '*', '"', '\''])
            && !text.starts_with("//")
            && !text.ends_with([';', '{', ','])
}

fn is_list_item(text: &str) -> bool {
    list_item::marker_len(text).is_some_and(|len| len < text.len()) && !text.starts_with('+')
}
