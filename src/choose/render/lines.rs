//! Writes selected lines, with a notice for each gap.

use super::Tag;
use super::gap::{Counted, Counts, Gap, MORE, source_words};
use super::stretches::stretches;
use crate::choose::Format;
use crate::choose::budget::rank::IGNORED;
use crate::choose::budget::{Address, Candidate, Clipping, Form, Plan, Selection, Weights};
use crate::choose::lines::shared::SharedText;
use std::fmt::Write;

/// No reader nests its lines deeper. A saved capture could, and selecting would then be slow.
const MAX_ANCESTORS: usize = 64;

/// A line without its break, with any exact repeats of it that follow.
pub type Line = Candidate<LineAt>;

#[derive(Clone, Debug, Default)]
pub struct LineAt {
    /// Its number in the raw output, from 1.
    pub number: u64,
    pub repeats: Option<Box<Repeats>>,
    pub wrapper: Option<Box<Wrapper>>,
    pub binary: Option<Box<BinaryData>>,
    /// Whether it is only the name of a file that starts the next line. It takes the separator for its line break.
    pub is_file_name: bool,
    /// Whether it ended in CRLF, and its text has lost the return.
    pub lost_return: bool,
    /// What a gap that hides it counts it as, and the counts of the lines before it.
    pub counted: Option<Counted>,
    pub counts_before: Counts,

    // These serve only while it is being ranked.
    /// The size of what stands before its body in its text, such as a viewer's number.
    pub body_start: u16,
    /// Whether it has a term of the caller's `match`.
    pub is_match: bool,
    pub outline: Option<Outline>,
}

/// What a line is in the outline of its text, and at which level, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    /// It names a record, a section or a file.
    Header(u8),
    /// The lines below it are indented under it.
    Block(u8),
}

impl Address for LineAt {}

#[derive(Clone, Debug, Default)]
pub struct Repeats {
    pub count: u64,
    /// The number of the last of them in the raw output.
    pub last_number: u64,
}

/// The stretch of binary data that a candidate stands for. It is shown as a notice.
#[derive(Clone, Debug)]
pub struct BinaryData {
    /// With its last line break, unless text follows in the same line.
    pub bytes: u64,
    pub last_number: u64,
}

impl BinaryData {
    /// The text of such a candidate.
    pub const NAME: &str = "binary data";
}

/// What `compact` has taken off a line.
#[derive(Clone, Debug, Default)]
pub struct Wrapper {
    /// Its size, with that of the wrappers of any repeats.
    pub bytes: u64,
    /// The names in it, or nothing.
    pub source: SharedText,
    /// If the line starts a failure, and the wrapper had its time: the line as it was.
    pub whole_line: Option<Box<str>>,
}

/// How the lines of a `format` are clipped in `share`.
pub fn clipping_of(format: Format, share: usize, weights: &Weights) -> Clipping {
    if format.needs_whole_lines { Clipping::of_records(share, weights) } else { Clipping::at(share, weights) }
}

impl Line {
    /// The counts of the lines up to its last copy.
    pub fn counts(&self) -> Counts {
        self.at.counts_before.with(self.at.counted, self.repeat_count() + 1)
    }

    /// Its text without any wrapper that is still on it.
    pub fn body(&self) -> &str {
        self.text.get(self.at.body_start.into()..).unwrap_or_default()
    }

    pub fn repeat_count(&self) -> u64 {
        self.at.repeats.as_ref().map_or(0, |repeats| repeats.count)
    }

    pub fn last_number(&self) -> u64 {
        match (&self.at.binary, &self.at.repeats) {
            (Some(data), _) => data.last_number,
            (None, Some(repeats)) => repeats.last_number,
            (None, None) => self.at.number,
        }
    }

    /// The offset after its last copy's line break. That is one past the end of a text that has no last break.
    pub fn end(&self) -> u64 {
        if let Some(data) = &self.at.binary {
            return self.offset + data.bytes;
        }
        let break_bytes = 1 + u64::from(self.at.lost_return);
        self.offset + (self.repeat_count() + 1) * (self.bytes() + break_bytes) + self.wrapper_bytes()
    }

    fn wrapper_bytes(&self) -> u64 {
        self.at.wrapper.as_ref().map_or(0, |wrapper| wrapper.bytes)
    }

    /// The names that were in its wrapper, if that has been taken off and had any.
    pub fn source(&self) -> Option<&str> {
        self.at.wrapper.as_ref().map(|wrapper| &*wrapper.source).filter(|source| !source.is_empty())
    }

    fn whole_line(&self) -> Option<&str> {
        self.at.wrapper.as_ref()?.whole_line.as_deref()
    }

