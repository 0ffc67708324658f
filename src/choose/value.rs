//! Turns the place of each line into a value, by the weights. Only the four basic operations are used, so that every
//! platform chooses the same lines.

use super::blocks::{MAX_SOURCES, Tree};
use super::document;
use super::kind::Kind;
use super::line::Line;
use super::place::{Block, Node, Outcome, Place};
use super::weights::Weights;
use std::ops::Range;

/// These values are not weights but an order: the last lines, the caller's terms, the last totals and the last bad
/// exit, and then the files of a diff.
pub const LAST: f32 = 1e7;
pub const MATCH: f32 = 1e5;
const SUMMING_UP: f32 = 200.0;
const FILE: f32 = 100.0;

/// The rank of an ignored line, and the lowest of any other. The pool tells them apart.
pub const IGNORED: u16 = 0;
pub const LOWEST: u16 = 256;

/// The last lines are at most so many that are not blank, and so many bytes but for the very last.
const LAST_LINES: usize = 3;
const LAST_BYTES: u64 = 240;

/// A line of more bytes than this is taken for data, unless it reports a failure.
const DATA_BYTES: u64 = 4096;

/// Up to so many odd lines, or lines with a word of trouble, each keep their value. More share it. Failed tests are
/// many from this number too.
const FEW: f32 = 12.0;

/// If a run that succeeded logged so many errors, each has half the value of a word of trouble.
const FEW_SURVIVED: f32 = 4.0;

/// A line is no longer odd once more lines than this have had its shape.
const MAX_ODD_ALIKE: u16 = 2;

/// A smaller value is not carried further. Tiny numbers are slow to multiply.
const NEGLIGIBLE: f32 = 0.001;

/// A value in a form that sorts as it does, and can be stored. Neighbours differ by less than half a percent.
pub const fn rank_of(value: f32) -> u16 {
    (value.to_bits() >> 15) as u16
}

/// The lowest value that has this `rank`.
pub fn value_of(rank: u16) -> f32 {
    f32::from_bits(u32::from(rank) << 15)
}

/// 1 at a `distance` of zero, and a half at `half`. It falls ever more slowly.
pub fn fade(distance: f32, half: f32) -> f32 {
    half / (half + distance).max(f32::MIN_POSITIVE)
}

/// The same, but it falls only as far as `floor`.
pub fn fade_to(floor: f32, distance: f32, half: f32) -> f32 {
    floor + (1.0 - floor) * fade(distance, half)
}

/// 1 for a `count` that is few. More share that between them.
fn rarity(count: u32) -> f32 {
    FEW / (count as f32).max(FEW)
}

/// What a block lends to the lines above it, which led to it.
#[derive(Clone, Copy, Default)]
struct LeadIn {
    value: f32,
    /// The row of the last line that it reached, and whether that names a failed test.
    row: u32,
    is_test: bool,
}

/// A bad exit, which is what gives the lines above it their value.
#[derive(Clone, Copy)]
struct Exit {
    start: u64,
    novelty: f32,
}

