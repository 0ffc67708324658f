//! The first and last bytes of a stream, in bounded memory.

use crate::error::{Result, reserve};

/// Holds the start of a stream and, after it, the latest bytes.
pub struct Ends {
    bytes: Vec<u8>,
    head: usize,
    tail: usize,
}

impl Ends {
    /// Keeps the first `head` and the last `tail` bytes.
    pub fn new((head, tail): (usize, usize)) -> Self {
        Self { bytes: Vec::new(), head, tail }
    }

    /// Takes the next bytes of the stream.
    pub fn push(&mut self, chunk: &[u8]) -> Result<()> {
        let (first, rest) = chunk.split_at(self.head.saturating_sub(self.bytes.len()).min(chunk.len()));
        let latest = &rest[rest.len().saturating_sub(self.tail)..];
        // The tail may grow to twice its size, so that small chunks do not each move it.
        if latest.len() == self.tail || self.bytes.len() + latest.len() > self.head + 2 * self.tail {
            self.trim(self.tail - latest.len());
        }
        reserve(&mut self.bytes, first.len() + latest.len())?;
        self.bytes.extend(first);
        self.bytes.extend(latest);
        Ok(())
    }

    fn trim(&mut self, tail: usize) {
        if self.bytes.len() > self.head + tail {
            self.bytes.drain(self.head..self.bytes.len() - tail);
        }
    }

    /// The stream without its middle; all of it, if it is no longer than the two ends.
    pub fn finish(mut self) -> Vec<u8> {
        self.trim(self.tail);
        self.bytes.shrink_to_fit();
        self.bytes
    }
}
