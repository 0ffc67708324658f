//! Builds the tree of a JSON value as its tokens come, and gives the pool the values that could cross.
//!
//! Values are first staged, as ranges of a buffer that has the text without its white space. There a short object or
//! array becomes one value, and an item that could never cross is dropped before it has cost an allocation.

use super::inner::InnerText;
use super::notice::{Noticer, Path};
use super::parse::Visitor;
use super::score::{self, Entry, Note, ROOT, Weights};
use crate::choose::budget::rank::as_match;
use crate::choose::budget::{Clip, Clipping, Pool, index_of};
use crate::choose::focus::Lens;
use crate::choose::formats::{Context, Format};
use crate::choose::lines::clipper::Clipper;
use crate::choose::lines::find::{Find, Found, Searches};
use crate::choose::lines::shared::SharedText;
use crate::choose::render::{Inner, Value, ValueAt};
use crate::error::{Result, no_memory};
use crate::text::literals::Literals;
use std::rc::Rc;

/// Staged values go to the pool once their text has this size.
const STAGED_BYTES: usize = 32 * 1024;

/// Siblings are counted apart by the power of two of their size, up to this one. Ignored ones come after those.
const MAX_SIZE_CLASS: u32 = 8;

/// A value that is being read, or is staged. Its text is `key..value` and `value..end` of the buffer.
#[derive(Clone, Copy)]
struct Staged {
    /// Its offset in the text without white space.
    start: u64,
    /// Its position in its parent, from 1.
    number: u64,
    parent: Option<u64>,
    key: usize,
    value: usize,
    end: usize,
    child_count: u64,
    note: Note,
}

/// What is staged beside the text of a long string.
struct LongString {
    /// The index of its value.
    index: usize,
    missing_bytes: u64,
    tail_len: usize,
    finds: Vec<Find>,
    inner: Option<Rc<Inner>>,
}

/// How much was staged at some point, and how many flushes there had been by then.
#[derive(Clone, Copy, Default)]
struct Mark {
    flushes: u64,
    values: usize,
    bytes: usize,
    /// The count of failures that the noticer had then.
    failures: u32,
}

/// An object or an array that is open.
struct Container {
    start: u64,
    /// What was staged before it. Unless that has been flushed since, it is itself the next staged value.
    mark: Mark,
    path: Path,
    is_object: bool,
    child_count: u64,
    note: Note,
    /// The bytes of its children so far, by their class.
    ahead: [u32; MAX_SIZE_CLASS as usize + 2],
    has_ignored: bool,
    /// What was staged before its last child, if that child is worth keeping only as long as it is the last.
    rollback_if_not_last: Option<Mark>,
}

impl Container {
    /// Counts a child of this `class` and `size`, and returns the bytes of that class that came before it.
    #[inline(always)]
    fn count_ahead(&mut self, class: u32, size: u32) -> u32 {
        let ahead = &mut self.ahead[class as usize];
        std::mem::replace(ahead, ahead.saturating_add(size.min(1 << MAX_SIZE_CLASS)))
    }
}

pub struct Gatherer {
    context: Rc<Context>,
    limit: usize,
    weights: Weights,
    matched: Rc<Literals>,
    ignored: Literals,
    matches: u32,
    lens: Option<Lens>,
    noticer: Noticer,
    clipper: Clipper,
    searches: Searches,
    /// A string of more than so many bytes may be read as an output by itself.
    /// This reads the current one.
    inner_from: usize,
    inner: Option<InnerText>,
    open: Vec<Container>,
    /// The path of the value that was staged last, and what was staged before it.
    path: Path,
    mark: Mark,
    /// The size so far of the text without white space.
    position: u64,
    buffer: String,
    staged: Vec<Staged>,
    long_strings: Vec<LongString>,
    flushes: u64,
    pool: Pool<ValueAt, Note>,
}

