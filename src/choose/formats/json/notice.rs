//! Notices the values that report a failure, and those that are odd among the values at their path.

use super::score::Weights;
use crate::choose::budget::rank::fade_to;
use crate::choose::words::scan::{Signals, read_json};
use crate::choose::words::signals::{At, Signal};
use crate::choose::words::signature::wording;
use crate::choose::words::tally::Tally;

/// How many paths and values are counted. Once three quarters of the slots are taken, nothing new is odd.
const SLOTS: usize = 1 << 14;

/// What is known of one path, or of one value at a path.
#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    count: u32,
    /// How many different values or keys the path has had since its first.
    kinds: u16,
    /// The signals of its key.
    key: Signals,
}

/// Where a value stands. All the items of an array share one.
#[derive(Clone, Copy, Default)]
pub struct Path {
    hash: u32,
    /// Its slot, or 0 if all were taken.
    slot: u16,
    key: Option<Signals>,
}

pub struct Noticer {
    weights: Weights,
    slots: Box<[Slot]>,
    taken: usize,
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
            slots: vec![Slot::default(); SLOTS].into(),
            taken: 0,
            failures: Tally::default(),
            failure_count: 0,
            max_copies: limit / 8,
        }
    }

    /// Counts one more value under `parent`, with a `key` or else as an item. The keys of a map, which are names, are
    /// not told apart. Returns its path, and the score that its key has for being odd.
    #[inline(always)]
    pub fn enter(&mut self, parent: Path, key: &str, is_in_map: bool) -> (Path, f32) {
        let hash = mix(parent.hash, if is_in_map { "" } else { key });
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
        let (_, seen) = self.count(mix(!path.hash, scalar));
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
        let kinds = if copies == 0 { self.failures.add(path.hash) } else { self.failures.count(path.hash) };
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
    fn count(&mut self, hash: u32) -> (u16, u32) {
        let mut at = (hash >> (u32::BITS - SLOTS.ilog2())) as usize;
        while at == 0 || (self.slots[at].hash != hash && self.slots[at].count > 0) {
            at = (at + 1) % SLOTS;
        }
        let slot = &mut self.slots[at];
        if slot.count == 0 && self.taken == SLOTS / 4 * 3 {
            return (0, 0);
        }
        self.taken += usize::from(slot.count == 0);
        (slot.hash, slot.count) = (hash, slot.count.saturating_add(1));
        (at as u16, slot.count)
    }
}

/// A hash of `text` after `seed`. Of a long text it takes the size, the start and the end.
#[inline(always)]
fn mix(seed: u32, text: &str) -> u32 {
    let (bytes, step) =
        (text.as_bytes(), |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let start = step(u64::from(seed) + 1, (bytes.len() as u64) << 32);
    let hash = if let Some(last) = bytes.last_chunk() {
        let words = bytes[..(bytes.len() - 1).min(256)].as_chunks().0.iter();
        step(words.map(|&word| u64::from_le_bytes(word)).fold(start, step), u64::from_le_bytes(*last))
    } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        step(start, u64::from(u32::from_le_bytes(first)) << 32 | u64::from(u32::from_le_bytes(last)))
    } else {
        step(start, bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)))
    };
    (hash >> 32) as u32
}

/// Whether a `scalar` reports a failure, by itself or by the signals of its key. An item has no key.
#[inline(always)]
fn is_failure(key: Option<Signals>, scalar: &str) -> bool {
    let by_key = key.filter(|&key| key != Signals::default()).is_some_and(|key| match () {
        _ if key.has(Signal::Error) => !matches!(scalar, "null" | "false" | "0" | "0.0" | "\"\"" | "[]" | "{}"),
        _ if key.has(Signal::Status) => scalar.parse().is_ok_and(|status: u16| (400..600).contains(&status)),
        _ if key.has(Signal::BadExit) => scalar.parse().is_ok_and(|code: i64| code != 0),
        _ => scalar == "false",
    });
    let own = if scalar.starts_with('"') { read_json(At::String, scalar) } else { Signals::default() };
    // An item that is only a word such as "error" is a name or a tag.
    by_key || own.has(Signal::Error) || (own.has(Signal::Trouble) && (key.is_some() || scalar.contains(':')))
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
