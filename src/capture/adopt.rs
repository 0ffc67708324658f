//! Gives the excerpt of a capture the settings of a later call, if it has kept what those need.

use super::file::run_stages;
use crate::error::{Code, Error, Result};
use crate::excerpt::Excerpt;
use crate::options::{CaptureOptions, Keep, Settings};
use crate::text::Content;

/// The excerpt of the input called `name`, with the settings that `options` ask for.
pub fn adopt(mut excerpt: Box<Excerpt>, name: &str, options: &CaptureOptions) -> Result<Box<Excerpt>> {
    // A capture that kept only an end, or was told to, has no use for a focus. The call may have other inputs that do.
    let can_choose = excerpt.keep().chooses() || (excerpt.settings.has_default_keep && excerpt.is_within_limit);
    if let (None, Some(focus), false) = (options.keep, &options.focus, can_choose) {
        let mut excerpt = adopt(excerpt, name, &CaptureOptions { focus: None, ..options.clone() })?;
        excerpt.misses_focus = focus.is_given();
        return Ok(excerpt);
    }
    let mut asked = excerpt.settings.with(options)?;
    check_redaction(&excerpt, &asked, name)?;
    if let Some((text, option)) = excerpt.settings.other_text(&asked) {
        return Err(not_kept(name, text, option));
    }
    if excerpt.is_within_limit && !needs_stored_ranks(&excerpt, &asked) {
        recover_raw_lines(&mut excerpt)?;
        excerpt.forget_ranks(asked)?;
        return Ok(excerpt);
    }

    // A default does not ask for other lines than the capture has chosen.
    if options.compact.is_none() && asked.keep.is_like(excerpt.keep()) {
        asked.compaction = excerpt.settings.compaction;
    }
    if !excerpt.is_within_limit {
        check_long(&excerpt.settings, &asked, name)?;
    }
    excerpt.misses_focus = asked.focus.is_given() && asked.focus.is_same(&excerpt.settings.focus) == Some(false);
    excerpt.settings = asked;
    Ok(excerpt)
}

/// Whether the stored ranks of a short capture know something that its text does not, and serve what is `asked`.
fn needs_stored_ranks(excerpt: &Excerpt, asked: &Settings) -> bool {
    let has_forgotten_focus = asked.focus.is_given() && asked.focus.text().is_none();
    let has_same_focus = asked.focus.is_same(&excerpt.settings.focus) == Some(true);
    let is_needed = has_forgotten_focus || (excerpt.lacks_raw_lines && has_same_focus);
    is_needed && excerpt.has_stored_ranks() && excerpt.settings.other_ranking(asked).is_none()
}

/// Finds the raw numbers of the lines of an old capture again, if it has kept its raw output for a file.
fn recover_raw_lines(excerpt: &mut Excerpt) -> Result<()> {
    let Some(raw) = excerpt.raw.as_ref().filter(|_| excerpt.lacks_raw_lines) else { return Ok(()) };
    run_stages(Content::Bytes(raw), &excerpt.settings, &mut |passage| {
        excerpt.raw_lines.extend(passage.raw_lines);
        Ok(())
    })?;
    Ok(())
}

/// Fails unless a capture that was over its limit with its `own` settings has what is `asked` for.
fn check_long(own: &Settings, asked: &Settings, name: &str) -> Result<()> {
    if let Some(option) = own.other_ranking(asked) {
        return Err(not_kept(name, "the lines that are asked for", option));
    }
    if asked.max_input_bytes > own.max_input_bytes {
        return Err(not_kept(name, &format!("more than {} bytes", own.max_input_bytes), "maxInputBytes"));
    }
    let has_both_ends = |keep| matches!(keep, Keep::Tail | Keep::Ends);
    let has_that_part = asked.keep.is_like(own.keep) || (has_both_ends(asked.keep) && has_both_ends(own.keep));
    if has_that_part { Ok(()) } else { Err(not_kept(name, "that part of the output", "keep")) }
}

/// Fails if a capture may hold a secret that is `asked` to go. It does not know its own values, so its text is searched.
pub fn check_redaction(excerpt: &Excerpt, asked: &Settings, name: &str) -> Result<()> {
    if asked.redact > excerpt.settings.redact || asked.secrets.are_in(excerpt.texts()) {
        let message = format!("The Capture of \"{name}\" has not redacted all that. Set \"redact\" on the Capture.");
        return Err(Error::new(Code::State, message));
    }
    Ok(())
}

/// The error for the capture of the input called `name`, which would have kept `what` with this `option`.
pub fn not_kept(name: &str, what: &str, option: &str) -> Error {
    Error::new(Code::State, format!("The Capture of \"{name}\" did not keep {what}. Set \"{option}\" on the Capture."))
}
