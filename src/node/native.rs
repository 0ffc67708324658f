//! What only the native build does: it reads a `Uint8Array` in its own address space, and uses the system's files.

use super::value::Value;
use crate::output::{Disk, SystemDisk};
use napi::{JsValue, sys};
use std::ptr::null_mut;

pub static DISK: &dyn Disk = &SystemDisk;

/// Where the bytes of a `Uint8Array` are at this moment, and how many, or `None` for any other type.
/// napi-rs would make a slice of them, which is unsound if another thread shares them.
fn view(Value(value): Value) -> Option<(*const u8, usize)> {
    value.is_typedarray().ok()?.then_some(())?;
    let (mut kind, mut size, mut data, mut buffer, mut offset) = (-1, 0, null_mut(), null_mut(), 0);
    let (env, array) = (value.value().env, value.raw());
    // SAFETY: `array` is a live typed array of `env`.
    let status =
        unsafe { sys::napi_get_typedarray_info(env, array, &mut kind, &mut size, &mut data, &mut buffer, &mut offset) };
    (status == sys::Status::napi_ok && kind == sys::TypedarrayType::uint8_array)
        .then_some((data.cast_const().cast(), size))
}

/// The length of a `Uint8Array`, or `None` for any other type.
pub fn size(value: Value) -> Option<u64> {
    view(value).map(|(_, size)| size as u64)
}

/// Appends `len` bytes from `start` of an array that has them.
pub fn append(array: Value, start: u64, len: usize, into: &mut Vec<u8>) {
    let (data, _) = view(array).filter(|&(_, size)| start + len as u64 <= size as u64).expect("the range was checked");
    let room = &mut into.spare_capacity_mut()[..len];
    // SAFETY: the range is within the array, no JavaScript has run on this thread since that was seen, and shared
    // memory never shrinks. The copy initialises all of `room`.
    unsafe {
        data.add(start as usize).copy_to_nonoverlapping(room.as_mut_ptr().cast(), len);
        into.set_len(into.len() + len);
    }
}
