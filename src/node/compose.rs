//! The exports behind `compose`, `cut`, `checkTemplate` and `escapeTemplate`.

use super::bytes::Chunk;
use super::guard::guard;
use super::host::Host;
use super::options::{COMPOSE_OPTIONS, CUT_OPTIONS, compose_options, word};
use super::string::EngineString;
use super::value::Value;
use crate::capture::Output;
use crate::error::{Code, Error, Result};
use crate::excerpt::Excerpt;
use crate::task::{self, CUT_NAME, ComposeOptions, Composed, Input, TokenLimit};
use crate::template::{self, Name, check_count};
use napi::{Env, Unknown};
use napi_derive::napi;

/// See [`template::DEFAULT_NAME`].
#[napi]
pub const DEFAULT_NAME: &str = template::DEFAULT_NAME;

const TEMPLATE: &str = "\"template\" argument";

/// An output that has been checked, and is held for the length of the call.
struct GivenOutput<'a> {
    name: String,
    is_earlier: bool,
    chunk: Chunk<'a>,
    /// Whether `chunk` is a capture: the packed bytes of a live one, or the JSON of a saved one.
    is_capture: bool,
}

impl<'a> GivenOutput<'a> {
    /// `index.js` gives an object's entries in an array, each as its key, whether it is a capture, and its value.
    /// Returns whether `entries` is such an array.
    fn push_all(host: &'a Host, entries: Value<'a>, is_earlier: bool, into: &mut Vec<Self>) -> Result<bool> {
        let Some(mut entries) = entries.elements()? else { return Ok(false) };
        check_count(into.len() + entries.len() / 3)?;
        while let (Some(key), Some(is_capture), Some(value)) = (entries.next(), entries.next(), entries.next()) {
            let (is_capture, value) = (is_capture?.flag() == Some(true), value?);
            let name =
                word(host, key?, "").map_err(|_| Error::new(Code::InvalidName, "A symbol cannot name an input."))?;
            let chunk = output_chunk(host, value, || format!("input {name:?}"))?;
            into.push(Self { name, is_earlier, chunk, is_capture });
        }
        Ok(true)
    }

    fn input(&self, host: &Host) -> Result<Input<'_>> {
        let output = if self.is_capture {
            Output::Captured(self.load(host)?.into())
        } else {
            Output::Whole(self.chunk.content())
        };
        Ok(Input { name: &self.name, output, is_earlier: self.is_earlier })
    }

    fn load(&self, host: &Host) -> Result<Excerpt> {
        let mut excerpt = match &self.chunk {
            Chunk::Bytes(_) => Excerpt::unpack(&self.chunk.to_vec()?)?,
            Chunk::Text(_) => Excerpt::load(&self.chunk.to_vec()?, &self.name)?,
        };
        if let Some(disk) = excerpt.path().map(|path| host.disk(path)) {
            excerpt.use_disk(disk?);
        }
        Ok(excerpt)
    }
}

/// An output, or the content of a capture. Errors call it `what`.
fn output_chunk<'a>(host: &'a Host, value: Value<'a>, what: impl Fn() -> String) -> Result<Chunk<'a>> {
    Chunk::new(host, value, &what)?.ok_or_else(|| value.wrong_type(&what(), "a string, a Uint8Array or a Capture"))
}

/// Runs the caller's `countTokens` on `task`.
fn count_tokens(host: &Host, function: Value, task: &[u16]) -> Result<f64> {
    let result = function.call(EngineString::create(host, task)?.0)?;
    result.number().filter(|count| *count >= 0.0 && count.is_finite()).ok_or_else(|| {
        let received = result.number().map_or_else(|| result.describe(), |_| "a negative or non-finite number".into());
        let received = received.trim_end_matches(", which needs an await");
        let message = format!(
            "The \"countTokens\" function must be synchronous and return a number of 0 or more; received {received}."
        );
        Error::new(Code::InvalidReturn, message)
    })
}

