//! Follows the block quotes and list items of Markdown, inside which a fence or a heading can stand.

use crate::choose::syntax::list_item::marker_len;
use crate::text::runs::run;

/// From this indentation on, a line is code.
pub const CODE_INDENT: usize = 4;

/// Deeper ones are taken for text.
const MAX_OPEN: usize = 16;

#[derive(Clone, Copy)]
enum Container {
    Quote,
    /// Its content is indented by so many columns.
    Item(usize),
}

/// What is left of a line once the signs of some containers have been taken off.
#[derive(Clone, Copy)]
pub struct Rest<'a> {
    /// It has no blank at either end.
    pub text: &'a str,
    /// The columns before that which belong to no container, and all of those before it.
    pub indent: usize,
    column: usize,
}

impl<'a> Rest<'a> {
    pub fn of(line: &'a str) -> Self {
        Self { text: line.trim_ascii_end(), indent: 0, column: 0 }.after(0)
    }

    /// What follows a sign of `len` bytes.
    fn after(self, len: usize) -> Self {
        let start = self.column + len;
        let blanks = run(&self.text.as_bytes()[len..], |byte| matches!(byte, b' ' | b'\t'));
        let next_column = |column: usize, blank| if blank == b'\t' { (column / 4 + 1) * 4 } else { column + 1 };
        let column = self.text[len..len + blanks].bytes().fold(start, next_column);
        Self { text: &self.text[len + blanks..], indent: column - start, column }
    }

    pub fn outdented(self, columns: usize) -> Self {
        Self { indent: self.indent.saturating_sub(columns), ..self }
    }

    fn in_quote(self) -> Option<Self> {
        (self.indent < CODE_INDENT && self.text.starts_with('>')).then(|| self.after(1).outdented(1))
    }

    /// The item that it starts, and what is in that. Only some items can start `in_paragraph`.
    fn in_item(self, in_paragraph: bool) -> Option<(Container, Self)> {
        let len = marker_len(self.text).filter(|_| !is_thematic_break(self.text))?;
        let is_later_number = len > 1 && &self.text[..len - 1] != "1";
        if in_paragraph && is_later_number {
            return None;
        }
        let inner = self.after(len);
        let is_item = self.indent < CODE_INDENT && if inner.text.is_empty() { !in_paragraph } else { inner.indent > 0 };
        let blanks = if (1..=CODE_INDENT).contains(&inner.indent) { inner.indent } else { 1 };
        is_item.then(|| (Container::Item(self.indent + len + blanks), inner.outdented(blanks)))
    }
}

/// Whether `text` is a rule across the page, such as `* * *`.
pub fn is_thematic_break(text: &str) -> bool {
    let mut signs = text.bytes().filter(|byte| !matches!(byte, b' ' | b'\t'));
    signs.next().is_some_and(|first| {
        b"-*_".contains(&first) && signs.clone().all(|sign| sign == first) && signs.nth(1).is_some()
    })
}

/// Those that are open, from the outermost.
#[derive(Default)]
pub struct Containers(Vec<Container>);

impl Containers {
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// Takes off `rest` the signs of the containers that it goes on with, and returns how many those are.
    pub fn go_on(&self, rest: &mut Rest) -> usize {
        let goes_on = |container: &&Container| {
            let inner = match **container {
                Container::Quote => rest.in_quote(),
                Container::Item(width) => (rest.text.is_empty() || rest.indent >= width).then(|| rest.outdented(width)),
            };
            inner.map(|inner| *rest = inner).is_some()
        };
        self.0.iter().take_while(goes_on).count()
    }

    /// Takes off `rest` the signs of any new containers, which start inside the first `kept`. Returns whether it has any.
    pub fn start(&mut self, rest: &mut Rest, kept: usize, in_paragraph: bool) -> bool {
        let mut depth = kept;
        while depth < MAX_OPEN
            && let Some((container, inner)) = (rest.in_quote().map(|inner| (Container::Quote, inner)))
                .or_else(|| rest.in_item(in_paragraph && depth == kept))
        {
            self.0.truncate(depth);
            self.0.push(container);
            *rest = inner;
            depth += 1;
        }
        depth > kept
    }

    pub fn close_after(&mut self, kept: usize) {
        self.0.truncate(kept);
    }
}
