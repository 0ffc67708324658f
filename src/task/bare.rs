//! Every string that `cut` writes in or after an output. They have no nonce, so an output can forge them.

use super::frame::{Frame, SummaryAt, Write, ending_words, total_bytes};
use crate::choose::PREFIXES_REMOVED;
use crate::ending::Ending;
use crate::excerpt::Excerpt;
use crate::options::Keep;
use crate::text::convert::{push, push_ascii};

pub struct Bare {
    /// What says how the producer ended: lines, or else further members or items for the root of a JSON value.
    ending: String,
    is_json: bool,
}

impl Bare {
    pub fn new(excerpt: &Excerpt) -> Self {
        let (before, after) = match excerpt.json_root() {
            None => ("\n[", "]"),
            // The data of a command that did its work gets nothing added, and a scalar has no place for anything.
            Some(_) if !excerpt.is_incomplete && excerpt.ending.as_ref().is_none_or(Ending::is_success) => ("", ""),
            Some(b'{') => (",\"[", "]\":null"),
            Some(b'[') => (",\"[", "]\""),
            Some(_) => ("", ""),
        };
        let notices = ending_words(excerpt).into_iter().filter(|_| !before.is_empty());
        Self {
            ending: notices.map(|words| [before, &words, after].concat()).collect(),
            is_json: excerpt.json_root().is_some(),
        }
    }
}

impl Frame for Bare {
    fn before(&self, _: Write) {}

    fn after(&self, write: Write) {
        write(&self.ending);
    }

    fn close(&self, task: &mut Vec<u16>) {
        let last_before = |end: usize| task[..end].iter().rposition(|&unit| unit > u16::from(b' '));
        let at = if self.is_json { last_before(task.len()).unwrap_or(0) } else { task.len() };
        // The first character only parts it from what is before it.
        let is_first = match self.is_json {
            true => last_before(at).is_some_and(|last| b"[{".map(u16::from).contains(&task[last])),
            false => task.last().is_none_or(|&last| last == u16::from(b'\n')),
        };
        let closer = task.split_off(at);
        push_ascii(task, self.ending.get(usize::from(is_first)..).unwrap_or_default());
        task.extend(closer);
    }

    fn no_output(&self) -> String {
        String::new()
    }

    fn tag(&self, _: bool) -> [&str; 2] {
        ["[", "]"]
    }

    fn add_summary(&self, summary: &str, task: &mut Vec<u16>) {
        // In JSON it is a last member or item of the root.
        let closer = task.pop_if(|last| self.is_json && b"]}".map(u16::from).contains(last));
        push(task, if closer.is_some() { "," } else { "\n" });
        push(task, summary);
        task.extend(closer);
    }

    fn summary_at(&self) -> SummaryAt {
        SummaryAt::Gap
    }

    fn summary(&self, excerpt: &Excerpt, path: Option<&str>, share: usize, kept: usize) -> Option<String> {
        let omitted = |part| format!("{part} omitted: {kept} of {} bytes are shown", total_bytes(excerpt, share));
        let what = match excerpt.keep() {
            _ if excerpt.is_strict_json() => return None,
            _ if self.is_json => {
                let words = serde_json::to_string(&format!("[the whole output is in {}]", path?)).expect("a string");
                return Some(if excerpt.json_root() == Some(b'{') { words + ":null" } else { words });
            }
            Keep::Tail => Some(omitted("start")),
            Keep::Head => Some(omitted("end")),
            Keep::Ends => Some(omitted("middle")),
            // Each gap has said what it stands for.
            Keep::Relevant | Keep::Json | Keep::Auto => excerpt.has_lost_prefixes().then(|| PREFIXES_REMOVED.into()),
        };
        let parts = Vec::from_iter(what.into_iter().chain(path.map(|path| format!("the whole output is in {path}"))));
        (!parts.is_empty()).then(|| format!("[{}]", parts.join("; ")))
    }
}
