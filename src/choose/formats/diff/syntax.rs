//! Follows the files and hunks of any diffs in a text. Other formats quote diffs, so their readers use this too.

use crate::choose::formats::code::is_comment;
use crate::choose::syntax::fence::is_fence;
use crate::choose::words::scan::Reading;
use crate::choose::words::signals::Signal;
use crate::text::runs::run;

/// What a line is in a diff.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiffLine {
    /// The first line that names a file, and any further one that is about the same file.
    File,
    SameFile,
    HunkHeader,
    /// It is removed or added. A cosmetic one changes only a comment or a blank line.
    Change {
        is_added: bool,
        is_cosmetic: bool,
    },
    Context,
}

#[derive(Default)]
pub struct Syntax {
    /// The offsets of the lines that started the open file and hunk, and of the line above.
    pub file: Option<u64>,
    pub hunk: Option<u64>,
    above: u64,
    is_in_file_header: bool,
    /// Whether the line above starts as the old name of a file does.
    follows_old_name: bool,
    /// How many signs stand before each line of the hunk. A merge has one for each parent.
    signs: usize,
    /// The signs of a removed and an added line.
    changes: [u8; 2],
    /// How many more lines of the new file the hunk says that it has.
    lines_left: u32,
}

/// Whether `text` starts a hunk in the form that `diff` has with no option, such as `12,14c12`.
fn is_plain_hunk(text: &str) -> bool {
    let is_range = |range: &str| !range.is_empty() && range.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
    text.starts_with(|first: char| first.is_ascii_digit())
        && text.trim_ascii_end().split_once(['a', 'c', 'd']).is_some_and(|(old, new)| is_range(old) && is_range(new))
}

impl Syntax {
    /// Returns what the line at `offset` is and its parent, if it is part of a diff. Editors and terminals drop the
    /// space of a blank line of context, and a diff of words has no signs. So if the text `is_document`, such lines do
    /// not end a hunk.
    pub fn read(&mut self, offset: u64, reading: &Reading, is_document: bool) -> Option<(DiffLine, Option<u64>)> {
        let body = reading.body;
        let above = std::mem::replace(&mut self.above, offset);
        let follows_old_name = std::mem::replace(&mut self.follows_old_name, body.starts_with("--- "));
        if reading.signals.has(Signal::DiffFile) {
            self.hunk = None;
            if std::mem::replace(&mut self.is_in_file_header, true) && !body.starts_with("diff") {
                return Some((DiffLine::SameFile, self.file));
            }
            // A deleted file has only its old name, and an added one only its new one.
            let has_no_name = body.get(4..).is_some_and(|name| name.starts_with("/dev/null"));
            self.is_in_file_header = !(has_no_name && self.follows_old_name);
            self.file = Some(if has_no_name && follows_old_name { above } else { offset });
            let kind = if has_no_name { DiffLine::SameFile } else { DiffLine::File };
            return Some((kind, self.file.filter(|&file| file < offset)));
        }
        let is_unified = reading.signals.has(Signal::Hunk);
        if is_unified || (self.file.is_some() && is_plain_hunk(body)) {
            self.hunk = Some(offset);
            self.is_in_file_header = false;
            self.signs = run(body.as_bytes(), |byte| byte == b'@').max(2) - 1;
            self.changes = if is_unified { *b"-+" } else { *b"<>" };
            let new_range = body.split(' ').find(|word| word.starts_with('+')).unwrap_or_default();
            self.lines_left = new_range.split_once(',').map_or(1, |(_, count)| count.parse().unwrap_or(0));
            return Some((DiffLine::HunkHeader, self.file));
        }
        if self.is_in_file_header {
            self.is_in_file_header = !reading.text.is_empty();
            return body.starts_with("index ").then_some((DiffLine::SameFile, self.file));
        }
        // A hunk with no file is a part of some report, and its lines stay under that.
        let parent = self.file.and(self.hunk);
        let Some(kind) = self.hunk.and_then(|_| self.kind_in_hunk(body, parent.is_some() && is_document)) else {
            self.file = None;
            self.hunk = None;
            return None;
        };
        Some((kind, parent))
    }

    fn kind_in_hunk(&mut self, body: &str, may_lack_signs: bool) -> Option<DiffLine> {
        let (signs, content) = body.split_at(body.floor_char_boundary(self.signs));
        let [is_removed, is_added] = self.changes.map(|sign| signs.as_bytes().contains(&sign));
        let is_expected = self.lines_left > 0 && !is_fence(body);
        self.lines_left = self.lines_left.saturating_sub((!is_removed).into());
        match signs.bytes().next() {
            // This line parts the two sides of a plain hunk, which are one run of changes.
            Some(b'-') if !is_removed && !is_added => Some(DiffLine::Change { is_added: false, is_cosmetic: true }),
            _ if is_removed || is_added => {
                let content = content.trim_ascii();
                Some(DiffLine::Change { is_added: !is_removed, is_cosmetic: content.is_empty() || is_comment(content) })
            }
            _ if may_lack_signs && has_changed_words(body) => {
                Some(DiffLine::Change { is_added: true, is_cosmetic: false })
            }
            Some(b' ' | b'\\') => Some(DiffLine::Context),
            first => {
                (may_lack_signs && (is_expected || matches!(first, None | Some(b'\r')))).then_some(DiffLine::Context)
            }
        }
    }
}

/// Whether a line of a diff of words has `[-old-]` or `{+new+}` in it.
fn has_changed_words(body: &str) -> bool {
    memchr::memchr2_iter(b'[', b'{', body.as_bytes()).any(|at| match body.as_bytes()[at..] {
        [b'[', b'-', ..] => body[at..].contains("-]"),
        [b'{', b'+', ..] => body[at..].contains("+}"),
        _ => false,
    })
}
