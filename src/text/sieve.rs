//! A set of four-byte keys that may say yes wrongly, but seldom does. It tells quickly where a search need not look.

const BITS: usize = 1 << 16;

#[derive(Clone)]
pub struct Sieve(Box<[u64; BITS / 64]>);

impl Default for Sieve {
    fn default() -> Self {
        Self([0; BITS / 64].into())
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
    pub fn add(&mut self, key: u32) {
        let (word, bit) = slot(key);
        self.0[word] |= bit;
    }

    #[inline(always)]
    pub fn may_have(&self, key: u32) -> bool {
        let (word, bit) = slot(key);
        self.0[word] & bit != 0
    }
}
