//! Takes a decoded stream, and keeps what a task or a reader could want of it.

use super::doubt::{Doubt, SAMPLE};
use super::ends::{self, ByteEnds, MARGIN};
use super::excerpt::Excerpt;
use super::lines::Sieve;
use super::options::{Keep, Settings};
use super::stages::Stages;
use super::window::Window;
use crate::error::Result;
use crate::text::Side;
use crate::text::convert::{without_torn_end, without_torn_start};

pub struct Keeper {
    pub settings: Settings,
    /// Without any, the bytes are kept as they are, and only those at the ends are ever looked at.
    stages: Option<Stages>,
    window: Window,
    sieve: Option<Sieve>,
    /// The bytes that the NULs which have been through `stages` will add, as `␀`.
    added_bytes: u64,
}

impl Keeper {
    pub fn new(settings: Settings) -> Self {
        let limit = settings.max_input_bytes;
        let stages = settings.needs_every_byte().then(|| Stages::new(&settings));
        let sieve = (settings.keep == Keep::Relevant).then(|| Sieve::new(limit, &settings.terms));
        Self { settings, stages, window: Window::new(limit + MARGIN), sieve, added_bytes: 0 }
    }

    /// Takes bytes that should be UTF-8.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.pass(Some(bytes))
    }

    /// `None` ends the stream.
    fn pass(&mut self, bytes: Option<&[u8]>) -> Result<()> {
        let Some(stages) = &mut self.stages else { return self.window.push(bytes.unwrap_or_default()) };
        let mut keep = |text: &str, raw_lines: &[u64]| {
            let mended = memchr::memchr(0, text.as_bytes()).map(|_| text.replace('\0', "␀"));
            let mended = mended.as_deref().unwrap_or(text);
            self.added_bytes += (mended.len() - text.len()) as u64;
            if let Some(sieve) = &mut self.sieve {
                sieve.numbers.extend(raw_lines);
                sieve.write(mended.as_bytes())?;
            }
            self.window.push(text.as_bytes())
        };
        match bytes {
            Some(bytes) => stages.write(bytes, &mut keep),
            None => stages.finish(&mut keep),
        }
    }

    /// Up to `max_bytes` from one end of the text so far, with the line that is still being drawn.
    pub fn peek(&self, side: Side, max_bytes: usize) -> Result<Vec<u16>> {
        let mut window = self.window.narrowed(max_bytes + MARGIN)?;
        if let Some(stages) = &self.stages {
            stages.clone().preview(&mut |text, _| window.push(text.as_bytes()))?;
        }
        // The rest of the last character may be in the next chunk.
        ends::peek(&without_torn_end(&end_bytes(&window, side, max_bytes)?).to_vec(), side, max_bytes)
    }

    /// Ends a stream of `total_bytes`, some of which came as bytes if `had_bytes`. The excerpt has no file yet.
    pub fn finish(mut self, total_bytes: u64, had_bytes: bool) -> Result<(Excerpt, Window)> {
        self.pass(None)?;
        let doubts = self.doubts(had_bytes)?;
        let defused = self.stages.as_ref().map_or(0, Stages::defused);
        let Self { settings, window, sieve, added_bytes, .. } = self;
        let (limit, is_within_limit) = (settings.max_input_bytes, window.size() <= settings.max_input_bytes as u64);
        let mut spans = match settings.keep {
            Keep::Relevant if !is_within_limit => Vec::new(),
            // A capture of the tail keeps some of the head too, so that `compose` can still ask it for both ends.
            Keep::Tail => ends::spans(&window, limit, Keep::Ends)?.0,
            keep => ends::spans(&window, limit, keep)?.0,
        };
        sieve.map_or(Ok(()), |sieve| sieve.finish(&mut spans))?;
        let text_bytes = window.size() + added_bytes;
        let mut excerpt =
            Excerpt { text_bytes, is_within_limit, doubts, defused, ..Excerpt::new(settings, total_bytes) };
        excerpt.set_spans(spans);
        Ok((excerpt, window))
    }

    fn doubts(&self, had_bytes: bool) -> Result<Vec<Doubt>> {
        if let Some(stages) = &self.stages {
            return Ok(stages.doubts(had_bytes));
        }
        let sample = self.window.bytes_at(Side::Head, self.window.size().min(SAMPLE as u64) as usize)?;
        let is_utf8 = self.window.is_utf8(self.settings.max_input_bytes, self.settings.keep)?;
        Ok(Doubt::of_encoding(&sample, is_utf8).filter(|_| had_bytes).into_iter().collect())
    }
}

/// The bytes at one end of `window` that a cut to `max_bytes` looks at.
pub fn end_bytes(window: &Window, side: Side, max_bytes: usize) -> Result<Vec<u8>> {
    let bytes = window.bytes_at(side, window.size().min((max_bytes + MARGIN) as u64) as usize)?;
    let is_torn = side == Side::Tail && (bytes.len() as u64) < window.size();
    Ok(if is_torn { without_torn_start(&bytes).to_vec() } else { bytes })
}
