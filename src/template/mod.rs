//! Placeholders in a step's template. It is read once, before any output is placed, so outputs are never scanned.

mod spelling;

use crate::error::{Code, Error, Result, reserve};
use crate::measure::utf8_len;
use crate::mend::mend;
use crate::source::Text;
use spelling::{Braces, Speller};
use std::collections::{BTreeMap, BTreeSet};

/// Where a template asks for the previous step's output.
pub const PLACEHOLDER: &str = "{previous}";

/// The name of an output that was given without one.
pub const DEFAULT_NAME: &str = "previous";

/// What stands between a template and an output that it does not place, and between fences placed together.
pub const APPEND_GAP: &str = "\n\n";

/// The code of the warning for text that was probably meant as a placeholder.
pub const NEAR_MISS: &str = "WARN_HANDOFF_NEAR_MISS";

/// The longest name of an input.
pub const MAX_NAME: usize = 64;

const MAX_INPUTS: usize = 1024;
const MAX_TEMPLATE_BYTES: usize = 16 << 20;

/// The most errors, and the most warnings, that one template reports.
const MAX_PROBLEMS: usize = 100;

const NAMED_PREFIX: &str = "outputs.";
const LINE_FEED: u16 = b'\n' as u16;

/// Whether `units` begins with the ASCII text `prefix`.
pub fn starts_with(units: &[u16], prefix: &str) -> bool {
    units.len() >= prefix.len() && prefix.bytes().zip(units).all(|(byte, &unit)| u16::from(byte) == unit)
}

/// The offset of each `{` in `units`.
pub fn open_braces(units: &[u16]) -> impl Iterator<Item = usize> {
    (0..units.len()).filter(|&at| units[at] == u16::from(b'{'))
}

fn is_name(name: &str) -> bool {
    (1..=MAX_NAME).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

/// Refuses more inputs than one task can take.
pub fn check_count(inputs: usize) -> Result<()> {
    if inputs <= MAX_INPUTS {
        return Ok(());
    }
    let message = format!("There are {inputs} inputs, and the limit is {MAX_INPUTS}. Join them over several steps.");
    Err(Error::new(Code::TooLarge, message))
}

/// An error or a warning about a template.
#[derive(Debug)]
pub struct Problem {
    /// [`NEAR_MISS`], or the code of [`Code::UnknownInput`].
    pub code: &'static str,
    /// What is wrong, in words.
    pub message: String,
    /// The placeholder that was probably meant.
    pub suggestion: Option<String>,
}

/// What a placeholder places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Every input, in order.
    All,
    /// The input with this index.
    One(usize),
}

/// A parsed template, in which every input has a place.
#[derive(Default)]
pub struct Template {
    /// The text of the task without its fences.
    pub literal: Vec<u16>,
    /// The places of the fences, as offsets into `literal`. Each is at the end of a line.
    pub slots: Vec<(usize, Slot)>,
    /// How often each input is placed.
    pub copies: Vec<usize>,
    /// How many times an [`APPEND_GAP`] stands between the fences of a [`Slot::All`].
    pub gaps: usize,
    /// The placeholders that have no input behind them.
    pub errors: Vec<Problem>,
    /// The near misses, which stay in `literal`.
    pub warnings: Vec<Problem>,
}

