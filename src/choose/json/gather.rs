//! Builds the tree of a JSON value as its tokens come, and gives the pool the values that could cross.
//!
//! Values are first staged, as ranges of a buffer that has the text without its white space. There a short object or
//! array becomes one value, and an item that could never cross is dropped before it has cost an allocation.

use super::super::clip::{Clipper, Clipping};
use super::super::find::{Find, Finder};
use super::super::line::{Clip, Finds, Line, Member};
use super::super::place::{Node, index_of};
use super::super::pool::Pool;
use super::super::shared::SharedText;
use super::notice::{Noticer, Path};
use super::parse::Visitor;
use super::value::{self, FAILURE, SHORT, Standing, as_match, is_match};
use crate::error::{Result, no_memory};
use crate::text::literals::Literals;
use std::rc::Rc;

/// Staged values go to the pool once their text has this size.
const STAGED_BYTES: usize = 32 * 1024;

/// From this member on, an object is taken for a map, whose keys are names.
const MAP_MEMBERS: u64 = 64;

/// Siblings are counted apart by the power of two of their size, up to this one. Ignored ones come after those.
const MAX_SIZE_CLASS: u32 = 8;

/// A value that is being read, or is staged. Its text is `key..value` and `value..end` of the buffer.
#[derive(Clone, Copy)]
struct Value {
    /// Its offset in the text without white space.
    start: u64,
    /// Its position in its parent, from 1.
    number: u64,
    parent: Option<u64>,
    key: usize,
    value: usize,
    end: usize,
    child_count: u64,
    standing: Standing,
}

/// What is staged beside the text of a string that has lost its middle, or has finds.
struct LongString {
    /// The index of its value.
    index: usize,
    missing_bytes: u64,
    tail_len: usize,
    finds: Vec<Find>,
}

/// How much was staged at some point, and how often the stage had been emptied by then.
#[derive(Clone, Copy, Default)]
struct Mark {
    flushes: u64,
    values: usize,
    bytes: usize,
}

/// An object or an array that is open.
struct Container {
    start: u64,
    /// The stage before it. If that has not been emptied since, its own value is the next.
    mark: Mark,
    path: Path,
    is_object: bool,
    child_count: u64,
    standing: Standing,
    /// The bytes of its children so far, by their class.
    ahead: [u32; MAX_SIZE_CLASS as usize + 2],
    has_ignored: bool,
    /// The stage before its last child, if that could cross only for being the last.
    before_spare: Option<Mark>,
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
    limit: usize,
    matched: Rc<Literals>,
    ignored: Literals,
    matches: u32,
    noticer: Noticer,
    clipper: Clipper,
    finder: Finder,
    open: Vec<Container>,
    /// The path of the value that was staged last, and the stage before it.
    path: Path,
    mark: Mark,
    /// The size so far of the text without white space.
    position: u64,
    buffer: String,
    staged: Vec<Value>,
    long_strings: Vec<LongString>,
    flushes: u64,
    pool: Pool<Standing>,
}

impl Gatherer {
    pub fn new(limit: usize, matched: Literals, ignored: Literals) -> Self {
        let (matched, (open, path, mark, buffer, staged, long_strings)) = (Rc::new(matched), Default::default());
        let (noticer, clipper, finder) = (Noticer::new(limit), Clipper::new(limit), Finder::new(Rc::clone(&matched)));
        let (pool, matches, position, flushes) = (Pool::new(limit), 0, 0, 0);
        Self {
            limit,
            matched,
            ignored,
            matches,
            noticer,
            clipper,
            finder,
            open,
            path,
            mark,
            position,
            buffer,
            staged,
            long_strings,
            flushes,
            pool,
        }
    }

    /// Returns each value that a task could hold, once the root has ended.
    pub fn finish(mut self) -> Result<Vec<Line>> {
        self.flush()?;
        self.prune(None)?;
        value::rank(&mut self.pool.nodes);
        Ok(self.pool.nodes.into_iter().map(|node| node.line).collect())
    }

