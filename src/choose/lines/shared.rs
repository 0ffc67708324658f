//! Text that is part of a larger buffer. Most lines are dropped soon after they are read, and this spares each of
//! them an allocation.

use crate::error::{Result, no_memory};
use std::ops::{Deref, Range};
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct SharedText {
    buffer: Rc<String>,
    /// No buffer is more than a few times the highest limit, so these fit.
    start: u32,
    end: u32,
}

impl SharedText {
    pub fn part(&self, range: Range<usize>) -> Self {
        Self {
            buffer: Rc::clone(&self.buffer),
            start: self.start + range.start as u32,
            end: self.start + range.end as u32,
        }
    }

    #[cfg(feature = "node")]
    pub fn copy(text: &str) -> Result<Self> {
        let mut buffer = String::new();
        buffer.try_reserve_exact(text.len()).map_err(|_| no_memory(text.len()))?;
        buffer.push_str(text);
        Ok(buffer.into())
    }

    pub fn len(&self) -> usize {
        (self.end - self.start) as usize
    }

    /// Moves `texts` into one new buffer, so that they let go of all the text that was around them.
    pub fn gather(mut texts: Vec<&mut Self>) -> Result<()> {
        let (mut buffer, bytes) = (String::new(), texts.iter().map(|text| text.len()).sum());
        buffer.try_reserve_exact(bytes).map_err(|_| no_memory(bytes))?;
        texts.iter().for_each(|text| buffer.push_str(text));
        let all = Self::from(buffer);
        let mut start = 0;
        for text in &mut texts {
            **text = all.part(start..start + text.len());
            start += text.len();
        }
        Ok(())
    }
}

impl From<String> for SharedText {
    fn from(text: String) -> Self {
        Self { start: 0, end: text.len() as u32, buffer: text.into() }
    }
}

impl Deref for SharedText {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        &self.buffer[self.start as usize..self.end as usize]
    }
}
