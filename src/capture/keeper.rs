//! Takes a decoded stream, and keeps what a task or a reader could want of it.

use super::ends::{self, READ_AHEAD};
use crate::ending::Ending;
use crate::error::Result;
use crate::excerpt::{Ends, Excerpt, Ranker, Ranking};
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

pub struct Keeper {
    /// Without one, the bytes are kept as they are, and only those at the ends are ever looked at.
    pipeline: Option<Pipeline>,
    kept: Kept,
}

/// What is kept of the finished text.
struct Kept {
    settings: Settings,
    /// With `redact`, an unused copy of that stage.
    redactor: Option<Redactor>,
    /// It gets the stream as it came, or with `redact` the finished text.
    recorder: Recorder,
    window: Window,
    length: Length,
    /// The bytes that the NULs which have been counted will add, as `␀`.
    added_bytes: u64,
}

/// Whether the text has passed its limit.
enum Length {
    /// The window has all of it, so it can be ranked later. These are the raw numbers of its lines, if it has any.
    Short { raw_lines: Vec<u64> },
    /// With a `keep` that chooses, it is ranked as it comes.
    Long { ranker: Option<Box<Ranker>> },
}

impl Keeper {
    /// `redactor` is that of the `settings`.
    pub fn new(settings: Settings, spill: Option<Spill>, redactor: Option<Redactor>) -> Self {
        // A short stream stays in memory unless cleaning hides what it was, so that `compose` can still give it a file.
        let keeps_short = !settings.cleans() || settings.redact.is_some();
        let pipeline = settings.needs_every_byte().then(|| Pipeline::new(settings.stages(redactor.clone())));
        let kept = Kept {
            recorder: Recorder::new(spill, settings.max_input_bytes, keeps_short, settings.salvage),
            window: Window::new(settings.max_input_bytes + READ_AHEAD),
            length: Length::Short { raw_lines: Vec::new() },
            added_bytes: 0,
            redactor,
            settings,
        };
        Self { pipeline, kept }
    }

    pub fn limit(&self) -> usize {
        self.kept.settings.max_input_bytes
    }

    /// Takes bytes as they came, for the file.
    pub fn record(&mut self, bytes: &[u8]) -> Result<()> {
        if self.kept.settings.redact.is_some() { Ok(()) } else { self.kept.recorder.write(bytes) }
    }

    /// Takes bytes that should be UTF-8.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match &mut self.pipeline {
            Some(pipeline) => pipeline.write(bytes, &mut |passage| self.kept.add(passage)),
            None => self.kept.window.push(bytes),
        }
    }

    /// Notes the `nuls` that came as UTF-16. Such a text can be longer than its bytes, and a notice then gives its size.
    /// A pipeline counts every NUL by itself.
    pub fn count_decoded_nuls(&mut self, nuls: u64) {
        if self.pipeline.is_none() {
            self.kept.added_bytes += nuls * ("␀".len() - "\0".len()) as u64;
        }
    }

    /// Up to `max_bytes` from one end of the text so far, with the line that is still being drawn.
    pub fn peek(&self, side: Side, max_bytes: usize) -> Result<Vec<u16>> {
        let mut window = self.kept.window.narrowed(max_bytes + READ_AHEAD)?;
        if let Some(pipeline) = &self.pipeline {
            pipeline.preview(&mut |passage| window.push(passage.text.as_bytes()))?;
        }
        // The rest of the last character may be in the next chunk.
        ends::peek(&without_torn_end(&end_bytes(&window, side, max_bytes)?).to_vec(), side, max_bytes)
    }

    /// Ends a stream of `total_bytes`, some of which came as bytes if `had_bytes`.
    pub fn finish(mut self, total_bytes: u64, had_bytes: bool, ending: Option<Ending>) -> Result<(Excerpt, Window)> {
        let findings = match &mut self.pipeline {
            Some(pipeline) => {
                pipeline.finish(&mut |passage| self.kept.add(passage))?;
                pipeline.findings(had_bytes)
            }
            None => self.kept.findings_at_ends(had_bytes)?,
        };
        self.kept.into_excerpt(total_bytes, findings, ending)
    }
}

