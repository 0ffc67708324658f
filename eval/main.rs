//! Scores the choice of lines, or explains it. docs/architecture.md says how to use it.

mod corpus;
mod formats;
#[cfg(test)]
mod tests;

use chain_handoff::{CaptureOptions, Keep, explain};
use corpus::{BUDGETS, Result, Score};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const USAGE: &str = "Usage: npm run eval -- [FOLDER ...]\n       npm run eval -- --explain FILE [BYTES]";

/// One of the sets that are beside this file.
fn own_set(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("eval").join(name)
}

fn keeping(keep: Keep) -> CaptureOptions {
    CaptureOptions { keep: Some(keep), ..Default::default() }
}

fn compact() -> CaptureOptions {
    CaptureOptions { compact: Some(true), ..keeping(Keep::Relevant) }
}

/// The options with which a text is explained.
fn options_for(budget: usize) -> CaptureOptions {
    CaptureOptions { max_input_bytes: Some(budget), ..keeping(Keep::Auto) }
}

/// `path` as it was meant in the folder where npm was run.
fn given(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("INIT_CWD").unwrap_or_default()).join(path)
}

fn print_scores(folder: &Path) -> Result<()> {
    let logs = corpus::load(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    println!("{} outputs in {}: whole / none / recall, in %", logs.len(), folder.display());
    println!("{:10}{}", "", BUDGETS.map(|budget| format!("{:24}", format!("{} KiB", budget / 1024))).concat());
    for (name, options) in [
        ("tail", keeping(Keep::Tail)),
        ("relevant", keeping(Keep::Relevant)),
        ("compact", compact()),
        ("auto", keeping(Keep::Auto)),
    ] {
        let scores = BUDGETS.map(|budget| Score::of(&logs, &options, budget));
        let cells =
            scores.map(|Score { whole, none, recall }| format!("{:24}", format!("{whole} / {none} / {recall}")));
        println!("{name:10}{}", cells.concat());
    }
    Ok(())
}

/// Prints how many of the recordings of each format are taken for each.
fn print_formats() -> Result<()> {
    let mut counts = std::collections::BTreeMap::<_, usize>::new();
    for recording in formats::load()? {
        *counts.entry((recording.format.clone(), formats::taken_for(&recording.bytes))).or_default() += 1;
    }
    counts.iter().for_each(|((format, taken_for), count)| println!("{count:3} of {format} are taken for {taken_for}"));
    Ok(())
}

fn print_explanation(file: &str, budget: usize) -> Result<()> {
    let text = corpus::cleaned(std::fs::read(given(file)).map_err(|error| format!("{file}: {error}"))?)?;
    let table = explain::explain(&text, &options_for(budget)).map_err(|error| error.message)?;
    // A reader such as `head` may stop early, and that is no failure.
    _ = write!(std::io::stdout(), "The rows with * cross in {budget} bytes. {table}");
    Ok(())
}

fn run(args: &[&str]) -> Result<()> {
    match args {
        [] => ["corpus", "documents"]
            .iter()
            .try_for_each(|name| print_scores(&own_set(name)))
            .and_then(|()| print_formats()),
        ["--explain", file] => print_explanation(file, BUDGETS[0]),
        ["--explain", file, bytes] => print_explanation(file, bytes.parse().map_err(|_| USAGE)?),
        _ if args.iter().any(|arg| arg.starts_with('-')) => Err(USAGE.into()),
        folders => folders.iter().try_for_each(|folder| print_scores(&given(folder))),
    }
}

fn main() -> ExitCode {
    let args = Vec::from_iter(std::env::args().skip(1));
    run(&Vec::from_iter(args.iter().map(String::as_str)))
        .map_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
