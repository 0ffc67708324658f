//! Engine strings, read and joined through the helpers that `index.js` passes in.
//!
//! Node-API can only copy a string from its start, whereas the engine slices one for free.

use super::value::{self, Unit, type_of, wrong_type};
use crate::error::Result;
use crate::measure;
use crate::source::{PIECE, Text};
use napi::bindgen_prelude::{Function, JsObjectValue};
use napi::{Env, JsValue, Unknown, ValueType};
use std::ops::Range;

/// The most arguments to pass in one call; each takes room on the engine's stack.
const MAX_ARGUMENTS: usize = 1024;

const LATIN1_PIECE: usize = 2 * PIECE;

/// The helpers for reading a string.
#[derive(Clone, Copy)]
pub struct Engine<'env> {
    pub env: &'env Env,
    /// `(text, start, end) => string`
    pub slice: Unknown<'env>,
    /// `(text) => number | "latin1" | undefined`: the UTF-8 size, or else whether the text is Latin-1.
    pub inspect: Unknown<'env>,
}

impl<'env> Engine<'env> {
    /// `value` as a string, or `None` for any other type.
    pub fn try_string(self, value: Unknown<'env>) -> Option<EngineString<'env>> {
        value::string_units(value).map(|units| EngineString { engine: self, value, units })
    }

    /// `value` as a string, or an error that calls it `what`.
    pub fn string(self, value: Unknown<'env>, what: &str) -> Result<EngineString<'env>> {
        self.try_string(value).ok_or_else(|| wrong_type(what, "a string", value))
    }
}

/// A string that stays in the engine.
pub struct EngineString<'env> {
    engine: Engine<'env>,
    value: Unknown<'env>,
    units: usize,
}

impl<'env> EngineString<'env> {
    /// The units in `range`, as an engine string.
    pub fn slice(&self, range: Range<usize>) -> Result<Unknown<'env>> {
        if range.len() == self.units {
            return Ok(self.value);
        }
        let (start, end) = (value::number(self.engine.env, range.start)?, value::number(self.engine.env, range.end)?);
        value::call(self.engine.slice, &[self.value.raw(), start.raw(), end.raw()])
    }

    /// Appends the units in `range` to `into`.
    pub fn append<U: Unit>(&self, range: Range<usize>, into: &mut Vec<U>) -> Result<()> {
        let from = if range.start == 0 { self.value } else { self.slice(range.clone())? };
        value::append_units(from, range.len(), into)
    }
}

impl Text for EngineString<'_> {
    fn units(&self) -> usize {
        self.units
    }

    fn read(&self, range: Range<usize>, into: &mut Vec<u16>) -> Result<()> {
        into.clear();
        self.append(range, into)
    }

    fn quick_utf8_len(&self) -> Result<Option<usize>> {
        let answer = value::call(self.engine.inspect, &[self.value.raw()])?;
        if let Some(size) = value::as_number(answer) {
            return Ok(Some(size as usize));
        }
        if type_of(answer)? == ValueType::Undefined {
            return Ok(None);
        }
        let (mut size, mut piece) = (0, Vec::new());
        for start in (0..self.units).step_by(LATIN1_PIECE) {
            piece.clear();
            self.append(start..self.units.min(start + LATIN1_PIECE), &mut piece)?;
            size += measure::latin1_utf8_len(&piece);
        }
        Ok(Some(size))
    }
}

/// Joins any number of strings. `join` is `(...pieces) => string`, which is the faster way for a few.
pub fn join_all<'env>(env: &'env Env, join: Unknown<'env>, pieces: &[Unknown<'env>]) -> Result<Unknown<'env>> {
    if pieces.len() <= MAX_ARGUMENTS {
        return value::call(join, &pieces.iter().map(JsValue::raw).collect::<Vec<_>>());
    }
    let through_array = || {
        let mut array = env.create_array(pieces.len() as u32)?;
        (0..).zip(pieces).try_for_each(|(index, &piece)| array.set(index, piece))?;
        let join: Function<&str, Unknown> = array.get_named_property("join")?;
        join.apply(array, "")
    };
    through_array().map_err(value::host_error)
}
