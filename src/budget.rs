//! Sharing the room in a task among its inputs.
//!
//! Max-min fairness comes down to one number, the share: each input keeps up to that many bytes, and the share is
//! the largest at which the task fits.

use crate::error::{Code, Error, Result};
use crate::input::Input;
use crate::measure::utf8_len;
use crate::options::{MAX_TASK_BYTES, MIN_SHARE, Options};
use crate::section::Section;
use crate::target::{Target, WINDOWS_UNITS, escaped_units, quoted_units};
use crate::template::{APPEND_GAP, Template};

/// The room in one task.
pub struct Budget<'a> {
    template: &'a Template,
    options: &'a Options,
    /// The bytes of the task that are not in a section.
    fixed_bytes: usize,
    /// The same text in units once quoted, if the target counts those.
    fixed_units: Option<usize>,
}

/// A limit that a task would pass.
enum Excess {
    Bytes(usize),
    QuotedUnits(usize),
}

impl<'a> Budget<'a> {
    /// The room that `options` leave beside `template`.
    pub fn new(template: &'a Template, options: &'a Options) -> Self {
        let gaps = template.gaps.saturating_mul(APPEND_GAP.len());
        let fixed_bytes = utf8_len(&template.literal).saturating_add(gaps);
        let fixed_units = (options.target == Target::Windows)
            .then(|| quoted_units(&template.literal, !template.slots.is_empty()).saturating_add(gaps));
        Self { template, options, fixed_bytes, fixed_units }
    }

    fn sum(&self, start: usize, sizes: impl Iterator<Item = usize>) -> usize {
        sizes
            .zip(&self.template.copies)
            .fold(start, |sum, (size, &copies)| sum.saturating_add(size.saturating_mul(copies)))
    }

    /// A bound on the share, from the lengths of `inputs` alone. Reading no further than it keeps the work in
    /// proportion to the task, however many and however large the inputs are.
    pub fn ceiling(&self, inputs: &[Input]) -> Result<usize> {
        let least = |share: usize| self.sum(0, inputs.iter().map(|input| input.least_bytes().min(share)));
        let ceiling = largest(top_share(inputs.iter()), |share| least(share) <= self.options.byte_limit());
        if !self.options.quarantine {
            check_task_size(least(ceiling).min(self.options.byte_limit()))?;
        }
        Ok(ceiling)
    }

    /// The most bytes that the task has at `share`.
    pub fn max_bytes(&self, sections: &[Section], share: usize) -> usize {
        self.sum(self.fixed_bytes, sections.iter().map(|section| section.max_bytes(share)))
    }

    /// The largest share at which the task fits.
    pub fn share(&self, sections: &[Section]) -> Result<usize> {
        let top = top_share(sections.iter().map(|section| section.input));
        let share = largest(top, |share| self.excess(sections, share).is_none());
        if share == MIN_SHARE
            && let Some(excess) = self.excess(sections, share)
        {
            return Err(self.too_large(&excess));
        }
        check_task_size(self.max_bytes(sections, share))?;
        Ok(share)
    }

    fn excess(&self, sections: &[Section], share: usize) -> Option<Excess> {
        let bytes = self.max_bytes(sections, share);
        if bytes > self.options.byte_limit() {
            return Some(Excess::Bytes(bytes));
        }
        let fixed_units = self.fixed_units?;
        // Quoting depends on the very text that is kept, so each section is written out and measured.
        let mut scratch = Vec::new();
        let sizes = sections.iter().map(|section| {
            scratch.clear();
            section.write(share, &mut scratch);
            escaped_units(&scratch)
        });
        let units = self.sum(fixed_units, sizes);
        (units > WINDOWS_UNITS).then_some(Excess::QuotedUnits(units))
    }

    fn too_large(&self, excess: &Excess) -> Error {
        const USE_STDIN: &str = "send the task on stdin with target: \"stdin\"";
        let limit = self.options.byte_limit();
        let windows_limit = format!("a Windows command line allows {WINDOWS_UNITS} UTF-16 units");
        let (needed, allowed, way_out) = match excess {
            Excess::QuotedUnits(units) => (format!("{units} units once quoted"), windows_limit, USE_STDIN),
            Excess::Bytes(bytes) => {
                let (allowed, way_out) = match self.options.target {
                    _ if self.options.max_bytes == Some(limit) => {
                        (format!("\"maxBytes\" is {limit}"), "raise \"maxBytes\"")
                    }
                    Target::Windows => (windows_limit, USE_STDIN),
                    _ => (format!("one argument allows {limit} bytes"), USE_STDIN),
                };
                (format!("{bytes} bytes"), allowed, way_out)
            }
        };
        let template_bytes = utf8_len(&self.template.literal);
        let message = match self.sum(0, std::iter::repeat(1)) {
            0 => format!("The template needs {needed}, but {allowed}. Shorten it, or {way_out}."),
            places => format!(
                "The task needs {needed}, but {allowed}. That is a template of {template_bytes} bytes and {places} \
                 placed input(s), each cut to no less than {MIN_SHARE} bytes. \
                 Shorten the template, place fewer inputs, or {way_out}."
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

fn top_share<'a>(inputs: impl Iterator<Item = &'a Input<'a>>) -> usize {
    inputs.map(|input| input.limit).max().unwrap_or(MIN_SHARE)
}

/// The largest share up to `top` that `fits`, or [`MIN_SHARE`] if none above it does.
fn largest(top: usize, fits: impl Fn(usize) -> bool) -> usize {
    if fits(top) {
        return top;
    }
    let (mut low, mut high) = (MIN_SHARE, top);
    while high - low > 1 {
        let middle = low.midpoint(high);
        if fits(middle) { low = middle } else { high = middle }
    }
    low
}
