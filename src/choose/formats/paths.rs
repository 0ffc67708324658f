//! Reads a listing of files: flat, by folder, or drawn as a tree.
//!
//! A line scores by the level at which it shows something new, and by how many entries its folder has had there. So the
//! upper levels come first, and each folder is cut after about as many entries as any other: a small one is whole.

use super::by_line::{ByLine, Entry, LineFormat, Seen, score_strays, set_score};
use super::headers::Allowed;
use super::outliers::Outliers;
use super::sample::Sampled;
use super::{Definition, Format, Sample};
use crate::choose::budget::rank::fade;
use crate::choose::focus::{Mode, Role};
use crate::choose::render::{Line, Outline};
use crate::choose::syntax::path::{is_evident_path, is_path};
use crate::choose::weights::weights;
use crate::choose::words::tally::Tally;
use crate::text::hash::hash;

pub const PATHS: Definition = Definition {
    format: Paths::FORMAT,
    vote,
    reader: |context| ByLine::boxed(Paths::new(context.weights.paths), context),
};

/// A name with no folder and no extension could be any word, so some lines must be more than that.
fn vote(sample: &Sample, to_beat: f32) -> f32 {
    let is_entry = |line: &Sampled| parse(line.plain).is_some() || line.plain.starts_with("total ");
    let vote = sample.vote(0.84, to_beat, is_entry);
    if vote > 0.0 && sample.share(|line| is_listed(line.plain)) >= 0.08 { vote } else { 0.0 }
}

weights! {
    /// The entry whose size is farthest from those of the others.
    outlier: f32 = 4.0,
    /// Multiplies the score for each level further down.
    lower_level: f32 = 0.1,
    /// After so many entries of its folder, an entry has lost half of its score.
    half_entries: f32 = 8.0,
    /// A line that is no path, such as a total or an error. An entry scores up to 1.
    stray: f32 = 10.0,
}

/// Levels below this one count as it does.
const MAX_LEVEL: usize = 24;

/// What stands before a name in a drawn tree.
const BRANCHES: [&str; 9] = ["├─", "└─", "|--", "`--", "+--", "\\--", "├ ", "└ ", "- "];

/// What a line of a listing is.
#[derive(Clone, Copy, PartialEq)]
pub enum Listed<'a> {
    Path(&'a str),
    /// A path and a colon, which stand above the entries of that folder.
    Folder(&'a str),
    /// An entry of a tree, which starts in this column.
    InTree(usize),
    /// An entry with its permissions before it.
    Detailed,
}

/// The path of a file that ends `line`, if only its size, its hash or its status stands before it.
pub fn after_details(line: &str) -> Option<&str> {
    let (details, path) = line.rsplit_once('\t').or_else(|| line.trim_start_matches(' ').split_once(' '))?;
    let detail = details.rsplit(' ').next()?;
    let path = path.trim_start_matches(' ');
    let is_size = detail.starts_with(|first: char| first.is_ascii_digit())
        && detail
            .trim_end_matches(['K', 'M', 'G', 'T'])
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b".,".contains(&byte));
    let is_hash = detail.len() >= 32 && detail.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_status = matches!(detail.len(), 1 | 2) && detail.bytes().all(|byte| b"ADMRU?!".contains(&byte));
    ((is_size || is_hash || is_status) && !details.contains('\t') && is_evident_path(path)).then_some(path)
}

/// Reads a line that has no blank at its end.
pub fn parse(line: &str) -> Option<Listed<'_>> {
    if let Some(path) = after_details(line) {
        return Some(Listed::Path(path));
    }
    let after_lines = line.trim_start_matches([' ', '\u{A0}', '│', '|']);
    let column = line[..line.len() - after_lines.len()].chars().count();
    if column > 0 && after_lines.starts_with("--") && line.contains("|--") {
        return Some(Listed::InTree(column - 1));
    }
    match BRANCHES.into_iter().find_map(|branch| Some((branch, after_lines.strip_prefix(branch)?))) {
        Some(("- ", name)) => is_evident_path(name).then_some(Listed::InTree(column)),
        Some((_, name)) => name.contains(char::is_alphanumeric).then_some(Listed::InTree(column)),
        None if column > 0 => is_evident_path(after_lines).then_some(Listed::InTree(column)),
        None if line.len() > 10
            && line.bytes().take(10).all(|byte| b"-dlrwxstST".contains(&byte))
            && line[1..].starts_with('r') =>
        {
            Some(Listed::Detailed)
        }
        None => match line.strip_suffix(':') {
            Some(folder) => is_evident_path(folder).then_some(Listed::Folder(folder)),
            None => is_path(line).then_some(Listed::Path(line)),
        },
    }
}

/// Whether `line` is a line of a listing that no plain word could be taken for.
pub fn is_listed(line: &str) -> bool {
    parse(line).is_some_and(|listed| !matches!(listed, Listed::Path(name) if !name.contains(['/', '.', '\\'])))
}

