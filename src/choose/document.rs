//! Ranks the lines of an answer or a diff by their structure. A failure that such a text mentions did not happen to it.
//!
//! Below headings and openings, a line is worth less the deeper it is in its section or file. Every section is then
//! cut at about the same depth, which is what shares the room max-min fairly.

use super::kind::Kind;
use super::outline::Part;
use super::place::Node;
use super::value::{IGNORED, LAST, LOWEST, fade, fade_to, rank_of, value_of};

/// These values are an order, between the caller's terms and a section's body, which is worth up to 1. Each is so far
/// above the next that no other factor can swap them.
const TOP_HEADING: f32 = 1200.0;
const STEP_PER_LEVEL: f32 = 1.7;
const OPENING: f32 = 10.0;
const REST_OF_OPENING: f32 = 5.0;

/// An opening goes on to the end of its paragraph, or until it has this many bytes.
const OPENING_BYTES: f32 = 80.0;

/// At this depth in bytes, a line of a body has lost half of its value.
const HALF_DEPTH: f32 = 200.0;

/// The failures in a section count as a second body, which starts this deep and gets half as much room.
const FAILURE_DEPTH: f32 = 300.0;

/// Replaces the ranks that `nodes` have as lines of a log. The last lines and the caller's terms keep theirs.
#[inline(never)]
pub fn rank(nodes: &mut [Node]) {
    apply_rules(nodes);
    put_code_under_fences(nodes);
    let is_text = |node: &Node| node.place.kind != Kind::Blank && level_of(node).is_none() && !is_rule(node);
    let first_text = nodes.iter().position(is_text).filter(|&at| nodes[at].place.part != Part::SameFile);
    let text_end = nodes.last().map(|node| node.line.end());
    for (index, section) in nodes.chunk_by_mut(|_, next| level_of(next).is_none()).enumerate() {
        // Among headings or openings that do not all fit, the earlier ones cross.
        let order = fade_to(0.8, index as f32, 20.0);
        let (level, is_file) = (level_of(&section[0]), section[0].place.part == Part::File);
        let is_last = section.last().map(|node| node.line.end()) == text_end;
        if let Some(level) = level {
            set(&mut section[0], (1..level).fold(TOP_HEADING * order, |value, _| value / STEP_PER_LEVEL));
        }
        let body = &mut section[usize::from(level.is_some())..];
        if is_file {
            rank_file(body);
        } else {
            rank_body(body, is_last);
            rank_opening(body, order);
        }
    }
    if let Some(at) = first_text.filter(|&at| !nodes[at].place.part.is_in_hunk()) {
        set(&mut nodes[at], TOP_HEADING);
    }
}

/// The level of a line that starts a section.
fn level_of(node: &Node) -> Option<u8> {
    match node.place.part {
        Part::Heading(level) | Part::Title(level) => Some(level),
        Part::File => Some(1),
        _ => None,
    }
}

/// Whether it is only there to mark other lines.
fn is_rule(node: &Node) -> bool {
    matches!(node.place.part, Part::Opener | Part::Closer | Part::Underline(_))
}

/// The depth that a line adds. A huge one is clipped, so it adds no more than a long one.
fn size(node: &Node) -> f32 {
    (node.line.held_bytes().min(1024) + 1) as f32
}

fn set(node: &mut Node, value: f32) {
    // The last lines of a diff say no more than any others.
    let is_last = node.line.rank >= rank_of(LAST) && !node.place.part.is_in_hunk();
    if node.line.rank != IGNORED && !is_last && node.place.kind != Kind::Match {
        node.line.rank = rank_of(value).max(LOWEST);
    }
}

/// Settles what each line is that has a rule under it.
fn apply_rules(nodes: &mut [Node]) {
    for at in 1..nodes.len() {
        let (rule, start, above) = (nodes[at].place.part, nodes[at].line.start, &mut nodes[at - 1]);
        match rule {
            _ if above.line.end() != start || !matches!(above.place.part, Part::Body | Part::Prose) => {}
            Part::Underline(level) => above.place.part = Part::Title(level),
            // A row needs its header, and nothing more.
            Part::TableRule => above.line.parent = None,
            _ => {}
        }
    }
}

