//! Weighs each piece by the terms of the focus that are in it or near it.

use super::Weights;
use super::hits::Hits;
use super::piece::{Mode, Part};
use crate::choose::budget::rank::fade;
use std::ops::Range;

/// The weight of each of `pieces`: that of its own terms, and a part of those above it and beside it.
pub fn weigh(
    parts: &[Part],
    pieces: &[Range<usize>],
    hits: &Hits,
    of_terms: Vec<f32>,
    mode: Mode,
    weights: &Weights,
) -> Vec<f32> {
    let Weights { in_heading, under_heading, beside, last_piece, half_bytes, .. } = *weights;
    // A term counts once in a range of parts, so this has the most that each has counted for so far.
    let mut counted = vec![0.0; of_terms.len()];
    let mut weight_of = |range: Range<usize>| {
        let mut sum = 0.0;
        for index in range.clone() {
            let factor = if parts[index].role.is_heading { in_heading } else { 1.0 };
            for &term in hits.terms(index..index + 1) {
                let more = f32::max(factor * of_terms[term as usize] - counted[term as usize], 0.0);
                counted[term as usize] += more;
                sum += more;
            }
        }
        hits.terms(range).iter().for_each(|&term| counted[term as usize] = 0.0);
        sum
    };
    // What each part passes on to those that are under it.
    let mut passed: Vec<f32> = Vec::with_capacity(parts.len());
    let headings = headings_of(parts);
    for (index, part) in parts.iter().enumerate() {
        let weight = part.role.is_heading.then(|| {
            let inherited = headings[index].map_or(0.0, |parent| passed[parent]);
            inherited + weight_of(index..index + 1)
        });
        passed.push(under_heading * weight.unwrap_or(0.0));
    }
    let own = Vec::from_iter(pieces.iter().map(|piece| {
        let bytes: usize = parts[piece.clone()].iter().map(Part::bytes).sum();
        weight_of(piece.clone()) * fade(bytes as f32, half_bytes)
    }));
    let beside = if mode == Mode::Passages { beside } else { 0.0 };
    let of = |index: usize| own.get(index).copied().unwrap_or(0.0);
    let weight = |(index, piece): (usize, &Range<usize>)| {
        let heading = headings[piece.clone()].iter().find_map(|&parent| parent).filter(|&parent| parent < piece.start);
        own[index]
            + heading.map_or(0.0, |heading| passed[heading])
            + beside * (of(index.wrapping_sub(1)) + of(index + 1))
    };
    let mut weights = Vec::from_iter(pieces.iter().enumerate().map(weight));
    let for_last = if mode == Mode::Passages { last_piece * mean(&weights) } else { 0.0 };
    weights.last_mut().into_iter().for_each(|weight| *weight += for_last);
    weights
}

/// For each of `parts`, the index of the nearest heading that it is under.
fn headings_of(parts: &[Part]) -> Vec<Option<usize>> {
    let mut headings: Vec<usize> = Vec::new();
    let heading_of = |(index, part): (usize, &Part)| {
        let heading = part.parent.and_then(|parent| {
            while headings.pop_if(|heading| parts[*heading].offset > parent).is_some() {}
            headings.last().copied()
        });
        headings.extend(part.role.is_heading.then_some(index));
        heading
    };
    parts.iter().enumerate().map(heading_of).collect()
}

pub fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len().max(1) as f32
}
