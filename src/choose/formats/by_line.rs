//! What every reader of lines does alike: folding repeats, finding headers, errors and the caller's terms, and pruning.

use super::binary::{self, Stretches};
use super::bodies::{Wrappers, read_each};
use super::compact::{drop_return, has_crlf, keep_prefixes_of_rows, keep_time, take_off_wrapper};
use super::headers::{Allowed, Headers, NAME_REACH};
use super::{Context, Format, Reader, outline};
use crate::choose::budget::rank::{IGNORED, LAST, LOWEST, as_match, fade, rank_of};
use crate::choose::budget::{self, Clip, Clipping, Pool, index_of};
use crate::choose::focus::{Lens, Mode, Part, Role};
use crate::choose::lines::binary::{has_binary, set_apart};
use crate::choose::lines::find::Find;
use crate::choose::lines::split::{Batch, Span};
use crate::choose::render::{Counted, Counts, Line, LineAt, Outline, Ranked, clipping_of};
use crate::choose::syntax::fence::is_fence;
use crate::choose::words::complaint::{has_error_level, is_complaint};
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

    const FORMAT: Format;

    /// Whether its lines may have wrappers, and need their signals. Those of any format may have numbers before them.
    const READS_SIGNALS: bool = false;

    /// Whether its lines are the messages of a run. It then judges their failures itself, and they lose their wrappers.
    const HAS_MESSAGES: bool = false;

    /// Whether it is read where there is binary data too.
    const SKIPS_BINARY: bool = false;

    /// Whether it pairs code fences itself. Otherwise a fence near the start is taken to be around all of the text.
    const PAIRS_FENCES: bool = false;

    /// Whether a gap counts the headers that are found by their form as its items.
    const COUNTS_HEADERS: bool = false;

    /// The part of the room that its headers and outer blocks may take.
    const OUTLINE: outline::Share = outline::Share::THIRD;

    /// Which headers the line that has this `note` may be.
    fn headers(&self, note: &Self::Note) -> Allowed;

    /// Whether that line is code or data, in which the words of an error say nothing.
    fn is_quoted(_note: &Self::Note) -> bool {
        false
    }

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
    if line.rank != IGNORED && !line.at.is_match {
        line.rank = rank_of(score).max(LOWEST);
    }
}

/// Scores `entries` so that they cross from the top, in one piece.
pub fn score_from_top<Note>(entries: &mut [Entry<Note>]) {
    for Entry { candidate: line, .. } in entries {
        set_score(line, 1.0 / (1.0 + line.offset as f32));
    }
}

/// The part of the room that a tool's errors may take in an output that is no log.
const FAILURE_SHARE: f32 = 1.0 / 3.0;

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
    binary: Option<Stretches>,
    headers: Headers,
    /// The offset of the first line that has not been put under its header and counted, and the counts before it.
    unsettled: u64,
    counts: Counts,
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
            let mut open = self.settle(NAME_REACH);
            self.rank(false);
            open.extend(self.format.open_parents());
            open.extend(self.headers.open_parents());
            open.extend(self.fences[0]);
            open.extend(self.binary.as_ref().and_then(|stretches| stretches.open));
            self.pool.prune(Some(open))?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, has_succeeded: bool) -> Result<Ranked> {
        self.settle(0);
        self.rank(has_succeeded);
        self.pool.prune(None)?;
        Ok(self.binary.unwrap_or_default().judge(F::FORMAT, self.pool.into_candidates()))
    }
}

impl<F: LineFormat> ByLine<F> {
    pub fn boxed(format: F, context: &Rc<Context>) -> Box<dyn Reader> {
        let Context { limit, weights, settings, .. } = &**context;
        Box::new(Self {
            format,
            wrappers: Wrappers::new(weights.wrapper, F::READS_SIGNALS),
            is_compact: match settings.compaction {
                Compaction::Off => false,
                Compaction::Logs => F::HAS_MESSAGES,
                Compaction::All => F::READS_SIGNALS,
            },
            may_drop_returns: F::HAS_MESSAGES && settings.cleaning == Cleaning::Gentle,
            fences: [None; 2],
            pool: Pool::new(*limit, clipping_of(F::FORMAT, *limit, &weights.budget)),
            matches: 0,
            rows: Rows::default(),
            binary: F::SKIPS_BINARY.then(Stretches::default),
            headers: Headers::default(),
            unsettled: 0,
            counts: Counts::default(),
            lens: context.lens(F::FORMAT),
            context: Rc::clone(context),
        })
    }

    /// Puts the new lines under their headers, and counts them. So many of the last are left `waiting` for the lines
    /// below them, and their offsets are returned.
    fn settle(&mut self, waiting: usize) -> Vec<u64> {
        let start = self.pool.entries.partition_point(|entry| entry.candidate.offset < self.unsettled);
        let new = &mut self.pool.entries[start..];
        let count = new.len().saturating_sub(waiting);
        self.headers.place(new, count, |note| self.format.headers(note), F::COUNTS_HEADERS);
        for Entry { candidate: line, .. } in &mut new[..count] {
            line.at.counts_before = self.counts;
            self.counts = line.counts();
            self.unsettled = line.offset + 1;
        }
        new[count..].iter().map(|entry| entry.candidate.offset).collect()
    }

