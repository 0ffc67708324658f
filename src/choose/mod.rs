//! Chooses the lines of a text that are worth keeping, in one pass and in bounded memory.
//!
//! | Stage | Job |
//! | --- | --- |
//! | `split` | text → batches of lines |
//! | `wrapper`, `stamp`, `margin`, `envelope` | a line → its source and its body |
//! | `scan`, `kind` | a body → its signals, from the table in `signals`, and its kind |
//! | `blocks`, `outline` | bodies → a tree of blocks |
//! | `value` | places in the tree → ranks, by the table in `weights` |
//! | `document` | the same for an answer or a diff, by its structure |
//! | `pool` | the best lines so far |
//! | `select` | those → what crosses in a share, which is known only later |
//! | `listing` | a choice → its text, with a line of ours for each gap |
//!
//! With `keep: "json"`, the stages in `json` take the place of those before the pool, for as long as the text is JSON.
//!
//! Some functions are `#[inline(never)]` because the engine takes about 500 times the size of a WebAssembly function in
//! memory to optimise it, and that counts against the bound on memory.

mod blocks;
mod branch;
mod clip;
mod document;
mod envelope;
pub mod explain;
mod find;
mod form;
mod gap;
mod index_set;
mod json;
mod kind;
mod line;
mod listing;
mod margin;
mod outline;
#[cfg(feature = "node")]
mod packed;
mod place;
mod pool;
mod scan;
mod select;
mod shape;
mod shared;
#[allow(dead_code, reason = "most of the table is for build.rs and the tests")]
mod signals;
mod split;
mod stamp;
mod tally;
mod value;
mod weights;
mod wrapper;

use crate::error::Result;
use crate::options::{Keep, Settings};
use crate::stream::defuse::Defuser;
use crate::stream::doubt::NotJson;
use crate::stream::redact::Redactor;
use crate::text::literals::Literals;
use blocks::Tree;
use branch::Wish;
use clip::{Clipper, Clipping};
use find::{Find, Finder};
use json::JsonReader;
use line::{Clip, Finds, Wrapper};
use place::Node;
use pool::Pool;
use scan::Reading;
use shared::SharedText;
use split::{Batch, Row, Splitter};
use std::borrow::Cow;
use std::rc::Rc;
use wrapper::{Unwrapped, Unwrapper};

pub use form::{Selection, Tag};
pub use json::parents_of;
pub use line::Line;
#[cfg(feature = "node")]
pub use packed::{pack_lines, unpack_lines};
pub use select::Ranking;
pub use weights::Weights;

/// Takes well-formed text with no NUL. Its result does not depend on how that is split.
pub struct Chooser {
    weights: Weights,
    matched: Rc<Literals>,
    ignored: Literals,
    is_compact: bool,
    /// With `defuse` and `redact`, these check the text that taking off a wrapper makes.
    defuser: Option<Defuser>,
    redactor: Option<Redactor>,
    splitter: Splitter,
    unwrapper: Unwrapper,
    tree: Tree,
    pool: Pool,
    /// The size of the lines so far, each with a line break.
    text_bytes: u64,
    limit: usize,
    /// With `keep: "json"`, the reader of that while the text may be JSON, and then why it is not.
    json: Option<Box<JsonReader>>,
    not_json: Option<NotJson>,
}

impl Chooser {
    /// A chooser for shares up to the limit in `settings`.
    pub fn new(settings: &Settings, weights: Weights, redactor: Option<Redactor>) -> Self {
        let (limit, matched) = (settings.max_input_bytes, Rc::new(Literals::new(settings.terms.clone())));
        Self {
            weights,
            ignored: Literals::new(settings.ignore.clone()),
            is_compact: settings.compact,
            defuser: settings.defuse.as_deref().filter(|_| settings.compact).map(Defuser::new),
            redactor,
            unwrapper: Unwrapper::default(),
            splitter: Splitter::new(Clipper::new(limit), Finder::new(Rc::clone(&matched))),
            matched,
            tree: Tree::default(),
            pool: Pool::new(limit),
            text_bytes: 0,
            limit,
            json: (settings.keep == Keep::Json).then(|| JsonReader::new(settings).into()),
            not_json: None,
        }
    }

