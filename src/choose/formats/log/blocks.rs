//! The blocks of one source. A line starts a block or joins the open one, whatever other sources write in between.

use super::Weights;
use super::kind::Kind;
use super::place::{Block, Place};
use super::trace::Trace;
use crate::choose::formats::by_line::{Named, Seen};
use crate::choose::formats::markdown::syntax::is_heading;
use crate::choose::render::Line;
use crate::choose::syntax::path::is_evident_path;
use crate::choose::words::scan::Reading;
use crate::choose::words::signals::Signal;
use crate::choose::words::signature::{signature, wording};
use crate::choose::words::tally::Tally;
use crate::text::hash::hash;

/// After so many lines that look alike, a further one is routine.
const ROUTINE_AFTER: usize = 8;

/// What a line is to the block that is open.
#[derive(Clone, Copy)]
enum Relation {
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
    /// The offset of its first line.
    head: u64,
    /// The offset and the `copies` of the failed test that it is in.
    test: Option<(u64, u16)>,
    /// Lines that are indented further than this are part of it.
    indent: u8,
    /// The bytes so far of its other lines, of its own frames, of the frames of libraries and of its values.
    bytes: [u32; 4],
    loose: u8,
}

/// A line that the next could be indented under.
#[derive(Clone, Copy)]
struct Indented {
    indent: u8,
    /// Its offset, if it can be a parent.
    parent: Option<u64>,
    is_pass: bool,
}

#[derive(Default)]
pub struct SourceBlocks {
    /// Whether the last line was not blank.
    follows_text: bool,
    /// Whether it was part of an excerpt of code.
    follows_code: bool,
    open: Option<OpenBlock>,
    /// From the outermost.
    indents: Vec<Indented>,
    /// The offset of the command or heading that the next line is under, and of the step within that.
    section: Option<u64>,
    step: Option<u64>,
    trace: Trace,
    /// The offset and the indentation of the ignored line that the last one was under.
    ignored: Option<(u64, u8)>,
    /// Whether the last line that was not blank reported a failure, and whether it was logged as one.
    follows_failure: bool,
    follows_logged: bool,
    /// A bit for each of the last lines, which is set if it looked like many others.
    were_alike: u8,
}

/// Whether a line starts with a plus or a minus, after any number.
fn is_change(reading: &Reading) -> bool {
    let text = reading.text.trim_start_matches(|digit: char| digit.is_ascii_digit()).trim_ascii_start();
    text.len() < reading.body.len() && (text.starts_with("+ ") || text.starts_with("- "))
}

impl SourceBlocks {
    /// Finds the place of the next `line`, as far as its own source shows that, and sets its parent.
    pub fn place(&mut self, line: &mut Line, seen: &Seen, tally: &mut Tally, weights: &Weights) -> Place {
        let reading = &seen.reading;
        let named = seen.named;
        let own_kind = match () {
            _ if is_heading(reading, !self.follows_text) => Kind::Heading,
            // An excerpt of code may show a change to it.
            _ if self.follows_code && is_change(reading) => Kind::Code,
            _ => Kind::of(reading),
        };
        self.follows_code = own_kind == Kind::Code;
        self.follows_text = !reading.text.is_empty();
        let mut kind = if named == Named::Match { Kind::Match } else { own_kind };
        let mut place = Place { kind, signals: reading.signals, indent: reading.indent, ..Default::default() };
        if kind == Kind::Blank {
            self.join_block(line, &mut place, true, weights);
            place.is_ignored = self.ignored.is_some() || named == Named::Ignore;
            return place;
        }

        place.continues_trace = self.trace.read(own_kind, reading.text, reading.indent);
        let signature = signature(reading.text, weights.signature_words);
        let alike = usize::from(tally.add(signature));
        place.is_new = alike == 1;
        let is_odd = place.is_new && self.were_alike.count_ones() as usize >= weights.odd_after;
        self.were_alike = self.were_alike << 1 | u8::from(alike > ROUTINE_AFTER || kind == Kind::Pass);
        place.is_routine = kind == Kind::Pass || (alike > ROUTINE_AFTER && matches!(kind, Kind::Text | Kind::Step));

        while self.indents.pop_if(|above| above.indent >= reading.indent).is_some() {}
        if kind == Kind::FailedTest && self.indents.last().is_some_and(|above| above.is_pass) {
            // What stands under a passing line is something that it logged.
            kind = Kind::Logged;
            place.kind = kind;
        }
        match self.relation(kind, reading, is_odd) {
            Relation::Head(block_kind) => {
                place.block = Block { kind: block_kind, signature, ..Default::default() };
                self.start_block(line, &mut place, reading, tally, weights);
            }
            Relation::Inside(member_kind) => {
                place.kind = member_kind;
                self.join_block(line, &mut place, true, weights);
            }
            Relation::Loose => self.join_block(line, &mut place, false, weights),
            Relation::Outside => self.open = None,
        }
        if place.kind == Kind::Logged && !place.is_head {
            place.copies = tally.add(wording(reading.text)) - 1;
        } else if place.block.kind.is_failure() && !place.is_head {
            place.is_copy = tally.add(hash(0, reading.text.as_bytes())) > 1;
        }

        let is_path = || is_evident_path(reading.text.trim_ascii_end().trim_end_matches(':'));
        let as_parent = (line.held_bytes() <= weights.max_parent_bytes || is_path()).then_some(line.offset);
        let parent = as_parent.filter(|_| kind != Kind::Pass && !place.kind.is_detail());
        self.indents.push(Indented { indent: reading.indent, parent, is_pass: kind == Kind::Pass });
        match kind {
            _ if own_kind == Kind::Heading => (self.section, self.step) = (Some(line.offset), None),
            Kind::Command => (self.section, self.step) = (as_parent, None),
            Kind::Step if place.kind == Kind::Step => self.step = as_parent,
            Kind::Pass | Kind::FailedTest | Kind::BadExit => self.step = None,
            _ => {}
        }
        self.follows_failure = kind.is_failure();
        self.follows_logged = reading.signals.has(Signal::Logged);
        place.is_ignored = self.ignores(line, &place, named);
        place
    }

