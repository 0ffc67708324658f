//! Gives each line a value as it arrives, from its own signals and from the lines around it.
//!
//! A failure is a block, not a line. So the value of a line that reports one is carried down through its trace, and
//! a little way up to what led to it. docs/choosing-lines.md describes the whole scheme.
//!
//! Only the four basic operations are used, so that every platform chooses the same lines.

use super::outline::{Outline, Part};
use super::scan::{Features, Kinds, scan, search_line, wording};
use super::signals::Kind;
use super::tally::Tally;

/// The value of a line by its own signals, the first time that such a line is seen.
pub const MATCH: f32 = 1000.0;
const DIFF_FILE: f32 = 2.0;
const FAILURE: f32 = 1.0;
const EXCEPTION: f32 = 0.85;
const HEADING: f32 = 0.5;
const LOGGED: f32 = 0.6;
const BAD_EXIT: f32 = 0.6;
const LOCATION: f32 = 0.35;
const TROUBLE: f32 = 0.18;
const WARNING_AT_LOCATION: f32 = 0.15;
const WARNING: f32 = 0.04;

/// However long a block is, its lines keep this part of its value. Half of the rest is gone after so many lines.
const DEEP: f32 = 0.3;
const DEEP_HALF: f32 = 80.0;

/// A line that does not look like part of the block gets this part of what the one above got. The block ends when
/// that has faded to `GIVEN_UP`. Until then, a line that does look like part of it gets the full value again.
const FADE: f32 = 0.8;
const GIVEN_UP: f32 = 0.2;

/// The part of its value that a failure carries to the line above: through its trace, or otherwise.
const UP_THROUGH_TRACE: f32 = 0.97;
const UP: f32 = 0.8;
const UP_FROM_EXIT: f32 = 0.95;
const UP_OVER_ROUTINE: f32 = 0.99;

/// The part of its own value that a failure keeps if it only goes on with the message of the line above.
const GOING_ON: f32 = 0.75;

/// What the first failure of a command gains. The second gains half of that, and so on.
const FIRST: f32 = 0.2;

/// A line that looks like many before it keeps this part of its value. Half of the rest is gone after so many.
const ALIKE: f32 = 0.1;
const ALIKE_HALF: f32 = 3.0;

/// The further part that an exact copy keeps.
const COPY: f32 = 0.6;
const COPIED_DETAIL: f32 = 0.5;

/// The part of a carried value that a routine line gets. The rest passes over it.
const FOR_ROUTINE: f32 = 0.45;

/// After so many lines that look alike, a further one is routine.
pub const ROUTINE: u16 = 8;

/// Less than this is not worth carrying further.
const NEGLIGIBLE: f32 = 0.02;

/// What is known of one line.
#[derive(Clone, Copy)]
pub struct Score {
    pub value: f32,
    pub role: Role,
    /// If it reports a failure like none before it: how many such lines there have been, with it.
    pub news: u16,
    /// Whether it has a value by its own signals.
    pub is_signalled: bool,
    /// Whether it is one of many that start alike, and has no signal.
    pub is_routine: bool,
    indent: u8,
    pub verdict: Verdict,
    /// From 0 to 1, how far it stands out from the lines above it, which were all alike.
    pub oddness: f32,
    pub shape: u32,
    /// Which heading, command or step it is under. A line that is one starts the next section.
    pub section: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    Blank,
    /// It belongs to a line above it: it is indented, or is part of a trace.
    Detail,
    /// It reports a failure.
    Failure,
    /// It reports a success, or warns.
    Noise,
    Prompt,
    Step,
    /// It is a heading, or names a file in a diff.
    Heading,
}

/// How the command ended that wrote a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Unknown,
    Succeeded,
    /// It was the first to fail.
    FailedFirst,
    FailedLater,
}

/// The failure whose lines are still coming.
#[derive(Default)]
struct Block {
    /// The value of its first line.
    head: f32,
    indent: u8,
    depth: f32,
    fade: f32,
}

