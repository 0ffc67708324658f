//! Puts each line in its place in a tree: sources hold commands, those hold blocks, and a block holds its lines and any
//! further blocks. Nothing here is a weight. `value.rs` decides what each place is worth.

use super::branch::{Branch, Wish};
use super::kind::Kind;
use super::line::Line;
use super::outline::{Genre, Part};
use super::place::{Node, Outcome, Place, index_of};
use super::scan::Reading;
use super::tally::Tally;
use std::num::NonZero;

/// The most sources that are followed at once. The one that has been silent for longest makes way for a new one.
pub const MAX_SOURCES: usize = 32;

/// What is known of the output so far.
#[derive(Default)]
pub struct Tree {
    pub tally: Tally,
    pub genre: Genre,
    has_bad_exit: bool,
    /// Whether the process is known to have exited with 0, so that it survived whatever it reported.
    pub has_succeeded: bool,
    /// How many blocks are of these kinds. Where many are, none says much.
    pub troubles: u32,
    pub odd_blocks: u32,
    pub failed_blocks: u32,
    pub failed_tests: u32,
    sources: Vec<Followed>,
    /// The index of the source of the last line.
    current: usize,
    /// Where the lines start that the next exit will judge.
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
    /// The `start` of its last line, and how many with text it has had.
    last_start: u64,
    rows: u32,
    /// The `start` of its first failure that the next passing test would show to have done no harm.
    untested: Option<u64>,
    /// How many failures had come before its open block.
    failures_above: u16,
}

impl Tree {
    /// Finds the place of the next `line`, and sets its parent. It may settle something about the nodes `above` it.
    #[inline(never)]
    pub fn place(&mut self, line: &mut Line, source: &str, reading: &Reading, wish: Wish, above: &mut [Node]) -> Place {
        self.turn_to(source);
        let source = &mut self.sources[self.current];
        let mut place = source.branch.place(line, reading, wish, &mut self.tally, &mut self.genre);
        (source.last_start, source.rows) = (line.start, source.rows.wrapping_add((place.kind != Kind::Blank).into()));
        (place.source, place.row, place.outcome) = (self.current as u8, source.rows, self.outcome);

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
                source.untested.get_or_insert(line.start);
            }
        }
        (place.block.failures_above, place.messages_above) = (source.failures_above, self.messages);
        self.messages = self.messages.saturating_add(place.is_message().into());
        self.judge(line, &mut place, above);
        if let Some(opener) =
            line.parent.filter(|_| place.part == Part::Closer).and_then(|start| index_of(above, start))
        {
            above[opener].line.companion = NonZero::new(line.start);
        }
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

    /// The `start` of each line that a line which has not come yet could be under.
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
            let index = (0..MAX_SOURCES).min_by_key(|&index| self.sources[index].last_start).unwrap_or(0);
            // A row is skipped, so that its lines do not seem to follow those of the source that it replaces.
            self.sources[index] =
                Followed { name: name.into(), rows: self.sources[index].rows.wrapping_add(1), ..Default::default() };
            index
        });
    }

    /// Applies what the end of a test or of a command says about the lines that it wrote.
    fn judge(&mut self, line: &Line, place: &mut Place, above: &mut [Node]) {
        let untested = &mut self.sources[self.current].untested;
        let from_last = above.iter_mut().rev();
        let since = |start: u64| from_last.take_while(move |node| node.line.start >= start).map(|node| &mut node.place);
        match place.kind {
            Kind::Pass => {
                let logged = untested.take().map(since).into_iter().flatten();
                logged.filter(|other| other.source == place.source).for_each(|other| other.is_survived = true);
            }
            Kind::FailedTest => *untested = None,
            Kind::Command => {
                (self.unjudged, self.failures, *untested) = (line.start, 0, None);
                (place.outcome, self.outcome) = (Outcome::Unknown, Outcome::Unknown);
            }
            Kind::GoodExit | Kind::BadExit if !place.is_ignored => {
                let is_bad = place.kind == Kind::BadExit;
                place.outcome = if is_bad { Outcome::Failed } else { Outcome::Succeeded };
                since(self.unjudged).for_each(|other| other.outcome = place.outcome);
                self.outcome = if is_bad { Outcome::Failed } else { Outcome::Unknown };
                (self.has_bad_exit, self.unjudged, *untested) = (self.has_bad_exit || is_bad, line.start + 1, None);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::scan::read;
    use super::*;

    /// The nodes of `text`, in which each line starts at its index. A source ends in `|`, and "flaky" is ignored.
    fn nodes(text: &str) -> Vec<Node> {
        let (mut tree, mut nodes) = (Tree::default(), Vec::new());
        for (text, start) in text.lines().zip(0..) {
            let (source, body) = text.split_once('|').unwrap_or(("", text));
            let wish = if body.contains("flaky") { Wish::Ignore } else { Wish::Neither };
            let mut line = Line { start, text: body.to_string().into(), ..Default::default() };
            let place = tree.place(&mut line, source, &read(body), wish, &mut nodes);
            nodes.push(Node { line, place });
        }
        nodes
    }

    #[test]
    fn a_frame_is_under_its_message_and_that_under_its_test_and_its_command() {
        let nodes = nodes(
            "$ npm test\nFAIL kiln.js\n  ● fires\n    TypeError: no gas\n      at fire (kiln.js:1:1)\nPASS oven.js",
        );
        assert_eq!(
            Vec::from_iter(nodes.iter().map(|node| node.line.parent)),
            [None, Some(0), Some(1), Some(2), Some(3), None]
        );
        let blocks = Vec::from_iter(nodes.iter().map(|node| (node.place.block.kind, node.place.block.is_in_test)));
        assert_eq!(blocks[3..], [(Kind::Exception, true), (Kind::Exception, true), (Kind::Text, false)]);
    }

    #[test]
    fn a_pass_or_an_exit_judges_the_lines_above_it() {
        let nodes = nodes("$ a\nError: one\n✓ retries\nexit code 0\n$ b\nError: two\nexit code 1\n$ c");
        let judged = [1, 5, 7].map(|at| (nodes[at].place.is_survived, nodes[at].place.outcome));
        assert_eq!(judged, [(true, Outcome::Succeeded), (false, Outcome::Failed), (false, Outcome::Unknown)]);
    }

    #[test]
    fn a_block_follows_its_own_source() {
        let nodes = nodes("web|TypeError: no gas\ndb|error: busy\nweb|  at fire (kiln.js:1:1)\ndb|  retrying");
        assert_eq!(Vec::from_iter(nodes.iter().map(|node| node.line.parent)), [None, None, Some(0), Some(1)]);
    }

    #[test]
    fn what_is_under_an_ignored_line_is_ignored_too() {
        let nodes =
            nodes("____ flaky ____\nself = Kiln()\nE   no gas\n____ fires ____\nE   cold\n$ flaky\nerror: a\n$ make");
        let ignored = Vec::from_iter(nodes.iter().filter(|node| node.place.is_ignored).map(|node| node.line.start));
        assert_eq!(ignored, [0, 1, 2, 5, 6]);
    }
}
