//! Writes selected values as one JSON value, with a notice in a string for each gap.

use super::Tag;
use super::stretches::{Stretch, stretches};
use crate::choose::budget::rank::rank_of;
use crate::choose::budget::{Address, Candidate, Clipping, Form, Plan, Selection, Weights};
use crate::choose::lines::shared::SharedText;

/// A JSON value, as it is written with no white space. If its children are candidates, its text is its opening bracket.
pub type Value = Candidate<ValueAt>;

#[derive(Clone, Debug, Default)]
pub struct ValueAt {
    /// Among the children of its parent, from 1.
    pub position: u64,
    /// With its quotes and its colon. An item and the root have none.
    pub key: SharedText,
    pub child_count: u64,
}

impl Address for ValueAt {
    fn label(&mut self) -> Option<&mut SharedText> {
        Some(&mut self.key)
    }
}

impl Value {
    /// Whether it is an object or an array whose children are candidates of their own.
    pub fn is_container(&self) -> bool {
        self.clip.is_none() && matches!(&*self.text, "{" | "[")
    }

    pub fn is_object(&self) -> bool {
        self.text.starts_with('{')
    }

    pub fn is_string(&self) -> bool {
        self.text.starts_with('"')
    }
}

/// A value with no higher score only fills the room that is left. Saved ranks depend on this number.
pub const FILLER_SCORE: f32 = 64.0 * 1e-9;

/// More than any share.
const NEVER_FITS: usize = usize::MAX / 2;

/// The size of the longest escape.
const ESCAPE_BYTES: usize = r"\u0000".len();

pub struct Json<'a> {
    values: &'a [Value],
    /// The index of the parent of each.
    parents: Vec<Option<usize>>,
    tag: Tag<'a>,
}

/// The index of the parent of each of `values`, or `None` unless they are the values of one tree, in order.
pub fn parents_of(values: &[Value]) -> Option<Vec<Option<usize>>> {
    // Each container that is open, with the number of its last child.
    let (mut open, mut parents) = (Vec::<(usize, u64)>::new(), Vec::with_capacity(values.len()));
    for (index, value) in values.iter().enumerate() {
        while open.pop_if(|(parent, _)| Some(values[*parent].offset) != value.parent).is_some() {}
        match open.last_mut() {
            Some((parent, last)) if (*last + 1..=values[*parent].at.child_count).contains(&value.at.position) => {
                *last = value.at.position;
                parents.push(Some(*parent));
            }
            None if index == 0 && value.parent.is_none() => parents.push(None),
            _ => return None,
        }
        open.extend(value.is_container().then_some((index, 0)));
    }
    Some(parents)
}

impl<'a> Json<'a> {
    pub fn new(values: &'a [Value], tag: Tag<'a>) -> Self {
        Self { values, parents: parents_of(values).expect("the values were checked when they were read"), tag }
    }

    /// Appends the commas, gaps and closing brackets between two values. Returns whether there is a gap.
    fn between(&self, text: &mut String, above: Option<usize>, below: Option<usize>) -> bool {
        let Some(above) = above else {
            text.extend(below.is_none().then(|| self.marker("value omitted")));
            return below != Some(0);
        };
        let (goal, mut has_gap) = (below.and_then(|below| self.parents[below]), false);
        let (mut open, mut last) = match self.values[above].is_container() {
            true => (Some(above), 0),
            false => (self.parents[above], self.values[above].at.position),
        };
        while let Some(index) = open {
            let (container, next) = (&self.values[index], below.filter(|_| open == goal));
            let end = next.map_or(container.at.child_count, |next| self.values[next].at.position - 1);
            if last < end {
                text.extend([if last > 0 { "," } else { "" }, &self.gap(container, last, end - 1)]);
                has_gap = true;
            }
            if next.is_some() {
                text.push_str(if end > 0 { "," } else { "" });
                break;
            }
            text.push(if container.is_object() { '}' } else { ']' });
            (open, last) = (self.parents[index], container.at.position);
        }
        has_gap
    }

    /// What stands for the children of `container` from the index `first` to `last`.
    fn gap(&self, container: &Value, first: u64, last: u64) -> String {
        let (noun, value) = if container.is_object() { ("member", ":null") } else { ("item", "") };
        let range = if first == last { format!(" {first}") } else { format!("s {first}-{last}") };
        self.marker(&[noun, &range, " omitted"].concat()) + value
    }

    fn marker(&self, words: &str) -> String {
        ["\"", self.tag.before, words, self.tag.after, "\""].concat()
    }

    /// What stands inside a string for so many of its `bytes`.
    fn clip(&self, bytes: u64) -> String {
        format!("...{}{bytes} bytes omitted{}...", self.tag.before, self.tag.after)
    }

