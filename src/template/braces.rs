//! Finding the braces that could be a placeholder, or be meant as one.

use crate::limits::MAX_NAME;
use std::ops::Range;

/// The name of an output that was given without one.
pub const DEFAULT_NAME: &str = "previous";

pub const NAMED_PREFIX: &str = "outputs.";

pub const SEPARATORS: [char; 4] = ['.', '_', '-', '/'];

/// The longest text between braces that could be meant as a placeholder.
const MAX_INNER: usize = MAX_NAME + 32;

pub fn is_name(name: &str) -> bool {
    (1..=MAX_NAME).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

pub fn named_placeholder(name: &str) -> String {
    format!("{{{NAMED_PREFIX}{name}}}")
}

/// A pair of braces around nothing but name characters, separators and blanks.
pub struct Braces {
    /// The offset of the `{` just before `inner`.
    pub open: usize,
    /// The braces, with any further pairs and any `$` around them.
    pub extent: Range<usize>,
    /// The text between them.
    pub inner: String,
    /// Whether a backslash comes before `extent`.
    pub is_escaped: bool,
    /// Whether `=` comes before `extent`, as in a JSX attribute.
    pub is_assigned: bool,
    pub has_dollar: bool,
}

impl Braces {
    /// All such braces in `units`, in order.
    pub fn all(units: &[u16]) -> impl Iterator<Item = Self> {
        (0..units.len()).filter(|&at| units[at] == u16::from(b'{')).filter_map(|at| Self::at(units, at))
    }

    fn at(units: &[u16], open: usize) -> Option<Self> {
        let is = |at: Option<usize>, byte: u8| at.and_then(|at| units.get(at)) == Some(&u16::from(byte));
        let characters = units[open + 1..].iter().take(MAX_INNER).map_while(|&unit| {
            let character = char::from(u8::try_from(unit).ok()?);
            let is_blank = matches!(character, ' ' | '\t');
            (character.is_ascii_alphanumeric() || is_blank || SEPARATORS.contains(&character)).then_some(character)
        });
        let close = open + 1 + characters.clone().count();
        if !is(Some(close), b'}') {
            return None;
        }

        let mut extent = open..close + 1;
        while is(extent.start.checked_sub(1), b'{') && is(Some(extent.end), b'}') && extent.len() < MAX_INNER {
            extent = extent.start - 1..extent.end + 1;
        }
        let has_dollar = is(extent.start.checked_sub(1), b'$');
        extent.start -= usize::from(has_dollar);
        let [is_escaped, is_assigned] = [b'\\', b'='].map(|byte| is(extent.start.checked_sub(1), byte));
        let mut inner = String::with_capacity(close - open);
        inner.extend(characters);
        Some(Self { open, extent, inner, is_escaped, is_assigned, has_dollar })
    }

    /// The `NAME` of `{outputs.NAME}`.
    pub fn name(&self) -> Option<&str> {
        self.inner.strip_prefix(NAMED_PREFIX).filter(|name| is_name(name))
    }

    /// Whether the text between the braces is that of a placeholder.
    pub fn spell_a_placeholder(&self) -> bool {
        self.inner == DEFAULT_NAME || self.name().is_some()
    }

    /// Whether there are further pairs or a `$`, which make them no placeholder.
    pub fn are_wrapped(&self) -> bool {
        self.extent.start < self.open
    }
}
