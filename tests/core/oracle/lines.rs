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

/// Checks what a gap of so many `lines` says that it hides, if anything. Returns nothing.
fn without_count(words: &str, lines: usize) -> &'static str {
    for said in words.strip_prefix(": ").into_iter().flat_map(|words| words.split(", ")) {
        let (count, noun) = said.split_once(' ').expect("a count and a noun");
        let count: usize = count.parse().expect("a number");
        let singular = if count == 1 { Some(noun) } else { noun.strip_suffix('s') };
        assert!(
            matches!(singular, Some("failure" | "finding" | "file" | "section")) || (noun, count) == ("more", lines)
        );
        assert!((1..=lines).contains(&count));
    }
    ""
}

/// Whether `parts` are the body of `line`. Each comes after the bytes that are missing before it.
/// With `is_compact` the body may be the end of the line, or the text of a member of its JSON.
fn is_shown(line: &str, parts: &[(usize, &str)], is_compact: bool) -> bool {
    let len = parts.iter().map(|(missing, text)| missing + text.len()).sum();
    let has_parts = |body: &str| {
        parts.iter().try_fold(body, |rest, &(missing, text)| rest.get(missing..)?.strip_prefix(text)) == Some("")
    };
    let members = |at| serde_json::from_str::<serde_json::Map<_, _>>(&line[at..]).into_iter().flatten();
    let is_member = |(_, value): (_, serde_json::Value)| {
        value.as_str().and_then(|text| text.strip_suffix('\n')).is_some_and(has_parts)
    };
    has_parts(line)
        || is_compact
            && (line.get(line.len().saturating_sub(len)..).is_some_and(has_parts)
                || line.match_indices("{\"").take(9).flat_map(|(at, _)| members(at)).any(is_member))
}

/// Checks what is `shown` of `text`, in which our own lines start with `tag`.
/// Returns the bytes of `text` that are shown, and whether all the rest only repeats those.
pub fn check_lines(text: &str, shown: &str, tag: &str, is_compact: bool) -> (usize, bool) {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let bare = |index: usize| lines[index].strip_suffix('\n').unwrap_or(lines[index]);
    let (mut rows, mut next, mut kept, mut is_all) = (shown.split('\n').peekable(), 0, 0, true);
    let (mut above, mut source) = (Vec::new(), "(none)");
    while let Some(row) = rows.next() {
        if let Some(name) = row.strip_prefix(tag).and_then(|words| words.strip_prefix("source: ")) {
            assert!(is_compact && std::mem::replace(&mut source, name) != name);
            continue;
        }
        if let Some(words) = row.strip_prefix(tag).and_then(|words| words.strip_prefix("binary data in ")) {
            let (first, last, _) = omitted(words).expect("a range");
            assert!(first == next + 1 && first <= last && last <= lines.len(), "{words} after line {next}");
            // The text that ends its last line may follow.
            let is_its_end = |below: &&str| bare(last - 1).ends_with(below) && below.trim_ascii().len() > 5;
            let end = rows.next_if(is_its_end);
            kept += end.map_or(0, |end| end.len() + lines[last - 1].len() - bare(last - 1).len());
            next = last;
            continue;
        }
        if let Some(words) = row.strip_prefix(tag) {
            let (first, last, rest) = omitted(words).expect("a gap");
            assert!(first == next + 1 && first <= last && last <= lines.len(), "{words} after line {next}");
            let rest = if rest.ends_with(" above") { rest } else { without_count(rest, last - first + 1) };
            if !rest.is_empty() {
                let count = last - first + 1;
                assert_eq!(rest, format!(": {count} repeat{} of the line above", if count == 1 { "" } else { "s" }));
                assert!((next..last).all(|index| is_shown(bare(index), &above, is_compact)));
                assert!(is_compact || (next..last).all(|index| bare(index) == bare(next - 1)));
            }
            (next, is_all) = (last, is_all && !rest.is_empty());
            continue;
        }
        // The name of a file stands once above its matches.
        let is_title = |line: &str| line.strip_prefix(row).is_some_and(|rest| rest.starts_with([':', '-']));
        if is_compact
            && is_title(bare(next))
            && !rows.peek().is_some_and(|below| below.starts_with(tag) && below.contains(" clipped: "))
        {
            kept += row.len() + 1;
            continue;
        }
        let clip = format!("{tag}line {} clipped: ", next + 1);
        above = vec![(0, row)];
        while let Some(words) = rows.next_if(|row| row.starts_with(&clip)) {
            let missing =
                words[clip.len()..].strip_suffix(" bytes missing").expect("a clip").parse().expect("a number");
            assert!(missing > 0);
            above.push((missing, rows.next().expect("more of the line")));
        }
        assert!(is_shown(bare(next), &above, is_compact), "{row:?} is not line {}", next + 1);
        kept += above.iter().map(|(_, text)| text.len()).sum::<usize>() + lines[next].len() - bare(next).len();
        (next, is_all) = (next + 1, is_all && above.len() == 1);
    }
    assert_eq!(next, lines.len());
    (kept, is_all)
}
