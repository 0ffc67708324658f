//! Ranks the lines that are held, from their scores and from what is known only afterwards: how near each is to the
//! end, and whether others looked like it.

use super::pool::Held;
use super::score::{MATCH, ROUTINE, Role, Score, Scorer, Verdict};

/// The last lines that rank above all others: at most so many that are not blank, and so many bytes but for the last.
const LAST_LINES: usize = 3;
const LAST_BYTES: u64 = 240;

/// The value of being at the very end, and the distance in bytes at which that has halved.
const END: f32 = 0.5;
const END_HALF: f32 = 4500.0;

/// The part of that which a routine line gets, if there is a failure to find.
const ROUTINE_AT_END: f32 = 0.5;

/// The value of a line that is like no other, among lines that are all alike.
const ODD: f32 = 0.15;

/// The same where there is no failure, so that it may be all that there is to see. Up to so many can come together.
const ODD_ALONE: f32 = 0.9;
const FEW_ODD: f32 = 16.0;
const ODD_LINES: usize = 3;

/// Where there is no failure, a heading counts so many times more.
const HEADING_ALONE: f32 = 3.0;

/// Where there is no failure, a signal in a line no longer than this counts so many times more.
const TERSE_BYTES: u64 = 120;
const TERSE: f32 = 5.0;

/// The value of a line that stands for many copies of itself.
const FOLDED: f32 = 0.15;

/// A line of more bytes than this is taken for data, unless it reports a failure.
const DATA_BYTES: u64 = 4096;

/// The value of a trace that runs to the end of the output, and how many other lines in a row may interrupt it.
const LAST_TRACE: f32 = 0.65;
const MAX_INTERRUPTION: usize = 8;

/// What a line's value is multiplied by: if it reports a new failure, and by how its command ended.
const NEWS: f32 = 1.5;
const NEWS_HALF: f32 = 60.0;
const FAILED_LATER: f32 = 0.7;
const NOT_KNOWN_TO_FAIL: f32 = 0.35;
const SUCCEEDED: f32 = 0.3;

/// A line far from the end keeps this part of its value. Half of the rest is gone at this distance in bytes.
const EARLY: f32 = 0.8;
const EARLY_HALF: f32 = 8000.0;

/// The part of the value of its best line that a command or a step gets.
const FOR_COMMAND: f32 = 0.4;

/// Values in a form that sorts as they do, and can be stored. Neighbours differ by less than half a percent.
fn rank_of(value: f32) -> u16 {
    (value.to_bits() >> 15) as u16
}

/// Sets the rank of each of `lines`, the last of which ends the `total_bytes` that have come so far.
pub fn rank(lines: &mut [Held], scorer: &Scorer, total_bytes: u64) {
    let mut routine_below = 0usize;
    let trace_start = last_trace_start(lines);
    let (mut last_lines, mut section, mut best_in_section) = (0, None, 0.0f32);
    for (index, line) in lines.iter_mut().enumerate().rev() {
        let mut value = value_of(line, scorer, total_bytes, index >= trace_start, routine_below > 0);
        let is_routine = line.score.is_routine || scorer.tally.count(line.score.shape) > ROUTINE;
        routine_below =
            if is_routine && line.score.role != Role::Blank { ODD_LINES } else { routine_below.saturating_sub(1) };

        // A heading comes before its body, and a command goes with its output.
        if section.replace(line.score.section) != Some(line.score.section) {
            best_in_section = 0.0;
        }
        best_in_section = best_in_section.max(value.min(NEWS));
        value = match line.score.role {
            Role::Heading => value.max(1.01 * best_in_section),
            Role::Prompt | Role::Step => value.max(FOR_COMMAND * best_in_section),
            _ => value,
        };

        if last_lines == 0 || (last_lines < LAST_LINES && total_bytes - line.start <= LAST_BYTES) {
            value = MATCH * (2 + LAST_LINES - last_lines) as f32;
            last_lines += usize::from(line.score.role != Role::Blank);
        }
        line.rank = rank_of(value);
    }
}

fn value_of(line: &Held, scorer: &Scorer, total_bytes: u64, is_in_last_trace: bool, is_above_routine: bool) -> f32 {
    let Score { value, role, news, is_signalled, is_routine, verdict, oddness, shape, .. } = line.score;
    if value > MATCH / 100.0 {
        return value;
    }
    let from_end = (total_bytes - line.end) as f32;
    let mut value = if is_in_last_trace { value.max(LAST_TRACE) } else { value };
    value *= if news > 0 { 1.0 + (NEWS - 1.0) * NEWS_HALF / (NEWS_HALF + f32::from(news)) } else { 1.0 };
    if role == Role::Heading {
        value *= if scorer.has_failure { 1.0 } else { HEADING_ALONE };
    } else {
        // With no failure, the output may be an answer in prose. There, a word such as "cannot" says little.
        let commonness = if scorer.has_failure { 1.0 } else { scorer.signalled.max(8.0) / 8.0 };
        value *= if is_signalled && !scorer.has_failure && line.bytes <= TERSE_BYTES { TERSE } else { 1.0 };
        value *= (EARLY + (1.0 - EARLY) * EARLY_HALF / (EARLY_HALF + from_end)) / (commonness * commonness);
    }
    let alike = scorer.tally.count(shape);
    let odd = if is_above_routine && !scorer.has_failure {
        ODD_ALONE
    } else if is_above_routine {
        2.0 * ODD
    } else {
        ODD
    };
    value = value.max(if alike <= 2 { odd * oddness * oddness * FEW_ODD / scorer.odd_lines.max(FEW_ODD) } else { 0.0 });
    value = value.max(if line.repeats > ROUTINE.into() && role != Role::Blank { FOLDED } else { 0.0 });

    // The start matters as the end does only where there is no failure.
    let near = |distance: f32| END * END_HALF / (END_HALF + distance);
    let start_weight = if scorer.has_failure { 0.02 } else { 1.0 };
    let end_weight = if scorer.has_failure && is_routine { ROUTINE_AT_END } else { 1.0 };
    value = value.max(end_weight * near(from_end)).max(start_weight * near(3.0 * line.start as f32 + 100.0));
    value *= match verdict {
        Verdict::Unknown if scorer.has_bad_exit() => NOT_KNOWN_TO_FAIL,
        Verdict::Succeeded if scorer.has_failure => SUCCEEDED,
        Verdict::FailedLater => FAILED_LATER,
        _ => 1.0,
    };
    if line.bytes > DATA_BYTES && role != Role::Failure { value / 100.0 } else { value }
}

/// Where the failure starts whose trace runs to the end of `lines`, or their length if there is none.
fn last_trace_start(lines: &[Held]) -> usize {
    let (mut start, mut interruption) = (lines.len(), 0);
    let unbroken = lines.windows(2).enumerate().rev().take_while(|(_, pair)| pair[0].end == pair[1].start);
    for (index, pair) in unbroken {
        match pair[0].score.role {
            Role::Failure => (start, interruption) = (index, 0),
            Role::Detail => interruption = 0,
            Role::Blank => {}
            _ if interruption == MAX_INTERRUPTION => break,
            _ => interruption += 1,
        }
    }
    start
}
