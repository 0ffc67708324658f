//! Signs that an output was not read as its author meant it. Each becomes a warning.

use crate::error::Problem;
use crate::limits::{MAX_JSON_DEPTH, MAX_JSON_TOKEN};
use crate::text::convert::{without_torn_end, without_torn_start};

/// How many bytes at the start of a stream are searched for the pattern of UTF-16.
pub const SAMPLE: usize = 256;

/// One such sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    NotUtf8,
    Utf16WithoutMark,
    OnlyCarriageReturns,
    NotJson(NotJson),
}

/// Why a text could not be read as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotJson {
    Syntax,
    StopsEarly,
    GoesOn,
    TooDeep,
    LongToken,
}

/// That, and where in the text: the offset of a token, and its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JsonFault {
    pub reason: NotJson,
    pub offset: u64,
    pub line: u64,
}

impl NotJson {
    /// `place` has the line and the offset of the fault. Earlier releases did not store them.
    fn in_words(self, place: Option<[u64; 2]>) -> String {
        let reason = match self {
            Self::Syntax => "is not JSON: it breaks the syntax",
            Self::StopsEarly => "is not JSON: it stops before its value is complete",
            Self::GoesOn => "is not one JSON value: more follows the first, as in JSON Lines",
            Self::TooDeep => &format!("is nested more than {MAX_JSON_DEPTH} deep"),
            Self::LongToken => &format!("has a key, a number or a bare word of over {MAX_JSON_TOKEN} bytes"),
        };
        let place = place.map_or(String::new(), |[line, offset]| format!(" (line {line}, after {offset} bytes)"));
        format!(
            "{reason}{place}. So it is cut as with keep: \"relevant\". If it is not always JSON, use keep: \"auto\"."
        )
    }
}

impl Doubt {
    /// What is in doubt about bytes with no UTF-16 mark, whose first [`SAMPLE`] bytes are `start`.
    pub fn of_encoding(start: &[u8], is_valid_utf8: bool) -> Option<Self> {
        if looks_like_utf16(start, is_valid_utf8) {
            Some(Self::Utf16WithoutMark)
        } else {
            (!is_valid_utf8).then_some(Self::NotUtf8)
        }
    }

    pub fn is_about_json(&self) -> bool {
        matches!(self, Self::NotJson(_))
    }

    pub fn warning(self, name: &str, not_json_at: Option<[u64; 2]>) -> Problem {
        const ENCODING: &str = "WARN_HANDOFF_ENCODING";
        let (code, detail) = match self {
            Self::NotUtf8 => (
                ENCODING,
                "is not valid UTF-8, so some of its bytes became U+FFFD. It is probably in a legacy code page, such as \
                 Windows-1252 or CP866, or is binary, or was cut off inside a character. Have the program write UTF-8, \
                 or decode the bytes with TextDecoder and pass the string.",
            ),
            Self::Utf16WithoutMark => (
                ENCODING,
                "looks like UTF-16 with no byte order mark, and was read as UTF-8. Have the program write UTF-8, or \
                 decode the bytes with TextDecoder (\"utf-16le\" or \"utf-16be\") and pass the string.",
            ),
            Self::OnlyCarriageReturns => (
                "WARN_HANDOFF_REDRAW",
                "has carriage returns and no line feed, so \"clean\" drew each part over the one before. If they end \
                 lines, replace them with line feeds or leave \"clean\" off.",
            ),
            Self::NotJson(reason) => ("WARN_HANDOFF_NOT_JSON", &reason.in_words(not_json_at)[..]),
        };
        Problem { input: Some(name.into()), ..Problem::new(code, format!("The input \"{name}\" {detail}")) }
    }
}

/// The warning for an input whose lines were chosen, although most of it is one line with carriage returns in it.
pub fn unsplit_warning(name: &str) -> Problem {
    let message = format!(
        "The input \"{name}\" is mostly one line with carriage returns in it, so only the ends of that could be chosen. \
         If they end lines, replace them with line feeds. If they redraw a line, set \"clean\"."
    );
    Problem { input: Some(name.into()), ..Problem::new("WARN_HANDOFF_REDRAW", message) }
}

/// Whether the two ends of a longer text are valid UTF-8, but for a character torn at each inner edge.
pub fn ends_are_utf8(head: &[u8], tail: &[u8]) -> bool {
    [without_torn_end(head), without_torn_start(tail)].iter().all(|bytes| simdutf8::basic::from_utf8(bytes).is_ok())
}

/// In UTF-16, every second byte of an alphabet's letters is NUL or a control that text does not use.
/// Chinese and Japanese have such a byte only in their line ends and digits, but are never valid UTF-8 for long.
fn looks_like_utf16(start: &[u8], is_valid_utf8: bool) -> bool {
    let (pairs, _) = start[..start.len().min(SAMPLE)].as_chunks::<2>();
    let is_low = |byte: u8| byte <= 0x06;
    let looks_so = |high: usize| {
        let count =
            |is_such: &dyn Fn(u8, u8) -> bool| pairs.iter().filter(|pair| is_such(pair[high], pair[1 - high])).count();
        let letters = count(&|upper, lower| is_low(upper) && !is_low(lower));
        let line_ends = count(&|upper, lower| upper == 0 && lower == b'\n');
        let nuls = count(&|upper, lower| upper == 0 && lower == 0);
        nuls == 0 && ((letters >= 2 && 4 * letters >= 3 * pairs.len()) || (!is_valid_utf8 && line_ends > 0))
    };
    start.iter().take(SAMPLE).any(|&byte| is_low(byte)) && (looks_so(0) || looks_so(1))
}
