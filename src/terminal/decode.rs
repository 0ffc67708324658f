//! Streaming UTF-8 decoding, with the results of `TextDecoder`.
//!
//! `encoding_rs` has such a decoder, but it brings the tables of every legacy encoding into the binary.

pub struct Decoder {
    /// The start of a character whose other bytes have not come yet.
    waiting: Vec<u8>,
    drop_mark: bool,
}

impl Decoder {
    /// With `drop_mark`, a leading byte order mark goes.
    pub fn new(drop_mark: bool) -> Self {
        Self { waiting: Vec::new(), drop_mark }
    }

    /// Passes on the text that `bytes` complete.
    pub fn write(&mut self, bytes: &[u8], is_last: bool, sink: impl FnOnce(&str)) {
        self.waiting.extend(bytes);
        let end = if is_last { self.waiting.len() } else { complete_len(&self.waiting) };
        let complete = &self.waiting[..end];
        let decoded =
            simdutf8::basic::from_utf8(complete).map_or_else(|_| String::from_utf8_lossy(complete), Into::into);
        let mut text = &*decoded;
        if !text.is_empty() && std::mem::take(&mut self.drop_mark) {
            text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
        }
        sink(text);
        self.waiting.drain(..end);
    }
}

/// The length of `bytes` without a last lead byte that announces more bytes than follow it.
fn complete_len(bytes: &[u8]) -> usize {
    let last_lead = (bytes.len().saturating_sub(3)..bytes.len()).rfind(|&at| bytes[at] >= 0xC0);
    last_lead.filter(|&at| at + bytes[at].leading_ones() as usize > bytes.len()).unwrap_or(bytes.len())
}
