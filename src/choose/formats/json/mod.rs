//! Reads a text that is one JSON value. Each value in it is a candidate, under its parent.

mod parse;

mod score;

mod notice;

mod inner;

mod gather;

mod records;

use super::{Context, Format};
use crate::choose::render::{Candidates, JsonText, Ranked};
use crate::error::Result;
use crate::stream::doubt::{JsonFault, NotJson};
use crate::text::literals::Literals;
use gather::Gatherer;
use parse::Parser;
use std::rc::Rc;

pub use notice::is_failing_member;
pub use records::{JSON_LINES, is_envelope, looks_like_record};
pub use score::Weights;

/// The value is looked for in so many bytes at the start of the text.
const PROBE_BYTES: usize = 8 * 1024;

/// The most bytes of the lines before the value, and of those after it.
const MAX_SURROUNDING_BYTES: usize = 2048;

pub struct Json {
    context: Rc<Context>,
    /// Whether the caller has said that all of the text is one value. Its strings are then only strings.
    is_strict: bool,
    /// Why it is not, once that is known. The value is then still read, if it has only a few lines around it.
    strict_fault: Option<JsonFault>,
    parser: Parser,
    /// It is made once the value has been found.
    gatherer: Option<Gatherer>,
    /// The text before the value. Until that has been found, it is all of the text.
    banner: String,
    trailer: String,
}

impl Json {
    pub fn new(context: &Rc<Context>, is_strict: bool) -> Self {
        Self {
            context: Rc::clone(context),
            is_strict,
            strict_fault: None,
            parser: Parser::default(),
            gatherer: None,
            banner: String::new(),
            trailer: String::new(),
        }
    }

    /// Why the text so far is not one JSON value, if it should be.
    pub fn strict_fault(&self) -> Option<JsonFault> {
        self.strict_fault
    }

    /// Takes the next text, or else its end. Returns whether it may still be JSON.
    pub fn write(&mut self, text: Option<&str>) -> Result<bool> {
        if self.gatherer.is_some() {
            return self.parse(text);
        }
        self.banner.push_str(text.unwrap_or_default());
        if text.is_some() && self.banner.len() < PROBE_BYTES {
            return Ok(true);
        }
        let Some(start) = self.value_start(text.is_none())? else { return Ok(false) };
        let value = self.banner.split_off(start);
        let [matched, ignored] =
            [&self.context.settings.terms, &self.context.settings.ignore].map(|terms| spelt_in_json(terms));
        let reads_inner_texts = !self.is_strict || self.strict_fault.is_some();
        self.gatherer = Some(Gatherer::new(Rc::clone(&self.context), matched, ignored, reads_inner_texts));
        Ok(self.parse(Some(&value))? && (text.is_some() || self.parse(None)?))
    }

    pub fn finish(self) -> Result<Ranked> {
        let [banner, trailer] = [&self.banner, &self.trailer].map(|text| text.trim_matches(['\r', '\n']).to_string());
        let values = self.gatherer.expect("it has not given up").finish()?;
        Ok(Ranked { format: Format::JSON, candidates: Candidates::Json(JsonText { banner, values, trailer }) })
    }

    /// Where the value starts in the text so far, if it has one. `is_all` says that no more will come.
    fn value_start(&mut self, is_all: bool) -> Result<Option<usize>> {
        let probe = &self.banner[..self.banner.floor_char_boundary(PROBE_BYTES)];
        if self.is_strict {
            self.strict_fault = fault_in(probe, is_all)?;
            if self.strict_fault.is_none() {
                return Ok(Some(0));
            }
        }
        Ok(find_value(probe))
    }

    /// Reads more of the value, or of what follows it. Returns whether the text may still be JSON.
    fn parse(&mut self, text: Option<&str>) -> Result<bool> {
        let Some(gatherer) = &mut self.gatherer else { return Ok(true) };
        let before = self.parser.position();
        match text {
            Some(text) => self.parser.write(text, gatherer)?,
            None => self.parser.finish(gatherer)?,
        }
        let Some(fault) = self.parser.fault() else { return Ok(true) };
        if self.is_strict {
            self.strict_fault.get_or_insert(fault);
        }
        if fault.reason != NotJson::GoesOn {
            return Ok(false);
        }
        let rest = &text.unwrap_or_default()[fault.offset.saturating_sub(before) as usize..];
        self.trailer.push_str(&rest[..rest.ceil_char_boundary(MAX_SURROUNDING_BYTES + 1)]);
        let outweighs_value = (self.banner.len() + self.trailer.len()) as u64 > fault.offset;
        let is_second_record = text.is_none() && looks_like_record(self.trailer.lines().next().unwrap_or_default());
        Ok(self.trailer.len() <= MAX_SURROUNDING_BYTES && !outweighs_value && !is_second_record)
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

/// Why all of a `text` is not JSON, if it is not.
pub fn json_fault(text: &str) -> Result<Option<JsonFault>> {
    fault_in(text, true)
}

/// The same for the `start` of a text, unless that `is_all` of it.
fn fault_in(start: &str, is_all: bool) -> Result<Option<JsonFault>> {
    let mut parser = Parser::default();
    parser.write(start, &mut ())?;
    if is_all {
        parser.finish(&mut ())?;
    }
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
