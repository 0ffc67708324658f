//! The stored form of a capture, which docs/saved-form.md specifies, and its conversions.
//!
//! These types are frozen, down to the order of their fields, which the checksum depends on. A new version may only add
//! optional fields and values. No other type is serialised, so all others are free to change.

use crate::choose::{
    self, BinaryData, Candidate, Candidates, Counted, Counts, Format, JsonText, LOG, LineAt, MATCHES, Ranked,
    SharedText, ValueAt,
};
use crate::focus::Focus;
use crate::options::{self, Cleaning, Compaction, Settings};
use crate::secrets::{self, Secrets};
use crate::stream::doubt;
use serde::{Deserialize, Serialize};
use std::num::NonZero;

/// Writes one of these types as JSON. All go through one type of writer, so that the binary has their code only once.
pub fn write(value: &impl Serialize, into: &mut dyn std::io::Write) {
    serde_json::to_writer(into, value).expect("these types have a JSON form");
}

/// Declares a stored enum, and converts between it and the `$inner` one whose variants have the same names.
macro_rules! stored_enum {
    ($name:ident = $inner:path, $case:literal { $($variant:ident $(($value:ident: $type:ty))?),+ }) => {
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = $case)]
        pub enum $name {
            $($variant $(($type))?,)+
        }

        const _: () = {
            type Inner = $inner;

            impl From<Inner> for $name {
                fn from(inner: Inner) -> Self {
                    match inner { $(Inner::$variant $(($value))? => Self::$variant $(($value.into()))?,)+ }
                }
            }

            impl From<$name> for Inner {
                fn from(stored: $name) -> Self {
                    match stored { $($name::$variant $(($value))? => Self::$variant $(($value.into()))?,)+ }
                }
            }
        };
    };
}

