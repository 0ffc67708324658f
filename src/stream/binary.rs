//! Tells binary data from text, by its control characters. It sees the stream before cleaning removes them.

use super::doubt::{Doubt, SAMPLE};
use crate::text::runs::{equal, within};
use wide::u8x16;

/// One random byte in twelve is a control that no text and no terminal uses. So many make about half of a stream binary.
const BYTES_PER_CONTROL: u64 = 25;

/// A list of names may have a NUL after each. Padding has many more.
const BYTES_PER_NUL: u64 = 4;

/// A stream that is binary once it has this many bytes, and has passed its limit, stays so. The rest is only counted.
const SETTLED_BYTES: usize = 256 * 1024;

pub struct Controls {
    settled_at: u64,
    /// The first bytes. UTF-16 with no byte order mark has many controls too, and those show it.
    start: Vec<u8>,
    bytes: u64,
    nuls: u64,
    others: u64,
}

impl Controls {
    pub fn new(limit: usize) -> Self {
        Self { settled_at: SETTLED_BYTES.max(limit + 1) as u64, start: Vec::new(), bytes: 0, nuls: 0, others: 0 }
    }

    /// Takes the next `bytes`, and returns those of them that could still turn out to be text.
    pub fn take<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        let (early, late) = bytes.split_at(self.settled_at.saturating_sub(self.bytes).min(bytes.len() as u64) as usize);
        self.count(early);
        if self.bytes == self.settled_at && self.show_binary() {
            return early;
        }
        self.count(late);
        bytes
    }

    fn count(&mut self, bytes: &[u8]) {
        self.start.extend(bytes.iter().take(SAMPLE - self.start.len()));
        self.bytes += bytes.len() as u64;
        let (blocks, rest) = bytes.as_chunks::<16>();
        let mut last = [b' '; 16];
        last[..rest.len()].copy_from_slice(rest);
        for block in blocks.iter().chain([&last]).map(|&block| u8x16::from_array(block)) {
            let (nuls, others) =
                (equal(block, 0), within(block, 1, 6) | (within(block, 0x10, 0x1F) & !equal(block, 0x1B)));
            if (nuls | others).to_bitmask() != 0 {
                self.nuls += u64::from(nuls.to_bitmask().count_ones());
                self.others += u64::from(others.to_bitmask().count_ones());
            }
        }
    }

    pub fn show_binary(&self) -> bool {
        let has_controls = self.others * BYTES_PER_CONTROL > self.bytes || self.nuls * BYTES_PER_NUL > self.bytes;
        has_controls && Doubt::of_encoding(&self.start, true).is_none()
    }
}
