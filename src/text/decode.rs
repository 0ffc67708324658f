//! From the bytes of a stream to well-formed UTF-8, in two steps, since a plain capture needs only the first.
//!
//! `encoding_rs` has streaming decoders, but they bring the tables of every legacy encoding into the binary.

use super::content::Sink;
use super::convert::{to_utf8, without_torn_end};
use super::count::is_high;
use crate::error::Result;

/// The most bytes that a byte order mark has.
pub const MAX_MARK: usize = 3;

/// What a byte order mark says of the bytes after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16 { is_big_endian: bool },
}

const BYTE_ORDER_MARKS: [(&[u8], Encoding); 3] = [
    (b"\xEF\xBB\xBF", Encoding::Utf8),
    (b"\xFF\xFE", Encoding::Utf16 { is_big_endian: false }),
    (b"\xFE\xFF", Encoding::Utf16 { is_big_endian: true }),
];

/// The encoding of a stream that begins with `start`, and the length of its byte order mark.
pub fn sniff(start: &[u8]) -> (Encoding, usize) {
    let found = BYTE_ORDER_MARKS.iter().find(|(mark, _)| start.starts_with(mark));
    found.map_or((Encoding::Utf8, 0), |&(mark, encoding)| (encoding, mark.len()))
}

/// Drops a leading byte order mark, and turns UTF-16 into UTF-8. Other bytes pass as they are.
#[derive(Clone, Default)]
pub struct Decoder {
    /// `None` until enough has come to tell.
    encoding: Option<Encoding>,
    /// The start of a mark or of a UTF-16 character.
    waiting: Vec<u8>,
    /// The NULs in the text that it has made from UTF-16.
    pub nuls: u64,
}

impl Decoder {
    /// Takes bytes of the stream.
    pub fn write(&mut self, mut bytes: &[u8], sink: Sink) -> Result<()> {
        while self.encoding.is_none() {
            let Some((&byte, rest)) = bytes.split_first() else { return Ok(()) };
            self.waiting.push(byte);
            bytes = rest;
            if let (encoding, 1..) = sniff(&self.waiting) {
                self.encoding = Some(encoding);
                self.waiting.clear();
            } else if !BYTE_ORDER_MARKS.iter().any(|(mark, _)| mark.starts_with(&self.waiting)) {
                self.flush(sink)?;
            }
        }
        let Some(Encoding::Utf16 { is_big_endian }) = self.encoding else { return sink(bytes) };
        self.waiting.extend(bytes);
        let unit = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let mut units: Vec<u16> = self.waiting.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        units.pop_if(|last| is_high(*last));
        self.waiting.drain(..2 * units.len());
        self.nuls += units.iter().filter(|&&unit| unit == 0).count() as u64;
        sink(to_utf8(&units).as_bytes())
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
        let waiting = std::mem::take(&mut self.waiting);
        match self.encoding.get_or_insert(Encoding::Utf8) {
            _ if waiting.is_empty() => Ok(()),
            Encoding::Utf8 => sink(&waiting),
            Encoding::Utf16 { .. } => sink("\u{FFFD}".as_bytes()),
        }
    }
}

/// Replaces ill-formed UTF-8 with U+FFFD, as `TextDecoder` does, wherever the stream is split.
#[derive(Clone, Default)]
pub struct Validator {
    /// The start of a character whose other bytes have not come yet.
    waiting: Vec<u8>,
    /// Whether anything has been replaced.
    pub has_replaced: bool,
}

impl Validator {
    /// Passes on the text that `bytes` complete. With `is_last`, nothing is left waiting.
    pub fn write<T>(&mut self, bytes: &[u8], is_last: bool, sink: impl FnOnce(&str) -> T) -> T {
        let joined;
        let bytes = if self.waiting.is_empty() {
            bytes
        } else {
            joined = [&self.waiting, bytes].concat();
            &joined
        };
        let complete = if is_last { bytes } else { without_torn_end(bytes) };
        bytes[complete.len()..].clone_into(&mut self.waiting);
        match simdutf8::basic::from_utf8(complete) {
            Ok(text) => sink(text),
            Err(_) => {
                self.has_replaced = true;
                sink(&String::from_utf8_lossy(complete))
            }
        }
    }
}
