//! Raises what a focus names above all that a reader weighs: first each line that defines a name, and then the
//! function, record or section of each, for as long as they fit in two thirds of the room.

use super::hits::Hits;
use super::names::{Name, Names};
use super::piece::{Part, UNBROKEN};
use crate::choose::budget::GAP_BYTES;
use crate::choose::budget::rank::{IGNORED, NAMED_BODY, NAMED_LINE, rank_of};
use crate::choose::syntax::definition::{self, Definition};
use std::ops::Range;

/// A name with more definitions than this, of its surest sort, is a common key or a local variable.
const MAX_ALIKE: usize = 4;

/// So many definitions of one name are raised.
const MAX_PER_NAME: usize = 3;

/// So many are raised in all, which each have a rank of their own.
const MAX_RAISED: usize = 32;

/// A part that defines a name of the focus.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Found {
    pub name: Name,
    definition: Definition,
    index: usize,
}

/// The definitions among `parts` that are worth raising, from the one that matters most.
pub fn find(parts: &[Part], hits: &Hits, names: &Names) -> Vec<Found> {
    if names.is_empty() {
        return Vec::new();
    }
    let may_have_name = |&index: &usize| *parts[index].rank != IGNORED && !hits.terms(index..index + 1).is_empty();
    best_of((0..parts.len()).filter(may_have_name).filter_map(|index| definition_at(parts, index, names)).collect())
}

/// Raises what was `found`. Only if the focus `is_specific` does a body that is too long get any of the room.
pub fn raise(parts: &mut [Part], found: Vec<Found>, limit: usize, is_specific: bool) {
    let mut room_for_lines = limit / 4;
    let mut room_for_bodies = limit * 2 / 3;
    for (Found { index, definition, name }, nth) in found.into_iter().zip(0..) {
        let Some(left) = room_for_lines.checked_sub(parts[index].bytes().min(limit / 8) + GAP_BYTES) else { return };
        room_for_lines = left;
        *parts[index].rank = (*parts[index].rank).max(rank_of(NAMED_LINE) - nth);

        let start = if definition == Definition::Field { parent_of(parts, index).unwrap_or(index) } else { index };
        let body = extent_of(parts, start, limit);
        let bytes: usize = parts[body.clone()].iter().map(Part::bytes).sum();
        let mut room = match () {
            _ if bytes <= room_for_bodies => bytes,
            // Of one that is too long, the start says most. The words of the focus choose among the rest.
            _ if is_specific && !name.is_plain => room_for_bodies / 3,
            _ => 0,
        };
        room_for_bodies -= room;
        for part in parts[body].iter_mut().filter(|part| *part.rank != IGNORED) {
            let Some(left) = room.checked_sub(part.bytes()) else { break };
            room = left;
            *part.rank = (*part.rank).max(rank_of(NAMED_BODY) - nth);
        }
    }
}

fn definition_at(parts: &[Part], index: usize, names: &Names) -> Option<Found> {
    let part = &parts[index];
    let (name, definition) = if part.role.is_json {
        in_json(part, names)?
    } else if part.role.is_header && !part.body.trim_ascii_start().starts_with('-') {
        (names.find_in(part.body)?, Definition::Declared)
    } else {
        let (head, definition) = definition::in_line(part.body, opens_block(parts, index))?;
        // Many a variable is called by a plain word.
        (names.find_in(head).filter(|name| !name.is_plain || definition != Definition::Assigned)?, definition)
    };
    Some(Found { name, definition, index })
}

/// The name that a value of JSON has as its key or gives to its record. A short object is one value, with all its keys.
fn in_json(value: &Part, names: &Names) -> Option<(Name, Definition)> {
    let key = definition::in_key(value.key);
    let is_container = value.body.starts_with(['{', '[']);
    let own = match key {
        "name" | "id" => names.get(value.body.trim_matches('"')).map(|name| (name, Definition::Field)),
        _ => names.get(key).map(|name| (name, if is_container { Definition::Opened } else { Definition::Assigned })),
    };
    let inner_keys =
        value.body.split("\":").filter(|_| is_container).filter_map(|before| Some(before.rsplit_once('"')?.1));
    own.or_else(|| inner_keys.filter_map(|key| names.get(key)).min().map(|name| (name, Definition::Assigned)))
}

/// Whether the next line that is not blank is inside the one at `index`, or is its opening brace.
fn opens_block(parts: &[Part], index: usize) -> bool {
    let below = parts[index + 1..].iter().take(3).find(|below| !below.body.trim_ascii().is_empty());
    below.is_some_and(|below| indent_of(below.body) > indent_of(parts[index].body) || below.body.trim_ascii() == "{")
}

/// The definitions that are worth raising: the surest one of each name, and then any others.
fn best_of(mut found: Vec<Found>) -> Vec<Found> {
    found.sort_unstable();
    let mut best = Vec::new();
    for of_name in found.chunk_by(|a, b| a.name == b.name) {
        let sorts = of_name.chunk_by(|a, b| a.definition == b.definition);
        let rare = sorts.take_while(|alike| alike.len() <= MAX_ALIKE).flatten();
        best.extend(rare.take(MAX_PER_NAME).copied().enumerate());
    }
    best.sort_unstable_by_key(|&(nth, found)| (found.name.is_plain, nth, found));
    best.into_iter().take(MAX_RAISED).map(|(_, found)| found).collect()
}

fn indent_of(text: &str) -> usize {
    text.len() - text.trim_ascii_start().len()
}

fn parent_of(parts: &[Part], index: usize) -> Option<usize> {
    parts.binary_search_by_key(&parts[index].parent?, |part| part.offset).ok()
}

/// The part at `start`, with any comment above it and all that is under it. It ends early once it has `most_bytes`.
fn extent_of(parts: &[Part], start: usize, most_bytes: usize) -> Range<usize> {
    let belongs_above = |index: usize| parts[index].role.joint == Some(UNBROKEN);
    let is_blank = |index: usize| parts[index].key.is_empty() && parts[index].body.trim_ascii().is_empty();
    let is_under = |index: usize| parts.get(index).is_some_and(|part| part.parent >= Some(parts[start].offset));
    let first =
        (0..=start).rev().find(|&index| index == 0 || !belongs_above(index) || is_blank(index - 1)).unwrap_or(start);

    let mut end = start + 1;
    let mut bytes = 0;
    // One line at the margin, such as a directive or a label, does not end a block.
    while end < parts.len()
        && bytes <= most_bytes
        && (is_under(end)
            || belongs_above(end)
            || (is_under(end + 1) && parts[end + 1].parent != Some(parts[end].offset)))
    {
        bytes += parts[end].bytes();
        end += 1;
    }
    first..end
}
