//! Looks things up by keys of four bytes. A sieve, which may say yes wrongly but seldom does, tells quickly where a
//! search need not look.

const BITS: usize = 1 << 18;

#[derive(Clone)]
pub struct Sieve(Box<[u64; BITS / 64]>);

impl Default for Sieve {
    fn default() -> Self {
        Self(vec![0; BITS / 64].try_into().expect("it has that length"))
    }
}

/// The first four of `bytes`, with zeros for any that it lacks.
#[inline(always)]
pub fn key_of(bytes: &[u8]) -> u32 {
    let padded = || std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
    u32::from_le_bytes(bytes.first_chunk().copied().unwrap_or_else(padded))
}

/// The word for `key`, and the bit in that.
#[inline(always)]
fn slot(key: u32) -> (usize, u64) {
    let hash = key.wrapping_mul(0x9E37_79B1) >> (u32::BITS - BITS.ilog2());
    (hash as usize / 64, 1 << (hash % 64))
}

impl Sieve {
    fn add(&mut self, key: u32) {
        let (word, bit) = slot(key);
        self.0[word] |= bit;
    }

    #[inline(always)]
    pub fn may_have(&self, key: u32) -> bool {
        let (word, bit) = slot(key);
        self.0[word] & bit != 0
    }
}

/// Things that are looked for, by the keys that they can start with.
#[derive(Default)]
pub struct Index<T> {
    things: Vec<T>,
    /// Each key with the index of its thing, sorted.
    keyed: Vec<(usize, usize)>,
    pub sieve: Sieve,
}

impl<T> Index<T> {
    /// It adds its keys to `sieve`, which may have others already.
    pub fn new(things: Vec<T>, keys_of: impl Fn(&T) -> Vec<u32>, mut sieve: Sieve) -> Self {
        let mut keyed = Vec::with_capacity(things.len());
        for (index, thing) in things.iter().enumerate() {
            keyed.extend(keys_of(thing).into_iter().map(|key| (key as usize, index)));
        }
        keyed.sort_unstable();
        keyed.dedup();
        keyed.iter().for_each(|&(key, _)| sieve.add(key as u32));
        Self { things, keyed, sieve }
    }

    /// Those that have this `key`, in their own order.
    #[inline(always)]
    pub fn get(&self, key: u32) -> impl Iterator<Item = &T> {
        let keyed = if self.sieve.may_have(key) { with_key(&self.keyed, key as usize) } else { &[] };
        keyed.iter().map(|&(_, index)| &self.things[index])
    }
}

#[inline(never)]
fn with_key(keyed: &[(usize, usize)], key: usize) -> &[(usize, usize)] {
    let from_first = &keyed[keyed.partition_point(|&(other, _)| other < key)..];
    &from_first[..from_first.iter().take_while(|&&(other, _)| other == key).count()]
}
