//! Raises the ranks of what the caller's focus is about. Nothing here knows a format.
//!
//! What a focus names comes first, as `named.rs` says. Its words then bring the passages that have them.
//!
//! A reader first ranks its candidates as if there were no focus, and says where its text may be split. That gives
//! pieces, such as functions or records, each of which is weighed by the terms of the focus in it. The pieces then form
//! a second queue, which a `Ladder` merges into the first.

mod piece;

mod words;

mod terms;

mod names;

mod vocabulary;

mod hits;

mod named;
mod sentences;
mod weigh;

use super::budget::rank::{CEILING, IGNORED, rank_of, score_of};
use super::budget::{GAP_BYTES, Ladder};
use super::syntax::definition::in_key;
use super::weights::weights;
use hits::Hits;
use std::ops::Range;
use std::rc::Rc;
use vocabulary::Counts;
use weigh::{mean, weigh};

pub use piece::{Joint, Mode, Part, Role, UNBROKEN};
pub use sentences::Sentences;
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
    /// For each byte of the pieces of a specific focus, the reader's own choice gets this many,
    reader_bytes_per_focus_byte: f32 = 0.15,
    /// or this many for any other focus,
    reader_bytes_per_weak_focus_byte: f32 = 0.9,
    /// or this many where the focus comes second.
    reader_bytes_per_secondary_focus_byte: f32 = 4.0,
    /// That doubles for a piece of only so many times the mean weight, which an unrelated focus would give it too.
    by_chance: f32 = 1.5,
    /// The top of a text gets so many bytes before the words of a long request get any.
    head_start: f32 = 800.0,
    /// Unless the focus is specific, a piece is doubted as much at so many times the weight of the best piece that there is no room for.
    stands_out: f32 = 2.0,
}

/// A short focus is about a text that has this much of its terms. One about something else shares a few with any text.
const MIN_SHARE_FOUND: f32 = 0.38;

/// How far the reader's own choice is ahead of the pieces: by so many bytes, and so many for each of theirs.
struct Lead {
    bytes: f32,
    per_byte: f32,
}

/// A piece that the focus touches.
struct Queued {
    piece: Range<usize>,
    /// Its size, with that of all pieces that weigh more.
    bytes: usize,
    /// The weight that chance could give it, over its own.
    doubt: f32,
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

    /// Counts the terms of some `json` that a reader would drop before it is a candidate. Returns whether it has a name
    /// of the focus, or a term that is still so rare that everything with it could cross.
    pub fn notices(&mut self, json: &str) -> bool {
        let mut terms = Vec::new();
        self.counts.find(json, &mut terms);
        let is_rare = |&term: &u32| (self.counts.count(term) as usize) < self.limit / GAP_BYTES;
        let is_name = |string| self.counts.vocabulary.names.get(in_key(string)).is_some();
        terms.iter().any(is_rare) || (!terms.is_empty() && json.split('"').any(is_name))
    }

    /// Raises the ranks of `parts`, the last of which ends the text so far. Returns whether the focus is specific to
    /// this text: most of it is about what the text has, or it is short and names something in it.
    #[inline(never)]
    pub fn raise(&mut self, parts: &mut [Part], mode: Mode) -> bool {
        self.hits = self.hits.of(parts, &mut self.counts);
        let Some(last) = parts.last().filter(|_| !self.hits.is_empty()) else { return false };
        let places = (last.offset + last.bytes() as u64) as f32 / self.weights.common_bytes.max(1.0);
        let of_terms = Vec::from_iter((0..self.counts.len()).map(|term| self.counts.weight_among(term, places)));
        let pieces = piece::split(parts, mode, self.limit, &self.weights);
        let weights = weigh(parts, &pieces, &self.hits, of_terms, mode, &self.weights);

        let names = &self.counts.vocabulary.names;
        let named = if mode == Mode::FocusIsSecondary { Vec::new() } else { named::find(parts, &self.hits, names) };
        let names_something = named.iter().any(|found| !found.name.is_plain);
        let is_specific = names.is_short && (names_something || self.counts.share_found() >= MIN_SHARE_FOUND);
        let lead = self.lead_of_reader(mode, is_specific);
        let queue = self.queue_of(parts, &pieces, &weights, is_specific);
        self.merge(parts, &queue, lead);
        named::raise(parts, named, self.limit, is_specific);
        is_specific
    }

    fn lead_of_reader(&self, mode: Mode, is_specific: bool) -> Lead {
        let weights = &self.weights;
        let per_byte = match mode {
            Mode::FocusIsSecondary => weights.reader_bytes_per_secondary_focus_byte,
            _ if is_specific => weights.reader_bytes_per_focus_byte,
            _ => weights.reader_bytes_per_weak_focus_byte,
        };
        let has_head_start = mode == Mode::Passages && !self.counts.vocabulary.names.is_short;
        Lead { bytes: if has_head_start { weights.head_start } else { 0.0 }, per_byte }
    }

    /// The `pieces` that have any weight, from the one that has most.
    fn queue_of(&self, parts: &[Part], pieces: &[Range<usize>], weights: &[f32], is_specific: bool) -> Vec<Queued> {
        let mut touched = Vec::from_iter(weights.iter().copied().zip(pieces).filter(|(weight, _)| *weight > 0.0));
        touched.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let mut bytes = 0;
        let with_bytes = touched.into_iter().map(|(weight, piece)| {
            bytes += parts[piece.clone()].iter().map(Part::bytes).sum::<usize>().min(self.limit / 3) + GAP_BYTES;
            (weight, piece.clone(), bytes)
        });
        let touched = Vec::from_iter(with_bytes);

        // If more pieces are touched than there is room for, a weak focus has chosen only those that stand out.
        let first_without_room = touched.iter().find(|(_, _, bytes)| *bytes > self.limit).filter(|_| !is_specific);
        let of_the_rest = first_without_room.map_or(0.0, |(weight, _, _)| self.weights.stands_out * weight);
        let by_chance = of_the_rest.max(self.weights.by_chance * mean(weights));
        let queued =
            touched.into_iter().map(|(weight, piece, bytes)| Queued { piece, bytes, doubt: by_chance / weight });
        queued.collect()
    }

    /// Gives each piece of the `queue` its rank.
    fn merge(&self, parts: &mut [Part], queue: &[Queued], lead: Lead) {
        let first = parts.iter().filter(|part| part.role.comes_first && *part.rank != IGNORED).map(|part| *part.rank);
        let ceiling = first.fold(rank_of(CEILING), u16::min);
        let own = parts.iter().filter(|part| (IGNORED + 1..ceiling).contains(part.rank));
        let mut own = Ladder::new(own.map(|part| (*part.rank, part.bytes())));
        let mut rank = rank_of(score_of(ceiling) * self.isolated * self.isolated);
        for Queued { piece, bytes, doubt } in queue {
            let own_bytes = lead.bytes + *bytes as f32 * lead.per_byte * (1.0 + doubt * doubt * doubt * doubt);
            let Some(own_rank) = own.rank_after(own_bytes) else { return };
            rank = own_rank.min(rank.saturating_sub(2));
            // The first line ranks highest, by as much as its gap costs, so that selection starts at the top.
            let first = rank_of(score_of(rank + 2) / self.isolated);
            for (part, at) in parts[piece.clone()].iter_mut().zip(0..) {
                *part.rank = (*part.rank).max(if at == 0 { first } else { rank });
            }
        }
    }
}
