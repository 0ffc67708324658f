//! Notices the values that report a failure, and those that are odd among the values at their path.

use super::super::shape::wording;
use super::super::tally::Tally;
use super::value::{as_failure, as_oddity};

/// How many paths and values are counted. Once three quarters of the slots are taken, nothing new is odd.
const SLOTS: usize = 1 << 14;

/// A value or a key is odd until it has come so many times, if its path has had this many times as many values, and as
/// many times more values than different ones.
const MAX_ODD_SEEN: u32 = 4;
const RARITY: u32 = 8;

/// A path with more different values than this holds names or measures, so that none of them is odd.
const MAX_KINDS: u16 = 64;

/// A string reports a failure if it is one of these, or starts with one and a colon.
const FAILURE_WORDS: &[&str] = &[
    "fail",
    "failed",
    "failure",
    "error",
    "errored",
    "fatal",
    "panic",
    "crashed",
    "critical",
    "timeout",
    "timed_out",
    "unhealthy",
];

/// What a key says of its value.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Role {
    #[default]
    None,
    /// It has no key. A word by itself is then a name or a tag.
    Item,
    /// Anything but nothing is a failure, as under `error` or `numFailedTests`.
    Failure,
    /// `false` is one.
    Success,
    /// From 400 to 599 is one.
    Status,
    /// Any number but 0 is one.
    ExitCode,
}

impl Role {
    #[inline(never)]
    fn of(key: &str) -> Self {
        let letters =
            key.bytes().take(64).filter(u8::is_ascii_alphabetic).map(|byte| byte.to_ascii_lowercase() as char);
        match &String::from_iter(letters)[..] {
            // It is the name of a file or a package.
            _ if key.contains(['/', '@', '.']) => Self::None,
            key if ["error", "fail", "exception"].iter().any(|word| key.contains(word)) => Self::Failure,
            "err" | "fatal" => Self::Failure,
            "ok" | "success" | "succeeded" | "passed" | "valid" | "healthy" => Self::Success,
            "status" | "statuscode" | "httpstatus" => Self::Status,
            "exit" | "exitcode" | "exitstatus" | "returncode" => Self::ExitCode,
            _ => Self::None,
        }
    }

    #[inline(always)]
    fn is_failed_by(self, value: &str) -> bool {
        match self {
            Self::None | Self::Item => false,
            Self::Failure => !matches!(value, "null" | "false" | "0" | "0.0" | "\"\"" | "[]" | "{}"),
            Self::Success => value == "false",
            Self::Status => value.parse().is_ok_and(|status: u16| (400..600).contains(&status)),
            Self::ExitCode => value.parse().is_ok_and(|code: i64| code != 0),
        }
    }
}

/// What is known of one path, or of one value at a path.
#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    count: u32,
    /// How many different values or keys the path has had since its first.
    kinds: u16,
    role: Role,
}

/// Where a value stands. All the items of an array have the same.
#[derive(Clone, Copy, Default)]
pub struct Path {
    hash: u32,
    /// Its slot. The first is for whatever has none.
    slot: u16,
    role: Role,
}

pub struct Noticer {
    slots: Box<[Slot]>,
    taken: usize,
    failures: Tally,
    /// After so many copies of a failure, no further one could cross.
    max_copies: usize,
}

impl Noticer {
    pub fn new(limit: usize) -> Self {
        Self { slots: vec![Slot::default(); SLOTS].into(), taken: 0, failures: Tally::default(), max_copies: limit / 8 }
    }

    /// Counts one more value under `parent`, with a `key` or else as an item. The keys of a map, which are names, are
    /// not told apart. Returns its path, and what its key is worth for being odd.
    #[inline(always)]
    pub fn enter(&mut self, parent: Path, key: &str, is_in_map: bool) -> (Path, f32) {
        let hash = mix(parent.hash, if is_in_map { "" } else { key });
        let (slot, seen) = self.count(hash);
        if key.is_empty() {
            return (Path { hash, slot, role: Role::Item }, 0.0);
        }
        if seen <= 1 || is_in_map {
            self.slots[usize::from(slot)].role = Role::of(key);
        }
        (Path { hash, slot, role: self.slots[usize::from(slot)].role }, self.oddity(parent, seen))
    }

    /// What the `scalar` at `path` is worth for reporting a failure, or for being odd.
    #[inline(always)]
    pub fn scalar(&mut self, path: Path, scalar: &str) -> f32 {
        if path.role.is_failed_by(scalar) || says_failure(scalar, path.role) {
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
        if path.role == Role::Failure { self.failure(path, "") } else { 0.0 }
    }

    /// Whether `path` has had so many different values that no further one is odd.
    #[inline(always)]
    pub fn is_varied(&self, path: Path) -> bool {
        self.slots[usize::from(path.slot)].kinds > MAX_KINDS
    }

    #[inline(never)]
    fn failure(&mut self, path: Path, scalar: &str) -> f32 {
        let copies = self.failures.add(path.hash ^ wording(scalar)) - 1;
        let kinds = if copies == 0 { self.failures.add(path.hash) } else { self.failures.count(path.hash) };
        if usize::from(copies) > self.max_copies { 0.0 } else { as_failure(kinds.saturating_sub(1), copies) }
    }

    /// What a key or a value at `path` is worth, which has now been `seen` so many times there.
    #[inline(always)]
    fn oddity(&mut self, path: Path, seen: u32) -> f32 {
        if !(1..=MAX_ODD_SEEN).contains(&seen) {
            return 0.0;
        }
        let Slot { count, kinds, .. } = &mut self.slots[usize::from(path.slot)];
        *kinds = kinds.saturating_add((seen == 1 && *count > 1).into());
        let is_odd = *count >= RARITY * seen.max((*kinds).into()) && *kinds <= MAX_KINDS;
        if is_odd { as_oddity(u32::from(*kinds) + seen) } else { 0.0 }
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

/// Whether `scalar` is a string that starts as the report of a failure does, such as `"failed"` or `"TypeError: …"`.
#[inline(always)]
fn says_failure(scalar: &str, role: Role) -> bool {
    let Some(text) = scalar.strip_prefix('"') else { return false };
    let len = text.bytes().take(40).take_while(|&byte| byte.is_ascii_alphabetic() || byte == b'_').count();
    let (word, rest) = text.split_at(len);
    match rest.as_bytes().first() {
        Some(b'"') if role == Role::Item => false,
        Some(b'"' | b':') => {
            FAILURE_WORDS.iter().any(|failure| word.eq_ignore_ascii_case(failure))
                || (rest.starts_with(':') && (word.ends_with("Error") || word.ends_with("Exception")))
        }
        _ => rest.starts_with(" to ") && word.eq_ignore_ascii_case("failed"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_failure((key, scalar): (&str, &str)) -> bool {
        Role::of(key).is_failed_by(scalar) || says_failure(scalar, Role::None)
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
