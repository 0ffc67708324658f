//! The rules of `fenceHandoff` and `composeStepTask`, which match pi-daddy's `chain.ts` unit for unit.
//!
//! They are frozen, so they have their own cut and frame, and `compose` can change without touching them.
//! They return a plan, not a string: the host joins its own strings faster than it can hand them over.

use crate::error::{Code, Error, Result};
use crate::framing::{BLANK_LINE, CLOSE, LABEL, MARKER_END, NO_OUTPUT, Nonce, OPEN, PLACEHOLDER, TAG};
use crate::limits::HANDOFF_MAX_BYTES as CAP;
use crate::text::Text;
use crate::text::content::{PIECE, utf8_len_before};
use crate::text::convert::starts_with;
use crate::text::count::{tail_within, utf8_len};
use std::ops::Range;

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

/// Cuts `output` to its last [`CAP`] bytes, and frames it.
pub fn fence(output: &dyn Text) -> Result<Fenced> {
    let cut = cut(output)?;
    // Minted only now, so the step that wrote the body cannot have seen it.
    let nonce = Nonce::mint()?;
    let nonce = nonce.as_str();
    let notice = match cut {
        Some((_, total)) => &format!(
            "\n{TAG}{nonce}] the previous step's output was truncated to the last {CAP} bytes of {total}; \
             what is above is its ending, not its whole answer."
        ),
        None if output.units() == 0 => NO_OUTPUT,
        None => "",
    };
    let frame = [LABEL, OPEN, nonce, MARKER_END, "\n", notice, CLOSE, nonce, MARKER_END];
    let body_at = frame[..5].iter().map(|part| part.len()).sum();
    Ok(Fenced { frame: frame.concat(), body_at, kept: cut.map_or(0, |(start, _)| start)..output.units() })
}

/// If `output` is over the cap: the unit at which its kept end starts, and the UTF-8 size of all of it.
fn cut(output: &dyn Text) -> Result<Option<(usize, usize)>> {
    let units = output.units();
    // No unit is larger than three bytes, so short text needs no counting.
    if units <= CAP / 3 {
        return Ok(None);
    }
    let known_total = output.quick_utf8_len()?;
    match known_total {
        Some(total) if total <= CAP => return Ok(None),
        Some(total) if total == units => return Ok(Some((units - CAP, total))),
        _ => {}
    }

    let window_start = units.saturating_sub(CAP);
    let mut window = Vec::new();
    output.read(window_start..units, &mut window)?;
    let kept = tail_within(&window, CAP);
    let start = window_start + kept.at;
    if start == 0 {
        return Ok(None);
    }
    let total = match known_total {
        Some(total) => total,
        None => {
            let in_window = kept.bytes + utf8_len(&window[..kept.at]);
            in_window + utf8_len_before(output, window_start, Some(window[0]), &mut window)?
        }
    };
    Ok(Some((start, total)))
}

/// Where a fence goes in a template.
pub enum Placement {
    /// After the template and this text.
    Append(&'static str),
    /// Between each two of these parts of the template.
    Between(Vec<Range<usize>>),
}

/// Finds the placeholders in `template`. Fails if fences of `fence_units` would take it past `max_units`.
pub fn place(template: &dyn Text, fence_units: usize, max_units: usize) -> Result<Placement> {
    let units = template.units();
    let check = |added: usize| {
        if units.saturating_add(added) <= max_units {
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
        for at in (0..piece.len()).filter(|&at| starts_with(&piece[at..], PLACEHOLDER)) {
            parts.push(part_start..offset + at);
            part_start = offset + at + PLACEHOLDER.len();
            check(parts.len().saturating_mul(fence_units - PLACEHOLDER.len()))?;
        }
    }
    if parts.is_empty() {
        check(BLANK_LINE.len() + fence_units)?;
        return Ok(Placement::Append(BLANK_LINE));
    }
    parts.push(part_start..units);
    Ok(Placement::Between(parts))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generators::{repeated, seeded, units, utf16};
    use proptest::prelude::*;

    /// The units in the longest ending that fits `budget`.
    fn naive_tail(units: &[u16], budget: usize) -> usize {
        let mut used = 0;
        let text = String::from_utf16_lossy(units);
        let fits = text.chars().rev().take_while(|point| {
            used += point.len_utf8();
            used <= budget
        });
        fits.map(char::len_utf16).sum()
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_fence_keeps_the_tail_and_gives_the_total(units in units(9_000..80_000usize)) {
            let fenced = fence(&units).expect("a fence");
            let total = String::from_utf16_lossy(&units).len();
            prop_assert_eq!(fenced.kept, units.len() - naive_tail(&units, CAP)..units.len());
            prop_assert_eq!(fenced.frame.contains(&format!("bytes of {total};")), total > CAP);
        }

        #[test]
        fn a_template_splits_at_each_placeholder(
            pieces in repeated(prop::sample::select(&["{previous}", "{previous", "{", "}", "x"]), 0..4_000usize),
        ) {
            let template = pieces.concat();
            let parts = match place(&utf16(&template), 200, usize::MAX).expect("there is no limit") {
                Placement::Append(_) => vec![&template[..]],
                Placement::Between(parts) => parts.into_iter().map(|part| &template[part]).collect(),
            };
            prop_assert_eq!(parts, template.split("{previous}").collect::<Vec<_>>());
        }
    }

    #[test]
    fn the_engine_limit_is_exact() {
        for (template, units) in [("a{previous}{previous}", 401), ("abc", 205)] {
            assert!(place(&utf16(template), 200, units).is_ok());
            assert_eq!(place(&utf16(template), 200, units - 1).err().map(|error| error.code), Some(Code::TooLarge));
        }
    }
}
