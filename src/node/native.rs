//! What only the native build does: it reads a `Uint8Array` in its own address space, and uses the system's files.

use super::value::Value;
use crate::spill::{Disk, SystemDisk};
use napi::{JsValue, sys};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicU8, Ordering};

pub static DISK: &dyn Disk = &SystemDisk;

/// A `Uint8Array` as it is at this moment.
struct View {
    data: *mut u8,
    size: usize,
    /// Whether its buffer is a `SharedArrayBuffer`, which another thread may be writing.
    is_shared: bool,
}

/// `None` for any other type. napi-rs would make a slice of the bytes, which is unsound if they are shared.
fn view(Value(value): Value) -> Option<View> {
    value.is_typedarray().ok()?.then_some(())?;
    let (mut kind, mut size, mut data, mut buffer, mut offset) = (-1, 0, null_mut(), null_mut(), 0);
    let (env, array, mut is_own) = (value.value().env, value.raw(), false);
    // SAFETY: `array` is a live typed array of `env`, and `buffer` is used only once the first call has set it.
    let is_read = unsafe {
        sys::napi_get_typedarray_info(env, array, &mut kind, &mut size, &mut data, &mut buffer, &mut offset)
            == sys::Status::napi_ok
            && sys::napi_is_arraybuffer(env, buffer, &mut is_own) == sys::Status::napi_ok
    };
    (is_read && kind == sys::TypedarrayType::uint8_array).then_some(View {
        data: data.cast(),
        size,
        is_shared: !is_own,
    })
}

/// The length of a `Uint8Array`, or `None` for any other type.
pub fn size(value: Value) -> Option<u64> {
    view(value).map(|view| view.size as u64)
}

/// Appends `len` bytes from `start` of an array that has them.
pub fn append(array: Value, start: u64, len: usize, into: &mut Vec<u8>) {
    let view = view(array).filter(|view| start + len as u64 <= view.size as u64).expect("the range was checked");
    // SAFETY: the range is within the array, no JavaScript has run on this thread since that was seen, and shared
    // memory never shrinks. Shared bytes are read only atomically, and no other thread can reach any others.
    unsafe {
        let first = view.data.add(start as usize);
        if view.is_shared {
            into.extend((0..len).map(|at| AtomicU8::from_ptr(first.add(at)).load(Ordering::Relaxed)));
        } else {
            into.extend(std::slice::from_raw_parts(first, len));
        }
    }
}
