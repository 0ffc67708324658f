//! An excerpt as one run of bytes, which the host can own and free like any buffer.
//!
//! This is how an ended capture is held, and it is never stored. Going through the saved form instead would make
//! cleaning a typical log a third slower, for the sake of the few captures that are ever saved.

use super::excerpt::{Excerpt, Hole, Line, Place, Span};
use crate::error::{Result, reserve};
use crate::text::Side;

/// The places other than a line, by their numbers.
const PLACES: [Place; 3] = [Place::Whole, Place::At(Side::Head), Place::At(Side::Tail)];

/// The numbers that come before the text of each span.
type Header = [u64; 10];

impl Excerpt {
    /// Its saved form without any text, then the raw output, then each span. Each part starts with its length.
    pub(crate) fn pack(mut self) -> Result<Vec<u8>> {
        let (spans, raw) = (std::mem::take(&mut self.spans), self.raw.take());
        let (rest, mut packed) = (self.save_without_text(), Vec::new());
        let span_bytes: usize = spans.iter().map(|span| size_of::<Header>() + 2 * span.text.len()).sum();
        reserve(&mut packed, 3 * size_of::<u64>() + rest.len() + raw.as_ref().map_or(0, Vec::len) + span_bytes)?;
        packed.extend(
            [rest.len(), raw.is_some().into(), raw.as_ref().map_or(0, Vec::len)]
                .map(|n| (n as u64).to_le_bytes())
                .as_flattened(),
        );
        packed.extend(rest);
        packed.extend(raw.unwrap_or_default());
        for Span { place, text } in spans {
            let len = text.len() as u64;
            let header: Header = match place {
                Place::Line(Line { start, end, bytes, number, last_number, repeats, rank, hole }) => {
                    let hole = hole.map_or(u64::MAX, |hole| hole.at as u64);
                    [len, PLACES.len() as u64, start, end, bytes, number, last_number, repeats, rank.into(), hole]
                }
                _ => [len, PLACES.iter().take_while(|&&other| other != place).count() as u64, 0, 0, 0, 0, 0, 0, 0, 0],
            };
            packed.extend(header.map(u64::to_le_bytes).as_flattened());
            packed.extend(text.iter().flat_map(|unit| unit.to_le_bytes()));
        }
        Ok(packed)
    }

    /// Reads what [`Excerpt::pack`] gave. No caller can reach those bytes, so they are not checked.
    pub(crate) fn unpack(mut packed: &[u8]) -> Result<Self> {
        let [rest_len, has_raw, raw_len] = numbers(&mut packed);
        let mut excerpt = Self::load_without_text(take(&mut packed, rest_len as usize))?;
        excerpt.raw = (has_raw == 1).then(|| take(&mut packed, raw_len as usize).to_vec());
        while !packed.is_empty() {
            let [len, place, start, end, bytes, number, last_number, repeats, rank, hole]: Header =
                numbers(&mut packed);
            let hole = (hole != u64::MAX).then_some(Hole { at: hole as usize });
            let line = Line { start, end, bytes, number, last_number, repeats, rank: rank as u16, hole };
            let mut text = Vec::new();
            reserve(&mut text, len as usize)?;
            text.extend(take(&mut packed, 2 * len as usize).as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)));
            excerpt.spans.push(Span { place: PLACES.get(place as usize).copied().unwrap_or(Place::Line(line)), text });
        }
        Ok(excerpt)
    }
}

fn take<'a>(packed: &mut &'a [u8], len: usize) -> &'a [u8] {
    packed.split_off(..len).expect("the lengths are our own")
}

fn numbers<const COUNT: usize>(packed: &mut &[u8]) -> [u64; COUNT] {
    let (numbers, _) = take(packed, COUNT * size_of::<u64>()).as_chunks();
    std::array::from_fn(|index| u64::from_le_bytes(numbers[index]))
}
