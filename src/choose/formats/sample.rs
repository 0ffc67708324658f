//! The lines on which the formats vote: the start and the end of a text, and a few stretches between them.

use super::Weights;
use crate::choose::lines::binary::{has_binary, is_mostly_binary};
use crate::choose::lines::split::{Batch, Span};
use crate::choose::syntax::fence::CodeFence;
use crate::choose::words::scan::{self, Reading};
use crate::choose::wrapper::{Gutter, Unwrapped, Unwrapper};
use memchr::memmem;
use std::ops::Range;

const FIRST_LINES: usize = 32;
const LAST_LINES: usize = 12;

/// Between those are so many stretches of so many lines.
const STRETCHES: usize = 5;
const STRETCH_LINES: usize = 11;

/// A line counts by its size, so that the many short lines of code do not outvote prose. None counts for more than this.
const MAX_LINE_BYTES: usize = 200;

/// How the process ended that wrote a text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Unknown,
    Good,
    Bad,
}

/// One line that is not blank, in each of the ways in which a format may see it.
pub struct Sampled<'a> {
    pub offset: u64,
    /// Without any number that a viewer put before it, or any blank at its end.
    pub plain: &'a str,
    pub unwrapped: &'a Unwrapped<'a>,
    pub reading: Reading<'a>,
    pub follows_blank: bool,
    /// Whether it is between two code fences.
    pub is_quoted: bool,
}

impl Sampled<'_> {
    fn weight(&self) -> usize {
        self.plain.len().min(MAX_LINE_BYTES)
    }

    /// What stands before its body, without blanks.
    pub fn wrapper(&self) -> &str {
        let len = self.plain.len().saturating_sub(self.unwrapped.body.trim_ascii_end().len());
        self.plain.get(..len).unwrap_or_default().trim_ascii()
    }
}

pub struct Sample<'a> {
    pub lines: Vec<Sampled<'a>>,
    /// All that is held of the text, of which the lines are a part.
    pub batches: &'a [&'a Batch],
    /// How many code fences all of that has.
    pub fences: usize,
    pub has_binary: bool,
    pub exit: Exit,
}

impl Sample<'_> {
    /// Passes the sample of `batches` to `judge`.
    pub fn with<T>(batches: &[&Batch], exit: Exit, weights: &Weights, judge: impl FnOnce(&Sample) -> T) -> T {
        let spans = sampled_spans(batches);
        let fences = fence_offsets(batches);
        let plain = Gutter::default().strip(spans.iter().map(|span| span.text));
        let unwrapped = Unwrapper::new(weights.wrapper).unwrap(plain.iter().copied());
        let readings = scan::read_all("", unwrapped.iter().map(|line| &line.body[..]));

        let mut lines = Vec::with_capacity(spans.len());
        let mut follows_blank = true;
        for (((span, plain), unwrapped), reading) in spans.iter().zip(plain).zip(&unwrapped).zip(readings) {
            if !reading.text.is_empty() {
                let is_quoted = fences.binary_search(&span.offset).is_err_and(|above| above % 2 == 1);
                let plain = plain.trim_end_matches([' ', '\r']);
                lines.push(Sampled { offset: span.offset, plain, unwrapped, reading, follows_blank, is_quoted });
            }
            follows_blank = reading.text.is_empty();
        }
        let has_binary = batches.iter().any(|batch| has_binary(batch) && is_mostly_binary(&batch.spans()));
        judge(&Sample { lines, batches, fences: fences.len(), has_binary, exit })
    }

    /// The part of the sample that passes the `test`, which is given each line in turn.
    pub fn share(&self, test: impl FnMut(&Sampled) -> bool) -> f32 {
        self.vote(1.0, 0.0, test)
    }

    /// That part times `sureness`. It gives 0 as soon as so much has failed that this cannot reach `to_beat`.
    pub fn vote(&self, sureness: f32, to_beat: f32, test: impl FnMut(&Sampled) -> bool) -> f32 {
        vote_of(self.lines.iter(), sureness, to_beat, test)
    }
}

/// The same as [`Sample::vote`], for some of its `lines`.
pub fn vote_of<'a>(
    lines: impl Iterator<Item = &'a Sampled<'a>> + Clone,
    sureness: f32,
    to_beat: f32,
    mut test: impl FnMut(&Sampled) -> bool,
) -> f32 {
    let all: usize = lines.clone().map(Sampled::weight).sum();
    let vote_if = |passed: usize| sureness * passed as f32 / all.max(1) as f32;
    let mut at_best = all;
    for line in lines {
        if vote_if(at_best) < to_beat {
            return 0.0;
        }
        at_best -= if test(line) { 0 } else { line.weight() };
    }
    vote_if(at_best)
}

/// The indexes of the sampled lines of a text that has so many.
fn sampled_ranges(line_count: usize) -> Vec<Range<usize>> {
    let between = line_count.saturating_sub(FIRST_LINES + LAST_LINES);
    let step = between / STRETCHES;
    let stretch = |nth: usize| {
        let start = FIRST_LINES + nth * step + step.saturating_sub(STRETCH_LINES) / 2;
        start..start + step.min(STRETCH_LINES)
    };
    let first = std::iter::once(0..FIRST_LINES.min(line_count));
    let last = std::iter::once((FIRST_LINES + between).min(line_count)..line_count);
    first.chain((0..STRETCHES).map(stretch)).chain(last).collect()
}

fn sampled_spans<'a>(batches: &[&'a Batch]) -> Vec<Span<'a>> {
    let ranges = sampled_ranges(batches.iter().map(|batch| batch.line_count).sum());
    let mut sampled = Vec::new();
    let mut start = 0;
    for batch in batches {
        let end = start + batch.line_count;
        let mut inside = ranges.iter().filter(|range| range.start < end && range.end > start).peekable();
        if inside.peek().is_some() {
            let spans = batch.spans();
            inside.for_each(|range| sampled.extend(&spans[range.start.max(start) - start..range.end.min(end) - start]));
        }
        start = end;
    }
    sampled
}

/// The offsets of the lines that open and close quoted blocks. A fence around a whole answer in Markdown is not one,
/// and shows by its language or by the heading that follows it.
fn fence_offsets(batches: &[&Batch]) -> Vec<u64> {
    let unnumbered = |text: &'_ str| {
        text.len() - text.trim_start_matches(|sign: char| sign.is_ascii_digit() || " \t→│|:L".contains(sign)).len()
    };
    let mut offsets = Vec::new();
    for spans in
        batches.iter().filter(|batch| memmem::find(batch.text.as_bytes(), b"```").is_some()).map(|batch| batch.spans())
    {
        let mut lines = spans.iter().map(|span| (span.offset, &span.text[unnumbered(span.text)..])).peekable();
        while let Some((offset, text)) = lines.next() {
            let Some((fence, info)) = CodeFence::at_start(text) else { continue };
            let has_heading = lines
                .peek()
                .is_some_and(|(_, next)| next.trim_start_matches('#').len() < next.len() && next.contains("# "));
            let is_around_answer =
                offsets.is_empty() && (matches!(info, "markdown" | "md") || (info.is_empty() && has_heading));
            if fence.sign == b'`' && !is_around_answer {
                offsets.push(offset);
            }
        }
    }
    offsets
}
