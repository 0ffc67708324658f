//! Reads a text that is one JSON value. Each value in it is a candidate, under its parent.

mod parse;

mod score;

mod notice;

mod gather;

use super::{Context, Reader};
use crate::choose::render::Ranked;
use crate::error::Result;
use crate::stream::doubt::NotJson;
use crate::text::literals::Literals;
use gather::Gatherer;
use parse::Parser;
use std::rc::Rc;

pub use score::Weights;

pub struct Json {
    parser: Parser,
    gatherer: Gatherer,
}

impl Json {
    pub fn new(context: &Rc<Context>) -> Self {
        let [matched, ignored] = [&context.settings.terms, &context.settings.ignore].map(|terms| spelt_in_json(terms));
        Self { parser: Parser::default(), gatherer: Gatherer::new(Rc::clone(context), matched, ignored) }
    }
}

impl Reader for Json {
    fn read_text(&mut self, text: Option<&str>) -> Result<Option<NotJson>> {
        match text {
            Some(text) => self.parser.write(text, &mut self.gatherer)?,
            None => self.parser.finish(&mut self.gatherer)?,
        }
        Ok(self.parser.fault())
    }

    fn finish(self: Box<Self>, _: bool) -> Result<Ranked> {
        self.gatherer.finish().map(Ranked::Values)
    }
}

/// Why all of a `text` is not JSON, if it is not.
pub fn json_fault(text: &str) -> Result<Option<NotJson>> {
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
