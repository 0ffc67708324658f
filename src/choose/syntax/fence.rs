//! The fence around a block of code in Markdown. An answer may have one around any output.

use crate::text::runs::run;

/// A line that opens or closes such a block.
#[derive(Clone, Copy)]
pub struct CodeFence {
    /// A backtick or a tilde, and how many of it there are.
    pub sign: u8,
    pub len: usize,
}

impl CodeFence {
    /// The fence that starts `text`, and the name of a language or whatever else follows it.
    pub fn at_start(text: &str) -> Option<(Self, &str)> {
        let sign = text.bytes().next().filter(|sign| matches!(sign, b'`' | b'~'))?;
        let len = run(text.as_bytes(), |byte| byte == sign);
        let info = text[len..].trim_ascii();
        // With more backticks after it, it is code within a line.
        (len >= 3 && !(sign == b'`' && info.contains('`'))).then_some((Self { sign, len }, info))
    }

    pub fn is_closed_by(self, text: &str) -> bool {
        text.len() >= self.len && text.bytes().all(|byte| byte == self.sign)
    }
}

pub fn is_fence(text: &str) -> bool {
    CodeFence::at_start(text).is_some()
}
