//! The sizes that callers can run into. docs/api.md lists them.

/// The most UTF-8 bytes of one output that cross by default.
pub const HANDOFF_MAX_BYTES: usize = 32 * 1024;

/// Linux's limit on one argument, with its terminator.
pub const MAX_ARG_STRLEN: usize = 128 * 1024;

/// The most UTF-16 units of a quoted task on Windows. That leaves 2,767 for the rest of the command line.
pub const WINDOWS_UNITS: usize = 30_000;

/// The least room in which a cut output is still of use.
pub const MIN_SHARE: usize = 256;

/// The same in `cut`, whose least limit has to hold a notice and a path too. Any one gap of ours fits in it.
pub const MIN_BARE_SHARE: usize = 64;

/// The largest task that is ever built.
pub const MAX_TASK_BYTES: usize = 256 << 20;

/// All limits beyond the largest task act alike, so a larger one is lowered to this. Sums then cannot overflow.
pub const MAX_LIMIT: usize = 2 * MAX_TASK_BYTES;

pub const MAX_TEMPLATE_BYTES: usize = 16 << 20;

pub const MAX_INPUTS: usize = 1024;

/// The most terms in `match` or `ignore`, and the most bytes in one.
pub const MAX_TERMS: usize = 256;
pub const MAX_TERM_BYTES: usize = 1024;

pub const MAX_FOCUS_BYTES: usize = 1 << 20;

/// The most tokens of the caller's own in `defuse`.
pub const MAX_OWN_TOKENS: usize = 4096;

/// The narrowest and the widest terminal.
pub const COLUMNS: std::ops::RangeInclusive<usize> = 2..=8192;

/// The longest name of an input.
pub const MAX_NAME: usize = 64;

/// With `keep: "json"`: the deepest nesting, and the most bytes in a key or a number.
pub const MAX_JSON_DEPTH: usize = 128;
pub const MAX_JSON_TOKEN: usize = 4096;

/// The most values in `redact`, the least and the most bytes in one, and the most in all of them.
pub const MAX_SECRETS: usize = 1024;
pub const MIN_SECRET_BYTES: usize = 6;
pub const MAX_SECRET_BYTES: usize = 8 * 1024;
pub const MAX_SECRETS_BYTES: usize = 256 * 1024;
