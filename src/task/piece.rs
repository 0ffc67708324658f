//! What selection gives to the fence.

/// What crosses of an output that does not cross whole.
pub struct Selection<'a> {
    /// In the order in which they are shown. A line break goes between each two.
    pub pieces: Vec<Piece<'a>>,
    /// The UTF-8 size of the output's own text among them.
    pub kept_bytes: usize,
}

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    /// Text of the output, verbatim.
    Text(&'a [u16]),
    /// A line of ours, for text that is missing.
    Gap(Gap),
}

#[derive(Clone, Copy)]
pub enum Gap {
    /// All that is missing, with the totals and the path. Every selection has one, and it is not part of the share.
    Summary,
}
