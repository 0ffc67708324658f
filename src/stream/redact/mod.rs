//! Replaces secrets with `[redacted]`: those that `shapes.rs` knows, and the caller's own values.
//!
//! A sieve finds the few places at which one could start. Each is judged by a fixed stretch of text around it, which is
//! held back until it has come, so the result does not depend on how the stream is split.

mod rules;
mod shapes;
mod values;
mod words;

use super::{Findings, Next, Passage, Stage};
use crate::error::Result;
use crate::limits::MAX_SECRET_BYTES;
use crate::text::sieve::{Index, Sieve, key_of};
use rules::{Cue, Run};
use shapes::{SHAPES, Shape};
use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;
use values::{Found, Needle};

const MARKER: &str = "[redacted]";

/// How far a secret is looked for after its start: a value can be six times as long once it is escaped.
const AHEAD: usize = 6 * MAX_SECRET_BYTES;

/// How much of the text before a cue is looked at.
const BEHIND: usize = 64;

/// A cue that is further than this from the end of a secret that it is in is passed over, so the time stays linear.
const OVERLAP: usize = 256;

/// A stream that ends in so many bytes of a value's start was cut off in it.
const MIN_TORN_BYTES: usize = 8;

/// The key of the first bytes of `text`, whatever their case.
#[inline(always)]
fn folded_key(text: &[u8]) -> u32 {
    key_of(text) | 0x2020_2020
}

static CUES: LazyLock<Index<(&Shape, &str)>> = LazyLock::new(|| {
    let cues = SHAPES.iter().flat_map(|shape| shape.cues.iter().map(move |&cue| (shape, cue)));
    // A cue of three bytes can be followed by any fourth.
    let fourths = |cue: &str| 0..=if cue.len() < 4 { u8::MAX } else { 0 };
    let keys_of = |&(_, cue): &(&Shape, &str)| {
        fourths(cue).map(|fourth| folded_key(&[cue.as_bytes(), &[fourth]].concat())).collect()
    };
    Index::new(cues.collect(), keys_of, Sieve::default())
});

#[derive(Clone)]
pub struct Redactor {
    /// The sieve of these has the cues too.
    values: Rc<Index<Needle>>,
    /// The text that has not been passed on, after some that has. The offsets below are in it.
    held: String,
    /// All before this has been searched, and all before the next has been passed on or replaced.
    searched: usize,
    done: usize,
    /// The start and the end of each secret that has been found and not yet replaced.
    found: Vec<(usize, usize)>,
    /// The last secret that a shape found.
    last_shape: Range<usize>,
    /// Where each secret that may go on has been followed to.
    unfinished: Vec<(usize, Run)>,
    count: u64,
    /// Whether this is a preview, whose last words the next chunk could show to be a secret. They start here.
    is_preview: bool,
    in_doubt: usize,
}

impl Stage for Redactor {
    fn pass(&mut self, Passage { text, is_last, .. }: Passage, next: Next) -> Result<()> {
        // Lines are numbered as in the redacted text, since that is what the file holds.
        next(Passage { text: &self.write(text, is_last), raw_lines: &[], is_last })
    }

    fn report(&self, findings: &mut Findings) {
        findings.redacted += self.count;
    }

    fn copy(&self) -> Box<dyn Stage> {
        Box::new(Self { is_preview: true, ..self.clone() })
    }
}

impl Redactor {
    pub fn new(values: &[String]) -> Self {
        let needles = values.iter().flat_map(|value| values::needles(value)).collect();
        let keys_of = |needle: &Needle| needle.starts().iter().map(|start| folded_key(start)).collect();
        let values = Index::new(needles, keys_of, CUES.sieve.clone()).into();
        let (held, found, unfinished, last_shape) = Default::default();
        let in_doubt = usize::MAX;
        Self {
            values,
            held,
            searched: 0,
            done: 0,
            found,
            last_shape,
            unfinished,
            count: 0,
            is_preview: false,
            in_doubt,
        }
    }

    /// Whether `text` has all of one of the caller's values.
    pub fn finds_value_in(&self, text: &str) -> bool {
        let mut ends = Vec::new();
        let mut rests = (0..text.len()).map(|at| &text.as_bytes()[at..]);
        rests.any(|rest| {
            self.values
                .get(folded_key(rest))
                .any(|needle| matches!(needle.find(rest, &mut ends), Some(Found::Whole(_))))
        })
    }

    /// Takes the next `text`, and returns the text that can no longer change.
    fn write(&mut self, text: &str, is_last: bool) -> String {
        self.held.push_str(text);
        if !is_last && self.held.len() < self.searched + 2 * AHEAD {
            return String::new();
        }
        let end = if is_last { self.held.len() } else { self.held.floor_char_boundary(self.held.len() - AHEAD) };
        self.search(end);
        let finished = self.replace(end.min(self.in_doubt));
        self.forget(self.held.floor_char_boundary(end.saturating_sub(BEHIND)));
        finished
    }

    /// Finds the secrets whose cues or values start before `end`.
    #[inline(never)]
    fn search(&mut self, end: usize) {
        let (values, mut ends) = (Rc::clone(&self.values), Vec::new());
        while let Some(at) = self.next_place(&values.sieve, end) {
            self.searched = at + 1;
            self.follow_unfinished(at);
            self.try_values(&values, at, &mut ends);
            if !(self.last_shape.start <= at && at + OVERLAP < self.last_shape.end) {
                self.try_shapes(at);
            }
        }
        self.follow_unfinished(end);
        self.searched = end;
    }

    #[inline(never)]
    fn next_place(&self, sieve: &Sieve, end: usize) -> Option<usize> {
        let text = self.held.as_bytes().get(self.searched..self.held.len().min(end + 3))?;
        Some(self.searched + text.windows(4).position(|start| sieve.may_have(folded_key(start)))?)
    }

