//! From a template and any number of outputs to a task that fits its limits, and from one output to a bare cut.

mod bare;
mod choice;
mod cut;
mod fence;
mod file;
mod fit;
mod frame;
mod layout;
mod limit;
mod options;
mod report;
mod section;

use crate::capture::Output;
use crate::error::{Code, Error, Problem, Result};
use crate::framing::PLACEHOLDER;
use crate::limits::{MAX_TASK_BYTES, MIN_SHARE};
use crate::options::CaptureOptions;
use crate::template::{Name, Template};
use crate::text::Text;
use bare::Bare;
use fence::Fence;
use frame::Frame;
use layout::Layout;
use limit::check_task_size;
use section::Section;

pub use options::{ComposeOptions, Target, TokenLimit};
pub use report::Report;

/// More than the size of any summary line, without the path of its file's folder.
const MAX_SUMMARY: usize = 512;

/// What messages call the one output of [`cut`].
pub const CUT_NAME: &str = "output";

/// A named output.
#[derive(Clone)]
pub struct Input<'a> {
    /// What `{outputs.NAME}` calls it.
    pub name: &'a str,
    /// What its step produced.
    pub output: Output<'a>,
    /// Whether it is from an earlier step, and so crosses only where it is asked for by name.
    pub is_earlier: bool,
}

/// A finished task.
pub struct Composed {
    /// The task: well-formed UTF-16 with no NUL.
    pub task: Vec<u16>,
    /// What crossed of each input that the template places, in order.
    pub inputs: Vec<Report>,
    /// The near misses in the template, and then what went amiss with each input.
    pub warnings: Vec<Problem>,
}

/// Places each of `inputs`, whose names are distinct, in `template`. A call that fails leaves no file of its own.
pub fn compose(template: &dyn Text, inputs: Vec<Input>, options: &ComposeOptions) -> Result<Composed> {
    let names: Vec<_> = inputs.iter().map(|input| Name { text: input.name, is_earlier: input.is_earlier }).collect();
    let mut template = Template::parse(template, &names)?;
    if let Some(problem) = template.errors.first() {
        return Err(Error::new(Code::UnknownInput, &problem.message));
    }
    if inputs.is_empty() {
        options.each.check()?;
    }
    let warnings = std::mem::take(&mut template.warnings);
    finish(Layout::new(&template, &names, read(inputs, &template.copies, options)?), options, warnings)
}

/// What [`compose`] would keep of one `output`, with no fence. All of the text, notices included, is within
/// `max_input_bytes`. The result has one input, which is called `output`.
pub fn cut(output: Output, each: CaptureOptions, tokens: Option<TokenLimit>) -> Result<Composed> {
    let names = [Name { text: CUT_NAME, is_earlier: false }];
    let content = output.content();
    let limit = output.limit(&each);
    let excerpt = output.read(CUT_NAME, &each, limit)?;
    let frame = Box::new(Bare::new(&excerpt));
    let template = Template::parse(&Vec::from_iter(PLACEHOLDER.encode_utf16()), &names)?;
    let layout = Layout::bare(&template, &names, Section::new(CUT_NAME, excerpt, content, Some(frame)));
    let options = ComposeOptions { each, target: Target::Stdin, max_bytes: Some(limit), tokens, quarantine: false };
    finish(layout, &options, Vec::new())
}

/// Fits `layout` to its limits, and reports on each section.
fn finish(mut layout: Layout, options: &ComposeOptions, mut warnings: Vec<Problem>) -> Result<Composed> {
    let draft = fit::fit(&mut layout, options)?;
    let sections = layout.sections.into_iter().zip(draft.first_copies);
    let inputs =
        sections.filter_map(|(section, copy)| Some(section?.finish(draft.share, copy?.1, &mut warnings))).collect();
    Ok(Composed { task: draft.task, inputs, warnings })
}

/// Makes a section of each input that the template places. It has these many `copies` of each.
fn read<'a>(inputs: Vec<Input<'a>>, copies: &[usize], options: &ComposeOptions) -> Result<Vec<Option<Section<'a>>>> {
    let reach = if options.quarantine { 0 } else { reach(&inputs, copies, options)? };
    let mut sections = Vec::with_capacity(inputs.len());
    let mut held_bytes = 0;
    for (Input { name, output, .. }, &copies) in inputs.into_iter().zip(copies) {
        let content = output.content();
        let excerpt = match copies {
            0 => None,
            _ if options.quarantine => Some(output.quarantine(name, &options.each)?),
            _ => {
                let excerpt = output.read(name, &options.each, reach)?;
                // Excerpts are held in memory, so a hopeless call stops before it reads the rest.
                held_bytes += excerpt.text_bytes.min(excerpt.limit() as u64) as usize;
                held_bytes = held_bytes.min(options.byte_limit());
                check_task_size(held_bytes)?;
                Some(excerpt)
            }
        };
        let fenced = excerpt.as_ref().filter(|_| !options.quarantine);
        let fence = fenced.map(|excerpt| Fence::new(name, excerpt)).transpose()?;
        let frame = fence.map(|fence| Box::new(fence) as Box<dyn Frame>);
        sections.push(excerpt.map(|excerpt| Section::new(name, excerpt, content, frame)));
    }
    Ok(sections)
}

/// The most bytes of any one input that the task could hold, judging by the lengths of the inputs alone. Reading no
/// further keeps the work in proportion to the task, however many and however large the inputs are.
fn reach(inputs: &[Input], copies: &[usize], options: &ComposeOptions) -> Result<usize> {
    let top = inputs.iter().map(|input| input.output.limit(&options.each)).max().unwrap_or(MIN_SHARE);
    let places = copies.iter().fold(0usize, |sum, &copies| sum.saturating_add(copies));
    if top.saturating_mul(places) <= options.byte_limit().min(MAX_TASK_BYTES) {
        return Ok(top);
    }
    let least_size = |Input { output, .. }: &Input| {
        Ok(output.least_bytes(&options.each)?.min(output.limit(&options.each) as u64) as usize)
    };
    let least_sizes = inputs.iter().map(least_size).collect::<Result<Vec<_>>>()?;
    let least_task = |share: usize| {
        let sizes = least_sizes.iter().zip(copies).map(|(&size, &copies)| size.min(share).saturating_mul(copies));
        sizes.fold(0, usize::saturating_add)
    };
    let ceiling = fit::largest(MIN_SHARE, top, |share| Ok(least_task(share) <= options.byte_limit()))?;
    check_task_size(least_task(ceiling).min(options.byte_limit()))?;
    // An input that is over its share by less than its summary crosses whole.
    let path = options.each.spill_dir.as_ref().map_or(0, |folder| folder.path.len());
    Ok((ceiling + MAX_SUMMARY + path).min(options.byte_limit()))
}