    /// Takes the next `text`, and the raw numbers of the lines that start in it if those can differ from a count.
    pub fn write(&mut self, mut text: &str, raw_lines: &[u64]) -> Result<()> {
        self.splitter.number(raw_lines);
        while !text.is_empty() {
            let before = text;
            let batch = self.splitter.fill(&mut text)?;
            self.read_json(Some(&before[..before.len() - text.len()]))?;
            match (batch, &mut self.json) {
                (Some(batch), Some(json)) => json.hold(batch),
                (Some(batch), None) => self.take_and_prune(batch)?,
                (None, _) => {}
            }
            while let Some(batch) = self.json.as_mut().and_then(|json| json.overflow()) {
                self.pass_over(batch)?;
            }
        }
        Ok(())
    }

    /// Ends the text. Returns each line or JSON value that a task could hold, and why those are not JSON if they should be.
    /// `has_succeeded` says that the process which wrote it exited with 0.
    pub fn finish(mut self, has_succeeded: bool) -> Result<(Vec<Line>, Option<NotJson>)> {
        self.tree.has_succeeded = has_succeeded;
        self.read_json(None)?;
        if let Some(json) = self.json {
            return Ok((json.into_values()?, None));
        }
        self.rank_all()?;
        self.pool.prune(None)?;
        Ok((self.pool.nodes.into_iter().map(|node| node.line).collect(), self.not_json))
    }

    /// Reads the next `text`, or else the end, as JSON. Once that fails, the lines that have waited are taken.
    fn read_json(&mut self, text: Option<&str>) -> Result<()> {
        let Some(json) = &mut self.json else { return Ok(()) };
        self.not_json = json.write(text)?;
        let backlog = self.json.take_if(|_| self.not_json.is_some()).map(|json| json.into_backlog());
        backlog.into_iter().flatten().try_for_each(|batch| self.take_and_prune(batch))
    }

    /// Lets go of a `batch` of what is probably JSON, unless it is near the start or has a term.
    fn pass_over(&mut self, batch: Batch) -> Result<()> {
        if self.text_bytes <= self.limit as u64
            || batch.huge_lines.iter().any(|huge| !huge.finds.is_empty())
            || self.matched.are_in(&batch.text)
        {
            return self.take_and_prune(batch);
        }
        self.text_bytes +=
            batch.text.len() as u64 + batch.huge_lines.iter().map(|huge| huge.missing_bytes).sum::<u64>();
        Ok(())
    }

    fn take_and_prune(&mut self, batch: Batch) -> Result<()> {
        self.take_batch(batch)?;
        if self.pool.is_full() {
            value::rank(&mut self.pool.nodes, &self.tree, &self.weights);
            self.pool.prune(Some(self.tree.open_parents()))?;
        }
        Ok(())
    }

    fn rank_all(&mut self) -> Result<()> {
        let last = self.splitter.finish();
        self.take_batch(last)?;
        value::rank(&mut self.pool.nodes, &self.tree, &self.weights);
        Ok(())
    }

    #[inline(never)]
    fn take_batch(&mut self, batch: Batch) -> Result<()> {
        let (rows, text, mut huge_lines) = (batch.rows(), batch.text, batch.huge_lines.into_iter());
        self.pool.expect(rows.len(), text.len())?;
        let text = SharedText::from(text);
        let unwrapped = self.unwrapper.unwrap(rows.iter().map(|row| &text[row.start..row.end]));
        // Most batches have no wrappers, and then their text is that of their bodies.
        let bodies = unwrapped.iter().map(|line| &line.body[..]);
        let is_bare = bodies.clone().map(|body| body.len() + 1).sum::<usize>() == text.len();
        let mut joined = String::with_capacity(if is_bare { 0 } else { text.len() });
        for body in bodies.clone().take_while(|_| !is_bare) {
            joined.push_str(body);
            joined.push('\n');
        }
        let joined = if is_bare { &*text } else { &joined };
        for ((row, unwrapped), mut reading) in rows.iter().zip(&unwrapped).zip(scan::read_all(joined, bodies)) {
            if unwrapped.has_fields {
                reading.signals = reading.signals.with(scan::read(&text[row.start..row.end]).signals);
            }
            let finds = (row.missing_bytes > 0).then(|| huge_lines.next()).flatten().map(|huge| huge.finds);
            self.take(row, &text, unwrapped, &reading, finds.unwrap_or_default());
        }
        Ok(())
    }

