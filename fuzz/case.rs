//! The parts of a case that both targets use.

use arbitrary::Arbitrary;
use chain_handoff::options::{InputOptions, Keep, Options};
use chain_handoff::target::Target;

/// Runs of repeated bytes, so that a short case can be a long output.
#[derive(Arbitrary, Debug)]
pub struct Runs<'a>(Vec<(&'a [u8], u16)>);

impl Runs<'_> {
    pub fn bytes(&self) -> Vec<u8> {
        let runs = self.0.iter().flat_map(|&(run, len)| run.iter().cycle().take(run.len().max(usize::from(len) / 4)));
        runs.take(50_000).copied().collect()
    }
}

#[derive(Arbitrary, Debug)]
pub struct Limits {
    target: u8,
    keep_ends: bool,
    max_bytes: Option<u16>,
    max_input_bytes: Option<u16>,
}

impl Limits {
    pub fn options(&self, clean: bool) -> Options {
        let max_input_bytes = self.max_input_bytes.map(|bytes| 256 + usize::from(bytes));
        Options {
            input: InputOptions { max_input_bytes, clean: Some(clean), spill_dir: None },
            target: [Target::Posix, Target::Windows, Target::Stdin][usize::from(self.target % 3)],
            max_bytes: self.max_bytes.map(|bytes| 1 + usize::from(bytes)),
            keep: if self.keep_ends { Keep::Ends } else { Keep::Tail },
            quarantine: false,
        }
    }
}
