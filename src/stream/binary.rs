//! Tells binary data from text, by its control characters. It sees the stream before cleaning removes them.

use crate::text::runs::{equal, within};
use wide::u8x16;

/// One random byte in twelve is a control that no text and no terminal uses. So many make about half of a stream binary.
const BYTES_PER_CONTROL: u64 = 25;

/// A list of names may have a NUL after each. Padding has many more.
const BYTES_PER_NUL: u64 = 4;

#[derive(Default)]
pub struct Controls {
    bytes: u64,
    nuls: u64,
    others: u64,
}

impl Controls {
    pub fn count(&mut self, bytes: &[u8]) {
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
        self.others * BYTES_PER_CONTROL > self.bytes || self.nuls * BYTES_PER_NUL > self.bytes
    }
}
