//! The one rule for a value under a secret's name: a name, a separator and a value.
//!
//! The same three parts make an assignment in code, which must stay. So the more a place could be code, the more its
//! value has to look like a secret.

use super::Found;
use super::changes::{add_changed_words, value_after_arrow};
use super::cursor::{BEHIND, Cursor, SAMPLE, contains, is_among, is_in_token, run_back};
use super::headers;
use super::look::{Look, is_prose, is_random, pieces};
use super::names::{Kind, Name};
use super::records::value_key;
use super::separator::{Separator, take_separator};
use crate::text::runs::run;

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
    value.skip_colours();
    let is_quoted = value.take_quote().is_some();
    value.skip_colours();
    // `isShown ? "password" : "text"` names nothing.
    let before_quote = &name.before[..name.before.len() - run_back(name.before, |byte| b"\"' ".contains(&byte))];
    if before_quote.ends_with(b"?")
        && value.after(run(value.sampled().rest(), |byte| byte == b' ')).peek() == Some(b':')
    {
        return None;
    }
    // What closes an index, a member, and emphasis in Markdown.
    _ = value.take("]") || value.take(".value") || value.take("**");
    let key = value_key(value);
    let is_in_tag = key.as_ref().map_or(name.before.ends_with(b"<"), |key| key.is_tag);
    let is_distant = key.as_ref().is_some_and(|key| !key.is_next);
    value = key.map_or(value, |key| key.end);
    let separator = take_separator(&mut value, is_quoted, is_in_tag)?;
    let pair = Pair { name, is_quoted, is_distant, separator, value };
    if pair.is_loose() && !pair.name.ends_with_word {
        return None;
    }
    if add_changed_words(value, pair.threshold(false), found).is_some() {
        return None;
    }
    pair.add_secret(found);
    let value = value_after_arrow(value)?;
    Pair { value, is_distant: pair.is_distant || { value }.take_quote().is_none(), ..pair }.add_secret(found)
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
    /// Whether other fields or values stand between the two, so that plain words may be anything.
    is_distant: bool,
    separator: Separator,
    value: Cursor<'a>,
}

