//! A JavaScript value whose type is checked before it is converted, so that none of the caller's code runs unasked.

use crate::error::{Code, Error, Result};
use napi::bindgen_prelude::{FromNapiValue, Function, JsObjectValue, JsValuesTupleIntoVec, Object};
use napi::{JsValue, Status, Unknown, ValueType};

/// Turns a failure of Node-API into ours.
#[cold]
pub fn api_error(cause: napi::Error) -> Error {
    match cause.status {
        Status::PendingException => interrupted(),
        status => Error::new(Code::Internal, format!("A Node-API call failed: {status}")),
    }
}

fn interrupted() -> Error {
    Error::new(Code::Interrupted, "")
}

#[derive(Clone, Copy)]
pub struct Value<'env>(pub Unknown<'env>);

impl<'env> Value<'env> {
    pub fn of(value: impl JsValue<'env>) -> Self {
        Self(value.to_unknown())
    }

    /// What `typeof` says, with `null` apart.
    #[inline(never)]
    pub fn kind(self) -> ValueType {
        self.0.get_type().unwrap_or(ValueType::Unknown)
    }

    /// The value, unless it is `undefined`.
    pub fn defined(self) -> Option<Self> {
        (self.kind() != ValueType::Undefined).then_some(self)
    }

    fn convert<T: FromNapiValue>(self, kind: ValueType) -> Option<T> {
        (self.kind() == kind).then(|| T::from_unknown(self.0).ok()).flatten()
    }

    pub fn number(self) -> Option<f64> {
        self.convert(ValueType::Number)
    }

    pub fn flag(self) -> Option<bool> {
        self.convert(ValueType::Boolean)
    }

    /// The elements of an array that `index.js` made, or `None` for any other type.
    pub fn elements(self) -> Result<Option<impl ExactSizeIterator<Item = Result<Self>>>> {
        if !self.0.is_array().map_err(api_error)? {
            return Ok(None);
        }
        let len = Object::from_unknown(self.0).and_then(|array| array.get_array_length_unchecked());
        self.first_elements(len.map_err(api_error)?).map(Some)
    }

    /// The first `len` elements of an object.
    pub fn first_elements(self, len: u32) -> Result<impl ExactSizeIterator<Item = Result<Self>>> {
        let array = Object::from_unknown(self.0).map_err(api_error)?;
        // An element can be a getter, so this is a call into JavaScript like any other.
        Ok((0..len).map(move |index| array.get_element(index).map(Self).map_err(|_| interrupted())))
    }

    /// Calls a function. If it throws, the exception stays pending. napi-rs's `call` would catch it, and
    /// `worker.terminate()` along with it, so this goes through `apply`.
    #[inline(never)]
    pub fn call<Arguments: JsValuesTupleIntoVec>(self, arguments: Arguments) -> Result<Self> {
        let function = Function::<Arguments, Unknown>::from_unknown(self.0).map_err(api_error)?;
        function.apply((), arguments).map(Self).map_err(|_| interrupted())
    }

    /// Its type in words. They never give its content.
    pub fn describe(self) -> String {
        if self.0.is_promise().unwrap_or(false) {
            return "a promise, which needs an await".into();
        }
        self.kind().to_string().to_lowercase()
    }

    /// The error for this value where `what` should have been `expected`.
    #[cold]
    pub fn wrong_type(self, what: &str, expected: &str) -> Error {
        Error::new(Code::InvalidType, format!("The {what} must be {expected}; received {}.", self.describe()))
    }
}
