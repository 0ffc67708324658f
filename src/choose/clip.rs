//! How much room a long line gets, and which parts of it are shown in that.

use super::line::Line;
use crate::text::Side;
use crate::text::boundary::{CONTEXT, end_of_line};

/// What a line first gets for each find in it, beside the term: enough for a gap, and some text on each side.
const FIND_ROOM: usize = 176;

/// A string in JSON of up to this many bytes is clipped only in the least shares.
const SHORT_STRING: usize = 320;

/// A find is not shown with less than this around it.
const MIN_AROUND: usize = 24;

/// The sizes at which lines are clipped in a share of some size.
#[derive(Clone, Copy)]
pub struct Clipping {
    /// A line of up to this many bytes is shown whole, or not at all.
    pub whole: usize,
    /// A longer one first gets this many, half from each end.
    pub clipped: usize,
}

impl Clipping {
    pub fn at(share: usize) -> Self {
        Self { whole: (share / 4).clamp(768, 4096).min(share * 2 / 3), clipped: (share / 16).clamp(64, 512) }
    }

    /// The same for the strings of a JSON value. One of those is seldom worth as much as the records that it would displace.
    pub fn of_strings(share: usize) -> Self {
        let Self { whole, clipped } = Self::at(share);
        Self { whole: whole.min((2 * clipped).max(SHORT_STRING)), clipped }
    }

    pub fn clips(self, line_bytes: u64) -> bool {
        line_bytes > self.whole as u64
    }

    /// The bytes that a line gets before any room is known to be spare.
    pub fn first_room(self, line: &Line) -> usize {
        if !self.clips(line.bytes()) {
            return line.bytes() as usize;
        }
        let for_finds: usize = line.finds().iter().map(|find| find.term.len() + FIND_ROOM).sum();
        (self.clipped + for_finds).min(self.whole.max(self.clipped))
    }

    /// A line of more bytes than this may be clipped in this share or in a smaller one of a usual size.
    pub fn searched_from(self) -> usize {
        self.whole.min(768)
    }
}

/// Text that is shown of a clipped line, and its offset in that.
pub struct Stretch {
    pub offset: u64,
    pub text: String,
}

impl Stretch {
    pub fn end(&self) -> u64 {
        self.offset + self.text.len() as u64
    }
}

/// What is shown of a clipped `line` in `room`: its start, its finds and its end, in order and with something missing
/// between each two. Every gap but one takes `gap_bytes` of the room.
pub fn stretches(line: &Line, room: usize, gap_bytes: usize) -> Vec<Stretch> {
    let (mut spare, mut finds) = (room, Vec::new());
    for find in line.finds() {
        if spare >= gap_bytes + find.term.len() + MIN_AROUND * (finds.len() + 1) {
            spare -= gap_bytes + find.term.len();
            finds.push(find);
        }
    }
    // The two ends together get as much as each find, and whatever those cannot use.
    let (around, mut parts) = (spare / (finds.len() + 1), Vec::new());
    for find in finds {
        let before = end_of_line(&find.before, Side::Tail, around / 2);
        let after = end_of_line(&find.after, Side::Head, around - before.len());
        spare -= before.len() + after.len();
        let part = Stretch { offset: find.offset - before.len() as u64, text: [before, &find.term, after].concat() };
        parts.insert(parts.partition_point(|other: &Stretch| other.offset < part.offset), part);
    }

    // Finds that touch each other or an end leave some of the room unused. The ends grow into that.
    let bytes_of = |parts: &[Stretch]| {
        parts.iter().map(|part| part.text.len()).sum::<usize>() + parts.len().saturating_sub(2) * gap_bytes
    };
    let mut joined = join(line.ends(spare), &parts, line.bytes());
    for _ in 0..2 * parts.len() {
        let unused = room - bytes_of(&joined);
        if unused < 2 * MIN_AROUND {
            break;
        }
        spare += unused - MIN_AROUND;
        let wider = join(line.ends(spare), &parts, line.bytes());
        if bytes_of(&wider) > room {
            break;
        }
        joined = wider;
    }
    joined
}

/// The two ends of a line of `line_bytes` and the `parts` between them, joined where they touch.
fn join((head, tail): (&str, &str), parts: &[Stretch], line_bytes: u64) -> Vec<Stretch> {
    let tail_start = line_bytes - tail.len() as u64;
    let before_tail = parts.iter().filter(|part| part.offset < tail_start).map(|part| (part.offset, &part.text[..]));
    let mut joined = vec![Stretch { offset: 0, text: head.into() }];
    for (offset, text) in before_tail.chain([(tail_start, tail)]) {
        match joined.last_mut().filter(|last| last.end() >= offset) {
            Some(last) => last.text += text.get((last.end() - offset) as usize..).unwrap_or_default(),
            None => joined.push(Stretch { offset, text: text.into() }),
        }
    }
    joined
}

/// The most bytes that each of these lines can be given, if together they may have `total`.
pub fn level(line_bytes: &[u64], mut total: usize) -> usize {
    let mut sizes = line_bytes.to_vec();
    sizes.sort_unstable();
    for (index, &bytes) in sizes.iter().enumerate() {
        let equal_part = total / (sizes.len() - index);
        if bytes > equal_part as u64 {
            return equal_part;
        }
        total -= bytes as usize;
    }
    sizes.last().map_or(0, |&longest| longest as usize)
}

/// Keeps only the two ends of a long text while that grows at the end of a buffer.
pub struct Clipper {
    /// How much of each end is kept.
    reach: usize,
    /// What the text has lost so far, and where in the buffer.
    missing_bytes: u64,
    head_end: usize,
}

impl Clipper {
    /// A clipper for texts that may be shown in shares up to `limit`.
    pub fn new(limit: usize) -> Self {
        Self { reach: limit / 2 + CONTEXT, missing_bytes: 0, head_end: 0 }
    }

    /// A text of up to this many bytes stays whole.
    pub fn whole(&self) -> usize {
        2 * self.reach + 8
    }

    /// Takes note that the text which has this `start` in `buffer` has grown.
    #[inline]
    pub fn grown(&mut self, buffer: &mut String, start: usize) {
        // The tail may grow to twice its reach, so that small chunks do not each move it.
        self.drop_middle(buffer, start, 3 * self.reach);
    }

    /// Ends the text. Returns the bytes that it has lost from its middle, and the size of what follows them.
    #[inline]
    pub fn finish(&mut self, buffer: &mut String, start: usize) -> (u64, usize) {
        self.drop_middle(buffer, start, if self.missing_bytes > 0 { 0 } else { self.whole() });
        match std::mem::take(&mut self.missing_bytes) {
            0 => (0, 0),
            missing_bytes => (missing_bytes, buffer.len() - self.head_end),
        }
    }

    #[inline]
    fn drop_middle(&mut self, buffer: &mut String, start: usize, most: usize) {
        if buffer.len() - start > most {
            if self.missing_bytes == 0 {
                self.head_end = buffer.floor_char_boundary(start + self.reach);
            }
            let tail_start = buffer.ceil_char_boundary(buffer.len() - self.reach).max(self.head_end);
            self.missing_bytes += (tail_start - self.head_end) as u64;
            buffer.drain(self.head_end..tail_start);
        }
    }
}