stored_enum!(Unended = super::saved::Unended, "lowercase" { Open, Failed, Discarded });
stored_enum!(Keep = options::Keep, "lowercase" { Tail, Head, Ends, Relevant, Json, Auto });
stored_enum!(Redacted = secrets::Redacted, "lowercase" { Shapes, Values });
stored_enum!(Ending = crate::ending::Ending, "camelCase" { ExitCode(code: i64), SignalCode(name: String), StartError(code: String) });
stored_enum!(NotJson = doubt::NotJson, "kebab-case" { Syntax, StopsEarly, GoesOn, TooDeep, LongToken });
stored_enum!(Warning = doubt::Doubt, "kebab-case" { NotUtf8, Utf16WithoutMark, OnlyCarriageReturns, NotJson(reason: NotJson) });

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Saved {
    pub version: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unended: Option<Unended>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Output>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crc32: Option<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Output {
    pub options: Options,
    pub total_bytes: u64,
    pub text_bytes: u64,
    pub within_limit: bool,
    pub incomplete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<Ending>,
    pub defused: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redacted: Option<u64>,
    pub warnings: Vec<Warning>,
    pub spans: Vec<Span>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<File>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub raw: Option<Raw>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_json_at: Option<[u64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read_as: Option<ReadAs>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub raw_lines: Vec<u64>,
}

/// What the lines of a text do not say of it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReadAs {
    format: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    banner: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    trailer: String,
}

/// The stored lines of `ranked`, and whatever else it has if that is not what [`ranked_of`] assumes.
pub fn lines_of(ranked: &Ranked) -> (Vec<Line>, Option<ReadAs>) {
    let (lines, banner, trailer) = match &ranked.candidates {
        Candidates::Lines(lines) => (
            lines.iter().map(|line| Line::of_line(line).with_counts_of(ranked.format)).collect(),
            String::new(),
            String::new(),
        ),
        Candidates::Json(json) => {
            (json.values.iter().map(Line::of_value).collect(), json.banner.clone(), json.trailer.clone())
        }
    };
    let is_assumed = [LOG.format, Format::JSON].contains(&ranked.format) && banner.is_empty() && trailer.is_empty();
    (lines, (!is_assumed).then(|| ReadAs { format: ranked.format.name().into(), banner, trailer }))
}

/// What stored `lines` stand for, unless they contradict each other. By themselves they are JSON or a log.
pub fn ranked_of(lines: Vec<Line>, read_as: Option<ReadAs>) -> Option<Ranked> {
    let is_json = lines.first().is_some_and(|first| first.member.is_some());
    let (format, banner, trailer) = match read_as {
        Some(ReadAs { format, banner, trailer }) => (choose::format_named(&format)?, banner, trailer),
        None => (if is_json { Format::JSON } else { LOG.format }, String::new(), String::new()),
    };
    let candidates = match format {
        Format::JSON if is_json => Candidates::Json(JsonText {
            banner,
            values: lines.into_iter().map(Line::into_value).collect::<Option<_>>()?,
            trailer,
        }),
        Format::JSON => return None,
        _ => Candidates::Lines(
            lines.into_iter().map(|line| line.with_counts_of(format).into_line()).collect::<Option<_>>()?,
        ),
    };
    Some(Ranked { format, candidates })
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Options {
    max_input_bytes: usize,
    keep: Keep,
    #[serde(rename = "match")]
    terms: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ignore: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    compact: bool,
    clean: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    defuse: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    redact: Option<Redacted>,
    salvage: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    focused: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    gentle: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    compact_all: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    default_keep: bool,
}

impl From<Settings> for Options {
    fn from(settings: Settings) -> Self {
        Self {
            compact: settings.compacts(),
            compact_all: settings.compaction == Compaction::All && settings.keep == options::Keep::Auto,
            clean: settings.cleans(),
            gentle: settings.cleaning == Cleaning::Gentle,
            max_input_bytes: settings.max_input_bytes,
            keep: settings.keep.into(),
            default_keep: settings.has_default_keep,
            terms: settings.terms,
            ignore: settings.ignore,
            columns: settings.columns,
            defuse: settings.defuse,
            redact: settings.redact.map(Into::into),
            salvage: settings.salvage,
            focused: settings.focus.is_given(),
        }
    }
}

impl From<Options> for Settings {
    fn from(options: Options) -> Self {
        Self {
            max_input_bytes: options.max_input_bytes,
            compaction: match options.keep {
                _ if !options.compact => Compaction::Off,
                Keep::Auto if !options.compact_all => Compaction::Logs,
                _ => Compaction::All,
            },
            keep: options.keep.into(),
            has_default_keep: options.default_keep,
            terms: options.terms,
            ignore: options.ignore,
            focus: Focus::forgotten(options.focused),
            cleaning: match (options.clean, options.gentle) {
                (false, _) => Cleaning::Off,
                (true, true) => Cleaning::Gentle,
                (true, false) => Cleaning::Full,
            },
            columns: options.columns,
            defuse: options.defuse,
            redact: options.redact.map(Into::into),
            secrets: Secrets::default(),
            salvage: options.salvage,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Span {
    Whole(String),
    Head(String),
    Tail(String),
    Line(Box<Line>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum File {
    Written(String),
    Unwritten(String),
    Failed { code: String, message: String },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Raw {
    /// The raw output is the UTF-8 of the whole span, as it is for most short outputs.
    AsText,
    Base64(String),
}

/// A line, or with `member` a JSON value.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Line {
    start: u64,
    number: u64,
    rank: u16,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    clip: Option<Clip>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeats: Option<Repeats>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wrapper: Option<Wrapper>,
    #[serde(skip_serializing_if = "Option::is_none")]
    companion: Option<NonZero<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    finds: Option<Vec<Find>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    member: Option<Member>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    title: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    counted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    counted_before: Option<NonZero<u32>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    crlf: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    binary: Option<Binary>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    also_counted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    also_counted_before: Option<NonZero<u32>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Binary {
    bytes: u64,
    last_number: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Clip {
    missing_bytes: u64,
    tail: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Repeats {
    count: u64,
    last_number: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Wrapper {
    bytes: u64,
    source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    whole_line: Option<Box<str>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Find {
    offset: u64,
    before: String,
    term: String,
    after: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Member {
    key: String,
    child_count: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    counted_children: Option<NonZero<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inner: Option<Box<Inner>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Inner {
    text_bytes: u64,
    lines: Vec<Line>,
    #[serde(skip_serializing_if = "Option::is_none")]
    read_as: Option<ReadAs>,
}

impl Line {
    fn of<At>(candidate: &Candidate<At>, number: u64) -> Self {
        let Candidate { offset: start, rank, parent, companion, .. } = *candidate;
        let clip =
            candidate.clip.as_ref().map(|clip| Clip { missing_bytes: clip.missing_bytes, tail: clip.tail.to_string() });
        let find = |choose::Find { offset, before, term, after }| Find { offset, before, term, after };
        let finds = (!candidate.finds.is_empty()).then(|| candidate.finds.iter().cloned().map(find).collect());
        let text = candidate.text.to_string();
        let repeats = None;
        let wrapper = None;
        let member = None;
        Self {
            start,
            number,
            rank,
            text,
            clip,
            repeats,
            parent,
            wrapper,
            companion,
            finds,
            member,
            title: false,
            counted: false,
            counted_before: None,
            crlf: false,
            binary: None,
            also_counted: false,
            also_counted_before: None,
        }
    }

    fn into_candidate<At>(self, at: At) -> Candidate<At> {
        let Self { start: offset, rank, parent, companion, .. } = self;
        let clip =
            self.clip.map(|Clip { missing_bytes, tail }| choose::Clip { missing_bytes, tail: tail.into() }.into());
        let find = |Find { offset, before, term, after }| choose::Find { offset, before, term, after };
        let finds = self.finds.into_iter().flatten().map(find).collect();
        Candidate { offset, rank, parent, companion, text: SharedText::from(self.text), clip, finds, at }
    }

    pub fn of_line(line: &choose::Line) -> Self {
        let repeats =
            line.at.repeats.as_deref().map(|&choose::Repeats { count, last_number }| Repeats { count, last_number });
        let wrapper = line.at.wrapper.as_ref().map(|wrapper| Wrapper {
            bytes: wrapper.bytes,
            source: wrapper.source.to_string(),
            whole_line: wrapper.whole_line.clone(),
        });
        let Counts { failures, items } = line.at.counts_before;
        Self {
            repeats,
            wrapper,
            title: line.at.is_file_name,
            counted: line.at.counted == Some(Counted::Failure),
            counted_before: NonZero::new(failures),
            also_counted: line.at.counted == Some(Counted::Item),
            also_counted_before: NonZero::new(items),
            crlf: line.at.lost_return,
            binary: line.at.binary.as_deref().map(|&BinaryData { bytes, last_number }| Binary { bytes, last_number }),
            ..Self::of(line, line.at.number)
        }
    }

    fn of_value(value: &choose::Value) -> Self {
        let ValueAt { position, key, child_count, has_failure, failures_before, failed_children, inner } = &value.at;
        let inner = inner.as_ref().map(|inner| {
            let (lines, read_as) = lines_of(&inner.ranked);
            Inner { text_bytes: inner.text_bytes, lines, read_as }.into()
        });
        let member = Some(Member {
            key: key.to_string(),
            child_count: *child_count,
            counted_children: NonZero::new(*failed_children),
            inner,
        });
        Self {
            member,
            counted: *has_failure,
            counted_before: NonZero::new(*failures_before),
            ..Self::of(value, *position)
        }
    }

    /// The first count is of failures, and the second of items. Matches have always stored their files first, so for
    /// that `format` the two change places.
    fn with_counts_of(mut self, format: Format) -> Self {
        if format == MATCHES.format {
            std::mem::swap(&mut self.counted, &mut self.also_counted);
            std::mem::swap(&mut self.counted_before, &mut self.also_counted_before);
        }
        self
    }

    /// The line that it stores, unless it stores a value.
    pub fn into_line(mut self) -> Option<choose::Line> {
        let repeats =
            self.repeats.take().map(|Repeats { count, last_number }| choose::Repeats { count, last_number }.into());
        let wrapper = self.wrapper.take().map(|Wrapper { bytes, source, whole_line }| {
            choose::Wrapper { bytes, source: source.into(), whole_line }.into()
        });
        let at = LineAt {
            number: self.number,
            repeats,
            wrapper,
            is_file_name: self.title,
            lost_return: self.crlf,
            binary: self.binary.take().map(|Binary { bytes, last_number }| BinaryData { bytes, last_number }.into()),
            counted: self.counted.then_some(Counted::Failure).or(self.also_counted.then_some(Counted::Item)),
            counts_before: Counts {
                failures: self.counted_before.map_or(0, NonZero::get),
                items: self.also_counted_before.map_or(0, NonZero::get),
            },
            ..Default::default()
        };
        self.member.is_none().then(|| self.into_candidate(at))
    }

    /// The value that it stores, unless it stores a line.
    fn into_value(mut self) -> Option<choose::Value> {
        let Member { key, child_count, counted_children, inner } =
            self.member.take().filter(|_| self.repeats.is_none())?;
        let inner = match inner.map(|inner| *inner) {
            Some(Inner { text_bytes, lines, read_as }) => {
                Some(choose::Inner { ranked: ranked_of(lines, read_as)?, text_bytes }.into())
            }
            None => None,
        };
        let [failures_before, failed_children] =
            [self.counted_before, counted_children].map(|count| count.map_or(0, NonZero::get));
        let at = ValueAt {
            position: self.number,
            key: key.into(),
            child_count,
            has_failure: self.counted,
            failures_before,
            failed_children,
            inner,
        };
        Some(self.into_candidate(at))
    }
}
