//! Placeholders in a step's template.

/// Where a template asks for the previous step's output.
pub const PLACEHOLDER: &str = "{previous}";

/// What stands between a template and an output that it does not place.
pub const APPEND_GAP: &str = "\n\n";

/// Whether `units` begins with the ASCII text `prefix`.
pub fn starts_with(units: &[u16], prefix: &str) -> bool {
    units.len() >= prefix.len() && prefix.bytes().zip(units).all(|(byte, &unit)| u16::from(byte) == unit)
}

/// The offset of each `{` in `units`.
pub fn open_braces(units: &[u16]) -> impl Iterator<Item = usize> {
    (0..units.len()).filter(|&at| units[at] == u16::from(b'{'))
}
