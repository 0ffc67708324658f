//! Sharing the room in a task among its inputs.
//!
//! Max-min fairness comes down to one number, the share: each input keeps up to that many bytes. Fitting looks for
//! the largest share at which the task is within its limits. A larger share usually makes a larger task, but nothing
//! here relies on that: only a share that was measured and found to fit is ever used.

use super::layout::{Draft, Layout};
use super::limit::{Excess, Transport, check_task_size};
use super::options::{ComposeOptions, TokenLimit};
use crate::error::{Code, Error, Result};

/// The most times that the caller's counter runs in the search. It runs once more if a file is lost.
const MAX_COUNTS: usize = 15;

/// The most times that the search goes on past an output that stays folded.
const MAX_HOLDS: usize = 32;

/// Up to this share, choosing lines costs little beside reading them.
const CHEAP_SHARE: usize = 64 * 1024;

/// Each try aims at this part of the token limit, and the search ends once a task has [`FULL_ENOUGH`] of it.
const AIM: f64 = 0.97;
const FULL_ENOUGH: f64 = 0.92;

/// Counting takes time, so a task of more bytes than this for each allowed token is not the first to be counted.
const HOPELESS_BYTES_PER_TOKEN: f64 = 32.0;
const USUAL_BYTES_PER_TOKEN: f64 = 3.0;

/// The task at the largest share that fits, with the files that it names written.
pub fn fit(layout: &mut Layout, options: &ComposeOptions) -> Result<Draft> {
    let transport = Transport::new(layout, options);
    let floor = layout.least_share();
    let top = layout.top_share().unwrap_or(floor);
    // With no limit on its bytes, the task fits at the top.
    let least = if options.byte_limit() == usize::MAX { top } else { floor };
    let mut share = search(layout, least, top, |share| Ok(transport.excess(layout, share)?.is_none()))?;
    // An output that folds to little is suddenly large at the share where it crosses whole. If that is what does not
    // fit, it stays folded, and the search goes on for the others.
    for _ in 0..MAX_HOLDS {
        if share == top || !layout.hold_folded(share) {
            break;
        }
        share = search(layout, share, top, |share| Ok(transport.excess(layout, share)?.is_none()))?;
    }
    if share == floor
        && let Some(excess) = transport.excess(layout, share)?
    {
        return Err(transport.too_large(layout, excess));
    }
    check_task_size(layout.max_bytes(share)?)?;
    match options.tokens {
        Some(limit) => fit_tokens(layout, &transport, limit, share),
        None => layout.provide_files(share).and_then(|_| layout.draft(share)),
    }
}

/// The largest share up to `top` that `fits`, found by bisection, or `least` if none above it was found to.
pub fn largest(least: usize, top: usize, mut fits: impl FnMut(usize) -> Result<bool>) -> Result<usize> {
    if fits(top)? {
        return Ok(top);
    }
    let mut low = least;
    let mut high = top;
    while high - low > 1 {
        let middle = low.midpoint(high);
        if fits(middle)? { low = middle } else { high = middle }
    }
    Ok(low)
}

/// The same for a `layout`. Choosing lines costs in proportion to the share, so then a high `top` is approached from
/// below, and no share is tried that is far above the answer.
fn search(layout: &Layout, mut least: usize, top: usize, mut fits: impl FnMut(usize) -> Result<bool>) -> Result<usize> {
    if layout.sections.iter().flatten().any(|section| section.chooses_lines()) {
        let mut next = (2 * least).max(CHEAP_SHARE);
        while next < top {
            if !fits(next)? {
                return largest(least, next, fits);
            }
            least = next;
            next *= 4;
        }
    }
    largest(least, top, fits)
}

/// One count of the task.
#[derive(Clone, Copy)]
struct Count {
    share: usize,
    bytes: f64,
    tokens: f64,
}

