//! The exports behind the `Capture` class. Only an open capture lives here. An ended one is data that the engine owns.

use super::bytes::Chunk;
use super::guard::guard;
use super::host::Host;
use super::options::{capture_options, end_options, integer, word};
use super::string::EngineString;
use super::value::{Value, api_error};
use crate::capture::{Capture, peek};
use crate::ending::Ending;
use crate::error::{Code, Error, Result};
use crate::excerpt::{Excerpt, Unended};
use crate::text::{Content, Side};
use napi::bindgen_prelude::{BufferSlice, Either, External};
use napi::{Env, Unknown};
use napi_derive::napi;
use std::cell::RefCell;

/// What a `Capture` object holds privately while it is open. A write that fails leaves it empty.
type Handle = External<RefCell<Option<Box<Capture>>>>;

/// That handle, or else [`ENDED`], [`FAILED`] or [`DISCARDED`]. In the fallback a handle keeps a whole instance alive,
/// so a capture that is no longer open holds only a number.
type State<'a> = Either<&'a Handle, u32>;

const ENDED: u32 = 0;
const FAILED: u32 = 1;
const DISCARDED: u32 = 2;

/// About what an open capture holds at the default limit. It tells the collector when to look for abandoned ones.
const TYPICAL_BYTES: usize = 100 * 1024;

/// Room for the key that `index.js` puts around the saved form.
const SAVED_KEY_BYTES: usize = 64;

/// Why a capture has no output to give, or `None` if it has ended.
fn unended(state: &State) -> Option<Unended> {
    match state {
        Either::A(handle) if handle.borrow().is_some() => Some(Unended::Open),
        Either::B(ENDED) => None,
        Either::B(DISCARDED) => Some(Unended::Discarded),
        _ => Some(Unended::Failed),
    }
}

/// Takes out the open capture, and passes it to `work`. Unless that gives it back, its partial file is removed.
fn take<T>(state: &State, work: impl FnOnce(Box<Capture>, &Handle) -> Result<T>) -> Result<T> {
    if let Either::A(handle) = state
        && let Some(capture) = handle.take()
    {
        return work(capture, handle);
    }
    let has_ended = || Error::new(Code::State, "The Capture has ended, and takes no more output.");
    Err(unended(state).map_or_else(has_ended, Unended::error))
}

/// Feeds the open capture, and returns the bytes that it has received. If that fails, so does the capture.
fn feed(state: &State, write: impl FnOnce(&mut Capture) -> Result<()>) -> Result<f64> {
    take(state, |mut capture, handle| {
        write(&mut capture)?;
        let total_bytes = capture.total_bytes() as f64;
        handle.replace(Some(capture));
        Ok(total_bytes)
    })
}

/// A chunk that is refused here leaves the capture as it was.
fn chunk<'a>(host: &'a Host, value: Value<'a>) -> Result<Chunk<'a>> {
    const WHAT: &str = "\"chunk\" argument";
    Chunk::new(host, value, || WHAT.into())?.ok_or_else(|| value.wrong_type(WHAT, "a string or a Uint8Array"))
}

fn buffer<'env>(env: &'env Env, bytes: &[u8]) -> Result<Unknown<'env>> {
    BufferSlice::copy_from(env, bytes).map(|buffer| Value::of(buffer).0).map_err(api_error)
}

/// An open capture.
#[napi]
pub fn capture_open(env: &Env, options: Unknown) -> napi::Result<Option<Handle>> {
    guard(env, |host| {
        let capture = Box::new(Capture::new(&capture_options(host, Value(options))?)?);
        Ok(External::new_with_size_hint(RefCell::new(Some(capture)), TYPICAL_BYTES))
    })
}

/// See [`Capture::write`] and [`feed`].
#[napi]
pub fn capture_write(env: &Env, state: State, value: Unknown) -> napi::Result<Option<f64>> {
    guard(env, |host| {
        let chunk = chunk(host, Value(value))?;
        feed(&state, |capture| capture.write(chunk.content()))
    })
}

/// See [`Capture::merge`] and [`feed`].
#[napi]
pub fn capture_merge(env: &Env, state: State, stream: u32, is_done: bool, value: Unknown) -> napi::Result<Option<f64>> {
    guard(env, |host| {
        let chunk = (!is_done).then(|| chunk(host, Value(value))).transpose()?;
        feed(&state, |capture| capture.merge(stream as usize, chunk.as_ref().map(Chunk::content)))
    })
}

