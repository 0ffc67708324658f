//! Splits the candidates of a reader into pieces, where the reader says that its text has joints.

use super::Weights;
use crate::choose::budget::rank::IGNORED;
use crate::choose::budget::{Address, Candidate};
use crate::choose::lines::find::Find;
use std::ops::Range;

/// How a focus applies to a format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// It is read in passages, as code and prose are.
    Passages,
    /// Each record stands by itself.
    Records,
    /// So does each line, and the reader's own choice matters more.
    FocusIsSecondary,
}

/// Where a text may be split. A part is inside the nearest one before it that has a lower number.
pub type Joint = u16;

/// The joint of a part that belongs with the one before it.
pub const UNBROKEN: Joint = Joint::MAX;

/// What a reader says of a candidate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Role {
    /// How readily a piece starts with it. With none, the focus leaves it as it is.
    pub joint: Option<Joint>,
    /// Whether it names the candidates that have it as their parent.
    pub is_heading: bool,
    /// Whether it is the header of a record, a section or a file, so that any word in it may be their name.
    pub is_header: bool,
    /// Whether it is a value of JSON, and not a line.
    pub is_json: bool,
    /// Whether it stays ahead of all that the focus raises.
    pub comes_first: bool,
}

impl Role {
    /// The role of a line that is a piece by itself, if the focus `applies` to it.
    pub fn alone(applies: bool) -> Self {
        Self { joint: applies.then_some(0), ..Self::default() }
    }
}

/// A candidate, as this module sees it.
pub struct Part<'a> {
    pub(super) offset: u64,
    pub(super) parent: Option<u64>,
    /// Its key, if it is a member of JSON, and its text without any wrapper.
    pub(super) key: &'a str,
    pub(super) body: &'a str,
    text: &'a str,
    /// If its middle has been dropped: its end, and what was found in the middle.
    tail: &'a str,
    finds: &'a [Find],
    /// The size of its key, its text and its line break.
    bytes: usize,
    pub(super) role: Role,
    pub(super) rank: &'a mut u16,
}

impl<'a> Part<'a> {
    /// The part for a `candidate` whose body has this `start` in its text.
    pub fn of(candidate: &'a mut Candidate<impl Address>, start: usize, role: Role) -> Self {
        let Candidate { offset, rank, parent, text, clip, finds, at, .. } = candidate;
        let key = at.label().map_or("", |label| &**label);
        let tail = clip.as_ref().map_or("", |clip| &*clip.tail);
        let finds = if clip.is_some() { &finds[..] } else { &[] };
        let bytes = key.len() + text.len() + tail.len() + 1;
        let text: &str = text;
        Self {
            offset: *offset,
            parent: *parent,
            key,
            text,
            body: text.get(start..).unwrap_or(text),
            tail,
            finds,
            bytes,
            role,
            rank,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        let finds = self.finds.iter().map(|find| &find.term[..]);
        [self.key, self.text, self.tail].into_iter().chain(finds).filter(|text| !text.is_empty())
    }
}

/// The pieces of `parts`, in order. Each is a whole block if that is short enough, and otherwise the start of one.
pub fn split(parts: &[Part], mode: Mode, limit: usize, weights: &Weights) -> Vec<Range<usize>> {
    let most = weights.max_piece.min(limit / 3);
    let least = if mode == Mode::Passages { weights.min_piece } else { 0 };
    let joint_at = |index: usize| parts.get(index).filter(|part| *part.rank != IGNORED)?.role.joint;
    let mut pieces = Vec::new();
    let mut start = 0;
    while start < parts.len() {
        let Some(own) = joint_at(start) else {
            start += 1;
            continue;
        };
        let mut end = start + 1;
        let mut bytes = parts[start].bytes();
        let mut best = None;
        while let Some(joint) = joint_at(end).filter(|&joint| joint > own || (joint == own && bytes < least)) {
            if (bytes >= least || joint == own) && best.is_none_or(|(lowest, _)| joint < lowest) {
                best = Some((joint, end));
            }
            bytes += parts[end].bytes();
            if bytes > most {
                end = best.map_or(end, |(_, at)| at);
                break;
            }
            end += 1;
        }
        pieces.push(std::mem::replace(&mut start, end)..end);
    }
    pieces
}