    /// As much of the text from `at` as may be looked at.
    fn ahead(&self, at: usize) -> &[u8] {
        &self.held.as_bytes()[at..self.held.floor_char_boundary(at + AHEAD)]
    }

    fn try_values(&mut self, values: &Index<Needle>, at: usize, ends: &mut Vec<usize>) {
        let left = self.held.len() - at;
        for needle in values.get(folded_key(self.ahead(at))) {
            match needle.find(self.ahead(at), ends) {
                Some(Found::Whole(len)) => self.found.push((at, at + len)),
                Some(Found::Start) if left < AHEAD && self.is_preview => self.in_doubt = self.in_doubt.min(at),
                Some(Found::Start) if (MIN_TORN_BYTES..AHEAD).contains(&left) => self.found.push((at, at + left)),
                _ => {}
            }
        }
    }

    fn try_shapes(&mut self, at: usize) {
        for &(shape, spelling) in CUES.get(folded_key(self.ahead(at))) {
            let (before, text) = (&self.held.as_bytes()[at.saturating_sub(BEHIND)..at], self.ahead(at));
            if !text.get(..spelling.len()).is_some_and(|start| start.eq_ignore_ascii_case(spelling.as_bytes())) {
                continue;
            }
            match (shape.find)(Cue { before, text, spelling }) {
                Some(secret) => self.note(at + secret.start..at + secret.end, shape.goes_on),
                None if self.is_preview && self.held.len() - at < AHEAD && !text.contains(&b'\n') => {
                    let last_word = self.held.rfind(' ').map_or(0, |blank| blank + 1);
                    self.in_doubt = self.in_doubt.min(last_word.max(at + spelling.len()));
                }
                None => {}
            }
        }
    }

    /// Notes a `secret` that a shape found. A long one may have been cut short, and then `goes_on` follows it.
    fn note(&mut self, secret: Range<usize>, goes_on: Run) {
        if secret.len() > AHEAD / 2 {
            self.unfinished.retain(|&(at, other)| other != goes_on || at > secret.end);
            self.unfinished.push((secret.end, goes_on));
        }
        self.found.push((secret.start, secret.end));
        self.last_shape = secret;
    }

    fn follow_unfinished(&mut self, end: usize) {
        while let Some(index) = self.unfinished.iter().position(|&(at, _)| at < end) {
            let (at, goes_on) = self.unfinished.remove(index);
            // It overlaps the part before it, so that they count as one.
            self.note(at - 1..at + goes_on.measure(self.ahead(at)), goes_on);
        }
    }

    /// Returns the text up to `end`, with a marker for each secret that starts in it. Secrets that overlap are one.
    fn replace(&mut self, end: usize) -> String {
        let mut finished = String::with_capacity(end.saturating_sub(self.done));
        self.found.sort_unstable();
        for (start, secret_end) in self.found.drain(..self.found.partition_point(|&(start, _)| start < end)) {
            if start >= self.done {
                finished.extend([&self.held[self.done..start], MARKER]);
                self.count += 1;
            }
            self.done = self.done.max(secret_end);
        }
        finished.push_str(self.held.get(self.done..end).unwrap_or_default());
        self.done = self.done.max(end);
        finished
    }

    /// Lets go of the first `len` bytes.
    fn forget(&mut self, len: usize) {
        self.held.drain(..len);
        let found = self.found.iter_mut().flat_map(|(start, end)| [start, end]);
        let others = [&mut self.searched, &mut self.done, &mut self.last_shape.start, &mut self.last_shape.end];
        let offsets = found.chain(self.unfinished.iter_mut().map(|(at, _)| at)).chain(others);
        offsets.for_each(|offset| *offset = offset.saturating_sub(len));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `text` redacted, which must be the same however it is split.
    pub fn redacted(text: &str, values: &[&str]) -> String {
        let (values, characters) =
            (Vec::from_iter(values.iter().map(|&value| value.into())), Vec::from_iter(text.chars()));
        let [whole, rest @ ..] = [usize::MAX, 1, 40_000].map(|size| {
            let mut redactor = Redactor::new(&values);
            let finished = String::from_iter(
                characters.chunks(size).map(|chunk| redactor.write(&String::from_iter(chunk), false)),
            );
            finished + &redactor.write("", true)
        });
        assert!(rest.iter().all(|other| *other == whole));
        whole
    }

    #[test]
    fn a_secret_of_any_length_is_one_marker() {
        let (filler, key_line) = ("é ".repeat(40_000), format!("{}\n", "Zq7x".repeat(16)));
        let key = format!("-----BEGIN PRIVATE KEY-----\n{}-----END PRIVATE KEY-----", key_line.repeat(4000));
        for (name, secret) in [("TOKEN=", "é".repeat(150_000)), ("TOKEN=", "TOKEN=".repeat(90_000)), ("", key)] {
            let text = format!("{filler}{name}{secret} {filler}");
            assert!(redacted(&text, &[]) == format!("{filler}{name}[redacted] {filler}"), "{}", &secret[..20]);
        }
    }

    #[test]
    fn values_that_overlap_are_one_marker_and_those_that_touch_are_two() {
        assert_eq!(
            redacted("a kiln-glaze-cone.kiln-glazekiln-glaze", &["kiln-glaze", "glaze-cone"]),
            "a [redacted].[redacted][redacted]"
        );
    }

    #[test]
    fn each_character_may_be_spelt_in_its_own_way() {
        let text = r#"%25a\\b%c3%A9+\u0026\/ \u0025a%5Cbé%20&/"#;
        assert_eq!(redacted(text, &[r"%a\bé &/"]), "[redacted] [redacted]");
    }
}
