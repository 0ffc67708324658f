//! The public API against naive models.

mod any_bytes;
mod capture;
mod cases;
mod compose;
mod fuzzed;
mod generators;
mod oracle;
