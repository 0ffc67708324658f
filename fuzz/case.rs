//! The parts of a case that the targets use.

use crate::oracle::Case;
use arbitrary::Arbitrary;
use chain_handoff::{CaptureOptions, ComposeOptions, Defuse, Keep, Target};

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
    keep: u8,
    files: u8,
    columns: u8,
    max_bytes: Option<u16>,
    max_input_bytes: Option<u16>,
}

impl Limits {
    pub fn case(&self, clean: bool) -> Case {
        let keeps = [Keep::Tail, Keep::Head, Keep::Ends, Keep::Relevant];
        let keep = keeps[usize::from(self.keep) % keeps.len()];
        let each = CaptureOptions {
            max_input_bytes: self.max_input_bytes.map(|bytes| 256 + usize::from(bytes)),
            keep: Some(keep),
            compact: Some(keep == Keep::Relevant && self.keep & 16 != 0),
            ignore: (keep == Keep::Relevant && self.keep & 32 != 0).then(|| vec!["a".into()]),
            terms: (keep == Keep::Relevant && self.keep & 64 != 0).then(|| vec!["b".into(), "\"é".into()]),
            clean: Some(clean),
            columns: (clean && self.columns >= 128).then(|| usize::from(self.columns - 126)),
            defuse: (clean && self.columns % 2 == 1).then(|| Defuse::On(vec!["ab".into()])),
            ..Default::default()
        };
        let options = ComposeOptions {
            each,
            target: [Target::Posix, Target::Windows, Target::Stdin][usize::from(self.target % 3)],
            max_bytes: self.max_bytes.map(|bytes| 1 + usize::from(bytes)),
            quarantine: self.files % 16 == 1,
            tokens: None,
        };
        Case { options, spills: self.files % 8 == 1 }
    }
}
