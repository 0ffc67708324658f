//! Text and bytes that the host owns. They can be huge, so they are read a piece at a time.

use crate::error::Result;
use crate::measure::{self, is_high, is_low};
use std::borrow::Cow;
use std::ops::Range;

/// Units read at a time: few enough to stay in the processor's cache. It is no multiple of a page, because
/// some processors copy several times slower at certain distances between source and destination, and then
/// every piece would be at that same distance.
pub const PIECE: usize = 8000;

/// Bytes read at a time, which bounds the copy made of shared memory.
const BYTE_PIECE: usize = 256 * 1024;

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

/// Bytes that are meant to be UTF-8.
pub trait Bytes {
    /// How many there are.
    fn size(&self) -> usize;

    /// The bytes in `range`. They must be used before anything else is read from the host.
    fn read(&self, range: Range<usize>) -> Result<Cow<'_, [u8]>>;
}

impl Bytes for Vec<u8> {
    fn size(&self) -> usize {
        self.len()
    }

    fn read(&self, range: Range<usize>) -> Result<Cow<'_, [u8]>> {
        Ok(Cow::Borrowed(&self[range]))
    }
}

/// An output, or a chunk of one.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// A string.
    Text(&'a dyn Text),
    /// A byte array.
    Bytes(&'a dyn Bytes),
}

impl Source<'_> {
    /// The length in units or in bytes.
    pub fn items(self) -> usize {
        match self {
            Self::Text(text) => text.units(),
            Self::Bytes(bytes) => bytes.size(),
        }
    }
}

/// Turns a series of sources into bytes. Strings become UTF-8, even if a surrogate pair is split between two.
#[derive(Default)]
pub struct Encoder {
    waiting_high: Option<u16>,
}

impl Encoder {
    /// Passes the bytes of `source` to `sink`.
    pub fn write(&mut self, source: Source, sink: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let items = source.items();
        match source {
            Source::Bytes(bytes) => {
                for start in (0..items).step_by(BYTE_PIECE) {
                    self.finish(sink)?;
                    sink(&bytes.read(start..items.min(start + BYTE_PIECE))?)?;
                }
            }
            Source::Text(text) => {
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
    pub fn finish(&mut self, sink: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.waiting_high.take().map_or(Ok(()), |_| sink("\u{FFFD}".as_bytes()))
    }
}

/// The UTF-8 size of `text`.
pub fn utf8_len(text: &dyn Text) -> Result<usize> {
    match text.quick_utf8_len()? {
        Some(size) => Ok(size),
        None => utf8_len_before(text, text.units(), 0, &mut Vec::new()),
    }
}

/// The UTF-8 bytes that the first `end` units of `text` add to what follows them, which starts with `next`.
pub fn utf8_len_before(text: &dyn Text, mut end: usize, mut next: u16, buffer: &mut Vec<u16>) -> Result<usize> {
    let mut bytes = 0;
    while end > 0 {
        let start = end.saturating_sub(PIECE);
        text.read(start..end, buffer)?;
        bytes += measure::utf8_len(buffer);
        // Counted apart, the halves of a pair make six bytes in place of four.
        if is_high(buffer[end - start - 1]) && is_low(next) {
            bytes -= 2;
        }
        (end, next) = (start, buffer[0]);
    }
    Ok(bytes)
}