impl Block {
    /// The value of its latest line.
    fn value(&self) -> f32 {
        self.head * self.fade * (DEEP + (1.0 - DEEP) * DEEP_HALF / (DEEP_HALF + self.depth))
    }
}

#[derive(Default)]
pub struct Scorer {
    pub tally: Tally,
    outline: Outline,
    block: Block,
    /// How routine the last few lines were, from 0 to 1: by their shapes, and by their first words.
    routine: [f32; 2],
    /// The first word of the last line that was not blank, and whether that line reported a failure.
    above: (u32, bool),
    section: u32,
    headings: f32,
    news: u16,
    /// The commands so far, and which was the first to fail.
    commands: u64,
    first_failed: Option<u64>,
    /// How many lines have had a value of their own.
    pub signalled: f32,
    /// How many lines have stood out. Where many do, none is odd.
    pub odd_lines: f32,
    pub has_failure: bool,
}

/// What a line says about the lines above it.
#[derive(Default)]
pub struct Hindsight {
    pub upward: Option<Upward>,
    pub verdict: Option<Verdict>,
}

/// A value on its way up.
pub struct Upward {
    value: f32,
    indent: u8,
    is_from_exit: bool,
    is_in_trace: bool,
}

impl Upward {
    /// Raises the value of the next line up. Returns whether to go on.
    pub fn raise(&mut self, score: &mut Score) -> bool {
        // A trace may come before its message, and a test's name comes before its indented failure.
        let is_parent = score.indent < self.indent && score.role != Role::Blank;
        self.is_in_trace &= matches!(score.role, Role::Detail | Role::Blank);
        self.value *= match score.role {
            Role::Blank => 1.0,
            _ if self.is_from_exit && score.is_routine => UP_OVER_ROUTINE,
            _ if self.is_from_exit => UP_FROM_EXIT,
            Role::Noise => UP * UP,
            _ if self.is_in_trace || is_parent => UP_THROUGH_TRACE,
            _ => UP,
        };
        self.indent = if is_parent { score.indent } else { self.indent };
        let given = self.value
            * if score.is_routine && !is_parent && (!self.is_in_trace || score.role == Role::Noise) {
                FOR_ROUTINE
            } else {
                0.99
            };
        let was_lower = score.value < self.value;
        score.value = score.value.max(given);
        (was_lower || self.is_from_exit) && self.value > NEGLIGIBLE && score.role != Role::Prompt
    }
}

