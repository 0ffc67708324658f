//! The binding: the only part that knows Node. It converts values and errors, and holds no rule of the format.
//!
//! `index.js` spreads each object of the caller's before it calls in, so none of the caller's code (a getter,
//! a proxy) runs while this part holds a buffer.

mod arguments;
mod bytes;
pub mod capture;
pub mod compose;
pub mod drop_in;
mod engine;
mod guard;
mod value;
