//! The core against naive models.

mod capture;
mod compose;
mod drop_in;
mod guarantees;
mod support;
