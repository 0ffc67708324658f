//! The table of templates in docs/api.md, applied from left to right with nothing of the real parser.

pub enum Part {
    Text(String),
    /// The section of the input with this index.
    Input(usize),
}

/// The placeholder that starts `text`, if one does.
fn placeholder(text: &str) -> Option<&str> {
    if text.starts_with("{previous}") {
        return Some("{previous}");
    }
    let rest = text.strip_prefix("{outputs.")?;
    let len = rest.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_' && letter != '-')?;
    ((1..=64).contains(&len) && rest[len..].starts_with('}')).then(|| &text[..len + "{outputs.}".len()])
}

/// What the task is made of, or `None` if a placeholder has no input. The last `earlier` names are earlier outputs.
pub fn parts(template: &str, names: &[&str], earlier: usize) -> Option<Vec<Part>> {
    let (template, previous) = (template.replace('\0', "␀"), names.len() - earlier);
    let (mut parts, mut text, mut at) = (Vec::new(), String::new(), 0);
    let mut place = |text: &mut String, index| parts.extend([Part::Text(std::mem::take(text)), Part::Input(index)]);
    let mut is_placed = vec![false; names.len()];
    while let Some(letter) = template[at..].chars().next() {
        let Some(found) = placeholder(&template[at..]) else {
            text.push(letter);
            at += letter.len_utf8();
            continue;
        };
        let (before, after) = (&template[..at], &template[at + found.len()..]);
        at += found.len();
        if before.ends_with('\\') {
            text.pop();
        }
        if before.ends_with(['\\', '$']) || (before.ends_with('{') && after.starts_with('}')) {
            text += found;
            continue;
        }
        let asked_for = |&index: &usize| match found {
            "{previous}" => index < previous,
            _ => found == format!("{{outputs.{}}}", names[index]),
        };
        let indexes: Vec<_> = (0..names.len()).filter(asked_for).collect();
        let &last = indexes.last()?;
        for index in indexes {
            place(&mut text, index);
            is_placed[index] = true;
            text += if index < last { "\n\n" } else { "" };
        }
        if !after.is_empty() && !after.starts_with('\n') && !after.starts_with("\r\n") {
            text.push('\n');
        }
    }
    for index in (0..previous).filter(|&index| !is_placed[index]) {
        text += "\n\n";
        place(&mut text, index);
    }
    parts.push(Part::Text(text));
    Some(parts)
}
