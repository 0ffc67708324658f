//! Labelled logs, and how much of their labels crosses.

use chain_handoff::{Capture, CaptureOptions, ComposeOptions, Content, Input, Keep, Output, Side, Target, compose};
use serde::Deserialize;
use std::error::Error;
use std::fs;
use std::path::Path;

pub const BUDGETS: [usize; 3] = [2048, 8192, 32_768];

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
pub struct Labelled {
    pub name: String,
    /// If it is absent, the log is in the file called `name`.
    #[serde(default)]
    pub log: String,
    /// Whether it is chosen from with `keep: "json"`, where a log would be with `"relevant"`.
    #[serde(default)]
    pub json: bool,
    /// The strings that a fix needs.
    pub lines: Vec<String>,
}

/// The logs in `folder`. Each `.json` file there, or `.br` file of compressed JSON, is an array of them.
pub fn load(folder: &Path) -> Result<Vec<Labelled>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    let mut logs: Vec<Labelled> = Vec::new();
    for file in files {
        let mut json = Vec::new();
        match file.extension().and_then(|extension| extension.to_str()) {
            Some("json") => json = fs::read(&file)?,
            Some("br") => brotli_decompressor::BrotliDecompress(&mut fs::File::open(&file)?, &mut json)?,
            _ => continue,
        }
        logs.extend(serde_json::from_slice::<Vec<_>>(&json).map_err(|error| format!("{}: {error}", file.display()))?);
    }
    for labelled in &mut logs {
        let raw =
            if labelled.log.is_empty() { fs::read(folder.join(&labelled.name))? } else { labelled.log.clone().into() };
        labelled.log = cleaned(raw)?;
        labelled.lines = labelled
            .lines
            .iter()
            .map(|line| Ok(squeezed(without_time(&cleaned(line.clone().into())?))))
            .collect::<Result<_>>()?;
    }
    if logs.is_empty() { Err("it has no labelled logs".into()) } else { Ok(logs) }
}

/// What a person would have read of `raw`.
pub fn cleaned(raw: Vec<u8>) -> Result<String> {
    let options = CaptureOptions { clean: Some(true), max_input_bytes: Some(1 << 28), ..Default::default() };
    let text = Capture::new(&options).and_then(|mut capture| {
        capture.write(Content::Bytes(&raw))?;
        capture.peek(Side::Head, usize::MAX)
    });
    Ok(String::from_utf16(&text.map_err(|error| error.message)?)?)
}

/// A label that is a whole line may start with its timestamp, which no fix needs.
fn without_time(label: &str) -> &str {
    let is_time = |start: &str| {
        start.matches(':').count() == 2 && start.bytes().all(|byte| b"0123456789:.,-TZ[] ".contains(&byte))
    };
    label.match_indices(' ').take(2).find(|&(at, _)| is_time(&label[..at])).map_or(label, |(at, _)| &label[at..])
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

impl Labelled {
    /// The part of its labels that is in `text`, white space aside.
    pub fn recall(&self, text: &str) -> f64 {
        let text = squeezed(text);
        self.lines.iter().filter(|line| text.contains(*line)).count() as f64 / self.lines.len() as f64
    }

    /// The task that it is composed into.
    pub fn task(&self, mut each: CaptureOptions) -> String {
        if self.json && each.keep == Some(Keep::Relevant) {
            (each.keep, each.compact) = (Some(Keep::Json), None);
        }
        let (log, options) =
            (self.log.clone().into_bytes(), ComposeOptions { each, target: Target::Stdin, ..Default::default() });
        let input = Input { name: "log", output: Output::Whole(Content::Bytes(&log)), is_earlier: false };
        String::from_utf16_lossy(&compose(&Vec::new(), vec![input], &options).expect("sound options").task)
    }
}

/// In percent: the logs whose labels all cross, those where none does, and the mean part that does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub whole: f64,
    pub none: f64,
    pub recall: f64,
}

impl Score {
    /// The score of `logs` when they are composed with `options` at this `budget`.
    pub fn of(logs: &[Labelled], options: &CaptureOptions, budget: usize) -> Self {
        let options = CaptureOptions { max_input_bytes: Some(budget), ..options.clone() };
        let recalls = Vec::from_iter(logs.iter().map(|log| log.recall(&log.task(options.clone()))));
        let percent = |of: fn(f64) -> f64| {
            (1000.0 * recalls.iter().map(|&part| of(part)).sum::<f64>() / logs.len() as f64).round() / 10.0
        };
        Self {
            whole: percent(|part| (part == 1.0).into()),
            none: percent(|part| (part == 0.0).into()),
            recall: percent(|part| part),
        }
    }
}
