//! The `focus` option. Its text may hold secrets, so it is never saved, and never printed.

use crate::error::{Code, Error, Result};
use crate::limits::MAX_FOCUS_BYTES;
use std::fmt;
use std::sync::Arc;

/// What the reader of an output is working on, in free text.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Focus {
    /// A capture forgets this once it has ended.
    text: Option<Arc<str>>,
    /// The checksum of that text. A saved capture has forgotten this too.
    pub(crate) checksum: Option<u32>,
    is_given: bool,
}

impl fmt::Debug for Focus {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if self.is_given { "a focus" } else { "no focus" })
    }
}

impl Focus {
    /// Fails if `text` is too long. An empty one is the same as none.
    pub fn new(text: &str) -> Result<Self> {
        if text.len() > MAX_FOCUS_BYTES {
            let message = format!("The \"focus\" option may have at most {MAX_FOCUS_BYTES} bytes. Give a part of it.");
            return Err(Error::new(Code::TooLarge, message));
        }
        if text.is_empty() {
            return Ok(Self::default());
        }
        Ok(Self { text: Some(text.into()), checksum: Some(crc32fast::hash(text.as_bytes())), is_given: true })
    }

    /// All that is saved of one: whether it `is_given`.
    pub(crate) fn forgotten(is_given: bool) -> Self {
        Self { is_given, ..Self::default() }
    }

    pub(crate) fn is_given(&self) -> bool {
        self.is_given
    }

    pub(crate) fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// Whether it is the same as `other`, if enough is left of both to tell.
    pub(crate) fn is_same(&self, other: &Self) -> Option<bool> {
        let is_known = self.is_given != other.is_given || self.checksum.is_some() == other.checksum.is_some();
        is_known.then_some(self.is_given == other.is_given && self.checksum == other.checksum)
    }
}
