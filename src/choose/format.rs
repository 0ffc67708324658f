//! What shared code must know of a format. Each format states this in its own file, beside its vote and its reader.

/// What an output is taken to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Format {
    pub(super) name: &'static str,
    /// Whether its last line always crosses. Otherwise its best line does.
    pub(super) ends_with_verdict: bool,
    /// Whether a part of one of its lines is of little use, so that a line is clipped only if it could never fit.
    pub(super) needs_whole_lines: bool,
    /// Whether each of its lines can be read alone, so that any short one may fill the last of the room.
    pub(super) has_separate_lines: bool,
    /// Whether its text has the escapes of JSON, which hide where words start.
    pub(super) has_escapes: bool,
    /// What a gap calls the items that it counts beside failures.
    pub(super) item: &'static str,
    /// Whether a gap that has nothing else to count says how many more lines there are.
    pub(super) counts_lines: bool,
    /// Whether what comes off the start of a line is a name that stands above it, so that nothing is lost.
    pub(super) groups_by_prefix: bool,
}

impl Format {
    /// Whatever is not known to be anything else. The other formats say how they differ from it.
    pub const TEXT: Self = Self {
        name: "text",
        ends_with_verdict: false,
        needs_whole_lines: false,
        has_separate_lines: false,
        has_escapes: false,
        item: "section",
        counts_lines: false,
        groups_by_prefix: false,
    };

    /// One JSON value. Parsing shows that, so it has no vote.
    pub const JSON: Self = Self { name: "json", has_escapes: true, ..Self::TEXT };

    /// No text at all, but for a few messages. Reading shows that, so it has no vote either.
    pub const BINARY: Self = Self { name: "binary", ends_with_verdict: true, has_separate_lines: true, ..Self::TEXT };

    /// What a report calls it.
    pub fn name(self) -> &'static str {
        self.name
    }
}
