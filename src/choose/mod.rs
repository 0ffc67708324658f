//! Chooses what is worth keeping of a text, in one pass and in bounded memory. docs/architecture.md has the glossary.
//!
//! Some functions are `#[inline(never)]` because the engine takes about 500 times the size of a WebAssembly function in
//! memory to optimise it, and that counts against the bound on memory.

// Each module imports only from those above it.
mod weights;

mod format;

mod lines;

mod syntax;

mod words;

mod wrapper;

mod budget;

mod focus;

mod render;

mod formats;

mod detect;

mod chooser;

pub mod explain;

pub use budget::{Candidate, Clip, Order, Selection};
pub use chooser::Chooser;
pub use format::Format;
pub use formats::{Exit, LOG, MATCHES, Weights, format_named, json_fault};
pub use lines::find::Find;
pub use lines::shared::SharedText;
pub use render::{
    BinaryData, Candidates, Counted, Counts, Inner, JsonText, Line, LineAt, PREFIXES_REMOVED, Ranked, Repeats, Tag,
    Value, ValueAt, Wrapper, parents_of,
};
