//! What every reader of lines does alike: folding repeats, finding the caller's terms, and pruning.

use super::binary::{self, Stretches};
use super::bodies::{Wrappers, read_each};
use super::compact::{drop_return, has_crlf, keep_prefixes_of_rows, keep_time, take_off_wrapper};
use super::{Context, Format, Reader};
use crate::choose::budget::rank::{IGNORED, LAST, LEAST_MATCH, LOWEST, as_match, fade, rank_of};
use crate::choose::budget::{self, Clip, Clipping, Pool, index_of};
use crate::choose::focus::{Lens, Mode, Part, Role};
use crate::choose::lines::binary::{has_binary, set_apart};
use crate::choose::lines::find::{Find, Finder};
use crate::choose::lines::split::{Batch, Span};
use crate::choose::render::{Line, LineAt, Ranked, clipping_of};
use crate::choose::syntax::fence::is_fence;
use crate::choose::words::scan::Reading;
use crate::choose::wrapper::{Rows, Unwrapped};
use crate::error::Result;
use crate::options::{Cleaning, Compaction};
use std::borrow::Cow;
use std::fmt::Debug;
use std::num::NonZero;
use std::rc::Rc;

pub type Entry<Note> = budget::Entry<LineAt, Note>;

/// Which option of the caller's names a line, by having a term that is in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Named {
    Neither,
    Match,
    Ignore,
}

/// What is known of a line before its format has seen it.
pub struct Seen<'a> {
    pub source: &'a str,
    pub reading: Reading<'a>,
    pub named: Named,
}

/// The part of a reader that is particular to its format.
pub trait LineFormat: 'static {
    /// What it keeps beside each line, in order to score it.
    type Note: Debug;

    /// Whether its lines may have wrappers, and need their signals. Those of any format may have numbers before them.
    const READS_SIGNALS: bool = false;

    /// How a focus applies to it, and to the line that has this `note`.
    const MODE: Mode;
    fn role(note: &Self::Note) -> Role;

    /// Takes the next `line`, and sets its parent. It may change what is known of the lines `above` it.
    fn place(&mut self, line: &mut Line, seen: &Seen, above: &mut Vec<Entry<Self::Note>>) -> Self::Note;

    /// Takes note that the last line came once more.
    fn repeat(&mut self, _note: &Self::Note) {}

    /// The offset of each line that one which has not come yet could have as its parent.
    fn open_parents(&self) -> Vec<u64>;

    /// Ranks `entries`, the last of which ends the text so far. It is called before each pruning, and at the end.
    fn score(&mut self, entries: &mut [Entry<Self::Note>], has_succeeded: bool);
}

/// Gives `line` this `score`, unless the caller's terms have decided its rank.
pub fn set_score(line: &mut Line, score: f32) {
    if line.rank != IGNORED && !is_match(line) {
        line.rank = rank_of(score).max(LOWEST);
    }
}

pub fn is_match(line: &Line) -> bool {
    (rank_of(LEAST_MATCH)..=rank_of(as_match(0))).contains(&line.rank)
}

/// How much deeper in its section a line makes the next. A huge one is clipped, so it adds no more than a long one.
pub fn depth_of(line: &Line) -> f32 {
    (line.held_bytes().min(1024) + 1) as f32
}

/// A title, a remark or a fence above a text of any format is within so many bytes.
pub const PREAMBLE_BYTES: u64 = 1024;

/// Scores the lines that are not of their text's format, such as a title, a total or an error. They come before most
/// others, from both ends. So a wrong guess at the format costs little, and neither do many such lines.
pub fn score_strays<Note>(entries: &mut [Entry<Note>], is_stray: fn(&Note) -> bool, first: f32) {
    let mut strays =
        Vec::from_iter(entries.iter_mut().filter(|entry| is_stray(&entry.note)).map(|entry| &mut entry.candidate));
    let total = strays.iter().map(|line| depth_of(line)).sum::<f32>();
    let mut depth = 0.0f32;
    for line in &mut strays {
        let nearness = fade(depth.min(total - depth - depth_of(line)), PREAMBLE_BYTES as f32 / 8.0);
        set_score(line, first * (nearness * nearness) * (nearness * nearness));
        depth += depth_of(line);
    }
}