    /// Appends a string that is clipped to `room`, and returns the bytes of it that are shown.
    fn write_clipped(&self, text: &mut String, value: &Value, room: usize) -> usize {
        let (mut end, mut shown, content_end) = (1, 2, value.bytes().saturating_sub(1));
        text.push('"');
        for stretch in stretches(value, room, self.clip(value.bytes()).len()) {
            let (offset, part) = whole_escapes(&stretch, content_end);
            if !part.is_empty() {
                text.extend((offset > end).then(|| self.clip(offset - end)));
                text.push_str(part);
                (end, shown) = (offset + part.len() as u64, shown + part.len());
            }
        }
        text.extend((content_end > end).then(|| self.clip(content_end - end)));
        text.push('"');
        shown
    }
}

impl Form for Json<'_> {
    fn plan(&self, share: usize, weights: &Weights) -> Plan {
        Plan {
            required: 0,
            wanted: None,
            max_ancestors: self.values.len(),
            has_companions: share >= weights.labels_share,
            clipping: Clipping::of_strings(share, weights),
            filler_rank: Some(rank_of(FILLER_SCORE)),
        }
    }

    fn bytes_of(&self, index: usize, room: usize) -> usize {
        let value = &self.values[index];
        match value.is_string() {
            true if value.is_clipped(room) => value.at.key.len() + room + self.clip(value.bytes()).len() + "\"\"".len(),
            // Only a string can be clipped.
            false if value.clip.is_some() => NEVER_FITS,
            _ => value.at.key.len() + value.text.len(),
        }
    }

    fn bytes_between(&self, above: Option<usize>, below: Option<usize>) -> usize {
        let mut text = String::new();
        self.between(&mut text, above, below);
        text.len()
    }

    fn has_gap(&self, above: Option<usize>, below: Option<usize>) -> bool {
        self.between(&mut String::new(), above, below)
    }

    fn write(&self, chosen: &[(usize, usize)]) -> Selection {
        let (mut text, mut kept_bytes, mut above) = (String::new(), 0, None);
        for &(index, room) in chosen {
            let value = &self.values[index];
            let (has_comma, has_closer) = (above != self.parents[index], value.is_container());
            self.between(&mut text, above.replace(index), Some(index));
            text.push_str(&value.at.key);
            kept_bytes += value.at.key.len() + usize::from(has_comma) + usize::from(has_closer);
            if value.is_string() && value.is_clipped(room) {
                kept_bytes += self.write_clipped(&mut text, value, room);
            } else {
                text.push_str(&value.text);
                kept_bytes += value.text.len();
            }
        }
        self.between(&mut text, above, None);
        Selection { text, kept_bytes, ..Default::default() }
    }
}

/// Trims a `stretch` of a string so that it can be written between new quotes: it loses the string's own quotes, the
/// last of which is at `content_end`, and any torn escape or surrogate pair. Returns its new offset and text.
fn whole_escapes(stretch: &Stretch, content_end: u64) -> (u64, &str) {
    let text = &stretch.text[..stretch.text.floor_char_boundary(content_end.saturating_sub(stretch.offset) as usize)];
    let bytes = text.as_bytes();
    let is_surrogate = |at: usize, digits: &[u8]| match bytes[at..] {
        [b'\\', b'u', b'd' | b'D', digit, ..] => digits.contains(&digit.to_ascii_lowercase()),
        _ => false,
    };
    // What came before the stretch is not known. But a backslash after any other byte starts an escape, and no escape
    // reaches past five bytes that have none.
    let is_edge = |&at: &usize| match bytes[at] {
        b'\\' => bytes[at - 1] != b'\\' && !is_surrogate(at, b"cdef"),
        _ => at >= ESCAPE_BYTES - 1 && !bytes[at + 1 - ESCAPE_BYTES..at].contains(&b'\\') && text.is_char_boundary(at),
    };
    let start = if stretch.offset == 0 { Some(1) } else { (1..bytes.len()).find(is_edge) };
    let Some(start) = start else { return (stretch.offset, "") };
    let mut end = start;
    while let Some(&byte) = bytes.get(end) {
        let len = match (byte, bytes.get(end + 1)) {
            (b'\\', Some(b'u')) if is_surrogate(end, b"89ab") && bytes.len() < end + 2 * ESCAPE_BYTES => break,
            (b'\\', Some(b'u')) => ESCAPE_BYTES,
            (b'\\', _) => 2,
            _ => 1,
        };
        if end + len > bytes.len() {
            break;
        }
        end += len;
    }
    (stretch.offset + start as u64, text.get(start..end).unwrap_or_default())
}
