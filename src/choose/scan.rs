//! Reads the bodies of lines: which signals each has, and how far it is indented.

use super::signals::Signal;
use crate::text::automaton::{Automaton, PackedTable};
use std::sync::LazyLock;

include!(concat!(env!("OUT_DIR"), "/signals.rs"));

/// The most bytes at the start of a body that can make a signal there.
const MAX_START: usize = 512;

/// The most bytes in a tag at the start of a body.
const MAX_TAG: usize = 48;

/// An automaton waits for each step before it can take the next, so a text is searched in this many parts at once.
const LANES: usize = 4;

/// The signals that a body has.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Signals(u32);

impl Signals {
    pub const fn of(signals: &[Signal]) -> Self {
        match signals {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    pub fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    pub fn has(self, signal: Signal) -> bool {
        self.0 & 1 << signal as u32 != 0
    }

    pub fn has_any(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }
}

/// A body, and what it says of itself.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub body: &'a str,
    /// The body without its tag and the blanks before its text. It is empty in a blank line.
    pub text: &'a str,
    /// The width of those blanks.
    pub indent: u8,
    pub signals: Signals,
}

/// Reads each of `bodies`. `joined` is all of them, each with a line break after it.
#[inline(never)]
pub fn read_all<'a, Bodies: Iterator<Item = &'a str>>(
    joined: &str,
    bodies: Bodies,
) -> impl Iterator<Item = Reading<'a>> + use<'a, Bodies> {
    let (mut found, mut end) = (search(&ANYWHERE, joined.as_bytes()).peekable(), 0);
    let from_start = &*AT_START;
    bodies.map(move |body| {
        end += body.len() + 1;
        let anywhere = std::iter::from_fn(|| found.next_if(|&(at, _)| at < end)).fold(0, |all, (_, some)| all | some.0);
        let untagged = after_tag(body);
        let mut at_start = signals_at_start(from_start, body.as_bytes());
        if untagged.len() < body.len() {
            at_start |= signals_at_start(from_start, untagged.as_bytes());
        }
        let text = untagged.trim_ascii_start();
        let blanks = untagged.as_bytes()[..untagged.len() - text.len()].iter().take(60);
        let indent = blanks.map(|&blank| if blank == b'\t' { 4 } else { 1 }).sum();
        Reading { body, text, indent, signals: Signals(anywhere | at_start) }
    })
}

/// Reads one body by itself.
pub fn read(body: &str) -> Reading<'_> {
    read_all(&format!("{body}\n"), std::iter::once(body)).next().expect("there is one body")
}

/// Whether `start`, with which many lines begin, says something of each: how grave it is, or where in a file.
pub fn is_level_or_place(start: &str) -> bool {
    use Signal::{
        BadExit, Chatter, Code, Detail, Error, Exception, FailedTest, Frame, Hash, Location, Logged, Pass, Warning,
    };
    const TELLING: Signals = Signals::of(&[
        FailedTest, Error, Exception, Logged, BadExit, Pass, Warning, Chatter, Location, Frame, Code, Detail, Hash,
    ]);
    let word = start.trim_matches(|character: char| !character.is_alphanumeric());
    ["info", "debug", "trace", "notice"].iter().any(|level| word.eq_ignore_ascii_case(level))
        || read(&format!("{start} text")).signals.has_any(TELLING)
}

/// `body` without a tag such as `[INFO]`, after which a logger writes the message with its own indentation.
fn after_tag(body: &str) -> &str {
    let tag_end = body.starts_with('[').then(|| body.bytes().take(MAX_TAG).position(|byte| byte == b']')).flatten();
    match tag_end.map(|end| &body[end + 1..]) {
        Some("") => "",
        rest => rest.and_then(|rest| rest.strip_prefix(' ')).unwrap_or(body),
    }
}

