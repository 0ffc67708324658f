//! The edge of every export: errors and panics leave as JavaScript exceptions.

use super::value::{check, host_error};
use crate::error::{Code, Error, Result};
use napi::{Env, JsValue, sys};
use std::io::{self, ErrorKind};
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
    let exception = create(env, error.code, error.code.as_str(), &error.message)?;
    if let Some(cause) = &error.cause {
        let cause = create(env, Code::Spill, system_code(cause), &cause.to_string())?;
        // SAFETY: both errors are live, and the name ends in NUL.
        check(unsafe { sys::napi_set_named_property(env.raw(), exception, c"cause".as_ptr(), cause) })?;
    }
    // SAFETY: `exception` was created just above.
    check(unsafe { sys::napi_throw(env.raw(), exception) })
}

fn create(env: &Env, kind: Code, code: &str, message: &str) -> Result<sys::napi_value> {
    let create = match kind {
        Code::InvalidType | Code::InvalidValue | Code::UnknownOption | Code::InvalidName | Code::Detached => {
            sys::napi_create_type_error
        }
        Code::OutOfRange | Code::TooLarge => sys::napi_create_range_error,
        Code::UnknownInput | Code::State | Code::Spill | Code::Internal => sys::napi_create_error,
    };
    let string = |text: &str| env.create_string(text).map(|text| text.raw()).map_err(host_error);
    let (code, message, mut error) = (string(code)?, string(message)?, null_mut());
    // SAFETY: `code` and `message` are live strings of `env`.
    check(unsafe { create(env.raw(), code, message, &mut error) })?;
    Ok(error)
}

/// The code that Node's `fs` gives the same failure.
fn system_code(cause: &io::Error) -> &'static str {
    match cause.kind() {
        ErrorKind::NotFound => "ENOENT",
        ErrorKind::NotADirectory => "ENOTDIR",
        ErrorKind::PermissionDenied => "EACCES",
        ErrorKind::ReadOnlyFilesystem => "EROFS",
        ErrorKind::AlreadyExists => "EEXIST",
        ErrorKind::InvalidFilename => "ENAMETOOLONG",
        ErrorKind::StorageFull => "ENOSPC",
        ErrorKind::QuotaExceeded => "EDQUOT",
        ErrorKind::FileTooLarge => "EFBIG",
        _ => "UNKNOWN",
    }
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
