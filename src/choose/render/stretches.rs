//! Which parts of a long text are shown in the room that it gets.

use crate::choose::budget::Candidate;
use crate::text::Side;
use crate::text::boundary::end_of_line;

/// A find is not shown with less than this around it.
const MIN_AROUND: usize = 24;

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
pub fn stretches<At>(line: &Candidate<At>, room: usize, gap_bytes: usize) -> Vec<Stretch> {
    let mut spare = room;
    let mut finds = Vec::new();
    for find in &line.finds {
        if spare >= gap_bytes + find.term.len() + MIN_AROUND * (finds.len() + 1) {
            spare -= gap_bytes + find.term.len();
            finds.push(find);
        }
    }
    // The two ends together get as much as each find, and whatever those cannot use.
    let around = spare / (finds.len() + 1);
    let mut parts = Vec::new();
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
