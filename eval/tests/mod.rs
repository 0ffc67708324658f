//! Holds the choice of lines to its recorded scores, and each weight to having an effect.

mod cases;

use crate::corpus::{self, BUDGETS, Labelled, Score};
use crate::{compact, keeping, own_set};
use cases::{Case, cases};
use chain_handoff::explain::{Weights, crossing, explain};
use chain_handoff::{CaptureOptions, Keep};

/// Whole and recall at each budget. Raise them when a change does better.
const FLOORS: [(f64, f64); 3] = [(93.3, 98.2), (100.0, 100.0), (100.0, 100.0)];
const COMPACT_FLOORS: [(f64, f64); 3] = [(96.7, 99.5), (100.0, 100.0), (100.0, 100.0)];

fn logs() -> Vec<Labelled> {
    corpus::load(&own_set("corpus")).expect("the corpus")
}

fn crossed(text: &str, weights: &Weights, budgets: &[usize]) -> Vec<String> {
    let options = CaptureOptions { max_input_bytes: budgets.last().copied(), ..keeping(Keep::Relevant) };
    crossing(text, &options, weights, budgets).expect("sound options")
}

fn failing(cases: &[Case], weights: &Weights) -> Vec<&'static str> {
    let fails = |case: &&Case| !case.holds(&crossed(&case.text, weights, &[case.budget])[0]);
    cases.iter().filter(fails).map(|case| case.name).collect()
}

#[test]
fn no_score_falls_below_its_floor() {
    let logs = logs();
    assert!(logs.iter().all(|log| log.recall(&log.log) == 1.0), "a label is not in its log");
    for (options, floors) in [(keeping(Keep::Relevant), FLOORS), (compact(), COMPACT_FLOORS)] {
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
fn every_case_holds() {
    assert_eq!(failing(&cases(), &Weights::DEFAULT), [""; 0]);
}

#[test]
fn every_weight_changes_a_score_or_fails_a_case_when_it_is_zero() {
    let (logs, cases) = (logs(), cases());
    // The larger budgets hold every label with room to spare, so they would show nothing.
    let recalls = |weights: &Weights| {
        let of_log = |log: &Labelled| {
            Vec::from_iter(crossed(&log.log, weights, &[512, 1024, 2048]).iter().map(|text| log.recall(text)))
        };
        logs.iter().map(of_log).fold([0.0; 3], |sums, recalls| [0, 1, 2].map(|at| sums[at] + recalls[at]))
    };
    let (usual, mut idle) = (recalls(&Weights::DEFAULT), Vec::new());
    let mut all = Weights::DEFAULT;
    for index in 0..all.each().len() {
        let mut weights = Weights::DEFAULT;
        let (name, weight) = weights.each().swap_remove(index);
        *weight = 0.0;
        if failing(&cases, &weights).is_empty() && recalls(&weights) == usual {
            idle.push(name);
        }
    }
    assert_eq!(idle, [""; 0], "delete these weights, or add a case that needs them");
}

#[test]
fn an_explanation_has_each_line_with_its_place_and_its_fate() {
    let text =
        format!("{}$ make\noven.c:4: error: no door\n", String::from_iter((0..99).map(|at| format!("step {at}\n"))));
    let table = explain(&text, &CaptureOptions { max_input_bytes: Some(256), ..keeping(Keep::Relevant) })
        .expect("sound options");
    let rows = Vec::from_iter(table.lines().map(|row| Vec::from_iter(row.split_whitespace()).join(" ")));
    assert!(rows[9].starts_with("9 0.") && rows[9].ends_with(" Text step 8"), "{}", rows[9]);
    assert_eq!(rows[101], "* 101 9999.000 Error Error #1 100 Error,Trouble,Location oven.c:4: error: no door");
}