/// Makes the opening fence cross with any line of its code. The closing one is its companion.
fn put_code_under_fences(nodes: &mut [Node]) {
    let mut opener = None;
    for Node { line, place } in nodes {
        match place.part {
            Part::Opener => (opener, line.parent) = (Some(line.start), None),
            Part::Closer => opener = None,
            // These are under a file or a hunk, and that is under the fence.
            part if (part.is_in_hunk() || part == Part::SameFile) && line.parent > opener => {}
            _ => line.parent = opener.or(line.parent),
        }
    }
}

/// Ranks what is under a heading. The last section has the end of the document too, which gets three quarters of its room.
fn rank_body(body: &mut [Node], is_last: bool) {
    let (total, mut depth, mut failure_depth) = (body.iter().map(size).sum::<f32>(), 0.0, FAILURE_DEPTH);
    for node in body {
        let to_end = total - depth;
        depth += size(node);
        let mut value = fade(if is_last { (4.0 * depth).min(to_end * 4.0 / 3.0) } else { depth }, HALF_DEPTH);
        if let Some(as_failure) = value_as_failure(node, &mut failure_depth) {
            value = value.max(as_failure);
        }
        // A fence crosses with its code, and is of no use without.
        set(node, if matches!(node.place.part, Part::Opener | Part::Closer) { 0.0 } else { value });
    }
}

/// What a line is worth if it is part of a failure or follows a match, when such lines have reached this `depth`.
fn value_as_failure(node: &Node, depth: &mut f32) -> Option<f32> {
    let follows_match = node.place.block.kind == Kind::Match && node.place.loose == 0;
    (follows_match || (node.place.is_in_failure() && node.place.part != Part::Prose)).then(|| {
        *depth += 2.0 * size(node);
        value_of(node.line.rank).min(1.0) * fade(*depth, HALF_DEPTH)
    })
}

fn rank_opening(body: &mut [Node], order: f32) {
    let text_at = body.iter().take_while(|node| node.place.kind == Kind::Blank || is_rule(node)).count();
    let (above, from_text) = body.split_at_mut(text_at);
    // A gap would cost far more than these.
    above.iter_mut().filter(|node| node.place.kind == Kind::Blank).for_each(|node| set(node, order * OPENING));
    let mut depth = 0.0;
    for node in from_text.iter_mut().take_while(|node| node.place.kind != Kind::Blank && !is_rule(node)) {
        if depth >= OPENING_BYTES {
            return;
        }
        set(node, order * if depth == 0.0 { OPENING } else { REST_OF_OPENING });
        depth += size(node);
    }
}

/// Ranks what is under the name of a file in a diff. Removed and added lines take turns, and context follows them all.
fn rank_file(body: &mut [Node]) {
    let total = |part| body.iter().filter(|node| node.place.part == part).map(size).sum::<f32>();
    let (all_removed, all_added) = (total(Part::Removed), total(Part::Added));
    let [mut removed, mut added, mut other] = [0.0f32; 3];
    let (mut context, mut failure_depth) = (all_removed + all_added, FAILURE_DEPTH);
    for node in body {
        let deeper = |depth: &mut f32| {
            *depth += size(node);
            *depth
        };
        let depth = match node.place.part {
            Part::Removed => deeper(&mut removed) + removed.min(all_added),
            Part::Added => deeper(&mut added) + added.min(all_removed),
            // The margin keeps context, which needs no gap, behind a change that does.
            Part::Context | Part::SameFile => 1.5 * deeper(&mut context) + HALF_DEPTH,
            Part::HunkHeader | Part::Opener | Part::Closer => f32::MAX,
            _ => deeper(&mut other),
        };
        set(node, fade(depth, HALF_DEPTH).max(value_as_failure(node, &mut failure_depth).unwrap_or(0.0)));
    }
}
