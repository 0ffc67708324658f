//! Checks that an excerpt which was read from a store has all that `compose` relies on. Anyone can compute a checksum,
//! so that proves none of this.

use super::{Ends, Excerpt};
use crate::choose::{Candidate, Candidates, Format, JsonText, LOG, Line, Ranked, Value, parents_of};
use crate::options::Keep;
use crate::spill::Spill;
use crate::text::Side;
use crate::text::count::utf8_len;

/// The largest count that JavaScript holds exactly. Sums of such counts cannot overflow.
const MAX_COUNT: u64 = (1 << 53) - 1;

pub fn is_sound(excerpt: &Excerpt) -> bool {
    let limit = excerpt.limit();
    let has_its_ends = match (&excerpt.ends, excerpt.keep()) {
        (Ends::Whole(text), _) => utf8_len(text) as u64 == excerpt.text_bytes,
        _ if excerpt.is_within_limit => false,
        (Ends::Apart { head, tail }, Keep::Relevant | Keep::Json | Keep::Auto) => head.is_empty() && tail.is_empty(),
        _ if excerpt.text_bytes <= limit as u64 => false,
        (Ends::Apart { head, tail }, Keep::Head) => utf8_len(head) > limit && tail.is_empty(),
        (Ends::Apart { head, tail }, Keep::Tail | Keep::Ends) => utf8_len(head) > limit / 4 && utf8_len(tail) > limit,
    };
    has_its_ends
        && excerpt.total_bytes.max(excerpt.text_bytes).max(excerpt.defused).max(excerpt.redacted) <= MAX_COUNT
        && has_its_candidates(excerpt)
        && excerpt.raw_lines.is_sorted()
        && excerpt.raw_lines.iter().all(|number| (1..=MAX_COUNT).contains(number))
        && excerpt.settings.check().is_ok()
        && excerpt.ending.as_ref().is_none_or(|ending| ending.check().is_ok())
        && [Side::Head, Side::Tail].iter().all(|&side| !excerpt.ends.at(side).contains(&0))
        && excerpt.path().is_none_or(Spill::is_ours)
}

/// Whether it has candidates if it needs them, and none if its `keep` chooses nothing.
fn has_its_candidates(excerpt: &Excerpt) -> bool {
    let Some(ranked) = excerpt.ranked.get() else { return false };
    let has_none = matches!(&ranked.candidates, Candidates::Lines(lines) if lines.is_empty());
    let can_be_ranked = excerpt.is_within_limit;
    match excerpt.keep().chooses() {
        false => has_none && ranked.format == LOG.format,
        true if has_none => {
            ranked.format == Format::BINARY || ([LOG.format, Format::TEXT].contains(&ranked.format) && can_be_ranked)
        }
        // With `"relevant"`, versions 1 to 4 counted a byte order mark as a part of the first line.
        true => covers(ranked, excerpt.ranked_bytes()) || covers(ranked, excerpt.text_bytes),
    }
}

/// Whether the candidates are in order, and reach from the start of a text of `text_bytes` to its end.
fn covers(ranked: &Ranked, text_bytes: u64) -> bool {
    if let Candidates::Json(JsonText { banner, values, trailer }) = &ranked.candidates {
        let is_sound = |value: &Value| {
            is_within(value, 1, 0, text_bytes)
                && (1..=MAX_COUNT).contains(&value.at.position)
                && value.at.child_count <= MAX_COUNT
                && is_one_line(&value.at.key)
                && value
                    .at
                    .inner
                    .as_ref()
                    .is_none_or(|inner| inner.text_bytes <= MAX_COUNT && covers(&inner.ranked, inner.text_bytes))
        };
        let is_tree = || values.is_sorted_by(|a, b| a.offset < b.offset) && parents_of(values).is_some();
        return values.iter().all(is_sound) && is_tree() && !banner.contains('\0') && !trailer.contains('\0');
    }
    let lines = ranked.lines();
    let is_sound = |line: &Line| {
        let wrapper_bytes = line.at.wrapper.as_ref().map_or(0, |wrapper| wrapper.bytes);
        let has_its_size = match &line.at.binary {
            Some(data) => {
                let is_plain = line.clip.is_none() && line.at.repeats.is_none() && line.at.wrapper.is_none();
                is_plain && line.offset < text_bytes && (1..=text_bytes - line.offset + 1).contains(&data.bytes)
            }
            None => is_within(line, u128::from(line.repeat_count()) + 1, wrapper_bytes, text_bytes),
        };
        has_its_size
            && (1..=MAX_COUNT).contains(&line.at.number)
            && (line.at.number + line.repeat_count()..=MAX_COUNT).contains(&line.last_number())
            && line.all_texts().all(|text| is_one_line(&text))
    };
    let follows = |pair: &[Line]| pair[0].end() <= pair[1].offset && pair[0].last_number() <= pair[1].at.number;
    lines.iter().all(is_sound)
        && lines.windows(2).all(follows)
        && lines.first().zip(lines.last()).is_some_and(|(first, last)| first.offset == 0 && last.end() >= text_bytes)
}

fn is_one_line(text: &str) -> bool {
    !text.contains(['\n', '\0'])
}

/// Whether so many `copies` of a candidate, and their wrappers, could be part of a text of `text_bytes`.
fn is_within<At>(candidate: &Candidate<At>, copies: u128, wrapper_bytes: u64, text_bytes: u64) -> bool {
    let missing_bytes = candidate.clip.as_ref().map_or(0, |clip| clip.missing_bytes);
    let one_copy = candidate.held_bytes() as u128 + u128::from(missing_bytes) + 1;
    candidate.offset < text_bytes
        && copies.saturating_mul(one_copy).saturating_add(wrapper_bytes.into())
            <= u128::from(text_bytes - candidate.offset) + 1
        && candidate.clip.is_some() == (missing_bytes > 0)
        && candidate.finds.iter().all(|find| find.is_sound(candidate.bytes()))
        && candidate.texts().all(|text| is_one_line(&text))
}
