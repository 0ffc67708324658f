//! The exports behind the `Capture` class.

use super::arguments::{Chunk, capture_options};
use super::engine::Engine;
use super::guard::guard;
use super::value::{check, wrong_type};
use crate::capture::Capture;
use napi::bindgen_prelude::External;
use napi::{Env, JsValue, Unknown, sys};
use napi_derive::napi;
use std::cell::RefCell;

/// What a `Capture` object holds privately.
pub type Handle = External<RefCell<Capture>>;

/// About what a capture holds at the default limit. It tells the collector when to look for dead ones.
const TYPICAL_BYTES: usize = 80 * 1024;

/// The capture behind `value`, if that is a [`Handle`].
pub(super) fn from_handle(value: Unknown<'_>) -> Option<&RefCell<Capture>> {
    let mut payload = std::ptr::null_mut();
    // SAFETY: `value` is a live handle, and the call checks its type.
    check(unsafe { sys::napi_get_value_external(value.value().env, value.raw(), &mut payload) }).ok()?;
    // SAFETY: napi-rs checks that the payload is one of ours. It lives as long as `value`, and is only ever shared.
    unsafe { Handle::inner_from_raw(payload) }
}

/// An open capture.
#[napi]
pub fn capture_open(env: &Env, options: Unknown, option_entries: Unknown) -> napi::Result<Handle> {
    guard(env, || {
        let capture = Capture::new(&capture_options(options, option_entries)?)?;
        Ok(External::new_with_size_hint(RefCell::new(capture), TYPICAL_BYTES))
    })
}

/// See [`Capture::write`]. A chunk that is refused leaves the capture as it was.
#[napi]
pub fn capture_write<'env>(
    env: &'env Env,
    slice: Unknown<'env>,
    inspect: Unknown<'env>,
    is_detached: Unknown<'env>,
    handle: &Handle,
    chunk: Unknown<'env>,
) -> napi::Result<()> {
    const WHAT: &str = "\"chunk\" argument";
    guard(env, || {
        let chunk = Chunk::new(Engine { env, slice, inspect }, is_detached, chunk, || WHAT.into())?
            .ok_or_else(|| wrong_type(WHAT, "a string or a Uint8Array", chunk))?;
        handle.borrow_mut().write(chunk.source())
    })
}

/// See [`Capture::end`].
#[napi]
pub fn capture_end(env: &Env, handle: &Handle) -> napi::Result<()> {
    guard(env, || handle.borrow_mut().end())
}

/// See [`Capture::discard`].
#[napi]
pub fn capture_discard(env: &Env, handle: &Handle) -> napi::Result<()> {
    guard(env, || {
        handle.borrow_mut().discard();
        Ok(())
    })
}
