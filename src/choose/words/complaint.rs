//! Finds the lines in which a tool reports an error of its own, among output of any kind.

use super::scan::{self, FAILURE};
use super::signals::Signal;
use super::signature::plain_words;
use crate::choose::syntax::place;
use crate::text::runs::run;

/// A longer line is no message.
const MAX_BYTES: usize = 1024;

/// Whether `line` has the form `tool: message`, `file:line: error: message` or `ERROR message`, and reports an error.
/// Code and prose have the same words, so this asks for more than the reader of a log does.
pub fn is_complaint(line: &str) -> bool {
    let (speaker, rest) = line.split_at(run(line.as_bytes(), |byte| byte > b' '));
    let Some(message) = rest.strip_prefix(' ').filter(|_| !speaker.is_empty() && line.len() <= MAX_BYTES) else {
        return false;
    };
    let message = message.trim_ascii_end();
    let is_named = speaker.len() > 1 && speaker.ends_with(':') && !speaker.starts_with(['"', '\'', '#', '*', '-', '+']);
    let is_announced = matches!(speaker, "ERROR" | "FATAL" | "[ERROR]" | "Traceback" | "Segmentation");
    if !(is_named || is_announced) || is_value_in_code(message) {
        return false;
    }
    // What a search has found stands behind a place too, and only a compiler's message starts with its level.
    if place::parse(line, "").is_some() {
        return ["error", "fatal"].iter().any(|level| message.starts_with(level))
            && scan::read(message).signals.has(Signal::Error);
    }
    let signals = scan::read(line).signals;
    // The system's own reason follows the name of a file, whatever its words.
    let has_reason = speaker.starts_with(char::is_lowercase)
        && message.rsplit_once(": ").is_some_and(|(_, reason)| is_reason(reason));
    let starts_with_trouble =
        message.split(' ').next().is_some_and(|first| scan::read(first).signals.has(Signal::Trouble));
    signals.has_any(FAILURE) || has_reason || (starts_with_trouble && message.contains(['\'', '‘', '`']))
}

/// Whether `line` has a level or a verdict in capitals, such as `ERROR` or `FAILED`, behind no more than a prefix.
pub fn has_error_level(line: &str) -> bool {
    const LEVELS: [&str; 6] = ["ERROR", "FATAL", "CRITICAL", "PANIC", "FAILED", "FAIL"];
    let bytes = &line.as_bytes()[..line.len().min(MAX_BYTES)];
    memchr::memchr3_iter(b'E', b'F', b'C', bytes).chain(memchr::memchr_iter(b'P', bytes)).any(|at| {
        let Some(message) = LEVELS.iter().find_map(|level| line[at..].strip_prefix(level)) else { return false };
        let prefix = &line[..at];
        let is_word = (prefix.is_empty() || prefix.ends_with([' ', '\t', '[']))
            && (message.is_empty() || message.starts_with([' ', '\t', '\r', ':', ']']));
        // An indented line is a part of some text, and words before the level make it a sentence.
        let is_prefix = !prefix.starts_with([' ', '\t'])
            && (prefix.trim_ascii_end().ends_with(['|', ':', ']']) || plain_words(prefix).next().is_none());
        is_word && is_prefix && !message.trim_ascii_start().starts_with('=')
    })
}

/// Whether `text` is more likely the value of a key, as in `error: null` or `error: fail(),`.
fn is_value_in_code(text: &str) -> bool {
    text.ends_with([';', '{', ',', '(', '[']) || text.starts_with(['"', '{', '[']) || !text.contains(' ')
}

/// Whether `text` starts as the system's words for an error do.
fn is_reason(text: &str) -> bool {
    const STARTS: [&str; 9] = [
        "Is a ",
        "Not a ",
        "Invalid ",
        "Operation not ",
        "Input/output ",
        "Too many ",
        "File ",
        "Connection ",
        "not found",
    ];
    STARTS.iter().any(|start| text.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::is_complaint;

    #[test]
    fn a_tool_complains_and_code_does_not() {
        for line in [
            "cat: glaze.py: No such file or directory",
            "cat: src: Is a directory",
            "sh: 1: kiln: not found",
            "sed: invalid option -- 'q'",
            "fatal: not a git repository",
            "kiln.c:3:1: error: door undeclared",
            "Traceback (most recent call last):",
            "ValueError: too cold",
        ] {
            assert!(is_complaint(line), "{line}");
        }
        for line in [
            "error: null",
            "error: function (cause) {",
            "    error: no gas",
            "except ValueError:",
            "# error: no gas",
            "fix: error in the door",
        ] {
            assert!(!is_complaint(line), "{line}");
        }
    }
}
