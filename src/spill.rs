//! Files that hold a whole, raw output. Nothing else here touches the file system.

use crate::error::{Code, Error, Result};
use crate::nonce::Nonce;
use crate::source::{Encoder, Source};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Component, PathBuf};

/// The absolute path of a folder that the caller owns.
#[derive(Clone, Debug)]
pub struct SpillDir(PathBuf);

impl SpillDir {
    /// Resolves `path` against the working directory. The folder need not exist until a file is written.
    pub fn new(path: &str) -> Result<Self> {
        // The path goes into the task, where a NUL would stop the spawn and a line break would split our line.
        let is_sound = |path: &PathBuf| path.to_str().is_some_and(|path| !path.contains(char::is_control));
        // Only the file system knows where `..` leads. If it cannot say, writing the file will give the reason.
        let tidy = |path: PathBuf| {
            let climbs = path.components().any(|part| part == Component::ParentDir);
            if climbs { path.canonicalize().unwrap_or(path) } else { path }
        };
        std::path::absolute(path).ok().map(tidy).filter(is_sound).map(Self).ok_or_else(Self::invalid)
    }

    /// The error for a path that cannot be used.
    pub fn invalid() -> Error {
        let message =
            "The \"spillDir\" option must be the path of a folder, well-formed and free of control characters.";
        Error::new(Code::InvalidValue, message)
    }

    /// A path for a new file. Its name has random digits of its own: the step that is still running can list
    /// the folder, and must not learn a fence's nonce there.
    pub fn new_path(&self) -> Result<String> {
        Ok(self.0.join(format!("handoff-{}.txt", Nonce::mint()?.as_str())).to_string_lossy().into_owned())
    }
}

/// A file being written. Unless it is kept, dropping it removes it.
pub struct SpillFile {
    path: String,
    writer: Option<BufWriter<File>>,
    is_kept: bool,
}

impl SpillFile {
    /// Creates the file, which must not exist, for its owner alone.
    pub fn create(path: &str) -> Result<Self> {
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.open(path).map_err(|cause| failure(path, cause))?;
        Ok(Self { path: path.into(), writer: Some(BufWriter::new(file)), is_kept: false })
    }

    /// Creates, writes and closes a file of all of `source`.
    pub fn of(path: &str, source: Source) -> Result<Self> {
        let (mut file, mut encoder) = (Self::create(path)?, Encoder::default());
        encoder.write(source, &mut |bytes| file.write(bytes))?;
        encoder.finish(&mut |bytes| file.write(bytes))?;
        file.close()?;
        Ok(file)
    }

    /// Appends `bytes`.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let writer = self.writer.as_mut().expect("nothing is written after closing");
        writer.write_all(bytes).map_err(|cause| failure(&self.path, cause))
    }

    /// Writes what is buffered, and closes the file.
    pub fn close(&mut self) -> Result<()> {
        self.writer.take().map_or(Ok(()), |mut writer| writer.flush().map_err(|cause| failure(&self.path, cause)))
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
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn failure(path: &str, cause: io::Error) -> Error {
    let message = format!("Could not write {path}: {cause}. \"spillDir\" must be a writable folder with room.");
    Error { code: Code::Spill, message, cause: Some(cause) }
}
