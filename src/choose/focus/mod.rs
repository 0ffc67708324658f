//! Raises the ranks of what the caller's focus is about. Nothing here knows a format.
//!
//! A reader first ranks its candidates as if there were no focus, and says where its text may be split. That gives
//! pieces, such as functions or records, each of which is weighed by the terms of the focus in it. The pieces then form
//! a second queue, which a `Ladder` merges into the first.

mod piece;

mod terms;

mod vocabulary;

mod hits;

mod weigh;

use super::budget::rank::{IGNORED, LEAST_MATCH, rank_of, score_of};
use super::budget::{GAP_BYTES, Ladder};
use super::weights::weights;
use hits::Hits;
use std::ops::Range;
use std::rc::Rc;
use vocabulary::Counts;
use weigh::{mean, weigh};

pub use piece::{Joint, Mode, Part, Role, UNBROKEN};
pub use vocabulary::Vocabulary;

weights! {
    /// A word is worth 1 if it has so many letters beyond its first. Shorter ones, such as "the", are worth less.
    full_word: f32 = 5.0,
    /// Two words that stand together in both the focus and the output, beside what each is worth.
    pair: f32 = 0.75,
    /// A whole name of several words, likewise.
    name: f32 = 3.0,
    /// A name that the focus lacks, but that is made of its words alone.
    made_name: f32 = 2.0,
    /// Is added to the multiplier of a term for each doubling of how often the focus has it.
    repeated: f32 = 0.25,
    /// A term is worth nothing if the output has it once in every so many bytes. Each halving of that adds as much.
    common_bytes: f32 = 100.0,
    /// Multiplies a term in a line that names what is below it, such as a signature or a heading.
    in_heading: f32 = 4.0,
    /// The part of a heading's weight that each piece under it gets,
    under_heading: f32 = 0.6,
    /// and the part of its weight that a piece gives to the one before it and the one after.
    beside: f32 = 0.3,
    /// The last piece, beside which new text is often added, gets so many times the mean weight beyond its own.
    last_piece: f32 = 3.0,
    /// At this size in bytes, the weight of a piece has halved, since a long one has many terms by chance.
    half_bytes: f32 = 4000.0,
    /// A longer block is split, and so is one that is over a third of the limit.
    max_piece: usize = 1200,
    /// Shorter ones are joined, if they are parts of a text.
    min_piece: usize = 200,
    /// For each byte of the pieces, the reader's own choice gets this many,
    reader_bytes_per_focus_byte: f32 = 0.15,
    /// or this many where the focus comes second.
    reader_bytes_per_secondary_focus_byte: f32 = 4.0,
    /// That doubles for a piece of only so many times the mean weight, which an unrelated focus would give it too.
    by_chance: f32 = 1.5,
}

/// The focus, for one output.
pub struct Lens {
    counts: Counts,
    /// Those of the parts that were last weighed. Some of those come again, and must be counted only once.
    hits: Hits,
    limit: usize,
    weights: Weights,
    /// What selecting multiplies the score of a candidate by, if it needs a gap of its own.
    isolated: f32,
}

impl Lens {
    pub fn new(vocabulary: Rc<Vocabulary>, has_escapes: bool, limit: usize, weights: Weights, isolated: f32) -> Self {
        Self { counts: Counts::new(vocabulary, has_escapes), hits: Hits::default(), limit, weights, isolated }
    }

    /// Counts the terms of a `text` that a reader would drop before it is a candidate. Returns whether one of them is
    /// still so rare that everything with it could cross.
    pub fn notices(&mut self, text: &str) -> bool {
        let mut terms = Vec::new();
        self.counts.find(text, &mut terms);
        terms.iter().any(|&term| (self.counts.count(term) as usize) < self.limit / GAP_BYTES)
    }

    /// Raises the ranks of `parts`, the last of which ends the text so far.
    #[inline(never)]
    pub fn raise(&mut self, parts: &mut [Part], mode: Mode) {
        self.hits = self.hits.of(parts, &mut self.counts);
        if let Some(last) = parts.last().filter(|_| !self.hits.is_empty()) {
            let of_terms = self.counts.weights(last.offset + last.bytes() as u64, &self.weights);
            let pieces = piece::split(parts, mode, self.limit, &self.weights);
            let weights = weigh(parts, &pieces, &self.hits, of_terms, mode, &self.weights);
            self.merge(parts, &pieces, &weights, mode);
        }
    }

    /// Gives each of `pieces` its rank, from the one of most weight down.
    fn merge(&self, parts: &mut [Part], pieces: &[Range<usize>], weights: &[f32], mode: Mode) {
        let Weights { reader_bytes_per_focus_byte, reader_bytes_per_secondary_focus_byte, by_chance, .. } =
            self.weights;
        let first = parts.iter().filter(|part| part.role.comes_first && *part.rank != IGNORED).map(|part| *part.rank);
        let ceiling = first.fold(rank_of(LEAST_MATCH), u16::min);
        let own = parts.iter().filter(|part| (IGNORED + 1..ceiling).contains(part.rank));
        let mut own = Ladder::new(own.map(|part| (*part.rank, part.bytes())));
        let mut touched = Vec::from_iter(weights.iter().copied().zip(pieces).filter(|(weight, _)| *weight > 0.0));
        touched.sort_by(|(a, _), (b, _)| b.total_cmp(a));

        let by_chance = by_chance * mean(weights);
        let ratio = if mode == Mode::FocusIsSecondary {
            reader_bytes_per_secondary_focus_byte
        } else {
            reader_bytes_per_focus_byte
        };
        let mut rank = rank_of(score_of(ceiling) * self.isolated * self.isolated);
        let mut piece_bytes = 0.0;
        for (weight, piece) in touched {
            let piece = &mut parts[piece.clone()];
            piece_bytes += (piece.iter().map(Part::bytes).sum::<usize>().min(self.limit / 3) + GAP_BYTES) as f32;
            let doubt = by_chance / weight;
            let own_bytes = piece_bytes * ratio * (1.0 + doubt * doubt * doubt * doubt);
            let Some(own_rank) = own.rank_after(own_bytes) else { return };
            rank = own_rank.min(rank.saturating_sub(2));
            // The first line ranks highest, by as much as its gap costs, so that selection starts at the top.
            let first = rank_of(score_of(rank + 2) / self.isolated);
            for (part, at) in piece.iter_mut().zip(0..) {
                *part.rank = (*part.rank).max(if at == 0 { first } else { rank });
            }
        }
    }
}
