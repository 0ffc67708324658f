//! Builds a task that fits its transport from a template and any number of outputs.

use crate::budget::{Budget, check_task_size};
use crate::error::{Code, Error, Result, reserve};
use crate::input::{Input, Output};
use crate::options::Options;
use crate::section::{Crossed, Section, push};
use crate::source::Text;
use crate::spill::SpillFile;
use crate::template::{APPEND_GAP, Problem, Slot, Template};
use std::ops::Range;

/// A finished task.
pub struct Composed {
    /// The task: well-formed UTF-16 with no NUL.
    pub task: Vec<u16>,
    /// What crossed of each input, in order.
    pub inputs: Vec<Report>,
    /// The near misses in the template.
    pub warnings: Vec<Problem>,
}

/// What crossed of one input.
#[derive(Debug, PartialEq, Eq)]
pub struct Report {
    /// The bytes received.
    pub total_bytes: u64,
    /// The UTF-8 size of its text in one copy of its fence.
    pub kept_bytes: usize,
    /// Whether any of its text is missing from the task.
    pub truncated: bool,
    /// The file that holds all of it, if the task names one.
    pub path: Option<String>,
}

/// Places each of `outputs`, which have these distinct `names`, in `template`.
pub fn compose(template: &dyn Text, names: &[&str], outputs: &[Output], options: &Options) -> Result<Composed> {
    let template = Template::parse(template, names)?;
    if let Some(problem) = template.errors.first() {
        return Err(Error::new(Code::UnknownInput, &problem.message));
    }
    let inputs = prepare(names, outputs, options)?;
    let budget = Budget::new(&template, options);
    let ceiling = budget.ceiling(&inputs)?;
    let sections = inputs.iter().map(|input| Section::new(input, ceiling, options)).collect::<Result<Vec<_>>>()?;
    let share = budget.share(&sections)?;

    let mut task = Vec::new();
    reserve(&mut task, budget.max_bytes(&sections, share))?;
    let crossed = write(&template, &sections, share, &mut task);

    // Files come last and are kept together, so that a call that fails leaves none of its own.
    let (mut files, mut reports) = (Vec::new(), Vec::with_capacity(sections.len()));
    for (section, Crossed { kept_bytes, truncated }) in sections.iter().zip(crossed) {
        let mut path = None;
        if truncated || options.quarantine {
            files.extend(section.input.spill()?);
            path.clone_from(&section.input.path);
        }
        reports.push(Report { total_bytes: section.total_bytes, kept_bytes, truncated, path });
    }
    files.into_iter().for_each(SpillFile::keep);
    Ok(Composed { task, inputs: reports, warnings: template.warnings })
}

fn prepare<'a>(names: &[&'a str], outputs: &[Output<'a>], options: &Options) -> Result<Vec<Input<'a>>> {
    let mut least_bytes = 0;
    let inputs = names.iter().zip(outputs).map(|(name, &output)| {
        let input = Input::new(name, output, options)?;
        // Cleaned text is held in memory, so a hopeless call stops before it cleans the rest.
        if !options.quarantine {
            least_bytes = options.byte_limit().min(least_bytes + input.least_bytes());
            check_task_size(least_bytes)?;
        }
        Ok(input)
    });
    inputs.collect()
}

/// Writes the task, and returns what crossed of each input.
fn write(
    template: &Template,
    sections: &[Section],
    share: usize,
    task: &mut Vec<u16>,
) -> impl Iterator<Item = Crossed> + use<> {
    let mut written: Vec<Option<(Range<usize>, Crossed)>> = vec![None; sections.len()];
    let mut copied = 0;
    for &(offset, slot) in &template.slots {
        task.extend(&template.literal[copied..offset]);
        copied = offset;
        let indexes = match slot {
            Slot::All => 0..sections.len(),
            Slot::One(index) => index..index + 1,
        };
        for index in indexes.clone() {
            if index > indexes.start {
                push(task, APPEND_GAP);
            }
            if let Some((first_copy, _)) = &written[index] {
                task.extend_from_within(first_copy.clone());
            } else {
                let start = task.len();
                let crossed = sections[index].write(share, task);
                written[index] = Some((start..task.len(), crossed));
            }
        }
    }
    task.extend(&template.literal[copied..]);
    written.into_iter().map(|copy| copy.expect("the template gives every input a place").1)
}
