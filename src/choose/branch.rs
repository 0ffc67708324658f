//! The blocks of one source. A line starts a block or joins the open one, whatever other sources write in between.

use super::kind::Kind;
use super::line::Line;
use super::outline::{Genre, Outline, Part};
use super::place::{Block, Place};
use super::scan::Reading;
use super::shape::{shape, shape_and_words, wording};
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

/// Which of the caller's terms a line has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wish {
    Neither,
    Match,
    Ignore,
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
    /// The bytes so far of its other lines, of its own frames, of the frames of libraries and of its values.
    bytes: [u32; 4],
    loose: u8,
}

/// A line that the next could be indented under.
#[derive(Clone, Copy)]
struct Indented {
    indent: u8,
    /// Its `start`, if it can be a parent.
    parent: Option<u64>,
    is_pass: bool,
}

#[derive(Default)]
pub struct Branch {
    outline: Outline,
    open: Option<OpenBlock>,
    /// From the outermost.
    indents: Vec<Indented>,
    /// The `start` of the command, heading or file that the next line is under, and of the step within that.
    section: Option<u64>,
    step: Option<u64>,
    /// The `start` and the indentation of the ignored line that the last one was under.
    ignored: Option<(u64, u8)>,
    /// Whether the last line that was not blank reported a failure, and whether it was logged as one.
    follows_failure: bool,
    follows_logged: bool,
    /// A bit for each of the last lines, which is set if it looked like many others.
    were_alike: u8,
}

impl Branch {
    /// Finds the place of the next `line`, as far as its own source shows that, and sets its parent.
    pub fn place(
        &mut self,
        line: &mut Line,
        reading: &Reading,
        wish: Wish,
        tally: &mut Tally,
        genre: &mut Genre,
    ) -> Place {
        let (shape, plain_words) = shape_and_words(reading.text, SHAPE_WORDS);
        let (part, parent_in_outline) = self.outline.read(line, reading, plain_words, genre);
        if !self.outline.is_in_file() && self.open.take_if(|open| open.block.kind == Kind::File).is_some() {
            self.section = None;
        }
        let mut kind = if wish == Wish::Match { Kind::Match } else { Kind::of(reading, part) };
        let mut place = Place { kind, part, indent: reading.indent, ..Default::default() };
        if kind == Kind::Blank {
            self.join_block(line, &mut place, true);
            place.is_ignored = self.ignored.is_some() || wish == Wish::Ignore;
            return place;
        }

        let seen = tally.add(shape);
        place.is_new = seen == 1;
        let is_odd = place.is_new && self.were_alike.count_ones() >= ODD_AFTER;
        self.were_alike = self.were_alike << 1 | u8::from(seen > ROUTINE || kind == Kind::Pass);
        place.is_routine = kind == Kind::Pass || (seen > ROUTINE && matches!(kind, Kind::Text | Kind::Step));

        while self.indents.pop_if(|above| above.indent >= reading.indent).is_some() {}
        if kind == Kind::FailedTest && self.indents.last().is_some_and(|above| above.is_pass) {
            // What stands under a passing line is something that it logged.
            (kind, place.kind, place.is_survived) = (Kind::Logged, Kind::Logged, true);
        }
        match self.role(kind, reading, is_odd) {
            Role::Head(block_kind) => self.start_block(
                line,
                &mut place,
                Block { kind: block_kind, shape, ..Default::default() },
                reading,
                tally,
            ),
            Role::Inside(member_kind) => {
                place.kind = member_kind;
                self.join_block(line, &mut place, true);
            }
            Role::Loose => self.join_block(line, &mut place, false),
            Role::Outside => self.open = None,
        }
        line.parent = parent_in_outline.or(line.parent);
        if place.kind == Kind::Logged && !place.is_head {
            place.copies = tally.add(wording(reading.text)) - 1;
        } else if place.block.kind.is_failure() && !place.is_head {
            place.is_copy = tally.add(crc32fast::hash(reading.text.as_bytes())) > 1;
        }

        let as_parent = (line.held_bytes() <= MAX_PARENT_BYTES).then_some(line.start);
        let parent = as_parent.filter(|_| kind != Kind::Pass && !place.kind.is_detail());
        self.indents.push(Indented { indent: reading.indent, parent, is_pass: kind == Kind::Pass });
        match kind {
            _ if matches!(part, Part::Heading(_) | Part::File) => (self.section, self.step) = (Some(line.start), None),
            Kind::Command => (self.section, self.step) = (as_parent, None),
            Kind::Step if place.kind == Kind::Step => self.step = as_parent,
            Kind::Pass | Kind::FailedTest | Kind::BadExit => self.step = None,
            _ => {}
        }
        (self.follows_failure, self.follows_logged) = (kind.is_failure(), reading.signals.has(Signal::Logged));
        place.is_ignored = self.ignores(line, &place, wish);
        place
    }