    fn is_short(&self, start: u64) -> bool {
        self.position - start <= SHORT.min(self.limit / 4) as u64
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
            let Value { start, number, parent, key, value, end, child_count, standing } = staged;
            let long = long_strings.next_if(|long| long.index == index);
            let (missing_bytes, tail_len, finds) =
                long.map_or((0, 0, Vec::new()), |long| (long.missing_bytes, long.tail_len, long.finds));
            let clip = (missing_bytes > 0).then(|| Clip { missing_bytes, tail: text.part(end - tail_len..end) }.into());
            let member = Some(Member { key: text.part(key..value), child_count }.into());
            let plain = Line::plain(start, number, text.part(value..end - tail_len));
            let line = Line { parent, clip, finds: Finds::of(finds), member, ..plain };
            self.pool.nodes.push(Node { line, place: standing });
        }
        self.flushes += 1;
        if self.pool.is_full() {
            self.prune(Some(self.open.iter().map(|container| container.start).collect()))?;
        }
        Ok(())
    }

    fn prune(&mut self, open_parents: Option<Vec<u64>>) -> Result<()> {
        value::rank(&mut self.pool.nodes);
        value::raise_needed(&mut self.pool.nodes);
        self.pool.prune(open_parents)
    }

    /// The value that was staged last.
    #[inline(always)]
    fn current(&mut self) -> &mut Value {
        self.staged.last_mut().expect("a value has begun")
    }

    /// Ends a scalar that came in pieces, is long or may have a term. Returns what it is worth by what it says.
    #[inline(never)]
    fn end_in_buffer(&mut self, rest: &str) -> Result<f32> {
        self.piece(rest)?;
        let Value { start, value, .. } = *self.current();
        let (missing_bytes, tail_len) = self.clipper.finish(&mut self.buffer, value);
        let is_long = self.position - start > Clipping::of_strings(self.limit.min(1024)).whole as u64;
        let finds = if is_long { self.finder.finish() } else { Vec::new() };
        self.finder.forget();
        self.apply_terms(!finds.is_empty());
        if missing_bytes > 0 || !finds.is_empty() {
            self.long_strings.push(LongString { index: self.staged.len() - 1, missing_bytes, tail_len, finds });
        }
        Ok(self.noticer.scalar(self.path, &self.buffer[value..]))
    }

    /// Applies the caller's terms to the current value. An ignored term in a key is about that member, and one in a
    /// value about the record that it is in.
    fn apply_terms(&mut self, has_finds: bool) {
        let Some(Value { key, value, standing, .. }) = self.staged.last_mut() else { return };
        let (text, key) = (&self.buffer[*key..], &self.buffer[*key..*value]);
        if has_finds || self.matched.are_in(text) {
            (standing.own, self.matches) = (as_match(self.matches), self.matches.saturating_add(1));
        } else if self.ignored.are_in(text) {
            match record_among(&mut self.open).filter(|_| !self.ignored.are_in(key)) {
                Some(record) => record.standing.is_ignored = true,
                None => standing.is_ignored = !self.open.is_empty(),
            }
        }
    }

    fn has_terms(&self) -> bool {
        !(self.matched.is_empty() && self.ignored.is_empty())
    }

    /// Counts in its parent a value that has ended, and began at `start` and at this `mark`. Completes its `standing`.
    #[inline(always)]
    fn settle(&mut self, start: u64, mark: Mark, standing: &mut Standing, is_whole: bool) {
        let best = standing.own.max(standing.inner);
        standing.size = (self.position - start).min(u32::MAX.into()) as u32;
        standing.is_ignored &= !is_match(best);
        let Some(parent) = self.open.last_mut() else { return };
        let class = match standing.is_ignored {
            true => MAX_SIZE_CLASS + 1,
            false if parent.is_object => standing.size.ilog2().min(MAX_SIZE_CLASS),
            false => 0,
        };
        standing.ahead = parent.count_ahead(class, standing.size);
        parent.has_ignored |= standing.is_ignored;
        if best > 0.0 && !standing.is_ignored {
            parent.standing.inner = parent.standing.inner.max(best);
            // What a member says, it says of its object.
            let of_record = if parent.is_object && is_whole { best.min(FAILURE) } else { 0.0 };
            parent.standing.own = parent.standing.own.max(of_record);
        } else if standing.ahead as usize > self.limit && mark.flushes == self.flushes {
            parent.before_spare = Some(mark);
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
        let (mut number, mut parent_start) = (1, None);
        if let Some(parent) = self.open.last_mut() {
            if let Some(mark) = parent.before_spare.take() {
                self.staged.truncate(mark.values);
                self.buffer.truncate(mark.bytes);
                while self.long_strings.pop_if(|long| long.index >= mark.values).is_some() {}
            }
            parent.child_count += 1;
            (number, parent_start) = (parent.child_count, Some(parent.start));
            if !parent.is_object {
                (self.path, _) = self.noticer.enter(parent.path, "", false);
            }
        }
        if self.buffer.len() > STAGED_BYTES && parent_start.is_some_and(|start| !self.is_short(start)) {
            self.flush()?;
        }
        self.mark = Mark { flushes: self.flushes, values: self.staged.len(), bytes: self.buffer.len() };
        if number > 1 {
            self.push(',');
        }
        let (start, at) = (self.position, self.buffer.len());
        let standing = Standing::default();
        self.staged.push(Value {
            start,
            number,
            parent: parent_start,
            key: at,
            value: at,
            end: at,
            child_count: 0,
            standing,
        });
        Ok(())
    }

    #[inline(always)]
    fn key(&mut self, key: &str) {
        let Some(parent) = self.open.last() else { return };
        let (path, worth) = self.noticer.enter(parent.path, key, parent.child_count >= MAP_MEMBERS);
        self.append(key);
        self.push(':');
        (self.path, self.current().value, self.current().standing.own) = (path, self.buffer.len(), worth);
    }

    #[inline(never)]
    fn piece(&mut self, piece: &str) -> Result<()> {
        self.buffer.try_reserve(piece.len()).map_err(|_| no_memory(piece.len()))?;
        self.append(piece);
        self.finder.write(piece);
        let start = self.current().value;
        self.clipper.grown(&mut self.buffer, start);
        Ok(())
    }

    #[inline(always)]
    fn scalar(&mut self, scalar: &str) -> Result<()> {
        let Value { start, value, .. } = *self.current();
        let worth = if value < self.buffer.len() || scalar.len() > self.clipper.whole() || self.has_terms() {
            self.end_in_buffer(scalar)?
        } else {
            self.append(scalar);
            self.noticer.scalar(self.path, scalar)
        };
        let mut standing = self.current().standing;
        standing.own = standing.own.max(worth);
        self.settle(start, self.mark, &mut standing, true);
        (self.current().end, self.current().standing) = (self.buffer.len(), standing);
        Ok(())
    }

    #[inline(never)]
    fn open(&mut self, is_object: bool) {
        self.push(if is_object { '{' } else { '[' });
        if self.has_terms() {
            self.apply_terms(false);
        }
        // Until it ends, it counts as huge.
        (self.current().end, self.current().standing.size) = (self.buffer.len(), u32::MAX);
        let (Value { start, standing, .. }, mark, path) = (*self.current(), self.mark, self.path);
        let (child_count, ahead, has_ignored, before_spare) = Default::default();
        self.open.push(Container {
            start,
            mark,
            path,
            is_object,
            child_count,
            standing,
            ahead,
            has_ignored,
            before_spare,
        });
    }

    #[inline(never)]
    fn close(&mut self) {
        let Some(Container { start, mark, path, is_object, child_count, mut standing, has_ignored, .. }) =
            self.open.pop()
        else {
            return;
        };
        self.push(if is_object { '}' } else { ']' });
        if child_count > 0 {
            standing.own = standing.own.max(self.noticer.container(path));
        }
        let is_staged = mark.flushes == self.flushes;
        let is_whole = child_count == 0 || (is_staged && self.is_short(start) && !has_ignored);
        if is_whole {
            standing.own = standing.own.max(standing.inner);
        }
        self.settle(start, mark, &mut standing, is_whole);
        if is_whole {
            self.staged.truncate(mark.values + 1);
            (self.staged[mark.values].end, self.staged[mark.values].standing) = (self.buffer.len(), standing);
        } else if is_staged {
            (self.staged[mark.values].child_count, self.staged[mark.values].standing) = (child_count, standing);
        } else if let Some(index) = index_of(&self.pool.nodes, start) {
            let Node { line, place } = &mut self.pool.nodes[index];
            (line.member.get_or_insert_default().child_count, *place) = (child_count, standing);
        }
    }

    #[inline(always)]
    fn has_enough_words(&self) -> bool {
        self.open.last().is_some_and(|parent| !parent.is_object && parent.before_spare.is_some())
            && self.noticer.is_varied(self.path)
            && !self.has_terms()
    }

    #[inline(always)]
    fn pass_over(&mut self, len: usize) {
        let Some(parent) = self.open.last_mut() else { return };
        parent.child_count += 1;
        parent.count_ahead(0, len as u32);
        self.position += 1 + len as u64;
    }
}
