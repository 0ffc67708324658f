//! Writes selected values as one JSON value, with a notice in a string for each gap.

use super::gap::{PREFIXES_REMOVED, plural};
use super::stretches::{Stretch, stretches};
use super::{Format, Ranked, Tag};
use crate::choose::budget::rank::rank_of;
use crate::choose::budget::{Address, Candidate, Clipping, Form, Order, Plan, Selection, Weights};
use crate::choose::lines::shared::SharedText;
use crate::text::Side;
use std::rc::Rc;

/// A JSON value, as it is written with no white space. If its children are candidates, its text is its opening bracket.
pub type Value = Candidate<ValueAt>;

#[derive(Clone, Debug, Default)]
pub struct ValueAt {
    /// Among the children of its parent, from 1.
    pub position: u64,
    /// With its quotes and its colon. An item and the root have none.
    pub key: SharedText,
    pub child_count: u64,
    /// Whether it has a failure in it, how many of its siblings before it have, and how many of its children.
    pub has_failure: bool,
    pub failures_before: u32,
    pub failed_children: u32,
    pub inner: Option<Rc<Inner>>,
}

/// What could cross of the text in a long string, which is a log, JSON or the like by itself.
#[derive(Debug)]
pub struct Inner {
    pub ranked: Ranked,
    pub text_bytes: u64,
}

/// One JSON value, and the few lines before and after it. Neither of those has a line break at its edge.
#[derive(Clone, Debug, Default)]
pub struct JsonText {
    pub banner: String,
    /// The root, and the parent of each, are among them.
    pub values: Vec<Value>,
    pub trailer: String,
}

impl JsonText {
    pub(super) fn select(&self, order: &Order, tag: Tag, share: usize) -> Selection {
        // Each side has up to a third of the room, and may use what the other does not need.
        let room_beside = |other: &str| 2 * share / 3 - other.len().min(share / 3);
        let (banner, banner_bytes) = surrounding(&self.banner, Side::Tail, tag, room_beside(&self.trailer));
        let (trailer, trailer_bytes) = surrounding(&self.trailer, Side::Head, tag, room_beside(&self.banner));
        let json = Json::new(&self.values, tag);
        let root = order.select(&self.values, &json, share.saturating_sub(banner.len() + trailer.len()));
        if banner.len() + root.text.len() + trailer.len() > share {
            return json.write(&[], 0);
        }
        Selection {
            text: banner + &root.text + &trailer,
            kept_bytes: banner_bytes + root.kept_bytes + trailer_bytes,
            ..root
        }
    }
}

