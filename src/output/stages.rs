//! What a stream goes through before any of it is kept: validation, then cleaning and defusing if those were asked for.

use super::defuse::Defuser;
use super::doubt::{Doubt, SAMPLE};
use super::options::Settings;
use super::terminal::{Settled, Terminal};
use crate::error::Result;
use crate::text::decode::Validator;

/// Text taken at a time. It bounds the finished text that waits to be passed on.
const PIECE: usize = 16 * 1024;

/// Takes finished text, and the raw numbers of the lines that start in it. With no cleaning there are none.
pub type TextSink<'a> = &'a mut dyn FnMut(&str, &[u64]) -> Result<()>;

/// The steps that need well-formed text. Their result does not depend on how the stream is split.
#[derive(Clone)]
pub struct Stages {
    validator: Validator,
    /// The first bytes of the stream.
    sample: Vec<u8>,
    terminal: Option<Terminal>,
    defuser: Option<Defuser>,
}

impl Stages {
    pub fn new(settings: &Settings) -> Self {
        let terminal = settings.clean.then(|| Terminal::new(settings.columns));
        Self {
            validator: Validator::default(),
            sample: Vec::new(),
            terminal,
            defuser: settings.defuse.as_deref().map(Defuser::new),
        }
    }

    /// Takes bytes that should be UTF-8, and passes on the text that can no longer change.
    pub fn write(&mut self, bytes: &[u8], sink: TextSink) -> Result<()> {
        self.sample.extend(bytes.iter().take(SAMPLE - self.sample.len()));
        bytes.chunks(PIECE).try_for_each(|piece| self.pass(piece, false, sink))
    }

    /// Passes on all that is left, at the end of the stream.
    pub fn finish(&mut self, sink: TextSink) -> Result<()> {
        self.pass(&[], true, sink)
    }

    /// Passes on all that is left but the start of a character, as a reader of an open stream should see it.
    pub fn preview(mut self, sink: TextSink) -> Result<()> {
        self.validator = Validator::default();
        self.finish(sink)
    }

    fn pass(&mut self, bytes: &[u8], is_last: bool, sink: TextSink) -> Result<()> {
        let Self { validator, terminal, defuser, .. } = self;
        let mut sink = |text: &str, raw_lines: &[u64]| match defuser {
            Some(defuser) => sink(&defuser.write(text, is_last), raw_lines),
            None => sink(text, raw_lines),
        };
        validator.write(bytes, is_last, |text| {
            let Some(terminal) = terminal else { return sink(text, &[]) };
            let Settled { text, raw_lines, .. } = terminal.write(text, is_last);
            sink(text, raw_lines)?;
            text.clear();
            raw_lines.clear();
            Ok(())
        })
    }

    /// The changes that defusing has made.
    pub fn defused(&self) -> u64 {
        self.defuser.as_ref().map_or(0, Defuser::changes)
    }

    /// What is in doubt about the stream so far. The encoding of one that held only strings is not.
    pub fn doubts(&self, had_bytes: bool) -> Vec<Doubt> {
        let encoding = Doubt::of_encoding(&self.sample, !self.validator.has_replaced).filter(|_| had_bytes);
        let is_redrawn = self.terminal.as_ref().is_some_and(Terminal::has_only_carriage_returns);
        encoding.into_iter().chain(is_redrawn.then_some(Doubt::OnlyCarriageReturns)).collect()
    }
}
