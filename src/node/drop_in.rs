//! The exports behind `fenceHandoff`, `composeStepTask` and `chainStepSpec`.

use super::engine::{Engine, EngineString, join_all};
use super::guard::guard;
use super::value::{self, type_of, wrong_type};
use crate::drop_in::{self, Fenced, Placement};
use crate::error::Result;
use crate::source::Text;
use napi::{Env, JsValue, Unknown, ValueType};
use napi_derive::napi;

/// See [`drop_in::HANDOFF_MAX_BYTES`].
#[napi]
pub const HANDOFF_MAX_BYTES: u32 = drop_in::HANDOFF_MAX_BYTES as u32;

/// See [`drop_in::MAX_ARG_STRLEN`].
#[napi]
pub const MAX_ARG_STRLEN: u32 = drop_in::MAX_ARG_STRLEN as u32;

/// See [`crate::template::PLACEHOLDER`].
#[napi]
pub const PLACEHOLDER: &str = crate::template::PLACEHOLDER;

/// Up to this length, copying a body out and back costs less than a call into the engine to join it.
const SHORT_UNITS: usize = 1024;

fn fence_pieces<'env>(env: &'env Env, output: &EngineString<'env>, fenced: Fenced) -> Result<[Unknown<'env>; 3]> {
    let (before, after) = fenced.frame.as_bytes().split_at(fenced.body_at);
    Ok([value::latin1(env, before)?, output.slice(fenced.kept)?, value::latin1(env, after)?])
}

fn short_fence<'env>(env: &'env Env, output: &EngineString, fenced: Fenced) -> Result<Unknown<'env>> {
    let (Fenced { frame, body_at, kept }, mut units) = (fenced, Vec::new());
    output.append::<u16>(kept, &mut units)?;
    let mut frame = frame.into_bytes();
    // The engine would narrow Latin-1 text itself, but more slowly.
    if units.iter().fold(0, |bits, &unit| bits | unit) <= 0xFF {
        frame.extend(units.iter().map(|&unit| unit as u8));
        frame[body_at..].rotate_right(units.len());
        return value::latin1(env, &frame);
    }
    let mut fence = Vec::with_capacity(frame.len() + units.len());
    fence.extend(frame[..body_at].iter().map(|&byte| u16::from(byte)));
    fence.extend(&units);
    fence.extend(frame[body_at..].iter().map(|&byte| u16::from(byte)));
    value::utf16(env, &fence)
}

/// Cuts and fences `output`.
#[napi]
pub fn fence_handoff<'env>(
    env: &'env Env,
    slice: Unknown<'env>,
    inspect: Unknown<'env>,
    join: Unknown<'env>,
    output: Unknown<'env>,
) -> napi::Result<Unknown<'env>> {
    guard(env, || {
        let output = Engine { env, slice, inspect }.string(output, "\"output\" argument")?;
        let fenced = drop_in::fence(&output)?;
        if fenced.kept.len() > SHORT_UNITS {
            return value::call(join, &fence_pieces(env, &output, fenced)?.map(|piece| piece.raw()));
        }
        short_fence(env, &output, fenced)
    })
}

/// Places the fenced `previous` in `template`, which errors call "step.task" if `in_step`.
#[napi]
#[allow(clippy::too_many_arguments, reason = "an object of helpers would cost a lookup for each")]
pub fn compose_step_task<'env>(
    env: &'env Env,
    slice: Unknown<'env>,
    inspect: Unknown<'env>,
    join: Unknown<'env>,
    max_units: u32,
    in_step: bool,
    template: Unknown<'env>,
    previous: Unknown<'env>,
) -> napi::Result<Unknown<'env>> {
    guard(env, || {
        let engine = Engine { env, slice, inspect };
        let text = engine.string(template, if in_step { "\"step.task\" property" } else { "\"template\" argument" })?;
        let Some(output) = engine.try_string(previous) else {
            return match type_of(previous)? {
                ValueType::Undefined => Ok(template),
                _ => Err(wrong_type("\"previous\" argument", "a string or undefined", previous)),
            };
        };
        let fenced = drop_in::fence(&output)?;
        let placement = drop_in::place(&text, fenced.units(), max_units as usize)?;
        let fence = fence_pieces(env, &output, fenced)?;

        let mut pieces = Vec::new();
        match placement {
            Placement::Append(gap) => {
                pieces.extend([template, value::latin1(env, gap.as_bytes())?]);
                pieces.extend(fence);
            }
            Placement::Between(parts) => {
                for part in parts {
                    let is_last = part.end == text.units();
                    pieces.push(text.slice(part)?);
                    if !is_last {
                        pieces.extend(fence);
                    }
                }
            }
        }
        join_all(env, join, &pieces)
    })
}

/// Throws unless `step` is an object.
#[napi]
pub fn check_step(env: &Env, step: Unknown) -> napi::Result<()> {
    guard(env, || match type_of(step)? {
        ValueType::Object | ValueType::Function => Ok(()),
        _ => Err(wrong_type("\"step\" argument", "an object", step)),
    })
}
