//! The limits of a task's transport: how each is measured, and what to say when it cannot be met.

use super::layout::Layout;
use super::options::{ComposeOptions, Target};
use crate::error::{Code, Error, Result};
use crate::limits::{MAX_TASK_BYTES, MIN_SHARE, WINDOWS_UNITS};

const QUOTE: u16 = b'"' as u16;
const BACKSLASH: u16 = b'\\' as u16;

/// How far a task is over a limit.
#[derive(Clone, Copy)]
pub enum Excess {
    Bytes(usize),
    QuotedUnits(usize),
    Tokens { counted: f64, max: u64 },
}

/// What the transport and `max_bytes` allow.
pub struct Transport<'a> {
    options: &'a ComposeOptions<'a>,
    /// The template's own text in units once quoted, if the target counts those.
    template_units: Option<usize>,
}

impl<'a> Transport<'a> {
    pub fn new(layout: &Layout, options: &'a ComposeOptions<'a>) -> Self {
        let template = layout.template;
        let quote = || quoted_units(&template.literal, !template.slots.is_empty());
        Self { options, template_units: (options.target == Target::Windows).then(quote) }
    }

    /// The limit that the task would pass at `share`, if any.
    pub fn excess(&self, layout: &Layout, share: usize) -> Result<Option<Excess>> {
        let bytes = layout.max_bytes(share)?;
        if bytes > self.options.byte_limit() {
            return Ok(Some(Excess::Bytes(bytes)));
        }
        let Some(template_units) = self.template_units else { return Ok(None) };
        // Quoting depends on the very text that is kept, so each section is written out and measured.
        let mut scratch = Vec::new();
        let units = layout.sum(template_units, |section| {
            scratch.clear();
            section.write(share, &mut scratch)?;
            Ok(escaped_units(&scratch))
        })?;
        Ok((units > WINDOWS_UNITS).then_some(Excess::QuotedUnits(units)))
    }

    /// The error for a task that has this `excess` at the least share.
    pub fn too_large(&self, layout: &Layout, excess: Excess) -> Error {
        const USE_STDIN: &str = "send the task on stdin with target: \"stdin\"";
        let limit = self.options.byte_limit();
        let windows_limit = format!("a Windows command line allows {WINDOWS_UNITS} UTF-16 units");
        let (needed, allowed, way_out) = match excess {
            Excess::Tokens { counted, max } => {
                (format!("{} tokens", counted.ceil() as u64), format!("\"maxTokens\" is {max}"), "raise \"maxTokens\"")
            }
            Excess::QuotedUnits(units) => (format!("{units} units once quoted"), windows_limit, USE_STDIN),
            Excess::Bytes(bytes) => {
                let (allowed, way_out) = match self.options.target {
                    _ if layout.is_bare => {
                        (format!("\"maxInputBytes\" is {limit}"), "raise \"maxInputBytes\", or shorten \"spillDir\"")
                    }
                    _ if self.options.max_bytes == Some(limit) => {
                        (format!("\"maxBytes\" is {limit}"), "raise \"maxBytes\"")
                    }
                    Target::Windows => (windows_limit, USE_STDIN),
                    _ => (format!("one argument allows {limit} bytes"), USE_STDIN),
                };
                (format!("{bytes} bytes"), allowed, way_out)
            }
        };
        let message = match layout.template.copies.iter().fold(0usize, |sum, &copies| sum.saturating_add(copies)) {
            _ if layout.is_bare => format!("The shortest cut needs {needed}, but {allowed}. To make room, {way_out}."),
            0 => format!("The template needs {needed}, but {allowed}. Shorten it, or {way_out}."),
            places => format!(
                "The task needs {needed}, but {allowed}. That is a template of {} bytes and {places} \
                 placed input(s), each cut to no less than {MIN_SHARE} bytes. \
                 Shorten the template, place fewer inputs, or {way_out}.",
                layout.template_bytes
            ),
        };
        Error::new(Code::TooLarge, message)
    }
}

/// Refuses a task of `bytes` if that is more than is ever built.
pub fn check_task_size(bytes: usize) -> Result<()> {
    if bytes <= MAX_TASK_BYTES {
        return Ok(());
    }
    let message = format!(
        "The task would have {bytes} bytes or more, and the limit is {MAX_TASK_BYTES}. \
         Set a lower \"maxBytes\" or \"maxInputBytes\"."
    );
    Err(Error::new(Code::TooLarge, message))
}

fn trailing_backslashes(units: &[u16]) -> usize {
    units.iter().rev().take_while(|&&unit| unit == BACKSLASH).count()
}

/// The length of `units` inside a quoted Windows argument: a quote gains a backslash, and any before it double.
fn escaped_units(units: &[u16]) -> usize {
    let quotes = (0..units.len()).filter(|&at| units[at] == QUOTE);
    units.len() + quotes.map(|at| 1 + trailing_backslashes(&units[..at])).sum::<usize>()
}

/// The length of a whole argument as libuv writes it. Text that `gains_spaces` later is always quoted.
fn quoted_units(units: &[u16], gains_spaces: bool) -> usize {
    let is_bare = !gains_spaces && !units.iter().any(|&unit| matches!(unit, 0x09 | 0x20 | QUOTE));
    if is_bare && !units.is_empty() { units.len() } else { escaped_units(units) + trailing_backslashes(units) + 2 }
}
