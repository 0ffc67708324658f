//! Sets the linker arguments that a Node addon needs, and compiles the tables of patterns into automata.

#[allow(dead_code, reason = "the examples are for the tests")]
#[path = "src/choose/words/signals.rs"]
mod signals;
#[allow(dead_code, reason = "the examples are for the tests")]
#[path = "src/choose/wrapper/stamps.rs"]
mod stamps;
#[allow(dead_code, reason = "the examples are for the tests")]
#[path = "src/stream/defuse/tokens.rs"]
mod tokens;

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind, nfa::thompson};
use signals::{At, RULES};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// What `<`, `>` and `$` stand for in a signal. A line is searched with a line break on each side.
const SHORTHANDS: [(&str, &str); 3] =
    [("<", r"[^A-Za-z0-9_/\\.\-]"), (">", r"(?:[^A-Za-z0-9_/\\.:\-]|[.:][^A-Za-z0-9_:])"), ("$", r"[\r\n]")];

fn main() {
    napi_build::setup();
    println!("cargo::rerun-if-changed=build.rs");
    let signals_at = |at| {
        let rows = RULES.iter().filter(|rule| rule.at == at);
        rows.map(|rule| (rule.signal as u32, expand(rule.pattern, &SHORTHANDS))).collect::<Vec<_>>()
    };
    let anywhere = compile("ANYWHERE", &signals_at(At::Anywhere), Anchored::No);
    let anchored = [("AT_START", At::Start), ("AT_KEY", At::Key), ("AT_STRING", At::String)];
    write(
        "signals.rs",
        &(anywhere + &anchored.map(|(name, at)| compile(name, &signals_at(at), Anchored::Yes)).concat()),
    );
    let stamp = |&(pattern, needs_blank, _)| (u32::from(needs_blank), expand(pattern, &stamps::SHORTHANDS));
    write("stamps.rs", &compile("STAMPS", &Vec::from_iter(stamps::STAMPS.iter().map(stamp)), Anchored::Yes));
    let tokens: Vec<_> = tokens::TOKENS.iter().map(|token| (0, token.pattern.to_string())).collect();
    write("tokens.rs", &compile("TOKENS", &tokens, Anchored::Yes));
}

fn expand(pattern: &str, shorthands: &[(&str, &str)]) -> String {
    shorthands.iter().fold(pattern.to_string(), |text, (sign, meaning)| text.replace(sign, meaning))
}

fn write(name: &str, code: &str) {
    let folder = std::env::var_os("OUT_DIR").expect("cargo sets it");
    std::fs::write(Path::new(&folder).join(name), code).expect("a writable folder");
}

