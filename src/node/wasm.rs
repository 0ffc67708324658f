//! What the WebAssembly build needs beyond Node-API: bytes, randomness and files. `lib/wasm-system.js` provides it.

use super::value::Value;
use crate::error::Cause;
use crate::spill::Disk;
use napi::{JsValue, sys};
use std::io::{self, Write};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// The length of a `Uint8Array`, or -1 for any other type.
    fn byte_length(value: sys::napi_value) -> f64;
    fn copy_bytes(array: sys::napi_value, start: f64, into: *mut u8, len: usize);
    fn fill_random(into: *mut u8, len: usize) -> bool;
    fn note_panic(message: *const u8, len: usize);
    /// Does an [`Operation`] on the path or the bytes in `data`. A failure gives -1, and leaves its code and message.
    fn file(operation: Operation, descriptor: f64, data: *const u8, len: usize) -> f64;
    /// Copies out the text that `file` left, and returns its length.
    fn take_text(into: *mut u8, room: usize) -> usize;
}

pub fn size(Value(value): Value) -> Option<u64> {
    // SAFETY: the call only looks at the handle.
    let size = unsafe { byte_length(value.raw()) };
    (size >= 0.0).then_some(size as u64)
}

/// Appends `len` bytes from `start` of an array that has them.
pub fn append(Value(array): Value, start: u64, len: usize, into: &mut Vec<u8>) {
    let room = &mut into.spare_capacity_mut()[..len];
    // SAFETY: the call initialises all of `room`.
    unsafe {
        copy_bytes(array.raw(), start as f64, room.as_mut_ptr().cast(), len);
        into.set_len(into.len() + len);
    }
}

/// `rand::rngs::SysRng` gets its bytes here, through the `getrandom` crate.
#[unsafe(no_mangle)]
unsafe extern "Rust" fn __getrandom_v03_custom(into: *mut u8, len: usize) -> Result<(), getrandom::Error> {
    // SAFETY: the crate passes room for `len` bytes.
    if unsafe { fill_random(into, len) } { Ok(()) } else { Err(getrandom::Error::UNSUPPORTED) }
}

/// A panic cannot be caught here. It traps, and the host makes the error of what this leaves with it.
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.payload_as_str().unwrap_or("it panicked");
        // SAFETY: the pointer and length describe `message`, which the host copies.
        unsafe { note_panic(message.as_ptr(), message.len()) }
    }));
}

#[repr(u32)]
enum Operation {
    Resolve,
    Create,
    Write,
    Close,
    Size,
    Remove,
}

fn text() -> String {
    let mut bytes = vec![0; 128 * 1024];
    // SAFETY: the call writes no more than it is given room for.
    let len = unsafe { take_text(bytes.as_mut_ptr(), bytes.len()) };
    String::from_utf8_lossy(&bytes[..len]).into()
}

fn operate(operation: Operation, descriptor: f64, data: &[u8]) -> io::Result<f64> {
    // SAFETY: the pointer and length describe `data`, which the host only reads.
    let result = unsafe { file(operation, descriptor, data.as_ptr(), data.len()) };
    if result >= 0.0 {
        return Ok(result);
    }
    let failure = text();
    Err(io::Error::new(
        if failure.starts_with("ENOENT ") { io::ErrorKind::NotFound } else { io::ErrorKind::Other },
        failure,
    ))
}

/// The host's `node:fs`, if it has one.
#[derive(Debug)]
struct HostDisk;

pub static DISK: &dyn Disk = &HostDisk;

struct HostFile(f64);

impl Disk for HostDisk {
    fn resolve(&self, folder: &str) -> Option<String> {
        operate(Operation::Resolve, 0.0, folder.as_bytes()).ok().map(|_| text())
    }

    fn create(&self, path: &str) -> io::Result<Box<dyn Write>> {
        Ok(Box::new(HostFile(operate(Operation::Create, 0.0, path.as_bytes())?)))
    }

    fn size(&self, path: &str) -> io::Result<u64> {
        Ok(operate(Operation::Size, 0.0, path.as_bytes())? as u64)
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        operate(Operation::Remove, 0.0, path.as_bytes()).map(drop)
    }

    fn cause(&self, failure: &io::Error) -> Cause {
        let text = failure.to_string();
        let (code, message) = text.split_once(' ').unwrap_or(("UNKNOWN", &text));
        Cause { code: code.into(), message: message.into() }
    }
}

impl Write for HostFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(operate(Operation::Write, self.0, bytes)? as usize)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for HostFile {
    fn drop(&mut self) {
        // As with the system's own files, every failure that matters has shown in a write.
        let _ = operate(Operation::Close, self.0, &[]);
    }
}
