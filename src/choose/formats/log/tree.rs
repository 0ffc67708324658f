//! Puts each line in its place in a tree: sources hold commands, those hold blocks, and a block holds its lines and any
//! further blocks. `score.rs` decides what each place is worth.

use super::Weights;
use super::branch::Branch;
use super::kind::Kind;
use super::place::{Entry, Outcome, Place};
use crate::choose::formats::by_line::Seen;
use crate::choose::render::Line;
use crate::choose::words::tally::Tally;

/// The most sources that are followed at once. The one that has been silent for longest makes way for a new one.
pub const MAX_SOURCES: usize = 32;

/// What is known of the output so far.
#[derive(Default)]
pub struct Tree {
    pub tally: Tally,
    pub weights: Weights,
    has_bad_exit: bool,
    /// Whether the process is known to have exited with 0, so that it survived whatever it reported.
    pub has_succeeded: bool,
    /// How many blocks are of each of these kinds. The more there are, the less each says.
    pub troubles: u32,
    pub odd_blocks: u32,
    pub failed_blocks: u32,
    pub failed_tests: u32,
    sources: Vec<Followed>,
    /// The index of the source of the last line.
    current: usize,
    /// The offset of the first line whose command has not exited yet.
    unjudged: u64,
    /// The outcome of new lines. A tool may explain itself after it has said that it failed.
    outcome: Outcome,
    /// How many different failures this command has reported.
    failures: u16,
    /// How many lines have said something new of a failed test.
    messages: u8,
}

/// A source that is being followed.
#[derive(Default)]
struct Followed {
    name: String,
    branch: Branch,
    /// The offset of its last line, and how many of its lines were not blank.
    last_offset: u64,
    line_count: u32,
    /// The offset of its first error since the last verdict of a test. If the next is a pass, that error did no harm.
    failure_awaiting_verdict: Option<u64>,
    /// How many failures had come before its open block.
    failures_above: u16,
}

impl Tree {
    pub fn new(weights: Weights) -> Self {
        Self { weights, ..Default::default() }
    }

    /// Finds the place of the next `line`, and sets its parent. It may settle something about the entries `above` it.
    #[inline(never)]
    pub fn place(&mut self, line: &mut Line, seen: &Seen, above: &mut [Entry]) -> Place {
        self.turn_to(seen.source);
        let source = &mut self.sources[self.current];
        let mut place = source.branch.place(line, seen, &mut self.tally, &self.weights);
        (source.last_offset, source.line_count) =
            (line.offset, source.line_count.wrapping_add((place.kind != Kind::Blank).into()));
        (place.source, place.nth_line, place.outcome) = (self.current as u8, source.line_count, self.outcome);

        let block = place.block;
        if place.is_head && !place.is_ignored {
            source.failures_above = self.failures;
            let is_part_of_test = block.is_in_test && block.kind != Kind::FailedTest;
            self.failures =
                self.failures.saturating_add((block.kind.is_failure() && block.alike == 0 && !is_part_of_test).into());
            self.failed_blocks = self.failed_blocks.saturating_add(block.kind.is_failure().into());
            self.failed_tests =
                self.failed_tests.saturating_add((block.kind == Kind::FailedTest && block.copies == 0).into());
            self.troubles = self.troubles.saturating_add((block.kind == Kind::Trouble).into());
            self.odd_blocks = self.odd_blocks.saturating_add((block.kind == Kind::Odd).into());
            if block.kind.is_failure() && !block.is_in_test {
                source.failure_awaiting_verdict.get_or_insert(line.offset);
            }
        }
        (place.block.failures_above, place.messages_above) = (source.failures_above, self.messages);
        self.messages = self.messages.saturating_add(place.is_message(&self.weights).into());
        self.judge(line, &mut place, above);
        place
    }

    /// Whether the run seems to have failed.
    pub fn has_failed(&self) -> bool {
        self.failed_blocks > 0 && !self.has_succeeded
    }

    /// Whether it also said so with a bad exit.
    pub fn has_exited_badly(&self) -> bool {
        self.has_bad_exit && !self.has_succeeded
    }

    /// Notes that the last line, which is at `place`, came once more.
    pub fn repeat(&mut self, place: &Place) {
        if place.kind != Kind::Blank {
            self.sources[self.current].branch.repeat();
        }
    }

    /// The offset of each line that a line which has not come yet could be under.
    pub fn open_parents(&self) -> Vec<u64> {
        self.sources.iter().flat_map(|source| source.branch.open_parents()).collect()
    }

