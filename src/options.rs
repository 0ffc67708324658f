//! The options that apply to one output, as they are given and once every default is filled in.

use crate::error::{Code, Error, Result};
use crate::focus::Focus;
use crate::framing::{SHORT_TAG_BYTES, TAG_BYTES};
use crate::limits::{COLUMNS, HANDOFF_MAX_BYTES, MAX_LIMIT, MAX_OWN_TOKENS, MAX_TERM_BYTES, MAX_TERMS, MIN_SHARE};
use crate::secrets::{Redact, Redacted, Secrets};
use crate::spill::SpillDir;
use crate::stream::Stage;
use crate::stream::defuse::{Defuser, Stripper, can_defuse};
use crate::stream::redact::Redactor;
use crate::stream::terminal::{Gentle, Terminal};

/// Which part of a long output crosses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keep {
    /// Its end.
    #[default]
    Tail,
    /// Its start.
    Head,
    /// A quarter from its start, and the rest from its end.
    Ends,
    /// The same as [`Keep::Auto`], but it neither cleans nor compacts by default.
    Relevant,
    /// The parts of a JSON value that matter most, as JSON. Of any other text, the same as [`Keep::Relevant`].
    Json,
    /// Whatever suits the [format](crate::Format) that the output turns out to have. It cleans gently, and implies `compact`.
    Auto,
}

impl Keep {
    /// Whether it chooses from all of an output, as against keeping its ends.
    pub fn chooses(self) -> bool {
        matches!(self, Self::Relevant | Self::Json | Self::Auto)
    }

    /// Whether it keeps the same parts as `other`, given the same other options.
    pub(crate) fn is_like(self, other: Self) -> bool {
        self == other || (self.can_compact() && other.can_compact())
    }

    fn can_compact(self) -> bool {
        matches!(self, Self::Relevant | Self::Auto)
    }
}

/// How much of what a terminal would act on is applied and removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cleaning {
    Off,
    /// Sequences and redrawn progress go, and every other byte stays. It is the default of [`Keep::Auto`].
    Gentle,
    /// The text is what a terminal would have shown.
    Full,
}

/// Which outputs lose the wrappers of their lines. Unless it is off, notices have a short tag too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compaction {
    Off,
    /// It is the default of [`Keep::Auto`].
    Logs,
    /// Answers and diffs do too.
    All,
}

/// Whether to keep the text from being read as a model's control tokens.
#[derive(Clone, Debug)]
pub enum Defuse {
    /// Leave it as it is.
    Off,
    /// Break the common tokens and these further ones, and remove invisible characters.
    On(Vec<String>),
}

/// The options of a capture, which `compose` takes too. `None` leaves the choice to a capture, or else to the default.
#[derive(Clone, Debug, Default)]
pub struct CaptureOptions {
    /// The most bytes of the output's text that may cross.
    pub max_input_bytes: Option<usize>,
    /// Which part of a long output crosses.
    pub keep: Option<Keep>,
    /// With a `keep` that chooses, terms whose lines rank above all others.
    pub terms: Option<Vec<String>>,
    /// With a `keep` that chooses, terms whose lines, and the blocks under those, rank below all others.
    pub ignore: Option<Vec<String>>,
    /// With a `keep` that chooses, what the reader is working on. The parts that have its words get more room.
    pub focus: Option<Focus>,
    /// With [`Keep::Relevant`] or [`Keep::Auto`], whether to take the wrappers off chosen lines, and to shorten the lines for gaps.
    pub compact: Option<bool>,
    /// Whether to apply and remove terminal control sequences.
    pub clean: Option<bool>,
    /// With `clean`, the width of the terminal that the output was written to.
    pub columns: Option<usize>,
    /// Whether to keep the text from being read as a model's control tokens.
    pub defuse: Option<Defuse>,
    /// Whether to replace secrets.
    pub redact: Option<Redact>,
    /// Where the whole output goes if the task does not hold it.
    pub spill_dir: Option<SpillDir>,
    /// Whether to go on without a spill file that fails.
    pub salvage: Option<bool>,
}

/// [`CaptureOptions`] with nothing left open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub max_input_bytes: usize,
    pub keep: Keep,
    /// Whether no option has asked for that.
    pub has_default_keep: bool,
    pub terms: Vec<String>,
    pub ignore: Vec<String>,
    pub focus: Focus,
    pub compaction: Compaction,
    pub cleaning: Cleaning,
    pub columns: Option<usize>,
    /// If it is on, the caller's own tokens, sorted.
    pub defuse: Option<Vec<String>>,
    pub redact: Option<Redacted>,
    pub secrets: Secrets,
    pub salvage: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_input_bytes: HANDOFF_MAX_BYTES,
            keep: Keep::default(),
            has_default_keep: true,
            terms: Vec::new(),
            ignore: Vec::new(),
            focus: Focus::default(),
            compaction: Compaction::Off,
            cleaning: Cleaning::Off,
            columns: None,
            defuse: None,
            redact: None,
            secrets: Secrets::default(),
            salvage: false,
        }
    }
}