/// The signals anywhere in `text`, which is whole lines, in order. Each comes with an offset that is in its line, or is
/// that of the line's break.
#[inline(never)]
fn search(automaton: &Automaton, text: &[u8]) -> impl Iterator<Item = (usize, Signals)> + use<> {
    let after_break = |at: usize| memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |offset| at + offset + 1);
    let starts: [usize; LANES] =
        std::array::from_fn(|lane| if lane == 0 { 0 } else { after_break(lane * text.len() / LANES) });
    let lanes: [&[u8]; LANES] =
        std::array::from_fn(|lane| &text[starts[lane]..*starts.get(lane + 1).unwrap_or(&text.len())]);
    let together = lanes.iter().map(|lane| lane.len()).min().unwrap_or(0);

    let mut found: [Vec<_>; LANES] = Default::default();
    let step = |state: &mut u16, found: &mut Vec<_>, byte: u8, at: usize| {
        *state = automaton.step(*state, byte);
        if *state >= automaton.first_match {
            // An automaton reports a match one byte after it.
            found.push((at - 1, Signals(automaton.kinds(*state))));
        }
    };
    let mut states = [automaton.step(automaton.start, b'\n'); LANES];
    let [a, b, c, d] = lanes.map(|lane| &lane[..together]);
    for (at, (((&a, &b), &c), &d)) in a.iter().zip(b).zip(c).zip(d).enumerate() {
        step(&mut states[0], &mut found[0], a, starts[0] + at);
        step(&mut states[1], &mut found[1], b, starts[1] + at);
        step(&mut states[2], &mut found[2], c, starts[2] + at);
        step(&mut states[3], &mut found[3], d, starts[3] + at);
    }
    for lane in (0..LANES).filter(|&lane| !lanes[lane].is_empty()) {
        let ending: &[u8] = if lanes[lane].ends_with(b"\n") { b"\n" } else { b"\n\n" };
        let mut state = states[lane];
        (starts[lane] + together..)
            .zip(&lanes[lane][together..])
            .for_each(|(at, &byte)| step(&mut state, &mut found[lane], byte, at));
        (starts[lane] + lanes[lane].len()..)
            .zip(ending)
            .for_each(|(at, &byte)| step(&mut state, &mut found[lane], byte, at));
    }
    found.into_iter().flatten()
}

/// The signals at the start of `text`.
fn signals_at_start(automaton: &Automaton, text: &[u8]) -> u32 {
    let (mut state, mut signals) = (automaton.start, 0);
    for &byte in &text[..text.len().min(MAX_START)] {
        state = automaton.step(state, byte);
        if state == 0 {
            return signals;
        } else if state >= automaton.first_match {
            signals |= automaton.kinds(state);
        }
    }
    // An automaton reports a match one byte after it.
    let at_break = automaton.step(state, b'\n');
    signals | automaton.kinds(at_break) | automaton.kinds(automaton.step(at_break, b'\n'))
}

#[cfg(test)]
mod tests {
    use super::super::signals::{RULES, Signal};
    use super::{Signals, read};

    #[test]
    fn every_example_has_its_signal_and_none_that_it_must_not() {
        let mut faults = Vec::new();
        for rule in RULES {
            assert!(!rule.examples.is_empty() && !rule.never.is_empty(), "{} has no test", rule.pattern);
            for body in rule.examples.iter().flat_map(|example| [example.to_string(), format!("{example}\r")]) {
                let signals = read(&body).signals;
                faults.extend((!signals.has(rule.signal)).then(|| format!("{body:?} lacks {:?}", rule.signal)));
                let unwanted = rule.never.iter().filter(|&&signal| signals.has(signal));
                faults.extend(unwanted.map(|signal| format!("{body:?} has {signal:?}")));
            }
        }
        assert_eq!(faults, [""; 0]);
    }

    #[test]
    fn a_word_in_a_path_or_a_name_is_no_signal() {
        let failing = Signals::of(&[Signal::FailedTest, Signal::Error, Signal::Logged, Signal::Trouble]);
        for body in ["Compiling src/error.rs", "gcc -Werror on_error.c", "use kiln::error::Kind;", "copy fail-safe.js"]
        {
            assert!(!read(body).signals.has_any(failing), "{body:?}");
        }
    }

    #[test]
    fn indentation_is_measured_after_a_tag() {
        let readings = ["[INFO]   a", "\t b", "[INFO]", "[1]x"].map(read);
        assert_eq!(readings.map(|reading| (reading.indent, reading.text)), [(2, "a"), (5, "b"), (0, ""), (0, "[1]x")]);
    }
}
