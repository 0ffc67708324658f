//! Puts one candidate in the place of each stretch of binary data.

use super::by_line::Entry;
use crate::choose::Format;
use crate::choose::budget::index_of;
use crate::choose::budget::rank::{NAMED_LINE, rank_of};
use crate::choose::lines::binary::MIN_TEXT_BYTES;
use crate::choose::lines::split::Span;
use crate::choose::render::{BinaryData, Candidates, Line, LineAt, Ranked};
use crate::choose::words::complaint::is_complaint;

/// Programs and databases have text among their binary data. Up to so many bytes of it, or a quarter of the data so
/// far, are taken for a part of the data.
const MIN_EMBEDDED_BYTES: u64 = 1024;

/// An output with no more text than this beside its binary data is reported as binary.
const MAX_MESSAGE_BYTES: u64 = 1024;

/// So much text inside even more data is what a program has built in, such as its scripts.
const MIN_RESOURCE_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub struct Stretches {
    /// The offset of the last stretch, unless a tool has complained since. Further data may then join it.
    pub open: Option<u64>,
    /// The size of all stretches, with the text that is a part of them.
    total_bytes: u64,
}

impl Stretches {
    /// Whether the text so far ends in binary data, which may go on in a batch that shows too little of it.
    pub fn is_at_end<Note>(&self, entries: &[Entry<Note>]) -> bool {
        self.open.is_some() && entries.last().is_some_and(|last| last.candidate.at.binary.is_some())
    }

    /// Takes note of a line of `text`. One with a percent sign is more likely a program's template for a message.
    pub fn see_text(&mut self, text: &str) {
        if self.open.is_some() && is_complaint(text) && !text.contains('%') {
            self.open = None;
        }
    }

    /// Adds the data of `span` to the open stretch, with the entries between them. Or else returns a new stretch.
    pub fn add<Note>(&mut self, span: &Span, entries: &mut Vec<Entry<Note>>) -> Option<Line> {
        let most_embedded = MIN_EMBEDDED_BYTES.max(self.total_bytes / 4);
        self.total_bytes += span.binary_bytes;
        let data_from =
            |start: u64| BinaryData { bytes: span.offset + span.binary_bytes - start, last_number: span.number };

        let open = self.open.and_then(|offset| index_of(entries, offset));
        if let Some(index) = open.filter(|&index| span.offset - entries[index].candidate.end() <= most_embedded) {
            entries.truncate(index + 1);
            let stretch = &mut entries[index].candidate;
            self.total_bytes += span.offset - stretch.end();
            stretch.at.binary = Some(data_from(stretch.offset).into());
            return None;
        }
        self.open = Some(span.offset);
        let at = LineAt { number: span.number, binary: Some(data_from(span.offset).into()), ..Default::default() };
        Some(Line::new(span.offset, BinaryData::NAME.to_string().into(), at))
    }

    /// What the `lines` of a text of this `format` amount to, given how much of it was binary data.
    pub fn judge(&self, format: Format, lines: Vec<Line>) -> Ranked {
        let text_bytes = lines.last().map_or(0, Line::end) - self.total_bytes;
        let is_mostly_data = text_bytes < self.total_bytes;
        let is_enclosed = [lines.first(), lines.last()].iter().flatten().all(|line| line.at.binary.is_some());
        let format = match text_bytes {
            _ if !is_mostly_data => format,
            bytes if bytes <= MIN_TEXT_BYTES as u64 => return Ranked::BINARY,
            ..=MAX_MESSAGE_BYTES => Format::BINARY,
            MIN_RESOURCE_BYTES.. if is_enclosed => return Ranked::BINARY,
            _ => format,
        };
        Ranked { format, candidates: Candidates::Lines(lines) }
    }
}

/// Ranks the first stretch above all that a reader weighs. The text beside it would mislead without it.
pub fn rank_first<Note>(entries: &mut [Entry<Note>]) {
    if let Some(first) = entries.iter_mut().find(|entry| entry.candidate.at.binary.is_some()) {
        first.candidate.rank = rank_of(NAMED_LINE);
    }
}