impl Settings {
    /// The settings that `options` ask for, with a default for each that they leave open.
    pub fn of(options: &CaptureOptions) -> Result<Self> {
        let cleaning = match Self::default().keep_for(options) {
            // A width says that the output was written to a terminal.
            Keep::Auto if options.columns.is_some() => Cleaning::Full,
            Keep::Auto if options.clean.is_none() => Cleaning::Gentle,
            _ => Cleaning::Off,
        };
        Self { cleaning, ..Self::default() }.with(options)
    }

    /// The `keep` that `options` ask for, given these settings. If neither has one, a focus asks for `"auto"`.
    pub fn keep_for(&self, options: &CaptureOptions) -> Keep {
        let unasked = if self.has_default_keep && options.focus.is_some() { Keep::Auto } else { self.keep };
        options.keep.unwrap_or(unasked)
    }

    /// These settings, with those that `options` give in their place.
    pub fn with(&self, options: &CaptureOptions) -> Result<Self> {
        let keep = self.keep_for(options);
        let cleaning = match (options.clean, self.cleaning) {
            (Some(false), _) => Cleaning::Off,
            (Some(true), Cleaning::Off) => Cleaning::Full,
            // A capture that has been cleaned in either way counts as cleaned.
            (_, own) => own,
        };
        // What only makes sense beside another option is not inherited once that option is changed.
        let terms = |given: &Option<Vec<String>>, own| {
            given.as_ref().or(keep.chooses().then_some(own)).cloned().unwrap_or_default()
        };
        let for_choosing = [
            ("match", options.terms.is_some()),
            ("ignore", options.ignore.is_some()),
            ("focus", options.focus.is_some()),
        ];
        if let Some((name, _)) = for_choosing.iter().find(|(_, is_given)| *is_given && !keep.chooses()) {
            return Err(invalid(&format!("The \"{name}\" option needs keep: \"auto\", \"relevant\" or \"json\".")));
        }
        if options.compact == Some(true) && !keep.can_compact() {
            return Err(invalid("The \"compact\" option needs keep: \"auto\" or \"relevant\"."));
        }
        if matches!(&options.defuse, Some(Defuse::On(tokens)) if tokens.len() > MAX_OWN_TOKENS) {
            return Err(invalid(&format!("The \"defuse\" option takes at most {MAX_OWN_TOKENS} tokens.")));
        }
        let (redact, secrets) = match &options.redact {
            Some(Redact::On(secrets)) => (Some(secrets.kind()), secrets.clone()),
            Some(Redact::Off) => (None, Secrets::default()),
            None => (self.redact, self.secrets.clone()),
        };
        let settings = Self {
            max_input_bytes: options.max_input_bytes.unwrap_or(self.max_input_bytes),
            keep,
            has_default_keep: self.has_default_keep && options.keep.is_none() && options.focus.is_none(),
            terms: terms(&options.terms, &self.terms),
            ignore: terms(&options.ignore, &self.ignore),
            focus: options.focus.as_ref().or(keep.chooses().then_some(&self.focus)).cloned().unwrap_or_default(),
            compaction: match options.compact {
                Some(true) => Compaction::All,
                None if self.compacts() && keep.can_compact() => self.compaction,
                None if keep == Keep::Auto && self.keep != keep => Compaction::Logs,
                _ => Compaction::Off,
            },
            cleaning,
            columns: options.columns.or(self.columns.filter(|_| cleaning != Cleaning::Off)),
            defuse: match &options.defuse {
                Some(Defuse::On(tokens)) => {
                    let mut sorted = tokens.clone();
                    sorted.sort_unstable();
                    sorted.dedup();
                    Some(sorted)
                }
                Some(Defuse::Off) => None,
                None => self.defuse.clone(),
            },
            redact,
            secrets,
            salvage: options.salvage.unwrap_or(self.salvage),
        };
        settings.check()?;
        // Terms are saved, and could never be found.
        if settings.secrets.are_in(settings.terms.iter().chain(&settings.ignore)) {
            return Err(invalid("No term of \"match\" or \"ignore\" may hold a value of \"redact\"."));
        }
        Ok(settings)
    }

