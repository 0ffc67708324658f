//! Writes chosen lines as lines, with one of ours for each gap.

use super::clip::stretches;
use super::form::{Form, Selection, Tag};
use super::gap::{Gap, source_words};
use super::line::Line;
use std::fmt::Write;

/// `lines` are in order, and include the first and the last of a text of `text_bytes`.
pub struct Listing<'a> {
    pub lines: &'a [Line],
    pub text_bytes: u64,
    pub tag: Tag<'a>,
}

/// A line of ours.
#[derive(Clone, Copy)]
enum Notice<'a> {
    Gap(Gap),
    /// The names that were in the wrappers of the lines below.
    Source(Option<&'a str>),
}

impl Form for Listing<'_> {
    fn line_bytes(&self, index: usize, room: usize) -> usize {
        let line = &self.lines[index];
        let one_copy =
            1 + if line.is_clipped(room) { room + self.clip_bytes(line, line.number) } else { line.text.len() };
        one_copy + self.fold(line, room).map_or_else(|| one_copy * line.repeat_count() as usize, |fold| self.cost(fold))
    }

    fn bytes_between(&self, above: Option<usize>, below: Option<usize>) -> usize {
        self.between(above, below).map(|notice| notice.map_or(0, |notice| self.cost(notice))).iter().sum()
    }

    #[inline]
    fn has_gap(&self, above: Option<usize>, below: Option<usize>) -> bool {
        let start = below.map_or_else(|| self.lines[self.lines.len() - 1].end(), |index| self.lines[index].start);
        above.map_or(0, |index| self.lines[index].end()) != start
    }

    fn write(&self, chosen: &[(usize, usize)]) -> Selection {
        let (mut all, mut above) = (Selection::default(), None);
        for &(index, room) in chosen {
            let (line, fold) = (&self.lines[index], self.fold(&self.lines[index], room));
            self.say(&mut all, self.between(above.replace(index), Some(index)));
            for _ in 0..=if fold.is_some() { 0 } else { line.repeat_count() } {
                self.show(&mut all, line, line.number, room);
            }
            all.kept_bytes -= usize::from(!self.has_last_break(line) && fold.is_none());
            self.say(&mut all, [fold]);
        }
        self.say(&mut all, self.between(above, None));
        all.text.pop();
        all
    }
}

impl<'a> Listing<'a> {
    /// In the least shares there may be no room for a line, a count of its repeats and two gaps. Then the last copy of
    /// the line at `index` crosses alone, or else nothing does.
    pub fn last_copy_alone(&self, index: usize, share: usize) -> Selection {
        let (line, number) = (&self.lines[index], self.lines[index].last_number());
        let before = (number > 1).then(|| Notice::Gap(Gap::Lines { first: 1, last: number - 1 }));
        let after = self.gap(Some(index), None).map(Notice::Gap);
        let gaps: usize = before.into_iter().chain(after).map(|gap| self.cost(gap)).sum();
        let room = share.saturating_sub(gaps);
        let clip = if line.is_clipped(room.saturating_sub(1)) { self.clip_bytes(line, number) } else { 0 };
        let Some(room) = room.checked_sub(clip + 1) else { return self.write(&[]) };
        let mut all = Selection::default();
        self.say(&mut all, [before]);
        self.show(&mut all, line, number, room);
        all.kept_bytes -= usize::from(!self.has_last_break(line));
        self.say(&mut all, [after]);
        all.text.pop();
        all
    }

    /// The room that a notice takes, with its line break.
    #[inline]
    fn cost(&self, notice: Notice) -> usize {
        let words = match notice {
            Notice::Gap(gap) => gap.bytes(),
            Notice::Source(source) => source_words(source).iter().map(|words| words.len()).sum(),
        };
        self.tag.bytes() + words + 1
    }

    /// The most that a gap inside `line`, called by this `number`, adds to its text.
    fn clip_bytes(&self, line: &Line, number: u64) -> usize {
        1 + self.cost(Notice::Gap(Gap::Clip { line: number, bytes: line.bytes() }))
    }

    /// The line that counts the repeats of `line`, unless they are whole and take no more room than it would.
    fn fold(&self, line: &Line, room: usize) -> Option<Notice<'a>> {
        let repeats = line.repeats.as_ref().filter(|repeats| repeats.count > 0)?;
        let gap = Notice::Gap(Gap::Repeats { first: line.number + 1, last: repeats.last_number, count: repeats.count });
        (line.is_clipped(room) || repeats.count * (line.bytes() + 1) > self.cost(gap) as u64).then_some(gap)
    }

    /// The lines of ours between two chosen lines, or a line and an end of the output: a gap, and a change of source.
    fn between(&self, above: Option<usize>, below: Option<usize>) -> [Option<Notice<'a>>; 2] {
        let source_of = |index: usize| self.lines[index].source();
        let change = below.map(source_of).filter(|&source| source != above.and_then(source_of));
        [self.gap(above, below).map(Notice::Gap), change.map(Notice::Source)]
    }

    fn gap(&self, above: Option<usize>, below: Option<usize>) -> Option<Gap> {
        if !self.has_gap(above, below) {
            return None;
        }
        let first = above.map_or(1, |index| self.lines[index].last_number() + 1);
        let last = below.map_or(self.lines[self.lines.len() - 1].last_number(), |index| self.lines[index].number - 1);
        // Cleaning can make several lines of one raw line.
        Some(if first <= last {
            Gap::Lines { first, last }
        } else {
            Gap::PartOfLine { line: (last + 1).min(first - 1).max(1) }
        })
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