impl Gatherer {
    pub fn new(context: Rc<Context>, matched: Literals, ignored: Literals, reads_inner_texts: bool) -> Self {
        let limit = context.limit;
        let weights = context.weights.json;
        let matched = Rc::new(matched);
        Self {
            limit,
            weights,
            ignored,
            matches: 0,
            lens: context.lens(Format::JSON),
            noticer: Noticer::new(limit, weights),
            clipper: Clipper::new(limit),
            searches: context.searches(&matched, true),
            matched,
            inner_from: match reads_inner_texts {
                true => Clipping::of_strings(limit, &context.weights.budget).whole,
                false => usize::MAX,
            },
            inner: None,
            open: Vec::new(),
            path: Path::default(),
            mark: Mark::default(),
            position: 0,
            buffer: String::new(),
            staged: Vec::new(),
            long_strings: Vec::new(),
            flushes: 0,
            pool: Pool::new(limit, Clipping::at(limit, &context.weights.budget)),
            context,
        }
    }

    /// Returns each value that a task could hold, once the root has ended.
    pub fn finish(mut self) -> Result<Vec<Value>> {
        self.flush()?;
        self.prune(None)?;
        score::rank(&mut self.pool.entries, &self.weights);
        for Entry { candidate: Value { at, rank, .. }, note } in &mut self.pool.entries {
            *rank = note.focused_rank.max(*rank);
            at.has_failure = note.has_failure;
            at.failures_before = note.failures_before;
            at.failed_children = note.failed_children;
        }
        Ok(self.pool.into_candidates())
    }

    fn is_short(&self, start: u64) -> bool {
        self.position - start <= self.weights.short.min(self.limit / 4) as u64
    }

    #[inline(always)]
    fn append(&mut self, text: &str) {
        self.buffer.push_str(text);
        self.position += text.len() as u64;
    }

    #[inline(always)]
    fn push(&mut self, sign: char) {
        self.buffer.push(sign);
        self.position += 1;
    }

    /// Moves the staged values to the pool.
    #[inline(never)]
    fn flush(&mut self) -> Result<()> {
        self.pool.expect(self.staged.len(), self.buffer.len())?;
        let text = SharedText::from(std::mem::take(&mut self.buffer));
        let mut long_strings = std::mem::take(&mut self.long_strings).into_iter().peekable();
        for (index, staged) in self.staged.drain(..).enumerate() {
            let Staged { start, number, parent, key, value, end, child_count, note } = staged;
            let long = long_strings.next_if(|long| long.index == index);
            let (missing_bytes, tail_len, finds, inner) = long
                .map_or((0, 0, Vec::new(), None), |long| (long.missing_bytes, long.tail_len, long.finds, long.inner));
            let clip = (missing_bytes > 0).then(|| Clip { missing_bytes, tail: text.part(end - tail_len..end) }.into());
            let at = ValueAt { position: number, key: text.part(key..value), child_count, inner, ..Default::default() };
            let plain = Value::new(start, text.part(value..end - tail_len), at);
            self.pool.entries.push(Entry { candidate: Value { parent, clip, finds: finds.into(), ..plain }, note });
        }
        self.flushes += 1;
        if self.pool.is_full() {
            self.prune(Some(self.open.iter().map(|container| container.start).collect()))?;
        }
        Ok(())
    }

    fn prune(&mut self, open_parents: Option<Vec<u64>>) -> Result<()> {
        score::rank(&mut self.pool.entries, &self.weights);
        if let Some(lens) = &mut self.lens {
            score::apply_focus(&mut self.pool.entries, lens);
        }
        self.context.record(Format::JSON, &self.pool.entries);
        score::raise_needed(&mut self.pool.entries);
        self.pool.prune(open_parents)
    }

    /// The value that was staged last.
    #[inline(always)]
    fn current(&mut self) -> &mut Staged {
        self.staged.last_mut().expect("a value has begun")
    }

    /// Ends a scalar that came in chunks, is long or may have a term. Returns the score that it has for what it says.
    #[inline(never)]
    fn end_in_buffer(&mut self, rest: &str) -> Result<f32> {
        self.chunk(rest)?;
        let Staged { start, value, .. } = *self.current();
        let (missing_bytes, tail_len) = self.clipper.finish(&mut self.buffer, value);
        let is_long = self.position - start
            > Clipping::of_strings(self.limit.min(1024), &self.context.weights.budget).whole as u64;
        let Found { has_match, finds } = if is_long { self.searches.finish() } else { Found::default() };
        self.searches.forget();
        self.apply_terms(has_match);
        let inner = self.inner.take().map(InnerText::finish).transpose()?.flatten();
        if missing_bytes > 0 || !finds.is_empty() || inner.is_some() {
            self.long_strings.push(LongString { index: self.staged.len() - 1, missing_bytes, tail_len, finds, inner });
        }
        Ok(self.noticer.scalar(self.path, &self.buffer[value..]))
    }