    /// Makes the source of this `name` the current one.
    fn turn_to(&mut self, name: &str) {
        let is_it = |source: &Followed| source.name.len() == name.len() && (name.is_empty() || source.name == name);
        if self.sources.get(self.current).is_some_and(is_it) {
            return;
        }
        self.current = self.sources.iter().position(is_it).unwrap_or_else(|| {
            if self.sources.len() < MAX_SOURCES {
                self.sources.push(Followed { name: name.into(), ..Default::default() });
                return self.sources.len() - 1;
            }
            let index = (0..MAX_SOURCES).min_by_key(|&index| self.sources[index].last_offset).unwrap_or(0);
            // A line is skipped, so that its lines do not seem to follow those of the source that it replaces.
            self.sources[index] = Followed {
                name: name.into(),
                line_count: self.sources[index].line_count.wrapping_add(1),
                ..Default::default()
            };
            index
        });
    }

    /// Applies what the end of a test or of a command says about the lines that it wrote.
    fn judge(&mut self, line: &Line, place: &mut Place, above: &mut [Entry]) {
        let failure_awaiting_verdict = &mut self.sources[self.current].failure_awaiting_verdict;
        let from_last = above.iter_mut().rev();
        let since = |start: u64| {
            from_last.take_while(move |entry| entry.candidate.offset >= start).map(|entry| &mut entry.note)
        };
        match place.kind {
            Kind::Pass => {
                let logged = failure_awaiting_verdict.take().map(since).into_iter().flatten();
                logged.filter(|other| other.source == place.source).for_each(|other| other.is_survived = true);
            }
            Kind::FailedTest => *failure_awaiting_verdict = None,
            Kind::Command => {
                (self.unjudged, self.failures, *failure_awaiting_verdict) = (line.offset, 0, None);
                (place.outcome, self.outcome) = (Outcome::Unknown, Outcome::Unknown);
            }
            Kind::GoodExit | Kind::BadExit if !place.is_ignored => {
                let is_bad = place.kind == Kind::BadExit;
                place.outcome = if is_bad { Outcome::Failed } else { Outcome::Succeeded };
                since(self.unjudged).for_each(|other| other.outcome = place.outcome);
                self.outcome = if is_bad { Outcome::Failed } else { Outcome::Unknown };
                (self.has_bad_exit, self.unjudged, *failure_awaiting_verdict) =
                    (self.has_bad_exit || is_bad, line.offset + 1, None);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::choose::formats::by_line::Term;
    use crate::choose::words::scan::read;

    /// The entries of `text`, in which each line's offset is its index. A source ends in `|`, and "flaky" is ignored.
    fn entries(text: &str) -> Vec<Entry> {
        let (mut tree, mut entries) = (Tree::new(Weights::DEFAULT), Vec::new());
        for (text, offset) in text.lines().zip(0..) {
            let (source, body) = text.split_once('|').unwrap_or(("", text));
            let term = if body.contains("flaky") { Term::Ignore } else { Term::Neither };
            let mut candidate = Line { offset, text: body.to_string().into(), ..Default::default() };
            let note = tree.place(&mut candidate, &Seen { source, reading: read(body), term }, &mut entries);
            entries.push(Entry { candidate, note });
        }
        entries
    }

    #[test]
    fn a_frame_is_under_its_message_and_that_under_its_test_and_its_command() {
        let entries = entries(
            "$ npm test\nFAIL kiln.js\n  ● fires\n    TypeError: no gas\n      at fire (kiln.js:1:1)\nPASS oven.js",
        );
        assert_eq!(
            Vec::from_iter(entries.iter().map(|entry| entry.candidate.parent)),
            [None, Some(0), Some(1), Some(2), Some(3), None]
        );
        let blocks = Vec::from_iter(entries.iter().map(|entry| (entry.note.block.kind, entry.note.block.is_in_test)));
        assert_eq!(blocks[3..], [(Kind::Exception, true), (Kind::Exception, true), (Kind::Text, false)]);
    }

    #[test]
    fn a_pass_or_an_exit_judges_the_lines_above_it() {
        let entries = entries("$ a\nError: one\n✓ retries\nexit code 0\n$ b\nError: two\nexit code 1\n$ c");
        let judged = [1, 5, 7].map(|at| (entries[at].note.is_survived, entries[at].note.outcome));
        assert_eq!(judged, [(true, Outcome::Succeeded), (false, Outcome::Failed), (false, Outcome::Unknown)]);
    }

    #[test]
    fn a_block_follows_its_own_source() {
        let entries = entries("web|TypeError: no gas\ndb|error: busy\nweb|  at fire (kiln.js:1:1)\ndb|  retrying");
        assert_eq!(Vec::from_iter(entries.iter().map(|entry| entry.candidate.parent)), [None, None, Some(0), Some(1)]);
    }

    #[test]
    fn what_is_under_an_ignored_line_is_ignored_too() {
        let entries =
            entries("____ flaky ____\nself = Kiln()\nE   no gas\n____ fires ____\nE   cold\n$ flaky\nerror: a\n$ make");
        let ignored =
            Vec::from_iter(entries.iter().filter(|entry| entry.note.is_ignored).map(|entry| entry.candidate.offset));
        assert_eq!(ignored, [0, 1, 2, 5, 6]);
    }
}