    /// Notes that the last line came once more.
    pub fn repeat(&mut self) {
        self.were_alike = self.were_alike << 1 | 1;
    }

    /// The offset of each line that a line which has not come yet could be under.
    pub fn open_parents(&self) -> impl Iterator<Item = u64> {
        let blocks = self.open.iter().flat_map(|open| [Some(open.head), open.test.map(|(start, _)| start)]);
        let others = [self.section, self.step];
        self.indents.iter().map(|above| above.parent).chain(blocks).chain(others).flatten()
    }

    /// Whether the `line` that has just been placed is ignored, for its own sake or that of a line that it is under.
    fn ignores(&mut self, line: &Line, place: &Place, named: Named) -> bool {
        let is_under = |&(start, indent): &(u64, u8)| {
            let test = self.open.and_then(|open| open.test).map(|(test, _)| test).filter(|&test| test < line.offset);
            let above = [line.parent, test, self.section, self.step];
            place.indent > indent || above.into_iter().flatten().any(|above| (start..line.offset).contains(&above))
        };
        self.ignored =
            self.ignored.filter(is_under).or((named == Named::Ignore).then_some((line.offset, place.indent)));
        self.ignored.is_some() && named != Named::Match
    }

    /// What a line of this `kind` is to the block that is open.
    fn relation(&self, kind: Kind, reading: &Reading, is_odd: bool) -> Relation {
        let has = |signal| reading.signals.has(signal);
        let Some(open) = &self.open else {
            return if kind.starts_block() {
                Relation::Head(kind)
            } else if is_odd && kind.may_be_odd() {
                Relation::Head(Kind::Odd)
            } else {
                Relation::Outside
            };
        };
        let is_failure = open.block.kind.is_failure() || open.block.kind == Kind::Match;
        let is_in_test = open.test.is_some();
        let is_indented = reading.indent > open.indent || open.block.kind == Kind::Heading;
        // Many other lines start with a dash or a plus too, so outside a test they count only right after the block.
        let is_report = (has(Signal::Value) || has(Signal::Detail)) && (open.loose == 0 || is_in_test);
        let is_inside =
            is_indented || is_report || has(Signal::Frame) || matches!(kind, Kind::LibraryFrame | Kind::Code);
        let is_summing_up = matches!(open.block.kind, Kind::Totals | Kind::BadExit);
        let frame = if has(Signal::Library) { Kind::LibraryFrame } else { Kind::Frame };
        match kind {
            // A logger or a test runner marks every line of one message. Only the first of them starts a block.
            Kind::Logged if is_failure && self.follows_failure && !is_summing_up => Relation::Inside(kind),
            Kind::Error | Kind::Exception
                if is_failure && self.follows_logged && has(Signal::Logged) && !is_summing_up =>
            {
                Relation::Inside(Kind::Logged)
            }
            Kind::Error if is_in_test && self.follows_failure && open.block.kind == kind => {
                Relation::Inside(Kind::Logged)
            }
            Kind::Exception if is_in_test && has(Signal::Location) => Relation::Inside(frame),
            // A step has begun since the failed test, so this is about that step.
            Kind::Finding if open.block.kind == Kind::FailedTest && self.step.is_some() => Relation::Head(kind),
            Kind::Finding if is_failure && (is_inside || is_in_test) => Relation::Inside(frame),
            Kind::Trouble if is_inside && open.block.kind != Kind::Odd => {
                Relation::Inside(if has(Signal::Value) { Kind::Value } else { kind })
            }
            Kind::Trouble if is_failure => Relation::Loose,
            Kind::Warning if is_failure && is_inside => Relation::Inside(kind),
            _ if kind.starts_block() => Relation::Head(kind),
            Kind::Command | Kind::GoodExit => Relation::Outside,
            Kind::Pass => {
                if is_indented {
                    Relation::Loose
                } else {
                    Relation::Outside
                }
            }
            Kind::Step if is_inside && is_failure => Relation::Inside(Kind::Detail),
            _ if is_inside => Relation::Inside(kind),
            _ if is_odd && !is_failure && kind.may_be_odd() => Relation::Head(Kind::Odd),
            _ => Relation::Loose,
        }
    }

