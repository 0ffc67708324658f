//! Reads the text in a long string as an output by itself, such as a log or more JSON.

use crate::choose::Format;
use crate::choose::formats::{Context, InnerReader};
use crate::choose::render::Inner;
use crate::error::Result;
use crate::stream::{Passage, Pipeline};
use crate::text::escapes::unescape;
use std::rc::Rc;

/// The most strings of one output that are read so. Each takes as much memory as a small output.
const MAX_INNER_TEXTS: usize = 32;

/// The longest escape, which is a surrogate pair.
const MAX_ESCAPE_BYTES: usize = 12;

pub struct InnerText {
    /// The end of the string so far, which may be the start of an escape or the closing quote.
    escaped: Vec<u8>,
    /// Undoing escapes makes text that no stage has seen.
    pipeline: Pipeline,
    reader: Box<dyn InnerReader>,
    bytes: u64,
    line_breaks: usize,
}

impl InnerText {
    /// A reader for a string that has this `start`, if that shows lines or JSON and another reader is allowed.
    pub fn new(start: &str, context: &Rc<Context>) -> Option<Self> {
        let text = start.strip_prefix('"')?;
        if !(text.starts_with(['{', '[']) || text.contains(r"\n")) || context.inner_texts.get() >= MAX_INNER_TEXTS {
            return None;
        }
        context.inner_texts.update(|count| count + 1);
        let pipeline = Pipeline::new(context.settings.stages(context.redactor.clone()));
        Some(Self { escaped: text.into(), pipeline, reader: (context.inner_reader)(context), bytes: 0, line_breaks: 0 })
    }

    pub fn write(&mut self, chunk: &str) -> Result<()> {
        self.escaped.extend(chunk.bytes());
        self.pass_on(self.escaped.len().saturating_sub(MAX_ESCAPE_BYTES), false)
    }

    /// What could cross of the text, unless it has turned out to be only a long line or two.
    pub fn finish(mut self) -> Result<Option<Rc<Inner>>> {
        self.pass_on(self.escaped.len() - "\"".len(), true)?;
        let ranked = self.reader.finish()?;
        let is_worth_it =
            self.bytes > 0 && !ranked.is_all_binary() && (ranked.format == Format::JSON || self.line_breaks > 2);
        Ok(is_worth_it.then(|| Inner { ranked, text_bytes: self.bytes }.into()))
    }

    /// Passes on the text and the escapes that start before `end`.
    fn pass_on(&mut self, end: usize, is_last: bool) -> Result<()> {
        let (plain, used) = unescape(&self.escaped, end);
        self.escaped.drain(..used);
        let read = &mut |passage: Passage| {
            let text = passage.text.replace('\0', "␀");
            self.bytes += text.len() as u64;
            self.line_breaks = self.line_breaks.saturating_add(text.matches('\n').take(3).count());
            self.reader.write(&text)
        };
        self.pipeline.write(&plain, read)?;
        if is_last { self.pipeline.finish(read) } else { Ok(()) }
    }
}
