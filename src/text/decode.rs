//! From the bytes of a stream to well-formed UTF-8, in two steps, since a plain capture needs only the first.

use super::content::Sink;
use crate::error::Result;
use encoding_rs::{Encoding, UTF_8};

/// The most bytes that a byte order mark has.
pub const MAX_MARK: usize = 3;

/// The encoding of a stream that begins with `start`, and the length of its byte order mark.
pub fn sniff(start: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(start).unwrap_or((UTF_8, 0))
}

/// Decodes `bytes` into `text`, in the place of what that had. Returns whether any of them were ill-formed.
fn decode(decoder: &mut encoding_rs::Decoder, bytes: &[u8], is_last: bool, text: &mut String) -> bool {
    text.clear();
    text.reserve(decoder.max_utf8_buffer_length(bytes.len()).expect("a stream comes in small pieces"));
    let (_, _, had_errors) = decoder.decode_to_string(bytes, text, is_last);
    had_errors
}

enum State {
    /// These bytes may be the start of a byte order mark.
    AtStart(Vec<u8>),
    Utf8,
    Utf16(&'static Encoding, encoding_rs::Decoder),
}

/// Drops a leading byte order mark, and turns UTF-16 into UTF-8. Other bytes pass as they are.
pub struct Decoder {
    state: State,
    /// The NULs in the text that it has made from UTF-16.
    pub nuls: u64,
}

impl Default for Decoder {
    fn default() -> Self {
        Self { state: State::AtStart(Vec::new()), nuls: 0 }
    }
}

impl Decoder {
    /// Takes bytes of the stream.
    pub fn write(&mut self, bytes: &[u8], sink: Sink) -> Result<()> {
        let State::AtStart(start) = &mut self.state else { return self.pass(bytes, false, sink) };
        let (first, rest) = bytes.split_at(bytes.len().min(MAX_MARK - start.len()));
        start.extend(first);
        if matches!(start[..], [] | [0xFE | 0xFF | 0xEF] | [0xEF, 0xBB]) {
            return Ok(());
        }
        self.leave_start(sink)?;
        self.pass(rest, false, sink)
    }

    /// Takes UTF-8 that is already decoded. In a string, a leading U+FEFF is text and not a mark.
    pub fn write_text(&mut self, text: &[u8], sink: Sink) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        self.flush(sink)?;
        sink(text)
    }

    /// Passes on what was waiting for bytes that will not come.
    pub fn flush(&mut self, sink: Sink) -> Result<()> {
        self.leave_start(sink)?;
        self.pass(&[], true, sink)?;
        if let State::Utf16(encoding, decoder) = &mut self.state {
            *decoder = encoding.new_decoder_without_bom_handling();
        }
        Ok(())
    }

    fn leave_start(&mut self, sink: Sink) -> Result<()> {
        let State::AtStart(start) = &mut self.state else { return Ok(()) };
        let start = std::mem::take(start);
        let (encoding, mark_len) = sniff(&start);
        self.state = match encoding == UTF_8 {
            true => State::Utf8,
            false => State::Utf16(encoding, encoding.new_decoder_without_bom_handling()),
        };
        self.pass(&start[mark_len..], false, sink)
    }

    fn pass(&mut self, bytes: &[u8], is_last: bool, sink: Sink) -> Result<()> {
        let State::Utf16(_, decoder) = &mut self.state else {
            return if bytes.is_empty() { Ok(()) } else { sink(bytes) };
        };
        let mut text = String::new();
        decode(decoder, bytes, is_last, &mut text);
        self.nuls += text.matches('\0').count() as u64;
        sink(text.as_bytes())
    }
}

/// Replaces ill-formed UTF-8 with U+FFFD, as `TextDecoder` does, wherever the stream is split.
pub struct Validator {
    decoder: encoding_rs::Decoder,
    text: String,
    /// Whether anything has been replaced.
    pub has_replaced: bool,
}

impl Default for Validator {
    fn default() -> Self {
        Self { decoder: UTF_8.new_decoder_without_bom_handling(), text: String::new(), has_replaced: false }
    }
}

impl Validator {
    /// The text that `bytes` complete. With `is_last`, nothing is left waiting.
    pub fn write(&mut self, bytes: &[u8], is_last: bool) -> &str {
        self.has_replaced |= decode(&mut self.decoder, bytes, is_last, &mut self.text);
        &self.text
    }
}
