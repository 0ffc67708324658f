//! Gives a text to the reader of its format.
//!
//! The format is known only once much of the text has come, so batches wait in a backlog. Most texts end before that
//! is full. A longer one is given to the reader that is likeliest by then. The backlog goes on holding its latest
//! batches, since a run may print a huge file or diff before it shows itself to be a run.

use super::detect::detect;
use super::formats::{Context, Definition, Exit, InnerReader, Json, LOG, Reader, Weights, reports_failure};
use super::lines::clipper::Clipper;
use super::lines::split::{Batch, Splitter};
use super::render::Ranked;
use crate::error::Result;
use crate::options::{Keep, Settings};
use crate::stream::doubt::JsonFault;
use crate::stream::redact::Redactor;
use std::collections::VecDeque;
use std::rc::Rc;

/// The backlog may take this much memory, or four times the limit.
const MIN_BACKLOG: usize = 3 << 20;

/// What the text is being read as.
enum State {
    /// Only parsing shows whether a text is JSON, so that comes first.
    Json(Box<Json>),
    /// It is no JSON. Its batches wait until the text ends or the backlog fills.
    Waiting,
    /// The backlog has filled, so the reader of the likeliest format has started. It gives way only to a log.
    Reading(Box<dyn Reader>),
    Log,
}

/// Takes well-formed text with no NUL. Its result does not depend on how that is split.
pub struct Chooser {
    pub(super) context: Rc<Context>,
    splitter: Splitter,
    state: State,
    backlog: VecDeque<Batch>,
    backlog_bytes: usize,
    /// The first batch, once it has left the backlog. It still votes, since a table shows only by its header.
    first: Option<Batch>,
    /// The reader of a log, once it has been given anything.
    log: Option<Box<dyn Reader>>,
    not_json: Option<JsonFault>,
}

/// The memory of its text, and of a raw number for each line.
fn memory_of(batch: &Batch) -> usize {
    batch.text.len() + batch.line_count * size_of::<u64>()
}

impl Chooser {
    /// A chooser for shares up to the limit in `settings`. `redactor` is theirs.
    pub fn new(settings: &Settings, weights: Weights, redactor: Option<Redactor>) -> Self {
        let inner_reader = |context: &Rc<Context>| Box::new(Self::within(Rc::clone(context), false)) as _;
        let context = Context::new(settings, weights, redactor, inner_reader);
        Self::within(context.into(), settings.keep == Keep::Json)
    }

    fn within(context: Rc<Context>, expects_json: bool) -> Self {
        Self {
            splitter: Splitter::new(Clipper::new(context.limit), context.searches(&context.matched, false)),
            state: State::Json(Json::new(&context, expects_json).into()),
            backlog: VecDeque::new(),
            backlog_bytes: 0,
            first: None,
            log: None,
            not_json: None,
            context,
        }
    }

    /// Takes the next `text`, and the raw numbers of the lines that start in it if those can differ from a count.
    pub fn write(&mut self, mut text: &str, raw_lines: &[u64]) -> Result<()> {
        self.splitter.number(raw_lines);
        while !text.is_empty() {
            let before = text;
            let batch = self.splitter.fill(&mut text)?;
            self.parse_json(Some(&before[..before.len() - text.len()]))?;
            if let Some(batch) = batch {
                self.take(batch)?;
            }
        }
        Ok(())
    }

    /// Ends the text. Returns all that could cross of it, and why it is not JSON if it should be.
    pub fn finish(mut self, exit: Exit) -> Result<(Ranked, Option<JsonFault>)> {
        self.parse_json(None)?;
        if let State::Json(json) = self.state {
            return Ok((json.finish()?, self.not_json));
        }
        let last = self.splitter.finish();
        self.take(last)?;
        self.follow_votes(exit)?;
        let reader = match self.state {
            State::Reading(reader) => reader,
            _ => self.log.expect("it has had the last batch"),
        };
        Ok((reader.finish(exit == Exit::Good)?, self.not_json))
    }

