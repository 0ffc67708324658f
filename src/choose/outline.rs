//! Follows the structure of Markdown and of diffs, whose headings come before their bodies.

use super::scan::Reading;
use super::signals::Signal;

/// What a line is in that structure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Heading,
    /// The first line that names a file in a diff.
    File,
    /// A further line that names the same file.
    SameFile,
    /// Code in a diff. An error that it mentions did not happen.
    Hunk,
    Body,
}

#[derive(Default)]
pub struct Outline {
    follows_text: bool,
    is_in_code: bool,
    is_in_hunk: bool,
    is_in_file_header: bool,
}

impl Outline {
    /// Takes the next line.
    pub fn part(&mut self, reading: &Reading) -> Part {
        let (text, is_blank) = (reading.body.as_bytes(), reading.text.is_empty());
        let has = |signal| reading.signals.has(signal);
        let follows_text = std::mem::replace(&mut self.follows_text, !is_blank);
        if has(Signal::DiffFile) {
            self.is_in_hunk = false;
            let is_same = std::mem::replace(&mut self.is_in_file_header, true) && !text.starts_with(b"diff");
            return if is_same { Part::SameFile } else { Part::File };
        }
        self.is_in_file_header &= !has(Signal::Hunk) && !is_blank;
        self.is_in_hunk =
            has(Signal::Hunk) || (self.is_in_hunk && matches!(text.first(), Some(b' ' | b'+' | b'-' | b'\\')));
        self.is_in_code ^= has(Signal::CodeFence) && !self.is_in_hunk;
        // In a log, `# ` starts a comment, and has text just above it.
        let is_heading = has(Signal::Heading) || (has(Signal::Hash) && !has(Signal::Step) && !follows_text);
        match () {
            () if self.is_in_hunk => Part::Hunk,
            () if is_heading && !self.is_in_code => Part::Heading,
            () => Part::Body,
        }
    }
}
