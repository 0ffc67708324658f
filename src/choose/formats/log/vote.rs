//! A text is a log only on evidence. Its reader changes most, so a wrong guess would do most harm here.

use crate::choose::formats::sample::{Exit, Sample, Sampled};
use crate::choose::formats::{code, json};
use crate::choose::lines::split::Batch;
use crate::choose::syntax::place;
use crate::choose::words::complaint::is_complaint;
use crate::choose::words::scan::{self, FAILURE, Reading, Signals};
use crate::choose::words::signals::Signal;
use crate::choose::wrapper::{has_stamp, is_message};

/// A count of failures or a bad exit among so many last lines is the verdict of a run.
const VERDICT_LINES: usize = 6;

/// A run may quote much code, or list many files. It is a log if this part of it is what only a run prints.
const MIN_SHARE: f32 = 0.03;

/// The vote for a text that has a verdict somewhere, and no other evidence.
const VERDICT_ANYWHERE: f32 = 0.68;

pub fn vote(sample: &Sample, to_beat: f32) -> f32 {
    let share = sample.share(is_evidence);
    let has_verdict = sample.lines.iter().rev().take(VERDICT_LINES).any(|line| is_verdict(&line.reading));
    let vote = match () {
        // A stream of lines in envelopes has other events too.
        _ if sample.share(json::is_envelope) > 0.2 => return 1.1,
        _ if has_verdict => 0.97,
        _ if share >= MIN_SHARE => (0.7 + 2.0 * share).min(0.94),
        // Searching all of the text takes time, and what is found there counts for no more than this.
        _ if to_beat > VERDICT_ANYWHERE && !sample.has_binary => return 0.0,
        _ => match sample.batches.iter().flat_map(|batch| failures_in(batch)).map(|failure| is_verdict(&failure)).max()
        {
            Some(true) => VERDICT_ANYWHERE,
            // These are enough only where no other format is likely.
            Some(false) => 0.55,
            None if sample.exit == Exit::Bad => 0.55,
            None => return 0.0,
        },
    };
    // Only this reader and the fallback leave out binary data.
    if sample.has_binary { 1.0 } else { vote }
}

pub fn reports_failure(batch: &Batch) -> bool {
    failures_in(batch).next().is_some()
}

/// The lines of `batch` that report a failure, in a form that code and prose do not have.
fn failures_in(batch: &Batch) -> impl Iterator<Item = Reading<'_>> {
    let at_margin = scan::lines_with(&batch.text, FAILURE).filter(|line| !line.starts_with([' ', '\t', '|', '+', '-']));
    // The name of a type may end a line, as it does in a list of symbols.
    let has_message = |reading: &Reading| !reading.signals.has(Signal::Exception) || reading.text.contains([':', '(']);
    let is_harmless = |reading: &Reading| reading.is_warning || reading.signals.has(Signal::Pass);
    at_margin.map(scan::read).filter(move |reading| is_of_run(reading) && has_message(reading) && !is_harmless(reading))
}

fn is_verdict(reading: &Reading) -> bool {
    reading.signals.has_any(Signals::of(&[Signal::Totals, Signal::BadExit])) && is_of_run(reading)
}

/// Whether `line` is what a run prints, has a level, or is a message behind a time or the name of a job.
fn is_evidence(line: &Sampled) -> bool {
    let reading = &line.reading;
    if json::looks_like_record(line.plain) {
        return false;
    }
    if has_time(line) {
        return is_message(reading.text) || is_of_run(reading);
    }
    // The words of what a search has found are only its content.
    if let Some(place) = place::parse(line.plain, "") {
        return place.is_finding();
    }
    let has_job = !line.unwrapped.source.is_empty()
        && is_job_name(line.wrapper())
        && reading.text.starts_with(char::is_alphabetic);
    // A tool that lists or prints files says so of each that it cannot read, and its output is still no log.
    let is_about_file = || {
        !reading.signals.has_any(Signals::of(&[Signal::Error, Signal::Exception]))
            && reading.text.starts_with(char::is_lowercase)
            && is_complaint(reading.body)
    };
    has_job || has_level(reading) || (is_of_run(reading) && !is_about_file())
}

