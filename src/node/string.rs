//! Strings that stay in the engine, and are read a piece at a time.

use super::host::Host;
use super::value::{Value, api_error};
use crate::error::{Result, reserve};
use crate::text::Text;
use napi::bindgen_prelude::FromNapiValue;
use napi::{JsString, JsValue, ValueType, check_status, sys};
use std::ops::Range;

pub struct EngineString<'a> {
    host: &'a Host<'a>,
    pub value: Value<'a>,
    units: usize,
}

impl<'a> EngineString<'a> {
    /// `value` as a string, or `None` for any other type.
    pub fn new(host: &'a Host, value: Value<'a>) -> Option<Self> {
        let string = (value.kind() == ValueType::String).then(|| JsString::from_unknown(value.0))?;
        Some(Self { host, value, units: string.and_then(|string| string.utf16_len()).ok()? })
    }

    /// `value` as a string, or an error that calls it `what`.
    pub fn expect(host: &'a Host, value: Value<'a>, what: &str) -> Result<Self> {
        Self::new(host, value).ok_or_else(|| value.wrong_type(what, "a string"))
    }

    /// A new string of exactly these `units`.
    pub fn create<'env>(host: &Host<'env>, units: &[u16]) -> Result<Value<'env>> {
        host.env.create_string_utf16(units).map(Value::of).map_err(api_error)
    }

    /// The units in `range`, as an engine string.
    pub fn slice(&self, range: Range<usize>) -> Result<Value<'a>> {
        if range.len() == self.units { Ok(self.value) } else { self.host.slice(self.value.0, range.start, range.end) }
    }

    /// At most the first `max_units`, for a string that should be short.
    pub fn prefix(&self, max_units: usize) -> Result<Vec<u16>> {
        let mut units = Vec::new();
        self.read(0..self.units.min(max_units), &mut units)?;
        Ok(units)
    }
}

impl Text for EngineString<'_> {
    fn units(&self) -> usize {
        self.units
    }

    /// napi-rs's own conversion copies a whole string, into a new buffer whose allocation cannot fail softly.
    fn read(&self, range: Range<usize>, into: &mut Vec<u16>) -> Result<()> {
        // Node-API can only copy a string from its start, whereas the engine slices one for free.
        let from = if range.start == 0 { self.value } else { self.slice(range.clone())? }.0;
        into.clear();
        reserve(into, range.len() + 1)?;
        let (env, mut written) = (self.host.env.raw(), 0);
        // SAFETY: `from` is a live handle, and `into` has room for the units and for the terminator that the call
        // adds. The call initialises as many units as it reports.
        unsafe {
            let status =
                sys::napi_get_value_string_utf16(env, from.raw(), into.as_mut_ptr(), range.len() + 1, &mut written);
            check_status!(status).map_err(api_error)?;
            into.set_len(written);
        }
        assert_eq!(written, range.len(), "the engine gave fewer units than the string has");
        Ok(())
    }

    fn quick_utf8_len(&self) -> Result<Option<usize>> {
        self.host.quick_size(self.value.0)
    }
}