impl<'a> Pair<'a> {
    fn add_secret(&self, found: &mut Found) -> Option<()> {
        // A list or a call that has the name as a variable gives it no value.
        if self.separator == Separator::Comma && !self.is_quoted && !self.is_likely_password() {
            return None;
        }
        let opening = self.opening();
        let inside = opening.map_or(self.value, |opening| opening.inside);
        let may_have_scheme = !matches!(self.separator, Separator::Blank | Separator::Call);
        if may_have_scheme && headers::credentials(&self.name, inside, found) {
            return None;
        }
        let (start, secret) = match opening {
            Some(opening) => (opening.inside, self.quoted_secret(opening)?),
            None => self.bare_secret()?,
        };
        found.add(start, secret)
    }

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
        match self.separator {
            Separator::Equals => is_variable || self.name.is_flag() || self.name.is_in_query(),
            Separator::Blank | Separator::Comma => self.is_declared(),
            _ => false,
        }
    }

    /// Whether what comes before the name says that its value follows, with only a blank or a comma between them.
    fn is_declared(&self) -> bool {
        let before = self.name.before.trim_ascii_end();
        let last_word = before.rsplit(|&byte| byte == b' ').next().unwrap_or_default();
        let has_string = { self.value }.take_quote() == Some(b"'");
        let is_variable = self.name.is_capitals() && is_among(last_word, &["env", "setenv", "setx"]);
        let is_constant = self.name.is_capitals() && self.is_quoted && self.callee().ends_with(b"define");
        let is_in_sql = has_string
            && !self.is_quoted
            && (self.name.text == b"PASSWORD" || is_among(last_word, &["with", "encrypted"]));
        // As in `.netrc`.
        let follows_login = self.name.text == b"password"
            && before.rsplit(|&byte| byte == b' ').nth(1) == Some(b"login")
            && (contains(before, "machine ") || contains(before, "default "));
        self.name.kind != Kind::Doubtful && (is_variable || is_constant || is_in_sql || follows_login)
    }

    /// What comes before the bracket, if the name is the first argument of a call.
    fn callee(&self) -> &'a [u8] {
        let before = self.name.before;
        let before = &before[..before.len() - run_back(before, |byte| b"\"'\\ ".contains(&byte))];
        before.strip_suffix(b"(").unwrap_or_default()
    }

    /// Whether a password's name and one value are all that a line or a call has, or the value is like a password.
    fn is_likely_password(&self) -> bool {
        let mut after = self.value;
        after.take("(");
        match after.take_quote() {
            Some(quote) => after = after.after(after.sampled().quoted(quote).map_or(0, <[u8]>::len)),
            None => after = after.after(after.sampled().word(b"").len()),
        }
        after.take_quote();
        let starts_line =
            !self.name.before.iter().any(u8::is_ascii_alphabetic) || self.name.before.ends_with(b"define ");
        let is_one_word = self.name.text.len() == self.name.word.len();
        let is_alone = match self.separator {
            Separator::Blank => {
                starts_line && !self.is_quoted && after.ends_line() && !self.value.sampled().word(b"").contains(&b',')
            }
            Separator::Comma if !self.is_quoted => self.name.before.is_empty() && !is_one_word && after.ends_line(),
            Separator::Comma => {
                let callee = pieces(self.callee()).collect::<Vec<_>>();
                let sets = callee
                    .iter()
                    .rev()
                    .take(3)
                    .any(|piece| is_among(piece, &["set", "put", "putenv", "setenv", "getenv", "env", "add"]));
                let names_setting = sets || (self.name.is_capitals() && !callee.is_empty());
                names_setting && after.rest().trim_ascii_start().starts_with(b")")
            }
            Separator::Call => self.name.text == b"PASSWORD",
            _ => false,
        };
        self.name.kind == Kind::Password && (is_alone || (self.separator != Separator::Call && self.has_mixed_value()))
    }

    /// Whether the value has what the rules for a password ask for: small letters, a digit, and a capital or a sign.
    fn has_mixed_value(&self) -> bool {
        let mut inside = self.value;
        let is_literal = inside.take_quote().is_some() || self.separator == Separator::Blank;
        let word = inside.sampled().word(b",;()[]{}<>=.:_");
        let has = |is_such: fn(&u8) -> bool| word.iter().any(is_such);
        let has_capital_or_sign = has(u8::is_ascii_uppercase) || has(|byte| b"!@#$%^&*".contains(byte));
        let ends_value = inside.after(word.len()).peek().is_none_or(|next| next <= b' ' || b"\"'\\".contains(&next));
        is_literal
            && ends_value
            && word.len() >= 8
            && has(u8::is_ascii_lowercase)
            && has(u8::is_ascii_digit)
            && has_capital_or_sign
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
        let is_unmarked = matches!(self.separator, Separator::Blank | Separator::Comma | Separator::Call);
        is_end_of_phrase || (is_unmarked && !self.name.is_flag() && !self.is_declared())
    }

    /// The least that a value must look like. `is_likely_literal` says that it stands where a variable seldom does.
    fn threshold(&self, is_likely_literal: bool) -> Look {
        match self.name.kind {
            _ if self.is_loose() && !self.is_likely_password() => Look::Random,
            Kind::Doubtful => Look::Random,
            _ if self.is_loose() || self.is_distant => Look::Numbered,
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
        if self.separator == Separator::Call && !self.is_likely_password() {
            return None;
        }
        let is_wrapped = is_wrapped && self.separator != Separator::Call;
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
                let is_in_list = self.separator == Separator::Comma
                    && !self.name.text.starts_with(b"--")
                    && !self.is_likely_password();
                look >= self.threshold(true) && !is_name && !is_in_list && !is_prose(sample)
            }
        };
        is_secret.then(|| read(inside))
    }

    fn bare_secret(&self) -> Option<(Cursor<'a>, &'a [u8])> {
        let mut value = self.value;
        match self.separator {
            Separator::Call => return None,
            Separator::Comma if self.is_quoted => return None,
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
            || (look == Look::Words && self.may_be_type(value))
    }

    /// Whether `value` is a name with a capital, among lines that declare the fields of a class and their types.
    fn may_be_type(&self, value: &[u8]) -> bool {
        const OF_CLASSES: [&str; 6] = ["class ", "interface ", " def ", ": str\n", ": int\n", ": bool\n"];
        let above = &self.value.text[self.value.at.saturating_sub(BEHIND)..self.value.at];
        let is_in_class = OF_CLASSES.iter().any(|sign| contains(above, sign));
        self.separator == Separator::SpacedColon && value[0].is_ascii_uppercase() && is_in_class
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
