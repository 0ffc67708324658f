//! Safe wrappers over the Node-API calls that napi-rs has no cheap or exact form of.

use crate::error::{Code, Error, Result, reserve};
use napi::{Env, JsValue, Unknown, ValueType, sys};
use std::ptr::null_mut;

/// Turns a failure of the host into ours. If the host has already thrown, that exception is the one that is seen.
pub fn host_error(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::Internal, format!("A Node-API call failed: {cause}"))
}

/// Checks the status of a Node-API call.
pub fn check(status: sys::napi_status) -> Result<()> {
    if status == sys::Status::napi_ok { Ok(()) } else { Err(host_error(napi::Status::from(status))) }
}

/// Runs a Node-API call that writes one new value.
fn create<'env>(
    env: sys::napi_env,
    call: impl FnOnce(*mut sys::napi_value) -> sys::napi_status,
) -> Result<Unknown<'env>> {
    let mut value = null_mut();
    check(call(&mut value))?;
    // SAFETY: the call succeeded, so `value` is a handle in the current scope of `env`.
    Ok(unsafe { Unknown::from_raw_unchecked(env, value) })
}

/// What `typeof` says, with `null` apart.
pub fn type_of(value: Unknown) -> Result<ValueType> {
    value.get_type().map_err(host_error)
}

/// The error for an argument of the wrong type. It gives the type alone, never the content.
pub fn wrong_type(what: &str, expected: &str, value: Unknown) -> Error {
    let received = match type_of(value) {
        _ if value.is_promise().unwrap_or(false) => "a promise, which needs an await".into(),
        kind => kind.map_or("unknown".into(), |kind| kind.to_string().to_lowercase()),
    };
    Error::new(Code::InvalidType, format!("The {what} must be {expected}; received {received}."))
}

/// A new string of Latin-1 `text`.
pub fn latin1<'env>(env: &'env Env, text: &[u8]) -> Result<Unknown<'env>> {
    // SAFETY: the pointer and length describe `text`, which the engine copies.
    create(env.raw(), |out| unsafe {
        sys::napi_create_string_latin1(env.raw(), text.as_ptr().cast(), text.len() as isize, out)
    })
}

/// A new string of exactly these units.
pub fn utf16<'env>(env: &'env Env, units: &[u16]) -> Result<Unknown<'env>> {
    // SAFETY: the pointer and length describe `units`, which the engine copies.
    create(env.raw(), |out| unsafe {
        sys::napi_create_string_utf16(env.raw(), units.as_ptr(), units.len() as isize, out)
    })
}

/// A new number.
pub fn number(env: &Env, number: usize) -> Result<Unknown<'_>> {
    // SAFETY: `env` is live for the length of the call.
    create(env.raw(), |out| unsafe { sys::napi_create_double(env.raw(), number as f64, out) })
}

/// The value of a number, or `None` for any other type.
pub fn as_number(value: Unknown) -> Option<f64> {
    let mut number = 0.0;
    // SAFETY: `value` is a live handle, and the call checks its type.
    let status = unsafe { sys::napi_get_value_double(value.value().env, value.raw(), &mut number) };
    (status == sys::Status::napi_ok).then_some(number)
}

/// The value of a boolean, or `None` for any other type.
pub fn as_bool(value: Unknown) -> Option<bool> {
    let mut flag = false;
    // SAFETY: `value` is a live handle, and the call checks its type.
    let status = unsafe { sys::napi_get_value_bool(value.value().env, value.raw(), &mut flag) };
    (status == sys::Status::napi_ok).then_some(flag)
}

/// The length of an array, or `None` for any other type.
pub fn array_len(value: Unknown) -> Result<Option<u32>> {
    if !value.is_array().map_err(host_error)? {
        return Ok(None);
    }
    let mut len = 0;
    // SAFETY: `value` is a live array.
    check(unsafe { sys::napi_get_array_length(value.value().env, value.raw(), &mut len) })?;
    Ok(Some(len))
}

/// An element of an array.
pub fn element(array: Unknown<'_>, index: u32) -> Result<Unknown<'_>> {
    let env = array.value().env;
    // SAFETY: `array` is a live handle, and the call checks its type.
    create(env, |out| unsafe { sys::napi_get_element(env, array.raw(), index, out) })
}

/// At most the first `max_units` of a string, or `None` for any other type.
pub fn prefix(value: Unknown, max_units: usize) -> Result<Option<Vec<u16>>> {
    let Some(units) = string_units(value) else { return Ok(None) };
    let mut prefix = Vec::new();
    append_units(value, units.min(max_units), &mut prefix)?;
    Ok(Some(prefix))
}

/// The length of a string in units, or `None` for any other type.
pub fn string_units(value: Unknown) -> Option<usize> {
    let mut units = 0;
    // SAFETY: `value` is a live handle. With no buffer, the call checks the type and gives only the length.
    let status = unsafe { sys::napi_get_value_string_utf16(value.value().env, value.raw(), null_mut(), 0, &mut units) };
    (status == sys::Status::napi_ok).then_some(units)
}

/// A code unit that Node-API can copy a string into: `u16`, or `u8` for text that is known to be Latin-1.
pub trait Unit: Sized {
    const COPY: unsafe fn(sys::napi_env, sys::napi_value, *mut Self, usize, *mut usize) -> sys::napi_status;
}

impl Unit for u16 {
    const COPY: unsafe fn(sys::napi_env, sys::napi_value, *mut u16, usize, *mut usize) -> sys::napi_status =
        sys::napi_get_value_string_utf16;
}

impl Unit for u8 {
    const COPY: unsafe fn(sys::napi_env, sys::napi_value, *mut u8, usize, *mut usize) -> sys::napi_status =
        // SAFETY: the caller's promises are the same for `u8` as for `c_char`.
        |env, value, into, room, written| unsafe {
                sys::napi_get_value_string_latin1(env, value, into.cast(), room, written)
            };
}

/// Appends the first `units` units of the string `value` to `into`.
pub fn append_units<U: Unit>(value: Unknown, units: usize, into: &mut Vec<U>) -> Result<()> {
    reserve(into, units + 1)?;
    let (room, mut written) = (into.spare_capacity_mut().as_mut_ptr().cast(), 0);
    // SAFETY: `room` holds `units` and the terminator that the call adds.
    check(unsafe { U::COPY(value.value().env, value.raw(), room, units + 1, &mut written) })?;
    if written != units {
        return Err(host_error("a string was shorter than it said"));
    }
    // SAFETY: the call has just written that many units.
    unsafe { into.set_len(into.len() + units) };
    Ok(())
}

/// Calls `function` with live handles.
pub fn call<'env>(function: Unknown<'env>, arguments: &[sys::napi_value]) -> Result<Unknown<'env>> {
    let (env, function) = (function.value().env, function.raw());
    // SAFETY: every handle belongs to the current scope, and the call checks that `function` is one.
    create(env, |out| unsafe {
        sys::napi_call_function(env, function, function, arguments.len(), arguments.as_ptr(), out)
    })
}
