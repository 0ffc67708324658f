//! Puts each line in its place in a tree: commands hold steps, those hold blocks, and a block holds its lines and any
//! further blocks. Nothing here is a weight. `value.rs` decides what each place is worth.

use super::kind::Kind;
use super::line::Line;
use super::outline::{Outline, Part};
use super::scan::Reading;
use super::shape::{shape, wording};
use super::signals::Signal;
use super::tally::Tally;

/// After so many lines that look alike, a further one is routine.
const ROUTINE: u16 = 8;

/// A line of a new shape is odd if so many of the eight before it looked like many others.
const ODD_AFTER: u32 = 6;

/// Lines look alike if so many of their first plain words are the same. Fewer make two failures of one kind.
const SHAPE_WORDS: usize = 10;
const KIND_WORDS: usize = 5;

/// A block ends after so many lines in a row that do not look like part of it.
const MAX_LOOSE: u8 = 7;

/// A longer line is too costly to cross only because another is under it.
const MAX_PARENT_BYTES: usize = 200;

/// A line, and its place.
#[derive(Clone)]
pub struct Node {
    pub line: Line,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub kind: Kind,
    /// The block that it starts or is in. A line that is in none has a block of the kind `Text`.
    pub block: Block,
    pub is_head: bool,
    /// The bytes of its block above it. Frames are counted apart from other lines, and those of libraries apart again.
    pub bytes_ahead: u32,
    /// How many lines in a row, up to this one, do not look like part of its block.
    pub loose: u8,
    /// Whether the very same text has been in a block before.
    pub is_copy: bool,
    /// Whether it passed, or is one of many that look alike.
    pub is_routine: bool,
    pub indent: u8,
    /// How many lines that are not blank have come, with it.
    pub row: u32,
    /// Whether the next test to end after it passed.
    pub is_survived: bool,
    pub outcome: Outcome,
}

impl Place {
    /// Whether it is surely part of the report of a failure that the run did not survive.
    pub fn is_in_failure(&self) -> bool {
        self.block.kind.is_failure() && self.loose == 0 && !self.is_survived
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Block {
    pub kind: Kind,
    /// Whether it is the report of a failed test, or a part of one.
    pub is_in_test: bool,
    /// The shape of its first line.
    pub shape: u32,
    /// How many blocks above it have the same shape, and how many the same wording too.
    pub alike: u16,
    pub copies: u16,
    /// How many different failures its command had reported before it.
    pub failures_above: u16,
}

/// How the command ended that wrote a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    #[default]
    Unknown,
    Succeeded,
    Failed,
}

/// What a line is to the block that is open.
#[derive(Clone, Copy)]
enum Role {
    /// It starts a block of this kind.
    Head(Kind),
    /// It is part of the block, as a line of this kind.
    Inside(Kind),
    /// It does not look like part of the block, which may still go on after it.
    Loose,
    Outside,
}

/// The block whose lines are still coming.
#[derive(Clone, Copy)]
struct OpenBlock {
    block: Block,
    /// The `start` of its first line.
    head: u64,
    /// The `start` and the `copies` of the failed test that it is in.
    test: Option<(u64, u16)>,
    /// Lines that are indented further than this are part of it.
    indent: u8,
    /// The bytes so far of its other lines, of its own frames and of the frames of libraries.
    bytes: [u32; 3],
    loose: u8,
}

/// What is known of the output so far.
#[derive(Default)]
pub struct Tree {
    pub tally: Tally,
    pub has_failure: bool,
    pub has_bad_exit: bool,
    /// How many blocks are of these kinds. Where many are, none says much.
    pub troubles: u32,
    pub odd_blocks: u32,
    outline: Outline,
    open: Option<OpenBlock>,
    /// The indentation and the `start` of each line that the next could be indented under, from the outermost.
    indents: Vec<(u8, Option<u64>)>,
    /// The `start` of the command, heading or file that the next line is under, and of the step within that.
    section: Option<u64>,
    step: Option<u64>,
    /// Where the lines start that the next exit will judge, and those that the next passing test will.
    unjudged: u64,
    untested: Option<u64>,
    /// How many different failures this command has reported.
    failures: u16,
    /// The outcome of new lines. A tool may explain itself after it has said that it failed.
    outcome: Outcome,
    /// Whether the last line that was not blank reported a failure.
    follows_failure: bool,
    /// A bit for each of the last lines, which is set if it looked like many others.
    were_alike: u8,
    rows: u32,
}

impl Tree {
    /// Finds the place of the next `line`, and sets its parent. It may settle something about the nodes `above` it.
    pub fn place(&mut self, line: &mut Line, reading: &Reading, is_match: bool, above: &mut [Node]) -> Place {
        let part = self.outline.part(reading);
        let kind = if is_match { Kind::Match } else { Kind::of(reading, part) };
        self.rows = self.rows.wrapping_add((kind != Kind::Blank).into());
        let mut place =
            Place { kind, indent: reading.indent, row: self.rows, outcome: self.outcome, ..Default::default() };
        if kind == Kind::Blank {
            self.join_block(line, &mut place, true);
            return place;
        }

        let shape = shape(reading.text, SHAPE_WORDS);
        let seen = self.tally.add(shape);
        let is_odd = seen == 1 && self.were_alike.count_ones() >= ODD_AFTER;
        self.were_alike = self.were_alike << 1 | u8::from(seen > ROUTINE || kind == Kind::Pass);
        place.is_routine = kind == Kind::Pass || (seen > ROUTINE && matches!(kind, Kind::Text | Kind::Step));

        while self.indents.pop_if(|(indent, _)| *indent >= reading.indent).is_some() {}
        let role = self.role(kind, reading, is_odd);
        match role {
            Role::Head(block_kind) => self.start_block(line, &mut place, block_kind, shape, reading),
            Role::Inside(member_kind) => {
                place.kind = member_kind;
                self.join_block(line, &mut place, true);
            }
            Role::Loose => self.join_block(line, &mut place, false),
            Role::Outside => self.open = None,
        }
        if place.block.kind.is_failure() && !place.is_head {
            place.is_copy = self.tally.add(crc32fast::hash(reading.text.as_bytes())) > 1;
        }

        let as_parent = (line.held_bytes() <= MAX_PARENT_BYTES).then_some(line.start);
        self.indents.push((reading.indent, as_parent.filter(|_| kind != Kind::Pass && !place.kind.is_detail())));
        match kind {
            _ if matches!(part, Part::Heading | Part::File) => (self.section, self.step) = (Some(line.start), None),
            Kind::Command => (self.section, self.step) = (as_parent, None),
            Kind::Step if place.kind == Kind::Step => self.step = as_parent,
            Kind::Pass | Kind::FailedTest | Kind::BadExit => self.step = None,
            _ => {}
        }
        self.judge(line, &mut place, above);
        self.follows_failure = kind.is_failure();
        place
    }

