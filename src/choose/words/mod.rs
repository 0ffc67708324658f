//! What a line says of itself, and which other lines it is like.

pub mod complaint;
pub mod scan;
#[allow(dead_code, reason = "most of the table is for build.rs and the tests")]
pub mod signals;
pub mod signature;
pub mod tally;
