//! The one rule for a value under a secret's name: a name, a separator and a value.
//!
//! The same three parts make an assignment in code, which must stay. So the more a place could be code, the more its
//! value has to look like a secret.

use super::Found;
use super::cursor::{Cursor, SAMPLE, contains, is_among, is_in_token, run_back};
use super::headers;
use super::look::{Look, is_prose, is_random, pieces};
use super::names::{Kind, Name};
use crate::text::runs::run;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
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
    /// `("name", "value")`
    Comma,
    /// `<name>value</name>`
    Tag,
}

/// A name after one of these is in code.
const KEYWORDS: &[&str] = &["var", "let", "const", "local", "val", "final", "return", "else", "case"];

/// A value of words that ends with one of these is a variable or a type.
#[rustfmt::skip]
const CODE_WORDS: &[&str] = &[
    "password", "pass", "passwd", "pwd", "str", "string", "type", "field", "text", "bytes", "hash", "hashed", "input",
    "value", "data", "arg", "param",
];

pub fn named_value(cue: Cursor, word: &'static str, found: &mut Found) -> Option<()> {
    let name = Name::at(cue, word)?;
    let mut value = name.end;
    let is_quoted = value.take_quote().is_some();
    // `isShown ? "password" : "text"` names nothing.
    let before_quote = &name.before[..name.before.len() - run_back(name.before, |byte| b"\"' ".contains(&byte))];
    if before_quote.ends_with(b"?")
        && value.after(run(value.sampled().rest(), |byte| byte == b' ')).peek() == Some(b':')
    {
        return None;
    }
    // What closes an index, a member, and emphasis in Markdown.
    _ = value.take("]") || value.take(".value") || value.take("**");
    skip_value_key(&mut value);
    let separator = take_separator(&mut value, is_quoted, name.before.ends_with(b"<"))?;
    let pair = Pair { name, is_quoted, separator, value };
    if pair.is_loose() && !pair.name.ends_with_word {
        return None;
    }
    let opening = pair.opening();
    let inside = opening.map_or(value, |opening| opening.inside);
    if separator != Separator::Blank && headers::credentials(&pair.name, inside, found) {
        return None;
    }
    let (start, secret) = match opening {
        Some(opening) => (opening.inside, pair.quoted_secret(opening)?),
        None => pair.bare_secret()?,
    };
    found.add(start, secret)
}

/// Passes over the second key of a record such as `{"name": "DB_PASSWORD", "value": "…"}`, if there is one.
fn skip_value_key(cursor: &mut Cursor) {
    let mut next = *cursor;
    let has_gap = !next.take_while(|byte| byte == b',' || byte.is_ascii_whitespace()).is_empty();
    next.take_quote();
    if has_gap && (next.take("value") || next.take("Value")) {
        next.take_quote();
        if matches!(next.peek(), Some(b':' | b'=')) {
            *cursor = next;
        }
    }
}

fn take_separator(cursor: &mut Cursor, is_after_quote: bool, is_in_tag: bool) -> Option<Separator> {
    let blanks_before = cursor.skip_blanks();
    if [&b"=="[..], b"::", b"=~", b"://"].iter().any(|operator| cursor.rest().starts_with(operator)) {
        return None;
    }
    let separator = if ["=>", ":=", "?=", "<- ", r"=\u003e"].iter().any(|sign| cursor.take(sign)) {
        Separator::SpacedEquals
    } else if cursor.take_sign(b'=') {
        Separator::Equals
    } else if cursor.take_sign(b':') {
        Separator::Colon
    } else if is_after_quote {
        cursor.take(",").then_some(Separator::Comma)?
    } else if is_in_tag && cursor.take(">") {
        Separator::Tag
    } else {
        _ = cursor.take("is ") || cursor.take("| ") || cursor.take("-> ");
        (blanks_before > 0).then_some(Separator::Blank)?
    };
    let is_spaced = cursor.take("** ") | (blanks_before + cursor.skip_blanks() > 0);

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

/// The start of a value in quotes.
#[derive(Clone, Copy)]
struct Opening<'a> {
    quote: &'a [u8],
    inside: Cursor<'a>,
    /// Whether it is an argument, as in `Some("…")` and `getenv("…")`, or an item of a list.
    is_wrapped: bool,
}

