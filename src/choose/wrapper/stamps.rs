//! The table of stamps: the times and counters that loggers and runners put before a line. `build.rs` compiles it.

/// What these words stand for in a pattern. Each may use those below it.
#[rustfmt::skip]
pub const SHORTHANDS: [(&str, &str); 5] = [
    ("DATE", r"(?:(?:[0-9]{1,4}[-/.][0-9]{1,2}(?:[-/.][0-9]{1,4})?|[0-9]{1,4}[-/ ]MONTH[-/ ][0-9]{1,4}|MONTH +[0-9]{1,2}(?:,? [0-9]{4})?),?[- T] *)"),
    ("MONTH", "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"),
    ("TIME", r"[0-2][0-9]:[0-5][0-9]:[0-6][0-9](?:\.[0-9]+|[,:][0-9]{3})?(?: (?:AM|PM|GMT|UTC))?(?:Z|ZONE)?:?"),
    ("ZONE", "[-+][0-9]{2}(?::?[0-9]{2})?"),
    // A whole number counts only if it is long enough to be a time since 1970. A short one may name a process,
    // or with a unit say how long something took.
    ("ELAPSED", r"[ +]*(?:(?:[0-9]{2}:[0-5][0-9](?:\.[0-9]+)?|[0-9]+\.[0-9]+s?|[0-9]{10,})|\+[0-9.]+m?s)"),
];

/// Each pattern, whether a blank must follow it, and the examples that are its test.
#[rustfmt::skip]
pub const STAMPS: &[(&str, bool, &[&str])] = &[
    ("DATE?TIME", true, &["2026-01-02T03:04:05.678Z", "02-Jan-2026 03:04:05", "02 Jan 2026 03:04:05 GMT", "1/2/2026, 10:04:05 AM:", "Jan  2 03:04:05"]),
    (r"\[DATE?TIME\]", false, &["[03:04:05]"]),
    (r"\[ELAPSED\]", true, &["[  12.345]", "[+45ms]", "[04:05]", "[1767323045]"]),
    // The number of a step, and the seconds since it began.
    ("#[0-9]+ ELAPSED", true, &["#12 0.53"]),
];
