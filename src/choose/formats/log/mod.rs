//! Reads a log. Each line gets a place in a tree of commands and blocks, and a score from that place.

mod weights;

mod kind;

mod place;

mod blocks;

mod tree;

mod score;

use super::by_line::{LineFormat, Seen};
use crate::choose::focus::{Mode, Role};
use crate::choose::render::Line;
use crate::choose::syntax::place::is_pointer;
use place::{Entry, Place};
use std::num::NonZero;
use tree::Tree;

pub use weights::Weights;

pub struct Log(Tree);

impl Log {
    pub fn new(weights: Weights) -> Self {
        Self(Tree::new(weights))
    }
}

impl LineFormat for Log {
    type Note = Place;
    const READS_SIGNALS: bool = true;

    const MODE: Mode = Mode::FocusIsSecondary;

    fn role(place: &Place) -> Role {
        let comes_first = place.is_in_failure() && !place.is_copy && place.block.copies == 0;
        Role { comes_first, ..Role::alone(!place.is_in_failure()) }
    }

    fn place(&mut self, line: &mut Line, seen: &Seen, above: &mut Vec<Entry>) -> Place {
        let place = self.0.place(line, seen, above);
        // A finding is of no use without its place.
        if let Some(finding) = above.last_mut().filter(|above| above.note.is_head && is_pointer(seen.reading.body)) {
            finding.candidate.companion = NonZero::new(line.offset);
        }
        line.at.is_counted = place.starts_failure();
        place
    }

    fn repeat(&mut self, place: &Place) {
        self.0.repeat(place);
    }

    fn open_parents(&self) -> Vec<u64> {
        self.0.open_parents()
    }

    fn score(&mut self, entries: &mut [Entry], has_succeeded: bool) {
        self.0.has_succeeded = has_succeeded;
        score::rank(entries, &self.0);
    }
}
