//! Opens a line of JSON that holds a line of text.

use super::{Prefix, Unwrapped, stamp};
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use std::borrow::Cow;

/// A longer line is data, and not worth parsing.
const MAX_BYTES: usize = 16 * 1024;

/// If the other strings of the object have more bytes than this, they are data and not the name of a source.
const MAX_NAMES: usize = 200;

/// The usual keys of the member that holds the line.
const TEXT_KEYS: [&str; 5] = ["log", "message", "msg", "line", "text"];

/// The text in `line`. It is the member that is one line with its break, or else has one of the usual names.
pub fn open(line: &str) -> Option<Unwrapped<'static>> {
    if !line.starts_with("{\"") || line.len() > MAX_BYTES {
        return None;
    }
    let Strings { mut members, has_others } = serde_json::from_slice(line.as_bytes()).ok()?;
    let with_break = members.iter().position(|(_, text)| text.find('\n').is_some_and(|at| at + 1 == text.len()));
    let named = || members.iter().position(|(key, _)| TEXT_KEYS.iter().any(|name| key.eq_ignore_ascii_case(name)));
    let (_, text) = members.remove(with_break.or_else(named)?);
    let body = text.strip_suffix('\n').unwrap_or(&text).replace('\0', "␀").replace('\n', " ");

    let is_time = |text: &str| stamp::len(text) == Some(text.len());
    let names = Vec::from_iter(members.iter().map(|(_, text)| &text[..]).filter(|text| !is_time(text))).join(" ");
    // A structured log has its level and its facts in further members.
    let has_fields = with_break.is_none() || has_others || names.len() > MAX_NAMES || names.contains(char::is_control);
    let source = if has_fields { String::new() } else { names };
    Some(Unwrapped { source: source.into(), body: body.into(), has_fields, prefix: Prefix::default() })
}

/// The members of an object that are strings, in order, and whether it has others.
#[derive(Default)]
struct Strings<'a> {
    members: Vec<(Cow<'a, str>, Cow<'a, str>)>,
    has_others: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum MaybeText<'a> {
    #[serde(borrow)]
    Text(Cow<'a, str>),
    Other(IgnoredAny),
}

impl<'de> Deserialize<'de> for Strings<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Strings<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<Map: MapAccess<'de>>(mut self, mut map: Map) -> Result<Self, Map::Error> {
        while let Some(member) = map.next_entry()? {
            if let (MaybeText::Text(key), MaybeText::Text(text)) = member {
                self.members.push((key, text));
            } else {
                self.has_others = true;
            }
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_text_is_found_by_its_line_break_or_its_name() {
        let opened =
            |line| super::open(line).map(|line| (line.source.into_owned(), line.body.into_owned(), line.has_fields));
        let event = r#"{"at":"2026-01-02T03:04:05Z","unit":"kiln","out":"\tat \"fire\"\n"}"#;
        assert_eq!(opened(event), Some(("kiln".into(), "\tat \"fire\"".into(), false)));
        assert_eq!(opened(r#"{"level":"info","msg":"lit"}"#), Some((String::new(), "lit".into(), true)));
        assert_eq!([r#"{"id":"a"}"#, r#"{"msg":"torn"#].map(opened), [None, None]);
    }
}
