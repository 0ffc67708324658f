//! Lines as one run of bytes, for an ended capture to hold. It is never stored.
//!
//! First come the count of the lines and some numbers for each. Then comes their text, so that they can all share it
//! again. The few lines that have more than those fields are there as JSON.

use super::wire;
use crate::choose::{Counted, Counts, Line, LineAt, SharedText};
use crate::error::{Result, reserve};

/// The offset, `number`, `rank`, `parent`, counts and flags of a line, and the size of its text.
type Fields = [u64; 7];

/// The index of what a line is counted as is in its flags.
const COUNTED: [Option<Counted>; 3] = [None, Some(Counted::Failure), Some(Counted::Item)];

/// The `rank` of a line whose text is its JSON, and the `parent` of one that has none.
const NONE: u64 = u64::MAX;

pub fn pack_lines(lines: Vec<Line>) -> Result<Vec<u8>> {
    let mut packed = Vec::new();
    let mut texts = Vec::new();
    reserve(&mut packed, size_of::<u64>() + lines.len() * size_of::<Fields>())?;
    reserve(&mut texts, lines.iter().map(Line::held_bytes).sum())?;
    packed.extend((lines.len() as u64).to_le_bytes());
    for line in lines {
        let text_start = texts.len();
        let Line { clip, finds, companion, at: LineAt { repeats, wrapper, .. }, .. } = &line;
        let rank = if clip.is_none()
            && finds.is_empty()
            && companion.is_none()
            && repeats.is_none()
            && wrapper.is_none()
            && line.at.binary.is_none()
            && !line.at.is_file_name
        {
            texts.extend(line.text.as_bytes());
            line.rank.into()
        } else {
            wire::write(&wire::Line::of_line(&line), &mut texts);
            NONE
        };
        let counts = u64::from(line.at.counts_before.failures) << 32 | u64::from(line.at.counts_before.items);
        let counted = COUNTED.iter().take_while(|&&counted| counted != line.at.counted).count() as u64;
        let flags = counted << 1 | u64::from(line.at.lost_return);
        let text_bytes = (texts.len() - text_start) as u64;
        let fields = [line.offset, line.at.number, rank, line.parent.unwrap_or(NONE), counts, flags, text_bytes];
        packed.extend(fields.map(u64::to_le_bytes).as_flattened());
    }
    reserve(&mut packed, texts.len())?;
    packed.extend(texts);
    Ok(packed)
}

/// Reads what [`pack_lines`] gave.
pub fn unpack_lines(packed: &[u8]) -> Result<Vec<Line>> {
    let (&count, rest) = packed.split_first_chunk().expect("the bytes are our own");
    let (numbers, texts) = rest.split_at(u64::from_le_bytes(count) as usize * size_of::<Fields>());
    let texts = SharedText::copy(simdutf8::basic::from_utf8(texts).expect("the text is our own"))?;
    let mut lines = Vec::new();
    let mut text_end = 0;
    reserve(&mut lines, numbers.len() / size_of::<Fields>())?;
    for fields in numbers.as_chunks().0.as_chunks().0 {
        let [offset, number, rank, parent, counts, flags, len]: Fields = fields.map(u64::from_le_bytes);
        let text = texts.part(text_end..text_end + len as usize);
        text_end += text.len();
        lines.push(match u16::try_from(rank) {
            Ok(rank) => Line {
                rank,
                parent: (parent != NONE).then_some(parent),
                ..Line::new(
                    offset,
                    text,
                    LineAt {
                        number,
                        counted: COUNTED[flags as usize >> 1],
                        lost_return: flags & 1 == 1,
                        counts_before: Counts { failures: (counts >> 32) as u32, items: counts as u32 },
                        ..Default::default()
                    },
                )
            },
            Err(_) => serde_json::from_slice(text.as_bytes())
                .ok()
                .and_then(wire::Line::into_line)
                .expect("the JSON is our own"),
        });
    }
    Ok(lines)
}
