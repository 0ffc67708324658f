//! Reading the names, chunks and options that `compose`, `checkTemplate` and `Capture` take.

use super::bytes::EngineBytes;
use super::engine::{Engine, EngineString};
use super::value::{self, type_of, wrong_type};
use crate::error::{Code, Error, Result};
use crate::options::{InputOptions, Keep, MIN_SHARE, Options, byte_count};
use crate::source::Source;
use crate::spill::SpillDir;
use crate::target::Target;
use crate::template::MAX_NAME;
use napi::{Unknown, ValueType};

/// Longer than any path that an operating system takes.
const MAX_PATH: usize = 32 * 1024;

const INPUT_OPTIONS: &str = "maxInputBytes, clean, spillDir";

/// A string or a `Uint8Array`.
pub enum Chunk<'env> {
    Text(EngineString<'env>),
    Bytes(EngineBytes<'env>),
}

impl<'env> Chunk<'env> {
    /// `value` as a chunk, or `None` for any other type.
    pub fn new(
        engine: Engine<'env>,
        is_detached: Unknown<'env>,
        value: Unknown<'env>,
        what: impl Fn() -> String,
    ) -> Result<Option<Self>> {
        match engine.try_string(value) {
            Some(text) => Ok(Some(Self::Text(text))),
            None => Ok(EngineBytes::new(value, is_detached, what)?.map(Self::Bytes)),
        }
    }

    pub fn source(&self) -> Source<'_> {
        match self {
            Self::Text(text) => Source::Text(text),
            Self::Bytes(bytes) => Source::Bytes(bytes),
        }
    }
}

/// A string that should be short, such as a name. One that is too long to be valid is cut, and stays invalid.
pub fn word(value: Unknown, what: &str) -> Result<String> {
    let units = value::prefix(value, MAX_NAME + 1)?.ok_or_else(|| wrong_type(what, "a string", value))?;
    Ok(String::from_utf16_lossy(&units))
}

/// A key and its value.
type Entry<'env> = (Unknown<'env>, Unknown<'env>);

/// The keys and values in an array that `index.js` made of an object, where they alternate.
/// `None` if it made no array, because the argument was not a plain object.
pub fn entries<'env>(array: Unknown<'env>) -> Result<Option<impl ExactSizeIterator<Item = Result<Entry<'env>>>>> {
    let entry = move |pair: u32| Ok((value::element(array, 2 * pair)?, value::element(array, 2 * pair + 1)?));
    Ok(value::array_len(array)?.map(|len| (0..len / 2).map(entry)))
}

/// The options of `compose`, from the argument and its [`entries`].
pub fn compose_options(argument: Unknown, array: Unknown) -> Result<Options> {
    let mut options = Options::default();
    each_option(argument, array, |option| {
        match option.key {
            "target" => {
                let targets = [("posix", Target::Posix), ("windows", Target::Windows), ("stdin", Target::Stdin)];
                options.target = option.read(|option| option.choice(&targets))?.unwrap_or_default();
            }
            "keep" => {
                let keeps = [("tail", Keep::Tail), ("ends", Keep::Ends)];
                options.keep = option.read(|option| option.choice(&keeps))?.unwrap_or_default();
            }
            "maxBytes" => options.max_bytes = option.read(|option| option.bytes(1))?,
            "quarantine" => options.quarantine = option.read(Given::flag)?.unwrap_or_default(),
            _ => input_option(&mut options.input, option, "target, maxBytes, keep, quarantine, ")?,
        }
        Ok(())
    })?;
    Ok(options)
}

/// The options of a capture, from the argument and its [`entries`].
pub fn capture_options(argument: Unknown, array: Unknown) -> Result<InputOptions> {
    let mut options = InputOptions::default();
    each_option(argument, array, |option| input_option(&mut options, option, ""))?;
    Ok(options)
}

fn input_option(options: &mut InputOptions, option: &Given, other_keys: &str) -> Result<()> {
    match option.key {
        "maxInputBytes" => options.max_input_bytes = option.read(|option| option.bytes(MIN_SHARE))?,
        "clean" => options.clean = option.read(Given::flag)?,
        "spillDir" => options.spill_dir = option.read(Given::folder)?,
        key => {
            let message = format!("There is no option {key:?} here. The options are: {other_keys}{INPUT_OPTIONS}.");
            return Err(Error::new(Code::UnknownOption, message));
        }
    }
    Ok(())
}

fn each_option(argument: Unknown, array: Unknown, mut take: impl FnMut(&Given) -> Result<()>) -> Result<()> {
    if type_of(argument)? == ValueType::Undefined {
        return Ok(());
    }
    let mut entries = entries(array)?.ok_or_else(|| wrong_type("\"options\" argument", "a plain object", argument))?;
    entries.try_for_each(|entry| {
        let (key, value) = entry?;
        take(&Given { key: &word(key, "name of an option")?, value })
    })
}

/// One option as the caller gave it.
struct Given<'a> {
    key: &'a str,
    value: Unknown<'a>,
}

impl Given<'_> {
    /// `undefined` is the same as leaving the option out.
    fn read<T>(&self, convert: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        (type_of(self.value)? != ValueType::Undefined).then(|| convert(self)).transpose()
    }

    fn what(&self) -> String {
        format!("\"{}\" option", self.key)
    }

    fn flag(&self) -> Result<bool> {
        value::as_bool(self.value).ok_or_else(|| wrong_type(&self.what(), "a boolean", self.value))
    }

    fn bytes(&self, least: usize) -> Result<usize> {
        let number = value::as_number(self.value).ok_or_else(|| wrong_type(&self.what(), "a number", self.value))?;
        byte_count(self.key, number, least)
    }

    fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let given = word(self.value, &self.what())?;
        choices.iter().find(|(name, _)| *name == given).map(|&(_, choice)| choice).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| format!("{name:?}")).collect();
            let message = format!("The {} must be one of {}; received {given:?}.", self.what(), names.join(", "));
            Error::new(Code::InvalidValue, message)
        })
    }

    fn folder(&self) -> Result<SpillDir> {
        let units =
            value::prefix(self.value, MAX_PATH)?.ok_or_else(|| wrong_type(&self.what(), "a string", self.value))?;
        let path = String::from_utf16(&units).ok().filter(|_| units.len() < MAX_PATH);
        SpillDir::new(&path.ok_or_else(SpillDir::invalid)?)
    }
}
