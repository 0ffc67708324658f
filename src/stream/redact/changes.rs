//! The forms in which tools show an old value and a new one.

use super::Found;
use super::cursor::{Cursor, SAMPLE};
use super::look::Look;

/// An arrow to a new value is looked for after an old one of up to so many bytes.
const MAX_OLD_VALUE_BYTES: usize = 256;

/// The new value in `old -> new`.
pub fn value_after_arrow(old: Cursor) -> Option<Cursor> {
    let mut next = old;
    next.text = &next.text[..next.text.len().min(next.at + MAX_OLD_VALUE_BYTES)];
    match next.take_quote() {
        Some(quote) => next = next.after(next.quoted(quote)?.len() + quote.len()),
        // A remark may stand for the old value.
        None if next.take("(") => {
            next = next.after({ next }.take_while(|byte| byte != b')' && byte != b'\n').len() + 1)
        }
        // The arrow after the last parameter of a function leads to its type or its body.
        None if next.word(b"").ends_with(b")") => return None,
        None => next = next.after(next.word(b"").len()),
    }
    next.at = next.at.min(next.text.len());
    next.skip_colours();
    let has_blank = next.skip_blanks() > 0;
    next.skip_colours();
    let has_arrow = has_blank && ["->", "=>", "→", r"-\u003e"].iter().any(|arrow| next.take(arrow));
    next.skip_colours();
    next.skip_blanks();
    next.skip_colours();
    has_arrow.then_some(Cursor { text: old.text, ..next })
}

/// Adds both sides of `[-old-]{+new+}`, as a diff of words shows them, if they have the `least` look.
/// Returns `None` if that is not the form.
pub fn add_changed_words(value: Cursor, least: Look, found: &mut Found) -> Option<()> {
    let mut side = value;
    for (opener, closer) in [("[-", "-]"), ("{+", "+}")] {
        if side.take(opener) {
            let word = side.word(b"]}");
            let word = word.strip_suffix(&closer.as_bytes()[..1])?;
            if Look::of(&word[..word.len().min(SAMPLE)]) >= least {
                found.add(side, word);
            }
            side = side.after(word.len());
            side.take(closer);
        }
    }
    (side.at > value.at).then_some(())
}
