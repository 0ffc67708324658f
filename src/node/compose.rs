//! The exports behind `compose` and `checkTemplate`.

use super::arguments::{Chunk, compose_options, entries, word};
use super::capture;
use super::engine::Engine;
use super::guard::guard;
use super::value::{self, type_of, wrong_type};
use crate::capture::Capture;
use crate::error::{Code, Error, Result};
use crate::input::Output;
use crate::template::{self, DEFAULT_NAME, Template, check_count};
use napi::{Env, Unknown, ValueType};
use napi_derive::napi;
use std::cell::Ref;

const TEMPLATE: &str = "\"template\" argument";

#[napi(object, object_from_js = false)]
#[allow(missing_docs, reason = "index.d.ts documents it")]
pub struct Composed<'env> {
    pub task: Unknown<'env>,
    pub inputs: Vec<InputReport>,
    pub warnings: Vec<Problem>,
}

#[napi(object, object_from_js = false)]
#[allow(missing_docs, reason = "index.d.ts documents it")]
pub struct InputReport {
    pub name: String,
    pub total_bytes: f64,
    pub kept_bytes: u32,
    pub truncated: bool,
    pub path: Option<String>,
}

#[napi(object, object_from_js = false)]
#[allow(missing_docs, reason = "index.d.ts documents it")]
pub struct Problem {
    pub code: &'static str,
    pub message: String,
    pub suggestion: Option<String>,
}

impl From<template::Problem> for Problem {
    fn from(template::Problem { code, message, suggestion }: template::Problem) -> Self {
        Self { code, message, suggestion }
    }
}

/// An output, held for the length of the call.
enum Held<'env> {
    Chunk(Chunk<'env>),
    Capture(Ref<'env, Capture>),
}

impl<'env> Held<'env> {
    fn new(
        engine: Engine<'env>,
        is_detached: Unknown<'env>,
        value: Unknown<'env>,
        what: impl Fn() -> String,
        expected: &str,
    ) -> Result<Self> {
        if let Some(chunk) = Chunk::new(engine, is_detached, value, &what)? {
            return Ok(Self::Chunk(chunk));
        }
        let capture = capture::from_handle(value).ok_or_else(|| wrong_type(&what(), expected, value))?;
        Ok(Self::Capture(capture.borrow()))
    }

    fn output(&self) -> Result<Output<'_>> {
        Ok(match self {
            Self::Chunk(chunk) => Output::Whole(chunk.source()),
            Self::Capture(capture) => Output::Captured(capture.captured()?),
        })
    }
}

/// `input_entries` and `option_entries` are the [`entries`] of the arguments before them, if those are plain objects.
#[napi]
#[allow(clippy::too_many_arguments, reason = "an object of helpers would cost a lookup for each")]
pub fn compose<'env>(
    env: &'env Env,
    slice: Unknown<'env>,
    inspect: Unknown<'env>,
    is_detached: Unknown<'env>,
    template: Unknown<'env>,
    inputs: Unknown<'env>,
    input_entries: Unknown<'env>,
    options: Unknown<'env>,
    option_entries: Unknown<'env>,
) -> napi::Result<Composed<'env>> {
    guard(env, || {
        let engine = Engine { env, slice, inspect };
        let template = engine.string(template, TEMPLATE)?;
        let options = compose_options(options, option_entries)?;

        let (mut names, mut held) = (Vec::new(), Vec::new());
        if let Some(entries) = entries(input_entries)? {
            check_count(entries.len())?;
            for entry in entries {
                let (key, value) = entry?;
                let name =
                    word(key, "").map_err(|_| Error::new(Code::InvalidName, "A symbol cannot name an input."))?;
                let what = || format!("input {name:?}");
                held.push(Held::new(engine, is_detached, value, what, "a string, a Uint8Array or a Capture")?);
                names.push(name);
            }
        } else if type_of(inputs)? != ValueType::Undefined {
            let expected = "a string, a Uint8Array, a Capture or a plain object of them";
            held.push(Held::new(engine, is_detached, inputs, || "\"inputs\" argument".into(), expected)?);
            names.push(DEFAULT_NAME.into());
        }

        let outputs = held.iter().map(Held::output).collect::<Result<Vec<_>>>()?;
        let composed = crate::compose::compose(&template, &borrowed(&names), &outputs, &options)?;
        let reports = names.into_iter().zip(composed.inputs).map(|(name, report)| InputReport {
            name,
            total_bytes: report.total_bytes as f64,
            kept_bytes: report.kept_bytes as u32,
            truncated: report.truncated,
            path: report.path,
        });
        Ok(Composed {
            task: value::utf16(env, &composed.task)?,
            inputs: reports.collect(),
            warnings: composed.warnings.into_iter().map(Problem::from).collect(),
        })
    })
}

/// The errors of `template`, then its warnings.
#[napi]
pub fn check_template<'env>(
    env: &'env Env,
    slice: Unknown<'env>,
    inspect: Unknown<'env>,
    template: Unknown<'env>,
    names: Unknown<'env>,
) -> napi::Result<Vec<Problem>> {
    guard(env, || {
        let template = Engine { env, slice, inspect }.string(template, TEMPLATE)?;
        let count = value::array_len(names)?.ok_or_else(|| wrong_type("\"names\" argument", "an array", names))?;
        check_count(count as usize)?;
        let names = (0..count).map(|at| word(value::element(names, at)?, &format!("\"names[{at}]\" element")));
        let Template { errors, warnings, .. } =
            Template::parse(&template, &borrowed(&names.collect::<Result<Vec<_>>>()?))?;
        Ok(errors.into_iter().chain(warnings).map(Problem::from).collect())
    })
}

fn borrowed(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}
