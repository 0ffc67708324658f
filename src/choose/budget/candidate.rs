//! The one type for whatever may cross, from when it is read until it is shown.

use crate::choose::lines::find::Find;
use crate::choose::lines::shared::SharedText;
use crate::text::Side;
use crate::text::boundary::end_of_line;
use std::num::NonZero;

/// A piece of the output that may cross: a line, or a JSON value.
#[derive(Clone, Debug, Default)]
pub struct Candidate<At> {
    /// Where it starts in the text that its reader sees. No other has the same, so others refer to it by this.
    pub offset: u64,
    /// Those of a higher rank are selected first.
    pub rank: u16,
    /// An earlier candidate without which it cannot be understood, and which crosses with it.
    pub parent: Option<u64>,
    /// A later candidate that crosses with it, such as the fence that closes it.
    pub companion: Option<NonZero<u64>>,
    /// All of its text, or only the start if it has a `clip`.
    pub text: SharedText,
    pub clip: Option<Box<Clip>>,
    /// If it is long, the places where it has the caller's terms, the best first.
    pub finds: Box<[Find]>,
    /// What is needed to write it in its place. Only `render` reads this.
    pub at: At,
}

/// The `at` of a candidate.
pub trait Address {
    /// Any text that is written before that of the candidate, and takes room and memory as that does.
    fn label(&mut self) -> Option<&mut SharedText> {
        None
    }
}

/// The rest of a text that was too long to hold.
#[derive(Clone, Debug)]
pub struct Clip {
    pub missing_bytes: u64,
    pub tail: SharedText,
}

impl<At> Candidate<At> {
    /// One that is held whole, and has no rank or parent yet.
    pub fn new(offset: u64, text: SharedText, at: At) -> Self {
        Self { offset, rank: 0, parent: None, companion: None, text, clip: None, finds: Box::default(), at }
    }

    /// The bytes of its text that are in memory.
    pub fn held_bytes(&self) -> usize {
        self.text.len() + self.clip.as_ref().map_or(0, |clip| clip.tail.len())
    }

    /// The size of all of its text.
    pub fn bytes(&self) -> u64 {
        self.held_bytes() as u64 + self.clip.as_ref().map_or(0, |clip| clip.missing_bytes)
    }

    pub fn is_blank(&self) -> bool {
        self.clip.is_none() && self.text.trim_ascii_start().is_empty()
    }

    /// Whether it is blank, or only closes a block.
    pub fn says_nothing(&self) -> bool {
        self.clip.is_none() && self.text.bytes().all(|byte| byte.is_ascii_whitespace() || b"}]);".contains(&byte))
    }

    /// Whether it is shown with a part missing, if so much `room` is given to its text.
    pub fn is_clipped(&self, room: usize) -> bool {
        self.clip.is_some() || self.text.len() > room
    }

    /// As much of its start and of its end as fits `room`. The two do not overlap.
    pub fn ends(&self, room: usize) -> (&str, &str) {
        let head = end_of_line(&self.text, Side::Head, room / 2);
        let rest = self.clip.as_ref().map_or(&self.text[head.len()..], |clip| &*clip.tail);
        (head, end_of_line(rest, Side::Tail, room - head.len()))
    }

    /// Lets go of its middle, if it holds more than `room`.
    pub fn shorten(&mut self, room: usize) {
        if self.held_bytes() > room {
            let (head, tail) = self.ends(room);
            let head_len = head.len();
            let tail_len = tail.len();
            let rest = self.clip.as_ref().map_or(&self.text, |clip| &clip.tail);
            let tail = rest.part(rest.len() - tail_len..rest.len());
            self.clip = Some(Clip { missing_bytes: self.bytes() - (head_len + tail_len) as u64, tail }.into());
            self.text = self.text.part(0..head_len);
        }
    }

    /// Each stretch of the output that it holds.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        let around = self.finds.iter().map(|find| [&find.before[..], &find.term, &find.after].concat());
        around.chain([self.text.to_string()]).chain(self.clip.iter().map(|clip| clip.tail.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortened_line_keeps_its_size_and_whole_clusters() {
        let mut line = Candidate::new(0, "e\u{301}🇫🇷".repeat(500).into(), ());
        line.shorten(20);
        assert_eq!(line.bytes(), 5500);
        assert_eq!(line.ends(20), ("e\u{301}", "e\u{301}🇫🇷"));
    }
}
