//! Chooses the lines of a text that are worth keeping, in one pass and in bounded memory.
//!
//! | Stage | Job |
//! | --- | --- |
//! | `split` | text → batches of lines |
//! | `wrapper` | a line → its body |
//! | `scan`, `kind` | a body → its signals, from the table in `signals`, and its kind |
//! | `blocks` | bodies → a tree of blocks |
//! | `value` | places in the tree → ranks, by the table in `weights` |
//! | `pool` | the best lines so far |
//! | `select` | those → what crosses in a share, which is known only later |

mod blocks;
mod clip;
pub mod explain;
mod gap;
mod kind;
mod line;
mod outline;
mod pool;
mod scan;
mod select;
mod shape;
mod shared;
#[allow(dead_code, reason = "most of the table is for build.rs and the tests")]
mod signals;
mod split;
mod tally;
mod value;
mod weights;
mod wrapper;

use crate::error::Result;
use crate::options::Settings;
use crate::text::boundary::CONTEXT;
use blocks::{Node, Tree};
use line::{Clip, Repeats};
use memchr::memmem::Finder;
use pool::Pool;
use scan::Reading;
use shared::SharedText;
use split::{Batch, Row, Splitter};

pub use gap::Gap;
pub use line::Line;
pub use select::{Piece, Ranking, Selection};
pub use weights::Weights;

/// Takes well-formed text with no NUL. Its result does not depend on how that is split.
pub struct Chooser {
    weights: Weights,
    terms: Vec<Finder<'static>>,
    splitter: Splitter,
    tree: Tree,
    pool: Pool,
    /// The size of the lines so far, each with a line break.
    text_bytes: u64,
}

impl Chooser {
    /// A chooser for shares up to the limit in `settings`.
    pub fn new(settings: &Settings, weights: Weights) -> Self {
        let limit = settings.max_input_bytes;
        Self {
            weights,
            terms: settings.terms.iter().map(|term| Finder::new(term).into_owned()).collect(),
            splitter: Splitter::new(limit / 2 + CONTEXT),
            tree: Tree::default(),
            pool: Pool::new(limit),
            text_bytes: 0,
        }
    }

    /// Takes the next `text`, and the raw numbers of the lines that start in it if those can differ from a count.
    pub fn write(&mut self, mut text: &str, raw_lines: &[u64]) -> Result<()> {
        self.splitter.number(raw_lines);
        while let Some(batch) = self.splitter.fill(&mut text)? {
            self.take_batch(batch)?;
            if self.pool.is_full() {
                value::rank(&mut self.pool.nodes, &self.tree, &self.weights);
                self.pool.prune(Some(self.tree.open_parents()))?;
            }
        }
        Ok(())
    }

    /// Ends the text, and returns each line that a task could hold.
    pub fn finish(mut self) -> Result<Vec<Line>> {
        self.rank_all()?;
        self.pool.prune(None)?;
        Ok(self.pool.nodes.into_iter().map(|node| node.line).collect())
    }

    fn rank_all(&mut self) -> Result<()> {
        let last = self.splitter.finish();
        self.take_batch(last)?;
        value::rank(&mut self.pool.nodes, &self.tree, &self.weights);
        Ok(())
    }

    fn take_batch(&mut self, Batch { text, rows }: Batch) -> Result<()> {
        self.pool.expect(rows.len(), text.len())?;
        let text = SharedText::from(text);
        let bodies = Vec::from_iter(rows.iter().map(|row| wrapper::body(&text[row.start..row.end])));
        let mut joined = String::with_capacity(text.len());
        bodies.iter().for_each(|&body| joined.extend([body, "\n"]));
        for (row, reading) in rows.iter().zip(scan::read_all(&joined, bodies.iter().copied())) {
            self.take(row, &text, &reading);
        }
        Ok(())
    }

    fn take(&mut self, row: &Row, batch: &SharedText, reading: &Reading) {
        let (start, text) = (self.text_bytes, &batch[row.start..row.end]);
        self.text_bytes += text.len() as u64 + row.missing_bytes + 1;
        if let Some(Node { line, place }) = self.pool.nodes.last_mut()
            && (line.text.len() == text.len() && *line.text == *text && line.clip.is_none())
            && (row.missing_bytes == 0 && row.number > line.last_number())
        {
            let repeats = line.repeats.get_or_insert_default();
            **repeats = Repeats { count: repeats.count + 1, last_number: row.number };
            return self.tree.repeat(place);
        }

        let head_end = row.end - row.tail_len;
        let clip = (row.missing_bytes > 0)
            .then(|| Clip { missing_bytes: row.missing_bytes, tail: batch.part(head_end..row.end) }.into());
        let text_part = batch.part(row.start..head_end);
        let mut line = Line { start, number: row.number, rank: 0, text: text_part, clip, repeats: None, parent: None };
        let is_match = self.terms.iter().any(|term| term.find(text.as_bytes()).is_some());
        let place = self.tree.place(&mut line, reading, is_match, &mut self.pool.nodes);
        self.pool.nodes.push(Node { line, place });
    }
}
