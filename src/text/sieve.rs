//! Looks things up by keys of four bytes, at about the same cost for thousands of them as for one.

use rustc_hash::FxHashMap;

const BITS: usize = 1 << 18;

/// The first four of `bytes`, with zeros for any that it lacks.
#[inline(always)]
pub fn key_of(bytes: &[u8]) -> u32 {
    let padded = || std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
    u32::from_le_bytes(bytes.first_chunk().copied().unwrap_or_else(padded))
}

/// A hash of `key` with so many `bits`.
#[inline(always)]
pub fn hash(key: u32, bits: u32) -> usize {
    (key.wrapping_mul(0x9E37_79B1) >> (u32::BITS - bits)) as usize
}

/// Things that are looked for, by their keys. A bit for the hash of each key rules out most places in a text at once.
pub struct Sieve<T> {
    /// Those of each key are sorted.
    things: FxHashMap<u32, Vec<T>>,
    hashes: Box<[u32; BITS / 32]>,
    /// These bits are set in a key before it is looked up, so that they make no difference.
    ignored_bits: u32,
}

impl<T: Copy + Ord> Sieve<T> {
    pub fn new(mut entries: Vec<(u32, T)>, ignored_bits: u32) -> Self {
        let mut hashes: Box<[u32; BITS / 32]> = vec![0; BITS / 32].try_into().expect("it has that length");
        for (key, _) in &mut entries {
            *key |= ignored_bits;
            let hash = hash(*key, BITS.ilog2());
            hashes[hash / 32] |= 1 << (hash % 32);
        }
        entries.sort_unstable();
        entries.dedup();
        let mut things = FxHashMap::<u32, Vec<T>>::default();
        for (key, thing) in entries {
            things.entry(key).or_default().push(thing);
        }
        Self { things, hashes, ignored_bits }
    }

    /// Each thing whose key is in `text`, with the offset of that key, in the order of the text.
    pub fn hits<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = (usize, T)> + 'a {
        let places = std::iter::successors(self.next_place(text, 0), |at| self.next_place(text, at + 1));
        places.flat_map(|at| {
            let key = key_of(&text[at..]) | self.ignored_bits;
            self.things.get(&key).into_iter().flatten().map(move |&thing| (at, thing))
        })
    }

    #[inline(never)]
    fn next_place(&self, text: &[u8], mut from: usize) -> Option<usize> {
        let bit_at = |bytes: &[u8]| {
            let hash = hash(key_of(bytes) | self.ignored_bits, BITS.ilog2());
            self.hashes[hash / 32] >> (hash % 32)
        };
        // Eight places are tried with one branch.
        while let Some(block) = text[from..].first_chunk::<11>()
            && (0..8).fold(0, |bits, at| bits | bit_at(&block[at..])) & 1 == 0
        {
            from += 8;
        }
        (from..text.len()).find(|&at| bit_at(&text[at..]) & 1 == 1)
    }
}
