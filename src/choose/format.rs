//! The formats that an output can be taken for.

/// What an output is taken to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    /// What a program prints as it runs, and whatever is nothing else.
    #[default]
    Log,
    /// An answer or a document.
    Markdown,
    /// Changes to files.
    Diff,
    /// Source code, markup or configuration.
    Code,
    /// What grep and the like print.
    Matches,
    /// A listing of files.
    Paths,
    /// Separated or aligned columns.
    Table,
    /// One JSON value on each line.
    JsonLines,
    /// One JSON value.
    Json,
    /// No text at all, but for a few messages.
    Binary,
}

impl Format {
    /// What a report calls it.
    pub fn name(self) -> &'static str {
        ["log", "markdown", "diff", "code", "matches", "paths", "table", "json-lines", "json", "binary"][self as usize]
    }

    /// Whether its last line always crosses. Of the others, the best line does.
    pub(super) fn ends_with_verdict(self) -> bool {
        matches!(self, Self::Log | Self::Markdown | Self::Diff | Self::Binary)
    }

    /// Whether a part of one of its lines is of little use, so that a line is clipped only if it could never fit.
    pub(super) fn needs_whole_lines(self) -> bool {
        matches!(self, Self::Code | Self::Table | Self::JsonLines)
    }
}
