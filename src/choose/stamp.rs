//! Finds a time or a counter at the start of a line, by its shape.

use crate::text::runs::run;

const MAX_BYTES: usize = 48;

const MONTHS: [&[u8]; 12] =
    [b"Jan ", b"Feb ", b"Mar ", b"Apr ", b"May ", b"Jun ", b"Jul ", b"Aug ", b"Sep ", b"Oct ", b"Nov ", b"Dec "];

/// The length of the stamp that starts `text`, with one blank after it.
pub fn len(text: &str) -> Option<usize> {
    let bytes = &text.as_bytes()[..text.len().min(MAX_BYTES)];
    let end = match bytes {
        [b'0'..=b'9', ..] => time_len(bytes)?,
        [b'[', inside @ ..] => {
            let len = time_len(inside).or_else(|| seconds_len(inside))?;
            (inside.get(len) == Some(&b']')).then_some(len + 2)?
        }
        // The number of a step, and the seconds since it began.
        [b'#', b'0'..=b'9', ..] => {
            let step = 1 + run(&bytes[1..], |byte| byte.is_ascii_digit());
            step + seconds_len(&bytes[step..])?
        }
        [_, _, _, b' ', ..] if MONTHS.contains(&&bytes[..4]) => {
            let day = 4 + run(&bytes[4..bytes.len().min(7)], |byte| byte == b' ' || byte.is_ascii_digit());
            day + time_len(&bytes[day..])?
        }
        _ => return None,
    };
    match text.as_bytes()[end..] {
        [] | [b'\r'] => Some(end),
        [b' ' | b'\t', ..] => Some(end + 1),
        _ => None,
    }
}

/// The length of a time of day, with any date before it and any fraction and zone after it.
fn time_len(bytes: &[u8]) -> Option<usize> {
    let date = match bytes {
        [b'0'..=b'9', _, _, _, b'-' | b'/', _, _, b'-' | b'/', _, b'0'..=b'9', b'T' | b' ', ..] => 11,
        _ => 0,
    };
    let [b'0'..=b'2', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', b':', b'0'..=b'6', b'0'..=b'9', rest @ ..] =
        &bytes[date..]
    else {
        return None;
    };
    Some(date + 8 + run(rest, |byte| matches!(byte, b'0'..=b'9' | b'.' | b',' | b':' | b'+' | b'-' | b'Z')))
}

/// The length of a number with a fraction, after any spaces.
fn seconds_len(bytes: &[u8]) -> Option<usize> {
    let spaces = run(bytes, |byte| byte == b' ');
    let whole = spaces + run(&bytes[spaces..], |byte| byte.is_ascii_digit());
    let fraction = run(bytes[whole..].strip_prefix(b".")?, |byte| byte.is_ascii_digit());
    (whole > spaces && fraction > 0).then_some(whole + 1 + fraction)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_stamp_is_known_by_its_shape() {
        for stamp in [
            "2026-01-02T03:04:05.678Z ",
            "2026/01/02 03:04:05 ",
            "[03:04:05] ",
            "#12 0.53 ",
            "[  12.345] ",
            "Jan  2 03:04:05 ",
        ] {
            assert_eq!(super::len(&format!("{stamp}  text")), Some(stamp.len()), "{stamp}");
        }
        for text in
            ["12:1:error", "2026 was cold", "#0 main()", "[INFO] text", "May 2 be", "03:04:05am", "1.5 seconds", "[1.5"]
        {
            assert_eq!(super::len(text), None, "{text}");
        }
    }
}
