//! A quick hash of a few bytes, for telling texts apart. A collision must cost no more than a worse choice.

/// The FNV-1a hash of `bytes`, from a `seed`.
pub fn fnv(seed: u32, bytes: impl Iterator<Item = u8>) -> u32 {
    bytes.fold(seed, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
