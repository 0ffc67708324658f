//! Turns the place of each line into a score, by the weights.

use super::Weights;
use super::kind::Kind;
use super::place::{Block, Entry, Outcome, Place};
use super::tree::{MAX_SOURCES, Tree};
use crate::choose::budget::rank::{IGNORED, LAST, LOWEST, MATCH, fade, fade_to, rank_of};
use crate::choose::render::Line;
use std::ops::Range;

/// A smaller score is not carried further, since tiny numbers are slow to multiply.
const NEGLIGIBLE: f32 = 0.001;

/// The score that a block passes on to the lines above it, which led to it.
#[derive(Clone, Copy, Default)]
struct LeadIn {
    score: f32,
    /// The last line that it has reached, counted within its source, and whether that names a failed test.
    nth_line: u32,
    is_test: bool,
}

/// A bad exit. The lines above it get a score from it.
#[derive(Clone, Copy)]
struct Exit {
    offset: u64,
    novelty: f32,
}

/// Sets the rank of each of `entries`, the last of which ends the text so far.
#[inline(never)]
pub fn rank(entries: &mut [Entry], tree: &Tree) {
    let weights = &tree.weights;
    let text_end = entries.last().map_or(0, |entry| entry.candidate.end());
    // A run that exited badly ends with its last failure. What follows that is cleanup.
    let last_in_failure =
        tree.has_exited_badly().then(|| entries.iter().rfind(|entry| entry.note.is_in_failure())).flatten();
    let run_end = last_in_failure.map_or(text_end, |entry| entry.candidate.end());
    let last_failure = if tree.has_succeeded { 0..0 } else { last_failure(entries) };
    let scorer = Scorer { tree, weights, run_end, last_failure };

    let (mut exit, mut lead_ins, mut last_lines) =
        (Exit { offset: text_end, novelty: 0.0 }, [LeadIn::default(); MAX_SOURCES], 0);
    let mut sums_up = [Some(Kind::Totals), Some(Kind::BadExit)];
    for Entry { candidate: line, note: place } in entries.iter_mut().rev() {
        if place.is_ignored {
            line.rank = IGNORED;
            continue;
        }
        let to_exit = exit.offset.saturating_sub(line.end()) as f32;
        let of_block = scorer.of_block(place, to_exit);
        let before_exit = weights.before_exit * exit.novelty * fade(to_exit, weights.before_exit_half);
        let lent = scorer.lend(&mut lead_ins[usize::from(place.source)], place, of_block);
        // An error that is logged again and again is not what led to the next failure.
        let nearby = scorer.near_an_end(line, place).max(before_exit.max(lent) * scorer.as_echo(place));
        let routine = if place.is_routine { weights.routine } else { 1.0 };
        let score = (of_block * scorer.part_of_block(place)).max(nearby * routine) * scorer.of_outcome(place.outcome);

        let is_cleanup = line.end() > scorer.run_end;
        let is_last = last_lines == 0
            || (last_lines < weights.last_lines && text_end - line.offset <= weights.last_bytes as u64 && !is_cleanup);
        let sums_up = sums_up.iter_mut().any(|kind| kind.take_if(|kind| *kind == place.kind).is_some());
        line.rank = rank_of(match place.kind {
            _ if is_last => LAST * (weights.last_lines - last_lines) as f32,
            Kind::Match => MATCH * scorer.novelty(&place.block),
            _ if sums_up && line.bytes() <= weights.last_bytes as u64 => weights.summing_up,
            kind if line.bytes() > weights.data_bytes as u64 && !kind.is_failure() => score / 100.0,
            _ => score,
        })
        .max(LOWEST);
        last_lines += usize::from(is_last && place.kind != Kind::Blank);
        if place.kind == Kind::BadExit && !tree.has_succeeded {
            exit = Exit { offset: line.offset, novelty: scorer.novelty(&place.block) };
        }
    }
}

/// The offsets of the last block that says what failed, and not only that something did.
fn last_failure(entries: &[Entry]) -> Range<u64> {
    let says_what_failed = |entry: &Entry| entry.note.is_in_failure() && !entry.note.block.kind.is_verdict();
    let Some(last) = entries.iter().rposition(says_what_failed) else { return 0..0 };
    let is_its_head = |entry: &&Entry| entry.note.is_head && entry.note.source == entries[last].note.source;
    let Some(head) = entries[..=last].iter().rfind(is_its_head) else { return 0..0 };
    head.candidate.offset..entries[last].candidate.end()
}

struct Scorer<'a> {
    tree: &'a Tree,
    weights: &'a Weights,
    /// The offset at which the run ends.
    run_end: u64,
    last_failure: Range<u64>,
}

