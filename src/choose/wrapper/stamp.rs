//! Finds a stamp at the start of a line, by the table in `stamps.rs`.

use crate::text::automaton::{Automaton, PackedTable};
use std::sync::LazyLock;

include!(concat!(env!("OUT_DIR"), "/stamps.rs"));

const MAX_BYTES: usize = 48;

/// The length of the stamp that starts `text`, with one blank after it.
pub fn len(text: &str) -> Option<usize> {
    let automaton = &*STAMPS;
    let mut longest = None;
    let mut state = automaton.start;
    for (at, byte) in text.bytes().chain([b'\n']).take(MAX_BYTES).enumerate() {
        // An automaton reports a match one byte after it. Its kind is 1 if no blank need follow.
        state = automaton.step(state, byte);
        match (automaton.kinds(state), byte) {
            _ if state == 0 => break,
            (0, _) => {}
            (_, b' ' | b'\t') => longest = Some(at + 1),
            (1, _) | (_, b'\r' | b'\n') => longest = Some(at),
            _ => {}
        }
    }
    longest
}

/// The number of a step, such as `#12`, if `stamp` starts with one.
pub fn step_in(stamp: &str) -> Option<&str> {
    stamp.split(' ').next().filter(|_| stamp.starts_with('#'))
}

/// Whether these stamps mostly run forward, as a clock does. Scores and durations can have the same form.
pub fn run_forward<'a>(stamps: impl Iterator<Item = &'a str> + Clone) -> bool {
    let changes = stamps.clone().zip(stamps.skip(1)).map(|(one, next)| (one.len(), one).cmp(&(next.len(), next)));
    let mut forward = 0;
    let mut back = 0;
    for change in changes {
        forward += usize::from(change.is_lt());
        back += usize::from(change.is_gt());
    }
    // One step back may be midnight, or the start of another run.
    back <= 1 + forward / 4
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_example_is_a_stamp() {
        for stamp in super::super::stamps::STAMPS.iter().flat_map(|(_, _, examples)| *examples) {
            assert_eq!(super::len(&format!("{stamp}   text")), Some(stamp.len() + 1), "{stamp}");
        }
        assert_eq!(["[03:04:05]text", "03:04:05 AMD"].map(super::len), [Some(10), Some(9)]);
    }

    #[test]
    fn other_numbers_are_no_stamp() {
        let numbers = ["12:1:error", "2026 was cold", "#0 main()", "1.5 seconds", "[1.5", "[1.5]: a link", "[812] a"];
        for text in numbers.into_iter().chain([
            "[12:5] a",
            "[INFO] text",
            "May 2 be",
            "03:04:05am",
            "7 00:04:05 ",
            "7 12 00:04:05 a",
            "03:04:05,7,9 a",
            "[12ms] a",
        ]) {
            assert_eq!(super::len(text), None, "{text}");
        }
    }
}