/// Returns the task, and appends to `reports` and `warnings`. `inputs` is an array of entries, or else one output.
#[napi]
pub fn compose<'env>(
    env: &'env Env,
    template: Unknown,
    inputs: Unknown,
    options: Unknown,
    reports: Unknown,
    warnings: Unknown,
) -> napi::Result<Option<Unknown<'env>>> {
    guard(env, |host| {
        let template = EngineString::expect(host, Value(template), TEMPLATE)?;
        let (options, borrowed) = compose_options(host, Value(options), COMPOSE_OPTIONS)?;

        let mut given = Vec::new();
        if let Some(inputs) = Value(inputs).defined() {
            const WHAT: &str = "\"inputs\" argument";
            if let Some(chunk) = Chunk::new(host, inputs, || WHAT.into())? {
                given.push(GivenOutput { name: DEFAULT_NAME.into(), is_earlier: false, chunk, is_capture: false });
            } else if !GivenOutput::push_all(host, inputs, false, &mut given)? {
                return Err(inputs.wrong_type(WHAT, "a string, a Uint8Array, a Capture or a plain object of them"));
            }
        }
        if let Some(earlier) = borrowed.earlier
            && !GivenOutput::push_all(host, earlier, true, &mut given)?
        {
            return Err(earlier.wrong_type("\"earlier\" option", "a plain object of outputs"));
        }

        let mut inputs = Vec::with_capacity(given.len());
        for given in &given {
            inputs.push(given.input(host)?);
        }
        let compose =
            |tokens: Option<TokenLimit>| task::compose(&template, inputs, &ComposeOptions { tokens, ..options });
        hand_over(host, with_counter(host, borrowed.tokens, compose)?, reports, warnings)
    })
}

/// Returns the text, and appends to `reports` and `warnings`.
#[napi]
pub fn cut<'env>(
    env: &'env Env,
    output: Unknown,
    is_capture: bool,
    options: Unknown,
    reports: Unknown,
    warnings: Unknown,
) -> napi::Result<Option<Unknown<'env>>> {
    guard(env, |host| {
        let (options, borrowed) = compose_options(host, Value(options), CUT_OPTIONS)?;
        let chunk = output_chunk(host, Value(output), || "\"output\" argument".into())?;
        let given = GivenOutput { name: CUT_NAME.into(), is_earlier: false, chunk, is_capture };
        let output = given.input(host)?.output;
        hand_over(
            host,
            with_counter(host, borrowed.tokens, |tokens| task::cut(output, options.each, tokens))?,
            reports,
            warnings,
        )
    })
}

/// Calls `work` with the limit that `maxTokens` and `countTokens` make, if those were `given`.
fn with_counter<T>(host: &Host, given: Option<(u64, Value)>, work: impl FnOnce(Option<TokenLimit>) -> T) -> T {
    let counter = given.map(|(max, function)| (max, move |task: &[u16]| count_tokens(host, function, task)));
    work(counter.as_ref().map(|(max, count)| TokenLimit { max: *max, count }))
}

fn hand_over<'env>(
    host: &Host<'env>,
    composed: Composed,
    reports: Unknown,
    warnings: Unknown,
) -> Result<Unknown<'env>> {
    composed.inputs.into_iter().try_for_each(|report| host.add_report(reports, report))?;
    composed.warnings.into_iter().try_for_each(|warning| host.add_problem(warnings, warning))?;
    Ok(EngineString::create(host, &composed.task)?.0)
}

/// Appends the errors of `template` to `problems`, and then its warnings.
#[napi]
pub fn check_template(
    env: &Env,
    template: Unknown,
    names: Unknown,
    earlier: Unknown,
    problems: Unknown,
) -> napi::Result<Option<()>> {
    guard(env, |host| {
        let template = EngineString::expect(host, Value(template), TEMPLATE)?;
        let mut all = Vec::new();
        for (argument, array, is_earlier) in [("names", Value(names), false), ("earlier", Value(earlier), true)] {
            let elements = host
                .elements(array)?
                .ok_or_else(|| array.wrong_type(&format!("\"{argument}\" argument"), "an array"))?;
            check_count(all.len() + elements.len())?;
            for (at, element) in elements.enumerate() {
                all.push((word(host, element?, &format!("\"{argument}[{at}]\" element"))?, is_earlier));
            }
        }
        let names: Vec<_> = all.iter().map(|(text, is_earlier)| Name { text, is_earlier: *is_earlier }).collect();
        template::check_template(&template, &names)?
            .into_iter()
            .try_for_each(|problem| host.add_problem(problems, problem))
    })
}

/// See [`template::escape_template`].
#[napi]
pub fn escape_template<'env>(env: &'env Env, text: Unknown) -> napi::Result<Option<Unknown<'env>>> {
    guard(env, |host| {
        let text = EngineString::expect(host, Value(text), "\"text\" argument")?;
        Ok(EngineString::create(host, &template::escape_template(&text)?)?.0)
    })
}
