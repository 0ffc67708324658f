//! Carries one sub-agent's output into the next one's task.
//!
//! Data goes one way: output → [`terminal`] → [`excerpt`] → [`budget`] → [`cut`] → [`fence`] → task.
//! [`compose`] drives those steps, [`capture`] feeds them from a stream, and [`drop_in`] is the simpler
//! API on the same [`measure`], [`nonce`] and [`fence`] code. Only `node` knows Node.

pub mod budget;
pub mod capture;
pub mod compose;
pub mod cut;
pub mod drop_in;
pub mod ends;
pub mod error;
pub mod excerpt;
pub mod fence;
pub mod input;
pub mod measure;
pub mod mend;
pub mod nonce;
pub mod options;
pub mod section;
pub mod source;
pub mod spill;
pub mod target;
pub mod template;
pub mod terminal;

#[cfg(feature = "node")]
#[allow(unsafe_code, reason = "Node-API is a C interface")]
pub mod node;
