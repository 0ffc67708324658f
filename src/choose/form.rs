//! What choosing needs to know of how its choice will be written: as lines, or as one JSON value.

use std::fmt::{self, Display, Write};

/// What stands before and after the words of a notice of ours.
#[derive(Clone, Copy)]
pub struct Tag<'a> {
    pub before: &'a str,
    pub after: &'a str,
}

impl Tag<'_> {
    pub fn bytes(self) -> usize {
        self.before.len() + self.after.len()
    }
}

/// What stands for an output in some share.
#[derive(Default)]
pub struct Selection {
    pub text: String,
    /// The UTF-8 size of the output's own text in that.
    pub kept_bytes: usize,
}

/// Lines are named by their indexes. `None` above or below is an end of the output.
pub trait Form {
    /// The most bytes that a line takes if so much `room` is given to its text.
    fn line_bytes(&self, index: usize, room: usize) -> usize;

    /// The bytes that stand between two chosen lines, if none between them is chosen.
    fn bytes_between(&self, above: Option<usize>, below: Option<usize>) -> usize;

    /// Whether anything of the output lies between them.
    fn has_gap(&self, above: Option<usize>, below: Option<usize>) -> bool;

    /// Writes the `chosen` lines, each of which comes with its room.
    fn write(&self, chosen: &[(usize, usize)]) -> Selection;
}

/// The size of `text` once it is written.
pub fn size_of_text(text: impl Display) -> usize {
    struct Size(usize);

    impl Write for Size {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text.len();
            Ok(())
        }
    }

    let mut size = Size(0);
    write!(size, "{text}").expect("counting cannot fail");
    size.0
}
