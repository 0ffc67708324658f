//! The one way into ranking. It takes finished text: that of a long stream as it comes, or that of a short excerpt.

use crate::choose::{Chooser, Exit, Ranked, Weights};
use crate::ending::Ending;
use crate::error::Result;
use crate::options::Settings;
use crate::stream::doubt::JsonFault;
use crate::stream::redact::Redactor;

/// Bytes lose their byte order mark when they are decoded. A string keeps it, and with one it would be no JSON.
pub const BYTE_ORDER_MARK: char = '\u{FEFF}';

pub struct Ranker {
    chooser: Chooser,
    has_had_text: bool,
    mark_bytes: u64,
}

/// What a [`Ranker`] has made of a text.
pub struct Ranking {
    pub ranked: Ranked,
    /// With `keep: "json"`, why it is not.
    pub not_json: Option<JsonFault>,
    /// The size of the byte order marks before it, which no offset counts.
    pub mark_bytes: u64,
}

impl Ranker {
    /// A ranker for shares up to the limit in `settings`. `redactor` is theirs.
    pub fn new(settings: &Settings, redactor: Option<Redactor>) -> Self {
        Self { chooser: Chooser::new(settings, Weights::DEFAULT, redactor), has_had_text: false, mark_bytes: 0 }
    }

    /// Takes the next `text`, which has no NUL, and the raw numbers of the lines that start in it if there are any.
    pub fn write(&mut self, text: &str, raw_lines: &[u64]) -> Result<()> {
        let unmarked = if self.has_had_text { text } else { text.trim_start_matches(BYTE_ORDER_MARK) };
        self.mark_bytes += (text.len() - unmarked.len()) as u64;
        self.has_had_text |= !unmarked.is_empty();
        self.chooser.write(unmarked, raw_lines)
    }

    /// Ends the text of a process that had this `ending`.
    pub fn finish(mut self, ending: Option<&Ending>) -> Result<Ranking> {
        // A text of nothing but marks has no other line to stand for it.
        if !self.has_had_text {
            let marks = std::mem::take(&mut self.mark_bytes) as usize / BYTE_ORDER_MARK.len_utf8();
            (0..marks).try_for_each(|_| self.chooser.write("\u{FEFF}", &[]))?;
        }
        let exit = match ending {
            Some(ending) if ending.is_success() => Exit::Good,
            Some(_) => Exit::Bad,
            None => Exit::Unknown,
        };
        let (ranked, not_json) = self.chooser.finish(exit)?;
        Ok(Ranking { ranked, not_json, mark_bytes: self.mark_bytes })
    }
}
