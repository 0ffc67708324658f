//! Byte arrays that stay in the engine, and are copied out a piece at a time.

use super::backend;
use super::host::Host;
use super::string::EngineString;
use super::value::Value;
use crate::error::{Code, Error, Result, reserve};
use crate::text::content::Encoder;
use crate::text::{Bytes, Content};

/// A string or a `Uint8Array`.
pub enum Chunk<'a> {
    Text(EngineString<'a>),
    Bytes(EngineBytes<'a>),
}

impl<'a> Chunk<'a> {
    /// `value` as a chunk, or `None` for any other type. Errors call it `what`.
    pub fn new(host: &'a Host, value: Value<'a>, what: impl Fn() -> String) -> Result<Option<Self>> {
        if let Some(text) = EngineString::new(host, value) {
            return Ok(Some(Self::Text(text)));
        }
        let Some(size) = backend::size(value) else { return Ok(None) };
        if size == 0 && host.is_detached(value.0)? {
            return Err(detached(&what()));
        }
        Ok(Some(Self::Bytes(EngineBytes { value, size })))
    }

    /// All of it, with a string as UTF-8.
    pub fn to_vec(&self) -> Result<Vec<u8>> {
        let mut all = Vec::new();
        match self {
            Self::Bytes(bytes) => bytes.read(0, bytes.size as usize, &mut all)?,
            Self::Text(text) => Encoder::default().write(Content::Text(text), &mut |bytes| {
                reserve(&mut all, bytes.len())?;
                all.extend(bytes);
                Ok(())
            })?,
        }
        Ok(all)
    }

    pub fn content(&self) -> Content<'_> {
        match self {
            Self::Text(text) => Content::Text(text),
            Self::Bytes(bytes) => Content::Bytes(bytes),
        }
    }
}

pub struct EngineBytes<'a> {
    value: Value<'a>,
    size: u64,
}

fn detached(what: &str) -> Error {
    Error::new(Code::Detached, format!("The {what} has lost its bytes: its buffer was transferred or has shrunk."))
}

impl Bytes for EngineBytes<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, start: u64, len: usize, into: &mut Vec<u8>) -> Result<()> {
        into.clear();
        if len == 0 {
            return Ok(());
        }
        reserve(into, len)?;
        // JavaScript may have run since the last read, so the array is looked at afresh.
        if backend::size(self.value).is_none_or(|size| start + len as u64 > size) {
            return Err(detached("output"));
        }
        backend::append(self.value, start, len, into);
        Ok(())
    }
}
