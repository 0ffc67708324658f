//! Takes a decoded stream, and keeps what a task or a reader could want of it.

use super::ends::{self, MARGIN};
use crate::choose::{Chooser, Weights, json_fault};
use crate::ending::Ending;
use crate::error::Result;
use crate::excerpt::{Ends, Excerpt};
use crate::options::{Keep, Settings};
use crate::spill::{Recorder, Spill};
use crate::stream::doubt::{Doubt, SAMPLE};
use crate::stream::redact::Redactor;
use crate::stream::{Findings, Passage, Pipeline};
use crate::text::Side;
use crate::text::convert::{without_torn_end, without_torn_start};
use crate::text::count::utf8_len;
use crate::text::window::{ByteEnds, Window};
use std::borrow::Cow;
use std::cell::OnceCell;

pub struct Keeper {
    pub settings: Settings,
    pub ending: Option<Ending>,
    /// With `redact`, an unused copy of that stage.
    pub redactor: Option<Redactor>,
    /// Without one, the bytes are kept as they are, and only those at the ends are ever looked at.
    pipeline: Option<Pipeline>,
    /// It gets the stream as it came, or with `redact` the finished text.
    recorder: Recorder,
    window: Window,
    /// With a `keep` that chooses, this is started once the text is over the limit.
    chooser: Option<Chooser>,
    /// Until then, the raw numbers of the lines so far, if a stage has given any.
    pub raw_lines: Vec<u64>,
    /// The bytes that the NULs which have been counted will add, as `␀`.
    added_bytes: u64,
    drops_mark: bool,
}

impl Keeper {
    pub fn new(settings: Settings, spill: Option<Spill>) -> Self {
        // A short stream stays in memory unless cleaning hides what it was, so that `compose` can still give it a file.
        let keeps_short = !settings.cleans() || settings.redact.is_some();
        let recorder = Recorder::new(spill, settings.max_input_bytes, keeps_short, settings.salvage);
        let redactor = settings.redactor();
        let pipeline = settings.needs_every_byte().then(|| Pipeline::new(settings.stages(redactor.clone())));
        let window = Window::new(settings.max_input_bytes + MARGIN);
        Self {
            drops_mark: settings.keep.chooses(),
            settings,
            redactor,
            pipeline,
            recorder,
            window,
            chooser: None,
            raw_lines: Vec::new(),
            added_bytes: 0,
            ending: None,
        }
    }

    /// Takes bytes as they came, for the file.
    pub fn record(&mut self, bytes: &[u8]) -> Result<()> {
        if self.settings.redact.is_some() { Ok(()) } else { self.recorder.write(bytes) }
    }