/// Sets the rank of each of `nodes`, the last of which ends the text so far.
#[inline(never)]
pub fn rank(nodes: &mut [Node], tree: &Tree, weights: &Weights) {
    let text_end = nodes.last().map_or(0, |node| node.line.end());
    // A run that exited badly ends with its last failure. What follows that is cleanup.
    let last_in_failure =
        tree.has_exited_badly().then(|| nodes.iter().rfind(|node| node.place.is_in_failure())).flatten();
    let run_end = last_in_failure.map_or(text_end, |node| node.line.end());
    let last_failure = if tree.has_succeeded { 0..0 } else { last_failure(nodes) };
    let valuer = Valuer { tree, weights, run_end, last_failure };

    let (mut exit, mut lead_ins, mut last_lines) =
        (Exit { start: text_end, novelty: 0.0 }, [LeadIn::default(); MAX_SOURCES], 0);
    let mut sums_up = [Some(Kind::Totals), Some(Kind::BadExit)];
    for Node { line, place } in nodes.iter_mut().rev() {
        if place.is_ignored {
            line.rank = IGNORED;
            continue;
        }
        let to_exit = exit.start.saturating_sub(line.end()) as f32;
        let of_block = valuer.of_block(place, to_exit);
        let before_exit = weights.before_exit * exit.novelty * fade(to_exit, weights.before_exit_half);
        let lent = valuer.lend(&mut lead_ins[usize::from(place.source)], place, of_block);
        // A logged error that has been said before did not lead to what follows it, wherever it stands.
        let nearby = valuer.near_an_end(line, place).max(before_exit.max(lent) * valuer.as_echo(place));
        let routine = if place.is_routine { weights.routine } else { 1.0 };
        let value = (of_block * valuer.part_of_block(place)).max(nearby * routine) * valuer.of_outcome(place.outcome);

        let is_cleanup = line.end() > valuer.run_end;
        let is_last =
            last_lines == 0 || (last_lines < LAST_LINES && text_end - line.start <= LAST_BYTES && !is_cleanup);
        let sums_up = sums_up.iter_mut().any(|kind| kind.take_if(|kind| *kind == place.kind).is_some());
        line.rank = rank_of(match place.kind {
            _ if is_last => LAST * (LAST_LINES - last_lines) as f32,
            Kind::Match => MATCH * valuer.novelty(&place.block),
            _ if sums_up && line.bytes() <= LAST_BYTES => SUMMING_UP,
            Kind::File => FILE,
            kind if line.bytes() > DATA_BYTES && !kind.is_failure() => value / 100.0,
            _ => value,
        })
        .max(LOWEST);
        last_lines += usize::from(is_last && place.kind != Kind::Blank);
        if place.kind == Kind::BadExit && !tree.has_succeeded {
            exit = Exit { start: line.start, novelty: valuer.novelty(&place.block) };
        }
    }
    if tree.genre.is_document() {
        document::rank(nodes);
    }
}

/// The offsets of the last block that says what failed, and not only that something did.
fn last_failure(nodes: &[Node]) -> Range<u64> {
    let last = nodes.iter().rposition(|node| node.place.is_in_failure() && !node.place.block.kind.is_verdict());
    let head = last.and_then(|last| {
        nodes[..=last].iter().rfind(|node| node.place.is_head && node.place.source == nodes[last].place.source)
    });
    head.zip(last).map_or(0..0, |(head, last)| head.line.start..nodes[last].line.end())
}

struct Valuer<'a> {
    tree: &'a Tree,
    weights: &'a Weights,
    /// The offset at which the run ends.
    run_end: u64,
    last_failure: Range<u64>,
}

