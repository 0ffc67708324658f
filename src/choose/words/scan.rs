//! Reads the bodies of lines: which signals each has, and how far it is indented.

use super::signals::{At, RULES, Signal};
use crate::text::automaton::{Automaton, PackedTable};
use std::collections::BTreeSet;
use std::fmt;
use std::sync::LazyLock;

include!(concat!(env!("OUT_DIR"), "/signals.rs"));

/// The most bytes at the start of a body that can make a signal there.
const MAX_START: usize = 512;

/// The most bytes in a tag at the start of a body.
const MAX_TAG: usize = 48;

/// Each step of an automaton depends on the one before. So that the processor can overlap them, a text is searched in
/// this many parts at once.
const LANES: usize = 8;

/// Each part starts this far inside the one before it, so that no signal is lost where they meet.
const OVERLAP: usize = 64;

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

impl fmt::Debug for Signals {
    fn fmt(&self, names: &mut fmt::Formatter) -> fmt::Result {
        let all = RULES.iter().filter(|rule| self.has(rule.signal)).map(|rule| format!("{:?}", rule.signal));
        names.write_str(&Vec::from_iter(BTreeSet::from_iter(all)).join(","))
    }
}

/// The signals with which a line reports a failure.
pub const FAILURE: Signals =
    Signals::of(&[Signal::FailedTest, Signal::Error, Signal::Exception, Signal::Logged, Signal::BadExit]);

/// A body, and what it says of itself.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub body: &'a str,
    /// The body without a tag such as `[INFO]`.
    pub untagged: &'a str,
    /// The same without the blanks before its text. It is empty in a blank line.
    pub text: &'a str,
    /// The width of those blanks.
    pub indent: u8,
    pub signals: Signals,
    /// Whether it has the signal of a warning, with none of a failure before that.
    pub is_warning: bool,
}

impl<'a> Reading<'a> {
    /// A body whose signals have not been looked for.
    pub fn without_signals(body: &'a str, untagged: &'a str) -> Self {
        let text = untagged.trim_ascii_start();
        let blanks = untagged.as_bytes()[..untagged.len() - text.len()].iter().take(60);
        let indent = blanks.map(|&blank| if blank == b'\t' { 4 } else { 1 }).sum();
        Self { body, untagged, text, indent, signals: Signals::default(), is_warning: false }
    }
}

/// Reads each of `bodies`, which are those of the lines of `text`.
#[inline(never)]
pub fn read_all<'a, Bodies: Iterator<Item = &'a str> + Clone>(
    text: &str,
    bodies: Bodies,
) -> impl Iterator<Item = Reading<'a>> + use<'a, Bodies> {
    // Most batches have no wrappers, and then their text is that of their bodies.
    let is_bare = bodies.clone().map(|body| body.len() + 1).sum::<usize>() == text.len();
    let joined = (!is_bare).then(|| String::from_iter(bodies.clone().flat_map(|body| [body, "\n"])));
    let mut found = search(&ANYWHERE, joined.as_deref().unwrap_or(text).as_bytes()).peekable();
    let mut end = 0;
    let from_start = &*AT_START;
    bodies.map(move |body| {
        let untagged = after_tag(body);
        let mut signals = signals_at_start(from_start, body.as_bytes());
        if untagged.len() < body.len() {
            signals = signals.with(signals_at_start(from_start, untagged.as_bytes()));
        }
        let mut is_warning = signals.has(Signal::Warning);
        end += body.len() + 1;
        while let Some((_, more)) = found.next_if(|&(at, _)| at < end) {
            is_warning |= more.has(Signal::Warning) && !signals.has_any(FAILURE);
            signals = signals.with(more);
        }
        Reading { signals, is_warning, ..Reading::without_signals(body, untagged) }
    })
}

/// The lines of `text` that have any of the `wanted` signals somewhere in them.
pub fn lines_with(text: &str, wanted: Signals) -> impl Iterator<Item = &str> {
    let mut end = 0;
    search(&ANYWHERE, text.as_bytes()).filter_map(move |(at, signals)| {
        if !signals.has_any(wanted) || at < end {
            return None;
        }
        let start = memchr::memrchr(b'\n', text.as_bytes().get(..at)?).map_or(0, |newline| newline + 1);
        end = memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |len| at + len);
        let line = &text[start..end];
        end += 1;
        Some(line)
    })
}

/// Reads one body by itself.
pub fn read(body: &str) -> Reading<'_> {
    read_all("", std::iter::once(body)).next().expect("there is one body")
}

/// The signals of a key or a string of JSON, as `at` says.
#[inline]
pub fn read_json(at: At, text: &str) -> Signals {
    signals_at_start(if at == At::Key { &AT_KEY } else { &AT_STRING }, text.as_bytes())
}

/// What the `start` with which many lines begin could say of each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Nothing,
    /// It has several words, and some signal. It may well be the name of a job, such as `✅ test`.
    Doubtful,
    /// The same, but the signal is a level of logging.
    DoubtfulLevel,
    /// It is one word with a signal that is no level, such as `FAIL`.
    Verdict,
    /// It is no more than how grave the line is, or where in a file.
    LevelOrPlace,
}

