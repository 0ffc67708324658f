//! Splits each line into its wrapper, which a logger or a runner put around it, and its body, which the program wrote.
//!
//! A wrapper is made of layers, which are taken off from the left for a whole batch of lines at a time:
//!
//! - A *stamp* is a time or a counter. Its form gives it away.
//! - A *name* says which job, service or package wrote the line, as in `web-1  | `. Ordinary text starts so too, so it
//!   counts only if it is repeated, in a long run of lines that all have one.
//! - A *margin* is anything else that every line starts with.
//!
//! A line of JSON with a line of text in it is an `envelope`.
//!
//! Readers look past all of that. But `compact` may remove only a time, and what it then names: a margin that varies
//! is data, and is shown.

mod envelope;
mod gutter;
mod margin;
mod rows;
mod stamp;
#[cfg(test)]
#[allow(dead_code, reason = "the patterns are for build.rs")]
mod stamps;

use super::weights::weights;
use super::words::scan::{self, Start};
use margin::Margin;
use std::borrow::Cow;

pub use gutter::Gutter;
pub use rows::{Rows, is_message};

/// Whether `line` starts with a time or a counter.
pub fn has_stamp(line: &str) -> bool {
    stamp::len(line).is_some()
}

weights! {
    /// A new name is learnt only from a run of so many lines that all have a name.
    min_run: usize = 16,
    /// It must come so many times in that run.
    min_repeats: usize = 3,
    /// More words than this before a colon are the start of a sentence, and no name.
    max_words: usize = 3,
    /// Behind a margin, most lines have a body of at least so many bytes.
    min_body: usize = 8,
}

const MAX_LAYERS: usize = 6;

/// The most bytes in a name or a margin.
const MAX_FIELD: usize = 400;

/// The most names that are remembered. The one that was learnt first makes way.
const MAX_NAMES: usize = 32;

/// A line, split.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unwrapped<'a> {
    /// The names in its wrapper. It is empty if there are none.
    pub source: Cow<'a, str>,
    pub body: Cow<'a, str>,
    /// Whether the wrapper holds more than where the line came from, so that it must be shown with it.
    pub has_fields: bool,
    pub prefix: Prefix<'a>,
}

/// What `compact` must still say of a wrapper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Prefix<'a> {
    /// The end of the line, from the first part of the wrapper that is data.
    data: Option<&'a str>,
    /// The size of the names in the source that come before that.
    names_len: usize,
    /// A margin before it that never varies.
    constant: &'a str,
}

impl<'a> Unwrapped<'a> {
    /// A `body` that had no wrapper, or none with a name in it.
    pub fn bare(body: &'a str) -> Self {
        Self { source: "".into(), body: body.into(), has_fields: false, prefix: Prefix::default() }
    }

    /// What `compact` shows of the line.
    pub fn shown(&self) -> &str {
        self.prefix.data.unwrap_or(&self.body)
    }

    /// Whether that was decoded, and so is not the end of the line.
    pub fn is_decoded(&self) -> bool {
        self.prefix.data.is_none() && matches!(self.body, Cow::Owned(_))
    }

    /// What `compact` says once, above the lines that it has taken it off.
    pub fn label(&self) -> Cow<'_, str> {
        let names = if self.prefix.data.is_some() { &self.source[..self.prefix.names_len] } else { &self.source };
        match (names, self.prefix.constant) {
            (one, "") | ("", one) => one.into(),
            (names, constant) => [names, constant].join(" ").into(),
        }
    }

    /// Has `compact` show all of the `line`.
    pub fn show_whole(&mut self, line: &'a str) {
        self.prefix = Prefix { data: Some(line), ..Prefix::default() };
    }
}

/// What has been learnt of the wrappers of one output.
pub struct Unwrapper {
    weights: Weights,
    /// Each with its delimiter.
    names: Vec<String>,
    margin: Option<Margin>,
    /// The least indentation that a line has had after its stamp. Programs seldom indent by one space, so if it is one,
    /// that space is taken for a part of the stamp.
    least_indent: Option<usize>,
}

/// A line that is being unwrapped.
struct Peeled<'a> {
    rest: &'a str,
    source: Cow<'a, str>,
    prefix: Prefix<'a>,
}

/// What may stand around a name.
const DELIMITERS: [char; 6] = [' ', '\t', '\r', '|', '│', ':'];

impl<'a> Peeled<'a> {
    /// Notes that the rest of the line starts with data.
    fn start_data(&mut self) {
        if self.prefix.data.is_none() {
            self.prefix.data = Some(self.rest);
            self.prefix.names_len = self.source.len();
        }
    }

