//! Notices the values that report a failure, and those that are odd among the values at their path.

use super::score::Weights;
use crate::choose::budget::rank::fade_to;
use crate::choose::words::scan::{Signals, read_json};
use crate::choose::words::signals::{At, Signal};
use crate::choose::words::signature::wording;
use crate::choose::words::tally::Tally;
use crate::text::hash::hash;
use rustc_hash::FxHashMap;

/// The most paths and values that are counted. After that, nothing new is odd.
const MAX_SLOTS: usize = 12_288;

/// Only so many bytes at the start of a value tell it from others.
const MAX_HASHED_BYTES: usize = 256;

/// What is known of one path, or of one value at a path.
#[derive(Clone, Copy, Default)]
struct Slot {
    count: u32,
    /// How many different values or keys the path has had since its first.
    kinds: u16,
    /// How many different failures it has had.
    failures: u16,
    /// The signals of its key.
    key: Signals,
}

/// Where a value stands. All the items of an array share one.
#[derive(Clone, Copy, Default)]
pub struct Path {
    hash: u64,
    /// Its slot, or 0 if all were taken.
    slot: u16,
    key: Option<Signals>,
}

pub struct Noticer {
    weights: Weights,
    /// The first stands for all that found no room.
    slots: Vec<Slot>,
    slot_of_hash: FxHashMap<u64, u16>,
    failures: Tally,
    /// How many values have reported one. It wraps around.
    pub failure_count: u32,
    /// After so many copies of a failure, no further one could cross.
    max_copies: usize,
}

impl Noticer {
    pub fn new(limit: usize, weights: Weights) -> Self {
        Self {
            weights,
            slots: vec![Slot::default()],
            slot_of_hash: FxHashMap::default(),
            failures: Tally::default(),
            failure_count: 0,
            max_copies: limit / 8,
        }
    }

    /// Counts one more value under `parent`, with a `key` or else as an item. The keys of a map, which are names, are
    /// not told apart. Returns its path, and the score that its key has for being odd.
    #[inline(always)]
    pub fn enter(&mut self, parent: Path, key: &str, is_in_map: bool) -> (Path, f32) {
        let hash = hash_of(parent.hash, if is_in_map { "" } else { key });
        let (slot, seen) = self.count(hash);
        if key.is_empty() {
            return (Path { hash, slot, key: None }, 0.0);
        }
        if seen <= 1 || is_in_map {
            self.slots[usize::from(slot)].key = read_json(At::Key, key);
        }
        (Path { hash, slot, key: Some(self.slots[usize::from(slot)].key) }, self.oddity(parent, seen))
    }

    /// The score that the `scalar` at `path` has for reporting a failure, or for being odd.
    #[inline(always)]
    pub fn scalar(&mut self, path: Path, scalar: &str) -> f32 {
        if is_failure(path.key, scalar) {
            return self.failure(path, scalar);
        }
        if self.is_varied(path) {
            return 0.0;
        }
        let (_, seen) = self.count(hash_of(!path.hash, scalar));
        self.oddity(path, seen)
    }

    /// The same for an object or an array that has something in it.
    pub fn container(&mut self, path: Path) -> f32 {
        if path.key.is_some_and(|key| key.has(Signal::Error)) { self.failure(path, "") } else { 0.0 }
    }

    /// Whether `path` has had so many different values that no further one is odd.
    #[inline(always)]
    fn is_varied(&self, path: Path) -> bool {
        usize::from(self.slots[usize::from(path.slot)].kinds) > self.weights.max_kinds
    }

    #[inline(never)]
    fn failure(&mut self, path: Path, scalar: &str) -> f32 {
        self.failure_count = self.failure_count.wrapping_add(1);
        let copies = self.failures.add(path.hash ^ wording(scalar)) - 1;
        let kinds = &mut self.slots[usize::from(path.slot)].failures;
        *kinds = kinds.saturating_add((copies == 0).into());
        let kinds = *kinds;
        if usize::from(copies) > self.max_copies {
            0.0
        } else {
            self.weights.as_failure(kinds.saturating_sub(1), copies)
        }
    }

