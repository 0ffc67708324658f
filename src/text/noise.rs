//! The characters that binary data has, and that text seldom has.

/// Whether `byte` is a control character that neither lays out text nor steers a terminal.
pub fn is_odd_control(byte: u8) -> bool {
    matches!(byte, 0x00..=0x06 | 0x10..=0x1A | 0x1C..=0x1F)
}
