//! The ends of an output as text that any transport takes: well-formed, and free of NUL.

use crate::cut::CONTEXT;
use crate::error::{Result, reserve};
use crate::measure;
use crate::mend::mend;
use crate::options::Keep;
use crate::source::{self, Bytes, Source};
use std::ops::Range;

const BYTE_ORDER_MARK: u16 = 0xFEFF;

/// Items read beyond what a cut looks at. A character torn by the edge of the read lands here, and is never seen.
const TORN_EDGE: usize = 8;

/// As much of an output as a cut can reach.
pub struct Excerpt {
    head: Vec<u16>,
    tail: Vec<u16>,
    /// The UTF-8 size of the text, if all of it was read.
    pub whole_bytes: Option<usize>,
    /// The size of the source as it came: its bytes, or the UTF-8 size of its string.
    pub source_bytes: usize,
}

/// How many units or bytes are read from the start and from the end, when at most `reach` bytes will be kept.
/// Neither a unit nor a byte gives less than one byte of text.
pub fn extent(reach: usize) -> (usize, usize) {
    (reach / 4 + CONTEXT + TORN_EDGE, reach + CONTEXT + TORN_EDGE)
}

impl Excerpt {
    /// Reads enough of `source` for any cut to `reach` bytes or fewer.
    /// With `drop_mark`, a leading byte order mark goes, as it does in `TextDecoder`.
    pub fn read(source: Source, drop_mark: bool, reach: usize, keep: Keep) -> Result<Self> {
        let (items, (head_items, tail_items)) = (source.items(), extent(reach));
        let read = |range: Range<usize>| -> Result<(Vec<u16>, usize)> {
            let mut units = Vec::new();
            match source {
                Source::Text(text) => text.read(range.clone(), &mut units)?,
                Source::Bytes(bytes) => decode(bytes, range.clone(), &mut units)?,
            }
            if drop_mark && range.start == 0 && units.first() == Some(&BYTE_ORDER_MARK) {
                units.remove(0);
            }
            let added_bytes = mend(&mut units);
            Ok((units, added_bytes))
        };

        let is_whole = items <= tail_items;
        let (tail, added_bytes) = read(items.saturating_sub(tail_items)..items)?;
        let head = if is_whole || keep == Keep::Tail { Vec::new() } else { read(0..head_items)?.0 };
        let whole_bytes = is_whole.then(|| measure::utf8_len(&tail));
        let source_bytes = match (source, whole_bytes) {
            (Source::Bytes(_), _) => items,
            (Source::Text(_), Some(bytes)) => bytes - added_bytes,
            (Source::Text(text), None) => source::utf8_len(text)?,
        };
        Ok(Self { head, tail, whole_bytes, source_bytes })
    }

    /// Text that starts where the output does.
    pub fn head(&self) -> &[u16] {
        if self.whole_bytes.is_some() { &self.tail } else { &self.head }
    }

    /// Text that ends where the output does.
    pub fn tail(&self) -> &[u16] {
        &self.tail
    }
}

fn decode(bytes: &dyn Bytes, range: Range<usize>, into: &mut Vec<u16>) -> Result<()> {
    reserve(into, range.len() + 1)?;
    into.resize(range.len() + 1, 0);
    let written = encoding_rs::mem::convert_utf8_to_utf16(&bytes.read(range)?, into);
    into.truncate(written);
    Ok(())
}
