//! What stands in the task for one input, at any share of the room.

use super::fence::{Fence, quarantine_note};
use super::piece::Piece;
use super::select::select;
use crate::error::{Problem, Result};
use crate::output::{Excerpt, Keep, SpillFile};
use crate::text::Source;
use crate::text::convert::{push, push_ascii};
use std::cell::{Cell, OnceCell};

/// One input, read and fenced.
pub struct Section<'a> {
    pub name: &'a str,
    pub excerpt: Box<Excerpt>,
    /// `None` under quarantine.
    fence: Option<Fence<'a>>,
    /// The output as it came, for its file.
    source: Option<Source<'a>>,
    has_provided: bool,
    /// The file, if this call wrote it.
    file: Option<Box<SpillFile>>,
    /// The size of the summary but for the count of kept bytes. Fitting asks for it at every share that it tries.
    summary_words: OnceCell<usize>,
    /// The share that was last selected for, and the size of that selection.
    last_selection: Cell<Option<(usize, usize)>>,
}

/// What crossed of one input.
#[derive(Debug, PartialEq, Eq)]
pub struct Report {
    /// Its name.
    pub name: String,
    /// The bytes received.
    pub total_bytes: u64,
    /// The UTF-8 size of its text in one copy of its fence.
    pub kept_bytes: usize,
    /// Whether any of its text is missing from the task.
    pub truncated: bool,
    /// Whether its producer stopped early.
    pub incomplete: bool,
    /// With `defuse`, the changes that it made in all of its text, kept or not.
    pub defused: Option<u64>,
    /// The file that holds all of it, if the task names one.
    pub path: Option<String>,
}

impl<'a> Section<'a> {
    pub fn new(name: &'a str, excerpt: Box<Excerpt>, source: Option<Source<'a>>, quarantine: bool) -> Result<Self> {
        let fence = (!quarantine).then(|| Fence::new(name, excerpt.is_incomplete)).transpose()?;
        Ok(Self {
            name,
            excerpt,
            fence,
            source,
            has_provided: false,
            file: None,
            summary_words: OnceCell::new(),
            last_selection: Cell::new(None),
        })
    }

    /// The most bytes that the summary of a cut to `share` takes, with the line breaks beside it.
    fn summary_bytes(&self, fence: &Fence, share: usize) -> usize {
        let words = || fence.summary(&self.excerpt, share, 0).len() - "0".len();
        let has_usual_words = (share as u64) < self.excerpt.total_bytes;
        let words = if has_usual_words { *self.summary_words.get_or_init(words) } else { words() };
        let line_breaks = if self.excerpt.keep() == Keep::Ends { 2 } else { 1 };
        words + share.ilog10() as usize + 1 + line_breaks
    }

    /// All of the text, if it crosses whole at `share`.
    /// Text that is over its share by less than a summary does, since cutting it would make the task no shorter.
    fn whole_at(&self, fence: &Fence, share: usize) -> Option<&[u16]> {
        let (limit, bytes) = (self.excerpt.limit(), usize::try_from(self.excerpt.text_bytes).ok()?);
        let fits = || bytes <= share || bytes <= share + self.summary_bytes(fence, share);
        self.excerpt.whole().filter(|_| bytes <= limit && fits())
    }

    /// Whether the task leaves some of the text to the file, at `share`.
    fn needs_file(&self, share: usize) -> bool {
        self.fence.as_ref().is_none_or(|fence| self.whole_at(fence, share.min(self.excerpt.limit())).is_none())
    }

    /// If its lines are chosen at `share` and it would cross whole at the next, makes `share` its limit.
    pub fn hold_folded(&mut self, share: usize) -> bool {
        let is_held = self.excerpt.keep() == Keep::Relevant && self.needs_file(share) && !self.needs_file(share + 1);
        if is_held {
            self.excerpt.settings.max_input_bytes = share;
        }
        is_held
    }

