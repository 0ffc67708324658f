//! The lines or values that are chosen of one input. Fitting asks for them at every share that it tries.

use super::frame::Frame;
use crate::choose::{Order, Selection, Tag, Weights};
use crate::excerpt::Excerpt;
use std::cell::{OnceCell, Ref, RefCell};

#[derive(Default)]
pub struct Choice {
    order: OnceCell<Box<Order>>,
    /// Fitting measures a choice, and then writes the same.
    last: RefCell<Chosen>,
}

/// A choice of lines, written out.
#[derive(Default)]
pub struct Chosen {
    share: usize,
    pub text: String,
    pub kept_bytes: usize,
}

impl Choice {
    /// What stands for `excerpt` in `share` bytes. It must have been ranked, and be the same each time.
    pub fn at(&self, excerpt: &Excerpt, frame: &dyn Frame, share: usize) -> Ref<'_, Chosen> {
        if self.last.borrow().share != share {
            let ranked = excerpt.ranked.get().expect("its section has ranked it");
            let order = self.order.get_or_init(|| ranked.order(Weights::DEFAULT.budget).into());
            let [before, after] = frame.tag(excerpt.settings.compacts() || excerpt.is_json());
            let tag = Tag { before, after, has_counts: !excerpt.is_strict_json() };
            let Selection { text, kept_bytes, .. } = ranked.select(order, excerpt.ranked_bytes(), tag, share);
            self.last.replace(Chosen { share, text, kept_bytes });
        }
        self.last.borrow()
    }
}