pub fn read_start(start: &str) -> Start {
    use Signal::{Chatter, Code, Detail, Frame, Hash, Level, Location, Logged, Pass, Warning};
    const LEVELS: Signals = Signals::of(&[Logged, Warning, Chatter]);
    const TELLING: Signals = Signals::of(&[Pass, Location, Frame, Code, Detail, Hash]);
    let signals = read(&format!("{start} text")).signals;
    let is_one_word = || !start.trim_matches([' ', '\t', '|', '[', ']', '(', ')']).contains(' ');
    match () {
        _ if read(start).signals.has(Level) => Start::LevelOrPlace,
        _ if !signals.has_any(LEVELS.with(TELLING).with(FAILURE)) => Start::Nothing,
        _ if start.ends_with(':') => Start::LevelOrPlace,
        _ if is_one_word() => {
            if signals.has_any(LEVELS) {
                Start::LevelOrPlace
            } else {
                Start::Verdict
            }
        }
        _ if signals.has_any(LEVELS) => Start::DoubtfulLevel,
        _ => Start::Doubtful,
    }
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
    let stride = text.len().saturating_sub(OVERLAP) / LANES;
    let together = if stride < OVERLAP { 0 } else { stride + OVERLAP };
    let mut found: [Vec<_>; LANES] = Default::default();
    // An automaton reports a match one byte after it.
    let mut note = |lane: usize, at: usize, state: u16| found[lane].push((at - 1, Signals(automaton.kinds(state))));

    let mut states = [automaton.start; LANES];
    states[0] = automaton.step(automaton.start, b'\n');
    let lanes: [&[u8]; LANES] = std::array::from_fn(|lane| &text[lane * stride..][..together]);
    let mut at = 0;
    while let Some(next) = step_to_match(automaton, lanes, &mut states, at) {
        let matching = (0..LANES).filter(|&lane| states[lane] >= automaton.first_match);
        // What ends in an overlap is noted by the lane before.
        for lane in matching.filter(|&lane| lane == 0 || next >= OVERLAP) {
            note(lane, lane * stride + next, states[lane]);
        }
        at = next + 1;
    }

    let (mut state, rest) = if together == 0 { (states[0], 0) } else { (states[LANES - 1], LANES * stride + OVERLAP) };
    for (at, &byte) in (rest..).zip(text[rest..].iter().chain(b"\n")) {
        state = automaton.step(state, byte);
        if state >= automaton.first_match {
            note(LANES - 1, at, state);
        }
    }
    found.into_iter().flatten()
}

/// Steps through `lanes` of one length, from the offset `from`. Returns the offset at which one has a match.
#[inline(never)]
fn step_to_match(
    automaton: &Automaton,
    lanes: [&[u8]; LANES],
    states: &mut [u16; LANES],
    from: usize,
) -> Option<usize> {
    let len = lanes[0].len();
    let mut current = *states;
    let lanes = lanes.map(|lane| &lane[..len]);
    let mut found = None;
    for at in from..len {
        for (state, lane) in current.iter_mut().zip(&lanes) {
            *state = automaton.step(*state, lane[at]);
        }
        if current.iter().any(|&state| state >= automaton.first_match) {
            found = Some(at);
            break;
        }
    }
    *states = current;
    found
}

/// The signals at the start of `text`.
fn signals_at_start(automaton: &Automaton, text: &[u8]) -> Signals {
    let mut state = automaton.start;
    let mut signals = 0;
    for &byte in &text[..text.len().min(MAX_START)] {
        state = automaton.step(state, byte);
        if state == 0 {
            return Signals(signals);
        } else if state >= automaton.first_match {
            signals |= automaton.kinds(state);
        }
    }
    // An automaton reports a match one byte after it.
    let at_break = automaton.step(state, b'\n');
    Signals(signals | automaton.kinds(at_break) | automaton.kinds(automaton.step(at_break, b'\n')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_has_its_signal_and_none_that_it_must_not() {
        let mut faults = Vec::new();
        for rule in RULES {
            assert!(!rule.examples.is_empty() && !rule.never.is_empty(), "{} has no test", rule.pattern);
            for body in rule.examples.iter().flat_map(|example| [example.to_string(), format!("{example}\r")]) {
                let is_json = matches!(rule.at, At::Key | At::String);
                let signals = if is_json { read_json(rule.at, body.trim_end()) } else { read(&body).signals };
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
    fn a_signal_is_found_once_wherever_the_lanes_meet() {
        const FAILURE: &str = " exited with error status: (-12)";
        let alone = Vec::from_iter(search(&ANYWHERE, format!("{FAILURE}\n").as_bytes()));
        assert!(alone.iter().any(|(_, signals)| signals.has(Signal::BadExit)));
        for before in 0..1000 {
            let text = format!("{}{FAILURE}{}\n", " ".repeat(before), " ".repeat(999 - before));
            let found = search(&ANYWHERE, text.as_bytes()).map(|(at, signals)| (at - before, signals));
            assert!(found.eq(alone.iter().copied()), "after {before} bytes");
        }
    }

    #[test]
    fn indentation_is_measured_after_a_tag() {
        let readings = ["[INFO]   a", "\t b", "[INFO]", "[1]x"].map(read);
        assert_eq!(readings.map(|reading| (reading.indent, reading.text)), [(2, "a"), (5, "b"), (0, ""), (0, "[1]x")]);
    }
}
