//! Files that hold a whole output.

mod disk;
mod record;

use crate::error::{Cause, Code, Error, Problem, Result};
use crate::framing::Nonce;
use crate::text::content::Sink;
use std::io::{self, BufWriter, ErrorKind, Write};

pub use disk::{Disk, SystemDisk};
pub use record::Recorder;

const NAME_START: &str = "handoff-";
const NAME_END: &str = ".txt";

/// The absolute path of a folder that the caller owns.
#[derive(Clone, Debug)]
pub struct SpillDir {
    pub(crate) path: String,
    pub(crate) disk: &'static dyn Disk,
}

impl SpillDir {
    /// Resolves `path` against the working directory. The folder need not exist until a file is written.
    pub fn new(path: &str) -> Result<Self> {
        Self::on(&SystemDisk, path)
    }

    /// The same, on a disk of the host's.
    pub fn on(disk: &'static dyn Disk, path: &str) -> Result<Self> {
        // The path goes into the task, where a NUL would stop the spawn and a line break would split our line.
        let is_sound = |path: &str| !path.is_empty() && !path.contains(char::is_control);
        let resolved = is_sound(path).then(|| disk.resolve(path)).flatten().filter(|path| is_sound(path));
        resolved.map(|path| Self { path, disk }).ok_or_else(Self::invalid)
    }

    /// The error for a path that cannot be used.
    pub(crate) fn invalid() -> Error {
        let message =
            "The \"spillDir\" option must be the path of a folder, well-formed and free of control characters.";
        Error::new(Code::InvalidValue, message)
    }

    /// Chooses the path of a new file. Its name has random digits of its own: the step that is still running can
    /// list the folder, and must not learn a fence's nonce there.
    pub(crate) fn new_spill(&self) -> Result<Spill> {
        let path = [&self.path, NAME_START, Nonce::mint()?.as_str(), NAME_END].concat();
        Ok(Spill { path, disk: self.disk })
    }
}

/// Where one output's file is, or will be.
#[derive(Clone, Debug)]
pub struct Spill {
    pub path: String,
    pub disk: &'static dyn Disk,
}

/// What has become of the file of one output.
#[derive(Clone, Debug, Default)]
pub enum FileState {
    /// No file was asked for.
    #[default]
    Unwanted,
    /// It is written if a task needs it.
    Planned(Spill),
    Written(Spill),
    /// It failed, and `salvage` went on without it.
    Failed(Cause),
}

impl FileState {
    /// The path that a task gives if it does not hold all of the output.
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::Planned(spill) | Self::Written(spill) => Some(&spill.path),
            Self::Unwanted | Self::Failed(_) => None,
        }
    }

    /// The warning for a task that would have named the file of the input called `name`, if that failed.
    pub fn warning(&self, name: &str) -> Option<Problem> {
        let Self::Failed(cause) = self else { return None };
        let message = format!(
            "The file for the input \"{name}\" failed ({}: {}), so what was cut from it is lost. \
             \"spillDir\" must be a writable folder with room.",
            cause.code, cause.message
        );
        let problem = Problem::new("WARN_HANDOFF_SPILL", message);
        Some(Problem { input: Some(name.into()), cause: Some(cause.clone()), ..problem })
    }
}

impl Spill {
    /// Whether `path` could have come from [`SpillDir::new_spill`]. A saved capture may name no other file.
    pub fn is_ours(path: &str) -> bool {
        let Some((folder, digits)) = path.strip_suffix(NAME_END).and_then(|rest| rest.rsplit_once(NAME_START)) else {
            return false;
        };
        let is_absolute = folder.starts_with(['/', '\\']) || folder.get(1..3) == Some(":\\");
        let is_nonce = digits.len() == 32 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        is_absolute && is_nonce && folder.ends_with(['/', '\\']) && !folder.contains(char::is_control)
    }

    /// Creates the file, for a stream to be written to.
    pub fn create(&self) -> Result<SpillFile> {
        let writer = self.disk.create(&self.path).map_err(|failure| self.failure(&failure))?;
        Ok(SpillFile { spill: self.clone(), writer: Some(BufWriter::new(writer)), is_kept: false })
    }

    /// Writes the file with all that `content` passes on.
    pub fn write(&self, content: impl FnOnce(Sink) -> Result<()>) -> Result<SpillFile> {
        let mut file = self.create()?;
        content(&mut |bytes| file.write(bytes))?;
        file.close()?;
        Ok(file)
    }

    /// Whether the file is there, and has so many `bytes`.
    pub fn has_size(&self, bytes: usize) -> bool {
        self.disk.size(&self.path).is_ok_and(|size| size == bytes as u64)
    }

    /// Fails if the file is no longer there.
    pub fn check(&self) -> Result<()> {
        let Err(failure) = self.disk.size(&self.path) else { return Ok(()) };
        let state = if failure.kind() == ErrorKind::NotFound { "is gone" } else { "cannot be reached" };
        let message = format!("The file {} {state}. Keep \"spillDir\" until the last step ends.", self.path);
        Err(Error { code: Code::Spill, message, cause: Some(self.disk.cause(&failure)) })
    }

    fn failure(&self, failure: &io::Error) -> Error {
        write_error(&self.path, self.disk.cause(failure))
    }
}

/// The error for a write to `file` that failed.
pub fn write_error(file: &str, cause: Cause) -> Error {
    let message =
        format!("Could not write {file}: {}. \"spillDir\" must be a writable folder with room.", cause.message);
    Error { code: Code::Spill, message, cause: Some(cause) }
}

/// A file that has been created. Unless it is kept, dropping it removes it.
pub struct SpillFile {
    spill: Spill,
    writer: Option<BufWriter<Box<dyn Write>>>,
    is_kept: bool,
}

impl SpillFile {
    /// Appends `bytes`.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let writer = self.writer.as_mut().expect("nothing is written after closing");
        writer.write_all(bytes).map_err(|failure| self.spill.failure(&failure))
    }

    /// Writes what is buffered, and closes the file.
    pub fn close(&mut self) -> Result<()> {
        self.writer.take().map_or(Ok(()), |mut writer| writer.flush().map_err(|failure| self.spill.failure(&failure)))
    }

    /// Leaves the closed file in place.
    pub fn keep(mut self) {
        self.is_kept = true;
    }
}

impl Drop for SpillFile {
    fn drop(&mut self) {
        if !self.is_kept {
            self.writer = None;
            // There is no one to tell if this fails: the error that led here is the one to report.
            let _ = self.spill.disk.remove(&self.spill.path);
        }
    }
}
