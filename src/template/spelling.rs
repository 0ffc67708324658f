//! Telling a misspelt placeholder from the ordinary braces of code and JSON.

use super::{DEFAULT_NAME, MAX_NAME, PLACEHOLDER, is_name, named_placeholder};
use std::ops::Range;

/// The longest text between braces that could be meant as a placeholder.
const MAX_INNER: usize = MAX_NAME + 32;

/// The most searches for a similar name in one template. The bound keeps the time linear.
const MAX_SEARCHES: usize = 256;

const SEPARATORS: [char; 4] = ['.', '_', '-', '/'];

/// A pair of braces around nothing but name characters, separators and blanks.
pub struct Braces {
    /// The braces, with any further pairs and any `$` around them.
    pub span: Range<usize>,
    /// The text between them.
    pub inner: String,
    /// Whether there are further pairs or a `$`.
    pub is_wrapped: bool,
    /// Whether a backslash comes before `span`.
    pub is_escaped: bool,
    has_dollar: bool,
}

impl Braces {
    /// The braces that open at `open`, if they are of this kind.
    pub fn at(units: &[u16], open: usize) -> Option<Self> {
        let is = |at: Option<usize>, byte: u8| at.and_then(|at| units.get(at)) == Some(&u16::from(byte));
        let characters = units[open + 1..].iter().take(MAX_INNER).map_while(|&unit| {
            let character = char::from(u8::try_from(unit).ok()?);
            let is_blank = matches!(character, ' ' | '\t');
            (character.is_ascii_alphanumeric() || is_blank || SEPARATORS.contains(&character)).then_some(character)
        });
        let close = open + 1 + characters.clone().count();
        if !is(Some(close), b'}') {
            return None;
        }

        let mut span = open..close + 1;
        while is(span.start.checked_sub(1), b'{') && is(Some(span.end), b'}') && span.len() < MAX_INNER {
            span = span.start - 1..span.end + 1;
        }
        let has_dollar = is(span.start.checked_sub(1), b'$');
        span.start -= usize::from(has_dollar);
        let (is_wrapped, is_escaped) = (span.start < open, is(span.start.checked_sub(1), b'\\'));
        Some(Self { span, inner: characters.collect(), is_wrapped, is_escaped, has_dollar })
    }
}

/// Finds what a misspelling was meant to be.
pub struct Speller<'a> {
    names: &'a [&'a str],
    searches: usize,
}

impl<'a> Speller<'a> {
    pub fn new(names: &'a [&'a str]) -> Self {
        Self { names, searches: 0 }
    }

    /// The placeholder that `braces` come close to, if any.
    pub fn meant_by(&mut self, braces: &Braces) -> Option<String> {
        let compact = braces.inner.replace([' ', '\t'], "");
        if resembles(&compact, DEFAULT_NAME) {
            return Some(PLACEHOLDER.into());
        }
        let (word, name) = compact.split_once(SEPARATORS)?;
        if !resembles(word, "outputs") || !is_name(name) {
            return None;
        }
        let closest = self.closest(name);
        // `${output.text}` and `{output_dir}` are everyday code, unless they name an input.
        let has_right_prefix = compact[..=word.len()].eq_ignore_ascii_case(super::NAMED_PREFIX);
        let meant = match closest {
            Some(known) if has_right_prefix || known.eq_ignore_ascii_case(name) => known,
            None if has_right_prefix && !braces.has_dollar => name,
            _ => return None,
        };
        Some(named_placeholder(meant))
    }

    /// The input whose name is nearest to `name`, if one is near.
    pub fn closest(&mut self, name: &str) -> Option<&'a str> {
        self.searches += 1;
        if self.searches > MAX_SEARCHES {
            return None;
        }
        let (lower, allowed) = (name.to_ascii_lowercase(), ((name.len() + 1) / 3).min(3));
        let similar = self.names.iter().filter(|known| known.len().abs_diff(name.len()) <= allowed);
        let ranked =
            similar.map(|&known| (strsim::osa_distance(&known.to_ascii_lowercase(), &lower), known != name, known));
        ranked.min().filter(|&(distance, ..)| distance <= allowed).map(|(.., known)| known)
    }
}

/// Whether `written` is `word` but for letter case and a slip or two.
fn resembles(written: &str, word: &str) -> bool {
    if written.len().abs_diff(word.len()) > 2 || !written.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return false;
    }
    let written = written.to_ascii_lowercase();
    match strsim::osa_distance(&written, word) {
        0 | 1 => true,
        // `devious` and `previousId` are other words.
        2 => written[..1] == word[..1] && !written.starts_with(word),
        _ => false,
    }
}
