//! What stands in the task for one input, at any share of the room.

use super::cut::{Cut, Part};
use super::fence::quarantine_note;
use super::frame::Frame;
use crate::capture::{not_kept, write_file};
use crate::choose::{Format, Order, Selection, Tag, Weights};
use crate::ending::Ending;
use crate::error::{Error, Problem, Result};
use crate::excerpt::Excerpt;
use crate::options::Keep;
use crate::spill::{FileState, SpillFile, write_error};
use crate::stream::doubt::Doubt;
use crate::text::Content;
use crate::text::convert::{push, push_ascii};
use std::cell::{OnceCell, Ref, RefCell};

/// One input, read and framed. What fitting changes is here, and its excerpt stays as it is.
pub struct Section<'a> {
    name: &'a str,
    excerpt: Box<Excerpt>,
    /// The most bytes of its text that may cross.
    pub limit: usize,
    /// `None` under quarantine.
    frame: Option<Box<dyn Frame + 'a>>,
    /// The output as it came, for its file.
    content: Option<Content<'a>>,
    file: FileState,
    /// The file, if this call wrote it. It is removed again unless the call succeeds and names it.
    new_file: Option<Box<SpillFile>>,
    /// The order of its lines. Fitting chooses among them at every share that it tries.
    order: OnceCell<Box<Order>>,
    /// The size of the summary but for the count of kept bytes. Fitting asks for it at every share too.
    summary_words: OnceCell<Option<usize>>,
    /// The lines that were chosen last. Fitting measures them, and then writes the same.
    last_chosen: RefCell<Chosen>,
}

/// A choice of lines, written out.
#[derive(Default)]
struct Chosen {
    share: usize,
    text: String,
    kept_bytes: usize,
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
    /// How its producer ended, if that is known.
    pub ending: Option<Ending>,
    /// With `defuse`, the changes that it made in all of its text, kept or not.
    pub defused: Option<u64>,
    /// With `redact`, the secrets that it replaced, likewise.
    pub redacted: Option<u64>,
    /// The file that holds all of it, if the task names one.
    pub path: Option<String>,
    /// What it was taken to be, if a `keep` that chooses had to find that out.
    pub format: Option<Format>,
}

impl<'a> Section<'a> {
    pub fn new(
        name: &'a str,
        excerpt: Box<Excerpt>,
        content: Option<Content<'a>>,
        frame: Option<Box<dyn Frame + 'a>>,
    ) -> Self {
        Self {
            name,
            limit: excerpt.limit(),
            file: excerpt.file.clone(),
            excerpt,
            frame,
            content,
            new_file: None,
            order: OnceCell::new(),
            summary_words: OnceCell::new(),
            last_chosen: RefCell::default(),
        }
    }

    pub fn chooses_lines(&self) -> bool {
        self.excerpt.keep().chooses()
    }

    /// What it gets of a task's `share`. If that is less than all of its text, the text is ranked by now.
    fn share_of(&self, share: usize) -> Result<usize> {
        let own = share.min(self.limit);
        if self.excerpt.text_bytes > own as u64 {
            self.excerpt.rank()?;
        }
        Ok(own)
    }

