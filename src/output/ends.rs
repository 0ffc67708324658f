//! Reading the two ends of a text, whether the host holds it or a [`Window`](super::window::Window) does.

use super::doubt::ends_are_utf8;
use super::excerpt::{Place, Span};
use super::options::Keep;
use crate::error::Result;
use crate::text::boundary::{self, CONTEXT};
use crate::text::convert::{to_utf16, without_torn_end, without_torn_start};
use crate::text::count::utf8_len;
use crate::text::mend::mend;
use crate::text::{Bytes, Side, Text};

/// How much more than a cut can keep is read. The cut looks at the [`CONTEXT`] to find the edge of a cluster.
/// The eight further items allow for a character that the edge of the read tears in two.
pub const MARGIN: usize = CONTEXT + 8;

/// A text whose ends can be read without its middle. It is made of items: bytes, or UTF-16 units.
/// Every item gives at least one byte of text.
pub trait Ends {
    fn items(&self) -> u64;

    /// The text of the first or the last `items`, not yet mended.
    fn text_at(&self, side: Side, items: usize) -> Result<Vec<u16>>;
}

impl Ends for &dyn Text {
    fn items(&self) -> u64 {
        self.units() as u64
    }

    fn text_at(&self, side: Side, items: usize) -> Result<Vec<u16>> {
        let (start, mut units) = (if side == Side::Head { 0 } else { self.units() - items }, Vec::new());
        self.read(start..start + items, &mut units)?;
        Ok(units)
    }
}

/// Bytes that should be UTF-8, and whose ends can be read without their middle.
pub trait ByteEnds {
    fn size(&self) -> u64;

    /// The first or the last `len` bytes.
    fn bytes_at(&self, side: Side, len: usize) -> Result<Vec<u8>>;

    /// Whether all that a cut to `reach` bytes could read is valid UTF-8. A capture keeps both ends for `"tail"`,
    /// so both are checked for it here, and a whole output then gets the same answer.
    fn is_utf8(&self, reach: usize, keep: Keep) -> Result<bool> {
        let (head, tail) = extent(reach, if keep == Keep::Head { keep } else { Keep::Ends });
        if self.size() <= (reach + MARGIN) as u64 {
            return Ok(simdutf8::basic::from_utf8(&self.bytes_at(Side::Head, self.size() as usize)?).is_ok());
        }
        Ok(ends_are_utf8(&self.bytes_at(Side::Head, head)?, &self.bytes_at(Side::Tail, tail)?))
    }
}

impl<T: ByteEnds> Ends for T {
    fn items(&self) -> u64 {
        self.size()
    }

    fn text_at(&self, side: Side, items: usize) -> Result<Vec<u16>> {
        let bytes = self.bytes_at(side, items)?;
        to_utf16(match side {
            _ if items as u64 == self.size() => &bytes,
            Side::Head => without_torn_end(&bytes),
            Side::Tail => without_torn_start(&bytes),
        })
    }
}

/// The host's bytes, after their byte order mark.
pub struct Unmarked<'a> {
    pub bytes: &'a dyn Bytes,
    pub mark_len: u64,
}

impl ByteEnds for Unmarked<'_> {
    fn size(&self) -> u64 {
        self.bytes.size() - self.mark_len
    }

    fn bytes_at(&self, side: Side, len: usize) -> Result<Vec<u8>> {
        let start = if side == Side::Head { self.mark_len } else { self.bytes.size() - len as u64 };
        let mut bytes = Vec::new();
        self.bytes.read(start, len, &mut bytes)?;
        Ok(bytes)
    }
}

/// How many items are read from the start and from the end, for cuts to `reach` bytes or fewer.
fn extent(reach: usize, keep: Keep) -> (usize, usize) {
    match keep {
        Keep::Tail => (0, reach + MARGIN),
        Keep::Head => (reach + MARGIN, 0),
        Keep::Ends | Keep::Relevant => (reach / 4 + MARGIN, reach + MARGIN),
    }
}

/// The spans that cuts to `reach` bytes or fewer need. If one is the whole text, also the bytes that mending added.
pub fn spans(ends: &dyn Ends, reach: usize, keep: Keep) -> Result<(Vec<Span>, usize)> {
    let (head, tail) = extent(reach, keep);
    let wanted = if ends.items() <= (reach + MARGIN) as u64 {
        &[(Place::Whole, Side::Head, ends.items() as usize)][..]
    } else {
        &[(Place::At(Side::Head), Side::Head, head), (Place::At(Side::Tail), Side::Tail, tail)]
    };
    let (mut spans, mut added_bytes) = (Vec::with_capacity(wanted.len()), 0);
    for &(place, side, items) in wanted.iter().filter(|&&(place, _, items)| place == Place::Whole || items > 0) {
        let mut text = ends.text_at(side, items)?;
        added_bytes += mend(&mut text);
        spans.push(Span { place, text });
    }
    Ok((spans, added_bytes))
}

/// As much of one end of a text as fits `max_bytes`, cut between clusters.
pub fn end_within(ends: &dyn Ends, side: Side, max_bytes: usize) -> Result<Vec<u16>> {
    let mut text = ends.text_at(side, ends.items().min((max_bytes + MARGIN) as u64) as usize)?;
    mend(&mut text);
    if utf8_len(&text) <= max_bytes {
        return Ok(text);
    }
    let (kept, _) = if side == Side::Head { boundary::head } else { boundary::tail }(&text, max_bytes, 0);
    Ok(kept.to_vec())
}

/// What `Capture::peek` gives, from the bytes that `Capture::end_with_ends` returned for that side.
pub fn peek(bytes: &dyn Bytes, side: Side, max_bytes: usize) -> Result<Vec<u16>> {
    end_within(&Unmarked { bytes, mark_len: 0 }, side, max_bytes)
}
