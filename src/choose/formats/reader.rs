//! The interface of every reader, and what each is given.

use super::{Format, Weights};
use crate::choose::budget::Entry;
use crate::choose::focus::{Lens, Sentences, Vocabulary};
use crate::choose::lines::find::{Finder, Searches};
use crate::choose::lines::split::Batch;
use crate::choose::render::Ranked;
use crate::error::Result;
use crate::options::Settings;
use crate::stream::defuse::Defuser;
use crate::stream::redact::Redactor;
use crate::text::literals::Literals;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::rc::Rc;

/// Turns the lines of a text into ranked candidates, in bounded memory.
pub trait Reader {
    fn read(&mut self, batch: &Batch) -> Result<()>;

    /// `has_succeeded` says that the process which wrote the text exited with 0.
    fn finish(self: Box<Self>, has_succeeded: bool) -> Result<Ranked>;
}

/// Does the same for the text in a string of JSON, whatever its format.
pub trait InnerReader {
    fn write(&mut self, text: &str) -> Result<()>;

    fn finish(self: Box<Self>) -> Result<Ranked>;
}

/// For each reader and each offset: the last rank of that candidate, its parent, and its note and text.
pub type Trace = BTreeMap<(Format, u64), (u16, Option<u64>, String)>;

/// What the caller has asked for.
pub struct Context {
    pub limit: usize,
    pub weights: Weights,
    pub settings: Settings,
    pub matched: Rc<Literals>,
    pub ignored: Literals,
    vocabulary: Option<Rc<Vocabulary>>,
    defuser: Option<Defuser>,
    pub redactor: Option<Redactor>,
    /// Makes a reader for a text of any format that is inside this one.
    pub inner_reader: fn(&Rc<Self>) -> Box<dyn InnerReader>,
    /// How many of those have been made.
    pub inner_texts: Cell<usize>,
    /// Only `explain` asks for this.
    pub trace: RefCell<Option<Trace>>,
}

impl Context {
    pub fn new(
        settings: &Settings,
        weights: Weights,
        redactor: Option<Redactor>,
        inner_reader: fn(&Rc<Self>) -> Box<dyn InnerReader>,
    ) -> Self {
        Self {
            limit: settings.max_input_bytes,
            weights,
            settings: settings.clone(),
            matched: Literals::new(settings.terms.clone()).into(),
            ignored: Literals::new(settings.ignore.clone()),
            vocabulary: settings.focus.text().map(|text| Vocabulary::new(text, &weights.focus).into()),
            defuser: settings.defuse.as_deref().filter(|_| settings.compacts()).map(Defuser::new),
            redactor,
            inner_reader,
            inner_texts: Cell::new(0),
            trace: RefCell::default(),
        }
    }

    /// The caller's focus, if there is one, for a text of this `format`.
    pub fn lens(&self, format: Format) -> Option<Lens> {
        let vocabulary = self.vocabulary.clone()?;
        Some(Lens::new(vocabulary, format.has_escapes, self.limit, self.weights.focus, self.weights.budget.isolated))
    }

    /// What searches a long line for the `matched` terms and for the focus. It may be a string that `has_escapes`.
    pub fn searches(&self, matched: &Rc<Literals>, has_escapes: bool) -> Searches {
        let focus = self.vocabulary.clone().map(|vocabulary| Box::new(Sentences::new(vocabulary, has_escapes)) as _);
        Searches { matches: Finder::new(Rc::clone(matched)), focus }
    }

    /// Whether a text that a reader has `made`, by decoding or joining, may be shown. No stage has seen it, so it must
    /// not hold what one would have removed.
    pub fn may_show(&self, made: &str) -> bool {
        !made.contains(|character: char| character.is_control() && !matches!(character, '\t' | '\r'))
            && self.defuser.as_ref().is_none_or(|defuser| !defuser.would_change(made))
            && self.redactor.as_ref().is_none_or(|redactor| !redactor.would_change(made))
    }

    /// Notes for `explain` how the reader of `format` has just ranked its `entries`.
    pub fn record<At, Note: Debug>(&self, format: Format, entries: &[Entry<At, Note>]) {
        if cfg!(debug_assertions)
            && let Some(trace) = &mut *self.trace.borrow_mut()
        {
            for Entry { candidate, note } in entries {
                let about = format!("{:56} {:.160}", format!("{note:?}"), &*candidate.text);
                trace.insert((format, candidate.offset), (candidate.rank, candidate.parent, about));
            }
        }
    }
}