/// Notes that the child of an open capture never started. An error whose `code` is no plain name counts as unknown.
#[napi]
pub fn capture_not_started(env: &Env, state: State, code: Unknown) -> napi::Result<Option<f64>> {
    guard(env, |host| {
        let given = word(host, Value(code), "").map(Ending::StartError).ok().filter(|ending| ending.check().is_ok());
        feed(&state, |capture| capture.set_ending(given.unwrap_or_else(|| Ending::StartError("UNKNOWN".into()))))
    })
}

/// An ended capture: its state, the bytes received, its limit, its packed excerpt, the bytes of its head and its tail,
/// and the path of its file if that is written.
type Remains<'env> = (u32, f64, u32, Unknown<'env>, Unknown<'env>, Unknown<'env>, Option<String>);

/// Ends the stream. If it had ended already, there is nothing to return.
#[napi]
pub fn capture_end<'env>(
    env: &'env Env,
    state: State,
    options: Unknown,
) -> napi::Result<Option<Either<Remains<'env>, ()>>> {
    guard(env, |host| match (unended(&state), end_options(host, Value(options))?) {
        (None, (false, None)) => Ok(Either::B(())),
        (None, _) => Err(Error::new(Code::State, "The Capture has ended already, so it is too late to say how.")),
        (_, (is_incomplete, ending)) => take(&state, |mut capture, _| {
            ending.map_or(Ok(()), |ending| capture.set_ending(ending))?;
            let (excerpt, [head, tail]) = capture.end_with_ends(is_incomplete)?;
            let head_buffer = buffer(env, &head)?;
            let tail_buffer = if head == tail { head_buffer } else { buffer(env, &tail)? };
            let (total_bytes, limit) = (excerpt.total_bytes as f64, excerpt.limit() as u32);
            let path = excerpt.written_path().map(String::from);
            Ok(Either::A((ENDED, total_bytes, limit, buffer(env, &excerpt.pack()?)?, head_buffer, tail_buffer, path)))
        }),
    })
}

/// Closes an open capture, and removes its partial file. Returns the state that it is then in.
#[napi]
pub fn capture_discard(env: &Env, state: State) -> napi::Result<Option<u32>> {
    guard(env, |_| match state {
        Either::A(handle) => Ok(handle.take().map_or(FAILED, |_| DISCARDED)),
        Either::B(closed) => Ok(closed),
    })
}

/// The JSON of the saved form. Of an ended capture, `packed` has the bytes that [`capture_end`] returned.
#[napi]
pub fn capture_save(env: &Env, state: State, packed: Unknown) -> napi::Result<Option<String>> {
    guard(env, |host| {
        let json = match unended(&state) {
            Some(state) => state.save(),
            None => {
                let excerpt = Excerpt::unpack(&chunk(host, Value(packed))?.to_vec()?)?;
                excerpt.save(host.max_string_length()? - SAVED_KEY_BYTES)?
            }
        };
        Ok(String::from_utf8(json).expect("JSON is UTF-8"))
    })
}

/// Text from one end. Of an ended capture, `kept` and `limit` are what [`capture_end`] returned for that end.
#[napi]
pub fn capture_peek<'env>(
    env: &'env Env,
    state: State,
    is_head: bool,
    kept: Unknown,
    limit: Option<u32>,
    max_bytes: Unknown,
) -> napi::Result<Option<Unknown<'env>>> {
    guard(env, |host| {
        let side = if is_head { Side::Head } else { Side::Tail };
        let asked = Value(max_bytes).defined().map(|value| integer(value, "\"maxBytes\" argument", 0)).transpose()?;
        let max_bytes = asked.unwrap_or(u64::MAX).min(limit.unwrap_or(u32::MAX).into()) as usize;
        let text = match (&state, unended(&state)) {
            (Either::A(handle), Some(Unended::Open)) => {
                handle.borrow().as_ref().expect("it is open").peek(side, max_bytes)?
            }
            (_, Some(closed)) => return Err(closed.error()),
            (_, None) => match chunk(host, Value(kept))?.content() {
                Content::Bytes(bytes) => peek(bytes, side, max_bytes)?,
                Content::Text(_) => unreachable!("`index.js` passes bytes"),
            },
        };
        Ok(EngineString::create(host, &text)?.0)
    })
}
