//! From the bytes of a stream to its finished text: validation, and then each [`Stage`] that was asked for, in turn.

pub mod defuse;
pub mod doubt;
pub mod merge;
pub mod redact;
pub mod terminal;

use crate::error::Result;
use crate::text::decode::Validator;
use doubt::{Doubt, SAMPLE};

/// Text taken at a time. It bounds the finished text that waits to be passed on.
const PIECE: usize = 16 * 1024;

/// Some text on its way through the stages.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub text: &'a str,
    /// The raw numbers of the lines that start in it. It is empty unless a stage has moved lines.
    pub raw_lines: &'a [u64],
    /// Whether the stream ends with it.
    pub is_last: bool,
}

/// Takes the next passage.
pub type Next<'a> = &'a mut dyn FnMut(Passage) -> Result<()>;

/// What the stages have to say about a stream.
#[derive(Default)]
pub struct Findings {
    pub doubts: Vec<Doubt>,
    /// The changes that defusing made.
    pub defused: u64,
    /// The secrets that were replaced.
    pub redacted: u64,
}

/// One step that changes well-formed text. Its result must not depend on how the stream is split.
pub trait Stage {
    /// Takes a passage, and gives `next` one passage with the text that can no longer change.
    fn pass(&mut self, passage: Passage, next: Next) -> Result<()>;

    /// Adds what it has found so far.
    fn report(&self, findings: &mut Findings);

    /// A copy, which can be run to its end to preview an open stream.
    fn copy(&self) -> Box<dyn Stage>;
}

/// The stages of one stream, behind the validation of its bytes.
pub struct Pipeline {
    validator: Validator,
    /// The first bytes of the stream.
    sample: Vec<u8>,
    stages: Vec<Box<dyn Stage>>,
}

impl Pipeline {
    pub fn new(stages: Vec<Box<dyn Stage>>) -> Self {
        Self { validator: Validator::default(), sample: Vec::new(), stages }
    }

    /// Takes bytes that should be UTF-8, and passes on the text that can no longer change.
    pub fn write(&mut self, bytes: &[u8], next: Next) -> Result<()> {
        self.sample.extend(bytes.iter().take(SAMPLE - self.sample.len()));
        bytes.chunks(PIECE).try_for_each(|piece| self.pass(piece, false, next))
    }

    /// Passes on all that is left, at the end of the stream.
    pub fn finish(&mut self, next: Next) -> Result<()> {
        self.pass(&[], true, next)
    }

    /// Passes on all that is left but the start of a character, as a reader of an open stream should see it.
    pub fn preview(&self, next: Next) -> Result<()> {
        Self::new(self.stages.iter().map(|stage| stage.copy()).collect()).finish(next)
    }

    fn pass(&mut self, bytes: &[u8], is_last: bool, next: Next) -> Result<()> {
        let stages = &mut self.stages;
        self.validator.write(bytes, is_last, |text| through(stages, Passage { text, raw_lines: &[], is_last }, next))
    }

    /// What has been found so far. The encoding of a stream that held only strings is never in doubt.
    pub fn findings(&self, had_bytes: bool) -> Findings {
        let mut findings = Findings::default();
        findings.doubts.extend(Doubt::of_encoding(&self.sample, !self.validator.has_replaced).filter(|_| had_bytes));
        self.stages.iter().for_each(|stage| stage.report(&mut findings));
        findings
    }
}

fn through(stages: &mut [Box<dyn Stage>], passage: Passage, next: Next) -> Result<()> {
    match stages {
        [] => next(passage),
        [first, rest @ ..] => first.pass(passage, &mut |passage| through(rest, passage, next)),
    }
}

#[cfg(test)]
mod tests {
    use super::{defuse::Defuser, terminal::Terminal, *};

    #[test]
    fn each_stage_reads_what_the_one_before_it_wrote() {
        let mut pipeline = Pipeline::new(vec![Box::new(Terminal::new(None)), Box::new(Defuser::new(&[]))]);
        let (mut text, mut raw_lines) = (String::new(), Vec::new());
        let mut keep = |passage: Passage| {
            text += passage.text;
            raw_lines.extend(passage.raw_lines);
            Ok(())
        };
        pipeline
            .write(b"[INxx\x08\x08ST]\xFF\nend", &mut keep)
            .and_then(|()| pipeline.finish(&mut keep))
            .expect("memory");
        assert_eq!((&text[..], raw_lines), ("[ INST]\u{FFFD}\nend", vec![1, 2]));
        let findings = pipeline.findings(true);
        assert_eq!((findings.defused, findings.doubts), (1, vec![Doubt::NotUtf8]));
    }
}
