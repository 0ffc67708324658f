//! From a stream of text to batches of lines. Of a huge line, only the ends and the caller's terms are held.

pub mod binary;
pub mod clipper;
pub mod find;
pub mod shared;
pub mod split;
