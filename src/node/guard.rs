//! The edge of every export: errors and panics leave as JavaScript exceptions.

use super::host::Host;
use crate::error::{Code, Error, Result};
use napi::Env;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs `body`, and throws if it fails or panics.
///
/// A failure is `Ok(None)`, which is `null`, with the exception pending. The engine throws that in place of the result.
/// Given an `Err`, napi-rs would make an error of its own, and that would cancel a timeout or `worker.terminate()`.
pub fn guard<'env, T>(env: &'env Env, body: impl FnOnce(&Host<'env>) -> Result<T>) -> napi::Result<Option<T>> {
    let host = Host::new(env)?;
    Ok(contain(|| body(&host)).map_err(|error| host.throw(error)).ok())
}

fn contain<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let reason = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        Err(Error::new(Code::Internal, format!("chain-handoff has a bug: {}", reason.unwrap_or("it panicked"))))
    })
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