impl Scorer<'_> {
    /// The score of the block of the line at `place`, which is so many bytes before the next bad exit or the end.
    fn of_block(&self, place: &Place, to_exit: f32) -> f32 {
        let Self { tree, weights, .. } = self;
        let block = &place.block;
        let of_kind = match block.kind {
            Kind::Text => return 0.0,
            _ if block.is_in_test => weights.failed_test,
            Kind::Logged | Kind::Totals => weights.logged,
            Kind::BadExit => weights.bad_exit,
            Kind::Finding => weights.finding,
            Kind::Trouble if tree.has_failed() => weights.trouble,
            // An answer in prose has many such words, and there they say nothing.
            Kind::Trouble => weights.trouble * self.rarity(tree.troubles) * self.rarity(tree.troubles),
            Kind::Warning => weights.warning,
            Kind::Heading => weights.heading,
            Kind::Odd if usize::from(tree.tally.count(block.signature)) > weights.max_odd_alike => 0.0,
            Kind::Odd => weights.odd * self.rarity(tree.odd_blocks),
            _ => 1.0,
        };
        let as_message = if place.is_message(weights) { self.as_message(place) } else { 0.0 };
        let score = of_kind * self.novelty(block).max(as_message);
        if !block.kind.is_failure() {
            return if tree.has_failed() { score } else { score * weights.without_failure };
        }
        if tree.has_succeeded && !block.is_in_test {
            // The run survived it. One such error is still worth seeing, but each of many says less than a warning.
            let share = fade(tree.failed_blocks as f32, weights.few_survived);
            return weights.trouble * share * weights.without_failure * self.novelty(block);
        }
        let order = fade_to(weights.later_floor, block.failures_above as f32, weights.later_half);
        score * (order + weights.near_exit * fade(to_exit, weights.end_half))
    }

    /// 1 for a `count` of blocks that is few. More share that between them.
    fn rarity(&self, count: u32) -> f32 {
        self.weights.few / (count as f32).max(self.weights.few).max(1.0)
    }

    /// One block of each signature comes first, then those with other names in them, and then copies.
    fn novelty(&self, block: &Block) -> f32 {
        let weights = self.weights;
        fade_to(weights.alike_floor, block.alike.into(), weights.alike_half)
            * fade_to(weights.copy_floor, block.copies.into(), weights.copy_half)
    }

    /// The multiplier for a new message at `place`. Where many tests fail, their names must not crowd it out.
    fn as_message(&self, place: &Place) -> f32 {
        let weights = self.weights;
        let lateness = fade(place.messages_above.min(255) as f32, weights.later_message_half);
        weights.message * (1.0 - self.rarity(self.tree.failed_tests)) * lateness
    }

    /// The multiplier for a logged error inside a block, which falls as its wording is repeated.
    fn as_echo(&self, place: &Place) -> f32 {
        fade_to(self.weights.copy_floor, place.copies.into(), self.weights.echo_half)
    }

    /// The part of its block's score that a line has.
    fn part_of_block(&self, place: &Place) -> f32 {
        let weights = self.weights;
        let of_kind = match place.kind {
            _ if place.is_head || place.block.kind == Kind::Text => return 1.0,
            Kind::Logged => weights.fact * self.as_echo(place),
            Kind::Trouble | Kind::Value | Kind::Frame => weights.fact,
            Kind::LibraryFrame | Kind::Code => weights.background,
            _ => weights.body,
        };
        let depth = match place.block.kind.is_failure() {
            true => fade_to(weights.deep_floor, place.bytes_ahead as f32, weights.deep_half),
            false => fade(place.bytes_ahead as f32, weights.shallow_half),
        };
        let part = (0..place.loose).fold(of_kind * depth, |part, _| part * weights.loose);
        let copy = if place.is_copy { weights.copied_line } else { 1.0 };
        part * copy * if place.is_routine && place.loose > 0 { weights.routine } else { 1.0 }
    }

    /// The score that `line` has by being near the end of the run, or near its start if nothing failed.
    fn near_an_end(&self, line: &Line, place: &Place) -> f32 {
        let weights = self.weights;
        let Some(mut distance) = self.run_end.checked_sub(line.end()) else { return 0.0 };
        if !self.tree.has_failed() {
            distance = distance.min(weights.start_distance as u64 * line.offset);
        }
        if self.last_failure.contains(&line.offset) && !place.is_copy {
            // A plain tail would keep all of this failure, so each of its lines scores as its last one does.
            return weights.last_failure * fade((self.run_end - self.last_failure.end) as f32, weights.end_half);
        }
        weights.end * fade(distance as f32, weights.end_half)
    }

    /// Moves `lead_in` up to the line at `place`, whose block has this score. Returns what it lends to that line.
    fn lend(&self, lead_in: &mut LeadIn, place: &Place, of_block: f32) -> f32 {
        let lent = match lead_in.nth_line.wrapping_sub(place.nth_line) {
            _ if place.kind == Kind::Pass => 0.0,
            0 => lead_in.score,
            // A finding just above the verdict of a failed test is that test's message.
            1 if lead_in.is_test && place.is_new && place.kind == Kind::Finding => {
                lead_in.score.max(self.weights.failed_test * self.as_message(place))
            }
            1 if lead_in.score > NEGLIGIBLE => lead_in.score * self.weights.lead_in_fade,
            _ => 0.0,
        };
        let has_lead_in = place.is_head && !matches!(place.kind, Kind::Heading | Kind::Warning);
        let most = self.weights.lead_in_most * self.weights.lead_in;
        let own = if has_lead_in { most.min(of_block * self.weights.lead_in) } else { 0.0 };
        *lead_in = LeadIn {
            score: if matches!(place.kind, Kind::Command | Kind::Pass) { 0.0 } else { lent.min(most).max(own) },
            nth_line: place.nth_line,
            is_test: place.kind == Kind::FailedTest,
        };
        lent
    }

    fn of_outcome(&self, outcome: Outcome) -> f32 {
        match outcome {
            Outcome::Unknown if self.tree.has_exited_badly() => self.weights.unjudged,
            Outcome::Succeeded if self.tree.has_failed() => self.weights.succeeded,
            _ => 1.0,
        }
    }
}
