//! The `redact` option. The caller's values are never saved, and never printed.

use crate::error::{Code, Error, Result};
use crate::limits::{MAX_SECRET_BYTES, MAX_SECRETS, MAX_SECRETS_BYTES, MIN_SECRET_BYTES};
use crate::stream::redact::Redactor;
use std::fmt;

/// Whether to replace secrets with `[redacted]`.
#[derive(Clone, Debug)]
pub enum Redact {
    /// Leave them.
    Off,
    /// Replace those that have a telling shape, and these values.
    On(Secrets),
}

/// The caller's own secret values.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Secrets(Vec<String>);

/// All that is saved of the option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Redacted {
    Shapes,
    /// Shapes, and some values too.
    Values,
}

impl fmt::Debug for Secrets {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} secrets", self.0.len())
    }
}

impl Secrets {
    /// Fails unless `values` are within the limits.
    pub fn new(values: Vec<String>) -> Result<Self> {
        let is_sound = |value: &String| value.trim().len() >= MIN_SECRET_BYTES && value.len() <= MAX_SECRET_BYTES;
        let message = match values.iter().position(|value| !is_sound(value)) {
            Some(at) => format!(
                "Element {at} of the \"redact\" option must be well-formed text of {MIN_SECRET_BYTES} to \
                 {MAX_SECRET_BYTES} bytes, without the white space at its ends. A shorter one would match ordinary text."
            ),
            None if values.len() > MAX_SECRETS || values.iter().map(String::len).sum::<usize>() > MAX_SECRETS_BYTES => {
                format!(
                    "The \"redact\" option takes at most {MAX_SECRETS} values, of {MAX_SECRETS_BYTES} bytes in all."
                )
            }
            None => return Ok(Self(values)),
        };
        Err(Error::new(Code::InvalidValue, message))
    }

    pub(crate) fn kind(&self) -> Redacted {
        if self.0.is_empty() { Redacted::Shapes } else { Redacted::Values }
    }

    pub(crate) fn redactor(&self, expects_json: bool) -> Redactor {
        Redactor::new(&self.0, expects_json)
    }

    /// Whether any of `texts` has one of them.
    pub(crate) fn are_in(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
        let mut redactor = None;
        !self.0.is_empty()
            && texts
                .into_iter()
                .any(|text| redactor.get_or_insert_with(|| self.redactor(false)).finds_value_in(text.as_ref()))
    }
}
