//! Reads a log. Each line gets a place in a tree of commands and blocks, and a score from that place.

mod weights;

mod kind;

mod place;

mod trace;

mod blocks;

mod tree;

mod score;

mod vote;

use super::by_line::{ByLine, LineFormat, Seen};
use super::headers::Allowed;
use super::outline::Share;
use super::{Definition, Format};
use crate::choose::focus::{Mode, Role};
use crate::choose::render::Line;
use crate::choose::syntax::place::is_pointer;
use kind::Kind;
use place::{Entry, Place};
use std::num::NonZero;
use tree::Tree;

pub use vote::{is_of_run, reports_failure};
pub use weights::Weights;

pub const LOG: Definition = Definition {
    format: Log::FORMAT,
    vote: vote::vote,
    reader: |context| ByLine::boxed(Log(Tree::new(context.weights.log)), context),
};

pub struct Log(Tree);

impl LineFormat for Log {
    type Note = Place;

    const FORMAT: Format =
        Format { name: "log", ends_with_verdict: true, has_separate_lines: true, item: "finding", ..Format::TEXT };
    const READS_SIGNALS: bool = true;
    const HAS_MESSAGES: bool = true;
    const SKIPS_BINARY: bool = true;
    const OUTLINE: Share = Share::NONE;
    const MODE: Mode = Mode::FocusIsSecondary;

    fn headers(&self, place: &Place) -> Allowed {
        match place.kind {
            Kind::Text | Kind::Step => Allowed::TitlesAndSeries,
            Kind::Command => Allowed::EndOfAll,
            _ => Allowed::Titles,
        }
    }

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
        line.at.counted = place.counted();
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
