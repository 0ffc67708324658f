//! Holds the best candidates in bounded memory, and selects those that fit a share. Nothing here knows a format.

mod candidate;
mod clipping;
mod form;
mod index_set;
mod ladder;
mod pool;
pub mod rank;
mod select;

pub use candidate::{Address, Candidate, Clip};
pub use clipping::{Clipping, level};
pub use form::{Form, Plan, Selection};
pub use ladder::Ladder;
pub use pool::{Entry, Pool, index_of};
pub use select::Order;

/// About what a candidate costs beside its text, if it follows no selected one: the gap before it.
pub const GAP_BYTES: usize = 30;

super::weights::weights! {
    /// Multiplies the score of a candidate that is next to no selected one, since it costs a gap too.
    isolated: f32 = 0.75,
    /// From this share up, the first line always crosses.
    first_line_share: usize = 4096,
    /// From this share up, a JSON value crosses with the labels of the objects that it is in.
    labels_share: usize = 1024,
    /// If this much room is left in the end, the best candidate that did not fit is clipped to it.
    worth_filling: usize = 400,
    /// A text of up to a quarter of the share is shown whole or not at all. That size is at least this,
    min_whole: usize = 768,
    /// and at most this.
    max_whole: usize = 4096,
    /// For a string of JSON, it is seldom more than this.
    whole_string: usize = 320,
    /// A longer text is first clipped to a sixteenth of the share, and at most this.
    max_clipped: usize = 512,
    /// It gets this much more for each of the caller's terms in it: enough for a gap, and some text on each side.
    find_room: usize = 176,
}
