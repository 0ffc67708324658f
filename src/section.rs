//! What stands in the task for one input, at any share of the room.

use crate::cut::cut;
use crate::error::Result;
use crate::excerpt::Excerpt;
use crate::fence::{self, Frame};
use crate::input::Input;
use crate::options::{Keep, Options};

/// More than the length of any notice, without its path.
const NOTICE_BOUND: usize = 512;

/// An input, read and framed.
pub struct Section<'a> {
    /// The input that it stands for.
    pub input: &'a Input<'a>,
    /// The bytes received.
    pub total_bytes: u64,
    form: Form,
}

enum Form {
    Fence { frame: Frame, excerpt: Excerpt, keep: Keep, notice_words: usize },
    Note(String),
}

/// How much of an input a section holds.
#[derive(Clone, Copy)]
pub struct Crossed {
    /// The UTF-8 size of the input's text in the section.
    pub kept_bytes: usize,
    /// Whether any of its text is missing.
    pub truncated: bool,
}

/// Appends `text` in UTF-16.
pub fn push(into: &mut Vec<u16>, text: &str) {
    if text.is_ascii() { into.extend(text.bytes().map(u16::from)) } else { into.extend(text.encode_utf16()) }
}

impl<'a> Section<'a> {
    /// Reads as much of `input` as any share up to `ceiling` can use.
    pub fn new(input: &'a Input<'a>, ceiling: usize, options: &Options) -> Result<Self> {
        let path = input.path.as_deref();
        if let (true, Some(path)) = (options.quarantine, path) {
            let total_bytes = input.total_bytes()?;
            let form = Form::Note(fence::quarantine_note(input.name, total_bytes, path));
            return Ok(Self { input, total_bytes, form });
        }
        let reach = (ceiling + NOTICE_BOUND + path.map_or(0, str::len)).min(options.byte_limit());
        let (excerpt, total_bytes) = input.read(reach, options.keep)?;
        let frame = Frame::new(input.name)?;
        let notice_words = frame.notice(options.keep, 0, total_bytes, path).len() - "0".len();
        Ok(Self { input, total_bytes, form: Form::Fence { frame, excerpt, keep: options.keep, notice_words } })
    }

    /// The size of the text if it crosses whole at `share`; or else the most that it and its notice take.
    /// Text that is over its share by less than a notice stays whole, since cutting it would save nothing.
    fn body_bytes(&self, excerpt: &Excerpt, notice_words: usize, share: usize) -> Body {
        let share = share.min(self.input.limit);
        let with_notice = share + notice_words + share.ilog10() as usize + 1;
        match excerpt.whole_bytes {
            Some(bytes) if bytes <= with_notice.min(self.input.limit) => Body::Whole(bytes),
            _ => Body::Cut { share, with_notice },
        }
    }

    /// The most UTF-8 bytes that [`Section::write`] gives at `share`. It never falls as `share` grows.
    pub fn max_bytes(&self, share: usize) -> usize {
        match &self.form {
            Form::Note(note) => note.len(),
            Form::Fence { frame, excerpt, notice_words, .. } => {
                let body = match self.body_bytes(excerpt, *notice_words, share) {
                    Body::Whole(0) => frame.no_output().len(),
                    Body::Whole(bytes) | Body::Cut { with_notice: bytes, .. } => bytes,
                };
                frame.before.len() + body + frame.after.len()
            }
        }
    }

    /// Appends the section to `task`, with the text cut to `share` if need be.
    pub fn write(&self, share: usize, task: &mut Vec<u16>) -> Crossed {
        let (frame, excerpt, keep, notice_words) = match &self.form {
            Form::Fence { frame, excerpt, keep, notice_words } => (frame, excerpt, *keep, *notice_words),
            Form::Note(note) => {
                push(task, note);
                return Crossed { kept_bytes: 0, truncated: self.total_bytes > 0 };
            }
        };
        push(task, &frame.before);
        let crossed = match self.body_bytes(excerpt, notice_words, share) {
            Body::Whole(kept_bytes) => {
                if kept_bytes == 0 {
                    push(task, &frame.no_output())
                } else {
                    task.extend(excerpt.tail())
                }
                Crossed { kept_bytes, truncated: false }
            }
            Body::Cut { share, .. } => {
                let kept = cut(excerpt, share, keep);
                let (above, below) = if keep == Keep::Tail { (kept.tail, kept.head) } else { (kept.head, kept.tail) };
                task.extend(above);
                push(task, &frame.notice(keep, kept.bytes, self.total_bytes, self.input.path.as_deref()));
                task.extend(below);
                Crossed { kept_bytes: kept.bytes, truncated: true }
            }
        };
        push(task, &frame.after);
        crossed
    }
}

enum Body {
    Whole(usize),
    Cut { share: usize, with_notice: usize },
}
