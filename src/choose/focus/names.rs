//! The names in a focus, such as `close_damper`, `--keep-base` or `kiln.rs`. They are matched exactly.

use crate::choose::syntax::definition::in_key;
use crate::text::hash::hash;
use crate::text::runs::run;
use rustc_hash::FxHashMap;

/// In a focus of up to so many words of a usual size, any word may be a name. In a longer one, many would be by chance.
const SHORT_FOCUS_WORDS: usize = 40;

/// A shorter plain word is never taken for a name.
const MIN_PLAIN_BYTES: usize = 4;

/// A name of the focus. The lesser one matters more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    /// Whether it could be a word of prose.
    pub is_plain: bool,
    /// How many words stand between it and an end of the focus. A long request says what it wants at one of those.
    from_an_end: u32,
    hash: u64,
}

pub struct Names {
    names: FxHashMap<u64, Name>,
    /// Whether the focus is a task of a sentence or two, as against a long request.
    pub is_short: bool,
}

/// The words of `text` that could be names. Each may have several parts, as a path and `kiln.fire` do. They are in
/// ASCII, since some scripts put no blank between a name and their own words.
fn compounds(text: &str) -> impl Iterator<Item = &str> {
    let is_part = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'/' | b'@' | b'$');
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = &rest[run(rest.as_bytes(), |byte| !is_part(byte) || matches!(byte, b'.' | b'/'))..];
        let (word, after) = rest.split_at(run(rest.as_bytes(), is_part));
        rest = after;
        (!word.is_empty()).then(|| word.trim_end_matches(['.', '/', '-']))
    })
}

/// Whether `word` has a form that no word of prose has.
fn is_coded(word: &str) -> bool {
    let has = |test: fn(&u8) -> bool| word.as_bytes().iter().any(test);
    let has_inner_capital = word.bytes().skip(1).any(|byte| byte.is_ascii_uppercase()) && has(u8::is_ascii_lowercase);
    let has_parts = has_inner_capital || has(|byte| matches!(byte, b'_' | b'-' | b'.' | b'/'));
    has_parts && has(u8::is_ascii_alphabetic) && (word.len() > 2 || word.starts_with('-'))
}

impl Names {
    pub fn of(focus: &str) -> Self {
        let words = Vec::from_iter(compounds(focus));
        let count = words.len();
        let is_short = count <= SHORT_FOCUS_WORDS && focus.len() <= 16 * SHORT_FOCUS_WORDS;
        let mut names = FxHashMap::default();
        for (at, word) in words.into_iter().enumerate() {
            let start = word.as_ptr().addr() - focus.as_ptr().addr();
            let is_marked = focus[..start].ends_with('`') || focus[start + word.len()..].starts_with('(');
            if !(is_short || is_marked || is_coded(word)) {
                continue;
            }
            let file = word.rsplit('/').next().unwrap_or(word);
            for spelling in [word, file].into_iter().chain(file.split('.')) {
                let is_plain = !(is_coded(spelling) || (is_marked && word.ends_with(spelling)));
                if !is_plain || (is_short && spelling.len() >= MIN_PLAIN_BYTES) {
                    let name = Name {
                        is_plain,
                        from_an_end: at.min(count - 1 - at) as u32,
                        hash: hash(0, spelling.as_bytes()),
                    };
                    names.entry(name.hash).and_modify(|known: &mut Name| *known = name.min(*known)).or_insert(name);
                }
            }
        }
        Self { names, is_short }
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The name that is spelt exactly so.
    pub fn get(&self, spelling: &str) -> Option<Name> {
        self.names.get(&hash(0, spelling.as_bytes())).copied()
    }

    /// The name in `text` that matters most. Of a path, or of `kiln.fire`, the last part is a name too. A plain word
    /// counts only if `text` has few words, since a sentence is not about each word in it.
    pub fn find_in(&self, text: &str) -> Option<Name> {
        let spellings = compounds(text).flat_map(|word| {
            let last_part = if word.contains('/') { in_key(word) } else { word.rsplit('.').next().unwrap_or(word) };
            [word, last_part]
        });
        let is_sentence = || compounds(text).nth(4).is_some();
        spellings.filter_map(|spelling| self.get(spelling)).filter(|name| !(name.is_plain && is_sentence())).min()
    }
}
