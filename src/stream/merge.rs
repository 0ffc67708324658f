//! Joins several streams into one, a whole line at a time.
//!
//! Secrets are searched for in the joined stream. So with `redact`, one stream's text is never put inside another's secret.

use super::redact::Redactor;
use crate::error::Result;
use crate::text::Content;
use crate::text::content::{Encoder, Sink};
use crate::text::convert::without_torn_end;
use crate::text::decode::Decoder;
use anstyle_parse::state::{State, state_change};

/// The most bytes of an unfinished line, or of an unfinished secret, that one stream holds back.
const MAX_HELD: usize = 64 * 1024;

const ESCAPE: u8 = 0x1B;

/// Interleaves the lines of its streams in the order in which they end.
#[derive(Default)]
pub struct Merger {
    feeds: Vec<Feed>,
    /// The stream whose line was passed on without its end, because it was too long or had none.
    unfinished: Option<usize>,
    /// The bytes received from all of them.
    pub total_bytes: u64,
    /// The [`Decoder::nuls`] of those that have ended.
    pub nuls: u64,
    redactor: Option<Redactor>,
    /// The secrets that were replaced here, because their stream stopped in one.
    pub redacted: u64,
}

/// One of the streams, with the line that it has not finished.
#[derive(Default)]
struct Feed {
    encoder: Encoder,
    decoder: Decoder,
    held: Vec<u8>,
}

impl Merger {
    pub fn new(redactor: Option<Redactor>) -> Self {
        Self { redactor, ..Default::default() }
    }

    /// Takes a chunk of the stream numbered `index`.
    pub fn write(&mut self, index: usize, chunk: Content, sink: Sink) -> Result<()> {
        self.feeds.resize_with(self.feeds.len().max(index + 1), Feed::default);
        let Feed { encoder, decoder, held } = &mut self.feeds[index];
        let mut pass = |bytes: &[u8]| pass_on(&mut self.unfinished, index, bytes, sink);
        let mut hold = |bytes: &[u8]| {
            held.extend(bytes);
            if let Some(last) = memchr::memrchr(b'\n', bytes) {
                let lines = finished_lines(&held[..=held.len() - bytes.len() + last], self.redactor.as_ref());
                pass(&held[..lines])?;
                held.drain(..lines);
            }
            if held.len() > MAX_HELD {
                // A secret near the end may not show as one yet.
                let cut = self.redactor.as_ref().map(|redactor| redactor.safe_cut(held, held.len() - MAX_HELD / 4));
                let whole =
                    whole_part(&held[..cut.filter(|cut| held.len() - cut < MAX_HELD / 2).unwrap_or(held.len())]);
                pass(&held[..whole])?;
                held.drain(..whole);
            }
            Ok(())
        };
        encoder.write(chunk, &mut |bytes| {
            self.total_bytes += bytes.len() as u64;
            match chunk {
                Content::Text(_) => decoder.write_text(bytes, &mut hold),
                Content::Bytes(_) => decoder.write(bytes, &mut hold),
            }
        })
    }

    /// Ends the stream numbered `index`, and with it any line that it left unfinished.
    pub fn end(&mut self, index: usize, sink: Sink) -> Result<()> {
        let Some(Feed { mut encoder, mut decoder, mut held }) = self.feeds.get_mut(index).map(std::mem::take) else {
            return Ok(());
        };
        let mut hold = |bytes: &[u8]| {
            held.extend(bytes);
            Ok(())
        };
        decoder.flush(&mut hold)?;
        self.nuls += decoder.nuls;
        encoder.finish(&mut |bytes| {
            self.total_bytes += bytes.len() as u64;
            hold(bytes)
        })?;
        // Once other text follows it, nothing shows that the stream stopped here.
        if let Some((text, count)) = self.redactor.as_ref().and_then(|redactor| redactor.redact_torn(&held)) {
            (held, self.redacted) = (text.into_bytes(), self.redacted + count);
        }
        pass_on(&mut self.unfinished, index, &held, sink)
    }

    /// Ends every stream that is still open.
    pub fn finish(&mut self, sink: Sink) -> Result<()> {
        (0..self.feeds.len()).try_for_each(|index| self.end(index, sink))
    }
}

/// Passes on `bytes` of the stream numbered `index`, after a line break if another stream stopped within a line.
fn pass_on(unfinished: &mut Option<usize>, index: usize, bytes: &[u8], sink: Sink) -> Result<()> {
    let Some(&last) = bytes.last() else { return Ok(()) };
    if unfinished.is_some_and(|other| other != index) {
        sink(b"\n")?;
    }
    *unfinished = (last != b'\n').then_some(index);
    sink(bytes)
}

/// The size of those `lines` that come before any secret that the next line may continue.
fn finished_lines(lines: &[u8], redactor: Option<&Redactor>) -> usize {
    match redactor.and_then(|redactor| redactor.unfinished_in(lines)) {
        Some(secret) => memchr::memrchr(b'\n', &lines[..secret]).map_or(0, |last| last + 1),
        None => lines.len(),
    }
}

/// How much of an overlong line can go without splitting a character or an escape sequence.
/// A sequence that is itself half as long as a line may be cannot be waited for.
fn whole_part(line: &[u8]) -> usize {
    let (mut state, mut start) = (State::Ground, 0);
    let first_escape = memchr::memchr(ESCAPE, line).unwrap_or(line.len());
    for (at, &byte) in line.iter().enumerate().skip(first_escape).filter(|(_, byte)| byte.is_ascii()) {
        if state == State::Ground {
            start = at;
        }
        state = Some(state_change(state, byte).0).filter(|&next| next != State::Anywhere).unwrap_or(state);
    }
    if state != State::Ground && line.len() - start < MAX_HELD / 2 { start } else { without_torn_end(line).len() }
}