/// Lowers the share from `top`, which the transport allows, until the caller's count allows it too.
fn fit_tokens(layout: &mut Layout, transport: &Transport, limit: TokenLimit, top: usize) -> Result<Draft> {
    let max = limit.max as f64;
    let top_bytes = layout.max_bytes(top)? as f64;
    let (mut under, mut over): (Option<(Count, Draft)>, Option<Count>) = (None, None);
    let floor = layout.least_share();
    let mut share = top;
    if top_bytes > HOPELESS_BYTES_PER_TOKEN * max {
        share = share_for(layout, USUAL_BYTES_PER_TOKEN * max, floor, top)?;
    }

    let mut streak = 0;
    let mut last_fitted = false;
    for counted in 1..=MAX_COUNTS {
        layout.sections.iter_mut().flatten().try_for_each(|section| section.secure_content(share))?;
        // A lower share can, rarely, be longer once quoted. Such a task is not worth a count.
        let draft = transport.excess(layout, share)?.is_none().then(|| layout.draft(share)).transpose()?;
        let tokens = draft.as_ref().map_or(Ok(f64::INFINITY), |draft| (limit.count)(&draft.task))?;
        let count = Count { share, bytes: layout.max_bytes(share)? as f64, tokens };
        streak = if (tokens <= max) == last_fitted { streak + 1 } else { 1 };
        last_fitted = tokens <= max;
        match draft.filter(|_| last_fitted) {
            Some(draft) => under = Some((count, draft)),
            None => over = Some(count),
        }

        let low = under.as_ref().map(|&(count, _)| count);
        let least = low.map_or(floor, |low| low.share + 1);
        let most = over.map_or(top, |over| over.share - 1);
        if least > most || low.is_some_and(|low| low.tokens >= FULL_ENOUGH * max) {
            break;
        }
        share = match (low, over) {
            // The last count must settle whether any task fits.
            (None, _) if counted == MAX_COUNTS - 1 => floor,
            _ => share_for(layout, next_bytes(low, over, AIM * max, streak), least, most)?,
        };
    }

    let Some((_, draft)) = under else {
        let counted = over.map_or(f64::INFINITY, |over| over.tokens);
        return Err(transport.too_large(layout, Excess::Tokens { counted, max: limit.max }));
    };
    // The counter can do anything, so the files are looked for once more. Without one the task is another text.
    if !layout.provide_files(draft.share)? {
        return Ok(draft);
    }
    let draft = layout.draft(draft.share)?;
    let counted = (limit.count)(&draft.task)?;
    if counted > max {
        return Err(transport.too_large(layout, Excess::Tokens { counted, max: limit.max }));
    }
    if layout.provide_files(draft.share)? {
        return Err(Error::new(Code::Spill, "Files keep going from \"spillDir\" while \"countTokens\" runs."));
    }
    Ok(draft)
}

/// The size in bytes to try next, in order to get `aim` tokens. `streak` counts have fallen on the same side in a row.
fn next_bytes(under: Option<Count>, over: Option<Count>, aim: f64, streak: usize) -> f64 {
    let (low_bytes, low_tokens) = under.map_or((0.0, 0.0), |under| (under.bytes, under.tokens));
    match over {
        // Text of uneven density makes interpolation creep. Halving does not.
        Some(over) if streak > 2 || over.tokens.is_infinite() => low_bytes.midpoint(over.bytes),
        Some(over) => low_bytes + (over.bytes - low_bytes) * (aim - low_tokens) / (over.tokens - low_tokens),
        None if streak > 2 => f64::INFINITY,
        None => low_bytes * aim / low_tokens,
    }
}

/// The largest share from `least` to `most` at which the task has no more than `bytes`, or else `least`.
fn share_for(layout: &Layout, bytes: f64, least: usize, most: usize) -> Result<usize> {
    search(layout, least, most, |share| Ok(layout.max_bytes(share)? as f64 <= bytes))
}

#[cfg(test)]
mod tests {
    use super::super::section::Section;
    use super::*;
    use crate::excerpt::Excerpt;
    use crate::limits::MIN_SHARE;
    use crate::options::{Keep, Settings};
    use crate::template::Template;

    #[test]
    fn lines_are_never_chosen_for_a_share_far_above_the_answer() {
        let excerpt = Excerpt::new(Settings { keep: Keep::Relevant, ..Default::default() }, 0);
        let section = Section::new("log", excerpt.into(), None, None);
        let (template, mut highest) = (Template::parse(&Vec::new(), &[]).expect("no placeholder"), 0);
        let share = search(&Layout::new(&template, &[], vec![Some(section)]), MIN_SHARE, 1 << 29, |share| {
            highest = highest.max(share);
            Ok(share <= 100_000)
        });
        assert_eq!((share.ok(), highest <= 400_000), (Some(100_000), true));
    }
}
