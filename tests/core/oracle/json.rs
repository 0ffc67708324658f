//! The guarantees of `Keep::Json`: what crosses is JSON, in which every value is at its own path or is counted.

use super::decoded;
use chain_handoff::{CaptureOptions, ComposeOptions, Content, Input, Keep, Output, compose};
use serde_json::Value;

/// Whether `text` is one JSON value. Where serde_json is stricter than the grammar, it is not known.
fn is_json(text: &str) -> Option<bool> {
    let follows_grammar = serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    let is_within_limits = serde_json::from_str::<Value>(text).is_ok();
    (follows_grammar == is_within_limits).then_some(follows_grammar)
}

/// Checks that `bytes` get the warning if they are not JSON, and no warning about their syntax if they are.
pub fn check_warning(bytes: &Vec<u8>) {
    let each = CaptureOptions { keep: Some(Keep::Json), ..Default::default() };
    let input = Input { name: "a", output: Output::Whole(Content::Bytes(bytes)), is_earlier: false };
    let composed = compose(&Vec::new(), vec![input], &ComposeOptions { each, ..Default::default() }).expect("a task");
    let warning = composed.warnings.iter().find(|warning| warning.code == "WARN_HANDOFF_NOT_JSON");
    let text = decoded(bytes);
    match is_json(text.trim_start_matches('\u{FEFF}')) {
        Some(true) => assert!(warning.is_none_or(|warning| warning.message.contains("over 4096 bytes"))),
        Some(false) => assert!(warning.is_some()),
        None => {}
    }
}

/// Checks what is `shown` of the JSON `text`. Our own strings start with `tag`.
pub fn check_json(text: &str, shown: &str, tag: &str) {
    let Ok(whole) = serde_json::from_str(text) else { return };
    let kept = serde_json::from_str(shown).expect("JSON");
    assert!(shown.len() <= text.len() || shown.contains(tag));
    // Of two members with one key, a parser keeps only the last, so paths say nothing.
    let colons = |json: &str| json.matches(':').count();
    if colons(&Value::to_string(&whole)) == colons(text) {
        check_value(&kept, &whole, tag);
    }
}

/// How many items or members a string of ours stands for.
fn omitted(text: &str, tag: &str) -> Option<usize> {
    let (_, range) = text.strip_prefix(tag)?.strip_suffix(" omitted")?.split_once(' ')?;
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    Some(last.parse::<usize>().ok()? + 1 - first.parse::<usize>().ok()?)
}

fn check_value(kept: &Value, whole: &Value, tag: &str) {
    match (kept, whole) {
        (Value::Array(kept), Value::Array(whole)) => {
            let mut next = 0;
            for item in kept {
                next += item.as_str().and_then(|text| omitted(text, tag)).unwrap_or_else(|| {
                    check_value(item, &whole[next], tag);
                    1
                });
            }
            assert_eq!(next, whole.len());
        }
        (Value::Object(kept), Value::Object(whole)) => {
            let counts = kept.iter().map(|(key, value)| {
                omitted(key, tag).unwrap_or_else(|| {
                    check_value(value, &whole[key], tag);
                    1
                })
            });
            assert_eq!(counts.sum::<usize>(), whole.len());
        }
        (Value::String(kept), Value::String(whole)) if kept.contains(tag) => {
            let (head, _) = kept.split_once(&format!("...{tag}")).expect("a clip");
            let (_, tail) = kept.rsplit_once(" bytes omitted...").expect("a clip");
            assert!(whole.starts_with(head) && whole.ends_with(tail));
        }
        _ => assert!(kept == whole || *kept == format!("{tag}value omitted"), "{kept} is not {whole}"),
    }
}
