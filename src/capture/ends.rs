//! Reading the two ends of a text, whether the host holds it or a [`Window`](crate::text::window::Window) does.

use crate::error::Result;
use crate::excerpt::Ends;
use crate::options::Keep;
use crate::stream::doubt::ends_are_utf8;
use crate::text::boundary::{self, CONTEXT};
use crate::text::convert::{to_utf16, without_torn_end, without_torn_start};
use crate::text::count::utf8_len;
use crate::text::mend::mend;
use crate::text::window::ByteEnds;
use crate::text::{Bytes, Side, Text};

/// How much more than a cut can keep is read. The cut looks at the [`CONTEXT`] to find the edge of a cluster.
/// The eight further items allow for a character that the edge of the read tears in two.
pub const READ_AHEAD: usize = CONTEXT + 8;

/// A text whose ends can be read without its middle. It is made of items: bytes, or UTF-16 units.
/// Every item gives at least one byte of text.
pub trait Seekable {
    fn items(&self) -> u64;

    /// The text of the first or the last `items`, not yet mended.
    fn text_at(&self, side: Side, items: usize) -> Result<Vec<u16>>;
}

impl Seekable for &dyn Text {
    fn items(&self) -> u64 {
        self.units() as u64
    }

    fn text_at(&self, side: Side, items: usize) -> Result<Vec<u16>> {
        let start = if side == Side::Head { 0 } else { self.units() - items };
        let mut units = Vec::new();
        self.read(start..start + items, &mut units)?;
        Ok(units)
    }
}

impl<T: ByteEnds> Seekable for T {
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
        Keep::Tail => (0, reach + READ_AHEAD),
        Keep::Head => (reach + READ_AHEAD, 0),
        Keep::Ends | Keep::Relevant | Keep::Json | Keep::Auto => (reach / 4 + READ_AHEAD, reach + READ_AHEAD),
    }
}

/// The ends that cuts to `reach` bytes or fewer need, and the bytes that mending added to them.
pub fn read(text: &dyn Seekable, reach: usize, keep: Keep) -> Result<(Ends, usize)> {
    let mut added_bytes = 0;
    let mut read = |side, items| {
        let mut units = if items == 0 { Vec::new() } else { text.text_at(side, items)? };
        added_bytes += mend(&mut units);
        Ok(units)
    };
    let (head, tail) = extent(reach, keep);
    let ends = if text.items() <= (reach + READ_AHEAD) as u64 {
        Ends::Whole(read(Side::Head, text.items() as usize)?)
    } else {
        Ends::Apart { head: read(Side::Head, head)?, tail: read(Side::Tail, tail)? }
    };
    Ok((ends, added_bytes))
}

/// Whether all that a cut to `reach` bytes could read is valid UTF-8. A capture keeps both ends for `"tail"`, so both
/// are checked for it here, and a whole output then gets the same answer.
pub fn are_utf8(bytes: &dyn ByteEnds, reach: usize, keep: Keep) -> Result<bool> {
    let (head, tail) = extent(reach, if keep == Keep::Head { keep } else { Keep::Ends });
    if bytes.size() <= (reach + READ_AHEAD) as u64 {
        return Ok(simdutf8::basic::from_utf8(&bytes.bytes_at(Side::Head, bytes.size() as usize)?).is_ok());
    }
    Ok(ends_are_utf8(&bytes.bytes_at(Side::Head, head)?, &bytes.bytes_at(Side::Tail, tail)?))
}

/// As much of one end of a text as fits `max_bytes`, cut between clusters.
pub fn end_within(ends: &dyn Seekable, side: Side, max_bytes: usize) -> Result<Vec<u16>> {
    let mut text = ends.text_at(side, ends.items().min((max_bytes + READ_AHEAD) as u64) as usize)?;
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