impl Kept {
    fn add(&mut self, Passage { text, raw_lines, .. }: Passage) -> Result<()> {
        if self.settings.redact.is_some() {
            self.recorder.write(text.as_bytes())?;
        }
        if self.window.size() + text.len() as u64 > self.settings.max_input_bytes as u64 {
            self.pass_limit()?;
        }
        let mended = without_nuls(text);
        self.added_bytes += (mended.len() - text.len()) as u64;
        match &mut self.length {
            Length::Short { raw_lines: so_far } => so_far.extend(raw_lines),
            Length::Long { ranker: Some(ranker) } => ranker.write(&mended, raw_lines)?,
            Length::Long { ranker: None } => {}
        }
        self.window.push(text.as_bytes())
    }

    /// Starts the ranker, if one is wanted, while the window still has all of the text.
    fn pass_limit(&mut self) -> Result<()> {
        let Length::Short { raw_lines } = &self.length else { return Ok(()) };
        let mut ranker = self.settings.keep.chooses().then(|| Ranker::new(&self.settings, self.redactor.clone()));
        if let Some(ranker) = &mut ranker {
            let bytes = self.window.bytes_at(Side::Head, self.window.size() as usize)?;
            let text = simdutf8::basic::from_utf8(&bytes).expect("a pipeline wrote it");
            ranker.write(&without_nuls(text), raw_lines)?;
        }
        self.length = Length::Long { ranker: ranker.map(Box::new) };
        Ok(())
    }

    /// What can be found of a stream that has been through no pipeline.
    fn findings_at_ends(&self, had_bytes: bool) -> Result<Findings> {
        let sample = self.window.bytes_at(Side::Head, self.window.size().min(SAMPLE as u64) as usize)?;
        let is_utf8 = ends::are_utf8(&self.window, self.settings.max_input_bytes, self.settings.keep)?;
        let doubts = Doubt::of_encoding(&sample, is_utf8).filter(|_| had_bytes).into_iter().collect();
        Ok(Findings { doubts, ..Default::default() })
    }

    fn into_excerpt(self, total_bytes: u64, findings: Findings, ending: Option<Ending>) -> Result<(Excerpt, Window)> {
        let limit = self.settings.max_input_bytes;
        let is_within_limit = self.window.size() <= limit as u64;
        let ends = match self.settings.keep {
            keep if keep.chooses() && !is_within_limit => Ends::NONE,
            // A capture of the tail keeps some of the head too, so that `compose` can still ask it for both ends.
            Keep::Tail => ends::read(&self.window, limit, Keep::Ends)?.0,
            keep => ends::read(&self.window, limit, keep)?.0,
        };
        let text_bytes = ends.whole().map_or(self.window.size() + self.added_bytes, |whole| utf8_len(whole) as u64);
        let (raw_lines, ranking) = match self.length {
            Length::Short { raw_lines } if is_plain_count(&raw_lines) => (Vec::new(), None),
            Length::Short { raw_lines } => (raw_lines, None),
            Length::Long { ranker } => (Vec::new(), ranker.map(|ranker| ranker.finish(ending.as_ref())).transpose()?),
        };
        let (file, raw) = self.recorder.finish()?;
        let Findings { doubts, defused, redacted } = findings;
        let empty = Excerpt::new(self.settings, total_bytes);
        let mut excerpt = Excerpt {
            ends,
            raw_lines,
            text_bytes,
            is_within_limit,
            ending,
            defused,
            redacted,
            doubts,
            file,
            raw,
            ..empty
        };
        match ranking {
            Some(Ranking { ranked, not_json, mark_bytes }) => {
                excerpt.ranked = ranked.into();
                excerpt.text_bytes -= mark_bytes;
                excerpt.set_json_fault(not_json);
            }
            None => excerpt.check_whole_json()?,
        }
        Ok((excerpt, self.window))
    }
}

fn is_plain_count(numbers: &[u64]) -> bool {
    numbers.iter().copied().eq(1..=numbers.len() as u64)
}

fn without_nuls(text: &str) -> Cow<'_, str> {
    memchr::memchr(0, text.as_bytes()).map_or(text.into(), |_| text.replace('\0', "␀").into())
}

/// The bytes at one end of `window` that a cut to `max_bytes` looks at.
pub fn end_bytes(window: &Window, side: Side, max_bytes: usize) -> Result<Vec<u8>> {
    let bytes = window.bytes_at(side, window.size().min((max_bytes + READ_AHEAD) as u64) as usize)?;
    let is_torn = side == Side::Tail && (bytes.len() as u64) < window.size();
    Ok(if is_torn { without_torn_start(&bytes).to_vec() } else { bytes })
}
