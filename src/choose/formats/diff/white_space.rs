//! Finds the changes that are only to white space, where that is unlikely to alter what the code does.

use super::{DiffLine, Noted};
use crate::text::hash::fnv;

const QUOTES: [u8; 3] = *b"\"'`";

/// Whether the `lines` of a file show a language that marks its blocks. In any other, indentation may be syntax.
pub fn has_braces(lines: &[Noted]) -> bool {
    lines.iter().any(|(line, _)| matches!(line.text.trim_ascii_end().as_bytes(), [.., b';'] | [.., b')', b' ', b'{']))
}

/// Marks as cosmetic the lines of a `run` that are removed and then added again, in the same order.
pub fn mark_changes(run: &mut [Noted], has_braces: bool) {
    let is_added = |(_, kind): &Noted| matches!(kind, Some(DiffLine::Change { is_added: true, .. }));
    let first_added = run.iter().position(is_added).filter(|&index| index > 0);
    let Some(first_added) = first_added else { return };
    // Each has a hash in its upper half, and an index in the lower.
    let key = |index: usize, noted: &Noted| Some(u64::from(hash_of(noted, has_braces)?) << 32 | index as u64);
    let mut removed = Vec::from_iter((0..first_added).filter_map(|index| key(index, &run[index])));
    removed.sort_unstable();
    let mut next_removed = 0;
    for added in first_added..run.len() {
        if let Some(least) = key(next_removed, &run[added]).filter(|_| is_added(&run[added]))
            && let Some(&twin) = removed.get(removed.partition_point(|&other| other < least))
            && twin >> 32 == least >> 32
        {
            next_removed = twin as u32 as usize + 1;
            *run[next_removed - 1].1 = Some(DiffLine::Change { is_added: false, is_cosmetic: true });
            *run[added].1 = Some(DiffLine::Change { is_added: true, is_cosmetic: true });
        }
    }
}

/// A hash of what follows the sign of a changed line. White space counts only in quotes, or as indentation.
fn hash_of((line, _): &Noted, has_braces: bool) -> Option<u32> {
    let (_, content) = line.text.split_once(['-', '+', '<', '>']).filter(|_| line.clip.is_none())?;
    let indent = if has_braces { 0 } else { content.len() - content.trim_ascii_start().len() };
    let mut quote = None;
    let counts = |&byte: &u8| {
        quote = if quote == Some(byte) { None } else { quote.or(Some(byte).filter(|byte| QUOTES.contains(byte))) };
        quote.is_some() || !byte.is_ascii_whitespace()
    };
    let seed = fnv(1, (indent as u32).to_le_bytes().into_iter());
    Some(fnv(seed, content.trim_ascii().bytes().filter(counts)))
}