    /// Parses the next `text`, or else its end, for as long as the text may be JSON.
    fn parse_json(&mut self, text: Option<&str>) -> Result<()> {
        let State::Json(json) = &mut self.state else { return Ok(()) };
        let may_be_json = json.write(text)?;
        self.not_json = json.strict_fault();
        if may_be_json { Ok(()) } else { self.give_up_json() }
    }

    /// Looks afresh at the batches that have waited.
    fn give_up_json(&mut self) -> Result<()> {
        // Only the reader of a log has any batches that have left the backlog.
        self.state = if self.log.is_some() { State::Log } else { State::Waiting };
        self.take_backlog().into_iter().try_for_each(|batch| self.take(batch))
    }

    fn take(&mut self, batch: Batch) -> Result<()> {
        match &mut self.state {
            State::Log => return self.read_as_log(&batch),
            State::Reading(reader) => reader.read(&batch)?,
            State::Json(_) | State::Waiting => {}
        }
        self.backlog_bytes += memory_of(&batch);
        self.backlog.push_back(batch);
        while self.backlog_bytes > MIN_BACKLOG.max(self.context.limit.saturating_mul(4)) && self.backlog.len() > 1 {
            if matches!(self.state, State::Waiting) {
                self.follow_votes(Exit::Unknown)?;
            }
            self.drop_oldest()?;
        }
        Ok(())
    }

    /// Starts the reader of the likeliest format on the backlog, unless one has started that need not give way.
    fn follow_votes(&mut self, exit: Exit) -> Result<()> {
        if matches!(self.state, State::Log) {
            return Ok(());
        }
        let batches = Vec::from_iter(self.first.iter().chain(&self.backlog));
        let winner = detect(&batches, exit, &self.context.weights);
        match self.state {
            _ if winner.format == LOG.format => self.settle_on_log(),
            State::Waiting => self.start_reader(winner),
            _ => Ok(()),
        }
    }

    fn start_reader(&mut self, definition: &Definition) -> Result<()> {
        let mut reader = (definition.reader)(&self.context);
        self.backlog.iter().try_for_each(|batch| reader.read(batch))?;
        self.state = State::Reading(reader);
        Ok(())
    }

    fn settle_on_log(&mut self) -> Result<()> {
        self.state = State::Log;
        self.take_backlog().iter().try_for_each(|batch| self.read_as_log(batch))
    }

    fn take_backlog(&mut self) -> VecDeque<Batch> {
        self.backlog_bytes = 0;
        std::mem::take(&mut self.backlog)
    }

    /// Lets go of the oldest batch. The reader of a log gets it only if that would be sure to want some of it.
    fn drop_oldest(&mut self) -> Result<()> {
        let Some(batch) = self.backlog.pop_front() else { return Ok(()) };
        self.backlog_bytes -= memory_of(&batch);
        let is_near_start = batch.offset <= self.context.limit as u64;
        let has_term =
            || batch.huge_lines.iter().any(|huge| huge.found.has_match) || self.context.matched.are_in(&batch.text);
        let has_failure = || matches!(self.state, State::Reading(_)) && reports_failure(&batch);
        if is_near_start || has_term() || has_failure() {
            self.read_as_log(&batch)?;
        }
        self.first.get_or_insert(batch);
        Ok(())
    }

    fn read_as_log(&mut self, batch: &Batch) -> Result<()> {
        self.log.get_or_insert_with(|| (LOG.reader)(&self.context)).read(batch)
    }
}

impl InnerReader for Chooser {
    fn write(&mut self, text: &str) -> Result<()> {
        Chooser::write(self, text, &[])
    }

    fn finish(self: Box<Self>) -> Result<Ranked> {
        Ok(Chooser::finish(*self, Exit::Unknown)?.0)
    }
}
