//! The one type that a string, bytes and a stream all become.

use super::doubt::{Doubt, unsplit_warning};
use super::options::{Keep, Settings};
use super::spill::Spill;
use crate::error::{Cause, Problem};
use crate::text::Side;
use crate::text::count::utf8_len;

/// As much of an output as a task can hold, with its counts and its file. It owns its text.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub(crate) settings: Settings,
    pub(crate) spans: Vec<Span>,
    /// The bytes received.
    pub(crate) total_bytes: u64,
    /// The UTF-8 size of all of the text. Where only the ends were read, the middle counts as it was received.
    pub(crate) text_bytes: u64,
    /// Whether the output was within its `max_input_bytes`, so that a higher limit would have kept no more.
    pub(crate) is_within_limit: bool,
    /// Whether its producer stopped early.
    pub(crate) is_incomplete: bool,
    /// The changes that defusing made in all of the text.
    pub(crate) defused: u64,
    pub(crate) doubts: Vec<Doubt>,
    /// The file that holds all of the output, or would if a task needed it.
    pub(crate) spill: Option<Spill>,
    /// Why there is no file, although one was asked for.
    pub(crate) spill_failure: Option<Cause>,
    /// All of a short stream as it came, for a file that has not been written yet.
    pub(crate) raw: Option<Vec<u8>>,
}

/// A stretch of an output's text: well-formed, and free of NUL.
#[derive(Clone, Debug)]
pub struct Span {
    pub place: Place,
    pub text: Vec<u16>,
}

/// Where in its output a span is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// It is all of the text.
    Whole,
    /// It starts where the text does, or ends where the text does.
    At(Side),
    /// It is one line, without its line break.
    Line(Line),
}

/// A line that `Keep::Relevant` may choose, with any exact repeats of it that follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// The offset in the text at which it starts, and that after its last repeat and that one's line break.
    pub start: u64,
    pub end: u64,
    /// The size of one copy, without its line break.
    pub bytes: u64,
    /// Its number in the raw output, from 1, and that of its last repeat.
    pub number: u64,
    pub last_number: u64,
    pub repeats: u64,
    /// Lines of a higher rank are chosen first.
    pub rank: u16,
    /// Where its middle is missing, if it was too long to hold.
    pub hole: Option<Hole>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hole {
    /// The offset in the span's text at which the line's head ends and its tail starts.
    pub at: usize,
}

impl Line {
    /// Whether its last copy ends in a line break, as all but the last line of an output do.
    pub fn has_last_break(&self) -> bool {
        self.end - self.start == (self.repeats + 1) * (self.bytes + 1)
    }
}

impl Excerpt {
    /// An excerpt with no text yet.
    pub(crate) fn new(settings: Settings, total_bytes: u64) -> Self {
        Self {
            settings,
            spans: Vec::new(),
            total_bytes,
            text_bytes: total_bytes,
            is_within_limit: false,
            is_incomplete: false,
            defused: 0,
            doubts: Vec::new(),
            spill: None,
            spill_failure: None,
            raw: None,
        }
    }

    /// Sets the spans. If one is the whole text, that gives its exact size.
    pub(crate) fn set_spans(&mut self, spans: Vec<Span>) {
        self.spans = spans;
        if let Some(whole) = self.whole() {
            self.text_bytes = utf8_len(whole) as u64;
        }
    }

    /// All of the text, if the excerpt has it.
    pub(crate) fn whole(&self) -> Option<&[u16]> {
        self.spans.first().filter(|span| span.place == Place::Whole).map(|span| &span.text[..])
    }

    /// Text that reaches this end of the output. It is empty if that end was not kept.
    pub(crate) fn end(&self, side: Side) -> &[u16] {
        let span = self.spans.iter().find(|span| span.place == Place::Whole || span.place == Place::At(side));
        span.map_or(&[], |span| &span.text)
    }

    /// The lines that may be chosen, in order, with their texts. The first and the last line of the text are among them.
    pub(crate) fn lines(&self) -> impl DoubleEndedIterator<Item = (&Line, &[u16])> {
        self.spans
            .iter()
            .filter_map(|span| if let Place::Line(line) = &span.place { Some((line, &span.text[..])) } else { None })
    }

    pub(crate) fn keep(&self) -> Keep {
        self.settings.keep
    }

    /// The most bytes of its text that may cross.
    pub(crate) fn limit(&self) -> usize {
        self.settings.max_input_bytes
    }

    /// The path that a task gives if it does not hold all of the text.
    pub fn path(&self) -> Option<&str> {
        self.spill.as_ref().map(|spill| &spill.path[..])
    }

    /// The path of its file, if that has been written.
    pub fn written_path(&self) -> Option<&str> {
        self.spill.as_ref().filter(|spill| spill.is_written).map(|spill| &spill.path[..])
    }

    /// The warnings about how the input called `name` was read.
    pub(crate) fn warnings(&self, name: &str) -> impl Iterator<Item = Problem> {
        self.doubts.iter().map(move |doubt| doubt.warning(name))
    }

    /// The warning for a task that holds a choice of its lines, if carriage returns may have been their ends.
    pub(crate) fn line_end_warning(&self, name: &str) -> Option<Problem> {
        let has_return = |text: &[u16]| text.split_last().is_some_and(|(_, rest)| rest.contains(&b'\r'.into()));
        self.lines()
            .any(|(line, text)| line.bytes > self.text_bytes / 2 && has_return(text))
            .then(|| unsplit_warning(name))
    }

    /// The warning for a task that would have named its file, if that failed.
    pub(crate) fn spill_warning(&self, name: &str) -> Option<Problem> {
        let cause = self.spill_failure.clone()?;
        let message = format!(
            "The file for the input \"{name}\" failed ({}: {}), so what was cut from it is lost. \
             \"spillDir\" must be a writable folder with room.",
            cause.code, cause.message
        );
        Some(Problem { input: Some(name.into()), cause: Some(cause), ..Problem::new("WARN_HANDOFF_SPILL", message) })
    }
}
