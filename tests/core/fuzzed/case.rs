//! The parts of a case that the checks use.

use crate::oracle::Case;
use arbitrary::Arbitrary;
use chain_handoff::{CaptureOptions, ComposeOptions, Defuse, Focus, Keep, Redact, Secrets, Target};

/// Runs of repeated bytes, so that a short case can be a long output.
#[derive(Arbitrary, Debug)]
pub struct Runs<'a>(Vec<(&'a [u8], u16)>);

impl Runs<'_> {
    pub fn bytes(&self) -> Vec<u8> {
        let runs = self.0.iter().flat_map(|&(run, len)| run.iter().cycle().take(run.len().max(usize::from(len) / 4)));
        runs.take(50_000).copied().collect()
    }
}

/// Pieces of JSON, so that the fuzzer need not find its grammar byte by byte.
#[derive(Arbitrary, Debug)]
pub enum Json<'a> {
    Word(u8),
    /// Pieces of a string, and how often they are repeated.
    String(Vec<u8>, u8),
    /// Its children, how often they are repeated, and whether they have keys.
    Container(Vec<Json<'a>>, u8, bool),
    Raw(&'a str),
}

impl Json<'_> {
    pub fn text(&self) -> String {
        let pick = |options: &[&'static str], index: u8| options[usize::from(index) % options.len()];
        match self {
            Self::Word(index) => pick(&["0", "-1.5e3", "503", "null", "false", "\"failed\""], *index).into(),
            Self::String(pieces, copies) => {
                let options = ["a", "b", "é", "😀", r"\\", r"\n", r#"\""#, r"\u00e9", r"\ud83d\ude00"];
                let once = String::from_iter(pieces.iter().map(|&index| pick(&options, index)));
                format!("\"{}\"", once.repeat(usize::from(*copies)))
            }
            Self::Container(children, copies, has_keys) => {
                let (texts, mut inside) = (Vec::from_iter(children.iter().map(Self::text)), String::new());
                for (at, text) in texts.iter().cycle().take(texts.len() * usize::from(*copies)).enumerate() {
                    let key =
                        if *has_keys { format!("\"{}{at}\": ", pick(&["k", "error"], at as u8)) } else { "".into() };
                    inside.extend([if at > 0 { ",\n" } else { "" }, &key, text]);
                    if inside.len() > 80_000 {
                        break;
                    }
                }
                if *has_keys { format!("{{{inside}}}") } else { format!("[{inside}]") }
            }
            Self::Raw(text) => text.to_string(),
        }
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
        let keeps = [Keep::Tail, Keep::Head, Keep::Ends, Keep::Relevant, Keep::Json, Keep::Auto];
        let keep = keeps[usize::from(self.keep) % keeps.len()];
        let each = CaptureOptions {
            max_input_bytes: self.max_input_bytes.map(|bytes| 256 + usize::from(bytes)),
            keep: Some(keep),
            compact: Some(matches!(keep, Keep::Relevant | Keep::Auto) && self.keep & 16 != 0),
            ignore: (keep.chooses() && self.keep & 32 != 0).then(|| vec!["a".into()]),
            terms: (keep.chooses() && self.keep & 64 != 0).then(|| vec!["b".into(), "\"é".into()]),
            focus: (keep.chooses() && self.keep & 128 != 0).then(|| Focus::new("ab é界 errorCode 12").expect("short")),
            clean: Some(clean),
            columns: (clean && self.columns >= 128).then(|| usize::from(self.columns - 126)),
            defuse: (clean && self.columns % 2 == 1).then(|| Defuse::On(vec!["ab".into()])),
            redact: (clean && self.target >= 128)
                .then(|| Redact::On(Secrets::new(vec!["%\\é\n/a".into()]).expect("a value"))),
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
