//! An answer or a document is prose, or has headings. What it quotes between fences does not count against it.

use super::syntax::is_heading;
use crate::choose::formats::log::is_of_run;
use crate::choose::formats::sample::{Sample, Sampled, vote_of};
use crate::choose::formats::{code, json, paths};
use crate::choose::syntax::{fence::is_fence, list_item, place};
use crate::choose::words::scan::Signals;
use crate::choose::words::signals::Signal;
use crate::choose::words::signature::plain_words;
use memchr::memmem;

/// A line is prose if it has so many plain words, or half as many and the end of a sentence.
const PROSE_WORDS: usize = 8;

const SENTENCE_ENDS: [char; 6] = ['.', '!', '?', '。', '！', '？'];

/// One fence with no more than so many bytes outside it, and no more than a title, is only a frame around an output.
const FRAME_BYTES: usize = 512;
const TITLED_FRAME_BYTES: usize = 128;
const TITLE_HEADINGS: usize = 2;

pub fn vote(sample: &Sample, to_beat: f32) -> f32 {
    let own = || sample.lines.iter().filter(|line| !line.is_quoted && !is_fence(line.reading.text));
    let headings = own().filter(|line| is_section(line)).count();
    let own_bytes: usize = own().map(|line| line.plain.len()).sum();
    let frame_bytes = if headings == 0 { FRAME_BYTES } else { TITLED_FRAME_BYTES };
    if sample.fences <= 2 && headings <= TITLE_HEADINGS && own_bytes <= frame_bytes && sample.fences > 0 {
        return 0.0;
    }
    let tables = own().filter(|line| line.reading.signals.has(Signal::TableRule)).count();
    let has_blocks = sample.fences > 2 || tables > 1 || (headings > 0 && sample.fences > 1);
    let has_structure = headings > TITLE_HEADINGS || has_blocks || (headings > 0 && has_later_heading(sample));
    let is_document = |line: &Sampled| {
        let is_item = list_item::marker_len(line.reading.text).is_some()
            && (headings > 0 || plain_words(line.reading.text).nth(2).is_some());
        let is_written = (is_item && line.reading.indent < 4 && !line.plain.starts_with('+') && !is_in_comment(line))
            || is_prose(line)
            || is_section(line);
        is_written || (has_structure && !is_other(line))
    };
    // The lines of a list of titles have as many words as prose has, but no sentence ends in them.
    let has_sentences =
        || vote_of(own(), 1.0, 0.0, |line| line.plain.ends_with(SENTENCE_ENDS) || line.plain.contains(". ")) > 0.1;
    let vote = vote_of(own(), 1.2, to_beat, is_document);
    if vote > 0.0 && (headings > 0 || has_structure || has_sentences()) { vote } else { 0.0 }
}

/// Whether a heading stands anywhere below a title. The sections of a document may be too long for the sample to show.
fn has_later_heading(sample: &Sample) -> bool {
    let mut texts = sample.batches.iter().map(|batch| batch.text.get(FRAME_BYTES..).unwrap_or_default());
    let is_run = sample.lines.iter().any(|line| is_of_run(&line.reading));
    sample.fences == 0 && !is_run && texts.any(|text| memmem::find(text.as_bytes(), b"\n## ").is_some())
}

/// Whether `line` is a heading, or all in bold. A comment in a script has a single sign, or text just above it.
fn is_section(line: &Sampled) -> bool {
    let text = line.reading.text.trim_ascii_end();
    let is_bold = text.len() > 4 && text.starts_with("**") && text.trim_end_matches(':').ends_with("**");
    let is_top = line.offset < 128 && is_heading(&line.reading, line.follows_blank);
    let is_lower = line.reading.signals.has(Signal::Heading) && !text.ends_with('#');
    (is_top || is_lower || (is_bold && line.follows_blank)) && text.contains(char::is_alphanumeric)
}

/// Whether `line` shows that it is of another format.
fn is_other(line: &Sampled) -> bool {
    let text = line.plain.trim_ascii_start();
    let is_html_or_link = text.starts_with(['<', '[', '!']);
    (code::looks_like_code(text, text.len() < line.plain.len()) && !is_html_or_link)
        || is_of_run(&line.reading)
        || json::looks_like_record(text)
        || place::parse(line.plain, "").is_some()
        || paths::is_listed(line.plain)
        || line.plain.starts_with(['+', '@'])
        || (line.plain.starts_with('|') && !line.plain.ends_with('|'))
        || !line.wrapper().is_empty()
}

/// Whether `line` goes on with a comment in the style of C, whose stars are indented by one blank more than its code.
fn is_in_comment(line: &Sampled) -> bool {
    line.reading.indent % 2 == 1 && line.reading.text.starts_with('*')
}

pub fn has_many_words(text: &str) -> bool {
    plain_words(text).nth(PROSE_WORDS - 1).is_some()
}

pub fn is_prose(line: &Sampled) -> bool {
    use Signal::{BadExit, Chatter, Error, FailedTest, Logged, Pass, Warning};
    const OF_LOGS: Signals = Signals::of(&[BadExit, Chatter, Error, FailedTest, Logged, Pass, Warning]);
    let text = line.reading.text.trim_ascii_end();
    let words = match text.chars().next_back() {
        // These scripts put no spaces between their words.
        Some('。' | '！' | '？') => 0,
        Some('.' | '!' | '?' | ':') if !text.ends_with("..") => PROSE_WORDS / 2,
        _ => PROSE_WORDS,
    };
    let has_no_wrapper = line.plain.trim_ascii_start().len() <= line.reading.text.len();
    let starts_with_sign = text.starts_with(['#', '/', '+', ';', '%', '{', '|']) || is_in_comment(line);
    has_no_wrapper
        && !starts_with_sign
        && line.reading.indent < 4
        && !line.reading.signals.has_any(OF_LOGS)
        && plain_words(text).take(words).count() == words
        && place::parse(line.plain, "").is_none()
}