/// Whether `name` is set off as a runner does that. One word and a colon is more likely the key of a setting.
fn is_job_name(name: &str) -> bool {
    name.ends_with(['|', ']']) || name.strip_suffix(':').is_some_and(|name| name.contains([' ', ':']))
}

/// Whether a logger has put a time before `line`. Times that run backwards, as in a history, are data and stay on it.
fn has_time(line: &Sampled) -> bool {
    let has_lost_prefix = line.unwrapped.shown().trim_ascii_end().len() < line.plain.len();
    let is_before_body = |(at, _): (usize, &str)| at < line.wrapper().len() && has_stamp(&line.plain[at + 1..]);
    let is_behind_name =
        || !line.unwrapped.source.is_empty() && line.plain.match_indices([' ', '\t']).any(is_before_body);
    has_lost_prefix && (has_stamp(line.plain) || is_behind_name())
}

/// Whether the first or the second word of a line is a level of logging, as in `INFO served` or `npm warn old`.
fn has_level(reading: &Reading) -> bool {
    const LEVELS: [&str; 5] = ["INFO", "DEBUG", "WARN", "WARNING", "TRACE"];
    let is_level = |word: &str| {
        let name = word.trim_matches(['[', ']', ':']);
        LEVELS.contains(&name) || matches!(name, "warn" | "info" | "debug") || word == "warning:"
    };
    // A linter lists its findings under their file, each with a line, a column and a level.
    let mut words = reading.text.split_ascii_whitespace();
    let is_position = |word: &str| {
        word.split_once(':')
            .is_some_and(|(line, column)| [line, column].iter().all(|number| number.parse::<u32>().is_ok()))
    };
    if words.next().is_some_and(is_position) {
        return matches!(words.next(), Some("error" | "warning"));
    }
    let is_at_margin = !reading.body.starts_with([' ', '\t', '#', '*', '/']);
    is_at_margin
        && reading.body.split(' ').take(2).any(is_level)
        && !code::looks_like_code(reading.text.trim_ascii_end(), false)
}

/// Whether a line is one that a run prints. Code has the same words, so one that looks like code needs a surer sign.
pub fn is_of_run(reading: &Reading) -> bool {
    use Signal::{BadExit, Error, Exception, FailedTest, Frame, Location, Logged, Pass, Prompt, Totals};
    const OF_TESTS: Signals = Signals::of(&[Pass, FailedTest, Totals]);
    const AT_MARGIN: Signals = Signals::of(&[BadExit, Error, Exception, Logged, Prompt]);
    const OF_PLACES: Signals = Signals::of(&[Frame, Location]);
    let Reading { signals, indent, .. } = *reading;
    let text = reading.text.trim_ascii_end();
    // A plan or a comparison marks what changes.
    if indent > 0 && text.starts_with("~ ") {
        return true;
    }
    let is_comment_or_statement =
        text.starts_with(['#', '*', '"', '\'']) || text.starts_with("//") || text.ends_with([';', '{', ',']);
    if !signals.has_any(OF_TESTS.with(AT_MARGIN).with(OF_PLACES)) || is_comment_or_statement {
        return false;
    }
    let has_code_form = code::looks_like_code(text, indent > 0);
    let is_numbered_item = indent > 0 && text.starts_with(|first: char| first.is_ascii_digit()) && !signals.has(Totals);
    let is_test = signals.has_any(OF_TESTS) && !has_code_form && !is_numbered_item;
    let is_report =
        signals.has_any(AT_MARGIN) && indent == 0 && !(has_code_form && text.starts_with(char::is_lowercase));
    let is_place = signals.has_any(OF_PLACES) && has_line_number(text);
    is_test || is_report || is_place
}

/// Whether `text` has a number after a colon, a bracket or the word "line", as a frame or a finding does.
fn has_line_number(text: &str) -> bool {
    let has_number_after =
        |(at, sign): (usize, &str)| text[at + sign.len()..].starts_with(|next: char| next.is_ascii_digit());
    text.match_indices([':', '(']).chain(text.match_indices("line ")).any(has_number_after)
}