    /// Applies the caller's terms to the current value. An ignored term in a key is about that member, and one in a
    /// value about the record that it is in.
    fn apply_terms(&mut self, has_finds: bool) {
        let Some(Staged { key, value, note, .. }) = self.staged.last_mut() else { return };
        let text = &self.buffer[*key..];
        let key = &self.buffer[*key..*value];
        if has_finds || self.matched.are_in(text) {
            note.own = as_match(self.matches);
            self.matches = self.matches.saturating_add(1);
        } else if self.ignored.are_in(text) {
            match record_among(&mut self.open).filter(|_| !self.ignored.are_in(key)) {
                Some(record) => record.note.is_ignored = true,
                None => note.is_ignored = !self.open.is_empty(),
            }
        }
    }

    fn has_terms(&self) -> bool {
        !(self.matched.is_empty() && self.ignored.is_empty())
    }

    /// Counts in its parent a value that has ended, and began at `start` and at this `mark`. Completes its `note`.
    #[inline(always)]
    fn settle(&mut self, start: u64, mark: Mark, note: &mut Note, is_whole: bool) {
        let best = note.own.max(note.inner);
        note.size = (self.position - start).min(u32::MAX.into()) as u32;
        note.is_ignored &= best <= ROOT;
        let Some(parent) = self.open.last_mut() else { return };
        note.has_failure = mark.failures != self.noticer.failure_count;
        note.failures_before = parent.note.failed_children;
        parent.note.failed_children = parent.note.failed_children.saturating_add(note.has_failure.into());
        let class = match note.is_ignored {
            true => MAX_SIZE_CLASS + 1,
            false if parent.is_object => note.size.ilog2().min(MAX_SIZE_CLASS),
            false => 0,
        };
        note.ahead = parent.count_ahead(class, note.size);
        parent.has_ignored |= note.is_ignored;
        if best > 0.0 && !note.is_ignored {
            parent.note.inner = parent.note.inner.max(best);
            // A member that reports a failure, or is odd, makes its whole object so.
            let of_record = if parent.is_object && is_whole { best.min(self.weights.failure) } else { 0.0 };
            parent.note.own = parent.note.own.max(of_record);
        } else if note.ahead as usize > self.limit
            && mark.flushes == self.flushes
            && !self.lens.as_mut().is_some_and(|lens| lens.notices(&self.buffer[mark.bytes..]))
        {
            parent.rollback_if_not_last = Some(mark);
        }
    }
}

/// The record that a member of the last of these `open` containers is in: the nearest item of an array, or else its own
/// object. The root is none, and an item is in none.
fn record_among(open: &mut [Container]) -> Option<&mut Container> {
    let last = open.len().checked_sub(1).filter(|&last| last > 0 && open[last].is_object)?;
    let item = open.iter().rposition(|container| !container.is_object).map(|array| array + 1);
    open.get_mut(item.unwrap_or(last))
}

impl Visitor for Gatherer {
    #[inline(always)]
    fn begin(&mut self) -> Result<()> {
        let mut number = 1;
        let mut parent_start = None;
        if let Some(parent) = self.open.last_mut() {
            if let Some(mark) = parent.rollback_if_not_last.take() {
                self.staged.truncate(mark.values);
                self.buffer.truncate(mark.bytes);
                while self.long_strings.pop_if(|long| long.index >= mark.values).is_some() {}
            }
            parent.child_count += 1;
            number = parent.child_count;
            parent_start = Some(parent.start);
            if !parent.is_object {
                self.path = self.noticer.enter(parent.path, "", false).0;
            }
        }
        if self.buffer.len() > STAGED_BYTES && parent_start.is_some_and(|start| !self.is_short(start)) {
            self.flush()?;
        }
        self.mark = Mark {
            flushes: self.flushes,
            values: self.staged.len(),
            bytes: self.buffer.len(),
            failures: self.noticer.failure_count,
        };
        if number > 1 {
            self.push(',');
        }
        let start = self.position;
        let at = self.buffer.len();
        let note = Note::default();
        self.staged.push(Staged {
            start,
            number,
            parent: parent_start,
            key: at,
            value: at,
            end: at,
            child_count: 0,
            note,
        });
        Ok(())
    }