/// As many lines of a banner or a trailer as fit `room`, from the `side` that is next to the JSON, with a line break on
/// that side. Returns their own size too.
fn surrounding(text: &str, side: Side, tag: Tag, room: usize) -> (String, usize) {
    let mut lines = Vec::from_iter(text.split('\n').filter(|_| !text.is_empty()));
    let notice =
        |count: usize| format!("{}{count} line{} omitted{}", tag.before, plural(count as u64, "line"), tag.after);
    if side == Side::Tail {
        lines.reverse();
    }
    let mut free = if text.len() < room { room } else { room.saturating_sub(notice(lines.len() + 1).len() + 1) };
    let shown =
        lines.iter().take_while(|line| free.checked_sub(line.len() + 1).map(|left| free = left).is_some()).count();
    let omitted = (shown < lines.len()).then(|| notice(lines.len() - shown));
    lines.truncate(shown);
    let kept_bytes = lines.iter().map(|line| line.len() + 1).sum();
    lines.extend(omitted.as_deref());
    match side {
        Side::Tail => (lines.into_iter().rev().flat_map(|line| [line, "\n"]).collect(), kept_bytes),
        Side::Head => (lines.into_iter().flat_map(|line| ["\n", line]).collect(), kept_bytes),
    }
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

/// How often the text in a string is selected, each time for a smaller share, until it fits with its escapes.
const MAX_TRIES: usize = 6;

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
    let mut open = Vec::<(usize, u64)>::new();
    let mut parents = Vec::with_capacity(values.len());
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
        let goal = below.and_then(|below| self.parents[below]);
        let mut has_gap = false;
        // The last child that has been written of the container that is `open`, and the failures up to that.
        let after =
            |child: &Value| (child.at.position, child.at.failures_before.saturating_add(child.at.has_failure.into()));
        let (mut open, (mut last, mut failures)) = match self.values[above].is_container() {
            true => (Some(above), (0, 0)),
            false => (self.parents[above], after(&self.values[above])),
        };
        while let Some(index) = open {
            let container = &self.values[index];
            let next = below.filter(|_| open == goal);
            let end = next.map_or(container.at.child_count, |next| self.values[next].at.position - 1);
            if last < end {
                let up_to = next.map_or(container.at.failed_children, |next| self.values[next].at.failures_before);
                let gap = self.gap(container, last, end - 1, up_to.saturating_sub(failures));
                text.extend([if last > 0 { "," } else { "" }, &gap]);
                has_gap = true;
            }
            if next.is_some() {
                text.push_str(if end > 0 { "," } else { "" });
                break;
            }
            text.push(if container.is_object() { '}' } else { ']' });
            open = self.parents[index];
            (last, failures) = after(container);
        }
        has_gap
    }

    /// What stands for the children of `container` from the index `first` to `last`, so many of which failed.
    fn gap(&self, container: &Value, first: u64, last: u64, failures: u32) -> String {
        let (noun, value) = if container.is_object() { ("member", ":null") } else { ("item", "") };
        let range = if first == last { format!(" {first}") } else { format!("s {first}-{last}") };
        let hidden = (self.tag.has_counts && failures > 0)
            .then(|| format!(": {failures} failure{}", plural(failures.into(), "failure")));
        self.marker(&[noun, &range, " omitted", &hidden.unwrap_or_default()].concat()) + value
    }

    fn marker(&self, words: &str) -> String {
        ["\"", self.tag.before, words, self.tag.after, "\""].concat()
    }

    /// What stands inside a string for so many of its `bytes`.
    fn clip(&self, bytes: u64) -> String {
        format!("...{}{bytes} bytes omitted{}...", self.tag.before, self.tag.after)
    }

    /// The most bytes that a string takes once it is clipped to `room`.
    fn string_bytes(&self, value: &Value, room: usize) -> usize {
        room + self.clip(value.bytes()).len() + "\"\"".len()
    }

    /// A string of at most so many `bytes` with a selection of the `inner` text in it, and the bytes that that kept.
    fn cut_inner(&self, Inner { ranked, text_bytes }: &Inner, bytes: usize) -> Option<(String, usize)> {
        let order = ranked.order(Weights::DEFAULT);
        let mut share = bytes;
        let note = match ranked.has_lost_prefixes() {
            true => ["\n", self.tag.before, PREFIXES_REMOVED, self.tag.after].concat(),
            false => String::new(),
        };
        // Escapes make the selection longer, by how much is known only once it is made.
        for _ in 0..MAX_TRIES {
            let Selection { text, kept_bytes, .. } =
                ranked.select(&order, *text_bytes, self.tag, share.saturating_sub(note.len()));
            let text = text + &note;
            let quoted = serde_json::to_string(&text).expect("a string has a JSON form");
            if quoted.len() <= bytes {
                return Some((quoted, kept_bytes));
            }
            share = (text.len().min(share) as u64 * bytes as u64 / quoted.len() as u64) as usize * 31 / 32;
        }
        // The two ends of JSON would not parse.
        (ranked.format == Format::JSON)
            .then(|| (format!("{:?}", self.marker("value omitted")), 0))
            .filter(|(quoted, _)| quoted.len() <= bytes)
    }

    /// Appends a string that is clipped to `room`, and returns the bytes of it that are shown.
    fn write_clipped(&self, text: &mut String, value: &Value, room: usize) -> usize {
        if let Some((quoted, kept_bytes)) =
            value.at.inner.as_ref().and_then(|inner| self.cut_inner(inner, self.string_bytes(value, room)))
        {
            text.push_str(&quoted);
            return kept_bytes;
        }
        let mut end = 1;
        let mut shown = 2;
        let content_end = value.bytes().saturating_sub(1);
        text.push('"');
        for stretch in stretches(value, room, self.clip(value.bytes()).len()) {
            let (offset, part) = whole_escapes(&stretch, content_end);
            if !part.is_empty() {
                text.extend((offset > end).then(|| self.clip(offset - end)));
                text.push_str(part);
                end = offset + part.len() as u64;
                shown += part.len();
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
            may_clip_last: true,
            keeps_trying_shorter_lines: true,
            filler_rank: Some(rank_of(FILLER_SCORE)),
        }
    }

    fn bytes_of(&self, index: usize, room: usize) -> usize {
        let value = &self.values[index];
        match value.is_string() {
            true if value.is_clipped(room) => value.at.key.len() + self.string_bytes(value, room),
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

    fn write(&self, chosen: &[(usize, usize)], _spare: usize) -> Selection {
        let mut text = String::new();
        let mut kept_bytes = 0;
        let mut above = None;
        for &(index, room) in chosen {
            let value = &self.values[index];
            let has_comma = above != self.parents[index];
            let has_closer = value.is_container();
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
