//! The first and last bytes of a stream, in bounded memory.

use super::Side;
use crate::error::{Result, reserve};

/// Bytes that should be UTF-8, and whose ends can be read without their middle.
pub trait ByteEnds {
    fn size(&self) -> u64;

    /// The first or the last `len` bytes.
    fn bytes_at(&self, side: Side, len: usize) -> Result<Vec<u8>>;
}

/// Holds the first and the last `reach` bytes of a stream, and counts the rest.
pub struct Window {
    reach: usize,
    size: u64,
    head: Vec<u8>,
    /// The latest bytes that are not in `head`. They follow on from it until there are more than `reach` of them.
    tail: Vec<u8>,
}

impl Window {
    pub fn new(reach: usize) -> Self {
        Self { reach, size: 0, head: Vec::new(), tail: Vec::new() }
    }

    /// Takes the next bytes of the stream.
    pub fn push(&mut self, chunk: &[u8]) -> Result<()> {
        self.size += chunk.len() as u64;
        let (first, rest) = chunk.split_at((self.reach - self.head.len()).min(chunk.len()));
        let latest = &rest[rest.len().saturating_sub(self.reach)..];
        // The tail may grow to twice its reach, so that small chunks do not each move it.
        if latest.len() == self.reach || self.tail.len() + latest.len() > 2 * self.reach {
            self.tail.drain(..self.tail.len().saturating_sub(self.reach - latest.len()));
        }
        reserve(&mut self.head, first.len())?;
        reserve(&mut self.tail, latest.len())?;
        self.head.extend(first);
        self.tail.extend(latest);
        Ok(())
    }

    /// A copy that holds only `reach` bytes of each end.
    pub fn narrowed(&self, reach: usize) -> Result<Self> {
        let head = self.bytes_at(Side::Head, self.size.min(reach as u64) as usize)?;
        let tail = self.bytes_at(Side::Tail, (self.size - head.len() as u64).min(reach as u64) as usize)?;
        Ok(Self { reach, size: self.size, head, tail })
    }
}

impl ByteEnds for Window {
    fn size(&self) -> u64 {
        self.size
    }

    fn bytes_at(&self, side: Side, len: usize) -> Result<Vec<u8>> {
        assert!(len <= self.reach, "nothing reads past the reach of a window");
        let mut bytes = Vec::new();
        reserve(&mut bytes, len)?;
        match (side, len.checked_sub(self.tail.len())) {
            (Side::Head, _) => bytes.extend(&self.head[..len]),
            (Side::Tail, None) => bytes.extend(&self.tail[self.tail.len() - len..]),
            (Side::Tail, Some(from_head)) => {
                bytes.extend(&self.head[self.head.len() - from_head..]);
                bytes.extend(&self.tail);
            }
        }
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generators::{seeded, split};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_window_has_the_first_and_last_bytes(len in 0..400usize, lengths in prop::collection::vec(0..90usize, 0..5)) {
            let stream: Vec<u8> = (0..len).map(|at| at as u8).collect();
            let mut window = Window::new(30);
            for chunk in split(&stream, &lengths) {
                window.push(&chunk).expect("memory");
            }
            for (window, kept) in [(&window, len.min(30)), (&window.narrowed(7).expect("memory"), len.min(7))] {
                prop_assert_eq!(window.bytes_at(Side::Head, kept).expect("memory"), &stream[..kept]);
                prop_assert_eq!(window.bytes_at(Side::Tail, kept).expect("memory"), &stream[len - kept..]);
            }
        }
    }
}
