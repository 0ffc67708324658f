//! Text that the host owns. It can be huge, so it is read a piece at a time.

use crate::error::Result;
use crate::measure::{self, is_high, is_low};
use std::ops::Range;

/// Units read at a time: few enough to stay in the processor's cache.
pub const PIECE: usize = 8 * 1024;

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
