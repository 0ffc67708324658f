//! Holds the choice of lines to its recorded scores, and each weight to having an effect.

mod cases;

use crate::corpus::{self, BUDGETS, Labelled, Score};
use crate::{compact, formats, keeping, options_for, own_set};
use cases::{Case, cases, outputs};
use chain_handoff::explain::{Tunable, Weights, crossing, explain};
use chain_handoff::{CaptureOptions, Focus, Keep};

/// Whole and recall at each budget. Raise them when a change does better.
const FLOORS: [(f64, f64); 3] = [(93.3, 98.2), (100.0, 100.0), (100.0, 100.0)];
const COMPACT_FLOORS: [(f64, f64); 3] = [(96.7, 99.5), (100.0, 100.0), (100.0, 100.0)];

fn logs() -> Vec<Labelled> {
    corpus::load(&own_set("corpus")).expect("the corpus")
}

fn relevant(budget: usize) -> CaptureOptions {
    CaptureOptions { max_input_bytes: Some(budget), ..keeping(Keep::Relevant) }
}

fn crossed(text: &str, weights: &Weights, budgets: &[usize]) -> Vec<String> {
    crossing(text, &relevant(budgets[budgets.len() - 1]), weights, false, budgets).expect("sound options")
}

fn failing(cases: &[Case], weights: &Weights) -> Vec<&'static str> {
    let fails = |case: &&Case| {
        let options = relevant(case.budget);
        !case.holds(
            &crossing(&case.text, &options, weights, case.has_succeeded, &[case.budget]).expect("sound options")[0],
        )
    };
    cases.iter().filter(fails).map(|case| case.name).collect()
}

#[test]
fn no_score_falls_below_its_floor() {
    let logs = logs();
    assert!(logs.iter().all(|log| log.recall(&log.log) == 1.0), "a label is not in its log");
    for (options, floors) in
        [(keeping(Keep::Relevant), FLOORS), (compact(), COMPACT_FLOORS), (keeping(Keep::Auto), COMPACT_FLOORS)]
    {
        for (budget, (whole, recall)) in BUDGETS.into_iter().zip(floors) {
            let score = Score::of(&logs, &options, budget);
            assert!(score.whole >= whole && score.recall >= recall, "{score:?} at {budget}");
        }
    }
}

#[test]
fn every_label_of_the_documents_crosses_in_4_kib() {
    let documents = corpus::load(&own_set("documents")).expect("the documents");
    assert_eq!(Score::of(&documents, &keeping(Keep::Relevant), 4096).whole, 100.0);
}

#[test]
fn every_recording_is_taken_for_its_format_however_it_is_dressed() {
    // Names with no folder and no extension could be any words.
    const KNOWN_MISREADS: [&str; 1] = ["ls.out as it is: text"];
    let mut misread = Vec::new();
    for formats::Recording { name, format, bytes } in formats::load().expect("the recordings") {
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let mut variants = vec![("as it is", bytes)];
        if format != "binary" && !text.contains('\x1B') {
            let dressed = [
                ("under a title", format!("What the step found\nMade on 2 January\n\n{text}")),
                ("under headings", format!("## Step 2\n\n### Result\n\n{text}")),
                ("under a heading and in a fence", format!("## Result\n\n`````\n{}\n`````\n", text.trim_end())),
                ("with CRLF and a byte order mark", format!("\u{FEFF}{}", text.replace('\n', "\r\n"))),
                ("in a fence", format!("Here it is:\n\n`````\n{}\n`````\n", text.trim_end())),
            ];
            variants.extend(dressed.map(|(how, text)| (how, text.into_bytes())));
        }
        let wrong = variants.iter().find(|(_, bytes)| formats::taken_for(bytes) != format);
        misread.extend(wrong.map(|(how, bytes)| format!("{name} {how}: {}", formats::taken_for(bytes))));
    }
    assert_eq!(misread, KNOWN_MISREADS);
}

#[test]
fn every_case_holds() {
    assert_eq!(failing(&cases(), &Weights::DEFAULT), [""; 0]);
}

#[test]
fn every_weight_matters() {
    let (logs, cases) = (logs(), cases());
    // The larger budgets hold every label with room to spare, so they would show nothing.
    let recalls = |weights: &Weights| {
        let of_log = |log: &Labelled| {
            Vec::from_iter(crossed(&log.log, weights, &[512, 1024, 2048]).iter().map(|text| log.recall(text)))
        };
        logs.iter().map(of_log).fold([0.0; 3], |sums, recalls| [0, 1, 2].map(|at| sums[at] + recalls[at]))
    };
    let documents =
        corpus::load(&own_set("documents")).expect("the documents").into_iter().map(|document| document.log);
    let recordings =
        formats::load().expect("the recordings").into_iter().filter(|recording| recording.format != "binary");
    let recordings = recordings.map(|recording| corpus::cleaned(recording.bytes).expect("text"));
    let others =
        Vec::from_iter(documents.chain(outputs()).chain(recordings).chain(cases.iter().map(|case| case.text.clone())));
    let choice = |text: &str, weights: &Weights, is_focused: bool| {
        let mut options = options_for(32_768);
        // Some words from the middle of an output make a focus that touches it.
        let words = Vec::from_iter(text[text.ceil_char_boundary(text.len() / 2)..].split(' ').take(60));
        options.focus = is_focused.then(|| Focus::new(&words.join(" ")).expect("a short one"));
        options.terms = Some(vec!["lost lid".into()]);
        crossing(text, &options, weights, false, &[512, 2048, 8192, 32_768]).expect("sound options")
    };
    let choices = |weights: Weights, is_focused| others.iter().map(move |text| choice(text, &weights, is_focused));
    let usual_recalls = recalls(&Weights::DEFAULT);
    let usual_choices = [false, true].map(|is_focused| Vec::from_iter(choices(Weights::DEFAULT, is_focused)));

    // A weight of logs must change a score or fail a case. Other outputs have few labels, so there any change counts.
    let matters = |name: &str, weights: &Weights| {
        let is_focused = name.starts_with(".focus");
        let usual = usual_choices[usize::from(is_focused)].iter().cloned();
        (!name.starts_with(".log") && !choices(*weights, is_focused).eq(usual))
            || !failing(&cases, weights).is_empty()
            || recalls(weights) != usual_recalls
    };
    let idle = Weights::DEFAULT.lowered().into_iter().filter(|(name, weights)| !matters(name, weights));
    assert_eq!(
        Vec::from_iter(idle.map(|(name, _)| name)),
        [""; 0],
        "delete these weights, or add a case that needs them"
    );
}

#[test]
fn an_explanation_marks_the_lines_that_cross() {
    let text = format!("{}oven.c:4: error: no door\n", String::from_iter((0..99).map(|at| format!("step {at}\n"))));
    let table = explain(&text, &options_for(256)).expect("sound options");
    let marked = table.lines().filter(|row| row.starts_with('*'));
    let crossed = &crossing(&text, &options_for(256), &Weights::DEFAULT, false, &[256]).expect("sound options")[0];
    assert_eq!(marked.clone().count(), crossed.lines().count());
    assert!(marked.zip(crossed.lines()).all(|(row, line)| row.ends_with(line)), "{table}");
}
