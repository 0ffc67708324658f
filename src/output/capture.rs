//! An output taken from a stream, in bounded memory: record it raw, decode it, and keep what a cut can reach.

use super::doubt::{Doubt, SAMPLE};
use super::ends::{self, ByteEnds, MARGIN};
use super::excerpt::Excerpt;
use super::merge::Merger;
use super::options::{CaptureOptions, Keep, Settings};
use super::record::Recorder;
use super::spill::Spill;
use super::stages::Stages;
use super::window::Window;
use crate::error::Result;
use crate::text::convert::{without_torn_end, without_torn_start};
use crate::text::decode::Decoder;
use crate::text::source::Encoder;
use crate::text::{Side, Source};

/// An open stream. Dropping it removes its partial file. After a write has failed it is of no more use.
pub struct Capture {
    encoder: Encoder,
    merger: Merger,
    /// The bytes received by [`Capture::write`].
    written_bytes: u64,
    had_bytes: bool,
    recorder: Recorder,
    decoder: Decoder,
    keeper: Keeper,
}

/// Takes decoded bytes, and keeps what a cut can reach.
struct Keeper {
    settings: Settings,
    /// Without any, the bytes are kept as they are, and only those at the ends are ever looked at.
    stages: Option<Stages>,
    window: Window,
    /// Each NUL that has been through `stages`. It will take two more bytes, as `␀`.
    nuls: u64,
}

