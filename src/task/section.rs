//! What stands in the task for one input, at any share of the room.

use super::choice::{Choice, Chosen};
use super::cut::{Cut, Segment};
use super::fence::quarantine_note;
use super::file::File;
use super::frame::Frame;
use super::report::{Outcome, Report, report_on};
use crate::error::{Problem, Result};
use crate::excerpt::Excerpt;
use crate::options::Keep;
use crate::text::Content;
use crate::text::convert::{push, push_ascii};
use std::cell::{OnceCell, Ref};

/// One input, read and framed. What fitting changes is here, and its excerpt stays as it is.
pub struct Section<'a> {
    name: &'a str,
    excerpt: Box<Excerpt>,
    /// The most bytes of its text that may cross.
    pub limit: usize,
    /// `None` under quarantine.
    frame: Option<Box<dyn Frame + 'a>>,
    file: File<'a>,
    choice: Choice,
    /// The size of the summary but for the count of kept bytes. Fitting asks for it at every share too.
    summary_words: OnceCell<Option<usize>>,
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
            file: File::new(excerpt.file.clone(), content),
            excerpt,
            frame,
            choice: Choice::default(),
            summary_words: OnceCell::new(),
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
        self.choice.at(&self.excerpt, frame, share)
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
        let limit = self.limit;
        let bytes = usize::try_from(self.excerpt.text_bytes).ok()?;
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
        let segments = cut.segments.iter().filter(|segment| summary.is_some() || !matches!(segment, Segment::Summary));
        for (index, segment) in segments.enumerate() {
            if index > 0 && !matches!(segment, Segment::Summary) {
                push(task, "\n");
            }
            match *segment {
                Segment::End(text) => task.extend(text),
                Segment::Chosen(text) => push(task, text),
                Segment::Summary if index > 0 => frame.add_summary(summary.as_deref().unwrap_or_default(), task),
                Segment::Summary => push(task, summary.as_deref().unwrap_or_default()),
            }
        }
        cut.kept_bytes
    }

    /// Writes the file now, if the section names it at `share` and the output is in the host's memory, which the
    /// caller's counter could change. A capture's file waits for [`Section::provide_file`]: the counter could compose
    /// the same capture, and this call must not then remove a file that another has named.
    pub fn secure_content(&mut self, share: usize) -> Result<()> {
        if self.file.depends_on_host() { self.provide_file(share).map(drop) } else { Ok(()) }
    }

    /// Makes sure that the file exists, if the section names it at `share`. Returns whether `salvage` has now done
    /// without it. That only makes the section shorter, so a share that fitted the transport still does.
    pub fn provide_file(&mut self, share: usize) -> Result<bool> {
        if !self.needs_file(share) {
            return Ok(false);
        }
        let had_path = self.file.path().is_some();
        let findings = self.file.provide(self.name, &self.excerpt)?;
        // Under quarantine, nothing else has read the output.
        if let Some(findings) = findings.filter(|_| self.frame.is_none()) {
            self.excerpt.set_findings(findings);
        }
        let has_lost_path = had_path && self.file.path().is_none();
        if has_lost_path {
            self.summary_words.take();
        }
        Ok(has_lost_path)
    }

    /// Settles on `share`, at which `kept_bytes` crossed. A file that only some other share needed is removed.
    pub fn finish(self, share: usize, kept_bytes: usize, warnings: &mut Vec<Problem>) -> Report {
        let outcome = match self.frame {
            None => Outcome::Quarantined,
            Some(_) if self.needs_file(share) => Outcome::Cut,
            Some(_) => Outcome::Whole,
        };
        let file = (outcome != Outcome::Whole).then(|| self.file.keep());
        report_on(self.name, &self.excerpt, outcome, kept_bytes, file.as_ref(), warnings)
    }
}
