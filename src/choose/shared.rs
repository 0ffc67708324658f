//! Text that is part of a larger buffer. Most lines are dropped soon after they are read, and this spares each of
//! them an allocation.

use crate::error::{Result, no_memory};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::ops::{Deref, Range};
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct SharedText {
    buffer: Rc<String>,
    /// No buffer is much larger than the highest limit, so these fit.
    start: u32,
    end: u32,
}

impl SharedText {
    /// A copy of `text` in a buffer of its own, or an error where a plain allocation would abort the host.
    pub fn copy_of(text: &str) -> Result<Self> {
        let mut copy = String::new();
        copy.try_reserve_exact(text.len()).map_err(|_| no_memory(text.len()))?;
        copy.push_str(text);
        Ok(copy.into())
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        Self {
            buffer: Rc::clone(&self.buffer),
            start: self.start + range.start as u32,
            end: self.start + range.end as u32,
        }
    }

    pub fn len(&self) -> usize {
        (self.end - self.start) as usize
    }

    /// Lets go of the rest of its buffer.
    pub fn detach(&mut self) -> Result<()> {
        if self.len() < self.buffer.len() {
            *self = Self::copy_of(self)?;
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

    fn deref(&self) -> &str {
        &self.buffer[self.start as usize..self.end as usize]
    }
}

impl Serialize for SharedText {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for SharedText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}