impl Keeper {
    fn write(&mut self, bytes: &[u8], is_last: bool) -> Result<()> {
        let Some(stages) = &mut self.stages else { return self.window.push(bytes) };
        let mut keep = |text: &[u8]| {
            self.nuls += memchr::memchr_iter(0, text).count() as u64;
            self.window.push(text)
        };
        if is_last { stages.finish(&mut keep) } else { stages.write(bytes, &mut keep) }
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

impl Capture {
    /// An open capture. It touches no file until it has more than `max_input_bytes`.
    pub fn new(options: &CaptureOptions) -> Result<Self> {
        let settings = Settings::default().with(options)?;
        let spill = options.spill_dir.as_ref().map(|folder| folder.new_spill()).transpose()?;
        Ok(Self::with(settings, spill))
    }

    pub(super) fn with(settings: Settings, spill: Option<Spill>) -> Self {
        let recorder = Recorder::new(&settings, spill);
        let stages = settings.needs_every_byte().then(|| Stages::new(&settings));
        let keeper = Keeper { window: Window::new(settings.max_input_bytes + MARGIN), settings, stages, nuls: 0 };
        let (encoder, merger, decoder) = Default::default();
        Self { encoder, merger, written_bytes: 0, had_bytes: false, recorder, decoder, keeper }
    }

    /// Takes the next chunk.
    pub fn write(&mut self, chunk: Source) -> Result<()> {
        let is_bytes = matches!(chunk, Source::Bytes(_)) && chunk.items() > 0;
        if is_bytes {
            self.end_string()?;
        }
        self.had_bytes |= is_bytes;
        let Self { encoder, written_bytes, recorder, decoder, keeper, .. } = self;
        encoder.write(chunk, &mut |bytes| {
            *written_bytes += bytes.len() as u64;
            recorder.write(bytes)?;
            let keep = &mut |bytes: &[u8]| keeper.write(bytes, false);
            if is_bytes { decoder.write(bytes, keep) } else { decoder.write_text(bytes, keep) }
        })
    }

    /// Passes on a surrogate at the end of the last string, whose other half will now never come.
    fn end_string(&mut self) -> Result<()> {
        let Self { encoder, written_bytes, recorder, decoder, keeper, .. } = self;
        encoder.finish(&mut |bytes| {
            *written_bytes += bytes.len() as u64;
            recorder.write(bytes)?;
            decoder.write_text(bytes, &mut |bytes| keeper.write(bytes, false))
        })
    }

    /// Takes the next chunk of one of several streams, whose lines are interleaved. `None` ends that stream.
    /// A capture is fed either through this or through [`Capture::write`].
    pub fn merge(&mut self, stream: usize, chunk: Option<Source>) -> Result<()> {
        self.had_bytes |= matches!(chunk, Some(Source::Bytes(_)));
        let sink = &mut |bytes: &[u8]| self.recorder.write(bytes).and_then(|()| self.keeper.write(bytes, false));
        match chunk {
            Some(chunk) => self.merger.write(stream, chunk, sink),
            None => self.merger.end(stream, sink),
        }
    }

    /// The bytes received so far.
    pub fn total_bytes(&self) -> u64 {
        self.written_bytes + self.merger.total_bytes
    }

    /// Its `max_input_bytes`, which is also the most that can be read back from either end.
    pub fn limit(&self) -> usize {
        self.keeper.settings.max_input_bytes
    }

    /// Up to `max_bytes` from one end of the text so far, with the line that is still being drawn. Nothing changes.
    pub fn peek(&self, side: Side, max_bytes: usize) -> Result<Vec<u16>> {
        let max_bytes = max_bytes.min(self.limit());
        let mut window = self.keeper.window.narrowed(max_bytes + MARGIN)?;
        if let Some(stages) = &self.keeper.stages {
            stages.clone().preview(&mut |text| window.push(text))?;
        }
        let bytes = end_bytes(&window, side, max_bytes)?;
        // The rest of the last character may be in the next chunk.
        ends::peek(&without_torn_end(&bytes).to_vec(), side, max_bytes)
    }

    /// Ends the stream. `is_incomplete` says that its producer stopped early.
    pub fn end(self, is_incomplete: bool) -> Result<Excerpt> {
        Ok(self.end_with_window(is_incomplete)?.0)
    }

    /// The same, with the bytes of its head and its tail, for a caller that will go on reading them.
    #[cfg(feature = "node")]
    pub(crate) fn end_with_ends(self, is_incomplete: bool) -> Result<(Excerpt, [Vec<u8>; 2])> {
        let (excerpt, window) = self.end_with_window(is_incomplete)?;
        let ends = [end_bytes(&window, Side::Head, excerpt.limit())?, end_bytes(&window, Side::Tail, excerpt.limit())?];
        Ok((excerpt, ends))
    }

    fn end_with_window(mut self, is_incomplete: bool) -> Result<(Excerpt, Window)> {
        self.end_string()?;
        let Self { mut merger, written_bytes, had_bytes, mut recorder, mut decoder, mut keeper, .. } = self;
        merger.finish(&mut |bytes| recorder.write(bytes).and_then(|()| keeper.write(bytes, false)))?;
        decoder.flush(&mut |bytes| keeper.write(bytes, false))?;
        keeper.write(&[], true)?;

        let doubts = keeper.doubts(had_bytes)?;
        let Keeper { settings, window, nuls, .. } = keeper;
        // A capture of the tail keeps some of the head too, so that `compose` can still ask it for both ends.
        let keep = if settings.keep == Keep::Tail { Keep::Ends } else { settings.keep };
        let (spans, _) = ends::spans(&window, settings.max_input_bytes, keep)?;
        let mut excerpt = Excerpt {
            text_bytes: window.size() + 2 * nuls,
            is_within_limit: window.size() <= settings.max_input_bytes as u64,
            is_incomplete,
            doubts,
            ..Excerpt::new(settings, written_bytes + merger.total_bytes)
        };
        excerpt.set_spans(spans);
        recorder.finish(&mut excerpt)?;
        Ok((excerpt, window))
    }
}

/// The bytes at one end of `window` that a cut to `max_bytes` looks at.
fn end_bytes(window: &Window, side: Side, max_bytes: usize) -> Result<Vec<u8>> {
    let bytes = window.bytes_at(side, window.size().min((max_bytes + MARGIN) as u64) as usize)?;
    let is_torn = side == Side::Tail && (bytes.len() as u64) < window.size();
    Ok(if is_torn { without_torn_start(&bytes).to_vec() } else { bytes })
}
