//! What stands between a name and its value.

use super::cursor::{Cursor, is_in_token};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    /// `name=value`
    Equals,
    /// `name = value`, and also `:=`, `=>` and `<-`
    SpacedEquals,
    /// `name:value`
    Colon,
    /// `name: value`
    SpacedColon,
    /// `--name value`, and also `name is value` and the cells of a table
    Blank,
    /// `("name", "value")`, and `name,value`
    Comma,
    /// `NAME('value')`
    Call,
    /// `<name>value</name>`
    Tag,
}

/// Passes over the separator at `cursor`, and over the type of a declaration after it.
pub fn take_separator(cursor: &mut Cursor, is_after_quote: bool, is_in_tag: bool) -> Option<Separator> {
    let blanks_before = cursor.skip_blanks();
    cursor.skip_colours();
    if [&b"=="[..], b"::", b"=~", b"://"].iter().any(|operator| cursor.rest().starts_with(operator)) {
        return None;
    }
    let separator = if ["=>", ":=", "?=", "<- ", r"=\u003e"].iter().any(|sign| cursor.take(sign)) {
        Separator::SpacedEquals
    } else if cursor.take_sign(b'=') {
        Separator::Equals
    } else if cursor.take_sign(b':') {
        Separator::Colon
    } else if (is_in_tag || is_after_quote) && cursor.take(">") {
        Separator::Tag
    } else if is_after_quote {
        cursor.take(",").then_some(Separator::Comma)?
    } else if blanks_before == 0 && cursor.take(",") {
        Separator::Comma
    } else if blanks_before == 0 && cursor.peek() == Some(b'(') {
        Separator::Call
    } else {
        _ = cursor.take("is ") || cursor.take("| ") || cursor.take("-> ");
        (blanks_before > 0).then_some(Separator::Blank)?
    };
    cursor.skip_colours();
    let is_spaced = cursor.take("** ") | (blanks_before + cursor.skip_blanks() > 0);
    cursor.skip_colours();

    // A declaration has a type before its value: `token: &str = "…"`.
    let mut typed = *cursor;
    let has_type = !typed.take_while(|byte| is_in_token(byte) || b"&.[]<>?".contains(&byte)).is_empty();
    if has_type && matches!(separator, Separator::Colon | Separator::Blank) && typed.take(" = ") {
        *cursor = typed;
        return Some(Separator::SpacedEquals);
    }
    Some(match separator {
        Separator::Equals if is_spaced => Separator::SpacedEquals,
        Separator::Colon if is_spaced => Separator::SpacedColon,
        other => other,
    })
}
