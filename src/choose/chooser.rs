//! Gives a text to the reader of its format.
//!
//! The format is known only once much of the text has come, so batches wait in a backlog. Most texts end, or show
//! themselves to be a log, before that is full, and are then read once. A longer one is given to the reader that is
//! likeliest by then. The backlog goes on holding its latest batches, in case it turns out to be a log after all.

use super::Format;
use super::formats::{Context, Detector, Reader, Weights};
use super::lines::clipper::Clipper;
use super::lines::find::Finder;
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
    not_json: Option<JsonFault>,
}

/// The memory of its text, and of a raw number for each line.
fn memory_of(batch: &Batch) -> usize {
    batch.text.len() + batch.line_count * size_of::<u64>()
}

impl Chooser {
    /// A chooser for shares up to the limit in `settings`. `redactor` is theirs.
    pub fn new(settings: &Settings, weights: Weights, redactor: Option<Redactor>) -> Self {
        Self::within(
            Context::new(settings, weights, redactor, |context| Box::new(Self::within(Rc::clone(context)))).into(),
        )
    }

    fn within(context: Rc<Context>) -> Self {
        Self {
            splitter: Splitter::new(Clipper::new(context.limit), Finder::new(Rc::clone(&context.matched))),
            detector: Detector::new(&context.weights),
            backlog: VecDeque::new(),
            backlog_bytes: 0,
            // Only parsing shows whether a text is JSON, so that reader runs from the start.
            reader: matches!(context.settings.keep, Keep::Json | Keep::Auto)
                .then(|| (Format::Json, Format::Json.reader(&context))),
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
            self.offer_text(Some(&before[..before.len() - text.len()]))?;
            batch.map_or(Ok(()), |batch| self.take(batch, false))?;
        }
        Ok(())
    }

    /// Ends the text. Returns all that could cross of it, and why it is not JSON if it should be.
    /// `has_succeeded` says that the process which wrote it exited with 0.
    pub fn finish(mut self, has_succeeded: bool) -> Result<(Ranked, Option<JsonFault>)> {
        self.offer_text(None)?;
        let last = self.splitter.finish();
        // A run ends with its verdict, and the last batch can be very short.
        if let Some((before_last, _)) = self.backlog.back().filter(|_| !self.is_json() && self.detector.has_skipped()) {
            self.detector.read(before_last, true);
        }
        self.take(last, true)?;
        self.start_reader()?;
        let reader = self.reader.map(|(_, reader)| reader).or(self.log).expect("one has been started");
        Ok((reader.finish(has_succeeded)?, self.not_json.filter(|_| self.context.settings.keep == Keep::Json)))
    }

    fn is_json(&self) -> bool {
        matches!(self.reader, Some((Format::Json, _)))
    }

    /// Gives the reader the next `text`, or else the end. If it gives up, what has waited is looked at afresh.
    fn offer_text(&mut self, text: Option<&str>) -> Result<()> {
        let Some((_, reader)) = &mut self.reader else { return Ok(()) };
        let Some(fault) = reader.read_text(text)? else { return Ok(()) };
        // No reader but that of a log has the batches that have left the backlog.
        (self.not_json, self.reader, self.is_log, self.backlog_bytes) = (Some(fault), None, self.log.is_some(), 0);
        std::mem::take(&mut self.backlog).into_iter().try_for_each(|(batch, _)| self.take(batch, false))
    }

    fn take(&mut self, batch: Batch, is_near_end: bool) -> Result<()> {
        if self.is_log {
            return self.read_as_log(&batch);
        }
        let is_like_log = !self.is_json() && self.detector.read(&batch, is_near_end);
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

/// A text inside another is given to a chooser of its own.
impl Reader for Chooser {
    fn read_text(&mut self, text: Option<&str>) -> Result<Option<JsonFault>> {
        self.write(text.unwrap_or_default(), &[]).map(|()| None)
    }

    fn finish(self: Box<Self>, has_succeeded: bool) -> Result<Ranked> {
        Ok(Chooser::finish(*self, has_succeeded)?.0)
    }
}