impl Scorer {
    /// Scores the next line, which has these signals `anywhere` in it. `is_match` if it has one of the caller's terms.
    pub fn score(&mut self, text: &[u8], anywhere: Kinds, is_match: bool) -> (Score, Hindsight) {
        let features = scan(text, anywhere);
        let Features { kinds, indent, is_blank, shape, opening } = features;
        let has = |kind| kinds.has(kind);
        let seen = [self.tally.add(shape), self.tally.add(opening)];
        let part = self.outline.part(kinds, text, is_blank);
        let is_heard = part == Part::Body && !has(Kind::Pass) && !has(Kind::Prompt) && !has(Kind::Code);
        let strength = match () {
            () if is_match => FAILURE,
            () if is_heard => strength(features, text),
            () => 0.0,
        };
        let (is_failure, is_bad_exit) = (strength >= LOGGED, is_heard && has(Kind::BadExit) && strength >= BAD_EXIT);
        let alike = if strength > WARNING { self.tally.add(wording(text)) } else { seen[0] };
        let novelty = if strength > 0.0 { self.novelty(alike, text) } else { 1.0 };
        self.has_failure |= is_failure;
        self.signalled += f32::from(strength > 0.0);

        let role = match part {
            Part::Heading | Part::File | Part::SameFile => Role::Heading,
            Part::Hunk => Role::Detail,
            _ if is_failure => Role::Failure,
            _ if is_blank => Role::Blank,
            _ if has(Kind::Prompt) => Role::Prompt,
            _ if has(Kind::Pass) || has(Kind::GoodExit) || has(Kind::Warning) => Role::Noise,
            // In a failure's diff or source excerpt, `+` and `>` do not start a command.
            _ if has(Kind::Step) && !(has(Kind::Detail) && self.block.value() > TROUBLE) => Role::Step,
            _ if indent > 0 || has(Kind::Detail) => Role::Detail,
            _ => Role::Plain,
        };
        // A logger marks each line of one message as an error. Only the first of them starts a block.
        let goes_on = is_failure && !is_match && self.above.1 && (self.above.0 == opening || strength == LOGGED);
        let is_routine = strength == 0.0
            && (has(Kind::Pass) || (seen[1] > ROUTINE && !is_blank && !has(Kind::Detail) && self.above.0 == opening));
        let is_under = indent > self.block.indent || has(Kind::Detail) || part == Part::Hunk || goes_on;
        let is_news = is_failure && !goes_on && strength > LOGGED && alike == 1;
        self.news = if role == Role::Prompt { 0 } else { self.news.saturating_add(is_news.into()) };
        let news = if is_news { self.news } else { 0 };
        // A command's first failure is often the cause of the others.
        let own = strength * novelty * if is_news { 1.0 + FIRST / f32::from(news) } else { 1.0 };
        let carried = self.carry(if goes_on { own * GOING_ON } else { own }, indent, role, is_under);
        if !is_blank {
            self.above = (opening, is_failure);
        }

        let value = match part {
            _ if is_match => MATCH * own,
            Part::Heading | Part::File => carried.max(self.heading_value(part)),
            _ if is_routine && !is_under => carried * FOR_ROUTINE,
            // The frames of a test runner come in every trace, and need to be read only once.
            _ if strength == 0.0 && carried > 0.0 && text.len() > 8 && self.is_copy(text) => carried * COPIED_DETAIL,
            _ => carried,
        };
        if matches!(role, Role::Heading | Role::Prompt | Role::Step) && part != Part::SameFile {
            self.section = self.section.wrapping_add(1);
        }
        let oddness = if is_blank { 0.0 } else { self.oddness(seen, role) };
        let score = Score {
            value,
            role,
            news,
            is_signalled: strength > WARNING,
            is_routine,
            indent,
            verdict: Verdict::Unknown,
            oddness,
            shape,
            section: self.section,
        };

        let value = if is_bad_exit { BAD_EXIT * novelty } else { own };
        let upward = Upward {
            value,
            indent,
            is_from_exit: is_bad_exit,
            is_in_trace: is_failure && (has(Kind::Exception) || indent == 0),
        };
        let verdict = self.verdict(role, is_bad_exit, has(Kind::GoodExit) && !is_failure);
        (score, Hindsight { upward: (value > WARNING && !goes_on || is_bad_exit).then_some(upward), verdict })
    }

    /// Notes that the last line came once more.
    pub fn repeat(&mut self, score: &Score) {
        if self.tally.add(score.shape) > ROUTINE && score.role != Role::Blank {
            self.routine = [1.0; 2];
        }
    }

    /// Moves the open block on by one line, or starts another if the line's `own` value is higher. Returns its value.
    fn carry(&mut self, own: f32, indent: u8, role: Role, is_under: bool) -> f32 {
        let block = &mut self.block;
        block.depth += f32::from(role != Role::Blank);
        block.fade = match role {
            Role::Blank => block.fade,
            Role::Prompt => 0.0,
            Role::Noise if !is_under => block.fade * FADE * FADE * FADE,
            Role::Noise | Role::Step => block.fade * FADE,
            _ if is_under => 1.0,
            _ => block.fade * FADE,
        };
        if block.fade < GIVEN_UP {
            *block = Block::default();
        }
        if own >= block.value() && own > 0.0 {
            // A failure inside a block, such as the message under a test's name, does not narrow the block.
            let indent = if is_under && block.value() > own * UP { block.indent.min(indent) } else { indent };
            *block = Block { head: own, indent, depth: 0.0, fade: 1.0 };
        }
        block.value()
    }

