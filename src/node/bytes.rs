//! Reading a `Uint8Array` in place.

use super::value::{self, check};
use crate::error::{Code, Error, Result, reserve};
use crate::source::Bytes;
use napi::{JsValue, Unknown, sys};
use std::borrow::Cow;
use std::ops::Range;
use std::ptr::null_mut;

/// A `Uint8Array` that stays in the engine.
pub struct EngineBytes<'env> {
    value: Unknown<'env>,
    size: usize,
}

struct View {
    data: *const u8,
    size: usize,
    is_shared: bool,
}

fn view(value: Unknown) -> Result<Option<View>> {
    let (env, mut is_typed) = (value.value().env, false);
    // SAFETY: `value` is a live handle of `env`.
    check(unsafe { sys::napi_is_typedarray(env, value.raw(), &mut is_typed) })?;
    if !is_typed {
        return Ok(None);
    }
    let (mut kind, mut size, mut data, mut buffer, mut offset) = (-1, 0, null_mut(), null_mut(), 0);
    // SAFETY: as above, and it is a typed array.
    check(unsafe {
        sys::napi_get_typedarray_info(env, value.raw(), &mut kind, &mut size, &mut data, &mut buffer, &mut offset)
    })?;
    let mut is_unshared = false;
    // SAFETY: the call above made `buffer`.
    check(unsafe { sys::napi_is_arraybuffer(env, buffer, &mut is_unshared) })?;
    Ok((kind == sys::TypedarrayType::uint8_array).then_some(View { data: data.cast(), size, is_shared: !is_unshared }))
}

fn detached(what: &str) -> Error {
    Error::new(Code::Detached, format!("The {what} has lost its bytes: its buffer was transferred or has shrunk."))
}

impl<'env> EngineBytes<'env> {
    /// `value` as bytes, or `None` for any other type. `is_detached` is `(view) => boolean`.
    pub fn new(value: Unknown<'env>, is_detached: Unknown<'env>, what: impl Fn() -> String) -> Result<Option<Self>> {
        let Some(View { size, .. }) = view(value)? else { return Ok(None) };
        if size == 0 && value::as_bool(value::call(is_detached, &[value.raw()])?) == Some(true) {
            return Err(detached(&what()));
        }
        Ok(Some(Self { value, size }))
    }
}

impl Bytes for EngineBytes<'_> {
    fn size(&self) -> usize {
        self.size
    }

    fn read(&self, range: Range<usize>) -> Result<Cow<'_, [u8]>> {
        if range.is_empty() {
            return Ok(Cow::Borrowed(&[]));
        }
        // The pointer is fetched for each read, so none is held across a call into the engine.
        let view = view(self.value)?.filter(|view| range.end <= view.size).ok_or_else(|| detached("output"))?;
        let start = view.data.wrapping_add(range.start);
        if !view.is_shared {
            // SAFETY: `range` is within the view. Only this thread can change it, and the trait's contract has
            // the slice used before any more JavaScript runs.
            return Ok(Cow::Borrowed(unsafe { std::slice::from_raw_parts(start, range.len()) }));
        }
        let mut copy = Vec::new();
        reserve(&mut copy, range.len())?;
        // SAFETY: `range` is within the view, which as shared memory never shrinks, and `copy` has room.
        // Another thread may be writing to it, so only this copy is ever looked at.
        unsafe {
            start.copy_to_nonoverlapping(copy.as_mut_ptr(), range.len());
            copy.set_len(range.len());
        }
        Ok(Cow::Owned(copy))
    }
}
