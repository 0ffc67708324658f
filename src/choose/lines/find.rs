//! Finds the caller's terms inside a line that is too long to show or to hold, and keeps each with what is around it.

use crate::text::literals::Literals;
use std::rc::Rc;

/// The bytes that are kept on each side of a term.
const AROUND: usize = 256;

/// The first place of each term is kept, for so many terms, and then up to so many further places.
const MAX_FIRSTS: usize = 32;
const MAX_FURTHER: usize = 7;

/// A search waits for this much new text.
const STRIDE: usize = 16 * 1024;

/// One place where a line has a term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Find {
    /// The offset of the term in the line.
    pub offset: u64,
    pub before: String,
    pub term: String,
    pub after: String,
}

impl Find {
    /// The same find in a line that has lost `bytes` from its start, unless the term was among those.
    pub fn after_losing(mut self, bytes: usize) -> Option<Self> {
        self.offset = self.offset.checked_sub(bytes as u64)?;
        self.before.drain(..(self.before.len() as u64).saturating_sub(self.offset) as usize);
        Some(self)
    }

    /// Whether one that was read from a saved capture lies within a line of `line_bytes`.
    pub fn is_sound(&self, line_bytes: u64) -> bool {
        (self.before.len() as u64..=line_bytes).contains(&self.offset)
            && (self.term.len() + self.after.len()) as u64 <= line_bytes - self.offset
    }
}

/// Searches one line after another, each of which comes in any number of pieces.
pub trait Search {
    fn write(&mut self, text: &str);

    /// Ends the line, and returns its finds, the best first.
    fn finish(&mut self) -> Vec<Find>;

    /// Ends a line whose finds are not wanted.
    fn forget(&mut self);
}

/// What has been found in a line.
#[derive(Default)]
pub struct Found {
    /// Whether any of the finds is a term of `match`. Those come first.
    pub has_match: bool,
    pub finds: Vec<Find>,
}

/// Searches for the terms of `match`, and for what a focus is about.
pub struct Searches {
    pub matches: Finder,
    pub focus: Option<Box<dyn Search>>,
}

impl Searches {
    #[inline]
    pub fn write(&mut self, text: &str) {
        self.matches.write(text);
        self.focus.iter_mut().for_each(|focus| focus.write(text));
    }

    pub fn finish(&mut self) -> Found {
        let mut finds = self.matches.finish();
        let has_match = !finds.is_empty();
        finds.extend(self.focus.iter_mut().flat_map(|focus| focus.finish()));
        Found { has_match, finds }
    }

    pub fn forget(&mut self) {
        self.matches.forget();
        self.focus.iter_mut().for_each(|focus| focus.forget());
    }
}

/// Searches for the terms of `match`.
pub struct Finder {
    terms: Rc<Literals>,
    /// The end of the line so far, and its offset in the line.
    window: String,
    window_start: u64,
    /// The offset in the window from which no term has been looked for.
    searched: usize,
    firsts: Vec<Find>,
    further: Vec<Find>,
    /// The offset in the line at which the text around the last find ends.
    covered: u64,
}

impl Finder {
    pub fn new(terms: Rc<Literals>) -> Self {
        let (window, firsts, further) = Default::default();
        Self { terms, window, window_start: 0, searched: 0, firsts, further, covered: 0 }
    }

    #[inline]
    pub fn write(&mut self, text: &str) {
        if !self.terms.is_empty() {
            self.append(text);
        }
    }

    fn append(&mut self, text: &str) {
        self.window.push_str(text);
        let lookahead = self.terms.longest() + AROUND;
        if self.window.len() > self.searched + STRIDE + lookahead {
            self.search(self.window.len() - lookahead);
            let passed = self.window.floor_char_boundary(self.searched - AROUND);
            self.window.drain(..passed);
            self.window_start += passed as u64;
            self.searched -= passed;
        }
    }

    /// Ends the line, and returns its finds, the best first.
    pub fn finish(&mut self) -> Vec<Find> {
        self.search(self.window.len());
        let finds = self.firsts.drain(..).chain(self.further.drain(..)).collect();
        self.forget();
        finds
    }

    /// Ends a line whose finds are not wanted.
    pub fn forget(&mut self) {
        self.window.clear();
        self.firsts.clear();
        self.further.clear();
        self.window_start = 0;
        self.searched = 0;
        self.covered = 0;
    }

    /// Looks for the terms that start in the window before `end`.
    fn search(&mut self, end: usize) {
        let text = &self.window[..];
        let from = std::mem::replace(&mut self.searched, end);
        // The size of the longest term that starts at each offset.
        let mut sizes = vec![0; text.len() - from];
        for found in self.terms.find_all(&text.as_bytes()[from..]) {
            sizes[found.start] = found.len().max(sizes[found.start]);
        }
        for (at, size) in (from..end).zip(sizes).filter(|&(_, size)| size > 0) {
            let offset = self.window_start + at as u64;
            let term_end = at + size;
            let term = &text[at..term_end];
            let list = if self.firsts.len() < MAX_FIRSTS && self.firsts.iter().all(|find| find.term != term) {
                &mut self.firsts
            } else if self.further.len() < MAX_FURTHER && offset >= self.covered {
                &mut self.further
            } else {
                continue;
            };
            let before = &text[text.ceil_char_boundary(at.saturating_sub(AROUND))..at];
            let after = &text[term_end..text.floor_char_boundary(term_end + AROUND)];
            self.covered = offset + (term.len() + after.len()) as u64;
            list.push(Find { offset, before: before.into(), term: term.into(), after: after.into() });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_term_comes_before_a_further_place_of_any_however_the_line_is_split() {
        let line = format!("{}glaze{}", format!("kiln{}", "é".repeat(3001)).repeat(20), "界".repeat(9000));
        let finds = |size: usize| {
            let mut finder = Finder::new(Literals::new(["kiln", "glaze"]).into());
            Vec::from_iter(line.chars()).chunks(size).for_each(|piece| finder.write(&String::from_iter(piece)));
            finder.finish()
        };
        let whole = finds(usize::MAX);
        assert_eq!(Vec::from_iter(whole.iter().map(|find| find.offset / 6006)), [0, 20, 1, 2, 3, 4, 5, 6, 7]);
        assert_eq!((&whole[1].before, &whole[1].after), (&"é".repeat(128), &"界".repeat(85)));
        assert!([1, 7, 5000].iter().all(|&size| finds(size) == whole));
    }
}
