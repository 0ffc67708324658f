//! A quick hash of a few bytes, for telling texts apart. A collision must cost no more than a worse choice.
//!
//! It is our own because it must be the same on every platform, so that each makes the same choice.

/// The hash of `bytes`, which goes on from that of whatever came before them, or from any other `seed`.
#[inline]
pub fn hash(seed: u64, bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let last_word = rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte));
    let of_words = words.iter().fold(seed, |hash, &word| combine(hash, u64::from_le_bytes(word)));
    combine(of_words, last_word)
}

/// The hash of two values in this order.
#[inline]
pub fn combine(first: u64, second: u64) -> u64 {
    let product = (first.rotate_left(26) ^ second).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    product ^ product >> 32
}
