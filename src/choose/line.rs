//! The one type for a line, from when it is read until it is shown. Its fields are those of the saved form.

use super::find::Find;
use super::shared::SharedText;
use crate::text::Side;
use crate::text::boundary::end_of_line;
use serde::{Deserialize, Serialize};
use std::num::NonZero;

/// A line that may be chosen, with any exact repeats of it that follow.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Line {
    /// The offset in the text at which it starts. No other line has the same, so this is also its name.
    pub start: u64,
    /// Its number in the raw output, from 1.
    pub number: u64,
    /// Lines of a higher rank are chosen first.
    pub rank: u16,
    /// All of it but its line break, or only its start if it has a `clip`.
    pub text: SharedText,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clip: Option<Box<Clip>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<Box<Repeats>>,
    /// The `start` of the line that it is under, which crosses with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrapper: Option<Box<Wrapper>>,
    /// The `start` of a later line that crosses with it, such as the fence that closes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub companion: Option<NonZero<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finds: Option<Box<Finds>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<Box<Member>>,
}

/// What makes a line a JSON value. Its `start` is then an offset in the text without white space, and its `number` its
/// position in its parent. If that has values of its own among the lines, its `text` is only the opening bracket.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Member {
    /// With its quotes and its colon. An item and the root have none.
    pub key: SharedText,
    pub child_count: u64,
}

/// The places where a long line has the caller's terms, the best first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finds(Vec<Find>);

impl Finds {
    pub fn of(finds: Vec<Find>) -> Option<Box<Self>> {
        (!finds.is_empty()).then(|| Self(finds).into())
    }
}

/// What `compact` has taken off a line.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Wrapper {
    /// Its size, with that of the wrappers of any repeats.
    pub bytes: u64,
    /// The names in it, or nothing.
    pub source: SharedText,
}

/// The rest of a line that was too long to hold.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Clip {
    pub missing_bytes: u64,
    pub tail: SharedText,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Repeats {
    pub count: u64,
    /// The number of the last of them in the raw output.
    pub last_number: u64,
}

impl Line {
    /// A line that is held whole and as it came, and has no rank or parent yet.
    pub fn plain(start: u64, number: u64, text: SharedText) -> Self {
        Self {
            start,
            number,
            rank: 0,
            text,
            clip: None,
            repeats: None,
            parent: None,
            wrapper: None,
            companion: None,
            finds: None,
            member: None,
        }
    }

    /// Whether it has no more than [`Line::plain`] gives, a rank and a parent.
    #[cfg(feature = "node")]
    pub fn is_plain(&self) -> bool {
        let Self { start: _, number: _, rank: _, text: _, parent: _, clip, repeats, wrapper, companion, finds, member } =
            self;
        clip.is_none()
            && repeats.is_none()
            && wrapper.is_none()
            && companion.is_none()
            && finds.is_none()
            && member.is_none()
    }

    /// The bytes of one copy that are in memory.
    pub fn held_bytes(&self) -> usize {
        self.text.len() + self.clip.as_ref().map_or(0, |clip| clip.tail.len())
    }

    /// The size of one copy, without its line break.
    pub fn bytes(&self) -> u64 {
        self.held_bytes() as u64 + self.clip.as_ref().map_or(0, |clip| clip.missing_bytes)
    }

    pub fn finds(&self) -> &[Find] {
        self.finds.as_ref().map_or(&[], |finds| &finds.0)
    }

    pub fn key(&self) -> &str {
        self.member.as_ref().map_or("", |member| &member.key)
    }

    pub fn child_count(&self) -> u64 {
        self.member.as_ref().map_or(0, |member| member.child_count)
    }

    /// Of a JSON value: whether it is an object or an array whose children are lines of their own.
    pub fn is_container(&self) -> bool {
        self.clip.is_none() && matches!(&*self.text, "{" | "[")
    }

    pub fn is_object(&self) -> bool {
        self.text.starts_with('{')
    }

    pub fn is_string(&self) -> bool {
        self.text.starts_with('"')
    }