    /// Takes bytes that should be UTF-8.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.pass(Some(bytes))
    }

    /// `None` ends the stream.
    fn pass(&mut self, bytes: Option<&[u8]>) -> Result<()> {
        let Some(pipeline) = &mut self.pipeline else { return self.window.push(bytes.unwrap_or_default()) };
        let mut keep = |Passage { mut text, raw_lines, .. }: Passage| {
            if self.settings.redact.is_some() {
                self.recorder.write(text.as_bytes())?;
            }
            // Bytes have lost their byte order mark by now. A string has not, and with one it would be no JSON.
            // All of them go, so that a text which is read a second time loses no more.
            if self.drops_mark {
                text = text.trim_start_matches('\u{FEFF}');
                self.drops_mark = text.is_empty();
            }
            let mended = without_nuls(text);
            self.added_bytes += (mended.len() - text.len()) as u64;
            let (settings, is_over) =
                (&self.settings, self.window.size() + text.len() as u64 > self.settings.max_input_bytes as u64);
            if settings.keep.chooses() && is_over && self.chooser.is_none() {
                let chooser = self.chooser.insert(Chooser::new(settings, Weights::DEFAULT, self.redactor.clone()));
                chooser.write(&whole_text(&self.window)?, &std::mem::take(&mut self.raw_lines))?;
            }
            match &mut self.chooser {
                Some(chooser) => chooser.write(&mended, raw_lines)?,
                None if settings.keep.chooses() => self.raw_lines.extend(raw_lines),
                None => {}
            }
            self.window.push(text.as_bytes())
        };
        match bytes {
            Some(bytes) => pipeline.write(bytes, &mut keep),
            None => pipeline.finish(&mut keep),
        }
    }

    /// Notes the `nuls` that came as UTF-16. Such a text can be longer than its bytes, and a notice then gives its size.
    /// A pipeline counts every NUL by itself.
    pub fn count_decoded_nuls(&mut self, nuls: u64) {
        if self.pipeline.is_none() {
            self.added_bytes += nuls * ("␀".len() - "\0".len()) as u64;
        }
    }

    /// Up to `max_bytes` from one end of the text so far, with the line that is still being drawn.
    pub fn peek(&self, side: Side, max_bytes: usize) -> Result<Vec<u16>> {
        let mut window = self.window.narrowed(max_bytes + MARGIN)?;
        if let Some(pipeline) = &self.pipeline {
            pipeline.preview(&mut |passage| window.push(passage.text.as_bytes()))?;
        }
        // The rest of the last character may be in the next chunk.
        ends::peek(&without_torn_end(&end_bytes(&window, side, max_bytes)?).to_vec(), side, max_bytes)
    }

    /// Ends a stream of `total_bytes`, some of which came as bytes if `had_bytes`.
    pub fn finish(mut self, total_bytes: u64, had_bytes: bool) -> Result<(Excerpt, Window)> {
        self.pass(None)?;
        let Findings { mut doubts, defused, redacted } = self.findings(had_bytes)?;
        let Self { settings, recorder, window, chooser, mut raw_lines, added_bytes, ending, .. } = self;
        let (limit, is_within_limit) = (settings.max_input_bytes, window.size() <= settings.max_input_bytes as u64);
        let ends = match settings.keep {
            keep if keep.chooses() && !is_within_limit => Ends::NONE,
            // A capture of the tail keeps some of the head too, so that `compose` can still ask it for both ends.
            Keep::Tail => ends::read(&window, limit, Keep::Ends)?.0,
            keep => ends::read(&window, limit, keep)?.0,
        };
        let has_succeeded = ending.as_ref().is_some_and(Ending::is_success);
        let (ranked, not_json) = match chooser.map(|chooser| chooser.finish(has_succeeded)).transpose()? {
            Some((ranked, not_json)) => (ranked.into(), not_json),
            None if settings.keep == Keep::Json => (OnceCell::new(), json_fault(&whole_text(&window)?)?),
            None => (OnceCell::new(), None),
        };
        if raw_lines.iter().copied().eq(1..=raw_lines.len() as u64) {
            raw_lines.clear();
        }
        doubts.extend(not_json.map(|fault| Doubt::NotJson(fault.reason)));
        let not_json_at = not_json.map(|fault| [fault.line, fault.offset]);
        let text_bytes = ends.whole().map_or(window.size() + added_bytes, |whole| utf8_len(whole) as u64);
        let (file, raw) = recorder.finish()?;
        let empty = Excerpt { file, raw, redacted, raw_lines, not_json_at, ..Excerpt::new(settings, total_bytes) };
        let excerpt = Excerpt { ends, ranked, text_bytes, is_within_limit, doubts, defused, ending, ..empty };
        Ok((excerpt, window))
    }

    fn findings(&self, had_bytes: bool) -> Result<Findings> {
        if let Some(pipeline) = &self.pipeline {
            return Ok(pipeline.findings(had_bytes));
        }
        let sample = self.window.bytes_at(Side::Head, self.window.size().min(SAMPLE as u64) as usize)?;
        let is_utf8 = ends::are_utf8(&self.window, self.settings.max_input_bytes, self.settings.keep)?;
        let doubts = Doubt::of_encoding(&sample, is_utf8).filter(|_| had_bytes).into_iter().collect();
        Ok(Findings { doubts, ..Default::default() })
    }
}

fn without_nuls(text: &str) -> Cow<'_, str> {
    memchr::memchr(0, text.as_bytes()).map_or(text.into(), |_| text.replace('\0', "␀").into())
}

/// The text of a `window` that has had no more than it can hold.
fn whole_text(window: &Window) -> Result<String> {
    let bytes = window.bytes_at(Side::Head, window.size() as usize)?;
    Ok(without_nuls(simdutf8::basic::from_utf8(&bytes).expect("a pipeline wrote it")).into_owned())
}

/// The bytes at one end of `window` that a cut to `max_bytes` looks at.
pub fn end_bytes(window: &Window, side: Side, max_bytes: usize) -> Result<Vec<u8>> {
    let bytes = window.bytes_at(side, window.size().min((max_bytes + MARGIN) as u64) as usize)?;
    let is_torn = side == Side::Tail && (bytes.len() as u64) < window.size();
    Ok(if is_torn { without_torn_start(&bytes).to_vec() } else { bytes })
}
