//! The binding: the only part that knows Node. It converts values and errors, and holds no rule of the format.
//!
//! Nothing here lends the engine's memory to the core: text and bytes are copied out, a piece at a time. So any
//! JavaScript may run in the middle of a call, as the caller's token counter does.

#[cfg_attr(target_family = "wasm", path = "wasm.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
mod backend;
mod bytes;
mod capture;
mod compose;
mod disk;
mod drop_in;
mod guard;
mod host;
mod options;
mod string;
mod value;
