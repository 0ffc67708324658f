//! Gives a text to the reader of its format.
//!
//! The format is known only once much of the text has come, so batches wait in a backlog. Most texts end, or show
//! themselves to be a log, before that is full, and are then read once. A longer one is given to the reader that is
//! likeliest by then. The backlog goes on holding its latest batches, in case it turns out to be a log after all.

use super::formats::{Context, Detector, Format, Reader, Weights};
use super::lines::clipper::Clipper;
use super::lines::find::Finder;
use super::lines::split::{Batch, Splitter};
use super::render::Ranked;
use crate::error::Result;
use crate::options::{Keep, Settings};
use crate::stream::doubt::NotJson;
use crate::stream::redact::Redactor;
use std::collections::VecDeque;
use std::rc::Rc;

/// The backlog may take this much memory, or four times the limit.
const MIN_BACKLOG: usize = 3 << 20;

/// Takes well-formed text with no NUL. Its result does not depend on how that is split.
pub struct Chooser {
    pub(super) context: Rc<Context>,
    splitter: Splitter,
    detector: Detector,
    /// Each batch with whether it looks like a log.
    backlog: VecDeque<(Batch, bool)>,
    backlog_bytes: usize,
    /// The reader of a format other than a log, once one has been started.
    reader: Option<(Format, Box<dyn Reader>)>,
    /// The reader of a log, once it has been given anything.
    log: Option<Box<dyn Reader>>,
    /// Whether it is settled that the text is a log.
    is_log: bool,
    not_json: Option<NotJson>,
}

/// The memory of its text, and of a raw number for each line.
fn memory_of(batch: &Batch) -> usize {
    batch.text.len() + batch.line_count * size_of::<u64>()
}

impl Chooser {
    /// A chooser for shares up to the limit in `settings`. `redactor` is theirs.
    pub fn new(settings: &Settings, weights: Weights, redactor: Option<Redactor>) -> Self {
        let context = Rc::new(Context::new(settings, weights, redactor));
        Self {
            splitter: Splitter::new(Clipper::new(context.limit), Finder::new(Rc::clone(&context.matched))),
            detector: Detector::new(&weights),
            backlog: VecDeque::new(),
            backlog_bytes: 0,
            // Only parsing shows whether a text is JSON, so that reader runs from the start.
            reader: (settings.keep == Keep::Json).then(|| (Format::Json, Format::Json.reader(&context))),
            log: None,
            is_log: false,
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
            self.read_text(Some(&before[..before.len() - text.len()]))?;
            batch.map_or(Ok(()), |batch| self.take(batch))?;
        }
        Ok(())
    }

    /// Ends the text. Returns its format, all that could cross of it, and why it is not JSON if it should be.
    /// `has_succeeded` says that the process which wrote it exited with 0.
    pub fn finish(mut self, has_succeeded: bool) -> Result<(Format, Ranked, Option<NotJson>)> {
        self.read_text(None)?;
        let last = self.splitter.finish();
        self.take(last)?;
        self.start_reader()?;
        let (format, reader) = self.reader.or(self.log.map(|log| (Format::Log, log))).expect("one has been started");
        Ok((format, reader.finish(has_succeeded)?, self.not_json))
    }

    fn is_json(&self) -> bool {
        matches!(self.reader, Some((Format::Json, _)))
    }

    /// Gives the reader the next `text`, or else the end. If it gives up, what has waited is looked at afresh.
    fn read_text(&mut self, text: Option<&str>) -> Result<()> {
        let Some((_, reader)) = &mut self.reader else { return Ok(()) };
        let Some(fault) = reader.read_text(text)? else { return Ok(()) };
        // No reader but that of a log has the batches that have left the backlog.
        (self.not_json, self.reader, self.is_log, self.backlog_bytes) = (Some(fault), None, self.log.is_some(), 0);
        std::mem::take(&mut self.backlog).into_iter().try_for_each(|(batch, _)| self.take(batch))
    }

    fn take(&mut self, batch: Batch) -> Result<()> {
        if self.is_log {
            return self.read_as_log(&batch);
        }
        let is_like_log = !self.is_json() && self.detector.read(&batch);
        if let Some((_, reader)) = &mut self.reader {
            reader.read_lines(&batch)?;
        }
        self.backlog_bytes += memory_of(&batch);
        self.backlog.push_back((batch, is_like_log));
        if self.detector.is_sure_of_log() {
            return self.start_reader();
        }
        while self.backlog_bytes > MIN_BACKLOG.max(self.context.limit.saturating_mul(4)) && self.backlog.len() > 1 {
            if self.reader.is_none() {
                self.start_reader()?;
            }
            self.drop_oldest()?;
        }
        Ok(())
    }

    /// Starts the reader of the likeliest format on the backlog. One that has started already gives way only to a log.
    fn start_reader(&mut self) -> Result<()> {
        let format = if self.is_json() { Format::Json } else { self.detector.format() };
        if format == Format::Log || self.is_log {
            (self.is_log, self.reader, self.backlog_bytes) = (true, None, 0);
            return std::mem::take(&mut self.backlog).iter().try_for_each(|(batch, _)| self.read_as_log(batch));
        }
        if self.reader.is_none() {
            let mut reader = format.reader(&self.context);
            self.backlog.iter().try_for_each(|(batch, _)| reader.read_lines(batch))?;
            self.reader = Some((format, reader));
        }
        Ok(())
    }

    /// Lets go of the oldest batch. The reader of a log gets it only if that would be sure to want some of it.
    fn drop_oldest(&mut self) -> Result<()> {
        let Some((batch, is_like_log)) = self.backlog.pop_front() else { return Ok(()) };
        self.backlog_bytes -= memory_of(&batch);
        let has_term =
            || batch.huge_lines.iter().any(|huge| !huge.finds.is_empty()) || self.context.matched.are_in(&batch.text);
        let is_wanted = is_like_log || batch.offset <= self.context.limit as u64 || has_term();
        if is_wanted { self.read_as_log(&batch) } else { Ok(()) }
    }

    fn read_as_log(&mut self, batch: &Batch) -> Result<()> {
        self.log.get_or_insert_with(|| Format::Log.reader(&self.context)).read_lines(batch)
    }
}