    /// Takes off a margin, which leaves this `body`.
    fn take_margin(&mut self, body: &'a str, is_constant: bool) {
        let margin = self.rest[..self.rest.len() - body.len()].trim_matches(DELIMITERS);
        if is_constant && self.prefix.constant.is_empty() && self.prefix.data.is_none() {
            self.prefix.constant = margin;
        } else {
            self.start_data();
        }
        self.rest = body;
    }

    /// Takes off `len` bytes, which are a name and its delimiter.
    fn take_name(&mut self, len: usize) {
        let name = self.rest[..len].trim_matches(DELIMITERS);
        let name = name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name);
        self.source = if self.source.is_empty() { name.into() } else { [&self.source, " ", name].concat().into() };
        self.rest = &self.rest[len..];
    }
}

impl Unwrapper {
    pub fn new(weights: Weights) -> Self {
        Self { weights, names: Vec::new(), margin: None, least_indent: None }
    }

    #[inline(never)]
    pub fn unwrap<'a>(&mut self, lines: impl Iterator<Item = &'a str>) -> Vec<Unwrapped<'a>> {
        let mut lines = Vec::from_iter(lines.map(|rest| Peeled { rest, source: "".into(), prefix: Prefix::default() }));
        let mut has_stamps = false;
        for layer in 0..MAX_LAYERS {
            let is_stamped = self.take_stamps(&mut lines);
            has_stamps |= is_stamped;
            let is_named = self.take_margin(&mut lines) || self.take_names(&mut lines);
            if !(is_stamped || is_named || self.learn_margin(&lines, has_stamps, layer > 0)) {
                break;
            }
        }
        let open = |Peeled { rest, source, prefix }: Peeled<'a>| match envelope::open(rest) {
            Some(opened) if source.is_empty() => Unwrapped { prefix, ..opened },
            Some(opened) => Unwrapped { source: [&source, " ", &opened.source].concat().into(), prefix, ..opened },
            None => Unwrapped { source, body: rest.into(), has_fields: false, prefix },
        };
        lines.into_iter().map(open).collect()
    }

    /// Takes off each name that is known, after learning those of each long run. Returns whether there was any.
    fn take_names(&mut self, lines: &mut [Peeled]) -> bool {
        let min_run = self.weights.min_run;
        // A run that is long enough includes one of these lines, and most batches have no such run.
        let may_have_run = lines.iter().skip(min_run - 1).step_by(min_run).any(|line| name_len(line.rest).is_some());
        if self.names.is_empty() && !may_have_run {
            return false;
        }
        let fields = Vec::from_iter(lines.iter().map(|line| name_len(line.rest).map(|len| line.rest.split_at(len))));
        for run in fields.split(Option::is_none).filter(|run| run.len() >= min_run) {
            self.learn(&Vec::from_iter(run.iter().flatten().copied()), run.len() == lines.len());
        }
        let mut has_names = false;
        for (line, field) in lines.iter_mut().zip(fields) {
            if let Some((name, _)) = field.filter(|(name, _)| self.knows(name)) {
                line.take_name(name.len());
                has_names = true;
            }
        }
        has_names
    }

    fn knows(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name.trim_ascii_end())
    }

    /// Learns the names of a `run` of lines, each split after its name. A wrapper also stands before blank and indented
    /// lines, and a word such as `Downloading:` does not. So the run must have such a line, unless it `is_whole_batch`.
    fn learn(&mut self, run: &[(&str, &str)], is_whole_batch: bool) {
        if !is_whole_batch && !run.iter().any(|(_, rest)| rest.starts_with([' ', '\t', '\r']) || rest.is_empty()) {
            return;
        }
        let mut names =
            Vec::from_iter(run.iter().map(|(name, _)| name.trim_ascii_end()).filter(|name| !self.knows(name)));
        names.sort_unstable();
        let (repeated, rare): (Vec<_>, Vec<_>) =
            names.chunk_by(|a, b| a == b).partition(|same| same.len() >= self.weights.min_repeats);
        // If many of the names come only once or twice, they are keys or files.
        if rare.len() > run.len() / 4 {
            return;
        }
        let Weights { max_words, min_run, .. } = self.weights;
        let is_name = |name: &&str| match scan::read_start(name) {
            Start::Nothing => !name.ends_with(':') || name.split(' ').count() <= max_words,
            Start::Doubtful => is_whole_batch,
            // A level changes from line to line, and the name of a job does not.
            Start::DoubtfulLevel => {
                let mut stretches = run.split(|(other, _)| other.trim_ascii_end() != *name);
                is_whole_batch && stretches.any(|same| same.len() >= min_run)
            }
            // No program puts a time after its verdict on every line.
            Start::Verdict => {
                is_whole_batch && run.iter().all(|(_, rest)| rest.splitn(MAX_LAYERS, '\t').any(has_stamp))
            }
            Start::LevelOrPlace => false,
        };
        for name in repeated.iter().map(|same| same[0]).filter(is_name).take(MAX_NAMES) {
            self.names.drain(..usize::from(self.names.len() == MAX_NAMES));
            self.names.push(name.into());
        }
        // A rare name still counts if it ends with the same delimiter as a known one. A colon is too common for that.
        for name in rare.iter().map(|same| same[0]).filter(|name| !name.ends_with(':')) {
            let is_like = |known: &String| known.chars().next_back() == name.chars().next_back();
            if self.names.len() < MAX_NAMES && self.names.iter().any(is_like) && is_name(&name) {
                self.names.push(name.into());
            }
        }
    }

    /// Takes off each stamp, and returns whether there was any.
    fn take_stamps(&mut self, lines: &mut [Peeled]) -> bool {
        let with_stamp = lines.iter_mut().filter_map(|line| Some((&line.rest[..stamp::len(line.rest)?], line)));
        let mut stamped = Vec::from_iter(with_stamp);
        // Steps that run side by side each have a clock of their own.
        let are_times =
            stamp::run_forward(stamped.iter().map(|(stamp, _)| *stamp).filter(|stamp| !stamp.starts_with('#')));
        for (stamp, line) in &mut stamped {
            let body = &line.rest[stamp.len()..];
            if let Some(step) = stamp::step_in(stamp) {
                line.take_name(step.len());
            } else if !are_times {
                line.start_data();
            }
            line.rest = body;
            let indent = body.bytes().position(|byte| !matches!(byte, b' ' | b'\r'));
            self.least_indent = self.least_indent.into_iter().chain(indent).min();
        }
        if self.least_indent == Some(1) && stamped.len() >= self.weights.min_run {
            stamped.iter_mut().for_each(|(_, line)| line.rest = line.rest.strip_prefix(' ').unwrap_or(line.rest));
        }
        !stamped.is_empty()
    }

    /// Takes off the margin that is known, if most lines have it. Returns whether they do.
    fn take_margin(&self, lines: &mut [Peeled]) -> bool {
        let Some(margin) = &self.margin else { return false };
        let bodies = Vec::from_iter(lines.iter().map(|line| margin.body_of(line.rest)));
        if bodies.iter().flatten().count() <= lines.len() / 2 {
            return false;
        }
        let is_constant =
            margin.is_constant(lines.iter().zip(&bodies).filter(|(_, body)| body.is_some()).map(|(line, _)| line.rest));
        for (line, body) in lines.iter_mut().zip(bodies) {
            if let Some(body) = body {
                line.take_margin(body, is_constant);
            }
        }
        true
    }

    /// Learns the margin of `lines`, and returns whether they have one.
    fn learn_margin(&mut self, lines: &[Peeled], follows_stamp: bool, follows_layer: bool) -> bool {
        if lines.len() < self.weights.min_run {
            return false;
        }
        let rests = Vec::from_iter(lines.iter().map(|line| line.rest));
        let Some(margin) = Margin::of(&rests, follows_stamp, follows_layer, self.weights.min_body) else {
            return false;
        };
        self.margin = Some(margin);
        true
    }
}