    /// Its repeats as a line of their own, if it has any. Only what is needed to write them is right.
    fn without_first_copy(&self) -> Option<Self> {
        let mut rest = self.clone();
        let repeats = rest.at.repeats.as_mut().filter(|repeats| repeats.count > 0)?;
        repeats.count -= 1;
        rest.at.number += 1;
        Some(rest)
    }

    /// Each stretch of the output that it holds, in its wrapper too.
    pub fn all_texts(&self) -> impl Iterator<Item = String> {
        self.texts().chain([self.source(), self.whole_line()].into_iter().flatten().map(Into::into))
    }

    /// Counts the `next` line as a repeat of this one, if it is that. Returns whether it did.
    pub fn absorb(&mut self, next: &Self) -> bool {
        let is_whole = [&*self, next].iter().all(|line| line.clip.is_none() && line.at.binary.is_none());
        let is_same = self.text.len() == next.text.len() && *self.text == *next.text && self.source() == next.source();
        let follows = next.at.number > self.last_number() && next.offset == self.end();
        let is_repeat = is_same && is_whole && follows && self.at.lost_return == next.at.lost_return;
        if is_repeat {
            let repeats = self.at.repeats.get_or_insert_default();
            **repeats = Repeats { count: repeats.count + 1, last_number: next.at.number };
            if let Some(wrapper) = &next.at.wrapper {
                self.at.wrapper.get_or_insert_default().bytes += wrapper.bytes;
            }
        }
        is_repeat
    }
}

/// `lines` are in order, and include the first and the last of a text of `text_bytes`.
pub struct Listing<'a> {
    pub format: Format,
    pub lines: &'a [Line],
    pub text_bytes: u64,
    pub tag: Tag<'a>,
}

#[derive(Clone, Copy)]
enum Notice<'a> {
    Gap(Gap),
    /// The names that were in the wrappers of the lines below.
    Source(Option<&'a str>),
}

fn binary_notice(line: &Line) -> Option<Notice<'static>> {
    let data = line.at.binary.as_ref()?;
    Some(Notice::Gap(Gap::Binary { first: line.at.number, last: data.last_number }))
}

impl Form for Listing<'_> {
    fn plan(&self, share: usize, weights: &Weights) -> Plan {
        let mut with_text =
            self.lines.iter().enumerate().rev().filter(|(_, line)| !line.is_blank() && line.rank != IGNORED);
        let required =
            if self.format.ends_with_verdict { with_text.next() } else { with_text.max_by_key(|(_, line)| line.rank) };
        Plan {
            required: required.map_or(self.lines.len() - 1, |(index, _)| index),
            wanted: (share >= weights.first_line_share && self.lines[0].rank != IGNORED).then_some(0),
            max_ancestors: MAX_ANCESTORS,
            has_companions: true,
            clipping: clipping_of(self.format, share, weights),
            may_clip_last: !self.format.needs_whole_lines,
            keeps_trying_shorter_lines: self.format.has_separate_lines,
            filler_rank: None,
        }
    }

    fn bytes_of(&self, index: usize, room: usize) -> usize {
        self.line_bytes(&self.lines[index], room)
    }

    fn bytes_between(&self, above: Option<usize>, below: Option<usize>) -> usize {
        self.between(above, below).map(|notice| notice.map_or(0, |notice| self.cost(notice))).iter().sum()
    }

    #[inline]
    fn has_gap(&self, above: Option<usize>, below: Option<usize>) -> bool {
        let start = below.map_or_else(|| self.lines[self.lines.len() - 1].end(), |index| self.lines[index].offset);
        above.map_or(0, |index| self.lines[index].end()) != start
    }

    fn write(&self, chosen: &[(usize, usize)], mut spare: usize) -> Selection {
        let mut all = Selection::default();
        let mut above = None;
        for &(index, room) in chosen {
            let line = &self.lines[index];
            self.say(&mut all, self.between(above.replace(index), Some(index)));
            let ends_with_copy = match self.show_with_time(&mut all, line, room, &mut spare) {
                Some(ends_with_copy) => ends_with_copy,
                None => self.show_copies(&mut all, line, room),
            };
            all.kept_bytes -= usize::from(ends_with_copy && !self.has_last_break(line));
        }
        self.say(&mut all, self.between(above, None));
        all.text.pop();
        all
    }

    /// In the least shares there may be no room for a line, a count of its repeats and two gaps. Then the last copy of
    /// the line at `index` crosses alone, or else nothing does.
    fn write_least(&self, index: usize, share: usize) -> Selection {
        let line = &self.lines[index];
        let number = self.lines[index].last_number();
        if line.at.is_file_name || line.at.binary.is_some() {
            return self.write(&[], 0);
        }
        let hidden = line.at.counts_before.with(line.at.counted, line.repeat_count());
        let before = (number > 1).then(|| Notice::Gap(self.hiding(1, number - 1, hidden)));
        let after = self.gap(Some(index), None).map(Notice::Gap);
        let gaps: usize = before.into_iter().chain(after).map(|gap| self.cost(gap)).sum();
        let room = share.saturating_sub(gaps);
        let clip = if line.is_clipped(room.saturating_sub(1)) { self.clip_bytes(line, number) } else { 0 };
        let Some(room) = room.checked_sub(clip + 1) else { return self.write(&[], 0) };
        let mut all = Selection::default();
        self.say(&mut all, [before]);
        self.show(&mut all, line, number, room);
        all.kept_bytes -= usize::from(!self.has_last_break(line));
        self.say(&mut all, [after]);
        all.text.pop();
        all
    }
}

