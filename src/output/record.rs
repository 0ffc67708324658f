//! Keeps a stream as it came: in memory while it is short, and then in its spill file.

use super::excerpt::Excerpt;
use super::options::Settings;
use super::spill::{Spill, SpillFile};
use crate::error::{Cause, Result, reserve};

pub struct Recorder {
    limit: usize,
    salvage: bool,
    spill: Option<Spill>,
    /// The stream, until it is over `limit`. A cleaned one is held only for its file.
    held: Option<Vec<u8>>,
    file: Option<SpillFile>,
    failure: Option<Cause>,
}

impl Recorder {
    pub fn new(settings: &Settings, spill: Option<Spill>) -> Self {
        let held = (spill.is_some() || !settings.clean).then(Vec::new);
        Self { limit: settings.max_input_bytes, salvage: settings.salvage, spill, held, file: None, failure: None }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if let Some(held) = self.held.as_mut().filter(|held| held.len() + bytes.len() <= self.limit) {
            reserve(held, bytes.len())?;
            held.extend(bytes);
            return Ok(());
        }
        let written = self.write_to_file(bytes);
        self.salvaged(written)
    }

    fn write_to_file(&mut self, bytes: &[u8]) -> Result<()> {
        if let (Some(held), Some(spill)) = (self.held.take(), &self.spill) {
            self.file.insert(spill.create()?).write(&held)?;
        }
        self.file.as_mut().map_or(Ok(()), |file| file.write(bytes))
    }

    /// With `salvage`, a failure removes the file and is noted, and the stream goes on.
    fn salvaged(&mut self, result: Result<()>) -> Result<()> {
        match result {
            Err(error) if self.salvage && error.cause.is_some() => {
                (self.file, self.spill, self.failure) = (None, None, error.cause);
                Ok(())
            }
            result => result,
        }
    }

    /// Closes the file, and tells `excerpt` where the raw stream is.
    pub fn finish(mut self, excerpt: &mut Excerpt) -> Result<()> {
        let closed = self.file.as_mut().map_or(Ok(()), SpillFile::close);
        self.salvaged(closed)?;
        let is_written = self.file.map(SpillFile::keep).is_some();
        excerpt.spill = self.spill.map(|spill| Spill { is_written, ..spill });
        (excerpt.spill_failure, excerpt.raw) = (self.failure, self.held);
        Ok(())
    }
}
