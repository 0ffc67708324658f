//! Carries one sub-agent's output into the next one's task.

pub mod drop_in;
pub mod error;
pub mod fence;
pub mod measure;
pub mod nonce;
pub mod source;
pub mod template;

#[cfg(feature = "node")]
#[allow(unsafe_code, reason = "Node-API is a C interface")]
pub mod node;
