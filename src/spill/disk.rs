//! The file system, behind a trait, because a host may forbid it or lend its own.

use crate::error::Cause;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

/// All that this library does with files.
pub trait Disk: std::fmt::Debug + Sync {
    /// `folder` as an absolute path that ends in a separator, or `None` if it is no path.
    fn resolve(&self, folder: &str) -> Option<String>;

    /// Creates a file, which must not exist, for its owner alone. Dropping the writer closes it.
    fn create(&self, path: &str) -> io::Result<Box<dyn Write>>;

    /// The size of a file.
    fn size(&self, path: &str) -> io::Result<u64>;

    /// Removes a file.
    fn remove(&self, path: &str) -> io::Result<()>;

    /// One of this disk's failures, as callers see it.
    fn cause(&self, failure: &io::Error) -> Cause;
}

/// The operating system's own.
#[derive(Debug)]
pub struct SystemDisk;

impl Disk for SystemDisk {
    fn resolve(&self, folder: &str) -> Option<String> {
        // Only the file system knows where `..` leads. If it cannot say, writing the file will give the reason.
        let tidy = |path: PathBuf| {
            let climbs = path.components().any(|part| part == Component::ParentDir);
            if climbs { path.canonicalize().unwrap_or(path) } else { path }
        };
        tidy(std::path::absolute(folder).ok()?).join("").into_os_string().into_string().ok()
    }

    fn create(&self, path: &str) -> io::Result<Box<dyn Write>> {
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        Ok(Box::new(options.open(path)?))
    }

    fn size(&self, path: &str) -> io::Result<u64> {
        Ok(Path::new(path).metadata()?.len())
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn cause(&self, failure: &io::Error) -> Cause {
        let by_number = ERROR_NUMBERS.iter().find(|(number, _)| failure.raw_os_error() == Some(*number));
        let by_kind = || match failure.kind() {
            ErrorKind::NotFound => "ENOENT",
            ErrorKind::NotADirectory => "ENOTDIR",
            ErrorKind::IsADirectory => "EISDIR",
            ErrorKind::PermissionDenied => "EACCES",
            ErrorKind::ReadOnlyFilesystem => "EROFS",
            ErrorKind::AlreadyExists => "EEXIST",
            ErrorKind::InvalidFilename => "ENAMETOOLONG",
            ErrorKind::InvalidInput => "EINVAL",
            ErrorKind::StorageFull => "ENOSPC",
            ErrorKind::QuotaExceeded => "EDQUOT",
            ErrorKind::FileTooLarge => "EFBIG",
            ErrorKind::ResourceBusy => "EBUSY",
            ErrorKind::StaleNetworkFileHandle => "ESTALE",
            ErrorKind::TimedOut => "ETIMEDOUT",
            ErrorKind::OutOfMemory => "ENOMEM",
            _ => "UNKNOWN",
        };
        Cause { code: by_number.map_or_else(by_kind, |&(_, code)| code).into(), message: failure.to_string() }
    }
}

/// The failures that have no [`ErrorKind`] of their own.
#[cfg(unix)]
const ERROR_NUMBERS: &[(i32, &str)] = &[
    (libc::EMFILE, "EMFILE"),
    (libc::ENFILE, "ENFILE"),
    (libc::ELOOP, "ELOOP"),
    (libc::EIO, "EIO"),
    (libc::ENODEV, "ENODEV"),
    (libc::ENXIO, "ENXIO"),
    (libc::ENOTSUP, "ENOTSUP"),
];

/// Windows's `ERROR_TOO_MANY_OPEN_FILES`, `ERROR_SHARING_VIOLATION`, `ERROR_IO_DEVICE` and `ERROR_CANT_RESOLVE_FILENAME`.
#[cfg(not(unix))]
const ERROR_NUMBERS: &[(i32, &str)] = &[(4, "EMFILE"), (32, "EBUSY"), (1117, "EIO"), (1921, "ELOOP")];