    #[inline(always)]
    fn key(&mut self, key: &str) {
        let Some(parent) = self.open.last() else { return };
        let (path, score) = self.noticer.enter(parent.path, key, parent.child_count >= self.weights.map_members as u64);
        self.append(key);
        self.push(':');
        self.path = path;
        self.current().value = self.buffer.len();
        self.current().note.own = score;
    }

    #[inline(never)]
    fn chunk(&mut self, chunk: &str) -> Result<()> {
        self.buffer.try_reserve(chunk.len()).map_err(|_| no_memory(chunk.len()))?;
        let start = self.current().value;
        let before = self.buffer.len() - start;
        self.append(chunk);
        self.searches.write(chunk);
        if let Some(inner) = &mut self.inner {
            inner.write(chunk)?;
        } else if before <= self.inner_from && before + chunk.len() > self.inner_from {
            // It is judged by a start of a fixed size, so that chunks make no difference.
            let (first, rest) =
                self.buffer[start..].split_at(self.buffer[start..].floor_char_boundary(self.inner_from));
            self.inner = InnerText::new(first, &self.context);
            self.inner.as_mut().map_or(Ok(()), |inner| inner.write(rest))?;
        }
        self.clipper.grown(&mut self.buffer, start);
        Ok(())
    }

    #[inline(always)]
    fn scalar(&mut self, scalar: &str) -> Result<()> {
        let Staged { start, value, .. } = *self.current();
        let score = if value < self.buffer.len()
            || scalar.len() > self.clipper.whole().min(self.inner_from)
            || self.has_terms()
        {
            self.end_in_buffer(scalar)?
        } else {
            self.append(scalar);
            self.noticer.scalar(self.path, scalar)
        };
        let mut note = self.current().note;
        note.own = note.own.max(score);
        self.settle(start, self.mark, &mut note, true);
        self.current().end = self.buffer.len();
        self.current().note = note;
        Ok(())
    }

    #[inline(never)]
    fn open(&mut self, is_object: bool) {
        self.push(if is_object { '{' } else { '[' });
        if self.has_terms() {
            self.apply_terms(false);
        }
        // Until it ends, it counts as huge.
        self.current().end = self.buffer.len();
        self.current().note.size = u32::MAX;
        let Staged { start, note, .. } = *self.current();
        let mark = self.mark;
        let path = self.path;
        let (child_count, ahead, has_ignored, rollback_if_not_last) = Default::default();
        self.open.push(Container {
            start,
            mark,
            path,
            is_object,
            child_count,
            note,
            ahead,
            has_ignored,
            rollback_if_not_last,
        });
    }

    #[inline(never)]
    fn close(&mut self) {
        let Some(Container { start, mark, path, is_object, child_count, mut note, has_ignored, .. }) = self.open.pop()
        else {
            return;
        };
        self.push(if is_object { '}' } else { ']' });
        if child_count > 0 {
            note.own = note.own.max(self.noticer.container(path));
        }
        let is_staged = mark.flushes == self.flushes;
        let is_whole = child_count == 0 || (is_staged && self.is_short(start) && !has_ignored);
        if is_whole {
            note.own = note.own.max(note.inner);
        }
        self.settle(start, mark, &mut note, is_whole);
        if is_whole {
            self.staged.truncate(mark.values + 1);
            self.staged[mark.values].end = self.buffer.len();
            self.staged[mark.values].note = note;
        } else if is_staged {
            self.staged[mark.values].child_count = child_count;
            self.staged[mark.values].note = note;
        } else if let Some(index) = index_of(&self.pool.entries, start) {
            let entry = &mut self.pool.entries[index];
            entry.candidate.at.child_count = child_count;
            entry.note = note;
        }
    }
}