impl<'a> Listing<'a> {
    /// The room that a notice takes, with its line break.
    #[inline]
    fn cost(&self, notice: Notice) -> usize {
        let words = match notice {
            Notice::Gap(gap) => gap.bytes(),
            Notice::Source(source) => source_words(source).iter().map(|words| words.len()).sum(),
        };
        self.tag.before.len() + self.tag.after.len() + words + 1
    }

    /// The most bytes that `line` and its repeats take, if so much `room` is given to its text.
    fn line_bytes(&self, line: &Line, room: usize) -> usize {
        if let Some(notice) = binary_notice(line) {
            return self.cost(notice);
        }
        let one_copy =
            1 + if line.is_clipped(room) { room + self.clip_bytes(line, line.at.number) } else { line.text.len() };
        one_copy + self.fold(line, room).map_or_else(|| one_copy * line.repeat_count() as usize, |fold| self.cost(fold))
    }

    /// Appends `line`, and its repeats or their count. Returns whether it ends with a copy, and not with a count.
    fn show_copies(&self, all: &mut Selection, line: &Line, room: usize) -> bool {
        if let Some(notice) = binary_notice(line) {
            self.say(all, [Some(notice)]);
            return false;
        }
        let fold = self.fold(line, room);
        for _ in 0..=if fold.is_some() { 0 } else { line.repeat_count() } {
            self.show(all, line, line.at.number, room);
        }
        self.say(all, [fold]);
        fold.is_none()
    }

    /// The same, but the first copy has its time. It does nothing unless the line had one, and `spare` pays for it.
    fn show_with_time(&self, all: &mut Selection, line: &Line, room: usize, spare: &mut usize) -> Option<bool> {
        let whole_line = line.whole_line().filter(|_| !line.is_clipped(room))?;
        let repeats = line.without_first_copy();
        let bytes = whole_line.len() + 1 + repeats.as_ref().map_or(0, |repeats| self.line_bytes(repeats, room));
        *spare = (*spare + self.line_bytes(line, room)).checked_sub(bytes)?;
        all.text.extend([whole_line, "\n"]);
        all.kept_bytes += whole_line.len() + 1;
        Some(repeats.is_none_or(|repeats| self.show_copies(all, &repeats, room)))
    }

    /// The most that a gap inside `line`, called by this `number`, adds to its text.
    fn clip_bytes(&self, line: &Line, number: u64) -> usize {
        1 + self.cost(Notice::Gap(Gap::Clip { line: number, bytes: line.bytes() }))
    }

