//! Reading the options of `compose` and `Capture`.

use super::host::Host;
use super::string::EngineString;
use super::value::Value;
use crate::ending::Ending;
use crate::error::{Code, Error, Result};
use crate::focus::Focus;
use crate::limits::{
    COLUMNS, MAX_FOCUS_BYTES, MAX_LIMIT, MAX_NAME, MAX_OWN_TOKENS, MAX_SECRET_BYTES, MAX_SECRETS, MAX_TERM_BYTES,
    MAX_TERMS, MIN_SHARE,
};
use crate::options::{CaptureOptions, Defuse, Keep};
use crate::secrets::{Redact, Secrets};
use crate::spill::SpillDir;
use crate::task::{ComposeOptions, Target};
use crate::text::convert::to_utf8;
use napi::ValueType;
use napi_derive::napi;

/// The options of a `Capture`, which `compose` takes too.
#[napi]
pub const CAPTURE_OPTIONS: &str =
    "maxInputBytes, keep, focus, match, ignore, compact, clean, columns, defuse, redact, spillDir, salvage";

/// The options that only `compose` takes.
#[napi]
pub const COMPOSE_OPTIONS: &str = "target, maxBytes, maxTokens, countTokens, quarantine, earlier";

/// The options that `cut` takes beside those of a `Capture`.
#[napi]
pub const CUT_OPTIONS: &str = "maxTokens, countTokens";

/// The options of `end`.
#[napi]
pub const END_OPTIONS: &str = "incomplete, exitCode, signalCode";

const MAX_SAFE_INTEGER: f64 = ((1u64 << 53) - 1) as f64;

/// Longer than any path that an operating system takes.
const MAX_PATH: usize = 32 * 1024;

/// A string that should be short, such as a name. One that is too long to be valid is cut, and stays invalid.
pub fn word(host: &Host, value: Value, what: &str) -> Result<String> {
    Ok(String::from_utf16_lossy(&EngineString::expect(host, value, what)?.prefix(MAX_NAME + 1)?))
}

/// Calls `take` with each option. `index.js` gives an object's keys and values in turn, in an array.
/// It passes any other argument on as it is, or as `{}` if it is an array itself.
fn each_option<'a>(host: &'a Host, entries: Value<'a>, mut take: impl FnMut(&Given<'a>) -> Result<()>) -> Result<()> {
    let Some(entries) = entries.defined() else { return Ok(()) };
    let mut entries =
        entries.elements()?.ok_or_else(|| entries.wrong_type("\"options\" argument", "a plain object"))?;
    while let (Some(key), Some(value)) = (entries.next(), entries.next()) {
        take(&Given { host, key: word(host, key?, "name of an option")?, value: value? })?;
    }
    Ok(())
}

/// The options of `compose` that hold JavaScript values.
#[derive(Default)]
pub struct Borrowed<'a> {
    /// `maxTokens` and `countTokens`.
    pub tokens: Option<(u64, Value<'a>)>,
    pub earlier: Option<Value<'a>>,
}

/// Reads the options of a `Capture`, and those that are named in `further`.
pub fn compose_options<'a>(
    host: &'a Host,
    entries: Value<'a>,
    further: &str,
) -> Result<(ComposeOptions<'static>, Borrowed<'a>)> {
    let mut options = ComposeOptions { target: host.default_target(), ..Default::default() };
    let (mut max_tokens, mut count_tokens, mut earlier) = (None, None, None);
    each_option(host, entries, |option| {
        match further.split(", ").find(|name| *name == option.key).unwrap_or_default() {
            "target" => {
                let targets = [("posix", Target::Posix), ("windows", Target::Windows), ("stdin", Target::Stdin)];
                options.target = option.read(|option| option.choice(&targets))?.unwrap_or(options.target);
            }
            "maxBytes" => options.max_bytes = option.read(|option| option.size(1))?,
            "maxTokens" => max_tokens = option.read(|option| option.integer(1))?,
            "countTokens" => count_tokens = option.read(Given::function)?,
            "quarantine" => options.quarantine = option.read(Given::flag)?.unwrap_or_default(),
            "earlier" => earlier = option.value.defined(),
            _ => capture_option(&mut options.each, option, &[further, CAPTURE_OPTIONS])?,
        }
        Ok(())
    })?;
    if max_tokens.is_some() != count_tokens.is_some() {
        let message = "The \"maxTokens\" and \"countTokens\" options need each other. Give both, or neither.";
        return Err(Error::new(Code::InvalidValue, message));
    }
    Ok((options, Borrowed { tokens: max_tokens.zip(count_tokens), earlier }))
}

