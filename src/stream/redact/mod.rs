//! Replaces secrets with `[redacted]`: those that `shapes.rs` knows, and the caller's own values.
//!
//! The text is searched in steps of a fixed size, each with a fixed stretch of text on both sides. So the result does
//! not depend on how the stream is split.

mod changes;
mod cursor;
mod encoded;
mod escapes;
mod headers;
mod logins;
mod look;
mod marker;
mod named;
mod names;
mod private_key;
mod records;
mod separator;
mod shapes;
mod tokens;
mod urls;
mod values;

use super::{Findings, Next, Passage, Stage};
use crate::error::Result;
use crate::limits::MAX_SECRET_BYTES;
use cursor::{BEHIND, Cursor, SAMPLE};
use marker::Writer;
use shapes::Shape;
use std::ops::Range;
use std::rc::Rc;
use values::Values;

const STEP: usize = 64 * 1024;

/// How much text after a step is looked at.
const AHEAD: usize = values::MAX_GROWTH * MAX_SECRET_BYTES;

/// A stream that ends after so many bytes of a value was cut off in it. A preview holds back even fewer.
const MIN_TORN_BYTES: usize = 8;
const MIN_DOUBTFUL_BYTES: usize = 4;

/// The secrets in a text.
#[derive(Clone, Default)]
struct Found {
    /// In no order. They may overlap.
    secrets: Vec<Range<usize>>,
    /// How far a rule has read. Cues well before this are passed over, so that the time stays linear.
    read_to: usize,
}

impl Found {
    /// Notes the `secret` that starts at `cursor`. Its result lets a rule end with it.
    fn add(&mut self, cursor: Cursor, secret: &[u8]) -> Option<()> {
        (!secret.is_empty()).then(|| self.secrets.push(cursor.at..cursor.at + secret.len()))
    }

    /// Tries the rule of each cue in a `part` of `text`. Returns the shape of the secret that reaches furthest.
    fn add_shapes(&mut self, text: &[u8], part: Range<usize>) -> Option<&'static Shape> {
        let mut furthest = None;
        for (cue, spelling, shape) in shapes::cues_in(text, part.clone()) {
            let count = self.secrets.len();
            if cue.at + SAMPLE >= self.read_to {
                (shape.find)(cue, spelling, self);
            }
            if let Some(secret) = self.secrets[count..].last().filter(|secret| secret.end >= self.read_to) {
                (self.read_to, furthest) = (secret.end, Some(shape));
            }
        }
        for block in encoded::find_all(text, part, &has_shape) {
            if block.end >= self.read_to {
                (self.read_to, furthest) = (block.end, Some(&shapes::ENCODED));
            }
            self.secrets.push(block);
        }
        furthest
    }
}

/// Whether `text` has a secret that its shape gives away.
fn has_shape(text: &[u8]) -> bool {
    let mut found = Found::default();
    found.add_shapes(text, 0..text.len());
    !found.secrets.is_empty()
}

#[derive(Clone)]
pub struct Redactor {
    values: Rc<Values>,
    writer: Writer,
    /// The text that has not been passed on, after some that has. The offsets below are in it.
    held: String,
    /// All before this has been searched, and all before `done` has been passed on or replaced.
    searched: usize,
    done: usize,
    /// The secrets that have not been replaced yet.
    found: Found,
    /// The shape of a secret that reached as far as a step could see.
    unfinished: Option<&'static Shape>,
    count: u64,
    /// A preview leaves out its last word if the next chunk could show that to be a secret.
    is_preview: bool,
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
    /// With `expects_json`, a secret that is a number of JSON becomes a string.
    pub fn new(values: &[String], expects_json: bool) -> Self {
        let (held, found, mut writer) = <(String, Found, Writer)>::default();
        writer.expects_json = expects_json;
        let values = Values::new(values).into();
        Self { values, writer, held, searched: 0, done: 0, found, unfinished: None, count: 0, is_preview: false }
    }

    /// Whether `text` has all of one of the caller's values.
    pub fn finds_value_in(&self, text: &str) -> bool {
        !self.values.find_all(text.as_bytes()).is_empty()
    }

    /// The secrets in a `text` that is not part of the stream.
    fn secrets_in(&self, text: &[u8]) -> Vec<Range<usize>> {
        let mut found = Found { secrets: self.values.find_all(text), read_to: 0 };
        found.add_shapes(text, 0..text.len());
        found.secrets
    }

    /// Whether `text` has any secret.
    pub fn would_change(&self, text: &str) -> bool {
        !self.secrets_in(text.as_bytes()).is_empty()
    }

    /// Where a secret of several lines starts, if it may go on after `text`.
    pub fn unfinished_in(&self, text: &[u8]) -> Option<usize> {
        self.values.unfinished_in(text, MIN_TORN_BYTES).into_iter().chain(private_key::unfinished_in(text)).min()
    }

    /// The last offset up to `at` at which `text` can be parted without parting a secret from its name.
    pub fn safe_cut(&self, text: &[u8], at: usize) -> usize {
        let mut secrets = self.secrets_in(text);
        secrets.sort_unstable_by_key(|secret| secret.start);
        let before = |at: usize, secret: &Range<usize>| {
            if at < secret.end { at.min(secret.start.saturating_sub(BEHIND)) } else { at }
        };
        secrets.iter().rev().fold(at, before)
    }