/// The code of a static `Automaton` (src/text/automaton.rs) for these kinds and their patterns.
fn compile(name: &str, patterns: &[(u32, String)], anchored: Anchored) -> String {
    let start_kind = if anchored == Anchored::No { StartKind::Unanchored } else { StartKind::Anchored };
    let dfa = dense::Builder::new()
        .configure(dense::Config::new().match_kind(MatchKind::All).start_kind(start_kind).accelerate(false))
        .syntax(syntax::Config::new().unicode(false).utf8(false))
        .thompson(thompson::Config::new().utf8(false))
        .build_many(&patterns.iter().map(|(_, pattern)| pattern).collect::<Vec<_>>())
        .expect("sound patterns");
    let classes = dfa.byte_classes();
    let bytes: Vec<u8> = classes.representatives(..=255).filter_map(|unit| unit.as_u8()).collect();

    // Walks the states outwards from the start, so that the common ones lie together. The dead state is always first.
    let start = dfa.start_state(&start::Config::new().anchored(anchored)).expect("a start state");
    let mut states = vec![Default::default(), start];
    let mut numbers: BTreeMap<_, usize> = states.iter().copied().zip(0..).collect();
    let (mut rows, mut kinds) = (Vec::new(), Vec::new());
    while let Some(&state) = states.get(rows.len()) {
        let row = bytes.iter().map(|&byte| {
            let next = dfa.next_state(state, byte);
            *numbers.entry(next).or_insert_with(|| {
                states.push(next);
                states.len() - 1
            })
        });
        rows.push(row.collect::<Vec<_>>());
        let matches = 0..if dfa.is_match_state(state) { dfa.match_len(state) } else { 0 };
        kinds.push(matches.fold(0u32, |kinds, index| kinds | 1 << patterns[dfa.match_pattern(state, index)].0));
    }

    let (merged, unsorted) = merge_equal_states(&rows, &kinds);
    let mut kept = unsorted.clone();
    kept.sort_by_key(|&state| kinds[state] != 0);
    let places: BTreeMap<_, usize> = kept.iter().copied().zip(0..).collect();
    let merged: Vec<_> = merged.iter().map(|&number| places[&unsorted[number]]).collect();
    let first_match = kept.partition_point(|&state| kinds[state] == 0);
    let rows = Vec::from_iter(kept.iter().map(|&state| Vec::from_iter(rows[state].iter().map(|&next| merged[next]))));
    let (kinds, start): (Vec<_>, _) = (kept.iter().map(|&state| kinds[state]).collect(), merged[1]);
    let table = pack(&rows, &Vec::from_iter((0..=255).map(|byte| classes.get(byte))));
    format!(
        "static {name}: LazyLock<Automaton> = LazyLock::new(|| Automaton {{ columns: {table}.unpack(), \
         kinds: &{kinds:?}, start: {start}, first_match: {first_match} }});\n"
    )
}

/// The code of a `PackedTable` for these `rows`, one for each state, and the column of each byte.
fn pack(rows: &[Vec<usize>], classes: &[u8]) -> String {
    // A state is likely to be like the last one that had one of its steps.
    let (mut last_with, mut models) = (vec![vec![0; rows.len()]; rows[0].len()], Vec::new());
    for (state, row) in rows.iter().enumerate() {
        let steps = last_with.iter_mut().zip(row);
        let candidates = BTreeSet::from_iter(steps.map(|(last, &next)| std::mem::replace(&mut last[next], state)));
        let differences = |&other: &usize| rows[other].iter().zip(row).filter(|(a, b)| a != b).count();
        models.push(candidates.into_iter().min_by_key(differences).unwrap_or(0));
    }
    let (mut skips, mut exceptions, mut skip) = (Vec::new(), Vec::new(), 0);
    for column in 0..rows[0].len() {
        for (state, row) in rows.iter().enumerate() {
            if state > 0 && row[column] == rows[models[state]][column] {
                skip += 1;
            } else {
                skips.extend((!exceptions.is_empty()).then(|| std::mem::take(&mut skip)));
                exceptions.push(row[column]);
            }
        }
    }
    skips.push(skip);
    format!(
        "PackedTable {{ classes: &{classes:?}, models: &{models:?}, exceptions: &{exceptions:?}, skips: &{skips:?} }}"
    )
}

/// Merges the states that no text tells apart. Returns each state's new number, and one old state for each new one.
/// The crate's own minimiser would keep apart states that match different patterns of the same kind.
fn merge_equal_states(rows: &[Vec<usize>], kinds: &[u32]) -> (Vec<usize>, Vec<usize>) {
    let (mut merged, mut count) = (vec![0; rows.len()], 0);
    loop {
        let (mut groups, mut kept) = (BTreeMap::new(), Vec::new());
        let group_of = |state: usize| {
            let behaviour = (kinds[state], rows[state].iter().map(|&next| merged[next]).collect::<Vec<_>>());
            *groups.entry(behaviour).or_insert_with(|| {
                kept.push(state);
                kept.len() - 1
            })
        };
        merged = (0..rows.len()).map(group_of).collect();
        if std::mem::replace(&mut count, kept.len()) == kept.len() {
            return (merged, kept);
        }
    }
}