pub fn capture_options(host: &Host, entries: Value) -> Result<CaptureOptions> {
    let mut options = CaptureOptions::default();
    each_option(host, entries, |option| capture_option(&mut options, option, &[CAPTURE_OPTIONS]))?;
    Ok(options)
}

/// The options of `end`: whether the output is incomplete, and how its process ended. A child has `null` for the code
/// that it lacks, so that is the same as leaving one out.
pub fn end_options(host: &Host, entries: Value) -> Result<(bool, Option<Ending>)> {
    let (mut is_incomplete, mut endings) = (None, Vec::new());
    each_option(host, entries, |option| {
        match &option.key[..] {
            "incomplete" => is_incomplete = option.read(Given::flag)?,
            "exitCode" | "signalCode" if option.value.kind() == ValueType::Null => {}
            "exitCode" => endings.extend(option.read(Given::exit_code)?),
            "signalCode" => endings.extend(option.read(Given::signal_code)?),
            _ => return Err(option.unknown(&[END_OPTIONS])),
        }
        Ok(())
    })?;
    if endings.len() > 1 {
        return Err(Error::new(Code::InvalidValue, "A process has an \"exitCode\" or a \"signalCode\", and not both."));
    }
    endings.iter().try_for_each(Ending::check)?;
    Ok((is_incomplete.unwrap_or_default(), endings.pop()))
}

fn capture_option(options: &mut CaptureOptions, option: &Given, known: &[&str]) -> Result<()> {
    match &option.key[..] {
        "maxInputBytes" => options.max_input_bytes = option.read(|option| option.size(MIN_SHARE))?,
        "keep" => {
            let keeps = [
                ("tail", Keep::Tail),
                ("head", Keep::Head),
                ("ends", Keep::Ends),
                ("relevant", Keep::Relevant),
                ("json", Keep::Json),
                ("auto", Keep::Auto),
            ];
            options.keep = option.read(|option| option.choice(&keeps))?;
        }
        "clean" => options.clean = option.read(Given::flag)?,
        "focus" => options.focus = option.read(Given::focus)?,
        "match" => {
            options.terms = option.read(|option| option.strings(MAX_TERMS, MAX_TERM_BYTES, "an array of strings"))?
        }
        "ignore" => {
            options.ignore = option.read(|option| option.strings(MAX_TERMS, MAX_TERM_BYTES, "an array of strings"))?
        }
        "compact" => options.compact = option.read(Given::flag)?,
        "columns" => options.columns = option.read(|option| option.size(*COLUMNS.start()))?,
        "defuse" => options.defuse = option.read(Given::defuse)?,
        "redact" => options.redact = option.read(Given::redact)?,
        "spillDir" => options.spill_dir = option.read(Given::folder)?,
        "salvage" => options.salvage = option.read(Given::flag)?,
        _ => return Err(option.unknown(known)),
    }
    Ok(())
}

/// `value` as a safe integer of `least` or more. Errors call it `what`.
pub fn integer(value: Value, what: &str, least: usize) -> Result<u64> {
    let number = value.number().ok_or_else(|| value.wrong_type(what, "a number"))?;
    if number.fract() != 0.0 || !(least as f64..=MAX_SAFE_INTEGER).contains(&number) {
        return Err(Error::new(Code::OutOfRange, format!("The {what} must be a safe integer of {least} or more.")));
    }
    Ok(number as u64)
}

/// One option as the caller gave it.
struct Given<'a> {
    host: &'a Host<'a>,
    key: String,
    value: Value<'a>,
}

