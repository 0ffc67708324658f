//! Shows the work of each stage, for `npm run eval`. The addon never calls it, so it is not in the binary.

use super::gap::Gap;
use super::select::Piece;
use super::signals::RULES;
use super::value::value_of;
use super::{Chooser, Line, Ranking, scan, wrapper};
use crate::error::Result;
use crate::limits::MAX_LIMIT;
use crate::options::{CaptureOptions, Settings};
use std::fmt::Write;

pub use super::weights::Weights;

fn ranked(text: &str, settings: &Settings, weights: &Weights) -> Result<Vec<Line>> {
    let mut chooser = Chooser::new(settings, *weights);
    chooser.write(text, &[])?;
    chooser.finish()
}

/// The text that crosses of a clean `text` in each of `shares`, if it is chosen by these `weights`.
pub fn crossing(text: &str, options: &CaptureOptions, weights: &Weights, shares: &[usize]) -> Result<Vec<String>> {
    let settings = Settings::default().with(options)?;
    Ok(crossed(text, &ranked(text, &settings, weights)?, &settings, weights, shares))
}

fn crossed(text: &str, lines: &[Line], settings: &Settings, weights: &Weights, shares: &[usize]) -> Vec<String> {
    let ranking = Ranking::new(lines, text.len() as u64, settings.tag_bytes(), weights);
    let text_of = |piece| if let Piece::Text(text) = piece { Some([text, "\n"]) } else { None };
    let cross = |&share: &usize| match text.len() <= share {
        true => text.to_string(),
        false => ranking.select(lines, share).pieces.into_iter().filter_map(text_of).flatten().collect(),
    };
    shares.iter().map(cross).collect()
}

/// A table of the lines of a clean `text`: whether each crosses, its value, its place in the tree and its signals.
pub fn explain(text: &str, options: &CaptureOptions) -> Result<String> {
    let (settings, weights) = (Settings::default().with(options)?, Weights::DEFAULT);
    let kept = ranked(text, &settings, &weights)?;
    let is_whole = text.len() <= settings.max_input_bytes;
    let selection = (!is_whole).then(|| {
        Ranking::new(&kept, text.len() as u64, settings.tag_bytes(), &weights).select(&kept, settings.max_input_bytes)
    });
    let pieces = selection.iter().flat_map(|selection| &selection.pieces);
    let omitted = Vec::from_iter(pieces.filter_map(|piece| match piece {
        Piece::Gap(Gap::Lines { first, last }) => Some(*first..=*last),
        _ => None,
    }));

    // With the highest limit no line is dropped, so each has a value.
    let mut chooser = Chooser::new(&Settings { max_input_bytes: MAX_LIMIT, ..settings }, weights);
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
        let parent = line.parent.and_then(|start| nodes.binary_search_by_key(&start, |node| node.line.start).ok());
        let under = parent.map_or(String::new(), |index| nodes[index].line.number.to_string());
        let (value, kind, signals) = (value_of(line.rank).min(9999.0), format!("{:?}", place.kind), signals.join(","));
        let (number, text) = (line.number, &line.text[..line.text.floor_char_boundary(160)]);
        writeln!(table, "{mark} {number:6} {value:7.3}  {kind:12} {block:22} {under:>6}  {signals:24} {text}")
            .expect("a string");
    }
    Ok(table)
}