    fn rank(&mut self, has_succeeded: bool) {
        self.format.score(&mut self.pool.entries, has_succeeded);
        let mut outline_share = F::OUTLINE;
        if let Some(lens) = &mut self.lens {
            let parts = self.pool.entries.iter_mut().map(|entry| {
                let role = role_of(&entry.candidate, F::role(&entry.note));
                let body_start = entry.candidate.at.body_start.into();
                Part::of(&mut entry.candidate, body_start, role)
            });
            // A specific focus has more use for the room than a part of an outline has.
            if lens.raise(&mut Vec::from_iter(parts), F::MODE) && F::MODE != Mode::FocusIsSecondary {
                outline_share.otherwise /= 4.0;
            }
        }
        let isolated = self.context.weights.budget.isolated;
        outline::raise_headers(&mut self.pool.entries, outline_share, self.context.limit, isolated);
        if !F::HAS_MESSAGES {
            outline::raise_failures(&mut self.pool.entries, FAILURE_SHARE, isolated);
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
        self.context.record(F::FORMAT, &self.pool.entries);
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
        if is_fence && !F::PAIRS_FENCES && reading.indent == 0 {
            match self.fences[0] {
                Some(_) => self.fences[1] = Some(line.offset),
                None => self.fences[0] = Some(line.offset).filter(|&offset| offset < PREAMBLE_BYTES),
            }
        }
        // Of two fences that are alike, one opens and the other closes.
        if let Some(Entry { candidate: above, note }) = entries.last_mut()
            && !is_fence
            && !F::FORMAT.groups_by_prefix
            && above.absorb(&line)
        {
            return self.format.repeat(note);
        }
        let named = named_in(span, unwrapped, context);
        if named == Named::Match || self.lens.is_some() {
            line.finds = finds_in(&line, span, named == Named::Match, context).into();
        }
        if named == Named::Match {
            line.rank = rank_of(as_match(self.matches));
            line.at.is_match = true;
            self.matches = self.matches.saturating_add(1);
        }
        line.at.body_start = body_start(&line, span, &reading);
        let note = self.format.place(&mut line, &Seen { source: &unwrapped.source, reading, named }, entries);
        if !context.ignored.is_empty() && named != Named::Match {
            let parent = line.parent.and_then(|offset| index_of(entries, offset));
            if named == Named::Ignore || parent.is_some_and(|parent| entries[parent].candidate.rank == IGNORED) {
                line.rank = IGNORED;
            }
        }
        if !F::HAS_MESSAGES && (is_complaint(reading.body) || (!F::is_quoted(&note) && has_error_level(reading.body))) {
            line.at.counted = Some(Counted::Failure);
        }
        if line.at.counted == Some(Counted::Failure) && self.is_compact {
            keep_time(&mut line, span);
        }
        entries.push(Entry { candidate: line, note });
    }
}

/// Where the body of `line` starts in its text, after any tag. It is the end of the line, unless it was decoded.
fn body_start(line: &Line, span: &Span, reading: &Reading) -> u16 {
    let held_bytes = line.text.len() + span.huge.map_or(0, |huge| huge.tail_len) + usize::from(line.at.lost_return);
    held_bytes.saturating_sub(reading.untagged.len()).try_into().unwrap_or(0)
}

/// The role of `line` for a focus, given the `own` one that its reader sees. A header starts a piece, and names it.
fn role_of(line: &Line, own: Role) -> Role {
    match line.at.outline {
        Some(Outline::Header(level)) => {
            Role { joint: own.joint.map(|_| level.into()), is_heading: true, is_header: true, ..own }
        }
        outline => Role {
            joint: own.joint.map(|joint| joint.saturating_add(u8::MAX.into())),
            is_heading: own.is_heading || outline.is_some(),
            ..own
        },
    }
}

fn named_in(span: &Span, unwrapped: &Unwrapped, context: &Context) -> Named {
    let decoded = if let Cow::Owned(body) = &unwrapped.body { body } else { "" };
    let [is_matched, is_ignored] = [&*context.matched, &context.ignored]
        .map(|terms| !terms.is_empty() && (terms.are_in(span.text) || terms.are_in(decoded)));
    match (is_matched || span.huge.is_some_and(|huge| huge.found.has_match), is_ignored) {
        (true, _) => Named::Match,
        (false, true) => Named::Ignore,
        (false, false) => Named::Neither,
    }
}

/// The places of the caller's terms, and the sentences of the focus, in `line`, if it is long enough to be clipped in some usual share.
#[inline(never)]
fn finds_in(line: &Line, span: &Span, is_match: bool, context: &Context) -> Vec<Find> {
    if let Some(huge) = span.huge {
        let wrapper_bytes = line.at.wrapper.as_ref().map_or(0, |wrapper| wrapper.bytes as usize);
        return huge.found.finds.iter().filter_map(|find| find.clone().after_losing(wrapper_bytes)).collect();
    }
    let weights = &context.weights.budget;
    let whole = Clipping::at(context.limit, weights).whole;
    if line.text.len() <= if is_match { whole.min(weights.min_whole) } else { whole / 2 } {
        return Vec::new();
    }
    let mut searches = context.searches(&context.matched, false);
    searches.write(&line.text);
    searches.finish().finds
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