    /// Starts the block of `place`, and counts it among those that are like it.
    #[inline(never)]
    fn start_block(
        &mut self,
        line: &mut Line,
        place: &mut Place,
        reading: &Reading,
        tally: &mut Tally,
        weights: &Weights,
    ) {
        let kind = place.block.kind;
        let outer = self.open.filter(|open| open.block.kind.is_failure() && kind.is_failure() && !kind.is_verdict());
        let outer_test = outer.and_then(|outer| outer.test);
        let is_in_test = kind == Kind::FailedTest || outer_test.is_some();

        // What a failed test reports is counted apart from what the others have logged.
        let mut count = |hash: u64| tally.add(hash ^ u64::from(is_in_test)) - 1;
        let copies = if kind == Kind::Heading { 0 } else { count(wording(reading.text)) };
        let alike = match kind {
            // Such a line is little more than a name, so it is only like its duplicates.
            Kind::FailedTest | Kind::Heading => copies,
            _ => count(!signature(reading.text, weights.block_words)),
        };
        let alike = alike.max(outer_test.map_or(0, |(_, test_copies)| test_copies));
        let block = Block { is_in_test, alike, copies, ..place.block };

        let indented_under = self.indents.last().and_then(|above| above.parent);
        line.parent = match kind {
            Kind::Heading | Kind::Totals | Kind::BadExit => None,
            _ => outer_test.map(|(start, _)| start).or(indented_under).or(self.step).or(self.section),
        };
        let test = if kind == Kind::FailedTest { Some((line.offset, copies)) } else { outer_test };
        // A failure inside a block, such as the message under a test's name, does not narrow the block.
        let indent = outer.map_or(place.indent, |outer| outer.indent.min(place.indent));
        self.open = Some(OpenBlock { block, head: line.offset, test, indent, bytes: [0; 4], loose: 0 });
        place.block = block;
        place.is_head = true;
    }

    /// Adds a line to the open block, if there is one. Too many that are not `inside` it end it.
    fn join_block(&mut self, line: &mut Line, place: &mut Place, is_inside: bool, weights: &Weights) {
        let Some(open) = &mut self.open else { return };
        if place.kind != Kind::Blank {
            open.loose = if is_inside { 0 } else { open.loose + 1 };
        }
        if usize::from(open.loose) > weights.max_loose {
            return self.open = None;
        }
        let bytes = &mut open.bytes[match place.kind {
            Kind::Frame => 1,
            Kind::LibraryFrame => 2,
            Kind::Value => 3,
            _ => 0,
        }];
        place.block = open.block;
        place.loose = open.loose;
        place.bytes_ahead = *bytes;
        *bytes = bytes.saturating_add(line.held_bytes().min(1024) as u32);
        line.parent = (open.loose == 0).then_some(open.head);
    }
}
