//! Takes the wrappers off the lines of a text, and reads the signals in what is left.

use crate::choose::lines::split::{Batch, Span};
use crate::choose::syntax::place::is_pointer;
use crate::choose::words::scan::{self, Reading, Signals};
use crate::choose::words::signals::Signal;
use crate::choose::wrapper::{self, Gutter, Unwrapped, Unwrapper};

/// What has been learnt of all that stands before the bodies of a text's lines.
pub struct Wrappers {
    gutter: Gutter,
    /// A format that has no use for signals has no wrappers either, but for a viewer's numbers.
    unwrapper: Option<Unwrapper>,
}

impl Wrappers {
    pub fn new(weights: wrapper::Weights, reads_signals: bool) -> Self {
        Self { gutter: Gutter::default(), unwrapper: reads_signals.then(|| Unwrapper::new(weights)) }
    }

    #[inline(never)]
    pub fn take_off<'a>(&mut self, spans: &[Span<'a>]) -> Vec<Unwrapped<'a>> {
        let lines = self.gutter.strip(spans.iter().map(|span| span.text)).into_iter();
        match &mut self.unwrapper {
            Some(unwrapper) => unwrapper.unwrap(lines),
            None => lines.map(Unwrapped::bare).collect(),
        }
    }
}

/// Passes on each of the `lines` of a `batch`, with what can be read from it.
#[inline(never)]
pub fn read_each(
    batch: &Batch,
    spans: &[Span],
    lines: &[Unwrapped],
    reads_signals: bool,
    take: &mut dyn FnMut(&Span, &Unwrapped, Reading),
) {
    if !reads_signals {
        for (span, line) in spans.iter().zip(lines) {
            take(span, line, Reading::without_signals(&line.body, &line.body));
        }
        return;
    }
    let readings = scan::read_all(&batch.text, lines.iter().map(|line| &line.body[..]));
    let mut below = lines.iter().skip(1);
    for ((span, line), mut reading) in spans.iter().zip(lines).zip(readings) {
        if below.next().is_some_and(|below| reading.indent == 0 && is_pointer(&below.body)) {
            reading.signals = reading.signals.with(Signals::of(&[Signal::Location]));
        }
        if line.has_fields {
            let whole = scan::read(span.text);
            reading.signals = reading.signals.with(whole.signals);
            reading.is_warning = whole.is_warning;
        }
        take(span, line, reading);
    }
}