    /// Takes the line at `row`. If it has lost its middle, it comes with its `finds`.
    fn take(&mut self, row: &Row, batch: &SharedText, unwrapped: &Unwrapped, reading: &Reading, finds: Vec<Find>) {
        let mut line = self.line_of(row, batch, unwrapped);
        self.text_bytes = line.end();
        // Of two fences that are alike, one opens and the other closes.
        if let Some(Node { line: above, place }) = self.pool.nodes.last_mut()
            && !reading.signals.has(signals::Signal::CodeFence)
            && above.absorb(&line)
        {
            return self.tree.repeat(place);
        }
        let decoded = if let Cow::Owned(body) = &unwrapped.body { body } else { "" };
        let has =
            |terms: &Literals| !terms.is_empty() && (terms.are_in(&batch[row.start..row.end]) || terms.are_in(decoded));
        let wish = if !finds.is_empty() || has(&self.matched) {
            line.finds = self.finds_in(&line, finds);
            Wish::Match
        } else if has(&self.ignored) {
            Wish::Ignore
        } else {
            Wish::Neither
        };
        let place = self.tree.place(&mut line, &unwrapped.source, reading, wish, &mut self.pool.nodes);
        self.pool.nodes.push(Node { line, place });
    }

    /// The places of the terms in `line`, if it is long. The splitter has `found` those of one that has lost its middle.
    #[inline(never)]
    fn finds_in(&self, line: &Line, found: Vec<Find>) -> Option<Box<Finds>> {
        if line.clip.is_some() {
            let wrapper_bytes = line.wrapper.as_ref().map_or(0, |wrapper| wrapper.bytes as usize);
            return Finds::of(found.into_iter().filter_map(|find| find.after_losing(wrapper_bytes)).collect());
        }
        let mut finder = (line.text.len() > Clipping::at(self.limit).searched_from())
            .then(|| Finder::new(Rc::clone(&self.matched)))?;
        finder.write(&line.text);
        Finds::of(finder.finish())
    }

    /// The line at `row`, as it would be shown.
    fn line_of(&self, row: &Row, batch: &SharedText, unwrapped: &Unwrapped) -> Line {
        let head_end = row.end - row.tail_len;
        let clip = (row.missing_bytes > 0)
            .then(|| Clip { missing_bytes: row.missing_bytes, tail: batch.part(head_end..row.end) }.into());
        let (mut text, mut wrapper) = (batch.part(row.start..head_end), None);
        let wrapper_bytes = row.end - row.start - unwrapped.body.len();
        if self.is_compact && wrapper_bytes > 0 && self.may_show(unwrapped, row) {
            text = match &unwrapped.body {
                Cow::Borrowed(_) => batch.part(row.start + wrapper_bytes..head_end),
                Cow::Owned(decoded) => decoded.clone().into(),
            };
            let above =
                self.pool.nodes.last().and_then(|node| node.line.wrapper.as_ref()).map(|wrapper| &wrapper.source);
            let source = above.filter(|source| ***source == *unwrapped.source).cloned();
            let source = source.unwrap_or_else(|| unwrapped.source.to_string().into());
            wrapper = Some(Wrapper { bytes: wrapper_bytes as u64, source }.into());
        }
        Line { clip, wrapper, ..Line::plain(self.text_bytes, row.number, text) }
    }

    /// Whether a line may be shown without its wrapper. Decoding a body, or joining names, makes text that no stage has
    /// seen, and that must not hold what a stage would have removed.
    fn may_show(&self, Unwrapped { source, body, has_fields }: &Unwrapped, row: &Row) -> bool {
        let is_safe = |text: &Cow<str>| match text {
            Cow::Borrowed(_) => true,
            Cow::Owned(made) => {
                let has_control =
                    made.contains(|character: char| character.is_control() && !matches!(character, '\t' | '\r'));
                !has_control
                    && self.defuser.as_ref().is_none_or(|defuser| !defuser.would_change(made))
                    && self.redactor.as_ref().is_none_or(|redactor| !redactor.would_change(made))
            }
        };
        let is_torn_envelope = row.missing_bytes > 0 && matches!(body, Cow::Owned(_));
        !has_fields && !is_torn_envelope && is_safe(body) && is_safe(source)
    }
}
