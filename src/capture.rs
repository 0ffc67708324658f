//! An output taken from a stream: both ends and exact counts, in bounded memory.

use crate::drop_in::HANDOFF_MAX_BYTES;
use crate::ends::Ends;
use crate::error::{Code, Error, Result, reserve};
use crate::excerpt;
use crate::options::InputOptions;
use crate::source::{Encoder, Source};
use crate::spill::SpillFile;
use crate::terminal::Cleaner;
use std::cell::RefCell;

/// A stream that is open, has ended or has failed.
pub struct Capture(State);

enum State {
    Open(Encoder, Box<Recorder>),
    Ended(Captured),
    Failed,
}

impl Capture {
    /// An open capture. It touches no file until it has more than `max_input_bytes`.
    pub fn new(options: &InputOptions) -> Result<Self> {
        let limit = options.max_input_bytes.unwrap_or(HANDOFF_MAX_BYTES);
        let path = options.spill_dir.as_ref().map(|dir| dir.new_path()).transpose()?;
        let recorder = Recorder {
            limit,
            total_bytes: 0,
            text_bytes: 0,
            starts_with_bytes: None,
            ends: Ends::new(excerpt::extent(limit)),
            is_clean: options.clean == Some(true),
            cleaner: None,
            path,
            held: Vec::new(),
            file: None,
        };
        Ok(Self(State::Open(Encoder::default(), Box::new(recorder))))
    }

    /// Takes the next chunk. If that fails, so does the capture, and its partial file is removed.
    pub fn write(&mut self, chunk: Source) -> Result<()> {
        let State::Open(encoder, recorder) = &mut self.0 else {
            return Err(self.state_error());
        };
        if chunk.items() > 0 {
            recorder.starts_with_bytes.get_or_insert(matches!(chunk, Source::Bytes(_)));
        }
        encoder.write(chunk, &mut |bytes| recorder.push(bytes)).inspect_err(|_| self.discard())
    }

    /// Ends the stream. Ending it again does nothing.
    pub fn end(&mut self) -> Result<()> {
        self.0 = match std::mem::replace(&mut self.0, State::Failed) {
            State::Open(mut encoder, mut recorder) => {
                encoder.finish(&mut |bytes| recorder.push(bytes))?;
                State::Ended(recorder.finish()?)
            }
            State::Failed => return Err(self.state_error()),
            ended => ended,
        };
        Ok(())
    }

    /// Gives up on the stream, and removes its partial file.
    pub fn discard(&mut self) {
        self.0 = State::Failed;
    }

    /// What was kept. Only an ended capture has that, since no nonce may exist while its producer runs.
    pub fn captured(&self) -> Result<&Captured> {
        match &self.0 {
            State::Ended(captured) => Ok(captured),
            _ => Err(self.state_error()),
        }
    }

    /// The cleaned ends of a whole output, for cuts to `limit` bytes or fewer.
    pub fn clean(source: Source, limit: usize) -> Result<Captured> {
        let mut capture =
            Self::new(&InputOptions { max_input_bytes: Some(limit), clean: Some(true), spill_dir: None })?;
        capture.write(source)?;
        capture.end()?;
        match capture.0 {
            State::Ended(captured) => Ok(captured),
            _ => Err(capture.state_error()),
        }
    }

    fn state_error(&self) -> Error {
        let message = match self.0 {
            State::Open(..) => "The Capture is still open. Call end() once its producer has finished.",
            State::Ended(_) => "The Capture has ended, and takes no more output.",
            State::Failed => "The Capture failed earlier, and its output is incomplete.",
        };
        Error::new(Code::State, message)
    }
}

struct Recorder {
    limit: usize,
    total_bytes: u64,
    text_bytes: u64,
    /// Decoding drops a leading byte order mark, whereas in a string it is text.
    starts_with_bytes: Option<bool>,
    ends: Ends,
    is_clean: bool,
    cleaner: Option<Cleaner>,
    path: Option<String>,
    /// The raw output, until it is long enough to be worth a file.
    held: Vec<u8>,
    file: Option<SpillFile>,
}

impl Recorder {
    fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.total_bytes += bytes.len() as u64;
        self.spill(bytes)?;
        self.record(bytes, false)
    }

    fn spill(&mut self, bytes: &[u8]) -> Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        if self.total_bytes <= self.limit as u64 {
            reserve(&mut self.held, bytes.len())?;
            self.held.extend(bytes);
            return Ok(());
        }
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(SpillFile::create(path)?),
        };
        file.write(&std::mem::take(&mut self.held))?;
        file.write(bytes)
    }

    fn record(&mut self, bytes: &[u8], is_last: bool) -> Result<()> {
        let mut keep = |text: &[u8]| {
            self.text_bytes += text.len() as u64;
            self.ends.push(text)
        };
        if !self.is_clean {
            return keep(bytes);
        }
        let drop_mark = self.starts_with_bytes == Some(true);
        self.cleaner.get_or_insert_with(|| Cleaner::new(drop_mark)).write(bytes, is_last, &mut keep)
    }

    fn finish(mut self) -> Result<Captured> {
        self.record(&[], true)?;
        let unsaved = match self.file {
            Some(mut file) => {
                file.close()?;
                file.keep();
                None
            }
            None => Some(self.held),
        };
        Ok(Captured {
            ends: self.ends.finish(),
            drop_mark: self.starts_with_bytes == Some(true) && !self.is_clean,
            total_bytes: self.total_bytes,
            limit: self.limit,
            is_whole: self.text_bytes <= self.limit as u64,
            is_clean: self.is_clean,
            path: self.path,
            unsaved: RefCell::new(unsaved),
        })
    }
}

/// What an ended capture kept.
pub struct Captured {
    /// The stream, cleaned if that was asked for, without any middle that no cut to `limit` can reach.
    pub ends: Vec<u8>,
    /// Whether a byte order mark at the start of `ends` is to be dropped.
    pub drop_mark: bool,
    /// The bytes received.
    pub total_bytes: u64,
    /// Its `max_input_bytes`.
    pub limit: usize,
    /// Whether the stream was within `limit`, so that `ends` is sure to be all of it.
    pub is_whole: bool,
    /// Whether `ends` is cleaned.
    pub is_clean: bool,
    /// Where its spill file is, or will be after [`Captured::save`].
    pub path: Option<String>,
    unsaved: RefCell<Option<Vec<u8>>>,
}

impl Captured {
    /// Writes the spill file of an output that was too short to have been streamed to it.
    pub fn save(&self) -> Result<()> {
        let mut unsaved = self.unsaved.borrow_mut();
        if let (Some(path), Some(raw)) = (&self.path, &*unsaved) {
            SpillFile::of(path, Source::Bytes(raw))?.keep();
            *unsaved = None;
        }
        Ok(())
    }
}
