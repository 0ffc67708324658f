//! Reads an output that the host holds whole: only its ends if those are enough, and otherwise as a stream.

use super::Capture;
use super::ends::{self, Unmarked};
use crate::error::Result;
use crate::excerpt::Excerpt;
use crate::options::{Keep, Settings};
use crate::stream::doubt::{Doubt, SAMPLE};
use crate::text::count::utf8_len;
use crate::text::decode::{Encoding, MAX_MARK, sniff};
use crate::text::window::ByteEnds;
use crate::text::{Content, Side};

/// Up to this limit, as much is checked for its encoding as a capture would keep, however little the task has room for.
const MAX_CHECKED: usize = 1 << 20;

/// The encoding of `content`, and the length of its byte order mark.
pub fn encoding(content: Content) -> Result<(Encoding, u64)> {
    let mut start = Vec::new();
    if let Content::Bytes(bytes) = content {
        bytes.read(0, bytes.size().min(MAX_MARK as u64) as usize, &mut start)?;
    }
    let (encoding, mark_len) = sniff(&start);
    Ok((encoding, mark_len as u64))
}

/// The excerpt of `content`, with enough text for cuts to `reach` bytes or fewer.
pub fn read_whole(content: Content, settings: Settings, reach: usize) -> Result<Box<Excerpt>> {
    let (encoding, mark_len) = encoding(content)?;
    let limit = settings.max_input_bytes;
    // Which lines are held depends on the limit, and must be the same as in a capture.
    let reach = if settings.keep.chooses() { limit } else { reach.min(limit) };
    if encoding == Encoding::Utf8 && are_ends_enough(content, &settings)? {
        return read_ends(content, mark_len, settings, reach);
    }
    let mut capture = Capture::with(Settings { max_input_bytes: reach, ..settings.clone() }, None);
    capture.write(content)?;
    Ok(Box::new(Excerpt { settings, raw: None, ..capture.end(false)? }))
}

fn are_ends_enough(content: Content, settings: &Settings) -> Result<bool> {
    if !settings.needs_every_byte() {
        return Ok(true);
    }
    // An output that fits is ranked only if a task has less room, so it can be read as for the tail.
    let limit = settings.max_input_bytes as u64;
    let may_fit = !settings.has_stages() && settings.keep != Keep::Json && content.items() <= limit;
    Ok(may_fit && content.total_bytes()? <= limit)
}

fn read_ends(content: Content, mark_len: u64, settings: Settings, reach: usize) -> Result<Box<Excerpt>> {
    let limit = settings.max_input_bytes;
    let keep = if settings.keep.chooses() { Keep::Tail } else { settings.keep };
    let (ends, added_bytes, doubt) = match content {
        Content::Bytes(bytes) => {
            let bytes = Unmarked { bytes, mark_len };
            let sample = bytes.bytes_at(Side::Head, bytes.size().min(SAMPLE as u64) as usize)?;
            let is_utf8 = ends::are_utf8(&bytes, limit.min(MAX_CHECKED).max(reach), keep)?;
            (ends::read(&bytes, reach, keep)?.0, 0, Doubt::of_encoding(&sample, is_utf8))
        }
        Content::Text(text) => ends::read(&text, reach, keep).map(|(ends, added_bytes)| (ends, added_bytes, None))?,
    };
    let whole_bytes = ends.whole().map(|whole| utf8_len(whole) as u64);
    let total_bytes = match (content, whole_bytes) {
        // A string that was read whole has been counted already.
        (Content::Text(_), Some(bytes)) => bytes - added_bytes as u64,
        _ => content.total_bytes()?,
    };
    let text_bytes = whole_bytes.unwrap_or(total_bytes);
    let doubts = doubt.into_iter().collect();
    Ok(Box::new(Excerpt { ends, text_bytes, doubts, ..Excerpt::new(settings, total_bytes) }))
}