/// A secret's name, and the place after its separator.
struct Pair<'a> {
    name: Name<'a>,
    /// Whether a quote follows the name.
    is_quoted: bool,
    separator: Separator,
    value: Cursor<'a>,
}

impl<'a> Pair<'a> {
    fn opening(&self) -> Option<Opening<'a>> {
        let mut inside = self.value;
        // A formatter puts a long string on the next line.
        let is_below = !inside.take_while(|byte| byte.is_ascii_whitespace()).is_empty();
        let wrapper = inside.take_while(|byte| byte.is_ascii_alphabetic() || b"_.:@([]{".contains(&byte));
        // `b"…"` is no more than a string. `{"…"` starts with a key, and `ab"…` is a word with a quote in it.
        let is_prefix = wrapper.is_empty() || is_among(wrapper, &["b", "r", "u", "f", "l", "br", "rb", "@"]);
        let is_wrapped = matches!(wrapper, [.., b'(' | b'['] | [_, .., b'{'] | [.., b'(' | b'[', b'b']);
        let mut quote = inside.take_quote().filter(|_| is_prefix || is_wrapped)?;
        if inside.take("\"\"") {
            quote = b"\"";
        }
        Some(Opening { quote, inside, is_wrapped: is_wrapped || is_below })
    }

    /// Whether the name is a variable of the environment, a flag or a parameter of a URL, and so no code.
    fn is_setting(&self) -> bool {
        let is_variable = self.name.is_capitals() && !self.name.text.contains(&b'.') && !self.is_in_code();
        self.separator == Separator::Equals && (is_variable || self.name.is_flag() || self.name.is_in_query())
    }

    /// Whether what comes before the name shows that it is declared, or is an argument of a call.
    fn is_in_code(&self) -> bool {
        let before = self.name.before.trim_ascii_end();
        let last_word = &before[before.len() - run_back(before, |byte| byte.is_ascii_alphabetic())..];
        is_among(last_word, KEYWORDS)
            || matches!(before.last(), Some(b'(' | b',' | b'{' | b'}' | b')' | b'$' | b'@' | b'.'))
    }

    /// Whether the name and the value may be no more than two words of a sentence, or two items of a list.
    fn is_loose(&self) -> bool {
        let is_end_of_phrase = self.is_quoted && self.name.before.ends_with(b" ") && self.name.kind == Kind::Password;
        is_end_of_phrase || (matches!(self.separator, Separator::Blank | Separator::Comma) && !self.name.is_flag())
    }

    /// The least that a value must look like. `is_likely_literal` says that it stands where a variable seldom does.
    fn threshold(&self, is_likely_literal: bool) -> Look {
        match self.name.kind {
            _ if self.is_loose() => Look::Random,
            Kind::Doubtful => Look::Random,
            _ if self.is_setting() => Look::Words,
            Kind::Password if is_likely_literal => Look::Words,
            Kind::Password | Kind::Key => Look::Numbered,
        }
    }

    /// Whether a value ends as a secret's name does, which a generated one would not: `rsa2048PrivateKey`.
    fn ends_like_name(&self, value: &[u8]) -> bool {
        let last = pieces(value).filter(|piece| !piece[0].is_ascii_digit()).last().unwrap_or_default();
        let has_long_number = run_back(value, |byte| byte.is_ascii_digit()) >= 3;
        let is_last_of_name = pieces(self.name.text).last().is_some_and(|own| own.eq_ignore_ascii_case(last));
        !self.is_setting() && !has_long_number && (is_last_of_name || is_among(last, &[self.name.word]))
    }

    /// Whether a value only names the secret again, as `newPassword` and `"x-api-key"` do.
    fn is_name_again(&self, value: &[u8]) -> bool {
        if self.is_setting() {
            return is_among(value, &[self.name.word]) || value.eq_ignore_ascii_case(self.name.text);
        }
        let starts_like_name = pieces(value).next().is_some_and(|first| is_among(first, &[self.name.word]));
        let ends_like_code = pieces(value).last().is_some_and(|last| is_among(last, CODE_WORDS));
        self.ends_like_name(value) || ends_like_code || (starts_like_name && !value.iter().any(u8::is_ascii_digit))
    }

    fn quoted_secret(&self, Opening { quote, inside, is_wrapped }: Opening<'a>) -> Option<&'a [u8]> {
        let read = |cursor: Cursor<'a>| cursor.quoted(quote).unwrap_or_else(|| cursor.word(b""));
        let sample = read(inside.sampled());
        let look = Look::of(sample);
        // In `"token=" + token + "&"`, the quote closes the string that the name is in.
        let quotes_before = self.name.before.iter().filter(|&byte| [*byte] == *quote).count();
        let may_close = !self.is_quoted && (quotes_before % 2 == 1 || b"+.?=&|;)%<>*/\\([^".contains(sample.first()?));
        let is_one_run =
            sample.iter().all(|&byte| is_in_token(byte) || b"+/=".contains(&byte)) && !sample.ends_with(b"+");
        if b",:]} \t".contains(sample.first()?) || (may_close && quotes_before > 0 && !is_one_run) {
            return None;
        }
        let is_secret = match look {
            Look::Random if self.ends_like_name(sample) => false,
            Look::Random => !sample.contains(&b' ') || (self.name.kind == Kind::Password && !is_prose(sample)),
            _ if is_wrapped || may_close => false,
            _ if self.is_setting() => look >= self.threshold(true) && !self.is_name_again(sample),
            _ => {
                // Of a lexer's tokens, many have a digit. Few have three.
                let digits = sample.iter().filter(|byte| byte.is_ascii_digit()).count();
                let is_name = match self.name.kind {
                    Kind::Password => look == Look::Words && self.is_name_again(sample),
                    _ => digits < 3 || sample.contains(&b' ') || is_member(sample),
                };
                let is_in_list = self.separator == Separator::Comma && !self.name.text.starts_with(b"--");
                look >= self.threshold(true) && !is_name && !is_in_list && !is_prose(sample)
            }
        };
        is_secret.then(|| read(inside))
    }

    fn bare_secret(&self) -> Option<(Cursor<'a>, &'a [u8])> {
        let mut value = self.value;
        match self.separator {
            Separator::Comma => return None,
            // A block of YAML starts on the next line.
            Separator::SpacedColon if value.take("|") || value.take(">") => {
                value.take_while(|byte| byte == b'-' || byte.is_ascii_whitespace());
                return (Look::of(value.sampled().word(b"")) == Look::Random).then(|| (value, value.word(b"")));
            }
            // `${TOKEN:-…}` has a default, and a printed map has a list.
            Separator::Colon => _ = value.take("-") || value.take("["),
            _ => {}
        }
        let is_whole_line = self.is_whole_line(value);
        let stops: &[u8] = match self.separator {
            _ if self.name.is_in_query() => b"&#)]<>",
            Separator::Equals if self.is_in_list() => b";",
            _ if is_whole_line || self.is_setting() || self.name.is_flag() => b"",
            _ => b",;&<>()[]{}",
        };
        let read = |cursor: Cursor<'a>| without_closers(cursor.word(stops));
        let sample = read(value.sampled());
        let (look, after) = (Look::of(sample), value.after(sample.len()));
        let is_secret = look >= self.threshold(is_whole_line || self.is_field(after))
            && !is_expression(value.sampled().rest(), sample)
            && match look {
                Look::Random => !self.ends_like_name(sample),
                _ => !self.is_name_again(sample) && !self.reads_as_code(sample, look, after),
            };
        is_secret.then(|| (value, read(value)))
    }

    /// Whether the pair is one of several with semicolons between them, as in a connection string.
    fn is_in_list(&self) -> bool {
        let next_name = self.value.sampled().word(b"").split(|&byte| byte == b';').nth(1);
        let is_next_pair = next_name.is_some_and(|next| next.contains(&b'=')) && !self.is_setting();
        !self.name.text.contains(&b'.')
            && !self.is_in_code()
            && (self.name.before.trim_ascii_end().ends_with(b";") || is_next_pair)
    }

    /// Whether the name and one word are all of a line, as in a file of settings. The line may have a prefix.
    fn is_whole_line(&self, value: Cursor) -> bool {
        let (before, word) = (self.name.before, value.sampled().word(b""));
        let mut after = value.after(word.len());
        let ends_line = after.ends_line() && !word.ends_with(b",") && !word.ends_with(b";");
        // The last member of an object in code has no comma either.
        after.take_while(|byte| byte.is_ascii_whitespace());
        let is_last_member = matches!(after.peek(), Some(b'}' | b')' | b']'));
        let is_after_word = matches!(before, [.., letter, b' '] if letter.is_ascii_lowercase());
        let is_indented = matches!(before, [.., b' ' | b'\t', b' ' | b'\t'] | [b'\t']);
        let may_be_statement = self.separator == Separator::SpacedEquals || self.separator == Separator::Equals;
        let is_statement = may_be_statement && (is_indented || is_member_of_self(self.name.text));
        ends_line && !(self.is_quoted || self.is_in_code() || is_last_member || is_after_word || is_statement)
    }

    /// Whether the pair is one of several in a line of data, and its value ends just before `after`.
    fn is_field(&self, after: Cursor) -> bool {
        let is_after_field = matches!(self.name.before, [.., b'!'..=b'~', b' '] | [.., b'[' | b'"' | b'\''] | []);
        let ends_well = after.ends_line() || after.peek().is_some_and(|next| b" ]}\"'\\".contains(&next));
        match self.separator {
            Separator::Tag => after.rest().starts_with(b"</"),
            Separator::Equals if self.is_in_list() => true,
            Separator::Equals | Separator::Colon => {
                is_after_field && ends_well && !self.is_in_code() && !self.is_quoted
            }
            // After a flag, a word with more words after it is its description.
            Separator::Blank => after.ends_line() || after.rest().starts_with(b" -"),
            _ => false,
        }
    }

    /// Whether a `value` that is not random is more likely a constant, a variable or a part of a help text.
    fn reads_as_code(&self, value: &[u8], look: Look, after: Cursor) -> bool {
        let starts_word = value[0].is_ascii_alphanumeric();
        let is_call_argument = matches!(after.rest(), [b')', ..] | [b',', ..=b' ', ..]) && look == Look::Words;
        if self.is_setting() {
            return is_call_argument || !(starts_word || b"!@#".contains(&value[0]) || !value[0].is_ascii());
        }
        let is_number = value.starts_with(b"0x") || value.iter().all(u8::is_ascii_digit);
        let is_constant = is_number && self.name.kind != Kind::Password && value.len() < 12;
        let is_statement = self.separator == Separator::SpacedEquals && after.peek() == Some(b';');
        let is_capitals = look == Look::Words && !value.iter().any(u8::is_ascii_lowercase);
        let is_short = value.len() < 6
            || (self.name.kind == Kind::Key && value.iter().filter(|byte| byte.is_ascii_digit()).count() < 3);
        !starts_word
            || (look == Look::Words && !value.is_ascii())
            || is_constant
            || is_statement
            || is_capitals
            || is_short
    }
}