/// The length of what could be a name at the start of `text`, with its delimiter and one space after that.
fn name_len(text: &str) -> Option<usize> {
    let bytes = &text.as_bytes()[..text.len().min(MAX_FIELD)];
    // A name may have any delimiter in it, if a tab and a stamp show where it ends.
    if let Some(tab) = memchr::memchr(b'\t', bytes).filter(|&tab| tab > 0)
        && memchr::memchr_iter(b'\t', bytes).take(MAX_LAYERS).any(|tab| has_stamp(&text[tab + 1..]))
    {
        return Some(tab + 1);
    }
    let delimiters = match bytes.first()? {
        b'[' => [b']'; 3],
        b'(' => [b')'; 3],
        b'{' | b'\t' => return None,
        _ => *b"\t|:",
    };
    memchr::memchr3_iter(delimiters[0], delimiters[1], delimiters[2], bytes).find_map(|at| {
        match (bytes[at], &text.as_bytes()[at + 1..]) {
            _ if bytes[..at].trim_ascii_start().is_empty() => None,
            (b'\t', _) | (_, [] | [b'\r']) => Some(at + 1),
            (_, [b' ', ..]) => Some(at + 2),
            (b']', [b':'] | [b':', b'\r']) => Some(at + 2),
            (b']', [b':', b' ', ..]) => Some(at + 3),
            _ => None,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const BODIES: [&str; 4] = ["PASS src/kiln.test.ts", "", "    Expected: 1200 degrees", "error: there is no gas"];

    /// The sources that are found in 40 lines behind `prefix`, whose `#` is a number. Their bodies must be as they were.
    fn sources(prefix: &str) -> Vec<String> {
        let lines = Vec::from_iter((0..40).map(|at| prefix.replace('#', &(at + 10).to_string()) + BODIES[at % 4]));
        let unwrapped = Unwrapper::new(Weights::DEFAULT).unwrap(lines.iter().map(String::as_str));
        assert_eq!(Vec::from_iter(unwrapped.iter().map(|line| &line.body[..])), BODIES.repeat(10), "{prefix}");
        let mut sources = Vec::from_iter(unwrapped.into_iter().map(|line| line.source.into_owned()));
        sources.dedup();
        sources
    }

    #[test]
    fn wrappers_come_off_and_give_their_names() {
        for (prefix, source) in [
            ("", ""),
            ("2026-01-02T03:04:#.678Z ", ""),
            ("lint (linux)\tRun it\t2026-01-02T03:04:#.678Z ", "lint (linux) Run it"),
            ("✅ test\tRun a: b || exit 1\t03:04:# ", "✅ test Run a: b || exit 1"),
            ("✅\tFAIL\t03:04:# ", "✅ FAIL"),
            ("[❌ e2e tests] ", "❌ e2e tests"),
            ("no ERROR here | ", "no ERROR here"),
            ("api-2  | 03:04:# ", "api-2"),
            ("@shop/web:test: ", "@shop/web:test"),
            ("[pod/api-7d9/app] ", "pod/api-7d9/app"),
            ("Jan  2 03:04:# kiln app[812]: ", "kiln app[812]"),
            ("==> default: ", "==> default"),
            ("2026-01-02T03:04:#Z stdout F ", ""),
            ("03:04:#  ", ""),
            ("2026-01-02T03:04:#Z #O ", ""),
            ("│ ", ""),
            ("job#> ", ""),
            ("[rank0]: ", "rank0"),
            ("[+#.5s] ", ""),
            ("[03:04:#]W:\t [Step 2/3] ", "W"),
            ("[CI/test]   | ", "CI/test"),
            ("03:04:# | kiln | ", ""),
            ("  # | ", ""),
            ("#:", ""),
        ] {
            assert_eq!(sources(prefix), [source], "{prefix}");
        }
    }

    #[test]
    fn a_counter_may_be_padded_and_a_bar_may_be_missing_from_a_runners_own_lines() {
        let counted = |at: usize| format!("{at:>4}\t{}", BODIES[at % 4]);
        let barred = |at: usize| format!("[job] {}{}", if at.is_multiple_of(8) { "" } else { "  | " }, BODIES[at % 4]);
        for lines in [counted, barred].map(|line| Vec::from_iter((0..40).map(line))) {
            let unwrapped = Unwrapper::new(Weights::DEFAULT).unwrap(lines.iter().map(String::as_str));
            assert_eq!(Vec::from_iter(unwrapped.iter().map(|line| &line.body[..])), BODIES.repeat(10));
        }
    }

    #[test]
    fn a_margin_behind_a_stamp_may_vary_a_little() {
        let line =
            |at: usize| format!("03:04:05 {} F {}", if at % 4 == 3 { "stderr" } else { "stdout" }, BODIES[at % 4]);
        let lines = Vec::from_iter((0..40).map(line));
        let unwrapped = Unwrapper::new(Weights::DEFAULT).unwrap(lines.iter().map(String::as_str));
        assert_eq!(Vec::from_iter(unwrapped.iter().map(|line| &line.body[..])), BODIES.repeat(10));
    }

    #[test]
    fn a_start_that_a_line_lacks_is_no_margin() {
        let lines = [&["/**"][..], &[" * The door of a kiln.", " *", " * It must be shut."].repeat(10)].concat();
        let unwrapped = Unwrapper::new(Weights::DEFAULT).unwrap(lines.iter().copied());
        assert_eq!(Vec::from_iter(unwrapped.iter().map(|line| &line.body[..])), lines);
    }

    #[test]
    fn what_only_looks_like_a_wrapper_stays() {
        for start in
            ["[INFO] ", "error: ", "src/kiln#.ts: ", "src/kiln.ts:#:1: ", "npm ERR! ", "Unable to open the file: "]
        {
            let lines = Vec::from_iter((0..40).map(|at| start.replace('#', &at.to_string()) + BODIES[at % 2 * 2]));
            let unwrapped = Unwrapper::new(Weights::DEFAULT).unwrap(lines.iter().map(String::as_str));
            assert!(unwrapped.iter().zip(&lines).all(|(line, whole)| line.body == *whole), "{start}");
        }
    }
}
