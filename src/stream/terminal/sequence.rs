//! Tells a whole escape sequence from an escape that is only a character, as in a macro for an editor.

use crate::text::runs::run;

const ESCAPE: u8 = 0x1B;
const BELL: u8 = 0x07;
const SHIFT_IN: u8 = 0x0F;

/// The length of the whole sequence that starts `text`, if one does. An escape and one or two more characters could be
/// chance, so they count only if the caller `allows_short`.
pub fn sequence_len(text: &str, allows_short: bool) -> Option<usize> {
    match text.as_bytes() {
        [ESCAPE, b'[', rest @ ..] => {
            let parameters = run(rest, |byte| (b' '..=b'?').contains(&byte));
            match rest[parameters..] {
                // Some terminals end their colours with this.
                [b'm', SHIFT_IN, ..] => Some(2 + parameters + 2),
                [b'@'..=b'~', ..] => Some(2 + parameters + 1),
                _ => None,
            }
        }
        // A control string, such as a title or a link.
        [ESCAPE, b']' | b'P' | b'X' | b'^' | b'_' | b'k', rest @ ..] => {
            let string = memchr::memchr2(BELL, ESCAPE, rest)?;
            match rest[string..] {
                [BELL, ..] => Some(2 + string + 1),
                [ESCAPE, b'\\', ..] => Some(2 + string + 2),
                _ => None,
            }
        }
        [ESCAPE, b'(' | b')', b'A' | b'B' | b'0', ..] if allows_short => Some(3),
        [ESCAPE, b'7' | b'8' | b'=' | b'>' | b'D' | b'E' | b'M' | b'c', ..] if allows_short => Some(2),
        _ => None,
    }
}

/// Whether a whole `sequence` moves the cursor or erases something.
pub fn moves_or_erases(sequence: &str) -> bool {
    sequence.starts_with("\x1B[") && sequence.ends_with(|last| matches!(last, 'A'..='K'))
}
