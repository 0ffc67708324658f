//! Seeded settings and generators for the property tests, in src/ and here.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(20_250_101), failure_persistence: None, ..Default::default() }
}

/// `motif` repeated to `len` items, between two short pieces.
pub fn repeated<T: Clone + std::fmt::Debug>(
    item: impl Strategy<Value = T> + Clone,
    len: impl Strategy<Value = usize>,
) -> impl Strategy<Value = Vec<T>> {
    let short = |min| prop::collection::vec(item.clone(), min..7);
    (short(0), short(1), len, short(0)).prop_map(|(start, motif, len, end)| {
        start.into_iter().chain(motif.into_iter().cycle().take(len)).chain(end).collect()
    })
}

/// Code units at the edges of each UTF-8 size and of the surrogates.
pub fn units(len: impl Strategy<Value = usize>) -> impl Strategy<Value = Vec<u16>> {
    let edges = &[0, 0x61, 0x7F, 0x80, 0x7FF, 0x800, 0xD7FF, 0xD800, 0xDBFF, 0xDC00, 0xDFFF, 0xE000, 0xFEFF, 0xFFFF];
    repeated(prop::sample::select(edges), len)
}

/// Pieces of text, clusters and broken UTF-8, and of `more`.
pub fn bytes(more: &[&str], pieces: impl Strategy<Value = usize>) -> impl Strategy<Value = Vec<u8>> {
    let text = [
        "a",
        "word ",
        "\n",
        "\r\n",
        "\0",
        "\"",
        "\\",
        "é",
        "你",
        "😀",
        "\u{301}",
        "\u{200D}",
        "🇫",
        "🇫🇷",
        "क्ष",
        "\u{FEFF}",
    ];
    let broken: [&[u8]; 4] = [b"\x80", b"\xE4\xBD", b"\xF0\x9F\x98", b"\xED\xA0\x80"];
    let all: Vec<Vec<u8>> = text.iter().chain(more).map(|text| text.as_bytes()).chain(broken).map(Vec::from).collect();
    repeated(prop::sample::select(all), pieces).prop_map(|pieces| pieces.concat())
}

pub fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

/// `items` split into chunks whose lengths go round `lengths`.
pub fn split<T: Clone>(mut items: &[T], lengths: &[usize]) -> Vec<Vec<T>> {
    let mut chunks = Vec::new();
    for &length in lengths.iter().chain(&[1]).cycle() {
        if items.is_empty() {
            break;
        }
        let (chunk, rest) = items.split_at(length.min(items.len()));
        chunks.push(chunk.to_vec());
        items = rest;
    }
    chunks
}

/// What may stand before and after a line. `#` is a digit.
const WRAPPERS: [(&str, &str); 6] =
    [("", ""), ("", ""), ("", ""), ("10:00:0# ", ""), ("web | ", ""), (r##"{"job":"a#","out":""##, r#"\n"}"#)];

/// Lines of a log: signals, wrappers, repeats, lines that look alike, and huge ones.
pub fn log(runs: impl Strategy<Value = usize>) -> impl Strategy<Value = Vec<u8>> {
    let lines = [
        "",
        "ok # - fires",
        "oven.c:#: error: no door",
        "    at fire (kiln.js:#)",
        "$ make",
        "exit code #",
        "## Part #",
        "diff --git a/# b/#",
        "@@ -# +# @@",
        "+added #",
        "```",
        "| - | - |",
        "waiting",
        "src/kiln#.c:#:int heat;",
        "src/kiln.c:#:int door;",
        "src/pots#/lid.c",
        "name,state",
        "pot#,fired",
        "{\"id\":#,\"ok\":true}",
        "fn fire#() {",
        "    heat(#);",
        "é\0😀 #\r",
        "word",
        "\u{1B}[31mFAIL\u{1B}[0m #",
    ];
    let run = (
        prop::sample::select(lines.to_vec()),
        prop_oneof![8 => 1..3usize, 3 => 1..300usize],
        0..12usize,
        prop::sample::select(&WRAPPERS),
    );
    runs.prop_flat_map(move |runs| prop::collection::vec(run.clone(), runs)).prop_map(|runs| {
        let lines = runs.iter().flat_map(|&(line, count, width, (before, after))| {
            let (count, width) = if width == 0 { (1 + count % 2, count * 40) } else { (count, 1) };
            (0..count).map(move |at| {
                let line = line.replace('#', &at.to_string()).repeat(width);
                [&before.replace('#', &(at % 10).to_string()), &line, after].concat()
            })
        });
        lines.collect::<Vec<_>>().join("\n").into_bytes()
    })
}

/// One JSON value, with long strings and long arrays, which now and then stops early.
pub fn json() -> impl Strategy<Value = Vec<u8>> {
    let pieces = prop::sample::select(&["a", "fire ", "\\\\", "\\n", "\\\"", "é", "😀", "\\ud83d\\ude00", "failed"]);
    let string = repeated(pieces, prop_oneof![4 => 0..3usize, 1 => 0..2000usize])
        .prop_map(|all| format!("\"{}\"", all.concat()));
    let scalar = prop_oneof![string, prop::sample::select(&["0", "-1.5e3", "null", "false"]).prop_map(String::from)];
    let value = scalar.prop_recursive(4, 30, 5, |inner| {
        let children = (prop::collection::vec(inner, 0..5), prop_oneof![4 => Just(1usize), 1 => 1..60usize]);
        (children, any::<bool>()).prop_map(|((children, copies), is_object)| {
            let all = children.iter().cycle().take(children.len() * copies).enumerate();
            let all = all.take_while(|(at, child)| at * child.len() < 60_000);
            let key = |at| if is_object { format!("\"{}{at}\": ", ["k", "error"][at % 2]) } else { String::new() };
            let inside = Vec::from_iter(all.map(|(at, child)| key(at) + child)).join(",\n ");
            if is_object { format!("{{{inside}}}") } else { format!("[{inside}]") }
        })
    });
    (value, 0..8usize).prop_map(|(text, fate)| text.as_bytes()[..text.len() - usize::from(fate == 0)].to_vec())
}
