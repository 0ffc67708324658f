//! The guarantees of `Capture`, of its saved form and of cleaning.

use super::{Case, decoded, utf16};
use chain_handoff::{
    Capture, CaptureOptions, Code, ComposeOptions, Content, Excerpt, Input, Keep, Output, Problem, Report, Side,
    compose,
};

/// The task with its nonce and its file's name blanked, the report, the content of that file, and the warnings.
fn comparable(output: Output, options: &ComposeOptions) -> Result<(String, Report, Vec<u8>, Vec<Problem>), Code> {
    let input = Input { name: "a", output, is_earlier: false };
    let mut composed = compose(&Vec::new(), vec![input], options).map_err(|error| error.code)?;
    let mut task = String::from_utf16(&composed.task).expect("a well-formed task");
    assert!(!task.contains('\0'));
    let (mut report, mut file) = (composed.inputs.remove(0), Vec::new());
    if let Some(path) = report.path.take() {
        (task, file) = (task.replace(&path, ""), std::fs::read(&path).expect("the file that the task names"));
    }
    if !options.quarantine {
        let nonce = &task[task.len() - 35..task.len() - 3];
        task = task.replace(nonce, "").replace(&format!("[{}] ", &nonce[..8]), "[] ");
    }
    Ok((task, report, file, composed.warnings))
}

/// Checks that a capture of `chunks` composes as `whole` does, that reading it changes nothing, and that so does its
/// saved form.
pub fn check_capture<'a>(whole: Content, chunks: impl Iterator<Item = Content<'a>>, case: &Case) {
    let (options, _folder) = case.prepare();
    let mut capture = Capture::new(&options.each).expect("a capture");
    for (index, chunk) in chunks.enumerate() {
        capture.write(chunk).expect("an open capture");
        if index.is_power_of_two() {
            let tail = String::from_utf16(&capture.peek(Side::Tail, 100).expect("memory")).expect("well-formed text");
            assert!(tail.len() <= 100);
        }
    }
    let excerpt = capture.end(false).expect("an open capture");
    let restored = Excerpt::load(&excerpt.save(usize::MAX).expect("memory"), "a").expect("its own saved form");
    let expected = comparable(Output::Whole(whole), &options);
    let composed = |excerpt: &Excerpt, options| comparable(Output::Captured(excerpt.clone().into()), options);
    assert_eq!(composed(&excerpt, &options), expected);
    assert_eq!(composed(&restored, &options), expected);

    // At a lower limit the two are still the same. If all of the output was kept, so is the output itself.
    let limit = options.each.max_input_bytes.unwrap_or(32_768);
    let was_whole = expected.is_ok_and(|(_, report, ..)| !report.truncated && report.total_bytes <= limit as u64);
    let (mut lower, _folder) = case.prepare();
    lower.each.spill_dir.clone_from(&options.each.spill_dir);
    lower.each.max_input_bytes = Some((limit / 3).clamp(256, 1500));
    let text_of = |output| comparable(output, &lower).map(|(task, ..)| task);
    let at_lower = text_of(Output::Captured(excerpt.into()));
    assert_eq!(text_of(Output::Captured(restored.into())), at_lower);
    if was_whole && options.each.keep.is_some_and(Keep::chooses) {
        assert_eq!(text_of(Output::Whole(whole)), at_lower);
    }
}

/// Checks that `json` is refused with a code, or else composes to a sound task.
#[allow(dead_code, reason = "only a fuzz target uses it")]
pub fn check_saved(json: &[u8], options: &ComposeOptions) {
    match Excerpt::load(json, "a") {
        // Composing would look for the file, or write it.
        Ok(excerpt) if excerpt.path().is_some() => {}
        Ok(excerpt) => {
            let input = Input { name: "a", output: Output::Captured(excerpt.into()), is_earlier: false };
            let Ok(composed) = compose(&Vec::new(), vec![input], options) else { return };
            let task = String::from_utf16(&composed.task).expect("a well-formed task");
            assert!(!task.contains('\0') && task.len() <= options.max_bytes.unwrap_or(usize::MAX));
        }
        Err(error) => assert!(matches!(error.code, Code::Checkpoint | Code::State)),
    }
}

/// Checks that cleaning leaves no control, changes no plain text, and has nothing to do the second time.
pub fn check_clean(bytes: &Vec<u8>) {
    let clean = |content: Content| {
        let options = CaptureOptions { max_input_bytes: Some(1 << 28), clean: Some(true), ..Default::default() };
        let mut capture = Capture::new(&options).expect("a capture");
        capture.write(content).expect("an open capture");
        // Ending the last line makes a torn last character count.
        capture.write(Content::Text(&utf16("\n"))).expect("an open capture");
        String::from_utf16(&capture.peek(Side::Head, usize::MAX).expect("memory")).expect("well-formed text")
    };
    let is_plain = |text: &str| !text.contains(|point: char| point.is_control() && !"\n\t".contains(point));
    let cleaned = clean(Content::Bytes(bytes));
    assert!(is_plain(&cleaned));
    assert_eq!(clean(Content::Text(&utf16(&cleaned))), cleaned + "\n");
    if is_plain(&decoded(bytes)) {
        assert_eq!(clean(Content::Bytes(bytes)), decoded(bytes) + "\n");
    }

    // With no escape, backspace or return inside a line, nothing is left for the default of "auto" to clean.
    let text = decoded(bytes).replace(['\x1B', '\x08', '\r', '\u{FEFF}'], "\x0C").replace("\x0C\n", "\r\n");
    let options = CaptureOptions { max_input_bytes: Some(1 << 28), keep: Some(Keep::Auto), ..Default::default() };
    let mut capture = Capture::new(&options).expect("a capture");
    capture.write(Content::Text(&utf16(&text))).expect("an open capture");
    assert_eq!(capture.peek(Side::Head, usize::MAX).expect("memory"), utf16(&text));
}
