//! Scores, and the ranks that they are stored as. Only the four basic operations are used on a score, so that every
//! platform chooses the same.

/// These scores put some lines above all that a reader weighs: the last lines, and then the caller's terms.
pub const LAST: f32 = 1e7;
pub const MATCH: f32 = 1e5;

/// The rank of an ignored candidate, and the lowest of any other. They are far enough apart for the pool to see.
pub const IGNORED: u16 = 0;
pub const LOWEST: u16 = 256;

/// A score in a form that sorts as it does, and can be stored. Neighbours differ by less than half a percent.
pub const fn rank_of(score: f32) -> u16 {
    (score.to_bits() >> 15) as u16
}

/// The lowest score that has this `rank`.
pub fn score_of(rank: u16) -> f32 {
    f32::from_bits(u32::from(rank) << 15)
}

/// 1 at a `distance` of zero, and a half at `half`. It falls ever more slowly.
pub fn fade(distance: f32, half: f32) -> f32 {
    half / (half + distance).max(f32::MIN_POSITIVE)
}

/// The same, but it falls only as far as `floor`.
pub fn fade_to(floor: f32, distance: f32, half: f32) -> f32 {
    floor + (1.0 - floor) * fade(distance, half)
}

/// No match has a lower score, and nothing else but the last lines has as much.
pub const LEAST_MATCH: f32 = MATCH / 50.0;

/// Below the matches come the lines that define what a focus names, and then what is under those. Even with a gap of
/// its own, such a line comes before any of those.
pub const NAMED_LINE: f32 = LEAST_MATCH * 0.95;
pub const NAMED_BODY: f32 = LEAST_MATCH * 0.62;

/// Nothing is raised above this for its words, or for being a header.
pub const CEILING: f32 = LEAST_MATCH * 0.4;

/// The score of a candidate with one of the caller's terms, after so many others. The earlier ones cross first.
pub fn as_match(count: u32) -> f32 {
    MATCH * fade_to(LEAST_MATCH / MATCH, count as f32, 64.0)
}
