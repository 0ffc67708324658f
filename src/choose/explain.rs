//! Shows what was chosen and why, for `npm run eval`. The addon never calls it, so it is not in the binary.

use super::budget::Selection;
use super::budget::rank::score_of;
use super::formats::{Exit, Trace};
use super::{Candidates, Chooser, Format, Ranked, Tag};
use crate::error::Result;
use crate::options::{CaptureOptions, Settings};
use std::fmt::Write;

pub use super::formats::Weights;
pub use super::weights::Tunable;

/// Reads `text` as a capture would. Returns its format, its candidates, and its selection for each of `shares`.
fn choose(
    text: &str,
    settings: &Settings,
    mut chooser: Chooser,
    has_succeeded: bool,
    shares: &[usize],
) -> Result<(Format, Ranked, Vec<Selection>)> {
    let weights = chooser.context.weights.budget;
    chooser.write(text, &[])?;
    let (ranked, _) = chooser.finish(if has_succeeded { Exit::Good } else { Exit::Bad })?;
    let format = ranked.format;
    // No text has a NUL, so that tells a notice apart.
    let tag = Tag { before: &"\0".repeat(settings.tag_bytes(format == Format::JSON)), after: "", has_counts: true };
    let order = ranked.order(weights);
    let selections = shares.iter().map(|&share| ranked.select(&order, text.len() as u64, tag, share)).collect();
    Ok((format, ranked, selections))
}

/// What crosses of a clean `text` in each of `shares`, if it is chosen by these `weights`. It has no line of ours.
pub fn crossing(
    text: &str,
    options: &CaptureOptions,
    weights: &Weights,
    has_succeeded: bool,
    shares: &[usize],
) -> Result<Vec<String>> {
    let settings = Settings::of(options)?;
    let (_, _, selections) = choose(text, &settings, Chooser::new(&settings, *weights, None), has_succeeded, shares)?;
    let own_lines =
        |shown: &str| shown.lines().filter(|line| !line.starts_with('\0')).flat_map(|line| [line, "\n"]).collect();
    let crossed = |(selection, &share): (&Selection, _)| {
        if text.len() <= share { text.into() } else { own_lines(&selection.text) }
    };
    Ok(selections.iter().zip(shares).map(crossed).collect())
}

/// What a clean `text` is taken to be.
pub fn format_of(text: &str, options: &CaptureOptions) -> Result<Format> {
    let settings = Settings::of(options)?;
    Ok(choose(text, &settings, Chooser::new(&settings, Weights::DEFAULT, None), false, &[])?.0)
}

/// The format of a clean `text`, and a table of its candidates: whether each crosses, the score that it had when it was
/// dropped or the text ended, the row of its parent, and what its reader had noted. It needs debug assertions.
pub fn explain(text: &str, options: &CaptureOptions) -> Result<String> {
    let settings = Settings::of(options)?;
    let chooser = Chooser::new(&settings, Weights::DEFAULT, None);
    let context = chooser.context.clone();
    context.trace.replace(Some(Trace::new()));
    let (format, ranked, selections) = choose(text, &settings, chooser, false, &[settings.max_input_bytes])?;
    let offset_of = |&index: &usize| match &ranked.candidates {
        Candidates::Lines(lines) => lines[index].offset,
        Candidates::Json(json) => json.values[index].offset,
    };
    let crossed = Vec::from_iter(selections[0].indexes.iter().map(offset_of));
    let rows = Vec::from_iter(context.trace.take().into_iter().flatten().filter(|((own, _), _)| *own == format));

    let mut table =
        format!("It is read as {}.\n  {:>6} {:>8} {:>6}  {:56} text\n", format.name(), "row", "score", "under", "note");
    for (((_, offset), (rank, parent, about)), row) in rows.iter().zip(1..) {
        let mark = if crossed.binary_search(offset).is_ok() { '*' } else { ' ' };
        let parent = parent.and_then(|parent| rows.binary_search_by_key(&parent, |((_, offset), _)| *offset).ok());
        let under = parent.map_or(String::new(), |index| (index + 1).to_string());
        writeln!(table, "{mark} {row:6} {:8.3} {under:>6}  {about}", score_of(*rank).min(9999.0)).expect("a string");
    }
    Ok(table)
}
