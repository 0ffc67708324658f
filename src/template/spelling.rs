//! Telling a misspelt placeholder from the ordinary braces of code and JSON.

use super::braces::{Braces, DEFAULT_NAME, NAMED_PREFIX, SEPARATORS, is_name, named_placeholder};
use crate::framing::PLACEHOLDER;
use std::collections::BTreeMap;

/// The most different names for which one template searches a similar one. The bound keeps the time linear.
const MAX_SEARCHES: usize = 256;

/// Finds what a misspelling was meant to be.
pub struct Speller<'a> {
    /// The names of the inputs, under their lower-case spelling.
    names: BTreeMap<String, Vec<&'a str>>,
    searched: BTreeMap<String, Option<&'a str>>,
}

impl<'a> Speller<'a> {
    pub fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let mut speller = Self { names: BTreeMap::new(), searched: BTreeMap::new() };
        names.for_each(|name| speller.names.entry(name.to_ascii_lowercase()).or_default().push(name));
        speller
    }

    /// The placeholder that `braces` come close to, if any.
    pub fn meant_by(&mut self, braces: &Braces) -> Option<String> {
        let compact = braces.inner.replace([' ', '\t'], "");
        if resembles(&compact, DEFAULT_NAME) {
            return Some(PLACEHOLDER.into());
        }
        let (word, rest) = compact.split_once(SEPARATORS)?;
        let is_dotted = compact[word.len()..].starts_with('.');
        // An output has no fields, so `{previous.text}` is a mistake, unless it is the value of a JSX attribute.
        if is_dotted && word.eq_ignore_ascii_case(DEFAULT_NAME) && !braces.is_assigned {
            return Some(PLACEHOLDER.into());
        }
        let (name, has_field) = rest.split_once('.').map_or((rest, false), |(name, _)| (name, true));
        if !resembles(word, "outputs") || !is_name(name) {
            return None;
        }
        // `${output.text}`, `{output_dir}` and `{outputs.list.length}` are everyday code, unless they name an input.
        let meant = if compact[..=word.len()].eq_ignore_ascii_case(NAMED_PREFIX) {
            self.closest(name).or((!braces.has_dollar && !has_field).then_some(name))
        } else {
            self.same_but_for_case(name)
        };
        meant.map(named_placeholder)
    }

    fn same_but_for_case(&self, name: &str) -> Option<&'a str> {
        self.names.get(&name.to_ascii_lowercase())?.iter().copied().min_by_key(|&known| (known != name, known))
    }

    /// The input whose name is nearest to `name`, if one is near.
    pub fn closest(&mut self, name: &str) -> Option<&'a str> {
        if let Some(known) = self.same_but_for_case(name).or_else(|| self.searched.get(name).copied().flatten()) {
            return Some(known);
        }
        if self.searched.len() == MAX_SEARCHES || self.searched.contains_key(name) {
            return None;
        }
        let (lower, allowed) = (name.to_ascii_lowercase(), ((name.len() + 1) / 3).min(3));
        let found = (1..=allowed).find_map(|slips| {
            let near = self.names.iter().filter(|(known, _)| is_within(known.as_bytes(), lower.as_bytes(), slips));
            near.flat_map(|(_, spellings)| spellings).copied().min()
        });
        self.searched.insert(name.into(), found);
        found
    }
}

/// Whether `a` is `b` but for so many `slips`: a letter added, dropped or changed, or two neighbours swapped.
/// Working out the full distance, as the crates for it do, would take 64 × 64 steps for each pair of long names.
fn is_within(a: &[u8], b: &[u8], slips: usize) -> bool {
    if a.len().abs_diff(b.len()) > slips {
        return false;
    }
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[same..], &b[same..]);
    if a.is_empty() || b.is_empty() {
        return true;
    }
    let is_swap = a.get(1) == b.first() && b.get(1) == a.first();
    let mut skips = [(1, 1), (1, 0), (0, 1)].into_iter().chain(is_swap.then_some((2, 2)));
    slips > 0 && skips.any(|(of_a, of_b)| is_within(&a[of_a..], &b[of_b..], slips - 1))
}

/// Whether `written` is `word` but for letter case and a slip or two.
fn resembles(written: &str, word: &str) -> bool {
    if written.len().abs_diff(word.len()) > 2 || !written.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return false;
    }
    let written = written.to_ascii_lowercase();
    // `devious` and `previousId` are other words.
    let may_have_two = written[..1] == word[..1] && !written.starts_with(word);
    is_within(written.as_bytes(), word.as_bytes(), if may_have_two { 2 } else { 1 })
}

#[cfg(test)]
mod tests {
    use super::is_within;
    use crate::generators::seeded;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn slips_are_those_of_the_edit_distance(a in "[abc]{0,7}", b in "[abc]{0,7}", slips in 0..4usize) {
            prop_assert_eq!(is_within(a.as_bytes(), b.as_bytes(), slips), strsim::osa_distance(&a, &b) <= slips);
        }
    }
}