/// `word` without the signs at its end that belong to what is around it.
fn without_closers(word: &[u8]) -> &[u8] {
    if word.len() >= SAMPLE {
        return word;
    }
    let is_closer = |byte: u8| match byte {
        b')' => !word.contains(&b'('),
        b']' => !word.contains(&b'['),
        b'}' => !word.contains(&b'{'),
        _ => matches!(byte, b',' | b';'),
    };
    &word[..word.len() - run_back(word, is_closer)]
}

fn is_member_of_self(name: &[u8]) -> bool {
    name.starts_with(b"self.") || name.starts_with(b"this.")
}

/// Whether `text` is names with dots between them, as in `config.shop2Key`.
fn is_member(text: &[u8]) -> bool {
    let is_name = |part: &[u8]| !part.first().is_some_and(u8::is_ascii_digit) && !is_random(part);
    text.contains(&b'.') && text.split(|&byte| byte == b'.').all(is_name)
}

/// Whether `text`, which starts with `value`, starts with a member, a call, an index or an operation.
fn is_expression(text: &[u8], value: &[u8]) -> bool {
    let text = text.strip_prefix(b"*").unwrap_or(text);
    let (path, rest) = text.split_at(run(text, |byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte)));
    let is_applied = matches!(rest, [b'(' | b'[' | b'{', ..] | [b'<', b'A'..=b'z', ..] | [b'!', b'(', ..]);
    let has_operator = ["||", "&&", "=>", "->", "?.", "::", "??"].iter().any(|operator| contains(value, operator));
    let has_long_random_part = value.split(|byte| !byte.is_ascii_alphanumeric()).any(is_random);
    // A generated password can have any sign in it.
    let is_generated = has_long_random_part && value.len() > path.len() + 1;
    is_member(path) || ((is_applied || has_operator) && !is_generated)
}
