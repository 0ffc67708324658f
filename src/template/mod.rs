//! Placeholders in a step's template. It is read once, before any output is placed, so outputs are never scanned.

mod braces;
mod spelling;

use crate::error::{Code, Error, Problem, Result, reserve};
use crate::framing::BLANK_LINE;
use crate::limits::{MAX_INPUTS, MAX_NAME, MAX_TEMPLATE_BYTES};
use crate::text::Text;
use crate::text::convert::{push, starts_with};
use crate::text::count::utf8_len;
use crate::text::mend::mend;
use braces::{Braces, is_name, named_placeholder};
use spelling::Speller;
use std::collections::{BTreeMap, BTreeSet};

#[cfg(feature = "node")]
pub use braces::DEFAULT_NAME;

/// The most errors, and the most warnings, that one template reports.
const MAX_PROBLEMS: usize = 100;

/// The name of an input.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    /// What `{outputs.NAME}` calls it.
    pub text: &'a str,
    /// Whether it is from an earlier step, and so crosses only where it is asked for by name.
    pub is_earlier: bool,
}

/// What a placeholder places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Every input that is not an earlier one, in order.
    Previous,
    /// The input with this index.
    One(usize),
}

/// A parsed template, in which every input but the earlier ones has a place.
#[derive(Default)]
pub struct Template {
    /// The text of the task without its fences.
    pub literal: Vec<u16>,
    /// The places of the fences, as offsets into `literal`. Each is at the end of a line.
    pub slots: Vec<(usize, Slot)>,
    /// How often each input is placed.
    pub copies: Vec<usize>,
    /// How many times a [`BLANK_LINE`] stands between the fences of a [`Slot::Previous`].
    pub blank_lines: usize,
    /// The placeholders that have no input behind them.
    pub errors: Vec<Problem>,
    /// The near misses, which stay in `literal`.
    pub warnings: Vec<Problem>,
}

/// The errors that `compose` would throw for `template` with inputs of these `names`, and then its warnings.
pub fn check_template(template: &dyn Text, names: &[Name]) -> Result<Vec<Problem>> {
    let Template { errors, warnings, .. } = Template::parse(template, names)?;
    Ok(errors.into_iter().chain(warnings).collect())
}

/// A template that composes to `text`.
pub fn escape_template(text: &dyn Text) -> Result<Vec<u16>> {
    let units = read(text)?;
    let (mut escaped, mut copied) = (Vec::new(), 0);
    // Inside `{{previous}}` or `${previous}` the backslash is not needed, but it prevents a warning.
    for braces in Braces::all(&units).filter(Braces::spell_a_placeholder) {
        escaped.extend(&units[copied..braces.open]);
        push(&mut escaped, "\\");
        copied = braces.open;
    }
    escaped.extend(&units[copied..]);
    Ok(escaped)
}

/// Refuses more inputs than one task can take.
pub fn check_count(inputs: usize) -> Result<()> {
    if inputs <= MAX_INPUTS {
        return Ok(());
    }
    let message = format!("There are {inputs} inputs, and the limit is {MAX_INPUTS}. Join them over several steps.");
    Err(Error::new(Code::TooLarge, message))
}

impl Template {
    /// Parses `text` for inputs with these `names`.
    pub fn parse(text: &dyn Text, names: &[Name]) -> Result<Self> {
        check_names(names)?;
        let mut units = read(text)?;
        mend(&mut units);
        let mut template = Self::default();
        reserve(&mut template.literal, units.len() + BLANK_LINE.len())?;
        let has_previous = names.iter().any(|name| !name.is_earlier);
        // Most templates need neither the index nor the speller, and small calls are the common ones.
        let (mut indexes, mut speller, mut reported, mut copied) = (None, None, BTreeSet::new(), 0);
        let new_speller = || Speller::new(names.iter().map(|name| name.text));

        for braces in Braces::all(&units) {
            let written = &units[braces.extent.clone()];
            if braces.are_wrapped() || !braces.spell_a_placeholder() {
                if !braces.is_escaped
                    && template.warnings.len() < MAX_PROBLEMS
                    && !reported.contains(written)
                    && let Some(meant) = speller.get_or_insert_with(new_speller).meant_by(&braces)
                {
                    reported.insert(written);
                    template.warnings.push(near_miss(written, meant));
                }
                continue;
            }
            if braces.is_escaped {
                template.literal.extend(&units[copied..braces.open - 1]);
                copied = braces.open;
                continue;
            }
            let slot = match braces.name() {
                Some(name) => indexes.get_or_insert_with(|| index(names)).get(name).copied().map(Slot::One),
                None => has_previous.then_some(Slot::Previous),
            };
            if let Some(slot) = slot {
                template.literal.extend(&units[copied..braces.open]);
                template.slots.push((template.literal.len(), slot));
                copied = braces.extent.end;
                // The closing marker must be alone on its line.
                let rest = &units[copied..];
                if !(rest.is_empty() || starts_with(rest, "\n") || starts_with(rest, "\r\n")) {
                    push(&mut template.literal, "\n");
                }
            } else if template.errors.len() < MAX_PROBLEMS && reported.insert(written) {
                let closest = braces.name().and_then(|name| speller.get_or_insert_with(new_speller).closest(name));
                template.errors.push(unknown_input(written, names, closest));
            }
        }
        template.literal.extend(&units[copied..]);
        template.count_and_append(names);
        Ok(template)
    }