    /// The line that counts the repeats of `line`, unless they are whole and take no more room than it would.
    fn fold(&self, line: &Line, room: usize) -> Option<Notice<'a>> {
        let repeats = line.at.repeats.as_ref().filter(|repeats| repeats.count > 0)?;
        let gap =
            Notice::Gap(Gap::Repeats { first: line.at.number + 1, last: repeats.last_number, count: repeats.count });
        (line.is_clipped(room) || repeats.count * (line.bytes() + 1) > self.cost(gap) as u64).then_some(gap)
    }

    /// The notices between two selected lines, or a line and an end of the output: a gap, and a change of source.
    fn between(&self, above: Option<usize>, below: Option<usize>) -> [Option<Notice<'a>>; 2] {
        let source_of = |index: usize| self.lines[index].source();
        let change = below.map(source_of).filter(|&source| source != above.and_then(source_of));
        [self.gap(above, below).map(Notice::Gap), change.map(Notice::Source)]
    }

    fn gap(&self, above: Option<usize>, below: Option<usize>) -> Option<Gap> {
        if !self.has_gap(above, below) {
            return None;
        }
        let first =
            above.map_or(1, |index| self.lines[index].last_number() + u64::from(!self.lines[index].at.is_file_name));
        let last =
            below.map_or(self.lines[self.lines.len() - 1].last_number(), |index| self.lines[index].at.number - 1);
        // Cleaning can make several lines of one raw line.
        Some(if first <= last {
            let last_line = &self.lines[self.lines.len() - 1];
            let up_to = below.map_or_else(|| last_line.counts(), |index| self.lines[index].at.counts_before);
            self.hiding(first, last, up_to.since(above.map(|index| self.lines[index].counts()).unwrap_or_default()))
        } else {
            Gap::PartOfLine { line: (last + 1).min(first - 1).max(1) }
        })
    }

    /// The gap for some lines, which have these `counts`.
    fn hiding(&self, first: u64, last: u64, counts: Counts) -> Gap {
        let items = match counts.items {
            0 if self.format.counts_lines && first < last => (last - first + 1, MORE),
            items => (items.into(), self.format.item),
        };
        let failures = (counts.failures.into(), "failure");
        if self.tag.has_counts && failures.0 + items.0 > 0 {
            Gap::Hiding { first, last, counts: [failures, items] }
        } else {
            Gap::Lines { first, last }
        }
    }

    /// Whether the last copy of `line` ends in a line break, as all but the last line of an output do.
    fn has_last_break(&self, line: &Line) -> bool {
        line.end() <= self.text_bytes
    }

    fn say<const COUNT: usize>(&self, all: &mut Selection, notices: [Option<Notice>; COUNT]) {
        for notice in notices.into_iter().flatten() {
            all.text.push_str(self.tag.before);
            match notice {
                Notice::Gap(gap) => write!(all.text, "{gap}").expect("a string"),
                Notice::Source(source) => all.text.extend(source_words(source)),
            }
            all.text.extend([self.tag.after, "\n"]);
        }
    }

    /// Appends one copy of `line`, called by this `number`, in so much `room`. Its line break counts as kept.
    fn show(&self, all: &mut Selection, line: &Line, number: u64, room: usize) {
        all.kept_bytes += 1;
        if !line.is_clipped(room) {
            all.kept_bytes += line.text.len();
            return all.text.extend([&line.text, "\n"]);
        }
        let mut end = None;
        for stretch in stretches(line, room, self.clip_bytes(line, number)) {
            let gap = end.replace(stretch.end()).map(|end| Gap::Clip { line: number, bytes: stretch.offset - end });
            self.say(all, [gap.map(Notice::Gap)]);
            all.text.extend([&stretch.text, "\n"]);
            all.kept_bytes += stretch.text.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Candidates, Ranked};
    use super::*;
    use crate::choose::Format;
    use crate::choose::budget::rank::rank_of;

    /// The numbers of the lines that cross in `share`, of 100 lines of 60 bytes. Some have a score and a parent.
    fn chosen(special: &[(u64, f32, Option<u64>)], share: usize) -> Vec<u64> {
        let lines = Vec::from_iter((1..=100).map(|number| {
            let (_, score, parent) = special.iter().find(|line| line.0 == number).copied().unwrap_or_default();
            let (start, parent) = (61 * (number - 1), parent.map(|parent| 61 * (parent - 1)));
            let line = Line::new(start, format!("{number:60}").into(), LineAt { number, ..Default::default() });
            Line { rank: rank_of(score).max(1), parent, ..line }
        }));
        let tag = Tag { before: &"~".repeat(42), after: "", has_counts: false };
        let ranked = Ranked {
            format: Format { ends_with_verdict: true, has_separate_lines: true, ..Format::TEXT },
            candidates: Candidates::Lines(lines),
        };
        let Selection { text, .. } = ranked.select(&ranked.order(Weights::DEFAULT), 6100, tag, share);
        assert!(text.len() <= share);
        text.lines().filter_map(|line| line.trim().parse().ok()).collect()
    }

    #[test]
    fn a_line_crosses_with_its_ancestors_or_not_at_all() {
        let special = [(10, 0.0, None), (30, 0.0, Some(10)), (50, 1.0, Some(30)), (70, 0.5, None)];
        assert_eq!(chosen(&special, 520), [10, 30, 50, 100]);
        assert_eq!(chosen(&special, 280), [70, 100]);
    }

    #[test]
    fn a_line_that_needs_no_gap_comes_before_a_slightly_better_one_that_does() {
        assert_eq!(chosen(&[(20, 1.0, None), (21, 0.5, None), (60, 0.52, None)], 390)[..2], [20, 21]);
    }
}