impl Template {
    /// Parses `text` for inputs with these `names`.
    pub fn parse(text: &dyn Text, names: &[&str]) -> Result<Self> {
        let indexes = index_names(names)?;
        let units = read(text)?;
        let mut template = Self { copies: vec![0; names.len()], ..Self::default() };
        reserve(&mut template.literal, units.len() + APPEND_GAP.len())?;
        let (mut speller, mut reported, mut copied) = (Speller::new(names), BTreeSet::new(), 0);

        for braces in open_braces(&units).filter_map(|at| Braces::at(&units, at)) {
            let written = &units[braces.span.clone()];
            let name = braces.inner.strip_prefix(NAMED_PREFIX).filter(|name| is_name(name));
            if braces.is_wrapped || (name.is_none() && braces.inner != DEFAULT_NAME) {
                if !braces.is_escaped
                    && template.warnings.len() < MAX_PROBLEMS
                    && !reported.contains(written)
                    && let Some(meant) = speller.meant_by(&braces)
                {
                    reported.insert(written);
                    template.warnings.push(near_miss(written, meant));
                }
                continue;
            }
            if braces.is_escaped {
                template.literal.extend(&units[copied..braces.span.start - 1]);
                copied = braces.span.start;
                continue;
            }
            let slot = match name {
                Some(name) => indexes.get(name).copied().map(Slot::One),
                None => (!names.is_empty()).then_some(Slot::All),
            };
            if let Some(slot) = slot {
                template.literal.extend(&units[copied..braces.span.start]);
                template.slots.push((template.literal.len(), slot));
                copied = braces.span.end;
                // The closing marker must be alone on its line.
                if units.get(copied).is_some_and(|&next| next != LINE_FEED) {
                    template.literal.push(LINE_FEED);
                }
            } else if template.errors.len() < MAX_PROBLEMS && reported.insert(written) {
                template.errors.push(unknown_input(written, names, name.and_then(|name| speller.closest(name))));
            }
        }
        template.literal.extend(&units[copied..]);
        template.count_and_append();
        Ok(template)
    }

    fn count_and_append(&mut self) {
        let mut all = 0;
        for &(_, slot) in &self.slots {
            match slot {
                Slot::All => all += 1,
                Slot::One(index) => self.copies[index] += 1,
            }
        }
        self.gaps = self.copies.len().saturating_sub(1).saturating_mul(all);
        for (index, copies) in self.copies.iter_mut().enumerate() {
            *copies += all;
            if *copies == 0 {
                *copies = 1;
                self.literal.extend(APPEND_GAP.encode_utf16());
                self.slots.push((self.literal.len(), Slot::One(index)));
            }
        }
    }
}

fn index_names<'a>(names: &[&'a str]) -> Result<BTreeMap<&'a str, usize>> {
    check_count(names.len())?;
    if let Some(name) = names.iter().find(|name| !is_name(name)) {
        let message = format!("The name {name:?} is not 1 to {MAX_NAME} of the characters A-Z, a-z, 0-9, _ and -.");
        return Err(Error::new(Code::InvalidName, message));
    }
    Ok(names.iter().copied().zip(0..).collect())
}

fn read(text: &dyn Text) -> Result<Vec<u16>> {
    let mut units = Vec::new();
    if text.units() <= MAX_TEMPLATE_BYTES {
        text.read(0..text.units(), &mut units)?;
        if utf8_len(&units) <= MAX_TEMPLATE_BYTES {
            mend(&mut units);
            return Ok(units);
        }
    }
    let message = format!("The template is over {MAX_TEMPLATE_BYTES} bytes. Pass its bulk as an input, or in a file.");
    Err(Error::new(Code::TooLarge, message))
}

fn named_placeholder(name: &str) -> String {
    format!("{{{NAMED_PREFIX}{name}}}")
}

fn near_miss(written: &[u16], meant: String) -> Problem {
    let written = String::from_utf16_lossy(written);
    let message = format!("{written} is not a placeholder, so it stays as written. Did you mean {meant}?");
    Problem { code: NEAR_MISS, message, suggestion: Some(meant) }
}

fn unknown_input(written: &[u16], names: &[&str], closest: Option<&str>) -> Problem {
    let written = String::from_utf16_lossy(written);
    let suggestion = closest.map(named_placeholder);
    let inputs = match names {
        [] => "There are no inputs.".into(),
        _ => format!("The inputs are: {}.", names.join(", ")),
    };
    let way_out = match &suggestion {
        Some(meant) => format!("Did you mean {meant}?"),
        None => format!("To keep it as text, write \\{written}."),
    };
    let message = format!("{written} has no input behind it. {inputs} {way_out}");
    Problem { code: Code::UnknownInput.as_str(), message, suggestion }
}
