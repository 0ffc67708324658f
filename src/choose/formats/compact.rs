//! What comes off the lines of a log before they are shown: their wrappers, and the returns of CRLF.

use super::Context;
use crate::choose::lines::split::Span;
use crate::choose::render::{Line, Wrapper};
use crate::choose::wrapper::{Rows, Unwrapped, has_stamp, is_message};

/// A longer failure is not held a second time for the sake of its time.
const MAX_TIMED_BYTES: usize = 1024;

/// If the lines that have a prefix are mostly rows of data, has each row shown whole.
pub fn keep_prefixes_of_rows<'a>(spans: &[Span<'a>], lines: &mut [Unwrapped<'a>], rows: &mut Rows) {
    let with_prefix = spans.iter().zip(&*lines).filter(|(span, line)| line.shown().len() < span.text.len());
    let bodies = Vec::from_iter(with_prefix.map(|(_, line)| line.shown()));
    if bodies.is_empty() || !rows.are_in(&bodies) {
        return;
    }
    for (span, line) in spans.iter().zip(lines) {
        // Names are said above their lines, so a prefix that has nothing else can still come off.
        let prefix = &span.text[..span.text.floor_char_boundary(span.text.len() - line.shown().len())];
        let has_time = line.is_decoded() || count_digits(prefix) > count_digits(&line.label());
        if has_time && !is_message(line.shown()) {
            line.show_whole(span.text);
        }
    }
}

fn count_digits(text: &str) -> usize {
    text.bytes().filter(u8::is_ascii_digit).count()
}

/// Takes off `line` as much of its wrapper as is no data, unless what is left may not be shown.
pub fn take_off_wrapper(line: &mut Line, span: &Span, unwrapped: &Unwrapped, above: Option<&Line>, context: &Context) {
    let shown = unwrapped.shown();
    let is_decoded = unwrapped.is_decoded();
    let wrapper_bytes = span.text.len() - shown.len();
    let is_torn = span.huge.is_some() && (is_decoded || wrapper_bytes > line.text.len());
    if wrapper_bytes == 0 || unwrapped.has_fields || is_torn || (is_decoded && !context.may_show(shown)) {
        return;
    }
    let label = unwrapped.label();
    let label_above = above.and_then(|above| above.at.wrapper.as_ref()).map(|wrapper| &wrapper.source);
    let source = match label_above {
        Some(known) if **known == *label => known.clone(),
        // Names that are joined could make a secret or a token that no stage has seen.
        _ if span.text.contains(&*label) || context.may_show(&label) => label.into_owned().into(),
        _ => return,
    };
    line.text = if is_decoded { shown.to_string().into() } else { line.text.part(wrapper_bytes..line.text.len()) };
    line.at.wrapper = Some(Wrapper { bytes: wrapper_bytes as u64, source, whole_line: None }.into());
}

/// Holds all of a failure's `line` too, if a time has come off it. It is shown so if room is left over.
pub fn keep_time(line: &mut Line, span: &Span) {
    let Some(wrapper) = line.at.wrapper.as_mut().filter(|_| span.huge.is_none()) else { return };
    let whole_line = if line.at.lost_return { &span.text[..span.text.len() - 1] } else { span.text };
    // The fields of an envelope may be on either side of its text.
    let has_time = match whole_line.strip_suffix(&*line.text) {
        Some(prefix) => prefix.split([' ', '\t']).any(has_stamp) || has_stamp(prefix),
        None => whole_line.split('"').any(has_stamp),
    };
    if has_time && whole_line.len() <= MAX_TIMED_BYTES {
        wrapper.whole_line = Some(whole_line.into());
    }
}

/// Whether most of these lines end in CRLF. Where only some do, as in a diff of line ends, that may be the point.
pub fn has_crlf(spans: &[Span]) -> bool {
    3 * spans.iter().filter(|span| span.text.ends_with('\r')).count() > 2 * spans.len()
}

pub fn drop_return(line: &mut Line) {
    if line.clip.is_none() && line.text.ends_with('\r') {
        line.text = line.text.part(0..line.text.len() - 1);
        line.at.lost_return = true;
    }
}
