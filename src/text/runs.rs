//! Measures runs of bytes, one or sixteen at a time.

use wide::u8x16;

/// The bytes of `block` that are from `low` to `high`.
#[inline(always)]
pub fn within(block: u8x16, low: u8, high: u8) -> u8x16 {
    block.max(u8x16::splat(low)).min(u8x16::splat(high)).simd_eq(block)
}

/// The bytes of `block` that are this `byte`.
#[inline(always)]
pub fn equal(block: u8x16, byte: u8) -> u8x16 {
    block.simd_eq(u8x16::splat(byte))
}

/// How many bytes at the start of `bytes` are part of something.
pub fn run(bytes: &[u8], is_part: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|&&byte| is_part(byte)).count()
}

/// The same for a run that is likely to be long, with a `test` of sixteen bytes.
#[inline(always)]
pub fn run_len(bytes: &[u8], test: impl Fn(u8x16) -> u8x16) -> usize {
    let passing = |block| test(u8x16::from_array(block)).to_bitmask().trailing_ones() as usize;
    let (blocks, rest) = bytes.as_chunks::<16>();
    for (index, &block) in blocks.iter().enumerate() {
        if let len @ ..16 = passing(block) {
            return 16 * index + len;
        }
    }
    let mut last = [0; 16];
    last[..rest.len()].copy_from_slice(rest);
    16 * blocks.len() + passing(last).min(rest.len())
}

/// So many bytes are classed at once, with a bit for each. Finding words byte by byte takes twice as long, since the
/// processor cannot foresee where each ends.
pub const WINDOW: usize = u64::BITS as usize;

/// Up to that many bytes from the start of `text`, and then blanks.
#[inline(always)]
pub fn window_of(text: &[u8]) -> [u8; WINDOW] {
    text.first_chunk().copied().unwrap_or_else(|| {
        let mut window = [b' '; WINDOW];
        window[..text.len()].copy_from_slice(text);
        window
    })
}

/// A bit for each byte of `window` that is from `low` to `high`. The lowest bit is for the first byte.
#[inline(always)]
pub fn mask(window: &[u8; WINDOW], low: u8, high: u8) -> u64 {
    let blocks = window.as_chunks::<16>().0.iter().map(|&block| within(u8x16::from_array(block), low, high));
    blocks.enumerate().fold(0, |mask, (index, found)| mask | u64::from(found.to_bitmask()) << (16 * index))
}
