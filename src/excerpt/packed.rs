//! An excerpt as one run of bytes, which the host can own and free like any buffer.
//!
//! This is how an ended capture is held, and it is never stored. It is the saved form, but for the ends, the lines and
//! the raw output. Those follow as they are, since converting them would make a typical log up to a third slower.

use super::packed_lines::{pack_lines, unpack_lines};
use super::{Ends, Excerpt};
use crate::choose::{Candidates, Ranked};
use crate::error::{Result, reserve};

/// The size of each part of a packed excerpt, in order, or `ABSENT`: the JSON, the lines if it has been ranked, the raw
/// output, the checksum of the focus, and up to two texts.
type Sizes = [u64; 6];

const ABSENT: u64 = u64::MAX;

impl Excerpt {
    pub(crate) fn pack(mut self) -> Result<Vec<u8>> {
        // Only the checksum of a focus is kept, so this is the last chance to rank by it.
        let checksum = self.settings.focus.checksum.map(u32::to_le_bytes);
        if checksum.is_some() {
            self.rank()?;
        }
        let raw = self.raw.take();
        let texts = match std::mem::replace(&mut self.ends, Ends::NONE) {
            Ends::Whole(text) => [Some(text), None],
            Ends::Apart { head, tail } => [Some(head), Some(tail)],
        };
        let is_ranked = self.ranked.get().is_some();
        // JSON values stay in the saved form.
        let lines = if let Some(Ranked { candidates: Candidates::Lines(lines), .. }) = self.ranked.get_mut() {
            std::mem::take(lines)
        } else {
            Vec::new()
        };
        let lines = if is_ranked { pack_lines(lines)? } else { Vec::new() };
        let json = self.save_without_text();
        let [first, second] = texts.each_ref().map(|text| text.as_ref().map(|text| 2 * text.len()));
        let raw_bytes = raw.as_ref().map(Vec::len);
        let checksum_bytes = checksum.map(|bytes| bytes.len());
        let sizes = [Some(json.len()), is_ranked.then_some(lines.len()), raw_bytes, checksum_bytes, first, second];

        let mut packed = Vec::new();
        reserve(&mut packed, size_of::<Sizes>() + sizes.iter().flatten().sum::<usize>())?;
        packed.extend(sizes.map(|size| size.map_or(ABSENT, |size| size as u64).to_le_bytes()).as_flattened());
        packed.extend(json);
        packed.extend(lines);
        packed.extend(raw.unwrap_or_default());
        packed.extend(checksum.into_iter().flatten());
        texts.iter().flatten().for_each(|text| packed.extend(text.iter().flat_map(|unit| unit.to_le_bytes())));
        Ok(packed)
    }

    /// Reads what [`Excerpt::pack`] gave. No caller can reach those bytes, so they are not checked.
    pub(crate) fn unpack(packed: &[u8]) -> Result<Self> {
        let (sizes, mut rest) = packed.split_at(size_of::<Sizes>());
        let [json, lines, raw, checksum, first, second] = std::array::from_fn(|part| {
            let size = u64::from_le_bytes(sizes.as_chunks().0[part]);
            (size != ABSENT).then(|| rest.split_off(..size as usize).expect("the sizes are our own"))
        });
        let text = |bytes: Option<&[u8]>| {
            let mut text = Vec::new();
            let pairs = bytes.unwrap_or_default().as_chunks().0;
            reserve(&mut text, pairs.len())?;
            text.extend(pairs.iter().map(|&pair| u16::from_le_bytes(pair)));
            Ok(text)
        };
        let ends = match second {
            None => Ends::Whole(text(first)?),
            Some(_) => Ends::Apart { head: text(first)?, tail: text(second)? },
        };
        let mut excerpt =
            Self { ends, raw: raw.map(<[u8]>::to_vec), ..Self::load_without_text(json.unwrap_or_default())? };
        excerpt.settings.focus.checksum = checksum.and_then(<[u8]>::first_chunk).copied().map(u32::from_le_bytes);
        if lines.is_none() {
            excerpt.ranked.take();
        } else if let Some(Ranked { candidates: Candidates::Lines(own), .. }) = excerpt.ranked.get_mut() {
            *own = unpack_lines(lines.unwrap_or_default())?;
        }
        Ok(excerpt)
    }
}
