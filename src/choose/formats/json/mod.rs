//! Reads a text that is one JSON value. Each value in it is a candidate, under its parent.

mod parse;

mod score;

mod notice;

mod inner;

mod gather;

mod records;

use super::{Context, Format, Reader};
use crate::choose::render::{Candidates, JsonText, Ranked};
use crate::error::Result;
use crate::options::Keep;
use crate::stream::doubt::{JsonFault, NotJson};
use crate::text::literals::Literals;
use gather::Gatherer;
use parse::Parser;
use std::rc::Rc;

pub use records::{Records, looks_like_record};
pub use score::Weights;

/// With `keep: "auto"`, the value is looked for in so many bytes at the start of the text.
const PROBE_BYTES: usize = 8 * 1024;

/// The most bytes of the lines before the value, and of those after it.
const MAX_SURROUNDING_BYTES: usize = 2048;

pub struct Json {
    context: Rc<Context>,
    parser: Parser,
    /// It is made once the value has been found.
    gatherer: Option<Gatherer>,
    /// The text before the value. Until that has been found, it is all of the text.
    banner: String,
    trailer: String,
}

impl Json {
    pub fn new(context: &Rc<Context>) -> Self {
        let (parser, banner, trailer) = Default::default();
        let mut json = Self { context: Rc::clone(context), parser, gatherer: None, banner, trailer };
        json.gatherer = (context.settings.keep == Keep::Json).then(|| json.new_gatherer());
        json
    }

    fn new_gatherer(&self) -> Gatherer {
        let [matched, ignored] =
            [&self.context.settings.terms, &self.context.settings.ignore].map(|terms| spelt_in_json(terms));
        Gatherer::new(Rc::clone(&self.context), matched, ignored)
    }

    /// Reads more of the value, or of what follows it.
    fn parse(&mut self, text: Option<&str>) -> Result<Option<JsonFault>> {
        let Some(gatherer) = &mut self.gatherer else { return Ok(None) };
        let before = self.parser.position();
        match text {
            Some(text) => self.parser.write(text, gatherer)?,
            None => self.parser.finish(gatherer)?,
        }
        let Some(fault) = self.parser.fault() else { return Ok(None) };
        if fault.reason != NotJson::GoesOn || self.context.settings.keep == Keep::Json {
            return Ok(Some(fault));
        }
        let rest = &text.unwrap_or_default()[fault.offset.saturating_sub(before) as usize..];
        self.trailer.push_str(&rest[..rest.ceil_char_boundary(MAX_SURROUNDING_BYTES + 1)]);
        let is_much = self.trailer.len() > MAX_SURROUNDING_BYTES
            || (self.banner.len() + self.trailer.len()) as u64 > fault.offset;
        Ok((is_much || looks_like_record(self.trailer.lines().next().unwrap_or_default()) && text.is_none())
            .then_some(fault))
    }
}

/// The offset of the first line in `text` that starts an object or an array, and is JSON for at least half of `text`.
fn find_value(text: &str) -> Option<usize> {
    let line_starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1));
    line_starts.take_while(|&at| at <= MAX_SURROUNDING_BYTES).find(|&at| {
        let mut parser = Parser::default();
        text[at..].trim_start_matches([' ', '\t']).starts_with(['{', '['])
            && parser.write(&text[at..], &mut ()).is_ok()
            && parser
                .fault()
                .is_none_or(|fault| fault.reason == NotJson::GoesOn && 2 * fault.offset > text.len() as u64)
    })
}

impl Reader for Json {
    fn read_text(&mut self, text: Option<&str>) -> Result<Option<JsonFault>> {
        if self.gatherer.is_some() {
            return self.parse(text);
        }
        self.banner.push_str(text.unwrap_or_default());
        if text.is_some() && self.banner.len() < PROBE_BYTES {
            return Ok(None);
        }
        let Some(start) = find_value(&self.banner[..self.banner.floor_char_boundary(PROBE_BYTES)]) else {
            return Ok(Some(JsonFault { reason: NotJson::Syntax, offset: 0, line: 1 }));
        };
        let value = self.banner.split_off(start);
        self.gatherer = Some(self.new_gatherer());
        match self.parse(Some(&value))? {
            None if text.is_none() => self.parse(None),
            fault => Ok(fault),
        }
    }

    fn finish(self: Box<Self>, _: bool) -> Result<Ranked> {
        let [banner, trailer] = [&self.banner, &self.trailer].map(|text| text.trim_matches(['\r', '\n']).to_string());
        let values = self.gatherer.expect("it has not given up").finish()?;
        Ok(Ranked { format: Format::Json, candidates: Candidates::Json(JsonText { banner, values, trailer }) })
    }
}

/// Why all of a `text` is not JSON, if it is not.
pub fn json_fault(text: &str) -> Result<Option<JsonFault>> {
    let mut parser = Parser::default();
    parser.write(text, &mut ())?;
    parser.finish(&mut ())?;
    Ok(parser.fault())
}

/// Each of `terms` as it is, with no space after a key, and as a JSON string may have it.
fn spelt_in_json(terms: &[String]) -> Literals {
    let mut spellings = Vec::new();
    for term in terms {
        let quoted = serde_json::to_string(term).expect("a string has a JSON form");
        let escaped = &quoted[1..quoted.len() - 1];
        let in_ascii = escaped.encode_utf16().map(|unit| match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => char::from(byte).into(),
            _ => format!("\\u{unit:04x}"),
        });
        spellings.extend([term.clone(), term.replace("\": ", "\":"), escaped.into(), in_ascii.collect()]);
    }
    spellings.dedup();
    Literals::new(spellings)
}
