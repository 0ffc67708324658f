//! Byte arrays that stay in the engine, and are copied out a piece at a time.

use super::host::Host;
use super::string::EngineString;
use super::value::{Value, api_error};
use crate::error::{Code, Error, Result, reserve};
use crate::text::source::Encoder;
use crate::text::{Bytes, Source};
use napi::{JsValue, check_status, sys};
use std::ptr::null_mut;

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
        let Some((_, size)) = view(value)? else { return Ok(None) };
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
            Self::Text(text) => Encoder::default().write(Source::Text(text), &mut |bytes| {
                reserve(&mut all, bytes.len())?;
                all.extend(bytes);
                Ok(())
            })?,
        }
        Ok(all)
    }

    pub fn source(&self) -> Source<'_> {
        match self {
            Self::Text(text) => Source::Text(text),
            Self::Bytes(bytes) => Source::Bytes(bytes),
        }
    }
}

pub struct EngineBytes<'a> {
    value: Value<'a>,
    size: u64,
}

/// Where the bytes of a `Uint8Array` are at this moment, and how many, or `None` for any other type.
/// napi-rs would make a slice of them, which is unsound if another thread shares them.
fn view(Value(value): Value) -> Result<Option<(*const u8, u64)>> {
    if !value.is_typedarray().map_err(api_error)? {
        return Ok(None);
    }
    let (mut kind, mut size, mut data, mut buffer, mut offset) = (-1, 0, null_mut(), null_mut(), 0);
    let (env, array) = (value.value().env, value.raw());
    // SAFETY: `array` is a live typed array of `env`.
    let status =
        unsafe { sys::napi_get_typedarray_info(env, array, &mut kind, &mut size, &mut data, &mut buffer, &mut offset) };
    check_status!(status).map_err(api_error)?;
    Ok((kind == sys::TypedarrayType::uint8_array).then_some((data.cast_const().cast(), size as u64)))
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
        let view = view(self.value)?.filter(|&(_, size)| start + len as u64 <= size);
        let (data, _) = view.ok_or_else(|| detached("output"))?;
        // SAFETY: the range is within the array, no JavaScript has run on this thread since that was checked, and
        // shared memory never shrinks. `into` has room, and the copy initialises it.
        unsafe {
            data.add(start as usize).copy_to_nonoverlapping(into.as_mut_ptr(), len);
            into.set_len(len);
        }
        Ok(())
    }
}