impl Valuer<'_> {
    /// What its block is worth to the line at `place`, so many bytes from the next bad exit or the end.
    fn of_block(&self, place: &Place, to_exit: f32) -> f32 {
        let (Self { tree, weights, .. }, block) = (self, &place.block);
        let of_kind = match block.kind {
            Kind::Text => return 0.0,
            _ if block.is_in_test => weights.failed_test,
            Kind::Logged | Kind::Totals => weights.logged,
            Kind::BadExit => weights.bad_exit,
            Kind::Finding => weights.finding,
            Kind::Trouble if tree.has_failed() => weights.trouble,
            // An answer in prose has many such words, and there they say nothing.
            Kind::Trouble => weights.trouble * rarity(tree.troubles) * rarity(tree.troubles),
            Kind::Warning => weights.warning,
            Kind::Heading => weights.heading,
            Kind::Odd if tree.tally.count(block.shape) > MAX_ODD_ALIKE => 0.0,
            Kind::Odd => weights.odd * rarity(tree.odd_blocks),
            _ => 1.0,
        };
        let value = of_kind * self.novelty(block).max(if place.is_message() { self.as_message(place) } else { 0.0 });
        if !block.kind.is_failure() {
            return if tree.has_failed() { value } else { value * weights.without_failure };
        }
        if tree.has_succeeded && !block.is_in_test {
            // The run survived it. One such error is still worth seeing, but each of many says less than a warning.
            let when_many = weights.warning * weights.survived;
            let when_few = weights.trouble * fade(tree.failed_blocks as f32, FEW_SURVIVED);
            return when_many.max(when_few) * weights.without_failure * self.novelty(block);
        }
        let order = fade_to(weights.later_floor, block.failures_above.into(), weights.later_half);
        let survival = if place.is_survived && !block.is_in_test { weights.survived } else { 1.0 };
        value * survival * (order + weights.near_exit * fade(to_exit, weights.end_half))
    }

    /// One block of each shape comes first, then those with other names in them, and then copies.
    fn novelty(&self, block: &Block) -> f32 {
        let weights = self.weights;
        fade_to(weights.alike_floor, block.alike.into(), weights.alike_half)
            * fade_to(weights.copy_floor, block.copies.into(), weights.copy_half)
    }

    /// What a new message at `place` is worth, in failed tests. Where many fail, their names must not crowd it out.
    fn as_message(&self, place: &Place) -> f32 {
        let weights = self.weights;
        let lateness = fade(place.messages_above.into(), weights.later_message_half);
        weights.message * (1.0 - rarity(self.tree.failed_tests)) * lateness
    }

    /// How much a line keeps if it is a logged error within a block, and one with its wording came before.
    fn as_echo(&self, place: &Place) -> f32 {
        fade_to(self.weights.copy_floor, place.copies.into(), self.weights.echo_half)
    }

    /// The part of its block's value that a line has.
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

    /// The value that `line` has by being near the end of the run, or near its start if nothing failed.
    fn near_an_end(&self, line: &Line, place: &Place) -> f32 {
        let weights = self.weights;
        let Some(mut distance) = self.run_end.checked_sub(line.end()) else { return 0.0 };
        if !self.tree.has_failed() {
            // As with `"ends"`, a quarter of the room goes to the start.
            distance = distance.min(3 * line.start);
        }
        if self.last_failure.contains(&line.start) && !place.is_copy {
            // However long it is, all but its copies is as near as its end. That is where the plain tail does well.
            return weights.last_failure * fade((self.run_end - self.last_failure.end) as f32, weights.end_half);
        }
        weights.end * fade(distance as f32, weights.end_half)
    }

    /// Moves `lead_in` up to the line at `place`, whose block has this value. Returns what it lends to that line.
    fn lend(&self, lead_in: &mut LeadIn, place: &Place, of_block: f32) -> f32 {
        let lent = match lead_in.row.wrapping_sub(place.row) {
            _ if place.kind == Kind::Pass => 0.0,
            0 => lead_in.value,
            // Some runners print the message of a test before its verdict.
            1 if lead_in.is_test && place.is_new && place.kind == Kind::Finding => {
                lead_in.value.max(self.weights.failed_test * self.as_message(place))
            }
            1 if lead_in.value > NEGLIGIBLE => lead_in.value * self.weights.lead_in_fade,
            _ => 0.0,
        };
        let has_lead_in = place.is_head && !matches!(place.kind, Kind::Heading | Kind::File | Kind::Warning);
        let most = self.weights.lead_in_most * self.weights.lead_in;
        let own = if has_lead_in { most.min(of_block * self.weights.lead_in) } else { 0.0 };
        *lead_in = LeadIn {
            value: if matches!(place.kind, Kind::Command | Kind::Pass) { 0.0 } else { lent.min(most).max(own) },
            row: place.row,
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The values of lines at these places, which are followed by a last one.
    fn values(places: &[Place]) -> Vec<f32> {
        let line = |at: usize| Line { start: 301 * at as u64, text: "x".repeat(300).into(), ..Default::default() };
        let all = places.iter().copied().chain([Place::default()]).enumerate();
        let mut nodes = Vec::from_iter(
            all.map(|(at, place)| Node { line: line(at), place: Place { row: 9 * at as u32, ..place } }),
        );
        let mut tree = Tree::default();
        tree.failed_blocks = 1;
        rank(&mut nodes, &tree, &Weights::DEFAULT);
        nodes[..places.len()].iter().map(|node| value_of(node.line.rank)).collect()
    }

    #[test]
    fn a_test_comes_before_its_facts_and_those_before_libraries_and_a_copy_of_it() {
        let block = Block { kind: Kind::FailedTest, is_in_test: true, ..Default::default() };
        let head = Place { kind: Kind::FailedTest, block, is_head: true, ..Default::default() };
        let member = |kind| Place { kind, is_head: false, ..head };
        let copy = Place { block: Block { alike: 9, copies: 9, ..block }, ..head };
        let values = values(&[head, member(Kind::Frame), member(Kind::LibraryFrame), copy, Place::default()]);
        assert!(values.is_sorted_by(|a, b| a > b), "{values:?}");
    }
}