    fn count_and_append(&mut self, names: &[Name]) {
        let all = self.slots.iter().filter(|&&(_, slot)| slot == Slot::Previous).count();
        self.copies = names.iter().map(|name| if name.is_earlier { 0 } else { all }).collect();
        for &(_, slot) in &self.slots {
            if let Slot::One(index) = slot {
                self.copies[index] += 1;
            }
        }
        let previous = (0..names.len()).filter(|&index| !names[index].is_earlier);
        self.blank_lines = previous.clone().count().saturating_sub(1).saturating_mul(all);
        for index in previous {
            if self.copies[index] == 0 {
                self.copies[index] = 1;
                push(&mut self.literal, BLANK_LINE);
                self.slots.push((self.literal.len(), Slot::One(index)));
            }
        }
    }
}

fn index<'a>(names: &[Name<'a>]) -> BTreeMap<&'a str, usize> {
    let mut indexes = BTreeMap::new();
    indexes.extend(names.iter().map(|name| name.text).zip(0..));
    indexes
}

fn check_names(names: &[Name]) -> Result<()> {
    check_count(names.len())?;
    for &Name { text, is_earlier } in names {
        if !is_name(text) {
            let message = format!("The name {text:?} is not 1 to {MAX_NAME} of the characters A-Z, a-z, 0-9, _ and -.");
            return Err(Error::new(Code::InvalidName, message));
        }
        if is_earlier && names.iter().any(|other| !other.is_earlier && other.text == text) {
            let message = format!("The name \"{text}\" is both an input and in \"earlier\". Give it only once.");
            return Err(Error::new(Code::InvalidValue, message));
        }
    }
    Ok(())
}

fn read(text: &dyn Text) -> Result<Vec<u16>> {
    let mut units = Vec::new();
    if text.units() <= MAX_TEMPLATE_BYTES {
        text.read(0..text.units(), &mut units)?;
        if units.len() <= MAX_TEMPLATE_BYTES / 3 || utf8_len(&units) <= MAX_TEMPLATE_BYTES {
            return Ok(units);
        }
    }
    let message = format!("The template is over {MAX_TEMPLATE_BYTES} bytes. Pass its bulk as an input, or in a file.");
    Err(Error::new(Code::TooLarge, message))
}

fn near_miss(written: &[u16], meant: String) -> Problem {
    let written = String::from_utf16_lossy(written);
    let message = format!("{written} is not a placeholder, so it stays as written. Did you mean {meant}?");
    Problem { suggestion: Some(meant), ..Problem::new("WARN_HANDOFF_NEAR_MISS", message) }
}

fn unknown_input(written: &[u16], names: &[Name], closest: Option<&str>) -> Problem {
    let written = String::from_utf16_lossy(written);
    let suggestion = closest.map(named_placeholder);
    let list = |is_earlier| {
        let such = names.iter().filter(|name| name.is_earlier == is_earlier).map(|name| name.text);
        Some(such.collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty())
    };
    let inputs = list(false).map_or("There are no inputs.".into(), |list| format!("The inputs are: {list}."));
    let earlier = list(true).map_or(String::new(), |list| format!(" The earlier outputs are: {list}."));
    let way_out = match &suggestion {
        Some(meant) => format!("Did you mean {meant}?"),
        None => format!("To keep it as text, write \\{written}."),
    };
    let message = format!("{written} has no input behind it. {inputs}{earlier} {way_out}");
    Problem { suggestion, ..Problem::new(Code::UnknownInput.as_str(), message) }
}
