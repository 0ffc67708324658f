//! Reads one line: which signals it has, how far it is indented, and what it looks like.

use super::signals::Kind;
use crate::text::automaton::Automaton;
use multiversion::multiversion;

include!(concat!(env!("OUT_DIR"), "/signals.rs"));

/// The most bytes at the start of a line that can make a signal.
const MAX_START: usize = 512;

/// An automaton waits for each step before it can take the next, so a text is searched in this many parts at once.
const LANES: usize = 4;

/// The most bytes in a timestamp or a tag at the start of a line.
const MAX_PREFIX: usize = 48;

/// The kinds of signal that a line has.
#[derive(Clone, Copy, Default)]
pub struct Kinds(u32);

impl std::ops::BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Kinds {
    pub fn has(self, kind: Kind) -> bool {
        self.0 & 1 << kind as u32 != 0
    }
}

#[derive(Clone, Copy, Default)]
pub struct Features {
    pub kinds: Kinds,
    /// The blanks before its text, after any prefix.
    pub indent: u8,
    pub is_blank: bool,
    /// A hash that is the same for lines that differ only in their numbers.
    pub shape: u32,
    /// A hash of its first word.
    pub opening: u32,
}

/// The features of a `line` that has these signals `anywhere` in it.
pub fn scan(line: &[u8], anywhere: Kinds) -> Features {
    let body = after_prefix(line);
    let text = body.trim_ascii_start();
    let at_start = kinds_at_start(line) | if body.len() < line.len() { kinds_at_start(body) } else { 0 };
    let word = text
        .iter()
        .take(24)
        .skip_while(|byte| !byte.is_ascii_alphabetic())
        .take_while(|byte| byte.is_ascii_alphabetic());
    Features {
        kinds: Kinds(anywhere.0 | at_start),
        indent: body[..body.len() - text.len()].iter().take(60).map(|&blank| if blank == b'\t' { 4 } else { 1 }).sum(),
        is_blank: text.is_empty(),
        shape: shape(line),
        opening: word.fold(1, mix),
    }
}

/// The signals anywhere in one line.
pub fn search_line(line: &[u8]) -> Kinds {
    search(line).fold(Kinds::default(), |all, (_, kinds)| all | kinds)
}

/// The signals anywhere in `text`, which is whole lines. Each comes with an
/// offset that is in its line, or is that of the line's break. They are in order.
pub fn search(text: &[u8]) -> impl Iterator<Item = (usize, Kinds)> {
    let after_break = |at: usize| memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |offset| at + offset + 1);
    let starts: [usize; LANES] =
        std::array::from_fn(|lane| if lane == 0 { 0 } else { after_break(lane * text.len() / LANES) });
    let lanes: [&[u8]; LANES] =
        std::array::from_fn(|lane| &text[starts[lane]..*starts.get(lane + 1).unwrap_or(&text.len())]);
    let together = lanes.iter().map(|lane| lane.len()).min().unwrap_or(0);

    let mut found: [Vec<_>; LANES] = Default::default();
    let step = |state: &mut u16, found: &mut Vec<_>, byte: u8, at: usize| {
        *state = ANYWHERE.step(*state, byte);
        if *state >= ANYWHERE.first_match {
            // An automaton reports a match one byte after it.
            found.push((at - 1, Kinds(ANYWHERE.kinds(*state))));
        }
    };
    let mut states = [ANYWHERE.step(ANYWHERE.start, b'\n'); LANES];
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

/// A hash of the characters in `line`, in any order, but for blanks and what could be a digit in hexadecimal.
// The loop has no branches, so that it vectorises.
#[multiversion(targets("x86_64+avx2"))]
fn shape(line: &[u8]) -> u32 {
    let (mut first, mut second) = (0u16, 0u16);
    for &byte in line {
        let is_ignored = (byte == b' ') | (byte.wrapping_sub(b'0') < 10) | (byte.wrapping_sub(b'a') < 6);
        let letter = if is_ignored { 0 } else { u16::from(byte) };
        let square = letter * letter;
        first = first.wrapping_add(square ^ (letter << 7));
        second = second.wrapping_add(square.wrapping_mul(square ^ 0x9E37));
    }
    u32::from(first) << 16 | u32::from(second)
}

/// A slower and finer [`shape`], to tell one failure from another: a hash of the words that have no digit, in order.
pub fn wording(line: &[u8]) -> u32 {
    let words = line[..line.len().min(MAX_START)].split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
    let words = words.filter(|word| !word.is_empty() && !word.iter().any(u8::is_ascii_digit));
    words.fold(0, |hash, word| word.iter().fold(hash.wrapping_add(1), mix))
}

fn mix(hash: u32, byte: &u8) -> u32 {
    (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193)
}

/// The signals at the start of `text`.
fn kinds_at_start(text: &[u8]) -> u32 {
    let (mut state, mut kinds) = (AT_START.start, 0);
    for &byte in text.iter().take(MAX_START) {
        state = AT_START.step(state, byte);
        kinds |= AT_START.kinds(state);
        if state == 0 {
            return kinds;
        }
    }
    // An automaton reports a match one byte after it.
    let at_break = AT_START.step(state, b'\n');
    kinds | AT_START.kinds(at_break) | AT_START.kinds(AT_START.step(at_break, b'\n'))
}

/// `line` without what a logger puts before every line: a timestamp, a tag in brackets, or both.
fn after_prefix(mut line: &[u8]) -> &[u8] {
    for _ in 0..2 {
        let start = &line[..line.len().min(MAX_PREFIX)];
        let len = match start {
            [b'[', ..] => start.iter().position(|&byte| byte == b']').map(|end| end + 1),
            [b'0'..=b'9', b'0'..=b'9', b':', ..] | [_, _, b'0'..=b'9', b'0'..=b'9', b'-', b'0' | b'1', ..] => {
                Some(start.iter().take_while(|byte| byte.is_ascii_digit() || b"-:.,+TZ".contains(byte)).count())
            }
            _ => None,
        };
        match len.map(|len| &line[len..]) {
            Some([b' ', rest @ ..] | rest @ []) => line = rest,
            _ => break,
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use super::super::signals::{Kind, SIGNALS};
    use super::{Features, search_line};

    fn scan(line: &[u8]) -> Features {
        super::scan(line, search_line(line))
    }

    #[test]
    fn every_signal_finds_its_examples() {
        for signal in SIGNALS {
            assert!(!signal.examples.is_empty(), "{} has no example", signal.pattern);
            for example in signal.examples {
                for line in [example.to_string(), format!("2026-01-02T03:04:05.678Z {example}\r")] {
                    assert!(
                        scan(line.as_bytes()).kinds.has(signal.kind),
                        "{line:?} is no {:?} {:?}",
                        signal.at,
                        signal.kind
                    );
                }
            }
        }
    }

    #[test]
    fn a_word_in_a_path_or_a_name_is_no_signal() {
        for line in [
            "Compiling src/error.rs",
            "gcc -Werror on_error.c",
            "use kiln::error::Kind;",
            "copy fail-safe.js",
            "libgpg-error0",
        ] {
            let kinds = scan(line.as_bytes()).kinds;
            assert!(!kinds.has(Kind::Failure) && !kinds.has(Kind::Trouble), "{line:?}");
        }
    }

    #[test]
    fn lines_look_alike_if_only_their_numbers_differ() {
        let shape = |line: &str| scan(line.as_bytes()).shape;
        assert_eq!(shape("step 9 of a3f9c2 took  1 ms"), shape("step 10 of 77b01e took 12 ms"));
        assert_ne!(shape("step 9 passed"), shape("step 9 stalled"));
    }
}