/// The level at which a line shows a new entry, and how many its folder has had before.
type Note = Option<(usize, u32)>;

/// An entry of a tree that later ones may be under.
struct TreeEntry {
    offset: u64,
    column: usize,
    /// How many entries came before it in its folder.
    index: u32,
}

pub struct Paths {
    weights: Weights,
    /// For the hash of each folder's path, one more than the number of its entries.
    folders: Tally,
    /// The offset and the level of the line that names the open folder, and how many entries it has had.
    folder: Option<(u64, usize)>,
    entries: u32,
    /// The offset of the last path, which is the root of any tree below it.
    root: Option<u64>,
    open_entries: Vec<TreeEntry>,
    sizes: Outliers,
}

impl Paths {
    pub fn new(weights: Weights) -> Self {
        Self {
            weights,
            folders: Tally::default(),
            folder: None,
            entries: 0,
            root: None,
            open_entries: Vec::new(),
            sizes: Outliers::default(),
        }
    }

    /// Counts `path` in its folders. Returns the first level at which it is new, and its index there.
    fn count(&mut self, path: &str) -> (usize, u32) {
        let mut folder = 0;
        let mut new = None;
        let mut names = path.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).enumerate().peekable();
        while let Some((level, name)) = names.next() {
            let entry = hash(folder, name.as_bytes());
            if self.folders.count(entry) == 0 {
                let index = self.folders.add(folder).saturating_sub(2);
                new = new.or(Some((level, index.into())));
                // A name with an extension is seldom a folder, and remembering every file would push out those that are.
                if names.peek().is_some() || !name.contains('.') {
                    self.folders.add(entry);
                }
            }
            folder = entry;
        }
        new.unwrap_or((if folder == 0 { 0 } else { MAX_LEVEL }, 0))
    }
}

impl LineFormat for Paths {
    type Note = Note;

    const FORMAT: Format = Format { name: "paths", has_separate_lines: true, counts_lines: true, ..Format::TEXT };
    const MODE: Mode = Mode::Records;

    fn headers(&self, _: &Note) -> Allowed {
        Allowed::TitlesAndSeries
    }

    fn is_quoted(note: &Note) -> bool {
        note.is_some()
    }

    fn role(note: &Note) -> Role {
        Role { is_heading: true, ..Role::alone(note.is_some()) }
    }

    fn place(&mut self, line: &mut Line, seen: &Seen, _: &mut Vec<Entry<Note>>) -> Note {
        let body = seen.reading.body.trim_ascii_end();
        let is_in_folder = self.folder.is_some() && !body.is_empty();
        // The first folder of a listing may be named by a plain word.
        let first_folder = body.strip_suffix(':').filter(|name| line.offset == 0 && is_path(name));
        match parse(body).or(first_folder.map(Listed::Folder)) {
            Some(Listed::Folder(path)) => {
                let (level, index) = self.count(path);
                self.folder = Some((line.offset, level));
                self.entries = 0;
                line.at.outline = Some(Outline::Header(0));
                Some((level, index))
            }
            Some(Listed::InTree(column)) => {
                let mut index = 0;
                while let Some(above) = self.open_entries.pop_if(|above| above.column >= column) {
                    index = above.index.saturating_add(1);
                }
                line.parent = self.open_entries.last().map(|above| above.offset).or(self.root);
                let level = self.open_entries.len();
                self.open_entries.extend((level < MAX_LEVEL).then_some(TreeEntry {
                    offset: line.offset,
                    column,
                    index,
                }));
                Some((level, index))
            }
            Some(Listed::Path(path)) if !is_in_folder => {
                self.root = Some(line.offset);
                self.open_entries.clear();
                self.sizes.add(line.offset, 0, body.split_ascii_whitespace().next().unwrap_or_default());
                Some(self.count(path))
            }
            listed if is_in_folder || listed.is_some() => {
                line.parent = self.folder.map(|(offset, _)| offset);
                self.entries = self.entries.saturating_add(1);
                Some((self.folder.map_or(0, |(_, level)| level + 1), self.entries))
            }
            _ => {
                self.folder = None;
                body.is_empty().then_some((MAX_LEVEL, 0))
            }
        }
    }

    fn open_parents(&self) -> Vec<u64> {
        self.open_entries
            .iter()
            .map(|branch| branch.offset)
            .chain(self.folder.map(|(offset, _)| offset))
            .chain(self.root)
            .collect()
    }

    fn score(&mut self, entries: &mut [Entry<Note>], _: bool) {
        let Weights { outlier, lower_level, half_entries, stray } = self.weights;
        for Entry { candidate: line, note } in &mut *entries {
            let (level, index) = note.unwrap_or_default();
            set_score(
                line,
                (0..level.min(MAX_LEVEL)).fold(fade(index as f32, half_entries), |score, _| score * lower_level),
            );
        }
        self.sizes.raise(entries, outlier);
        score_strays(entries, Option::is_none, stray);
    }
}
