//! Drops the middle of a huge line or string as it arrives.

use crate::text::boundary::CONTEXT;

/// Keeps only the two ends of a long text while that grows at the end of a buffer.
pub struct Clipper {
    /// How much of each end is kept.
    reach: usize,
    /// What the text has lost so far, and where in the buffer.
    missing_bytes: u64,
    head_end: usize,
}

impl Clipper {
    /// A clipper for texts that may be shown in shares up to `limit`.
    pub fn new(limit: usize) -> Self {
        Self { reach: limit / 2 + CONTEXT, missing_bytes: 0, head_end: 0 }
    }

    /// A text of up to this many bytes stays whole.
    pub fn whole(&self) -> usize {
        2 * self.reach + 8
    }

    /// Takes note that the text which has this `start` in `buffer` has grown.
    #[inline]
    pub fn grown(&mut self, buffer: &mut String, start: usize) {
        // The tail may grow to twice its reach, so that small chunks do not each move it.
        self.drop_middle(buffer, start, 3 * self.reach);
    }

    /// Ends the text. Returns the bytes that it has lost from its middle, and the size of what follows them.
    #[inline]
    pub fn finish(&mut self, buffer: &mut String, start: usize) -> (u64, usize) {
        self.drop_middle(buffer, start, if self.missing_bytes > 0 { 0 } else { self.whole() });
        match std::mem::take(&mut self.missing_bytes) {
            0 => (0, 0),
            missing_bytes => (missing_bytes, buffer.len() - self.head_end),
        }
    }

    #[inline]
    fn drop_middle(&mut self, buffer: &mut String, start: usize, most: usize) {
        if buffer.len() - start > most {
            if self.missing_bytes == 0 {
                self.head_end = buffer.floor_char_boundary(start + self.reach);
            }
            let tail_start = buffer.ceil_char_boundary(buffer.len() - self.reach).max(self.head_end);
            self.missing_bytes += (tail_start - self.head_end) as u64;
            buffer.drain(self.head_end..tail_start);
        }
    }
}