    /// Thousands of headings must not crowd out a failure, so each is worth a little less than the last.
    fn heading_value(&mut self, part: Part) -> f32 {
        self.headings += 1.0;
        (if part == Part::File { DIFF_FILE } else { HEADING }) * (0.3 + 0.7 * 100.0 / (100.0 + self.headings))
    }

    /// Many different failures come before many that look alike, and those before exact copies.
    fn novelty(&mut self, shapes_seen: u16, text: &[u8]) -> f32 {
        let is_copy = self.is_copy(text);
        (ALIKE + (1.0 - ALIKE) * ALIKE_HALF / (ALIKE_HALF + f32::from(shapes_seen - 1)))
            * if is_copy { COPY } else { 1.0 }
    }

    fn is_copy(&mut self, text: &[u8]) -> bool {
        self.tally.add(crc32fast::hash(text)) > 1
    }

    fn oddness(&mut self, seen: [u16; 2], role: Role) -> f32 {
        let mut oddness = 0.0f32;
        for (routine, seen) in self.routine.iter_mut().zip(seen) {
            oddness = oddness.max(if seen == 1 && role != Role::Noise { *routine } else { 0.0 });
            *routine =
                if seen > ROUTINE { FADE * *routine + (1.0 - FADE) } else { (FADE * *routine - NEGLIGIBLE).max(0.0) };
        }
        self.odd_lines += oddness * oddness;
        oddness
    }

    fn verdict(&mut self, role: Role, is_bad_exit: bool, is_good_exit: bool) -> Option<Verdict> {
        self.commands += u64::from(role == Role::Prompt || is_good_exit);
        if !is_bad_exit {
            return is_good_exit.then_some(Verdict::Succeeded);
        }
        let is_first = *self.first_failed.get_or_insert(self.commands) == self.commands;
        Some(if is_first { Verdict::FailedFirst } else { Verdict::FailedLater })
    }

    /// Whether any command is known to have failed.
    pub fn has_bad_exit(&self) -> bool {
        self.first_failed.is_some()
    }
}

/// What a line is worth by its own signals.
fn strength(features: Features, text: &[u8]) -> f32 {
    let has = |kind| features.kinds.has(kind);
    let of_failure = failure_strength(features);
    match () {
        () if has(Kind::Warning) && (of_failure == 0.0 || warns_first(text)) => {
            if has(Kind::Location) {
                WARNING_AT_LOCATION
            } else {
                WARNING
            }
        }
        () if has(Kind::GoodExit) => 0.0,
        () if has(Kind::Chatter) && !has(Kind::Logged) => of_failure.min(TROUBLE) * FADE,
        () if of_failure > 0.0 => of_failure,
        () if has(Kind::Location) => LOCATION,
        () if has(Kind::Trouble) => TROUBLE,
        () => 0.0,
    }
}

fn failure_strength(Features { kinds, .. }: Features) -> f32 {
    let strengths =
        [(Kind::BadExit, BAD_EXIT), (Kind::Failure, FAILURE), (Kind::Exception, EXCEPTION), (Kind::Logged, LOGGED)];
    strengths.into_iter().find(|&(kind, _)| kinds.has(kind)).map_or(0.0, |(_, strength)| strength)
}

/// Whether a line that has the signals of both a warning and a failure is a warning, because it says that first.
fn warns_first(text: &[u8]) -> bool {
    let find = |word: &[u8]| text.windows(word.len()).take(512).position(|window| window.eq_ignore_ascii_case(word));
    let warning = [&b"warn"[..], b"deprecat", b"note:"].into_iter().filter_map(find).min();
    warning.is_some_and(|at| failure_strength(scan(&text[..at], search_line(&text[..at]))) == 0.0)
}
