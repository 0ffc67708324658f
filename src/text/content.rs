//! Text and bytes that the host owns. They can be huge, so they are read a piece at a time.

use super::count::{is_high, is_low, utf8_len};
use crate::error::{Result, reserve};
use std::ops::Range;

/// Units read at a time: few enough to stay in the processor's cache. It is no multiple of a page, because
/// some processors copy several times slower at certain distances between source and destination, and then
/// every piece would be at that same distance.
pub const PIECE: usize = 8000;

/// Bytes read at a time: as many as a pipe gives at once.
const BYTE_PIECE: usize = 64 * 1024;

/// Takes the next bytes of a stream.
pub type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// A string of UTF-16 code units, well-formed or not.
pub trait Text {
    /// The length in units.
    fn units(&self) -> usize;

    /// Replaces the content of `into` with the units in `range`.
    fn read(&self, range: Range<usize>, into: &mut Vec<u16>) -> Result<()>;

    /// The UTF-8 size, if the host can count it faster than it can hand the units over.
    fn quick_utf8_len(&self) -> Result<Option<usize>> {
        Ok(None)
    }
}

impl Text for Vec<u16> {
    fn units(&self) -> usize {
        self.len()
    }

    fn read(&self, range: Range<usize>, into: &mut Vec<u16>) -> Result<()> {
        self[range].clone_into(into);
        Ok(())
    }
}

/// Bytes that are meant to be text. They are always copied out, so the host may run any code between two reads.
pub trait Bytes {
    /// How many there are.
    fn size(&self) -> u64;

    /// Replaces the content of `into` with `len` bytes from `start`.
    fn read(&self, start: u64, len: usize, into: &mut Vec<u8>) -> Result<()>;
}

impl Bytes for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read(&self, start: u64, len: usize, into: &mut Vec<u8>) -> Result<()> {
        into.clear();
        reserve(into, len)?;
        into.extend(&self[start as usize..][..len]);
        Ok(())
    }
}

/// An output, or a chunk of one.
#[derive(Clone, Copy)]
pub enum Content<'a> {
    /// A string.
    Text(&'a dyn Text),
    /// A byte array.
    Bytes(&'a dyn Bytes),
}

impl Content<'_> {
    /// The length in units or in bytes.
    pub(crate) fn items(self) -> u64 {
        match self {
            Self::Text(text) => text.units() as u64,
            Self::Bytes(bytes) => bytes.size(),
        }
    }

    /// The size as received: the bytes, or the UTF-8 size of the string.
    pub(crate) fn total_bytes(self) -> Result<u64> {
        let Self::Text(text) = self else { return Ok(self.items()) };
        let size = match text.quick_utf8_len()? {
            Some(size) => size,
            None => utf8_len_before(text, text.units(), None, &mut Vec::new())?,
        };
        Ok(size as u64)
    }
}

/// Turns a series of sources into bytes. Strings become UTF-8, even if a surrogate pair is split between two.
#[derive(Default)]
pub struct Encoder {
    waiting_high: Option<u16>,
}

impl Encoder {
    /// Passes the bytes of `content` to `sink`.
    pub fn write(&mut self, content: Content, sink: Sink) -> Result<()> {
        match content {
            Content::Bytes(bytes) => {
                let mut piece = Vec::new();
                for start in (0..bytes.size()).step_by(BYTE_PIECE) {
                    self.finish(sink)?;
                    bytes.read(start, (bytes.size() - start).min(BYTE_PIECE as u64) as usize, &mut piece)?;
                    sink(&piece)?;
                }
            }
            Content::Text(text) => {
                let items = text.units();
                let (mut units, mut utf8) = (Vec::new(), vec![0; 3 * (items.min(PIECE) + 1)]);
                for start in (0..items).step_by(PIECE) {
                    text.read(start..items.min(start + PIECE), &mut units)?;
                    units.splice(..0, self.waiting_high.take());
                    self.waiting_high = units.pop_if(|unit| is_high(*unit));
                    let written = encoding_rs::mem::convert_utf16_to_utf8(&units, &mut utf8);
                    sink(&utf8[..written])?;
                }
            }
        }
        Ok(())
    }

    /// Passes on a last surrogate whose other half never came.
    pub fn finish(&mut self, sink: Sink) -> Result<()> {
        self.waiting_high.take().map_or(Ok(()), |_| sink("\u{FFFD}".as_bytes()))
    }
}

/// The UTF-8 size of the first `end` units of `text`, which are read through `buffer`.
///
/// If the caller has counted the rest of the text by itself, `next` is the first unit of that rest. A surrogate
/// pair that `end` splits is then counted so that the two sizes add up to the true one.
pub fn utf8_len_before(text: &dyn Text, mut end: usize, mut next: Option<u16>, buffer: &mut Vec<u16>) -> Result<usize> {
    let mut bytes = 0;
    while end > 0 {
        let start = end.saturating_sub(PIECE);
        text.read(start..end, buffer)?;
        bytes += utf8_len(buffer);
        // Counted apart, the halves of a pair make six bytes in place of four.
        if is_high(buffer[end - start - 1]) && next.is_some_and(is_low) {
            bytes -= 2;
        }
        (end, next) = (start, Some(buffer[0]));
    }
    Ok(bytes)
}