pub struct ByLine<F: LineFormat> {
    name: Format,
    format: F,
    context: Rc<Context>,
    wrappers: Wrappers,
    /// Whether wrappers are taken off the lines that are shown.
    is_compact: bool,
    rows: Rows,
    /// The returns of CRLF say nothing in a log. In any other text, a reader who edits it needs them.
    may_drop_returns: bool,
    /// The offsets of a code fence near the start, and of the last one after it.
    fences: [Option<u64>; 2],
    pool: Pool<LineAt, F::Note>,
    matches: u32,
    /// Only the reader of a log looks for binary data.
    binary: Option<Stretches>,
    lens: Option<Lens>,
}

impl<F: LineFormat> Reader for ByLine<F> {
    #[inline(never)]
    fn read(&mut self, batch: &Batch) -> Result<()> {
        self.pool.expect(batch.line_count, batch.text.len())?;
        let mut spans = batch.spans();
        if self.binary.as_ref().is_some_and(|stretches| stretches.is_at_end(&self.pool.entries) || has_binary(batch)) {
            spans = set_apart(&spans);
        }
        let mut lines = self.wrappers.take_off(&spans);
        if self.is_compact {
            keep_prefixes_of_rows(&spans, &mut lines, &mut self.rows);
        }
        let drops_returns = self.may_drop_returns && has_crlf(&spans);
        read_each(batch, &spans, &lines, F::READS_SIGNALS, &mut |span, line, reading| {
            self.take(batch, span, line, reading, drops_returns)
        });
        if self.pool.is_full() {
            self.rank(false);
            let mut open = self.format.open_parents();
            open.extend(self.fences[0]);
            open.extend(self.binary.as_ref().and_then(|stretches| stretches.open));
            self.pool.prune(Some(open))?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, has_succeeded: bool) -> Result<Ranked> {
        self.rank(has_succeeded);
        self.pool.prune(None)?;
        Ok(self.binary.unwrap_or_default().judge(self.name, self.pool.into_candidates()))
    }
}

impl<F: LineFormat> ByLine<F> {
    pub fn boxed(name: Format, format: F, context: &Rc<Context>) -> Box<dyn Reader> {
        let Context { limit, weights, settings, .. } = &**context;
        Box::new(Self {
            name,
            format,
            wrappers: Wrappers::new(weights.wrapper, F::READS_SIGNALS),
            is_compact: match settings.compaction {
                Compaction::Off => false,
                Compaction::Logs => name == Format::Log,
                Compaction::All => F::READS_SIGNALS,
            },
            may_drop_returns: name == Format::Log && settings.cleaning == Cleaning::Gentle,
            fences: [None; 2],
            pool: Pool::new(*limit, clipping_of(name, *limit, &weights.budget)),
            matches: 0,
            rows: Rows::default(),
            binary: (name == Format::Log).then(Stretches::default),
            lens: context.lens(name),
            context: Rc::clone(context),
        })
    }

    fn rank(&mut self, has_succeeded: bool) {
        self.format.score(&mut self.pool.entries, has_succeeded);
        if let Some(lens) = &mut self.lens {
            let parts = self.pool.entries.iter_mut().map(|entry| Part::of(&mut entry.candidate, F::role(&entry.note)));
            lens.raise(&mut Vec::from_iter(parts), F::MODE);
        }
        binary::rank_first(&mut self.pool.entries);
        // A fence around all of the text crosses with its closer, or not at all.
        if let [Some(opener), Some(closer)] =
            self.fences.map(|fence| fence.and_then(|offset| index_of(&self.pool.entries, offset)))
        {
            let [opener, closer] = self
                .pool
                .entries
                .get_disjoint_mut([opener, closer])
                .expect("two lines")
                .map(|entry| &mut entry.candidate);
            opener.parent = None;
            opener.companion = NonZero::new(closer.offset);
            closer.parent = Some(opener.offset);
            set_score(opener, LAST);
            set_score(closer, LAST);
        }
        self.context.record(self.name, &self.pool.entries);
    }

