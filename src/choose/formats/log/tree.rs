//! Puts each line in its place in a tree: sources hold commands, those hold blocks, and a block holds its lines and any
//! further blocks. `score.rs` decides what each place is worth.

use super::Weights;
use super::blocks::SourceBlocks;
use super::kind::Kind;
use super::place::{Block, Entry, Outcome, Place};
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
    failures: u32,
    /// How many lines have said something new of a failed test.
    messages: u32,
}

/// A source that is being followed.
#[derive(Default)]
struct Followed {
    name: String,
    blocks: SourceBlocks,
    /// The offset of its last line, and how many of its lines were not blank.
    last_offset: u64,
    line_count: u32,
    /// How many failures had come before its open block.
    failures_above: u32,
}

fn count_if(count: &mut u32, is_so: bool) {
    *count = count.saturating_add(is_so.into());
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
        let mut place = source.blocks.place(line, seen, &mut self.tally, &self.weights);
        source.last_offset = line.offset;
        source.line_count = source.line_count.wrapping_add((place.kind != Kind::Blank).into());
        place.source = self.current as u8;
        place.nth_line = source.line_count;
        place.outcome = self.outcome;

        if place.is_head && !place.is_ignored {
            source.failures_above = self.failures;
        }
        place.block.failures_above = source.failures_above;
        place.messages_above = self.messages;
        if place.is_head && !place.is_ignored {
            self.count_block(&place.block);
        }
        count_if(&mut self.messages, place.is_message(&self.weights));
        self.judge(line, &mut place, above);
        place
    }

    fn count_block(&mut self, block: &Block) {
        let is_part_of_test = block.is_in_test && block.kind != Kind::FailedTest;
        let is_new_failure = block.kind.is_failure() && block.alike == 0 && !is_part_of_test;
        count_if(&mut self.failures, is_new_failure);
        count_if(&mut self.failed_blocks, block.kind.is_failure());
        count_if(&mut self.failed_tests, block.kind == Kind::FailedTest && block.copies == 0);
        count_if(&mut self.troubles, block.kind == Kind::Trouble);
        count_if(&mut self.odd_blocks, block.kind == Kind::Odd);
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
            self.sources[self.current].blocks.repeat();
        }
    }

    /// The offset of each line that a line which has not come yet could be under.
    pub fn open_parents(&self) -> Vec<u64> {
        self.sources.iter().flat_map(|source| source.blocks.open_parents()).collect()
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

    /// Applies what the start or the end of a command says about the lines that it wrote.
    fn judge(&mut self, line: &Line, place: &mut Place, above: &mut [Entry]) {
        match place.kind {
            Kind::Command => {
                self.unjudged = line.offset;
                self.failures = 0;
                self.outcome = Outcome::Unknown;
                place.outcome = Outcome::Unknown;
            }
            Kind::GoodExit | Kind::BadExit if !place.is_ignored => {
                let is_bad = place.kind == Kind::BadExit;
                place.outcome = if is_bad { Outcome::Failed } else { Outcome::Succeeded };
                let of_command = above.iter_mut().rev().take_while(|entry| entry.candidate.offset >= self.unjudged);
                of_command.for_each(|entry| entry.note.outcome = place.outcome);
                self.outcome = if is_bad { Outcome::Failed } else { Outcome::Unknown };
                self.has_bad_exit |= is_bad;
                self.unjudged = line.offset + 1;
            }
            _ => {}
        }
    }
}
