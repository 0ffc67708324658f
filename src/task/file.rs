//! The file of one input, during one call.

use crate::capture::{not_kept, write_file};
use crate::error::{Error, Result};
use crate::excerpt::Excerpt;
use crate::spill::{FileState, Spill, SpillFile, write_error};
use crate::stream::Findings;
use crate::text::Content;

pub struct File<'a> {
    state: FileState,
    /// The output as it came, if the host has it.
    content: Option<Content<'a>>,
    /// The file, if this call wrote it. It is removed again unless it is kept.
    written: Option<Box<SpillFile>>,
}

impl<'a> File<'a> {
    pub fn new(state: FileState, content: Option<Content<'a>>) -> Self {
        Self { state, content, written: None }
    }

    pub fn path(&self) -> Option<&str> {
        self.state.path()
    }

    /// Whether it has yet to be written from the host's memory.
    pub fn depends_on_host(&self) -> bool {
        self.content.is_some() && matches!(self.state, FileState::Planned(_))
    }

    /// Makes sure that it exists, or with `salvage` notes why it does not. Returns what the stages found, if writing it
    /// ran them. `excerpt` is that of the input called `name`.
    pub fn provide(&mut self, name: &str, excerpt: &Excerpt) -> Result<Option<Findings>> {
        let result = match &self.state {
            FileState::Unwanted => Ok(None),
            FileState::Failed(cause) => Err(write_error(&format!("the file of \"{name}\""), cause.clone())),
            FileState::Written(spill) => spill.check().map(|()| None),
            FileState::Planned(spill) => self.write(spill.clone(), name, excerpt),
        };
        match result {
            Err(Error { cause: Some(cause), .. }) if excerpt.settings.salvage => {
                self.state = FileState::Failed(cause);
                Ok(None)
            }
            result => result,
        }
    }

    fn write(&mut self, spill: Spill, name: &str, excerpt: &Excerpt) -> Result<Option<Findings>> {
        let mut findings = None;
        let file = match (self.content, &excerpt.raw) {
            (Some(content), _) => Some(spill.write(|sink| {
                findings = write_file(content, &excerpt.settings, sink)?;
                Ok(())
            })?),
            // An earlier task of the same capture has written it.
            (None, Some(raw)) if spill.has_size(raw.len()) => None,
            (None, Some(raw)) => Some(spill.write(|sink| sink(raw))?),
            (None, None) => return Err(not_kept(name, "the whole output for a file", "spillDir")),
        };
        self.written = file.map(Box::new);
        self.state = FileState::Written(spill);
        Ok(findings)
    }

    /// Lets it outlive the call, and returns what became of it.
    pub fn keep(self) -> FileState {
        if let Some(file) = self.written {
            file.keep();
        }
        self.state
    }
}
