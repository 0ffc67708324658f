//! The exports behind the `Capture` class. Only an open capture lives here. An ended one is data that the engine owns.

use super::bytes::Chunk;
use super::guard::guard;
use super::host::Host;
use super::options::{capture_options, end_options, integer};
use super::string::EngineString;
use super::value::{Value, api_error};
use crate::error::{Code, Error, Result};
use crate::output::{Capture, Excerpt, Unended, peek};
use crate::text::{Side, Source};
use napi::bindgen_prelude::{BufferSlice, Either, External};
use napi::{Env, Unknown};
use napi_derive::napi;
use std::cell::RefCell;

/// What a `Capture` object holds privately.
pub type Handle = External<RefCell<Stream>>;

/// About what an open capture holds at the default limit. It tells the collector when to look for abandoned ones.
const TYPICAL_BYTES: usize = 100 * 1024;

pub struct Stream {
    state: State,
    /// What `Capture::total_bytes` and `Capture::limit` gave last.
    total_bytes: u64,
    limit: usize,
}

enum State {
    Open(Box<Capture>),
    Ended,
    Closed(Unended),
}

impl Stream {
    /// Takes out the open capture. The stream counts as failed unless it is given another state.
    fn take(&mut self) -> Result<Box<Capture>> {
        match self.state {
            State::Ended => Err(Error::new(Code::State, "The Capture has ended, and takes no more output.")),
            State::Closed(reason) => Err(reason.error()),
            State::Open(_) => match std::mem::replace(&mut self.state, State::Closed(Unended::Failed)) {
                State::Open(capture) => Ok(capture),
                _ => unreachable!("it was open a moment ago"),
            },
        }
    }
}

/// Feeds the open capture. If that fails, so does the capture, and its partial file is removed.
fn feed(handle: &Handle, write: impl FnOnce(&mut Capture) -> Result<()>) -> Result<()> {
    let mut capture = handle.borrow_mut().take()?;
    write(&mut capture)?;
    handle.replace(Stream { total_bytes: capture.total_bytes(), limit: capture.limit(), state: State::Open(capture) });
    Ok(())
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
        let stream = Stream { total_bytes: 0, limit: capture.limit(), state: State::Open(capture) };
        Ok(External::new_with_size_hint(RefCell::new(stream), TYPICAL_BYTES))
    })
}

/// See [`Capture::write`].
#[napi]
pub fn capture_write(env: &Env, handle: &Handle, value: Unknown) -> napi::Result<Option<()>> {
    guard(env, |host| {
        let chunk = chunk(host, Value(value))?;
        feed(handle, |capture| capture.write(chunk.source()))
    })
}

/// See [`Capture::merge`].
#[napi]
pub fn capture_merge(
    env: &Env,
    handle: &Handle,
    stream: u32,
    is_done: bool,
    value: Unknown,
) -> napi::Result<Option<()>> {
    guard(env, |host| {
        let chunk = (!is_done).then(|| chunk(host, Value(value))).transpose()?;
        feed(handle, |capture| capture.merge(stream as usize, chunk.as_ref().map(Chunk::source)))
    })
}

/// An ended capture: its packed excerpt, the bytes of its head and its tail, and the path of its file if that is written.
type Remains<'env> = (Unknown<'env>, Unknown<'env>, Unknown<'env>, Option<String>);

/// Ends the stream. If it had ended already, there is nothing to return.
#[napi]
pub fn capture_end<'env>(
    env: &'env Env,
    handle: &Handle,
    options: Unknown,
) -> napi::Result<Option<Either<Remains<'env>, ()>>> {
    guard(env, |host| {
        let is_incomplete = end_options(host, Value(options))?;
        if let State::Ended = handle.borrow().state {
            if is_incomplete {
                let message = "The Capture has ended already, so it is too late to mark it incomplete.";
                return Err(Error::new(Code::State, message));
            }
            return Ok(Either::B(()));
        }
        let (excerpt, [head, tail]) = handle.borrow_mut().take()?.end_with_ends(is_incomplete)?;
        let head_buffer = buffer(env, &head)?;
        let tail_buffer = if head == tail { head_buffer } else { buffer(env, &tail)? };
        let ended = Stream { state: State::Ended, total_bytes: excerpt.total_bytes, limit: excerpt.limit() };
        let path = excerpt.written_path().map(String::from);
        let packed = buffer(env, &excerpt.pack()?)?;
        handle.replace(ended);
        Ok(Either::A((packed, head_buffer, tail_buffer, path)))
    })
}

/// Closes an open capture, and removes its partial file. Any other stays as it is.
#[napi]
pub fn capture_discard(env: &Env, handle: &Handle) -> napi::Result<Option<()>> {
    guard(env, |_| {
        let mut stream = handle.borrow_mut();
        if let State::Open(_) = stream.state {
            stream.state = State::Closed(Unended::Discarded);
        }
        Ok(())
    })
}

/// The bytes received so far.
#[napi]
pub fn capture_total_bytes(env: &Env, handle: &Handle) -> napi::Result<Option<f64>> {
    guard(env, |_| Ok(handle.borrow().total_bytes as f64))
}

/// The JSON of the saved form. Of an ended capture, `packed` has the bytes that [`capture_end`] returned.
#[napi]
pub fn capture_save(env: &Env, handle: &Handle, packed: Unknown) -> napi::Result<Option<String>> {
    guard(env, |host| {
        let json = match handle.borrow().state {
            State::Open(_) => Unended::Open.save(),
            State::Closed(state) => state.save(),
            State::Ended => Excerpt::unpack(&chunk(host, Value(packed))?.to_vec()?)?.save(),
        };
        Ok(String::from_utf8(json).expect("JSON is UTF-8"))
    })
}

/// Text from one end. Of an ended capture, `kept` has the bytes that [`capture_end`] returned for that end.
#[napi]
pub fn capture_peek<'env>(
    env: &'env Env,
    handle: &Handle,
    is_head: bool,
    kept: Unknown,
    max_bytes: Unknown,
) -> napi::Result<Option<Unknown<'env>>> {
    guard(env, |host| {
        let (stream, side) = (handle.borrow(), if is_head { Side::Head } else { Side::Tail });
        let asked = Value(max_bytes).defined().map(|value| integer(value, "\"maxBytes\" argument", 0)).transpose()?;
        let max_bytes = asked.unwrap_or(u64::MAX).min(stream.limit as u64) as usize;
        let text = match &stream.state {
            State::Open(capture) => capture.peek(side, max_bytes)?,
            State::Closed(reason) => return Err(reason.error()),
            State::Ended => match chunk(host, Value(kept))?.source() {
                Source::Bytes(bytes) => peek(bytes, side, max_bytes)?,
                Source::Text(_) => unreachable!("`index.js` passes bytes"),
            },
        };
        Ok(EngineString::create(host, &text)?.0)
    })
}
