//! Shows the work of each stage, for `npm run eval`. The addon never calls it, so it is not in the binary.

use super::signals::RULES;
use super::value::value_of;
use super::{Chooser, Line, Ranking, Tag, scan, wrapper};
use crate::error::Result;
use crate::limits::MAX_LIMIT;
use crate::options::{CaptureOptions, Settings};
use std::fmt::Write;
use std::ops::RangeInclusive;

pub use super::weights::Weights;

fn ranked(text: &str, settings: &Settings, weights: &Weights) -> Result<Vec<Line>> {
    let mut chooser = Chooser::new(settings, *weights, None);
    chooser.write(text, &[])?;
    Ok(chooser.finish(false)?.0)
}

/// The text that crosses of a clean `text` in each of `shares`, if it is chosen by these `weights`.
pub fn crossing(text: &str, options: &CaptureOptions, weights: &Weights, shares: &[usize]) -> Result<Vec<String>> {
    let settings = Settings::default().with(options)?;
    Ok(crossed(text, &ranked(text, &settings, weights)?, &settings, weights, shares))
}

fn crossed(text: &str, lines: &[Line], settings: &Settings, weights: &Weights, shares: &[usize]) -> Vec<String> {
    let ranking = Ranking::new(lines, weights);
    let cross = |&share: &usize| {
        let shown = shown(text, lines, &ranking, settings, share);
        shown.split_inclusive('\n').filter(|row| !row.starts_with('\0')).collect()
    };
    shares.iter().map(cross).collect()
}

/// What stands for `text` in `share`. The tag of our lines is made of NUL, which no text has.
fn shown(text: &str, lines: &[Line], ranking: &Ranking, settings: &Settings, share: usize) -> String {
    let tag = Tag { before: &"\0".repeat(settings.tag_bytes()), after: "" };
    if text.len() <= share { text.into() } else { ranking.select(lines, text.len() as u64, tag, share).text + "\n" }
}

/// The numbers in a line of ours that stands for whole lines.
fn omitted_by(row: &str) -> Option<RangeInclusive<u64>> {
    let (_, numbers) = row.strip_prefix('\0')?.strip_suffix(" omitted")?.split_once(' ')?;
    let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
    Some(first.parse().ok()?..=last.parse().ok()?)
}

/// A table of the lines of a clean `text`: whether each crosses, its value, its place in the tree and its signals.
pub fn explain(text: &str, options: &CaptureOptions) -> Result<String> {
    let (settings, weights) = (Settings::default().with(options)?, Weights::DEFAULT);
    let kept = ranked(text, &settings, &weights)?;
    let shown = shown(text, &kept, &Ranking::new(&kept, &weights), &settings, settings.max_input_bytes);
    let omitted = Vec::from_iter(shown.lines().filter_map(omitted_by));

    // With the highest limit no line is dropped, so each has a value.
    let mut chooser = Chooser::new(&Settings { max_input_bytes: MAX_LIMIT, ..settings }, weights, None);
    chooser.write(text, &[])?;
    chooser.rank_all()?;
    let nodes = &chooser.pool.nodes;
    let mut table =
        format!("  {:>6} {:>7}  {:12} {:22} {:>6}  {:24} text\n", "line", "value", "kind", "block", "under", "signals");
    let mut unwrapper = wrapper::Unwrapper::default();
    let bodies = nodes.chunks(256).flat_map(|some| unwrapper.unwrap(some.iter().map(|node| &*node.line.text)));
    for (super::Node { line, place }, unwrapped) in nodes.iter().zip(bodies) {
        let mark = if omitted.iter().any(|gap| gap.contains(&line.number)) { ' ' } else { '*' };
        let found = scan::read(&unwrapped.body).signals;
        let mut signals =
            Vec::from_iter(RULES.iter().filter(|rule| found.has(rule.signal)).map(|rule| format!("{:?}", rule.signal)));
        signals.dedup();
        let block = match place.block.kind {
            super::kind::Kind::Text => String::new(),
            kind => format!(
                "{kind:?} #{}{}",
                u32::from(place.block.alike) + 1,
                if place.is_survived { " survived" } else { "" }
            ),
        };
        let parent = line.parent.and_then(|start| super::place::index_of(nodes, start));
        let under = parent.map_or(String::new(), |index| nodes[index].line.number.to_string());
        let (value, kind, signals) = (value_of(line.rank).min(9999.0), format!("{:?}", place.kind), signals.join(","));
        let (number, text) = (line.number, &line.text[..line.text.floor_char_boundary(160)]);
        writeln!(table, "{mark} {number:6} {value:7.3}  {kind:12} {block:22} {under:>6}  {signals:24} {text}")
            .expect("a string");
    }
    Ok(table)
}
