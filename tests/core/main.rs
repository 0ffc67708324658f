//! The core against naive models.

mod drop_in;
mod support;
