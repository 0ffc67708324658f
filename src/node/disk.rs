//! The disk for a path that Node's permission model does not allow.

use super::backend::DISK;
use crate::error::Cause;
use crate::spill::Disk;
use std::io::{self, Write};

#[derive(Debug)]
pub struct Forbidden;

fn refusal<T>() -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::PermissionDenied, "--allow-fs-write does not cover it"))
}

impl Disk for Forbidden {
    fn resolve(&self, folder: &str) -> Option<String> {
        DISK.resolve(folder)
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

    fn cause(&self, failure: &io::Error) -> Cause {
        Cause { code: "ERR_ACCESS_DENIED".into(), message: failure.to_string() }
    }
}
