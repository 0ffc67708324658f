//! What selecting needs to know of how its result will be written.

use super::{Clipping, Weights};

/// What stands for an output in some share.
#[derive(Default)]
pub struct Selection {
    pub text: String,
    /// The UTF-8 size of the output's own text in that.
    pub kept_bytes: usize,
    /// The index of each candidate in it.
    pub indexes: Vec<usize>,
}

/// The rules of selection that differ from one form to another.
pub struct Plan {
    /// This candidate always crosses, if need be without its parents or clipped.
    pub required: usize,
    /// This one is tried next, whatever its rank.
    pub wanted: Option<usize>,
    pub max_ancestors: usize,
    pub has_companions: bool,
    pub clipping: Clipping,
    /// Whether a candidate that would be shown whole may be clipped to fill the last of the room.
    pub may_clip_last: bool,
    /// Whether selecting goes on once a candidate has not fitted the last of the room, to find shorter ones that do.
    pub keeps_trying_shorter_lines: bool,
    /// Candidates up to this rank only fill the room, which they share with those that were clipped.
    pub filler_rank: Option<u16>,
}

/// Candidates are named by their indexes. `None` above or below is an end of the output.
pub trait Form {
    fn plan(&self, share: usize, weights: &Weights) -> Plan;

    /// The most bytes that a candidate takes if so much `room` is given to its text.
    fn bytes_of(&self, index: usize, room: usize) -> usize;

    /// The bytes that stand between two selected candidates, if none between them is selected.
    fn bytes_between(&self, above: Option<usize>, below: Option<usize>) -> usize;

    /// Whether anything of the output lies between them.
    fn has_gap(&self, above: Option<usize>, below: Option<usize>) -> bool;

    /// Writes the `selected` candidates, each of which comes with its room. So many bytes are `spare`.
    fn write(&self, selected: &[(usize, usize)], spare: usize) -> Selection;

    /// What stands for the output if even the `required` candidate does not fit `share`.
    fn write_least(&self, _required: usize, _share: usize) -> Selection {
        self.write(&[], 0)
    }
}
