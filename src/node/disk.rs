//! The disks that the binding gives to the core.

use crate::output::{Disk, SystemDisk};
use std::io::{self, Write};

/// The disk for a path that the host allows.
pub fn allowed() -> &'static dyn Disk {
    &SystemDisk
}

/// The disk for a path that Node's permission model does not allow.
#[derive(Debug)]
pub struct Forbidden;

fn refusal<T>() -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::PermissionDenied, "--allow-fs-write does not cover it"))
}

impl Disk for Forbidden {
    fn resolve(&self, folder: &str) -> Option<String> {
        allowed().resolve(folder)
    }

    fn create(&self, _path: &str) -> io::Result<Box<dyn Write>> {
        refusal()
    }

    fn size(&self, _path: &str) -> io::Result<u64> {
        refusal()
    }

    fn remove(&self, _path: &str) -> io::Result<()> {
        refusal()
    }

    fn code(&self, _failure: &io::Error) -> String {
        "ERR_ACCESS_DENIED".into()
    }
}
