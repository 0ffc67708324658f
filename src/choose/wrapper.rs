//! Splits a line into its wrapper, which a logger put before it, and its body, which the program wrote.

/// The most bytes in a timestamp.
const MAX_STAMP: usize = 48;

/// The body of `line`.
pub fn body(line: &str) -> &str {
    let start = &line.as_bytes()[..line.len().min(MAX_STAMP)];
    let len = match start {
        [b'0'..=b'9', b'0'..=b'9', b':', ..] | [_, _, b'0'..=b'9', b'0'..=b'9', b'-', b'0' | b'1', ..] => {
            start.iter().take_while(|byte| byte.is_ascii_digit() || b"-:.,+TZ".contains(byte)).count()
        }
        _ => return line,
    };
    match &line[len..] {
        "" | "\r" => "",
        rest => rest.strip_prefix(' ').unwrap_or(line),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_timestamp_is_no_part_of_the_body() {
        let lines = ["2026-01-02T03:04:05.678Z   at fire", "03:04:05", "12:1:error", "2026 was cold"];
        assert_eq!(lines.map(super::body), ["  at fire", "", "12:1:error", "2026 was cold"]);
    }
}
