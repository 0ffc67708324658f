//! Decides which format a text has, by how many of its bytes look like each. What looks like none counts for a log.

mod line;

use super::markdown::syntax::{self as markdown, Element};
use super::{Format, diff, table};
use crate::choose::lines::binary::{has_binary, is_mostly_binary};
use crate::choose::lines::split::Batch;
use crate::choose::weights::weights;
use crate::choose::words::scan::{self, Signals};
use crate::choose::words::signals::Signal;
use crate::choose::wrapper::{Gutter, Unwrapper};
use line::Sniffed;
use std::borrow::Cow;

weights! {
    /// Whatever stands within so many bytes below a heading, and any list further down, is part of a document.
    section_reach: usize = 4096,
    /// A document may start with so many bytes that show nothing of what it is, such as "Done:".
    preamble: usize = 512,
    /// Up to so many headings may be only the title of something else,
    title_headings: usize = 2,
    /// and of something in a fence if there are no more than so many bytes outside that.
    title_bytes: usize = 128,
    /// A line is prose if it has so many plain words,
    prose_words: usize = 8,
    /// or so many and the end of a sentence.
    sentence_words: usize = 4,
    /// So many lines that show nothing by themselves still count as code after a line that does.
    code_reach: usize = 12,
    /// A run may quote much code, or list many files. It is still a log if, for every so many bytes, it has one line
    /// that only a run prints,
    run_line: usize = 1500,
    /// or a count of failures or a bad exit among so many last lines.
    last_lines: usize = 6,
    /// A bad exit after so many bytes of log makes it a log, whatever else it has printed.
    run_bytes: usize = 4096,
    /// Once a log has this many bytes more than any other format, the rest is not looked at.
    sure_bytes: usize = 24 * 1024,
}

/// Past this offset, only one batch in so many is looked at. It then stands for them all.
const SAMPLED_FROM: u64 = 128 * 1024;
const SAMPLED_EVERY: u64 = 8;

/// The formats that are read by lines.
const FORMATS: [Format; 8] = [
    Format::Log,
    Format::Markdown,
    Format::Diff,
    Format::Code,
    Format::Matches,
    Format::Paths,
    Format::Table,
    Format::JsonLines,
];

/// How many bytes look like each of those.
#[derive(Clone, Copy, Default)]
struct Evidence {
    bytes: [u64; FORMATS.len()],
    /// Those that show their format by themselves, as against only being consistent with it.
    sure: [u64; FORMATS.len()],
    /// The lines that nothing but a run prints, such as the frames of a trace.
    run_lines: u64,
}

impl Evidence {
    fn total(&self) -> u64 {
        self.bytes.iter().sum()
    }

    /// The format other than a log that has the most.
    fn best(&self) -> Format {
        FORMATS[1..].iter().copied().max_by_key(|&format| self.bytes[format as usize]).unwrap_or_default()
    }

    /// By how many bytes a log is ahead of that.
    fn lead_of_log(&self) -> i64 {
        self.bytes[Format::Log as usize] as i64 - self.bytes[self.best() as usize] as i64
    }
}

pub struct Detector {
    weights: Weights,
    gutter: Gutter,
    unwrapper: Unwrapper,
    state: State,
}

#[derive(Default)]
struct State {
    markdown: markdown::Syntax,
    diff: diff::Syntax,
    table: table::Syntax,
    /// The offset of the last heading, and how many headings and code fences there have been.
    heading: Option<u64>,
    headings: u64,
    fences: u64,
    /// Whether the open fence is one in which a document quotes something.
    is_quoting: bool,
    /// How many further lines may count as code for following some.
    code_reach: usize,
    /// The file of the last match.
    path: String,
    /// The lines that are not quoted, and those that are.
    own: Evidence,
    quoted: Evidence,
    is_run: bool,
    /// How many lines have come since a count of failures or a bad exit.
    since_verdict: Option<usize>,
    /// How many batches have been passed over since the last that was looked at, and whether that looked like a log.
    skipped: u64,
    was_like_log: bool,
}

impl Detector {
    pub fn new(weights: &super::Weights) -> Self {
        Self {
            weights: weights.detect,
            gutter: Gutter::default(),
            unwrapper: Unwrapper::new(weights.wrapper),
            state: State { markdown: markdown::Syntax::for_detecting(), ..State::default() },
        }
    }

    /// Takes the next batch, which is always looked at if it `is_near_end`.
    /// Returns whether most of the batch looks like a log.
    pub fn read(&mut self, batch: &Batch, is_near_end: bool) -> bool {
        if batch.offset > SAMPLED_FROM
            && self.state.skipped + 1 < SAMPLED_EVERY
            && !self.state.was_like_log
            && !is_near_end
        {
            self.state.skipped += 1;
            return false;
        }
        let stands_for = if is_near_end { 1 } else { 1 + std::mem::take(&mut self.state.skipped) };
        let (spans, lead) = (batch.spans(), self.state.own.lead_of_log());
        // Only the reader of a log leaves out binary data.
        self.state.is_run |= has_binary(batch) && is_mostly_binary(&spans);
        let plain = self.gutter.strip(spans.iter().map(|span| span.text));
        let unwrapped = self.unwrapper.unwrap(plain.clone().into_iter());
        let readings = scan::read_all(&batch.text, unwrapped.iter().map(|line| &line.body[..]));
        for (((span, plain), unwrapped), reading) in spans.iter().zip(&plain).zip(&unwrapped).zip(readings) {
            self.count(&Sniffed { span, plain: plain.trim_end_matches([' ', '\r']), unwrapped, reading }, stands_for);
        }
        self.state.was_like_log = self.state.own.lead_of_log() > lead;
        self.state.was_like_log
    }