    fn take(&mut self, batch: &Batch, span: &Span, unwrapped: &Unwrapped, reading: Reading, drops_return: bool) {
        let context = &*self.context;
        let entries = &mut self.pool.entries;
        let mut line = match &mut self.binary {
            Some(stretches) if span.binary_bytes > 0 => {
                let Some(stretch) = stretches.add(span, entries) else { return };
                stretch
            }
            Some(stretches) => {
                stretches.see_text(span.text);
                line_of(batch, span)
            }
            None => line_of(batch, span),
        };
        if self.is_compact {
            take_off_wrapper(&mut line, span, unwrapped, entries.last().map(|entry| &entry.candidate), context);
        }
        if drops_return && span.text.ends_with('\r') {
            drop_return(&mut line);
        }
        let is_fence = is_fence(reading.text);
        if is_fence && self.name != Format::Markdown && reading.indent == 0 {
            match self.fences[0] {
                Some(_) => self.fences[1] = Some(line.offset),
                None => self.fences[0] = Some(line.offset).filter(|&offset| offset < PREAMBLE_BYTES),
            }
        }
        // Of two fences that are alike, one opens and the other closes.
        if let Some(Entry { candidate: above, note }) = entries.last_mut()
            && !is_fence
            && self.name != Format::Matches
            && above.absorb(&line)
        {
            return self.format.repeat(note);
        }
        let named = named_in(span, unwrapped, context);
        if named == Named::Match {
            line.finds = finds_in(&line, span, context).into();
            line.rank = rank_of(as_match(self.matches));
            self.matches = self.matches.saturating_add(1);
        }
        let note = self.format.place(&mut line, &Seen { source: &unwrapped.source, reading, named }, entries);
        if !context.ignored.is_empty() && named != Named::Match {
            let parent = line.parent.and_then(|offset| index_of(entries, offset));
            if named == Named::Ignore || parent.is_some_and(|parent| entries[parent].candidate.rank == IGNORED) {
                line.rank = IGNORED;
            }
        }
        if line.at.is_counted && self.is_compact {
            keep_time(&mut line, span);
        }
        line.at.counted_before = entries.last().map_or(0, |above| above.candidate.counted());
        entries.push(Entry { candidate: line, note });
    }
}

fn named_in(span: &Span, unwrapped: &Unwrapped, context: &Context) -> Named {
    let decoded = if let Cow::Owned(body) = &unwrapped.body { body } else { "" };
    let [is_matched, is_ignored] = [&*context.matched, &context.ignored]
        .map(|terms| !terms.is_empty() && (terms.are_in(span.text) || terms.are_in(decoded)));
    match (is_matched || span.huge.is_some_and(|huge| !huge.finds.is_empty()), is_ignored) {
        (true, _) => Named::Match,
        (false, true) => Named::Ignore,
        (false, false) => Named::Neither,
    }
}

/// The places of the caller's terms in `line`, if it is long enough to be clipped in some usual share.
#[inline(never)]
fn finds_in(line: &Line, span: &Span, context: &Context) -> Vec<Find> {
    if let Some(huge) = span.huge {
        let wrapper_bytes = line.at.wrapper.as_ref().map_or(0, |wrapper| wrapper.bytes as usize);
        return huge.finds.iter().filter_map(|find| find.clone().after_losing(wrapper_bytes)).collect();
    }
    let weights = &context.weights.budget;
    if line.text.len() <= Clipping::at(context.limit, weights).whole.min(weights.min_whole) {
        return Vec::new();
    }
    let mut finder = Finder::new(Rc::clone(&context.matched));
    finder.write(&line.text);
    finder.finish()
}

#[inline]
fn line_of(batch: &Batch, span: &Span) -> Line {
    let end = span.start + span.text.len();
    let head_end = end - span.huge.map_or(0, |huge| huge.tail_len);
    let clip =
        span.huge.map(|huge| Clip { missing_bytes: huge.missing_bytes, tail: batch.text.part(head_end..end) }.into());
    let at = LineAt { number: span.number, ..Default::default() };
    Line { rank: LOWEST, clip, ..Line::new(span.offset, batch.text.part(span.start..head_end), at) }
}
