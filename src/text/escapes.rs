//! Reads one escape of JSON, source code, a URL or XML.

use std::ops::Range;

/// What an escape stands for. A URL escapes each byte of a character by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Escaped {
    Byte(u8),
    Character(char),
    Nothing,
}

impl From<char> for Escaped {
    fn from(character: char) -> Self {
        if character.is_ascii() { Self::Byte(character as u8) } else { Self::Character(character) }
    }
}

impl Escaped {
    pub fn add_to(self, text: &mut Vec<u8>) {
        match self {
            Self::Byte(byte) => text.push(byte),
            Self::Character(character) => text.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            Self::Nothing => {}
        }
    }
}

const ENTITIES: [(&str, u8); 5] =
    [("&amp;", b'&'), ("&lt;", b'<'), ("&gt;", b'>'), ("&quot;", b'"'), ("&apos;", b'\'')];

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    let digit = |value: u32, &digit: &u8| value.checked_mul(radix)?.checked_add(char::from(digit).to_digit(radix)?);
    digits.iter().try_fold(0, digit).filter(|_| !digits.is_empty())
}

/// The escape with which `text` starts, and its size.
pub fn escape_at(text: &[u8]) -> Option<(Escaped, usize)> {
    let digits = |range: Range<usize>, radix| number(text.get(range)?, radix);
    let byte = |range: Range<usize>, radix| Some((Escaped::Byte(digits(range.clone(), radix)? as u8), range.end));
    let character = |code: u32, len: usize| Some((char::from_u32(code)?.into(), len));
    let up_to = |closer: u8, start: usize, radix| {
        let end = text.iter().take(12).position(|&byte| byte == closer)?;
        character(digits(start..end, radix)?, end + 1)
    };
    match text {
        [b'%', ..] => byte(1..3, 16),
        [b'\\', b'x', ..] => byte(2..4, 16),
        [b'\\', b'0'..=b'3', ..] => byte(1..4, 8),
        [b'\\', b'U', ..] => character(digits(2..10, 16)?, 10),
        [b'\\', b'u', b'{', ..] => up_to(b'}', 3, 16),
        [b'\\', b'u', ..] => match digits(2..6, 16)? {
            high @ 0xD800..0xDC00 if text[6..].starts_with(br"\u") => {
                character(0x1_0000 + ((high - 0xD800) << 10) + digits(8..12, 16)?.checked_sub(0xDC00)?, 12)
            }
            code => character(code, 6),
        },
        [b'\\', letter @ (b'n' | b'r' | b't' | b'b' | b'f'), ..] => {
            Some((Escaped::Byte(b"\n\r\t\x08\x0C"[b"nrtbf".iter().position(|other| other == letter)?]), 2))
        }
        [b'\\', sign, ..] if sign.is_ascii_punctuation() || *sign == b' ' => Some((Escaped::Byte(*sign), 2)),
        [b'&', b'#', b'x' | b'X', ..] => up_to(b';', 3, 16),
        [b'&', b'#', ..] => up_to(b';', 2, 10),
        [b'&', ..] => {
            let (entity, byte) = ENTITIES.iter().find(|(entity, _)| text.starts_with(entity.as_bytes()))?;
            Some((Escaped::Byte(*byte), entity.len()))
        }
        _ => None,
    }
}
