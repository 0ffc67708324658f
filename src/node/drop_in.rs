//! The exports behind `fenceHandoff`, `composeStepTask` and `chainStepSpec`.

use super::guard::guard;
use super::host::Host;
use super::string::EngineString;
use super::value::{Value, api_error};
use crate::drop_in::{self, Fenced, Placement};
use crate::error::Result;
use crate::{framing, limits};
use napi::bindgen_prelude::Array;
use napi::{Env, JsValue, Unknown, ValueType};
use napi_derive::napi;

/// See [`limits::HANDOFF_MAX_BYTES`].
#[napi]
pub const HANDOFF_MAX_BYTES: u32 = limits::HANDOFF_MAX_BYTES as u32;

/// See [`limits::MAX_ARG_STRLEN`].
#[napi]
pub const MAX_ARG_STRLEN: u32 = limits::MAX_ARG_STRLEN as u32;

/// See [`framing::PLACEHOLDER`].
#[napi]
pub const PLACEHOLDER: &str = framing::PLACEHOLDER;

fn ascii<'env>(host: &Host<'env>, text: &str) -> Result<Unknown<'env>> {
    host.env.create_string_latin1(text).map(|text| text.to_unknown()).map_err(api_error)
}

fn build<'env>(host: &Host<'env>, output: &EngineString, fenced: &Fenced) -> Result<Unknown<'env>> {
    Ok(host.insert(ascii(host, &fenced.frame)?, fenced.body_at, output.value.0, fenced.kept.start)?.0)
}

/// Cuts and fences `output`.
#[napi]
pub fn fence_handoff<'env>(env: &'env Env, output: Unknown) -> napi::Result<Option<Unknown<'env>>> {
    guard(env, |host| {
        let output = EngineString::expect(host, Value(output), "\"output\" argument")?;
        build(host, &output, &drop_in::fence(&output)?)
    })
}

/// The strings that make `template` with the fenced `previous` in it. Errors call the template "step.task" if `in_step`.
#[napi]
pub fn step_task_parts<'env>(
    env: &'env Env,
    in_step: bool,
    template: Unknown,
    previous: Unknown,
) -> napi::Result<Option<Array<'env>>> {
    guard(env, |host| {
        let what = if in_step { "\"step.task\" property" } else { "\"template\" argument" };
        let text = EngineString::expect(host, Value(template), what)?;
        let mut parts = vec![template];
        if let Some(previous) = Value(previous).defined() {
            let output = EngineString::new(host, previous)
                .ok_or_else(|| previous.wrong_type("\"previous\" argument", "a string or undefined"))?;
            let fenced = drop_in::fence(&output)?;
            let placement = drop_in::place(&text, fenced.units(), host.max_string_length()?)?;
            let fence = build(host, &output, &fenced)?;
            match placement {
                Placement::Append(between) => parts.extend([ascii(host, between)?, fence]),
                Placement::Between(ranges) => {
                    parts.clear();
                    for range in ranges {
                        parts.extend([text.slice(range)?.0, fence]);
                    }
                    parts.pop();
                }
            }
        }
        let mut array = env.create_array(parts.len() as u32).map_err(api_error)?;
        (0..).zip(parts).try_for_each(|(index, part)| array.set(index, part)).map_err(api_error)?;
        Ok(array)
    })
}

/// Throws unless `step` is an object.
#[napi]
pub fn check_step(env: &Env, step: Unknown) -> napi::Result<Option<()>> {
    guard(env, |_| match Value(step).kind() {
        ValueType::Object | ValueType::Function => Ok(()),
        _ => Err(Value(step).wrong_type("\"step\" argument", "an object")),
    })
}
