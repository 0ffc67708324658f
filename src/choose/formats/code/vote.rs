//! Many lines of a program show nothing by themselves. So a line counts as code if one that does is a little above it.

use super::line::{is_comment, looks_like_code};
use crate::choose::formats::log::is_of_run;
use crate::choose::formats::markdown::{has_many_words, is_prose};
use crate::choose::formats::sample::{Sample, Sampled};
use crate::choose::wrapper::has_stamp;

/// So many lines still count as code after one that looks like it. A line of prose counts as four.
const REACH: usize = 12;

pub fn vote(sample: &Sample, to_beat: f32) -> f32 {
    let mut reach = 0usize;
    let mut sure_lines = 0;
    let vote = sample.vote(0.76, to_beat, |line| {
        let text = line.plain.trim_ascii_start();
        let is_indented = text.len() < line.plain.len();
        if is_wrapped(line) || is_of_run(&line.reading) {
            reach = 0;
        } else if looks_like_code(text, is_indented) && (is_comment(text) || !has_many_words(text)) {
            reach = REACH;
            sure_lines += 1;
        } else if !is_indented && !text.starts_with('#') {
            // An indented line is likely to be inside whatever the code has opened.
            reach = reach.saturating_sub(if is_prose(line) { 4 } else { 1 });
        }
        reach > 0
    });
    if sure_lines * REACH < sample.lines.len() { 0.0 } else { vote }
}

/// Whether a logger has put something before `line`. A key or the sign of a comment may be taken for that too.
fn is_wrapped(line: &Sampled) -> bool {
    let wrapper = line.wrapper();
    let is_key = wrapper.ends_with(':') && !wrapper.contains(['/', ' ']);
    has_stamp(line.plain) || !(wrapper.is_empty() || is_key || is_comment(wrapper))
}