    /// Notes that the last line came once more.
    pub fn repeat(&mut self) {
        self.were_alike = self.were_alike << 1 | 1;
    }

    /// The `start` of each line that a line which has not come yet could be under.
    pub fn open_parents(&self) -> impl Iterator<Item = u64> {
        let blocks = self.open.iter().flat_map(|open| [Some(open.head), open.test.map(|(start, _)| start)]);
        let others = [self.section, self.step].into_iter().chain(self.outline.open_parents());
        self.indents.iter().map(|above| above.parent).chain(blocks).chain(others).flatten()
    }

    /// Whether the `line` that has just been placed is ignored, for its own sake or that of a line that it is under.
    fn ignores(&mut self, line: &Line, place: &Place, wish: Wish) -> bool {
        let is_under = |&(start, indent): &(u64, u8)| {
            let test = self.open.and_then(|open| open.test).map(|(test, _)| test).filter(|&test| test < line.start);
            let above = [line.parent, test, self.section, self.step];
            place.indent > indent || above.into_iter().flatten().any(|above| (start..line.start).contains(&above))
        };
        self.ignored = self.ignored.filter(is_under).or((wish == Wish::Ignore).then_some((line.start, place.indent)));
        self.ignored.is_some() && wish != Wish::Match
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
        let is_summing_up = matches!(open.block.kind, Kind::Totals | Kind::BadExit);
        let frame = if has(Signal::Library) { Kind::LibraryFrame } else { Kind::Frame };
        match kind {
            // A logger or a test runner marks every line of one message. Only the first of them starts a block.
            Kind::Logged if is_failure && self.follows_failure && !is_summing_up => Role::Inside(kind),
            Kind::Error | Kind::Exception
                if is_failure && self.follows_logged && has(Signal::Logged) && !is_summing_up =>
            {
                Role::Inside(Kind::Logged)
            }
            Kind::Error if is_in_test && self.follows_failure && open.block.kind == kind => Role::Inside(Kind::Logged),
            Kind::Exception if is_in_test && has(Signal::Location) => Role::Inside(frame),
            // The next test has begun, and this is its message.
            Kind::Finding if open.block.kind == Kind::FailedTest && self.step.is_some() => Role::Head(kind),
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

    /// Starts a `block`, and counts it among those that are like it.
    #[inline(never)]
    fn start_block(&mut self, line: &mut Line, place: &mut Place, block: Block, reading: &Reading, tally: &mut Tally) {
        let kind = block.kind;
        let outer = self.open.filter(|open| open.block.kind.is_failure() && kind.is_failure() && !kind.is_verdict());
        let outer_test = outer.and_then(|outer| outer.test);
        let is_in_test = kind == Kind::FailedTest || outer_test.is_some();

        // What a failed test reports is counted apart from what the others have logged.
        let mut count = |hash: u32| tally.add(hash ^ u32::from(is_in_test)) - 1;
        let copies = if matches!(kind, Kind::Heading | Kind::File) { 0 } else { count(wording(reading.text)) };
        let alike = match kind {
            // Such a line has little but a name, so only its copies are like it.
            Kind::FailedTest | Kind::Heading | Kind::File => copies,
            _ => count(!shape(reading.text, KIND_WORDS)),
        };
        let alike = alike.max(outer_test.map_or(0, |(_, test_copies)| test_copies));
        let block = Block { is_in_test, alike, copies, ..block };

        let indented_under = self.indents.last().and_then(|above| above.parent);
        line.parent = match kind {
            Kind::Heading | Kind::File | Kind::Totals | Kind::BadExit => None,
            _ => outer_test.map(|(start, _)| start).or(indented_under).or(self.step).or(self.section),
        };
        let test = if kind == Kind::FailedTest { Some((line.start, copies)) } else { outer_test };
        // A failure inside a block, such as the message under a test's name, does not narrow the block.
        let indent = outer.map_or(place.indent, |outer| outer.indent.min(place.indent));
        self.open = Some(OpenBlock { block, head: line.start, test, indent, bytes: [0; 4], loose: 0 });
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
            Kind::Value => 3,
            _ => 0,
        }];
        (place.block, place.loose, place.bytes_ahead) = (open.block, open.loose, *bytes);
        *bytes = bytes.saturating_add(line.held_bytes().min(1024) as u32);
        line.parent = (open.loose == 0).then_some(open.head);
    }
}
