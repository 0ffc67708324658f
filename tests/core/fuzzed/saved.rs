//! Fuzzes the reader of saved captures, with JSON that is nearly right and has the right checksum.

use super::case::{Json, Limits, Runs};
use crate::oracle;
use arbitrary::Arbitrary;
use chain_handoff::{Capture, Content};
use serde_json::{Value, json};

#[derive(Arbitrary, Debug)]
pub enum Damage {
    Number(u64),
    Add(i8),
    Text(String),
    Flag(bool),
    Remove,
    Repeat,
    Reverse,
}

/// Each damage, after the path to its place.
type Damages = Vec<(Vec<u8>, Damage)>;

/// Applies `damage` to the value that `path` leads to.
fn apply(value: &mut Value, path: &[u8], damage: &Damage) {
    let children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if let (Some((&step, rest)), count @ 1..) = (path.split_first(), children.len()) {
        return children
            .into_iter()
            .skip(usize::from(step) % count)
            .take(1)
            .for_each(|child| apply(child, rest, damage));
    }
    match (damage, &mut *value) {
        (Damage::Number(number), _) => *value = json!(number),
        (Damage::Add(more), _) => *value = json!(value.as_u64().unwrap_or(0).wrapping_add_signed((*more).into())),
        (Damage::Text(text), _) => *value = json!(text),
        (Damage::Flag(flag), _) => *value = json!(flag),
        (Damage::Remove, Value::Array(items)) => drop(items.pop()),
        (Damage::Repeat, Value::Array(items)) => items.extend(items.first().cloned()),
        (Damage::Reverse, Value::Array(items)) => items.reverse(),
        _ => *value = Value::Null,
    }
}

pub fn check((own, asked, clean, damages, output): (Limits, Limits, bool, Damages, Result<Runs, Json>)) {
    let whole = output.map_or_else(|json| json.text().into_bytes(), |runs| runs.bytes());
    let mut options = asked.case(clean).options;
    oracle::capture::check_saved(&whole, &options);

    let mut capture = Capture::new(&own.case(clean).options.each).expect("a capture");
    capture.write(Content::Bytes(&whole)).expect("an open capture");
    let json = capture.end(false).and_then(|excerpt| excerpt.save(usize::MAX)).expect("an open capture");
    let mut saved: Value = serde_json::from_slice(&json).expect("JSON");
    damages.iter().take(4).for_each(|(path, damage)| apply(&mut saved["output"], path, damage));
    saved["crc32"] = json!(crc32fast::hash(format!("{}{}", saved["version"], saved["output"]).as_bytes()));

    oracle::capture::check_saved(saved.to_string().as_bytes(), &options);
    options.each = Default::default();
    oracle::capture::check_saved(saved.to_string().as_bytes(), &options);
}
