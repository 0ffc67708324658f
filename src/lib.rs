//! Carries one sub-agent's output into the next one's task: cut to a budget, fenced with a nonce that its author
//! never saw, and placed in a template.
//!
//! ```
//! use chain_handoff::{Capture, CaptureOptions, ComposeOptions, Input, Output, Content, compose};
//!
//! let mut capture = Capture::new(&CaptureOptions { clean: Some(true), ..Default::default() })?;
//! capture.write(Content::Bytes(&b"\x1b[31m1 failed\x1b[0m".to_vec()))?;
//! let log = Input { name: "log", output: Output::Captured(capture.end(false)?.into()), is_earlier: false };
//!
//! let template: Vec<u16> = "Fix the build.\n{outputs.log}".encode_utf16().collect();
//! let composed = compose(&template, vec![log], &ComposeOptions::default())?;
//! assert!(String::from_utf16_lossy(&composed.task).contains(">>>\n1 failed\n<<<END "));
//! # Ok::<(), chain_handoff::Error>(())
//! ```
//!
//! Data goes one way: content → [`Excerpt`] → select → fence → measure → task. docs/architecture.md follows it.

// Each module imports only from those above it.
mod error;

mod limits;

mod framing;

mod ending;

mod text;

mod spill;

mod stream;

mod secrets;

mod focus;

mod options;

mod choose;

mod excerpt;

mod capture;

mod template;

mod task;

#[cfg(feature = "node")]
mod drop_in;

#[cfg(feature = "node")]
#[allow(unsafe_code, reason = "Node-API is a C interface")]
#[cfg_attr(test, allow(dead_code, reason = "napi-rs registers no exports in a test build"))]
mod node;

#[cfg(test)]
#[path = "../tests/core/generators.rs"]
#[allow(dead_code, reason = "the tests of the public API use the rest")]
mod generators;

pub use capture::{Capture, Output};
pub use choose::Format;
#[doc(hidden)]
pub use choose::explain;
pub use ending::Ending;
pub use error::{Cause, Code, Error, Problem, Result};
pub use excerpt::Excerpt;
pub use focus::Focus;
pub use options::{CaptureOptions, Defuse, Keep};
pub use secrets::{Redact, Secrets};
pub use spill::{Disk, SpillDir};
pub use task::{ComposeOptions, Composed, Input, Report, Target, TokenLimit, compose, cut};
pub use template::{Name, check_template, escape_template};
pub use text::{Bytes, Content, Side, Text};