    fn chosen(&self, frame: &dyn Frame, share: usize) -> Ref<'_, Chosen> {
        if self.last_chosen.borrow().share != share {
            let Excerpt { ranked, settings, .. } = &*self.excerpt;
            let ranked = ranked.get().expect("`share_of` has ranked it");
            let order = self.order.get_or_init(|| ranked.order(Weights::DEFAULT.budget).into());
            let [before, after] = frame.tag(settings.compacts() || self.excerpt.is_json());
            let tag = Tag { before, after, has_counts: !self.excerpt.is_strict_json() };
            let Selection { text, kept_bytes, .. } = ranked.select(order, self.excerpt.ranked_bytes(), tag, share);
            self.last_chosen.replace(Chosen { share, text, kept_bytes });
        }
        self.last_chosen.borrow()
    }

    /// The most bytes that the summary of a cut to `share` takes, with the line breaks beside it.
    fn summary_bytes(&self, frame: &dyn Frame, share: usize) -> usize {
        let words = || frame.summary(&self.excerpt, self.file.path(), share, 0).map(|line| line.len() - "0".len());
        let has_usual_words = (share as u64) < self.excerpt.total_bytes;
        let words = if has_usual_words { *self.summary_words.get_or_init(words) } else { words() };
        let line_breaks = if self.excerpt.keep() == Keep::Ends { 2 } else { 1 };
        words.map_or(0, |words| words + share.ilog10() as usize + 1 + line_breaks)
    }

    /// All of the text, if it crosses whole at `share`.
    /// Text that is over its share by less than a summary does, since cutting it would make the task no shorter.
    fn whole_at(&self, frame: &dyn Frame, share: usize) -> Option<&[u16]> {
        let (limit, bytes) = (self.limit, usize::try_from(self.excerpt.text_bytes).ok()?);
        let fits = || bytes <= share || bytes <= share + self.summary_bytes(frame, share);
        self.excerpt.ends.whole().filter(|_| bytes <= limit && fits())
    }

    /// Whether the task leaves some of the text to the file, at `share`.
    fn needs_file(&self, share: usize) -> bool {
        self.frame.as_deref().is_none_or(|frame| self.whole_at(frame, share.min(self.limit)).is_none())
    }

    /// If its lines are chosen at `share` and it would cross whole at the next, makes `share` its limit.
    pub fn hold_folded(&mut self, share: usize) -> bool {
        let is_held = self.chooses_lines() && self.needs_file(share) && !self.needs_file(share + 1);
        if is_held {
            self.limit = share;
        }
        is_held
    }

    /// The most UTF-8 bytes that [`Section::write`] gives at `share`.
    pub fn max_bytes(&self, share: usize) -> Result<usize> {
        let Some(frame) = self.frame.as_deref() else {
            return Ok(quarantine_note(self.name, &self.excerpt, self.file.path()).len());
        };
        let share = self.share_of(share)?;
        let body = match self.whole_at(frame, share) {
            Some([]) => frame.no_output().len(),
            Some(_) => self.excerpt.text_bytes as usize,
            // Folding can leave much of a share unused, and the other inputs should have that room.
            None if self.chooses_lines() => self.chosen(frame, share).text.len() + self.summary_bytes(frame, share),
            None => share + self.summary_bytes(frame, share),
        };
        Ok(frame.bytes() + body)
    }

    /// Appends the section to `task`, with the text cut to `share` if need be. Returns the bytes of text that it kept.
    pub fn write(&self, share: usize, task: &mut Vec<u16>) -> Result<usize> {
        let Some(frame) = self.frame.as_deref() else {
            push(task, &quarantine_note(self.name, &self.excerpt, self.file.path()));
            return Ok(0);
        };
        let share = self.share_of(share)?;
        frame.before(&mut |part| push_ascii(task, part));
        let kept_bytes = match self.whole_at(frame, share) {
            Some([]) => {
                push(task, &frame.no_output());
                0
            }
            Some(text) => {
                task.extend(text);
                self.excerpt.text_bytes as usize
            }
            None => self.write_cut(frame, share, task),
        };
        frame.close(task);
        Ok(kept_bytes)
    }

    fn write_cut(&self, frame: &dyn Frame, share: usize, task: &mut Vec<u16>) -> usize {
        let chosen = self.chooses_lines().then(|| self.chosen(frame, share));
        let cut = match &chosen {
            Some(chosen) => Cut::of_lines(&chosen.text, chosen.kept_bytes),
            None => Cut::of_ends(&self.excerpt.ends, self.excerpt.keep(), share, frame.summary_at()),
        };
        let summary = frame.summary(&self.excerpt, self.file.path(), share, cut.kept_bytes);
        let parts = cut.parts.iter().filter(|part| summary.is_some() || !matches!(part, Part::Summary));
        for (index, part) in parts.enumerate() {
            if index > 0 && !matches!(part, Part::Summary) {
                push(task, "\n");
            }
            match *part {
                Part::End(text) => task.extend(text),
                Part::Chosen(text) => push(task, text),
                Part::Summary if index > 0 => frame.add_summary(summary.as_deref().unwrap_or_default(), task),
                Part::Summary => push(task, summary.as_deref().unwrap_or_default()),
            }
        }
        cut.kept_bytes
    }

    /// Writes the file now, if the section names it at `share` and the output is in the host's memory, which the
    /// caller's counter could change. A capture's file waits for [`Section::provide_file`]: the counter could compose
    /// the same capture, and this call must not then remove a file that another has named.
    pub fn secure_content(&mut self, share: usize) -> Result<()> {
        let is_unwritten = matches!(self.file, FileState::Planned(_));
        if self.content.is_some() && is_unwritten { self.provide_file(share).map(drop) } else { Ok(()) }
    }

    /// Makes sure that the file exists, if the section names it at `share`. Returns whether `salvage` has now done
    /// without it. That only makes the section shorter, so a share that fitted the transport still does.
    pub fn provide_file(&mut self, share: usize) -> Result<bool> {
        if !self.needs_file(share) {
            return Ok(false);
        }
        match self.write_or_find_file() {
            Err(Error { cause: Some(cause), .. }) if self.excerpt.settings.salvage => {
                self.summary_words.take();
                Ok(std::mem::replace(&mut self.file, FileState::Failed(cause)).path().is_some())
            }
            result => result.map(|()| false),
        }
    }

    fn write_or_find_file(&mut self) -> Result<()> {
        match &self.file {
            FileState::Unwanted => Ok(()),
            FileState::Failed(cause) => Err(write_error(&format!("the file of \"{}\"", self.name), cause.clone())),
            FileState::Written(spill) => spill.check(),
            FileState::Planned(spill) => {
                let excerpt = &mut *self.excerpt;
                let file = match (self.content, &excerpt.raw) {
                    (Some(content), _) => Some(spill.write(|sink| {
                        // Under quarantine, nothing else has read the output.
                        if let Some(found) =
                            write_file(content, &excerpt.settings, sink)?.filter(|_| self.frame.is_none())
                        {
                            (excerpt.redacted, excerpt.defused, excerpt.doubts) =
                                (found.redacted, found.defused, found.doubts);
                        }
                        Ok(())
                    })?),
                    // An earlier task of the same capture has written it.
                    (None, Some(raw)) if spill.has_size(raw.len()) => None,
                    (None, Some(raw)) => Some(spill.write(|sink| sink(raw))?),
                    (None, None) => return Err(not_kept(self.name, "the whole output for a file", "spillDir")),
                };
                self.new_file = file.map(Box::new);
                self.file = FileState::Written(spill.clone());
                Ok(())
            }
        }
    }

    /// Settles on `share`, at which `kept_bytes` crossed. A file that only some other share needed is removed.
    pub fn finish(mut self, share: usize, kept_bytes: usize, warnings: &mut Vec<Problem>) -> Report {
        let (name, excerpt, needs_file) = (self.name, &self.excerpt, self.needs_file(share));
        // The encoding of binary data matters only to a file that holds it as text.
        let is_left_out = needs_file && excerpt.format() == Some(Format::Binary) && excerpt.settings.redact.is_none();
        let doubts = excerpt.doubts.iter().filter(|&&doubt| !(is_left_out && doubt == Doubt::NotUtf8));
        warnings.extend(doubts.map(|doubt| doubt.warning(name, excerpt.not_json_at)));
        if needs_file {
            self.new_file.take().into_iter().for_each(|file| file.keep());
            warnings.extend(self.file.warning(name));
            if self.frame.is_some() && self.chooses_lines() {
                warnings.extend(excerpt.line_end_warning(name).into_iter().chain(excerpt.focus_warning(name)));
            }
        }
        Report {
            name: name.into(),
            total_bytes: excerpt.total_bytes,
            kept_bytes,
            truncated: needs_file && excerpt.total_bytes > 0,
            incomplete: excerpt.is_incomplete,
            ending: excerpt.ending.clone(),
            defused: excerpt.settings.defuse.as_ref().map(|_| excerpt.defused),
            redacted: excerpt.settings.redact.map(|_| excerpt.redacted),
            path: self.file.path().filter(|_| needs_file).map(String::from),
            format: excerpt.format().filter(|_| needs_file && self.frame.is_some() && !excerpt.is_strict_json()),
        }
    }
}
