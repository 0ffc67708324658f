//! From any output to an [`Excerpt`]. A whole output goes through `read`, and a stream through `capture`.

mod capture;
mod defuse;
mod disk;
mod doubt;
mod ends;
mod excerpt;
mod keeper;
mod lines;
mod merge;
mod options;
#[cfg(feature = "node")]
mod packed;
mod read;
mod record;
mod saved;
mod spill;
mod stages;
mod terminal;
mod window;

pub use capture::Capture;
pub use disk::Disk;
#[cfg(all(feature = "node", not(target_family = "wasm")))]
pub use disk::SystemDisk;
pub use excerpt::{Excerpt, Line};
pub use lines::{Clipping, level};
pub use options::{CaptureOptions, Defuse, Keep};
pub use read::Output;
pub use spill::{SpillDir, SpillFile};
#[cfg(feature = "node")]
pub use {ends::peek, saved::Unended};