    /// If the last `text` of some stream ends inside a value: that text redacted, and the number of its secrets.
    pub fn redact_torn(&self, text: &[u8]) -> Option<(String, u64)> {
        self.values.unfinished_in(text, MIN_TORN_BYTES)?;
        let mut fresh = Self { values: Rc::clone(&self.values), ..Self::new(&[], false) };
        Some((fresh.write(&String::from_utf8_lossy(text), true), fresh.count))
    }

    /// Takes the next `text`, and returns the text that can no longer change.
    fn write(&mut self, text: &str, is_last: bool) -> String {
        self.held.push_str(text);
        let mut finished = String::new();
        while self.held.len() > self.searched + STEP + AHEAD {
            let [end, visible] = [STEP, STEP + AHEAD].map(|len| self.held.floor_char_boundary(self.searched + len));
            self.search(end, visible);
            self.replace(end, visible, &mut finished);
            self.forget(self.held.floor_char_boundary(end - BEHIND));
        }
        if is_last {
            let end = self.search_to_end();
            self.replace(end, self.held.len(), &mut finished);
        }
        finished
    }

    /// Finds the secrets whose cues or values start before `end`, in the text up to `visible`.
    #[inline(never)]
    fn search(&mut self, end: usize, visible: usize) {
        let (text, from) = (&self.held.as_bytes()[..visible], std::mem::replace(&mut self.searched, end));
        if let Some(shape) = self.unfinished {
            shape.follow(Cursor { text, at: self.found.read_to }, &mut self.found);
        }
        let furthest = self.found.add_shapes(text, from..end).or(self.unfinished);
        self.unfinished = furthest.filter(|_| self.found.read_to + private_key::MAX_GAP >= visible);

        let values = self.values.find_all(&text[from..visible.min(end + self.values.reach())]).into_iter();
        let values = values.map(|value| from + value.start..from + value.end);
        self.found.secrets.extend(values.filter(|value| value.start < end));
    }

    /// Searches all that is left. Returns how much of it may be shown.
    fn search_to_end(&mut self) -> usize {
        let len = self.held.len();
        self.search(len, len);
        let text = self.held.as_bytes();
        if !self.is_preview {
            self.found.secrets.extend(self.values.unfinished_in(text, MIN_TORN_BYTES).map(|start| start..len));
            return len;
        }
        let [last_line, last_word] =
            [&['\n'][..], &['\n', ' ']].map(|ends| self.held.rfind(ends).map_or(0, |end| end + 1));
        let last_cue = shapes::cues_in(text, last_line..len).last().map(|(cue, spelling, _)| cue.at + spelling.len());
        let in_shape = last_cue.or(private_key::unfinished_in(text)).map(|start| start.max(last_word));
        let in_value = self.values.unfinished_in(text, MIN_DOUBTFUL_BYTES);
        self.held.floor_char_boundary(in_shape.into_iter().chain(in_value).min().unwrap_or(len))
    }

    /// Adds the text up to `end` to `finished`, with a marker for each secret that starts in it. Overlaps count once.
    fn replace(&mut self, end: usize, visible: usize, finished: &mut String) {
        let (text, secrets) = (&self.held[..visible], &mut self.found.secrets);
        secrets.sort_unstable_by_key(|secret| (secret.start, usize::MAX - secret.end));
        for secret in secrets.drain(..secrets.partition_point(|secret| secret.start < end)) {
            let secret = text.floor_char_boundary(secret.start)..text.ceil_char_boundary(secret.end);
            self.done = if secret.start < self.done {
                self.done.max(secret.end)
            } else {
                self.count += 1;
                self.writer.replace(text, self.done, secret, finished)
            };
        }
        self.writer.copy(text.get(self.done..end).unwrap_or_default(), finished);
        self.done = self.done.max(end);
    }

    /// Lets go of the first `len` bytes.
    fn forget(&mut self, len: usize) {
        self.held.drain(..len);
        let secrets = self.found.secrets.iter_mut().flat_map(|secret| [&mut secret.start, &mut secret.end]);
        let others = [&mut self.searched, &mut self.done, &mut self.found.read_to];
        secrets.chain(others).for_each(|offset| *offset = offset.saturating_sub(len));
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
            let mut redactor = Redactor::new(&values, false);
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
    fn a_secret_is_found_at_each_distance_from_the_end_of_a_step() {
        for distance in 0..60 {
            let filler = " ".repeat(STEP - distance);
            let text = format!("{filler}db_password: hunter2\n%6biln-glaze{}", " ".repeat(2 * AHEAD));
            assert_eq!(redacted(&text, &["kiln-glaze"]).trim(), "db_password: [redacted]\n[redacted]");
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
        let text = r#"%25a\\b%c3%A9+\u0026\/ \u0025a%5Cbé%20&/ &#37;\x61\\b\303\251\ &amp;&#x2F;"#;
        assert_eq!(redacted(text, &[r"%a\bé &/"]), "[redacted] [redacted] [redacted]");
    }

    #[test]
    fn a_value_goes_although_its_start_could_be_part_of_an_escape() {
        assert_eq!(redacted(r"C:\nightly-key 9%41-kiln", &["nightly-key", "41-kiln"]), r"C:\[redacted] 9%[redacted]");
        assert_eq!(
            redacted(r#"["\nightly-key","glazes\\"]"#, &["nightly-key", r"glazes\"]),
            r#"["[redacted]","[redacted]"]"#
        );
    }
}
