//! Every string that `cut` writes in or after an output. They have no nonce, so an output can forge them.

use super::frame::{Frame, STOPPED_EARLY, SummaryAt, Write, total_bytes};
use crate::choose::Tag;
use crate::excerpt::Excerpt;
use crate::options::Keep;

pub struct Bare {
    /// The lines about how the output ended, each after a line break.
    ending: String,
}

impl Bare {
    pub fn new(excerpt: &Excerpt) -> Self {
        // A line would make JSON no JSON.
        let has_line = excerpt.is_incomplete && !excerpt.is_json();
        Self { ending: if has_line { format!("\n[{STOPPED_EARLY}]") } else { String::new() } }
    }
}

impl Frame for Bare {
    fn before(&self, _: Write) {}

    fn after(&self, write: Write) {
        write(&self.ending);
    }

    fn no_output(&self) -> String {
        String::new()
    }

    fn tag(&self, _: bool) -> Tag<'_> {
        Tag { before: "[", after: "]" }
    }

    fn summary_at(&self) -> SummaryAt {
        SummaryAt::Gap
    }

    fn summary(&self, excerpt: &Excerpt, path: Option<&str>, share: usize, kept: usize) -> Option<String> {
        let omitted = |part| format!("{part} omitted: {kept} of {} bytes are shown", total_bytes(excerpt, share));
        let what = match excerpt.keep() {
            _ if excerpt.is_json() => return None,
            Keep::Tail => Some(omitted("start")),
            Keep::Head => Some(omitted("end")),
            Keep::Ends => Some(omitted("middle")),
            // Each gap has said what it stands for.
            Keep::Relevant | Keep::Json => excerpt.has_lost_prefixes().then(|| "prefixes removed".into()),
        };
        let parts = Vec::from_iter(what.into_iter().chain(path.map(|path| format!("the whole output is in {path}"))));
        (!parts.is_empty()).then(|| format!("[{}]", parts.join("; ")))
    }
}