    /// The most UTF-8 bytes that [`Section::write`] gives at `share`.
    pub fn max_bytes(&self, share: usize) -> Result<usize> {
        let Some(fence) = &self.fence else { return Ok(quarantine_note(self.name, &self.excerpt).len()) };
        let share = share.min(self.excerpt.limit());
        let body = match self.whole_at(fence, share) {
            Some([]) => fence.no_output().len(),
            Some(_) => self.excerpt.text_bytes as usize,
            // Folding can leave much of a share unused, and the other inputs should have that room.
            None if self.excerpt.keep() == Keep::Relevant => {
                self.selection_bytes(share) + self.summary_bytes(fence, share)
            }
            None => share + self.summary_bytes(fence, share),
        };
        Ok(fence.bytes + body)
    }

    fn selection_bytes(&self, share: usize) -> usize {
        let known = self.last_selection.get().filter(|&(last_share, _)| last_share == share);
        let (_, bytes) = known.unwrap_or_else(|| (share, select(&self.excerpt, share).bytes()));
        self.last_selection.set(Some((share, bytes)));
        bytes
    }

    /// Appends the section to `task`, with the text cut to `share` if need be. Returns the bytes of text that it kept.
    pub fn write(&self, share: usize, task: &mut Vec<u16>) -> Result<usize> {
        let Some(fence) = &self.fence else {
            push(task, &quarantine_note(self.name, &self.excerpt));
            return Ok(0);
        };
        let share = share.min(self.excerpt.limit());
        fence.before(|part| push_ascii(task, part));
        let kept_bytes = match self.whole_at(fence, share) {
            Some([]) => {
                push(task, &fence.no_output());
                0
            }
            Some(text) => {
                task.extend(text);
                self.excerpt.text_bytes as usize
            }
            None => self.write_selection(fence, share, task)?,
        };
        fence.after(|part| push_ascii(task, part));
        Ok(kept_bytes)
    }

    fn write_selection(&self, fence: &Fence, share: usize, task: &mut Vec<u16>) -> Result<usize> {
        let selection = select(&self.excerpt, share);
        for (index, &piece) in selection.pieces.iter().enumerate() {
            if index > 0 {
                push(task, "\n");
            }
            match piece {
                Piece::Text(text) => task.extend(text),
                Piece::Gap(gap) => push(task, &fence.gap(gap)),
                Piece::Summary => push(task, &fence.summary(&self.excerpt, share, selection.kept_bytes)),
            }
        }
        Ok(selection.kept_bytes)
    }

    /// Writes the file now, if the section names it at `share` and the output is in the host's memory, which the
    /// caller's counter could change. A capture's file waits for [`Section::provide_file`]: the counter could compose
    /// the same capture, and this call must not then remove a file that another has named.
    pub fn secure_source(&mut self, share: usize) -> Result<()> {
        if self.source.is_some() && !self.has_provided { self.provide_file(share).map(drop) } else { Ok(()) }
    }

    /// Makes sure that the file exists, if the section names it at `share`. Returns whether `salvage` has now done
    /// without it. That only makes the section shorter, so a share that fitted the transport still does.
    pub fn provide_file(&mut self, share: usize) -> Result<bool> {
        if !self.needs_file(share) {
            return Ok(false);
        }
        let had_path = self.excerpt.path().is_some();
        self.has_provided = true;
        self.file = self.excerpt.provide_file(self.name, self.source)?.map(Box::new).or(self.file.take());
        self.summary_words.take();
        Ok(had_path && self.excerpt.path().is_none())
    }

    /// Settles on `share`, at which `kept_bytes` crossed. A file that only some other share needed is removed.
    pub fn finish(mut self, share: usize, kept_bytes: usize, warnings: &mut Vec<Problem>) -> Report {
        let (name, excerpt, needs_file) = (self.name, &self.excerpt, self.needs_file(share));
        warnings.extend(excerpt.warnings(name));
        if needs_file {
            self.file.take().into_iter().for_each(|file| file.keep());
            warnings.extend(excerpt.spill_warning(name));
            if self.fence.is_some() && excerpt.keep() == Keep::Relevant {
                warnings.extend(excerpt.line_end_warning(name));
            }
        }
        Report {
            name: name.into(),
            total_bytes: excerpt.total_bytes,
            kept_bytes,
            truncated: needs_file && excerpt.total_bytes > 0,
            incomplete: excerpt.is_incomplete,
            defused: excerpt.settings.defuse.as_ref().map(|_| excerpt.defused),
            path: excerpt.path().filter(|_| needs_file).map(String::from),
        }
    }
}