    /// What a line of this `kind` is to the block that is open.
    fn role(&self, kind: Kind, reading: &Reading, is_odd: bool) -> Role {
        let has = |signal| reading.signals.has(signal);
        let Some(open) = &self.open else {
            return if kind.starts_block() {
                Role::Head(kind)
            } else if is_odd && kind.may_be_odd() {
                Role::Head(Kind::Odd)
            } else {
                Role::Outside
            };
        };
        let (is_failure, is_in_test) =
            (open.block.kind.is_failure() || open.block.kind == Kind::Match, open.test.is_some());
        let is_indented = reading.indent > open.indent || matches!(open.block.kind, Kind::Heading | Kind::File);
        // A dash or a plus starts many other lines too, so it cannot bring back a block that has been interrupted.
        let is_report = (has(Signal::Value) || has(Signal::Detail)) && (open.loose == 0 || is_in_test);
        let is_inside =
            is_indented || is_report || has(Signal::Frame) || matches!(kind, Kind::LibraryFrame | Kind::Code);
        let frame = if has(Signal::Library) { Kind::LibraryFrame } else { Kind::Frame };
        match kind {
            // A logger or a test runner marks every line of one message. Only the first of them starts a block.
            Kind::Logged if is_failure && self.follows_failure => Role::Inside(kind),
            Kind::Error if is_in_test && self.follows_failure && open.block.kind == kind => Role::Inside(Kind::Logged),
            Kind::Exception if is_in_test && has(Signal::Location) => Role::Inside(frame),
            Kind::Finding if is_failure && (is_inside || is_in_test) => Role::Inside(frame),
            Kind::Trouble if is_inside && open.block.kind != Kind::Odd => {
                Role::Inside(if has(Signal::Value) { Kind::Value } else { kind })
            }
            Kind::Trouble if is_failure => Role::Loose,
            Kind::Warning if is_failure && is_inside => Role::Inside(kind),
            _ if kind.starts_block() => Role::Head(kind),
            Kind::Command | Kind::GoodExit => Role::Outside,
            Kind::Pass => {
                if is_indented {
                    Role::Loose
                } else {
                    Role::Outside
                }
            }
            Kind::Step if is_inside && is_failure => Role::Inside(Kind::Detail),
            _ if is_inside => Role::Inside(kind),
            _ if is_odd && !is_failure && kind.may_be_odd() => Role::Head(Kind::Odd),
            _ => Role::Loose,
        }
    }

    /// Notes that the last line came once more.
    pub fn repeat(&mut self, place: &Place) {
        if place.kind != Kind::Blank {
            self.were_alike = self.were_alike << 1 | 1;
        }
    }

    /// The `start` of each line that a line which has not come yet could be under.
    pub fn open_parents(&self) -> Vec<u64> {
        let blocks = self.open.iter().flat_map(|open| [Some(open.head), open.test.map(|(start, _)| start)]);
        self.indents.iter().map(|&(_, start)| start).chain(blocks).chain([self.section, self.step]).flatten().collect()
    }

