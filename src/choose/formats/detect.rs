//! Decides which format a text has, by how many of its bytes look like each. What looks like none counts for a log.

use super::markdown::syntax::{self as markdown, Element};
use super::{Format, diff};
use crate::choose::lines::split::{Batch, Span};
use crate::choose::weights::weights;
use crate::choose::words::scan::{self, Reading, Signals};
use crate::choose::words::signals::Signal;
use crate::choose::words::signature::signature_and_words;
use crate::choose::wrapper::Unwrapper;

weights! {
    /// Whatever stands within so many bytes below a heading, and any list further down, is part of a document.
    section_reach: usize = 4096,
    /// A document may start with so many bytes that show nothing of what it is, such as "Done:".
    preamble: usize = 512,
    /// A line is prose if it has so many plain words,
    prose_words: usize = 8,
    /// or so many and the end of a sentence.
    sentence_words: usize = 4,
    /// A bad exit after so many bytes of log makes it a log, whatever else it has printed.
    run_bytes: usize = 4096,
    /// Once a log has this many bytes more than all else, the rest is not looked at.
    sure_bytes: usize = 32 * 1024,
}

pub struct Detector {
    weights: Weights,
    unwrapper: Unwrapper,
    markdown: markdown::Syntax,
    diff: diff::Syntax,
    /// The offset of the last heading.
    heading: Option<u64>,
    /// Whether the open fence is one in which a document quotes something. Its lines then count for no format.
    is_quoting: bool,
    /// The bytes that look like a log, like Markdown and like a diff.
    bytes: [u64; 3],
    is_run: bool,
}

impl Detector {
    pub fn new(weights: &super::Weights) -> Self {
        let (markdown, diff, heading, is_quoting, bytes, is_run) = Default::default();
        let (weights, unwrapper) = (weights.detect, Unwrapper::new(weights.wrapper));
        Self { weights, unwrapper, markdown, diff, heading, is_quoting, bytes, is_run }
    }

    /// Takes the next batch, and returns whether most of that looks like a log.
    pub fn read(&mut self, batch: &Batch) -> bool {
        let (spans, lead) = (batch.spans(), self.lead_of_log());
        let unwrapped = self.unwrapper.unwrap(spans.iter().map(|span| span.text));
        for (span, reading) in
            spans.iter().zip(scan::read_all(&batch.text, unwrapped.iter().map(|line| &line.body[..])))
        {
            let Some(format) = self.format_of(span, &reading).filter(|_| !reading.text.is_empty()) else { continue };
            self.bytes[format as usize] += span.text.len().min(1024) as u64;
            let is_exit = format == Format::Log && reading.signals.has(Signal::BadExit);
            self.is_run |= is_exit && self.bytes[Format::Log as usize] > self.weights.run_bytes as u64;
        }
        self.lead_of_log() > lead
    }

    /// The likeliest format of the text so far.
    pub fn format(&self) -> Format {
        let [_, markdown, diff] = self.bytes;
        match self.is_run || self.lead_of_log() >= 0 {
            true => Format::Log,
            false if diff > markdown => Format::Diff,
            false => Format::Markdown,
        }
    }

    pub fn is_sure_of_log(&self) -> bool {
        self.is_run || self.lead_of_log() > self.weights.sure_bytes as i64
    }

    fn lead_of_log(&self) -> i64 {
        2 * self.bytes[Format::Log as usize] as i64 - self.bytes.iter().sum::<u64>() as i64
    }

    /// The format that a line counts for, if any.
    fn format_of(&mut self, span: &Span, reading: &Reading) -> Option<Format> {
        let may_be_document = self.lead_of_log() <= self.weights.preamble as i64;
        if self.diff.read(span.offset, reading, self.lead_of_log() < 0).is_some() {
            return (!self.is_quoting).then_some(if self.diff.file.is_some() { Format::Diff } else { Format::Log });
        }
        let is_markdown = match self.markdown.read(span.offset, reading).0 {
            Element::Code if self.is_quoting => return None,
            element @ (Element::Opener | Element::Closer) => {
                self.is_quoting = element == Element::Opener && may_be_document;
                true
            }
            Element::Heading(_) => {
                self.heading = (reading.signals.has(Signal::Heading) || may_be_document).then_some(span.offset);
                self.heading.is_some()
            }
            Element::Title(_) | Element::TableRule | Element::TableRow => true,
            element => {
                let is_near = |heading| span.offset - heading < self.weights.section_reach as u64;
                self.heading.is_some_and(|heading| is_near(heading) || is_list_item(reading.text))
                    || (element == Element::Text && self.is_prose(span, reading))
            }
        };
        Some(if is_markdown { Format::Markdown } else { Format::Log })
    }

    fn is_prose(&self, span: &Span, reading: &Reading) -> bool {
        use Signal::{BadExit, Chatter, Error, FailedTest, Logged, Pass, Warning};
        const OF_LOGS: Signals = Signals::of(&[BadExit, Chatter, Error, FailedTest, Logged, Pass, Warning]);
        let text = reading.text.trim_ascii_end();
        let words = match text.chars().next_back() {
            // These scripts put no spaces between their words.
            Some('。' | '！' | '？') => 0,
            Some('.' | '!' | '?' | ':') if !text.ends_with("..") => self.weights.sentence_words,
            _ => self.weights.prose_words,
        };
        let has_no_wrapper = span.text.len() <= reading.text.len() + usize::from(reading.indent);
        has_no_wrapper
            && reading.indent < 4
            && !reading.signals.has_any(OF_LOGS)
            && signature_and_words(text, words).1 >= words
    }
}

fn is_list_item(text: &str) -> bool {
    let after_number = text.trim_start_matches(|character: char| character.is_ascii_digit());
    text.starts_with("- ")
        || text.starts_with("* ")
        || (after_number.len() < text.len() && after_number.starts_with(". "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::choose::explain::explain;
    use crate::options::{CaptureOptions, Keep};

    fn assert_format(text: &str, format: Format) {
        let table =
            explain(text, &CaptureOptions { keep: Some(Keep::Relevant), ..Default::default() }).expect("memory");
        assert_eq!(table.lines().next(), Some(&format!("It is read as {format:?}.")[..]));
    }

    #[test]
    fn a_quoted_log_is_no_log_and_a_log_with_a_sentence_is_no_document() {
        let log = "FAIL kiln.js\n  at fire (kiln.js:1:1)\n".repeat(99);
        assert_format(&format!("It fails like this:\n```\n{log}```"), Format::Markdown);
        assert_format(&format!("This is the start of the run.\n{log}"), Format::Log);
    }

    #[test]
    fn a_log_that_begins_with_a_diff_of_any_size_is_a_log() {
        for count in [9, 4000] {
            let diff = format!("diff -u a b\n@@ -1 +1 @@\n{}", format!("+{}\n", "x".repeat(999)).repeat(count));
            assert_format(&diff, Format::Diff);
            assert_format(&(diff + &format!("{}\n", "y".repeat(999)).repeat(count + 9)), Format::Log);
        }
    }
}