    /// Fails unless each setting is in its range, and goes with the others.
    pub fn check(&self) -> Result<()> {
        let out_of_range = |name: &str, least: usize, most: usize| {
            Err(Error::new(
                Code::OutOfRange,
                format!("The \"{name}\" option must be an integer from {least} to {most}."),
            ))
        };
        let is_term = |term: &String| (1..=MAX_TERM_BYTES).contains(&term.len()) && !term.contains(['\n', '\r', '\0']);
        for (name, terms) in [("match", &self.terms), ("ignore", &self.ignore)] {
            if terms.len() > MAX_TERMS || !terms.iter().all(is_term) {
                return Err(invalid(&format!(
                    "The \"{name}\" option takes at most {MAX_TERMS} terms, each of 1 to {MAX_TERM_BYTES} bytes of \
                     well-formed text with no line break or NUL."
                )));
            }
        }
        match self.columns {
            Some(columns) if !COLUMNS.contains(&columns) => out_of_range("columns", *COLUMNS.start(), *COLUMNS.end()),
            Some(_) if !self.cleans() => Err(invalid("The \"columns\" option needs clean: true.")),
            _ if !(MIN_SHARE..=MAX_LIMIT).contains(&self.max_input_bytes) => {
                out_of_range("maxInputBytes", MIN_SHARE, MAX_LIMIT)
            }
            _ if self
                .defuse
                .as_ref()
                .is_some_and(|tokens| !tokens.is_sorted_by(|a, b| a < b) || !can_defuse(tokens)) =>
            {
                Err(invalid(
                    "The \"defuse\" option takes tokens of 2 or more visible characters and \
                 under 256 bytes. A space cannot be first, second or last in one, or stand where defusing would put one.",
                ))
            }
            _ => Ok(()),
        }
    }

    /// The stages that a stream goes through, in order. `redactor` is from [`Settings::redactor`].
    pub fn stages(&self, redactor: Option<Redactor>) -> Vec<Box<dyn Stage>> {
        let mut stages: Vec<Box<dyn Stage>> = Vec::new();
        match self.cleaning {
            Cleaning::Off => {}
            Cleaning::Gentle => stages.push(Box::new(Gentle::default())),
            Cleaning::Full => stages.push(Box::new(Terminal::new(self.columns))),
        }
        if let Some(redactor) = redactor {
            // Defusing would join a secret that invisible characters split, and split one that has a token in it.
            stages.extend(self.defuse.is_some().then(|| Box::new(Stripper::default()) as Box<dyn Stage>));
            stages.push(Box::new(redactor));
        }
        if let Some(own) = &self.defuse {
            stages.push(Box::new(Defuser::new(own)));
        }
        stages
    }

    /// With `redact`, the stage for that. Making one takes time, and a copy of it does not.
    pub fn redactor(&self) -> Option<Redactor> {
        self.redact.map(|_| self.secrets.redactor(self.keep.chooses()))
    }

    /// If the stages of `asked` give other text than these do: that text in words, and the option that differs.
    pub fn other_text(&self, asked: &Self) -> Option<(&'static str, &'static str)> {
        let differences = [
            (asked.redact.is_none() && self.redact.is_some(), "the text with its secrets", "redact"),
            (asked.cleans() != self.cleans(), if self.cleans() { "the raw text" } else { "cleaned text" }, "clean"),
            (asked.defuse != self.defuse, "text defused in that way", "defuse"),
            (asked.columns != self.columns, "text cleaned at that width", "columns"),
        ];
        differences.into_iter().find_map(|(differs, text, option)| differs.then_some((text, option)))
    }

    /// If `asked` chooses lines, and would rank them otherwise than these settings do: the option that differs.
    pub fn other_ranking(&self, asked: &Self) -> Option<&'static str> {
        let differences = [
            (!asked.keep.is_like(self.keep), "keep"),
            (asked.terms != self.terms, "match"),
            (asked.ignore != self.ignore, "ignore"),
            (asked.compacts() != self.compacts(), "compact"),
        ];
        differences.into_iter().find_map(|(differs, option)| (differs && asked.keep.chooses()).then_some(option))
    }

    /// The size of the tag that starts a notice among chosen lines, or in JSON.
    pub fn tag_bytes(&self, is_json: bool) -> usize {
        if self.compacts() || is_json { SHORT_TAG_BYTES } else { TAG_BYTES }
    }

    /// Whether all of an output must be gone through, as against reading only its ends.
    pub fn needs_every_byte(&self) -> bool {
        self.has_stages() || self.keep.chooses()
    }

    pub fn compacts(&self) -> bool {
        self.compaction != Compaction::Off
    }

    pub fn cleans(&self) -> bool {
        self.cleaning != Cleaning::Off
    }

    pub fn has_stages(&self) -> bool {
        self.cleans() || self.defuse.is_some() || self.redact.is_some()
    }
}

fn invalid(message: &str) -> Error {
    Error::new(Code::InvalidValue, message)
}

impl CaptureOptions {
    /// Fails unless they go together. Reading an output checks that too, beside what a capture has set.
    pub(crate) fn check(&self) -> Result<()> {
        Settings::of(self).map(drop)
    }
}
