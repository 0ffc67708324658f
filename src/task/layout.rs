//! A template with a section for each input that it places: the task, at any share.

use super::section::Section;
use crate::error::{Result, reserve};
use crate::framing::BLANK_LINE;
use crate::limits::{MIN_BARE_SHARE, MIN_SHARE};
use crate::template::{Name, Slot, Template};
use crate::text::convert::push;
use crate::text::count::utf8_len;
use std::ops::Range;

pub struct Layout<'a> {
    pub template: &'a Template,
    names: &'a [Name<'a>],
    /// One for each name. An earlier output that the template does not place has none.
    pub sections: Vec<Option<Section<'a>>>,
    /// The UTF-8 size of the template's own text.
    pub template_bytes: usize,
    /// Whether it is one output with no fence, as `cut` makes it.
    pub is_bare: bool,
}

/// The task at one share.
pub struct Draft {
    pub share: usize,
    pub task: Vec<u16>,
    /// For each name that is placed: where its first copy is, and the bytes of its text in that.
    pub first_copies: Vec<Option<(Range<usize>, usize)>>,
}

impl<'a> Layout<'a> {
    pub fn new(template: &'a Template, names: &'a [Name<'a>], sections: Vec<Option<Section<'a>>>) -> Self {
        Self { template, names, sections, template_bytes: utf8_len(&template.literal), is_bare: false }
    }

    /// The layout of `cut`, which has one `section` and nothing else.
    pub fn bare(template: &'a Template, names: &'a [Name<'a>], section: Section<'a>) -> Self {
        Self { is_bare: true, ..Self::new(template, names, vec![Some(section)]) }
    }

    /// The least share that is tried.
    pub fn least_share(&self) -> usize {
        if self.is_bare { MIN_BARE_SHARE } else { MIN_SHARE }
    }

    /// The share above which no section changes.
    pub fn top_share(&self) -> Option<usize> {
        self.sections.iter().flatten().map(|section| section.limit).max()
    }

    /// Applies [`Section::hold_folded`] to each section, and returns whether any was held.
    pub fn hold_folded(&mut self, share: usize) -> bool {
        self.sections.iter_mut().flatten().map(|section| section.hold_folded(share)).filter(|&is_held| is_held).count()
            > 0
    }

    /// The size of the task in any unit, from that of the template's own text and that of each section.
    pub fn sum(&self, of_template: usize, mut of_section: impl FnMut(&Section) -> Result<usize>) -> Result<usize> {
        let mut sum = of_template.saturating_add(self.template.blank_lines.saturating_mul(BLANK_LINE.len()));
        for (section, &copies) in self.sections.iter().zip(&self.template.copies) {
            if let Some(section) = section {
                sum = sum.saturating_add(of_section(section)?.saturating_mul(copies));
            }
        }
        Ok(sum)
    }

    /// The most UTF-8 bytes that the task has at `share`. It is found without building the task.
    pub fn max_bytes(&self, share: usize) -> Result<usize> {
        self.sum(self.template_bytes, |section| section.max_bytes(share))
    }

    /// Applies [`Section::provide_file`] to each section, and returns whether any has lost its file.
    pub fn provide_files(&mut self, share: usize) -> Result<bool> {
        self.sections
            .iter_mut()
            .flatten()
            .try_fold(false, |has_lost, section| Ok(section.provide_file(share)? || has_lost))
    }

    /// Builds the task at `share`.
    pub fn draft(&self, share: usize) -> Result<Draft> {
        let mut task = Vec::new();
        reserve(&mut task, self.max_bytes(share)?)?;
        let mut first_copies: Vec<Option<(Range<usize>, usize)>> = vec![None; self.names.len()];
        let mut copied = 0;
        for &(offset, slot) in &self.template.slots {
            task.extend(&self.template.literal[copied..offset]);
            copied = offset;
            let indexes = match slot {
                Slot::Previous => 0..self.names.len(),
                Slot::One(index) => index..index + 1,
            };
            let placed = indexes.filter(|&index| slot != Slot::Previous || !self.names[index].is_earlier);
            for (position, index) in placed.enumerate() {
                if position > 0 {
                    push(&mut task, BLANK_LINE);
                }
                if let Some((first_copy, _)) = &first_copies[index] {
                    task.extend_from_within(first_copy.clone());
                } else if let Some(section) = &self.sections[index] {
                    let start = task.len();
                    let kept_bytes = section.write(share, &mut task)?;
                    first_copies[index] = Some((start..task.len(), kept_bytes));
                }
            }
        }
        task.extend(&self.template.literal[copied..]);
        Ok(Draft { share, task, first_copies })
    }
}