    /// Starts a block of this `kind` with a line of this `shape`, and counts it among those that are like it.
    fn start_block(&mut self, line: &mut Line, place: &mut Place, kind: Kind, shape: u32, reading: &Reading) {
        let outer = self.open.filter(|open| open.block.kind.is_failure() && kind.is_failure());
        let outer_test = outer.and_then(|outer| outer.test).filter(|_| !kind.is_verdict());
        let is_in_test = kind == Kind::FailedTest || outer_test.is_some();

        // What a failed test reports is counted apart from what the others have logged.
        let mut count = |hash: u32| self.tally.add(hash ^ u32::from(is_in_test)) - 1;
        let copies = if matches!(kind, Kind::Heading | Kind::File) { 0 } else { count(wording(reading.text)) };
        let alike = match kind {
            // Such a line has little but a name, so only its copies are like it.
            Kind::FailedTest | Kind::Heading | Kind::File => copies,
            _ => count(!self::shape(reading.text, KIND_WORDS)),
        };
        let alike = alike.max(outer_test.map_or(0, |(_, test_copies)| test_copies));
        let block = Block { kind, is_in_test, shape, alike, copies, failures_above: self.failures };
        self.failures = self.failures.saturating_add((kind.is_failure() && alike == 0 && outer_test.is_none()).into());
        self.has_failure |= kind.is_failure();
        self.troubles = self.troubles.saturating_add((kind == Kind::Trouble).into());
        self.odd_blocks = self.odd_blocks.saturating_add((kind == Kind::Odd).into());
        if kind.is_failure() && !is_in_test {
            self.untested.get_or_insert(line.start);
        }

        let indented_under = self.indents.last().and_then(|&(_, start)| start);
        line.parent = match kind {
            Kind::Heading | Kind::File | Kind::Totals | Kind::BadExit => None,
            _ => outer_test.map(|(start, _)| start).or(indented_under).or(self.step).or(self.section),
        };
        let test = if kind == Kind::FailedTest { Some((line.start, copies)) } else { outer_test };
        // A failure inside a block, such as the message under a test's name, does not narrow the block.
        let indent = outer.filter(|_| !kind.is_verdict()).map_or(place.indent, |outer| outer.indent.min(place.indent));
        self.open = Some(OpenBlock { block, head: line.start, test, indent, bytes: [0; 3], loose: 0 });
        (place.block, place.is_head) = (block, true);
    }

    /// Adds a line to the open block, if there is one. Too many that are not `inside` it end it.
    fn join_block(&mut self, line: &mut Line, place: &mut Place, is_inside: bool) {
        let Some(open) = &mut self.open else { return };
        if place.kind != Kind::Blank {
            open.loose = if is_inside { 0 } else { open.loose + 1 };
        }
        if open.loose > MAX_LOOSE {
            return self.open = None;
        }
        let bytes = &mut open.bytes[match place.kind {
            Kind::Frame => 1,
            Kind::LibraryFrame => 2,
            _ => 0,
        }];
        (place.block, place.loose, place.bytes_ahead) = (open.block, open.loose, *bytes);
        *bytes = bytes.saturating_add(line.held_bytes().min(1024) as u32);
        line.parent = (open.loose == 0).then_some(open.head);
    }

    /// Applies what the end of a test or of a command says about the lines that it wrote.
    fn judge(&mut self, line: &Line, place: &mut Place, above: &mut [Node]) {
        let mut since = |start: u64, note: &dyn Fn(&mut Place)| {
            above.iter_mut().rev().take_while(|node| node.line.start >= start).for_each(|node| note(&mut node.place));
        };
        match place.kind {
            Kind::Pass => {
                self.untested.take().into_iter().for_each(|start| since(start, &|place| place.is_survived = true))
            }
            Kind::FailedTest => self.untested = None,
            Kind::Command => {
                (self.unjudged, self.failures, self.untested) = (line.start, 0, None);
                (place.outcome, self.outcome) = (Outcome::Unknown, Outcome::Unknown);
            }
            Kind::GoodExit | Kind::BadExit => {
                let outcome = if place.kind == Kind::GoodExit { Outcome::Succeeded } else { Outcome::Failed };
                since(self.unjudged, &|place| place.outcome = outcome);
                self.has_bad_exit |= outcome != Outcome::Succeeded;
                self.outcome = if outcome == Outcome::Succeeded { Outcome::Unknown } else { outcome };
                (place.outcome, self.unjudged, self.untested) = (outcome, line.start + 1, None);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::scan::read;
    use super::*;

    /// The nodes of `text`, in which each line starts at its index.
    fn nodes(text: &str) -> Vec<Node> {
        let (mut tree, mut nodes) = (Tree::default(), Vec::new());
        for (body, start) in text.lines().zip(0..) {
            let mut line = Line { start, text: body.to_string().into(), ..Default::default() };
            let place = tree.place(&mut line, &read(body), false, &mut nodes);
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
}
