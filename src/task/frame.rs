//! What is written around an output and about it: a fence for `compose`, and bare notices for `cut`.

use crate::excerpt::Excerpt;
use crate::text::convert::{push, push_ascii};

/// Takes the next part of a text.
pub type Write<'a> = &'a mut dyn FnMut(&str);

const STOPPED_EARLY: &str = "this output stopped early; the step that wrote it did not finish.";

/// Where the summary of a cut stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SummaryAt {
    /// After the text, unless the cut is between two ends.
    Bottom,
    /// In the place of what is missing.
    Gap,
}

pub trait Frame {
    /// Passes to `write` what goes before the text. It is ASCII.
    fn before(&self, write: Write);

    /// The same for what goes after the text.
    fn after(&self, write: Write);

    /// Appends that to a `task` that ends with the text.
    fn close(&self, task: &mut Vec<u16>) {
        self.after(&mut |part| push_ascii(task, part));
    }

    /// What stands for an empty output.
    fn no_output(&self) -> String;

    /// What stands before and after a notice among chosen lines or values. With `is_short`, it is as short as it can be.
    fn tag(&self, is_short: bool) -> [&str; 2];

    /// Appends a `summary` to a `task` that ends with some of the text.
    fn add_summary(&self, summary: &str, task: &mut Vec<u16>) {
        push(task, "\n");
        push(task, summary);
    }

    fn summary_at(&self) -> SummaryAt;

    /// The line that reports a cut of `excerpt` to `share`, which kept `kept` bytes, if it needs one. Its file is at `path`.
    fn summary(&self, excerpt: &Excerpt, path: Option<&str>, share: usize, kept: usize) -> Option<String>;

    /// The size of all that goes before and after the text.
    fn bytes(&self) -> usize {
        let mut bytes = 0;
        self.before(&mut |part| bytes += part.len());
        self.after(&mut |part| bytes += part.len());
        bytes
    }
}

/// The words of each line that says how the producer of `excerpt` ended.
pub fn ending_words(excerpt: &Excerpt) -> Vec<String> {
    let early = excerpt.is_incomplete.then(|| STOPPED_EARLY.into());
    excerpt.ending.iter().map(ToString::to_string).chain(early).collect()
}

/// The size that the summary of a cut to `share` gives for all of `excerpt`. Replacements can make more text than there
/// were bytes, and it must not claim to keep more than all.
pub fn total_bytes(excerpt: &Excerpt, share: usize) -> u64 {
    if share as u64 >= excerpt.total_bytes && !excerpt.is_all_binary() {
        excerpt.total_bytes.max(excerpt.text_bytes)
    } else {
        excerpt.total_bytes
    }
}
