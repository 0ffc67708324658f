//! Reads the escapes of JSON, source code, a URL or XML.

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

/// Undoes the escapes that start with a backslash in `text`, up to `end`. One that is no character, such as half of a
/// surrogate pair, gives U+FFFD. Returns the plain text, and how much of `text` it stands for.
pub fn unescape(text: &[u8], end: usize) -> (Vec<u8>, usize) {
    let (mut plain, mut at) = (Vec::with_capacity(end), 0);
    while at < end {
        let escape = memchr::memchr(b'\\', &text[at..end]).map_or(end, |len| at + len);
        plain.extend(&text[at..escape]);
        at = escape;
        if at < end {
            let len_if_bad = if text[at..].starts_with(br"\u") { r"\uD800".len() } else { 1 };
            let (escaped, len) = escape_at(&text[at..]).unwrap_or((char::REPLACEMENT_CHARACTER.into(), len_if_bad));
            escaped.add_to(&mut plain);
            at += len;
        }
    }
    (plain, at.min(text.len()))
}
