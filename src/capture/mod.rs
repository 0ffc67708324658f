//! An output taken from a stream, in bounded memory: record it raw, decode it, and keep what a cut can reach.

mod adopt;
mod ends;
mod file;
mod keeper;
mod output;
mod whole;

use crate::ending::Ending;
use crate::error::Result;
use crate::excerpt::Excerpt;
use crate::options::{CaptureOptions, Settings};
use crate::spill::Spill;
use crate::stream::merge::Merger;
use crate::text::content::Encoder;
use crate::text::decode::Decoder;
use crate::text::window::Window;
use crate::text::{Content, Side};
use keeper::Keeper;

pub use adopt::not_kept;
#[cfg(feature = "node")]
pub use ends::peek;
pub use file::write_file;
pub use output::Output;

/// An open stream. Dropping it removes its partial file. After a write has failed it is of no more use.
pub struct Capture {
    encoder: Encoder,
    merger: Merger,
    /// The bytes received by [`Capture::write`].
    written_bytes: u64,
    had_bytes: bool,
    decoder: Decoder,
    keeper: Keeper,
    ending: Option<Ending>,
}

impl Capture {
    /// An open capture. It touches no file until it has more than `max_input_bytes`.
    pub fn new(options: &CaptureOptions) -> Result<Self> {
        let settings = Settings::of(options)?;
        let spill = options.spill_dir.as_ref().map(|folder| folder.new_spill()).transpose()?;
        Ok(Self::with(settings, spill))
    }

    fn with(settings: Settings, spill: Option<Spill>) -> Self {
        let redactor = settings.redactor();
        Self {
            encoder: Encoder::default(),
            merger: Merger::new(redactor.clone()),
            written_bytes: 0,
            had_bytes: false,
            decoder: Decoder::default(),
            keeper: Keeper::new(settings, spill, redactor),
            ending: None,
        }
    }

    /// Takes the next chunk.
    pub fn write(&mut self, chunk: Content) -> Result<()> {
        let is_bytes = matches!(chunk, Content::Bytes(_)) && chunk.items() > 0;
        if is_bytes {
            self.end_string()?;
        }
        self.had_bytes |= is_bytes;
        let Self { encoder, written_bytes, decoder, keeper, .. } = self;
        encoder.write(chunk, &mut |bytes| {
            *written_bytes += bytes.len() as u64;
            keeper.record(bytes)?;
            let keep = &mut |bytes: &[u8]| keeper.write(bytes);
            if is_bytes { decoder.write(bytes, keep) } else { decoder.write_text(bytes, keep) }
        })
    }

    /// Passes on a surrogate at the end of the last string, whose other half will now never come.
    fn end_string(&mut self) -> Result<()> {
        let Self { encoder, written_bytes, decoder, keeper, .. } = self;
        encoder.finish(&mut |bytes| {
            *written_bytes += bytes.len() as u64;
            keeper.record(bytes)?;
            decoder.write_text(bytes, &mut |bytes| keeper.write(bytes))
        })
    }

    /// Takes the next chunk of one of several streams, whose lines are interleaved. `None` ends that stream.
    /// A capture is fed either through this or through [`Capture::write`].
    pub fn merge(&mut self, stream: usize, chunk: Option<Content>) -> Result<()> {
        self.had_bytes |= matches!(chunk, Some(Content::Bytes(_)));
        let sink = &mut |bytes: &[u8]| self.keeper.record(bytes).and_then(|()| self.keeper.write(bytes));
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
        self.keeper.limit()
    }

    /// Up to `max_bytes` from one end of the text so far, with the line that is still being drawn. Nothing changes.
    pub fn peek(&self, side: Side, max_bytes: usize) -> Result<Vec<u16>> {
        self.keeper.peek(side, max_bytes.min(self.limit()))
    }

    /// Notes how the process ended that wrote the stream.
    pub fn set_ending(&mut self, ending: Ending) -> Result<()> {
        ending.check()?;
        self.ending = Some(ending);
        Ok(())
    }

    /// Ends the stream. `is_incomplete` says that its producer stopped early.
    pub fn end(self, is_incomplete: bool) -> Result<Excerpt> {
        Ok(self.end_with_window(is_incomplete)?.0)
    }

    /// The same, with the bytes of its head and its tail, for a caller that will go on reading them.
    #[cfg(feature = "node")]
    pub(crate) fn end_with_ends(self, is_incomplete: bool) -> Result<(Excerpt, [Vec<u8>; 2])> {
        let (excerpt, window) = self.end_with_window(is_incomplete)?;
        let end_bytes = keeper::end_bytes;
        let ends = [end_bytes(&window, Side::Head, excerpt.limit())?, end_bytes(&window, Side::Tail, excerpt.limit())?];
        Ok((excerpt, ends))
    }

    fn end_with_window(mut self, is_incomplete: bool) -> Result<(Excerpt, Window)> {
        self.end_string()?;
        let Self { mut merger, written_bytes, had_bytes, mut decoder, mut keeper, ending, .. } = self;
        merger.finish(&mut |bytes| keeper.record(bytes).and_then(|()| keeper.write(bytes)))?;
        decoder.flush(&mut |bytes| keeper.write(bytes))?;
        keeper.count_decoded_nuls(decoder.nuls + merger.nuls);
        let (excerpt, window) = keeper.finish(written_bytes + merger.total_bytes, had_bytes, ending)?;
        let is_incomplete = is_incomplete || excerpt.ending.as_ref().is_some_and(Ending::is_early);
        Ok((Excerpt { is_incomplete, redacted: excerpt.redacted + merger.redacted, ..excerpt }, window))
    }
}
