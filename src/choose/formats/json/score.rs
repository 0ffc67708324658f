//! Turns the note on each JSON value into a score.
//!
//! A value gets a part of its parent's score, by its size and its position, unless what it says gives it more.

use crate::choose::budget::rank::{IGNORED, LOWEST, fade, fade_to, rank_of};
use crate::choose::budget::{self, index_of};
use crate::choose::focus::{Joint, Lens, Mode, Part, Role};
use crate::choose::render::{FILLER_SCORE, Value, ValueAt};
use crate::choose::weights::weights;
use std::num::NonZero;

/// The score of the root. Only a value with one of the caller's terms has more.
pub const ROOT: f32 = 64.0;

weights! {
    /// The first value that reports a failure.
    failure: f32 = 40.0,
    /// The lowest multiplier for a later one, which puts it below the first and the last item of its array.
    failure_floor: f32 = 0.05,
    /// The multiplier is halfway down to that after so many different failures at the same path,
    failure_half: f32 = 8.0,
    /// or so many with the same wording.
    copy_half: f32 = 2.0,
    /// The first value that is odd among those at its path.
    odd: f32 = 16.0,
    /// The lowest multiplier for a later one.
    odd_floor: f32 = 0.25,
    /// After so many, the multiplier is halfway down to that.
    odd_half: f32 = 8.0,
    /// A value or a key is odd only until it has come so many times.
    max_odd_seen: usize = 4,
    /// Its path must have had this many times as many values, and as many times more values than different ones.
    rarity: usize = 8,
    /// A path with more different values than this holds names or measures, and none of those is odd.
    max_kinds: usize = 64,
    /// From this member on, an object is taken for a map, whose keys are names.
    map_members: usize = 64,
    /// The lowest multiplier for a large member.
    large_member: f32 = 0.25,
    /// At this size, the multiplier is halfway down to that.
    half_size: f32 = 400.0,
    /// Multiplies a string that is not short. An object of its size could show its short members alone, and it cannot.
    long_string: f32 = 0.25,
    /// A short member gets this part of the score of a failure or an odd value anywhere in its object.
    beside_noticed: f32 = 0.8,
    /// Multiplies the first and the last item of an array. The others only fill the room that is left.
    end_item: f32 = 0.4,
    /// The score of a value has halved once its siblings of about its size have had so many bytes.
    half_ahead: f32 = 1024.0,
    /// An object or an array of up to so many bytes crosses whole or not at all, and such a member is short.
    short: usize = 200,
    /// The first short members of an object, up to so many bytes, are its labels: they cross with anything in it.
    label_bytes: usize = 256,
}

impl Weights {
    /// The score of a failure, when its path has had so many other `kinds`, and so many `copies` with the same wording.
    pub fn as_failure(&self, kinds: u16, copies: u16) -> f32 {
        let fading = |count: u16, half| fade_to(self.failure_floor, count.into(), half);
        self.failure * fading(kinds, self.failure_half) * fading(copies, self.copy_half)
    }
}

pub type Entry = budget::Entry<ValueAt, Note>;

/// What is known of a value once it has been read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Note {
    /// The score that it has for what it says, and the highest such score of anything in it.
    pub own: f32,
    pub inner: f32,
    /// Its size without white space, and that of the siblings of about that size before it.
    pub size: u32,
    pub ahead: u32,
    pub is_ignored: bool,
    /// Its rank once a focus has had its say.
    pub focused_rank: u16,
    /// What [`ValueAt`] has under the same names.
    pub has_failure: bool,
    pub failures_before: u32,
    pub failed_children: u32,
}

/// An object or an array that the next value may be in.
struct Parent {
    index: usize,
    score: f32,
    is_ignored: bool,
    /// The index of its last label, or else its own, and the size of its labels.
    last_label: usize,
    label_bytes: u32,
}

/// Sets the rank of each of `entries`, and makes the labels of each object its companions.
#[inline(never)]
pub fn rank(entries: &mut [Entry], weights: &Weights) {
    let mut parents: Vec<Parent> = Vec::new();
    for index in 0..entries.len() {
        while parents
            .pop_if(|parent| Some(entries[parent.index].candidate.offset) != entries[index].candidate.parent)
            .is_some()
        {}
        let Entry { candidate: value, note } = &entries[index];
        let size = note.size;
        let is_container = value.is_container();
        let is_ignored = note.is_ignored || parents.last().is_some_and(|parent| parent.is_ignored);
        let score = parents
            .last()
            .map_or(ROOT, |parent| inherited(&entries[index], &entries[parent.index], parent.score, weights));
        let score = score.max(note.own);
        entries[index].candidate.rank = if is_ignored { IGNORED } else { rank_of(score).max(LOWEST) };

        if is_container {
            parents.push(Parent { index, score, is_ignored, last_label: index, label_bytes: 0 });
        } else if let Some(parent) = parents.last_mut()
            && entries[parent.index].candidate.is_object()
            && !is_ignored
            && size as usize <= weights.short
            && (parent.label_bytes + size) as usize <= weights.label_bytes
        {
            entries[parent.last_label].candidate.companion = NonZero::new(entries[index].candidate.offset);
            parent.last_label = index;
            parent.label_bytes += size;
        }
    }
}

/// Raises the rank of what the focus is about. A record is whole to it, unless that is large.
pub fn apply_focus(entries: &mut [Entry], lens: &mut Lens) {
    let mut open = Vec::new();
    let parts = entries.iter_mut().map(|Entry { candidate: value, .. }| {
        while open.pop_if(|parent| Some(*parent) != value.parent).is_some() {}
        // A string with no blank in it is a name, and says more of its record than a word in a sentence does.
        let is_heading = value.is_container() || (value.text.starts_with('"') && !value.text.contains(' '));
        let role = Role { joint: Some(open.len() as Joint), is_heading, is_json: true, ..Role::default() };
        open.extend(value.is_container().then_some(value.offset));
        Part::of(value, 0, role)
    });
    lens.raise(&mut Vec::from_iter(parts), Mode::Records);
    entries.iter_mut().for_each(|entry| entry.note.focused_rank = entry.candidate.rank);
}

/// Raises the rank of each value to the best of those that need it, so that the pool counts the room that it takes.
pub fn raise_needed(entries: &mut [Entry]) {
    let count = entries.len();
    let mut raise = |index: usize, needed: fn(&Value) -> Option<u64>| {
        if let Some(other) = needed(&entries[index].candidate).and_then(|start| index_of(entries, start)) {
            entries[other].candidate.rank = entries[other].candidate.rank.max(entries[index].candidate.rank);
        }
    };
    (0..count).rev().for_each(|index| raise(index, |value| value.parent));
    (0..count).for_each(|index| raise(index, |value| value.companion.map(NonZero::get)));
}

/// The score that a value has for being in a `parent` that has this `score`.
fn inherited(Entry { candidate: value, note }: &Entry, parent: &Entry, score: f32, weights: &Weights) -> f32 {
    let by_position = fade(note.ahead as f32, weights.half_ahead);
    if !parent.candidate.is_object() {
        let is_at_an_end = value.at.position == 1 || value.at.position == parent.candidate.at.child_count;
        return score * if is_at_an_end { weights.end_item } else { FILLER_SCORE / ROOT * by_position };
    }
    let score = match note.size as usize <= weights.short {
        true => score.max(weights.beside_noticed * parent.note.inner.min(weights.failure)),
        false if value.is_container() => score,
        false => score * weights.long_string,
    };
    score * fade_to(weights.large_member, note.size as f32, weights.half_size) * by_position
}
