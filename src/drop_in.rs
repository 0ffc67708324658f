//! The rules of `fenceHandoff` and `composeStepTask`, which match pi-daddy's `chain.ts` unit for unit.
//!
//! They return a plan, not a string: the host joins its own strings faster than it can hand them over.

use crate::error::{Code, Error, Result};
use crate::fence::{self, Held};
use crate::measure;
use crate::source::{self, PIECE, Text};
use crate::template::{APPEND_GAP, PLACEHOLDER, open_braces, starts_with};
use std::ops::Range;

/// The most UTF-8 bytes of one output that cross by default.
pub const HANDOFF_MAX_BYTES: usize = 32 * 1024;

/// Linux's limit on one argument, with its terminator.
pub const MAX_ARG_STRLEN: usize = 128 * 1024;

/// A fenced output: `frame`, with the `kept` units of the output put in at `body_at`.
pub struct Fenced {
    /// The label, the markers and any notice, in ASCII.
    pub frame: String,
    /// Where the body goes in `frame`.
    pub body_at: usize,
    /// The part of the output that crosses.
    pub kept: Range<usize>,
}

impl Fenced {
    /// The length of the whole fence in units.
    pub fn units(&self) -> usize {
        self.frame.len() + self.kept.len()
    }
}

/// Cuts `output` to its last [`HANDOFF_MAX_BYTES`] and frames it.
pub fn fence(output: &dyn Text) -> Result<Fenced> {
    let (start, held) = cut(output)?;
    let (frame, body_at) = fence::drop_in_frame(held)?;
    Ok(Fenced { frame, body_at, kept: start..output.units() })
}

fn cut(output: &dyn Text) -> Result<(usize, Held)> {
    const CAP: usize = HANDOFF_MAX_BYTES;
    let units = output.units();
    // No unit is larger than three bytes, so short text needs no counting.
    if units <= CAP / 3 {
        return Ok((0, if units == 0 { Held::Nothing } else { Held::Whole }));
    }
    let known_total = output.quick_utf8_len()?;
    match known_total {
        Some(total) if total <= CAP => return Ok((0, Held::Whole)),
        Some(total) if total == units => return Ok((units - CAP, Held::Tail { cap: CAP, total })),
        _ => {}
    }

    let window_start = units.saturating_sub(CAP);
    let mut window = Vec::new();
    output.read(window_start..units, &mut window)?;
    let kept = measure::tail_within(&window, CAP);
    let start = window_start + kept.at;
    if start == 0 {
        return Ok((0, Held::Whole));
    }
    let total = match known_total {
        Some(total) => total,
        None => {
            let in_window = kept.bytes + measure::utf8_len(&window[..kept.at]);
            in_window + source::utf8_len_before(output, window_start, window[0], &mut window)?
        }
    };
    Ok((start, Held::Tail { cap: CAP, total }))
}

/// Where a fence goes in a template.
pub enum Placement {
    /// After the template and this gap.
    Append(&'static str),
    /// Between each two of these parts of the template.
    Between(Vec<Range<usize>>),
}

/// Finds the placeholders in `template`. Fails if fences of `fence_units` would take it past `max_units`.
pub fn place(template: &dyn Text, fence_units: usize, max_units: usize) -> Result<Placement> {
    let units = template.units();
    let check = |added: usize| {
        if units + added <= max_units {
            return Ok(());
        }
        let message = format!(
            "The task would be longer than the engine's longest string, {max_units} code units. \
             Shorten the template or use {PLACEHOLDER} fewer times."
        );
        Err(Error::new(Code::TooLarge, message))
    };

    let (mut parts, mut part_start, mut piece) = (Vec::new(), 0, Vec::new());
    for offset in (0..units).step_by(PIECE) {
        // The overlap completes a placeholder that starts in this piece, and is too short to hold another.
        template.read(offset..units.min(offset + PIECE + PLACEHOLDER.len() - 1), &mut piece)?;
        for at in open_braces(&piece).filter(|&at| starts_with(&piece[at..], PLACEHOLDER)) {
            parts.push(part_start..offset + at);
            part_start = offset + at + PLACEHOLDER.len();
            check(parts.len() * (fence_units - PLACEHOLDER.len()))?;
        }
    }
    if parts.is_empty() {
        check(APPEND_GAP.len() + fence_units)?;
        return Ok(Placement::Append(APPEND_GAP));
    }
    parts.push(part_start..units);
    Ok(Placement::Between(parts))
}
