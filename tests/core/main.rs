//! The public API against naive models.

mod capture;
mod cases;
mod compose;
mod generators;
mod oracle;
