//! The binding: the only part that knows Node. It converts values and errors, and holds no rule of the format.

pub mod drop_in;
mod engine;
mod guard;
mod value;
