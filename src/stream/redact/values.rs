//! Finds the caller's own values, however each of their characters is spelt.

use crate::limits::MIN_SECRET_BYTES;
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use std::borrow::Cow;
use std::sync::LazyLock;

/// A line of a value with several is a secret by itself if it has this many bytes.
const MIN_LINE_BYTES: usize = 8;

/// One text that is looked for.
pub struct Needle {
    text: String,
    /// Base64 may be broken into lines, and its last character depends on what follows the value.
    is_base64: bool,
}

pub enum Found {
    /// It is there, and has so many bytes.
    Whole(usize),
    /// The text ends in it.
    Start,
}

/// What is looked for to find a `value`: itself, each of its lines, and its base64 after 0, 1 or 2 other bytes.
pub fn needles(value: &str) -> Vec<Needle> {
    let trimmed = value.trim();
    let lines =
        trimmed.lines().map(str::trim).filter(|line| line.len() >= MIN_LINE_BYTES && line.len() < trimmed.len());
    let plain = lines.map(String::from).chain([trimmed.replace("\r\n", "\n")]);
    let mut needles = Vec::from_iter(plain.map(|text| Needle { text, is_base64: false }));
    for shift in 0..3 {
        let bytes = [&[0; 2][..shift], trimmed.as_bytes()].concat();
        // The digits at each edge hold bits of the bytes beside the value.
        let digits = &BASE64_STANDARD_NO_PAD.encode(&bytes)[(4 * shift).div_ceil(3)..4 * bytes.len() / 3];
        needles.push(Needle { text: digits.into(), is_base64: true });
    }
    debug_assert!(needles.iter().all(|needle| needle.text.len() >= MIN_SECRET_BYTES));
    needles
}

/// The ways in which text, JSON and URLs have a `character` that is no letter or digit. Their case does not matter.
fn spell(character: char) -> Vec<String> {
    let (raw, units) = (character.to_string(), character.encode_utf16(&mut [0; 2]).to_vec());
    let mut spellings = vec![
        String::from_iter(raw.bytes().map(|byte| format!("%{byte:02x}"))),
        String::from_iter(units.iter().map(|unit| format!("\\u{unit:04x}"))),
    ];
    let others: &[&str] = match character {
        // A string of JSON is often inside another.
        '"' => &[r#"\""#, r#"\\\""#],
        '\\' => &[r"\\", r"\\\\"],
        '\n' => &["\r\n", r"\n", r"\r\n", r"\\n", "%0d%0a"],
        '\r' => &[r"\r"],
        '\t' => &[r"\t"],
        '\u{8}' => &[r"\b"],
        '\u{C}' => &[r"\f"],
        ' ' => &["+"],
        '\'' => &[r"\'"],
        // Base64 for URLs has these two.
        '/' => &[r"\/", "_"],
        '+' => &["-"],
        _ => &[],
    };
    spellings.extend(others.iter().map(|&other| other.into()).chain([raw]));
    spellings
}

fn spellings(character: char) -> Cow<'static, [String]> {
    static OF_ASCII: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| ('\0'..='\x7F').map(spell).collect());
    OF_ASCII.get(character as usize).map_or_else(|| spell(character).into(), |known| known[..].into())
}

impl Needle {
    /// Each way in which its first four bytes can be spelt.
    pub fn starts(&self) -> Vec<Vec<u8>> {
        let mut starts = vec![Vec::new()];
        for character in self.text.chars().take(4) {
            if character.is_ascii_alphanumeric() {
                starts.iter_mut().for_each(|start| start.push(character as u8));
                continue;
            }
            let (open, full): (Vec<_>, Vec<_>) = starts.into_iter().partition(|start| start.len() < 4);
            starts = full;
            for spelling in spellings(character).iter() {
                starts.extend(open.iter().map(|start| [start, spelling.as_bytes()].concat()));
            }
        }
        starts
    }

    /// Whether `text` starts with it. A `%` or a backslash can be itself or start an escape, so several readings may be
    /// open at once: `ends` has the offset that each has reached.
    pub fn find(&self, text: &[u8], ends: &mut Vec<usize>) -> Option<Found> {
        ends.clear();
        ends.push(0);
        let mut runs_out = false;
        for character in self.text.chars() {
            let open = ends.len();
            for index in 0..open {
                let at = ends[index]
                    + if self.is_base64 && ends[index] > 0 { line_break_len(&text[ends[index]..]) } else { 0 };
                let rest = &text[at..];
                if character.is_ascii_alphanumeric() {
                    runs_out |= rest.is_empty();
                    ends.extend((rest.first() == Some(&(character as u8))).then_some(at + 1));
                    continue;
                }
                for spelling in spellings(character).iter().map(String::as_bytes) {
                    let common = spelling.len().min(rest.len());
                    if rest[..common].eq_ignore_ascii_case(&spelling[..common]) {
                        runs_out |= common < spelling.len();
                        ends.extend(
                            (common == spelling.len() && !ends[open..].contains(&(at + common))).then_some(at + common),
                        );
                    }
                }
            }
            ends.drain(..open);
            if ends.is_empty() {
                return runs_out.then_some(Found::Start);
            }
        }
        let end = ends.iter().copied().max()?;
        Some(Found::Whole(end + if self.is_base64 { last_digit_len(&text[end..]) } else { 0 }))
    }
}

fn line_break_len(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\n', ..] | [b'\\', b'n', ..] => 2,
        [b'\n', ..] => 1,
        _ => 0,
    }
}

/// The size of the digit of base64 that starts `text`, if there is one, with any padding after it.
fn last_digit_len(text: &[u8]) -> usize {
    let digit = usize::from(text.first().is_some_and(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte)));
    digit + text[digit..].iter().take(2).take_while(|&&byte| byte == b'=').count()
}