    /// The score of a key or a value that has now been `seen` so many times at `path`.
    #[inline(always)]
    fn oddity(&mut self, path: Path, seen: u32) -> f32 {
        let Weights { odd, odd_floor, odd_half, max_odd_seen, rarity, max_kinds, .. } = self.weights;
        if !(1..=max_odd_seen as u32).contains(&seen) {
            return 0.0;
        }
        let Slot { count, kinds, .. } = &mut self.slots[usize::from(path.slot)];
        *kinds = kinds.saturating_add((seen == 1 && *count > 1).into());
        let is_odd = *count >= rarity as u32 * seen.max((*kinds).into()) && usize::from(*kinds) <= max_kinds;
        if is_odd { odd * fade_to(odd_floor, (u32::from(*kinds) + seen) as f32, odd_half) } else { 0.0 }
    }

    /// Counts `hash`. Returns its slot and how often it has now been seen, or zeros if there is no room for it.
    #[inline(always)]
    fn count(&mut self, hash: u64) -> (u16, u32) {
        if let Some(&index) = self.slot_of_hash.get(&hash) {
            let slot = &mut self.slots[usize::from(index)];
            slot.count = slot.count.saturating_add(1);
            return (index, slot.count);
        }
        if self.slots.len() > MAX_SLOTS {
            return (0, 0);
        }
        let index = self.slots.len() as u16;
        self.slots.push(Slot { count: 1, ..Slot::default() });
        self.slot_of_hash.insert(hash, index);
        (index, 1)
    }
}

/// The hash of a key or a value after a `seed`. Of a long one it takes the size and the start.
fn hash_of(seed: u64, text: &str) -> u64 {
    hash(seed ^ text.len() as u64, &text.as_bytes()[..text.len().min(MAX_HASHED_BYTES)])
}

/// Whether a `scalar` reports a failure, by itself or by the signals of its key. An item has no key.
#[inline(always)]
fn is_failure(key: Option<Signals>, scalar: &str) -> bool {
    let by_key = key.filter(|&key| key != Signals::default()).is_some_and(|key| match () {
        _ if key.has(Signal::Error) => {
            !matches!(scalar, "null" | "false" | "0" | "\"\"" | "[]" | "{}") && !is_fraction(scalar)
        }
        _ if key.has(Signal::Status) => scalar.parse().is_ok_and(|status: u16| (400..600).contains(&status)),
        _ if key.has(Signal::BadExit) => scalar.parse().is_ok_and(|code: i64| code != 0),
        _ => scalar == "false",
    });
    let own = if scalar.starts_with('"') { read_json(At::String, scalar) } else { Signals::default() };
    // An item that is only a word such as "error" is a name or a tag.
    by_key || own.has(Signal::Error) || (own.has(Signal::Trouble) && (key.is_some() || scalar.contains(':')))
}

/// Whether `line` is one member of an object, such as `"state": "failed",`, and reports a failure.
pub fn is_failing_member(line: &str) -> bool {
    let Some(key_len) = line.strip_prefix('"').and_then(|rest| rest.find("\": ")).map(|len| len + 2) else {
        return false;
    };
    let (key, rest) = line.split_at(key_len);
    let scalar = rest[": ".len()..].trim_end_matches(',');
    !matches!(scalar, "{" | "[") && is_failure(Some(read_json(At::Key, key)), scalar)
}

/// Whether `scalar` is a number that counts nothing, and so is a measurement.
fn is_fraction(scalar: &str) -> bool {
    scalar.starts_with(|first: char| first.is_ascii_digit() || first == '-') && scalar.contains(['.', 'e', 'E'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_failure((key, scalar): (&str, &str)) -> bool {
        super::is_failure(Some(read_json(At::Key, &format!("\"{key}\""))), scalar)
    }

    #[test]
    fn a_failure_is_told_by_its_key_or_its_first_word() {
        let failures = [
            ("errorCount", "2"),
            ("last_error", r#""no gas""#),
            ("ok", "false"),
            ("status", "503"),
            ("exit_code", "-9"),
            ("state", r#""FAILED""#),
            ("text", r#""TypeError: no gas""#),
            ("text", r#""Failed to fire""#),
        ];
        let others = [
            ("errorCount", "0"),
            ("error", "null"),
            ("ok", "true"),
            ("status", "200"),
            ("exitCode", "null"),
            ("lib/error.js", "503"),
            ("path", r#""error/kiln.js""#),
            ("title", r#""error handling works""#),
        ];
        assert_eq!((failures.map(is_failure), others.map(is_failure)), ([true; 8], [false; 8]));
    }
}