impl<'a> Given<'a> {
    /// `undefined` is the same as leaving the option out.
    fn read<T>(&self, convert: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        self.value.defined().map(|_| convert(self)).transpose()
    }

    fn what(&self) -> String {
        format!("\"{}\" option", self.key)
    }

    fn unknown(&self, known: &[&str]) -> Error {
        let message = format!("There is no option {:?} here. The options are: {}.", self.key, known.join(", "));
        Error::new(Code::UnknownOption, message)
    }

    fn flag(&self) -> Result<bool> {
        self.value.flag().ok_or_else(|| self.value.wrong_type(&self.what(), "a boolean"))
    }

    fn function(&self) -> Result<Value<'a>> {
        let is_function = self.value.kind() == ValueType::Function;
        is_function.then_some(self.value).ok_or_else(|| self.value.wrong_type(&self.what(), "a function"))
    }

    fn integer(&self, least: usize) -> Result<u64> {
        integer(self.value, &self.what(), least)
    }

    /// A number that is no integer becomes one that is out of range.
    fn exit_code(&self) -> Result<Ending> {
        let number = self.value.number().ok_or_else(|| self.value.wrong_type(&self.what(), "a number"))?;
        Ok(Ending::ExitCode(if number.fract() == 0.0 { number as i64 } else { i64::MAX }))
    }

    fn signal_code(&self) -> Result<Ending> {
        word(self.host, self.value, &self.what()).map(Ending::SignalCode)
    }

    fn size(&self, least: usize) -> Result<usize> {
        Ok(self.integer(least)?.min(MAX_LIMIT as u64) as usize)
    }

    fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let given = word(self.host, self.value, &self.what())?;
        choices.iter().find(|(name, _)| *name == given).map(|&(_, choice)| choice).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| format!("{name:?}")).collect();
            let message = format!("The {} must be one of {}; received {given:?}.", self.what(), names.join(", "));
            Error::new(Code::InvalidValue, message)
        })
    }

    /// An array of short strings. The core refuses a list or a string that is too long, so just enough is read for
    /// it to see that. A string with a lone surrogate becomes an empty one, which it refuses too.
    fn strings(&self, most: usize, most_bytes: usize, expected: &str) -> Result<Vec<String>> {
        let elements = self.host.elements(self.value)?.ok_or_else(|| self.value.wrong_type(&self.what(), expected))?;
        let strings = elements.take(most + 1).enumerate().map(|(at, element)| {
            let string = EngineString::expect(self.host, element?, &format!("element {at} of the {}", self.what()))?;
            Ok(String::from_utf16(&string.prefix(most_bytes + 1)?).unwrap_or_default())
        });
        strings.collect()
    }

    fn focus(&self) -> Result<Focus> {
        Focus::new(&to_utf8(&EngineString::expect(self.host, self.value, &self.what())?.prefix(MAX_FOCUS_BYTES + 1)?))
    }

    fn defuse(&self) -> Result<Defuse> {
        Ok(match self.value.flag() {
            Some(false) => Defuse::Off,
            Some(true) => Defuse::On(Vec::new()),
            None => Defuse::On(self.strings(MAX_OWN_TOKENS, MAX_TERM_BYTES, "a boolean or an array of strings")?),
        })
    }

    fn redact(&self) -> Result<Redact> {
        Ok(match self.value.flag() {
            Some(false) => Redact::Off,
            Some(true) => Redact::On(Secrets::default()),
            None => Redact::On(Secrets::new(self.strings(
                MAX_SECRETS,
                MAX_SECRET_BYTES,
                "a boolean or an array of strings",
            )?)?),
        })
    }

    fn folder(&self) -> Result<SpillDir> {
        let units = EngineString::expect(self.host, self.value, &self.what())?.prefix(MAX_PATH)?;
        let path = String::from_utf16(&units).ok().filter(|_| units.len() < MAX_PATH).ok_or_else(SpillDir::invalid)?;
        let mut folder = SpillDir::on(super::backend::DISK, &path)?;
        folder.disk = self.host.disk(&folder.path)?;
        Ok(folder)
    }
}