    pub fn repeat_count(&self) -> u64 {
        self.repeats.as_ref().map_or(0, |repeats| repeats.count)
    }

    pub fn last_number(&self) -> u64 {
        self.repeats.as_ref().map_or(self.number, |repeats| repeats.last_number)
    }

    /// The offset after its last copy's line break. That is one past the end of a text that has no last break.
    pub fn end(&self) -> u64 {
        self.start + (self.repeat_count() + 1) * (self.bytes() + 1) + self.wrapper_bytes()
    }

    fn wrapper_bytes(&self) -> u64 {
        self.wrapper.as_ref().map_or(0, |wrapper| wrapper.bytes)
    }

    /// The names that were in its wrapper, if that has been taken off and had any.
    pub fn source(&self) -> Option<&str> {
        self.wrapper.as_ref().map(|wrapper| &*wrapper.source).filter(|source| !source.is_empty())
    }

    /// Counts the `next` line as a repeat of this one, if it is that. Returns whether it did.
    pub fn absorb(&mut self, next: &Self) -> bool {
        let is_whole = self.clip.is_none() && next.clip.is_none();
        let is_same = self.text.len() == next.text.len() && *self.text == *next.text && self.source() == next.source();
        let is_repeat = is_same && is_whole && next.number > self.last_number() && next.start == self.end();
        if is_repeat {
            let repeats = self.repeats.get_or_insert_default();
            **repeats = Repeats { count: repeats.count + 1, last_number: next.number };
            if let Some(wrapper) = &next.wrapper {
                self.wrapper.get_or_insert_default().bytes += wrapper.bytes;
            }
        }
        is_repeat
    }

    pub fn is_blank(&self) -> bool {
        self.clip.is_none() && self.text.trim_ascii_start().is_empty()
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
            let (head_len, tail_len) = (head.len(), tail.len());
            let rest = self.clip.as_ref().map_or(&self.text, |clip| &clip.tail);
            let tail = rest.part(rest.len() - tail_len..rest.len());
            self.clip = Some(Clip { missing_bytes: self.bytes() - (head_len + tail_len) as u64, tail }.into());
            self.text = self.text.part(0..head_len);
        }
    }

    /// Each text that it holds of its own.
    pub fn texts(&mut self) -> impl Iterator<Item = &mut SharedText> {
        let (tail, key) =
            (self.clip.as_mut().map(|clip| &mut clip.tail), self.member.as_mut().map(|member| &mut member.key));
        [Some(&mut self.text), tail, key].into_iter().flatten()
    }

    /// Whether a line that was read from a saved capture could be part of a text of `text_bytes`.
    pub fn is_sound(&self, text_bytes: u64, max_count: u64) -> bool {
        let (missing_bytes, tail) = self.clip.as_ref().map_or((0, ""), |clip| (clip.missing_bytes, &*clip.tail));
        let copies = u128::from(self.repeat_count()) + 1;
        let size = copies
            .saturating_mul(self.held_bytes() as u128 + u128::from(missing_bytes) + 1)
            .saturating_add(self.wrapper_bytes().into());
        self.start < text_bytes
            && size <= u128::from(text_bytes - self.start) + 1
            && (1..=max_count).contains(&self.number)
            && (self.number + self.repeat_count()..=max_count).contains(&self.last_number())
            && self.child_count() <= max_count
            && self.finds().iter().all(|find| find.is_sound(self.bytes()))
            && self.clip.is_some() == (missing_bytes > 0)
            && [&self.text[..], tail, self.key(), self.source().unwrap_or_default()]
                .iter()
                .all(|text| !text.contains(['\n', '\0']))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortened_line_keeps_its_size_and_whole_clusters() {
        let mut line = Line { text: "e\u{301}🇫🇷".repeat(500).into(), ..Default::default() };
        line.shorten(20);
        assert_eq!((line.bytes(), line.end()), (5500, 5501));
        assert_eq!(line.ends(20), ("e\u{301}", "e\u{301}🇫🇷"));
    }
}
