//! The guarantees of `Keep::Relevant`: every line of the text is shown or counted, once and in order.

/// The first and last number in `line 7 omitted` or `lines 7-9 omitted`, and what follows.
fn omitted(words: &str) -> Option<(usize, usize, &str)> {
    let (numbers, rest) = words.split_once(" omitted")?;
    let (first, last) = match numbers.strip_prefix("line ") {
        Some(one) => (one, one),
        None => numbers.strip_prefix("lines ")?.split_once('-').filter(|(first, last)| first != last)?,
    };
    Some((first.parse().ok()?, last.parse().ok()?, rest))
}

/// Checks what is `shown` of `text`, in which our own lines start with `tag`.
/// Returns the bytes of `text` that are shown, and whether all the rest only repeats those.
pub fn check_lines(text: &str, shown: &str, tag: &str) -> (usize, bool) {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let bare = |index: usize| lines[index].strip_suffix('\n').unwrap_or(lines[index]);
    let (mut rows, mut next, mut kept, mut is_all) = (shown.split('\n').peekable(), 0, 0, true);
    while let Some(row) = rows.next() {
        if let Some(words) = row.strip_prefix(tag) {
            let (first, last, rest) = omitted(words).expect("a gap");
            assert!(first == next + 1 && first <= last && last <= lines.len(), "{words} after line {next}");
            if !rest.is_empty() {
                let count = last - first + 1;
                assert_eq!(rest, format!(": {count} repeat{} of the line above", if count == 1 { "" } else { "s" }));
                assert!((next..last).all(|index| bare(index) == bare(next - 1)));
            }
            (next, is_all) = (last, is_all && !rest.is_empty());
            continue;
        }
        let clip = format!("{tag}line {} clipped: ", next + 1);
        kept += lines[next].len();
        if let Some(words) = rows.next_if(|row| row.starts_with(&clip)) {
            let missing: usize =
                words[clip.len()..].strip_suffix(" bytes missing").expect("a clip").parse().expect("a number");
            let end = rows.next().expect("the end of the line");
            assert!(bare(next).starts_with(row) && bare(next).ends_with(end) && missing > 0);
            assert_eq!(row.len() + missing + end.len(), bare(next).len());
            (kept, is_all) = (kept - missing, false);
        } else {
            assert_eq!(row, bare(next));
        }
        next += 1;
    }
    assert_eq!(next, lines.len());
    (kept, is_all)
}
