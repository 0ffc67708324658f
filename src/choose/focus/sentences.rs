//! Finds the sentences that a focus is about, inside a line that is too long to show or to hold.

use super::vocabulary::{Counts, Vocabulary};
use crate::choose::lines::find::{Find, Search};
use crate::text::Side;
use crate::text::boundary::{CONTEXT, end_of_line};
use std::rc::Rc;

/// A shorter sentence is joined to the next, and a longer one is split. Minified code has statements for sentences.
const MIN_BYTES: usize = 48;
const MAX_BYTES: usize = 320;

/// Once so many sentences with terms are held, all but the best quarter go.
const MAX_HELD: usize = 128;

/// So many are found at most.
const MAX_FOUND: usize = 3;

/// A sentence must weigh this much, as a word does that one sentence in eight has, and half as much as the best.
const MIN_WEIGHT: f32 = 3.0;

struct Sentence {
    /// It has the sentence before it too, which is shown as far as there is room.
    find: Find,
    /// Each term of the focus in it, once.
    terms: Vec<u32>,
}

pub struct Sentences {
    counts: Counts,
    /// The text of the line that is in no sentence yet, and its offset.
    rest: String,
    offset: u64,
    /// How many sentences the line has had, and the last of them.
    count: u32,
    last: String,
    held: Vec<Sentence>,
}

/// The size of the first sentence of `text`.
fn sentence_len(text: &str) -> usize {
    let longest = end_of_line(text, Side::Head, MAX_BYTES);
    let ends_sentence = |&(at, sign): &(usize, &str)| {
        at >= MIN_BYTES && (!matches!(sign, "." | "!" | "?") || text[at + 1..].starts_with([' ', '\\']))
    };
    let end = longest.match_indices(['.', '!', '?', ';', '}', '。', '！', '？']).find(ends_sentence);
    let at_blank =
        || longest.rfind([' ', ',']).filter(|&at| at >= MIN_BYTES && longest.len() < text.len()).map(|at| at + 1);
    let len = end.map(|(at, sign)| at + sign.len()).or_else(at_blank).unwrap_or(longest.len());
    // One cluster can be longer than any sentence.
    if len == 0 { text.ceil_char_boundary(MAX_BYTES) } else { len }
}

impl Sentences {
    pub fn new(vocabulary: Rc<Vocabulary>, has_escapes: bool) -> Self {
        Self {
            counts: Counts::new(vocabulary, has_escapes),
            rest: String::new(),
            offset: 0,
            count: 0,
            last: String::new(),
            held: Vec::new(),
        }
    }

    /// Takes sentences off the rest of the line, until no more than so many `bytes` are left of it.
    fn take_until(&mut self, bytes: usize) {
        let rest = std::mem::take(&mut self.rest);
        let mut start = 0;
        while rest.len() - start > bytes {
            let end = start + sentence_len(&rest[start..rest.floor_char_boundary(start + MAX_BYTES + CONTEXT)]);
            self.take(&rest[start..end]);
            start = end;
        }
        self.rest = rest[start..].into();
    }

    fn take(&mut self, text: &str) {
        let mut terms = Vec::new();
        self.counts.find(text, &mut terms);
        terms.sort_unstable();
        terms.dedup();
        if !terms.is_empty() {
            let find = Find { offset: self.offset, before: self.last.clone(), term: text.into(), after: String::new() };
            self.held.push(Sentence { find, terms });
        }
        text.clone_into(&mut self.last);
        self.offset += text.len() as u64;
        self.count = self.count.saturating_add(1);
        if self.held.len() == MAX_HELD {
            self.held = self.by_weight().take(MAX_HELD / 4).map(|(_, sentence)| sentence).collect();
        }
    }

    /// Gives up the sentences that are held, from the one of most weight. A term counts by how rare it is in the line.
    fn by_weight(&mut self) -> impl Iterator<Item = (f32, Sentence)> + use<> {
        let weight_of = |sentence: &Sentence| {
            sentence.terms.iter().map(|&term| self.counts.weight_among(term, self.count as f32)).sum()
        };
        let mut weighed: Vec<(f32, _)> = self.held.drain(..).map(|sentence| (weight_of(&sentence), sentence)).collect();
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        weighed.into_iter()
    }
}

impl Search for Sentences {
    fn write(&mut self, text: &str) {
        self.rest.push_str(text);
        // A line is seldom long enough to be searched at all, so the work waits until there is much of it.
        if self.rest.len() > 16 * 1024 {
            self.take_until(MAX_BYTES + CONTEXT);
        }
    }

    fn finish(&mut self) -> Vec<Find> {
        self.take_until(0);
        let mut weighed = self.by_weight().peekable();
        let least = weighed.peek().map_or(0.0, |(best, _)| MIN_WEIGHT.max(best / 2.0));
        let found = weighed.take_while(|(weight, _)| *weight >= least).take(MAX_FOUND);
        let finds = found.map(|(_, sentence)| sentence.find);
        self.forget();
        finds.collect()
    }

    fn forget(&mut self) {
        if self.count > 0 {
            self.counts.clear();
        }
        self.rest.clear();
        self.held.clear();
        self.last.clear();
        self.offset = 0;
        self.count = 0;
    }
}
