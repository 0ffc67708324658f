//! Finds the field that holds the value of a name, in a record such as `{"name": "DB_PASSWORD", "value": "…"}`.

use super::cursor::{Cursor, is_among, is_in_token};
use super::look::pieces;

/// The field is within so many bytes of the name.
const REACH: usize = 400;

/// The key of a field that holds a value.
pub struct ValueKey<'a> {
    /// The place after it and its closing quote.
    pub end: Cursor<'a>,
    /// Whether it is the first field after the name.
    pub is_next: bool,
    pub is_tag: bool,
}

/// The key of the value in the record whose name ends at `cursor`, after any closing quote.
pub fn value_key(mut cursor: Cursor) -> Option<ValueKey> {
    let limit = cursor.at + REACH;
    let mut is_next = !pass_end_of_name(&mut cursor)?;
    while cursor.at < limit {
        let gap = cursor.take_while(|byte| byte == b',' || byte.is_ascii_whitespace());
        let has_blank_line = gap.iter().filter(|&&byte| byte == b'\n').count() > 1;
        let is_tag = cursor.take("<");
        cursor.take_quote();
        let key = cursor.take_while(is_in_token);
        cursor.take_quote();
        let end = cursor;
        cursor.skip_blanks();
        let last_word = pieces(key).last().filter(|_| !has_blank_line)?;
        let is_field = if is_tag { cursor.take(">") } else { cursor.take(":") || cursor.take("=") };
        // Another name starts another record.
        if !is_field || is_among(key, &["name", "key"]) {
            return None;
        }
        if is_among(last_word, &["value"]) || is_among(key, &["default", "string"]) {
            return Some(ValueKey { end, is_next, is_tag });
        }
        pass_value(&mut cursor)?;
        is_next = false;
    }
    None
}

/// Passes over what ends a name that is followed by fields. Returns whether those are in a block under it.
fn pass_end_of_name(cursor: &mut Cursor) -> Option<bool> {
    if cursor.take("</") {
        cursor.take_while(is_in_token);
        return cursor.take(">").then_some(false);
    }
    let mut block = *cursor;
    block.skip_blanks();
    let has_colon = block.take(":") || block.take("=");
    block.skip_blanks();
    if block.take("{") || (has_colon && block.ends_line() && is_indented_below(*cursor, block)) {
        *cursor = block;
        return Some(true);
    }
    cursor.peek().is_some_and(|next| next == b',' || next.is_ascii_whitespace()).then_some(false)
}

/// Whether the line after `line_end` is indented further than that of `name`.
fn is_indented_below(name: Cursor, mut line_end: Cursor) -> bool {
    let indent = name.line_before().iter().take_while(|&&byte| byte == b' ').count();
    line_end.take_while(|byte| byte == b'\r' || byte == b'\n');
    line_end.skip_blanks() > indent
}

/// Passes over the value of a field, unless it ends the record or opens another.
fn pass_value(cursor: &mut Cursor) -> Option<()> {
    cursor.skip_blanks();
    if let Some(quote) = cursor.take_quote() {
        let within_reach = Cursor { text: &cursor.text[..cursor.text.len().min(cursor.at + REACH)], ..*cursor };
        *cursor = cursor.after(within_reach.quoted(quote)?.len());
        return cursor.take_quote().map(drop);
    }
    if cursor.take("{}") || cursor.take("[]") {
        return Some(());
    }
    let value = cursor.take_while(|byte| !b",\r\n{}[];".contains(&byte));
    (!value.is_empty()).then_some(())
}
