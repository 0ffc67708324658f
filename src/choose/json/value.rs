//! Turns the standing of each JSON value into a rank.
//!
//! A value has a part of its parent's worth, by its size and its position, unless it is worth more by what it says.

use super::super::line::Line;
use super::super::place::{Node, index_of};
use super::super::value::{IGNORED, LOWEST, MATCH, fade, fade_to, rank_of};
use std::num::NonZero;

/// The worth of the root, and that of the first failure and the first odd value.
const ROOT: f32 = 64.0;
pub const FAILURE: f32 = 40.0;
const ODD: f32 = 16.0;

/// However large a member is, it has this part of its object's worth. At this size it has lost half of the rest.
const LARGE_MEMBER: f32 = 0.25;
const HALF_SIZE: f32 = 400.0;

/// A string that is not short has this part of that. An object of its size could give its own short members alone.
const LONG_STRING: f32 = 0.25;

/// A short member has this part of the worth of what is noticed anywhere in its object.
const BESIDE_NOTICED: f32 = 0.8;

/// The part of its array's worth that the first and the last item have, and any other. Those others only fill the room
/// that is left, however deep the rest lies.
const END_ITEM: f32 = 0.4;
const PLAIN_ITEM: f32 = 1e-9;

/// No plain item has a higher rank, and nothing in one unless it is noticed.
pub const FILLER_RANK: u16 = rank_of(ROOT * PLAIN_ITEM);

/// A value has lost half of its worth once its siblings of about its size have had so many bytes.
const HALF_AHEAD: f32 = 1024.0;

/// An object or an array of up to this many bytes crosses whole or not at all, and such a member is short.
pub const SHORT: usize = 200;

/// The first short members of an object, up to so many bytes, are its labels: they cross with anything in it.
const LABEL_BYTES: u32 = 256;

/// What is known of a value once it has been read.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    /// What it is worth by what it says, and the most that anything in it is.
    pub own: f32,
    pub inner: f32,
    /// Its size without white space, and that of the siblings of about that size before it.
    pub size: u32,
    pub ahead: u32,
    pub is_ignored: bool,
}

/// The worth of a failure, when its path has had so many other `kinds`, and so many `copies` with the same wording.
/// Late ones fall below the first and the last item of an array.
pub fn as_failure(kinds: u16, copies: u16) -> f32 {
    FAILURE * fade_to(0.05, kinds.into(), 8.0) * fade_to(0.05, copies.into(), 2.0)
}

/// The worth of an odd value, when its path has had so many.
pub fn as_oddity(count: u32) -> f32 {
    ODD * fade_to(0.25, count as f32, 8.0)
}

/// The worth of a value with a term of the caller's, after so many others.
pub fn as_match(count: u32) -> f32 {
    MATCH * fade_to(0.01, count as f32, 64.0)
}

pub fn is_match(worth: f32) -> bool {
    worth > ROOT
}

/// An object or an array that the next value may be in.
struct Parent {
    index: usize,
    worth: f32,
    is_ignored: bool,
    /// The index of its last label, or else its own, and the size of its labels.
    last_label: usize,
    label_bytes: u32,
}

/// Sets the rank of each of `nodes`, and makes the labels of each object its companions.
#[inline(never)]
pub fn rank(nodes: &mut [Node<Standing>]) {
    let mut parents: Vec<Parent> = Vec::new();
    for index in 0..nodes.len() {
        while parents.pop_if(|parent| Some(nodes[parent.index].line.start) != nodes[index].line.parent).is_some() {}
        let Node { line, place } = &nodes[index];
        let (size, is_container) = (place.size, line.is_container());
        let is_ignored = place.is_ignored || parents.last().is_some_and(|parent| parent.is_ignored);
        let worth = parents.last().map_or(ROOT, |parent| inherited(&nodes[index], &nodes[parent.index], parent.worth));
        let worth = worth.max(place.own);
        nodes[index].line.rank = if is_ignored { IGNORED } else { rank_of(worth).max(LOWEST) };

        if is_container {
            parents.push(Parent { index, worth, is_ignored, last_label: index, label_bytes: 0 });
        } else if let Some(parent) = parents.last_mut()
            && nodes[parent.index].line.is_object()
            && !is_ignored
            && size as usize <= SHORT
            && parent.label_bytes + size <= LABEL_BYTES
        {
            nodes[parent.last_label].line.companion = NonZero::new(nodes[index].line.start);
            (parent.last_label, parent.label_bytes) = (index, parent.label_bytes + size);
        }
    }
}

/// Raises the rank of each value to the best of those that need it, so that the pool counts the room that it takes.
pub fn raise_needed(nodes: &mut [Node<Standing>]) {
    let count = nodes.len();
    let mut raise = |index: usize, needed: fn(&Line) -> Option<u64>| {
        if let Some(other) = needed(&nodes[index].line).and_then(|start| index_of(nodes, start)) {
            nodes[other].line.rank = nodes[other].line.rank.max(nodes[index].line.rank);
        }
    };
    (0..count).rev().for_each(|index| raise(index, |line| line.parent));
    (0..count).for_each(|index| raise(index, |line| line.companion.map(NonZero::get)));
}

/// What a value is worth for being in a `parent` that has this `worth`.
fn inherited(Node { line, place }: &Node<Standing>, parent: &Node<Standing>, worth: f32) -> f32 {
    let by_position = fade(place.ahead as f32, HALF_AHEAD);
    if !parent.line.is_object() {
        let is_at_an_end = line.number == 1 || line.number == parent.line.child_count();
        return worth * if is_at_an_end { END_ITEM } else { PLAIN_ITEM * by_position };
    }
    let worth = match place.size as usize <= SHORT {
        true => worth.max(BESIDE_NOTICED * parent.place.inner.min(FAILURE)),
        false if line.is_container() => worth,
        false => worth * LONG_STRING,
    };
    worth * fade_to(LARGE_MEMBER, place.size as f32, HALF_SIZE) * by_position
}
