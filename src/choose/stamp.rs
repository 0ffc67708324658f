//! Finds a time or a counter at the start of a line, by its shape.

use crate::text::runs::run;

const MAX_BYTES: usize = 48;

/// A whole number with so many digits counts from 1970. A shorter one may be the name of a process.
const MIN_EPOCH_DIGITS: usize = 10;

const MONTHS: [&[u8; 3]; 12] =
    [b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov", b"Dec"];

/// The length of the stamp that starts `text`, with one blank after it.
pub fn len(text: &str) -> Option<usize> {
    let bytes = &text.as_bytes()[..text.len().min(MAX_BYTES)];
    let (end, needs_blank) = match bytes {
        [b'0'..=b'9' | b'A'..=b'S', ..] => (time_len(bytes)?, true),
        [b'[', inside @ ..] => {
            let time = time_len(inside);
            let len = time.or_else(|| elapsed_len(inside))?;
            ((inside.get(len) == Some(&b']')).then_some(len + 2)?, time.is_none())
        }
        // The number of a step, and the seconds since it began.
        [b'#', b'0'..=b'9', ..] => {
            let step = 1 + digits(&bytes[1..]);
            (step + elapsed_len(&bytes[step..])?, true)
        }
        _ => return None,
    };
    match text.as_bytes()[end..] {
        [] | [b'\r'] => Some(end),
        [b' ' | b'\t', ..] => Some(end + 1),
        _ => (!needs_blank).then_some(end),
    }
}

fn digits(bytes: &[u8]) -> usize {
    run(bytes, |byte| byte.is_ascii_digit())
}

/// The length of any date before the time of day that `bytes` must have. It has two or three fields, in any order.
fn date_len(bytes: &[u8]) -> Option<usize> {
    let mut end = 0;
    for fields in 0..=3 {
        end += match &bytes[end..] {
            [b'0'..=b'2', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', b':', b'0'..=b'6', b'0'..=b'9', ..] => {
                return (fields != 1).then_some(end);
            }
            rest @ [b'0'..=b'9', ..] => digits(rest),
            rest => MONTHS.contains(&rest.first_chunk()?).then_some(3)?,
        };
        end += run(&bytes[end..], |byte| matches!(byte, b'-' | b'/' | b',' | b' ' | b'T'));
    }
    None
}

/// The length of a time of day, with any date before it and any fraction and zone after it.
fn time_len(bytes: &[u8]) -> Option<usize> {
    let mut end = date_len(bytes)?;
    let numeric = |rest| run(rest, |byte| matches!(byte, b'0'..=b'9' | b'.' | b',' | b':' | b'+' | b'-' | b'Z'));
    end += numeric(&bytes[end..]);
    let zone = [" AM", " PM", " GMT", " UTC"].into_iter().find(|zone| {
        let after = bytes[end..].strip_prefix(zone.as_bytes());
        after.is_some_and(|after| !after.first().is_some_and(u8::is_ascii_alphabetic))
    });
    Some(zone.map_or(end, |zone| end + zone.len() + numeric(&bytes[end + zone.len()..])))
}

/// The length of a time that has passed, after any padding: a number with a fraction, a unit, minutes or many digits.
fn elapsed_len(bytes: &[u8]) -> Option<usize> {
    let padding = run(bytes, |byte| byte == b' ' || byte == b'+');
    let whole = Some(digits(&bytes[padding..])).filter(|&count| count > 0)?;
    let mut end = padding + whole;
    if let (2, [b':', b'0'..=b'5', b'0'..=b'9', ..]) = (whole, &bytes[end..]) {
        end += 3;
    }
    if let [b'.', fraction @ ..] = &bytes[end..]
        && digits(fraction) > 0
    {
        end += 1 + digits(fraction);
    }
    end += ["s", "ms"].into_iter().find(|unit| bytes[end..].starts_with(unit.as_bytes())).map_or(0, str::len);
    (end > padding + whole || whole >= MIN_EPOCH_DIGITS).then_some(end)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_stamp_is_known_by_its_shape() {
        for stamp in [
            "2026-01-02T03:04:05.678Z ",
            "2026/01/02 03:04:05 ",
            "02-Jan-2026 03:04:05\t",
            "02 Jan 2026 03:04:05 GMT ",
            "1/2/2026, 10:04:05 AM: ",
            "Jan  2 03:04:05 ",
            "[03:04:05] ",
            "#12 0.53 ",
            "[  12.345] ",
            "[+45ms] ",
            "[04:05] ",
            "[1767323045] ",
        ] {
            assert_eq!(super::len(&format!("{stamp}  text")), Some(stamp.len()), "{stamp}");
        }
        assert_eq!(["[03:04:05]text", "03:04:05 AMD"].map(super::len), [Some(10), Some(9)]);
    }

    #[test]
    fn other_numbers_are_no_stamp() {
        let numbers = ["12:1:error", "2026 was cold", "#0 main()", "1.5 seconds", "[1.5", "[1.5]: a link", "[812] a"];
        for text in numbers.into_iter().chain(["[12:5] a", "[INFO] text", "May 2 be", "03:04:05am", "7 00:04:05 "]) {
            assert_eq!(super::len(text), None, "{text}");
        }
    }
}
