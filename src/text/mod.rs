//! Reading, counting, decoding and cutting text. Nothing here knows an option.

pub mod automaton;
pub mod boundary;
pub mod content;
pub mod convert;
pub mod count;
pub mod decode;
pub mod escapes;
pub mod hash;
pub mod literals;
pub mod mend;
pub mod noise;
pub mod runs;
pub mod sieve;
pub mod window;

pub use content::{Bytes, Content, Text};

/// One end of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Its start.
    Head,
    /// Its end.
    Tail,
}
