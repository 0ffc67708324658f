//! Tells by its form whether a line was redrawn, as a progress bar is. Returns also end the lines of some files and the
//! segments of some messages. Drawing those over each other would lose them, so in doubt a line is not redrawn.

use super::sequence::{moves_or_erases, sequence_len};

const MAX_FRAMES: usize = 8;

/// Whether the returns in `line` redraw it. If it is not `from_start`, it is a later part of a long line.
pub fn returns_redraw(line: &str, from_start: bool) -> bool {
    // A bar can have thousands of frames, and its first few show what it is.
    let Some(last_return) = memchr::memchr_iter(b'\r', line.as_bytes()).take(MAX_FRAMES).last() else { return false };
    let end = memchr::memchr(b'\r', &line.as_bytes()[last_return + 1..]).map_or(line.len(), |at| last_return + 1 + at);
    let Visible { text, erases_at_return } = Visible::of(&line[..end]);
    let returns_first = from_start && text.starts_with('\r');
    let frames = Vec::from_iter(text.split('\r').filter(|frame| !frame.is_empty()));
    let changes = frames.len().saturating_sub(1);
    let redraws = frames.windows(2).filter(|pair| replaces(pair[0], pair[1], returns_first)).count();
    erases_at_return || (redraws > 0 && 3 * redraws >= 2 * changes)
}

/// Whether the backspaces in `line` redraw it: there are several, or one makes a letter bold or underlined.
pub fn backspaces_redraw(line: &str) -> bool {
    let Some((before, after)) = line.split_once('\x08') else { return false };
    let is_bold = before.chars().next_back().is_some_and(|letter| after.starts_with(letter));
    let is_underlined = before.ends_with('_') && after.starts_with(char::is_alphanumeric);
    is_bold || is_underlined || after.contains('\x08')
}

/// A line without its sequences.
struct Visible {
    text: String,
    /// Whether a sequence that moves or erases stood next to a return.
    erases_at_return: bool,
}

impl Visible {
    fn of(mut line: &str) -> Self {
        let mut visible = Self { text: String::new(), erases_at_return: false };
        while let Some(at) = memchr::memchr(b'\x1B', line.as_bytes()) {
            visible.text.push_str(&line[..at]);
            let len = sequence_len(&line[at..], true).unwrap_or(1);
            let (sequence, after) = line[at..].split_at(len);
            let is_at_return = visible.text.ends_with('\r') || after.starts_with('\r');
            visible.erases_at_return |= is_at_return && moves_or_erases(sequence);
            line = after;
        }
        visible.text.push_str(line);
        visible
    }
}

/// Whether the frame `next` is a later state of `frame`. A line that `returns_first` has nothing that the return could
/// end, so there it is enough that the two start alike.
fn replaces(frame: &str, next: &str, returns_first: bool) -> bool {
    if is_wipe(frame) || (is_wipe(next) && next.len() >= frame.chars().count()) || spins(frame, next) {
        return true;
    }
    if is_row(frame) || label(frame) != label(next) {
        return false;
    }
    match (share_done(frame), share_done(next)) {
        (Some(done), Some(done_next)) => done <= done_next || done >= 1.0,
        (Some(_), None) | (None, Some(_)) => true,
        (None, None) => returns_first || has_gauge(frame),
    }
}

/// A program that cannot erase writes blanks over its last frame.
fn is_wipe(frame: &str) -> bool {
    frame.len() >= 8 && frame.bytes().all(|byte| byte == b' ')
}

/// Whether two frames differ only in the sign of a spinner.
fn spins(frame: &str, next: &str) -> bool {
    const SIGNS: [char; 4] = ['|', '/', '-', '\\'];
    frame != next && frame.len() == next.len() && frame.trim_matches(SIGNS) == next.trim_matches(SIGNS)
}

/// Whether `frame` has separated fields.
fn is_row(frame: &str) -> bool {
    frame.contains('\t') || (frame.contains([',', ';']) && !frame.contains(' '))
}

/// The first word of `frame`, unless a number comes before it.
fn label(frame: &str) -> &str {
    let before_numbers = frame.split(|character: char| character.is_ascii_digit()).next().unwrap_or_default();
    before_numbers.split(|character: char| !character.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or_default()
}

/// How much of the work `frame` says is done, as `40%`, `2/5` and `2 of 5` do.
fn share_done(frame: &str) -> Option<f32> {
    let frame = frame.replace(" of ", "/");
    let mut numbers = frame.split(|character: char| !character.is_ascii_digit() && !"./%".contains(character));
    numbers.find_map(|number| {
        let (done, all) = number.strip_suffix('%').map(|done| (done, "100")).or(number.split_once('/'))?;
        Some(done.parse::<f32>().ok()? / all.parse::<f32>().ok()?).filter(|&share| share <= 1.0)
    })
}

/// Whether `frame` has a bar, a spinner or a rate, or ends in a size, an ellipsis or blanks that cover a longer frame.
fn has_gauge(frame: &str) -> bool {
    let is_bar_or_spinner = |character| matches!(character, '▀'..='◿' | '⠁'..='⣿' | '━');
    frame.contains(is_bar_or_spinner)
        || ["[=", "[#", "B/s", "it/s"].iter().any(|sign| frame.contains(sign))
        || ["kB", "KB", "MB", "iB", "...", "…", "  "].iter().any(|end| frame.ends_with(end))
}