    /// The likeliest format of the text so far.
    pub fn format(&self) -> Format {
        let State { own, quoted, headings, fences, .. } = &self.state;
        // One fence with no more than a title around it is only a frame.
        let is_titled = *headings <= self.weights.title_headings as u64;
        let title_bytes = if *headings == 0 { self.weights.preamble } else { self.weights.title_bytes } as u64;
        let is_framed = *fences <= 2 && is_titled && own.total() <= title_bytes && quoted.total() > own.total();
        let evidence = if is_framed { quoted } else { own };
        let best = evidence.best();
        let as_best = evidence.bytes[best as usize];
        let ends_with_verdict = self.state.since_verdict.is_some_and(|lines| lines < self.weights.last_lines);
        let is_report = ends_with_verdict || evidence.run_lines * self.weights.run_line as u64 > evidence.total();
        match best {
            _ if self.state.is_run || evidence.lead_of_log() >= 0 => Format::Log,
            Format::Code | Format::Paths
                if evidence.sure[best as usize] * (self.weights.code_reach as u64) < as_best =>
            {
                Format::Log
            }
            Format::Code if *headings > 1 && *fences > 1 && !is_framed => Format::Markdown,
            Format::Table | Format::Paths if !is_titled || (*fences > 0 && !is_framed) => Format::Markdown,
            Format::Code | Format::Matches | Format::Paths | Format::Table if is_report => Format::Log,
            _ => best,
        }
    }

    /// Whether the last batch was not looked at.
    pub fn has_skipped(&self) -> bool {
        self.state.skipped > 0
    }

    pub fn is_sure_of_log(&self) -> bool {
        self.state.is_run || self.state.own.lead_of_log() > self.weights.sure_bytes as i64
    }

    /// Adds `line` to the evidence, so many `times`.
    fn count(&mut self, line: &Sniffed, times: u64) {
        let (Sniffed { span, reading, .. }, state) = (line, &mut self.state);
        let may_be_document = state.own.lead_of_log() <= self.weights.preamble as i64;
        let in_diff = state.diff.read(span.offset, reading, state.own.lead_of_log() < 0 || state.is_quoting);
        let element = in_diff.is_none().then(|| state.markdown.read(span.offset, reading).0);
        state.is_quoting &= state.markdown.opener().is_some();
        let (format, is_sure) = match element {
            _ if reading.text.is_empty() => return,
            None => (if state.diff.file.is_some() { Format::Diff } else { Format::Log }, false),
            Some(Element::Opener | Element::Closer) => {
                state.is_quoting = state.markdown.opener().is_some() && may_be_document;
                (state.fences, state.code_reach) = (state.fences + 1, 0);
                state.own.bytes[Format::Markdown as usize] += span.text.len().min(16) as u64;
                return;
            }
            Some(element) => self.format_of(line, element, may_be_document),
        };
        let state = &mut self.state;
        let evidence = if state.is_quoting { &mut state.quoted } else { &mut state.own };
        // Log lines that are wrapped in JSON count four times, since a stream of them has other events too.
        let is_envelope = format == Format::Log && matches!(line.unwrapped.body, Cow::Owned(_));
        let bytes = times * span.text.len().min(1024) as u64;
        evidence.bytes[format as usize] += if is_envelope { 4 * bytes } else { bytes };
        let is_of_run = is_sure && format == Format::Log;
        evidence.run_lines += if is_of_run { times } else { 0 };
        evidence.sure[format as usize] += if is_sure { bytes } else { 0 };
        let is_verdict = is_of_run && reading.signals.has_any(Signals::of(&[Signal::Totals, Signal::BadExit]));
        state.since_verdict =
            if is_verdict { Some(0) } else { state.since_verdict.map(|lines| lines.saturating_add(1)) };
        let is_exit = format == Format::Log && reading.signals.has(Signal::BadExit);
        state.is_run |=
            is_exit && !state.is_quoting && state.own.bytes[Format::Log as usize] > self.weights.run_bytes as u64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::choose::explain::format_of;
    use crate::options::{CaptureOptions, Keep};

    fn assert_format(text: &str, format: Format) {
        let options = CaptureOptions { keep: Some(Keep::Auto), ..Default::default() };
        assert_eq!(format_of(text, &options).ok(), Some(format));
    }

    #[test]
    fn a_document_may_quote_a_log_but_a_title_and_a_fence_make_no_document() {
        let log = "FAIL kiln.js\n  at fire (kiln.js:1:1)\n".repeat(99);
        assert_format(&format!("It fails like this:\n```\n{log}```"), Format::Log);
        assert_format(&format!("## Output\n\n```\n{log}```"), Format::Log);
        let why = "The kiln is cold when the first pot goes in.\n".repeat(3);
        assert_format(&format!("# Plan\n\n## Why\n\n{why}```\n{log}```"), Format::Markdown);
        assert_format(&format!("This is the start of the run.\n{log}"), Format::Log);
    }

    #[test]
    fn a_log_that_begins_with_a_diff_of_any_size_is_a_log() {
        for count in [9, 4000] {
            let diff = format!("diff -u a b\n@@ -1 +1 @@\n{}", format!("+{}\n", "x".repeat(999)).repeat(count));
            assert_format(&diff, Format::Diff);
            assert_format(&(diff + &format!("{}\n", "y".repeat(999)).repeat(count * 9 / 8 + 9)), Format::Log);
        }
    }
}
