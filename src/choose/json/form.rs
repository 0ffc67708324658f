//! Writes chosen values as one JSON value, with a string of ours for each gap.

use super::super::clip::{Stretch, stretches};
use super::super::form::{Form, Selection, Tag};
use super::super::line::Line;

/// More than any share.
const NEVER_FITS: usize = usize::MAX / 2;

/// The size of the longest escape.
const ESCAPE_BYTES: usize = r"\u0000".len();

pub struct Json<'a> {
    lines: &'a [Line],
    /// The index of the parent of each.
    parents: Vec<Option<usize>>,
    tag: Tag<'a>,
}

/// The index of the parent of each of `lines`, or `None` unless they are the values of one tree, in order.
pub fn parents_of(lines: &[Line]) -> Option<Vec<Option<usize>>> {
    // Each container that is open, with the number of its last child.
    let (mut open, mut parents) = (Vec::<(usize, u64)>::new(), Vec::with_capacity(lines.len()));
    for (index, line) in lines.iter().enumerate() {
        while open.pop_if(|(parent, _)| Some(lines[*parent].start) != line.parent).is_some() {}
        match open.last_mut() {
            Some((parent, last)) if (*last + 1..=lines[*parent].child_count()).contains(&line.number) => {
                *last = line.number;
                parents.push(Some(*parent));
            }
            None if index == 0 && line.parent.is_none() => parents.push(None),
            _ => return None,
        }
        open.extend(line.is_container().then_some((index, 0)));
    }
    Some(parents)
}

impl<'a> Json<'a> {
    pub fn new(lines: &'a [Line], tag: Tag<'a>) -> Self {
        Self { lines, parents: parents_of(lines).expect("the values were checked when they were read"), tag }
    }

    /// Appends the commas, the gaps and the closing brackets that stand between two values. Returns whether any is a gap.
    fn between(&self, text: &mut String, above: Option<usize>, below: Option<usize>) -> bool {
        let Some(above) = above else {
            text.extend(below.is_none().then(|| self.marker("value omitted")));
            return below != Some(0);
        };
        let (goal, mut has_gap) = (below.and_then(|below| self.parents[below]), false);
        let (mut open, mut last) = match self.lines[above].is_container() {
            true => (Some(above), 0),
            false => (self.parents[above], self.lines[above].number),
        };
        while let Some(index) = open {
            let (container, next) = (&self.lines[index], below.filter(|_| open == goal));
            let end = next.map_or(container.child_count(), |next| self.lines[next].number - 1);
            if last < end {
                text.extend([if last > 0 { "," } else { "" }, &self.gap(container, last, end - 1)]);
                has_gap = true;
            }
            if next.is_some() {
                text.push_str(if end > 0 { "," } else { "" });
                break;
            }
            text.push(if container.is_object() { '}' } else { ']' });
            (open, last) = (self.parents[index], container.number);
        }
        has_gap
    }

    /// What stands for the children of `container` from the index `first` to `last`.
    fn gap(&self, container: &Line, first: u64, last: u64) -> String {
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
    fn write_clipped(&self, text: &mut String, line: &Line, room: usize) -> usize {
        let (mut end, mut shown, content_end) = (1, 2, line.bytes().saturating_sub(1));
        text.push('"');
        for stretch in stretches(line, room, self.clip(line.bytes()).len()) {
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
    fn line_bytes(&self, index: usize, room: usize) -> usize {
        let line = &self.lines[index];
        match line.is_string() {
            true if line.is_clipped(room) => line.key().len() + room + self.clip(line.bytes()).len() + "\"\"".len(),
            // Only a string can be clipped.
            false if line.clip.is_some() => NEVER_FITS,
            _ => line.key().len() + line.text.len(),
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
            let line = &self.lines[index];
            let (has_comma, has_closer) = (above != self.parents[index], line.is_container());
            self.between(&mut text, above.replace(index), Some(index));
            text.push_str(line.key());
            kept_bytes += line.key().len() + usize::from(has_comma) + usize::from(has_closer);
            if line.is_string() && line.is_clipped(room) {
                kept_bytes += self.write_clipped(&mut text, line, room);
            } else {
                text.push_str(&line.text);
                kept_bytes += line.text.len();
            }
        }
        self.between(&mut text, above, None);
        Selection { text, kept_bytes }
    }
}

/// What can stand by itself in a string of a `stretch` of one whose last quote is at `content_end`: it has no quote of
/// that string's, and no part of an escape or of a surrogate pair. It comes with its offset.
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
