//! Weighs each piece by the terms of the focus that are in it or near it.

use super::Weights;
use super::piece::{Mode, Part};
use crate::choose::budget::rank::fade;
use std::ops::Range;

/// The terms that some parts have.
pub struct Hits {
    terms: Vec<u32>,
    /// Where those of each part start, and where the last end.
    starts: Vec<usize>,
    /// What each term of the vocabulary is worth.
    weights: Vec<f32>,
    /// The most that each has counted for so far in the piece that is being weighed.
    counted: Vec<f32>,
}

impl Hits {
    pub fn new(terms: Vec<u32>, starts: Vec<usize>, weights: Vec<f32>) -> Self {
        Self { terms, starts, counted: vec![0.0; weights.len()], weights }
    }

    /// The weight of the different terms in a `range` of `parts`.
    fn weigh(&mut self, parts: &[Part], range: Range<usize>, in_title: f32) -> f32 {
        let mut sum = 0.0;
        for index in range.clone() {
            let factor = if parts[index].role.is_title { in_title } else { 1.0 };
            for &term in &self.terms[self.starts[index]..self.starts[index + 1]] {
                let more = (factor * self.weights[term as usize] - self.counted[term as usize]).max(0.0);
                self.counted[term as usize] += more;
                sum += more;
            }
        }
        let all = &self.terms[self.starts[range.start]..self.starts[range.end]];
        all.iter().for_each(|&term| self.counted[term as usize] = 0.0);
        sum
    }
}

/// The weight of each of `pieces`: that of its own terms, and a part of those above it and beside it.
pub fn weigh(parts: &[Part], pieces: &[Range<usize>], mut hits: Hits, mode: Mode, weights: &Weights) -> Vec<f32> {
    let Weights { in_title, under_title, beside, last_piece, half_bytes, .. } = *weights;
    // What each part passes on to those that are under it.
    let mut passed: Vec<f32> = Vec::with_capacity(parts.len());
    let parent_of = |part: &Part| parts.binary_search_by_key(&part.parent?, |other| other.offset).ok();
    for (index, part) in parts.iter().enumerate() {
        let weight = part.role.is_title.then(|| {
            let inherited = parent_of(part).and_then(|parent| passed.get(parent)).copied().unwrap_or(0.0);
            inherited + hits.weigh(parts, index..index + 1, in_title)
        });
        passed.push(under_title * weight.unwrap_or(0.0));
    }
    let own = Vec::from_iter(pieces.iter().map(|piece| {
        let bytes: usize = parts[piece.clone()].iter().map(Part::bytes).sum();
        hits.weigh(parts, piece.clone(), in_title) * fade(bytes as f32, half_bytes)
    }));
    let beside = if mode == Mode::Passages { beside } else { 0.0 };
    let of = |index: usize| own.get(index).copied().unwrap_or(0.0);
    let weight = |(index, piece): (usize, &Range<usize>)| {
        let title = parts[piece.clone()].iter().find_map(parent_of).filter(|&parent| parent < piece.start);
        own[index] + title.map_or(0.0, |title| passed[title]) + beside * (of(index.wrapping_sub(1)) + of(index + 1))
    };
    let mut weights = Vec::from_iter(pieces.iter().enumerate().map(weight));
    let for_last = if mode == Mode::Passages { last_piece * mean(&weights) } else { 0.0 };
    weights.last_mut().into_iter().for_each(|weight| *weight += for_last);
    weights
}

pub fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len().max(1) as f32
}
