//! The edge of every export: errors and panics leave as JavaScript exceptions.

use super::value::check;
use crate::error::{Code, Error, Result};
use napi::{Env, JsValue, sys};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;

/// Runs `body`, and throws if it fails or panics.
pub fn guard<T>(env: &Env, body: impl FnOnce() -> Result<T>) -> napi::Result<T> {
    contain(body).map_err(|error| {
        // If this fails, an exception is already pending or napi-rs throws the one below.
        let _ = throw(env, &error);
        napi::Error::new(napi::Status::PendingException, error.message)
    })
}

fn contain<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let reason = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        Err(Error::new(Code::Internal, format!("chain-handoff has a bug: {}", reason.unwrap_or("it panicked"))))
    })
}

fn throw(env: &Env, error: &Error) -> Result<()> {
    let create = match error.code {
        Code::InvalidType => sys::napi_create_type_error,
        Code::TooLarge => sys::napi_create_range_error,
        Code::Internal => sys::napi_create_error,
    };
    let string = |text: &str| env.create_string(text).map(|text| text.raw()).map_err(super::value::host_error);
    let (code, message) = (string(error.code.as_str())?, string(&error.message)?);
    let mut exception = null_mut();
    // SAFETY: `code` and `message` are live strings of `env`.
    check(unsafe { create(env.raw(), code, message, &mut exception) })?;
    // SAFETY: `exception` was created just above.
    check(unsafe { sys::napi_throw(env.raw(), exception) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_coded_error() {
        let error = contain::<()>(|| panic!("index {} is out of range", 7)).expect_err("it panicked");
        assert_eq!(error.code, Code::Internal);
        assert!(error.message.ends_with("index 7 is out of range"));
    }
}
