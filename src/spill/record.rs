//! Keeps all of a stream: in memory while it is short, and then in its spill file.

use super::{FileState, Spill, SpillFile};
use crate::error::{Error, Result, reserve};

pub struct Recorder {
    limit: usize,
    salvage: bool,
    state: FileState,
    /// The stream, until it is over `limit`.
    raw: Option<Vec<u8>>,
    /// The file, once the stream is over `limit`.
    file: Option<SpillFile>,
}

impl Recorder {
    /// With `keeps_raw`, a stream of up to `limit` bytes is kept even if it has no file to go to.
    pub fn new(spill: Option<Spill>, limit: usize, keeps_raw: bool, salvage: bool) -> Self {
        let raw = (spill.is_some() || keeps_raw).then(Vec::new);
        Self { limit, salvage, state: spill.map_or(FileState::Unwanted, FileState::Planned), raw, file: None }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if let Some(raw) = self.raw.as_mut().filter(|raw| raw.len() + bytes.len() <= self.limit) {
            reserve(raw, bytes.len())?;
            raw.extend(bytes);
            return Ok(());
        }
        let written = self.write_to_file(bytes);
        self.salvaged(written)
    }

    fn write_to_file(&mut self, bytes: &[u8]) -> Result<()> {
        if let (Some(raw), FileState::Planned(spill)) = (self.raw.take(), &self.state) {
            self.file.insert(spill.create()?).write(&raw)?;
            self.state = FileState::Written(spill.clone());
        }
        self.file.as_mut().map_or(Ok(()), |file| file.write(bytes))
    }

    /// With `salvage`, a failure removes the file and is noted, and the stream goes on.
    fn salvaged(&mut self, result: Result<()>) -> Result<()> {
        match result {
            Err(Error { cause: Some(cause), .. }) if self.salvage => {
                (self.file, self.state) = (None, FileState::Failed(cause));
                Ok(())
            }
            result => result,
        }
    }

    /// Closes the file. Returns its state, and all of the stream if that is still in memory.
    pub fn finish(mut self) -> Result<(FileState, Option<Vec<u8>>)> {
        let closed = self.file.as_mut().map_or(Ok(()), SpillFile::close);
        self.salvaged(closed)?;
        self.file.into_iter().for_each(SpillFile::keep);
        Ok((self.state, self.raw))
    }
}
