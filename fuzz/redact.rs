//! Fuzzes the search for secrets: it does not depend on chunks, and leaves no planted value and no broken JSON.
#![no_main]

use chain_handoff::{Capture, CaptureOptions, Redact, Secrets, Side, Source};

const VALUE: &str = "kiln/\"glaze\" é";

/// Put between the fuzzer's own text, so that it need not find them byte by byte.
#[rustfmt::skip]
const PIECES: [&str; 16] = [
    VALUE, "://", "@", "Authorization: ", "Digest ", "Bearer ", "-----BEGIN PRIVATE KEY-----", "-----END ", "ghp_", "sk-",
    ".eyJ", "TOKEN=", "?password=", "Zq7xZq7xZq7xZq7xZq7xZq7xZq7xZq7x", "\n", "",
];

fn redacted(text: &str, chunk_bytes: usize) -> String {
    let redact = Some(Redact::On(Secrets::new(vec![VALUE.into()]).expect("a value")));
    let options = CaptureOptions { redact, max_input_bytes: Some(1 << 24), ..Default::default() };
    let mut capture = Capture::new(&options).expect("a capture");
    for chunk in text.as_bytes().chunks(chunk_bytes) {
        capture.write(Source::Bytes(&chunk.to_vec())).expect("an open capture");
    }
    String::from_utf16(&capture.peek(Side::Head, usize::MAX).expect("memory")).expect("well-formed text")
}

libfuzzer_sys::fuzz_target!(|case: (u8, u8, Vec<(u8, &str)>)| {
    let (length, copies, pieces) = case;
    let once = String::from_iter(pieces.iter().flat_map(|&(piece, text)| [PIECES[usize::from(piece % 16)], text]));
    let text = once.repeat(if copies < 250 { 1 } else { 120_000 / (1 + once.len()) });
    let whole = redacted(&text, usize::MAX);
    assert!(!whole.contains(VALUE) && whole == redacted(&text, 1 + usize::from(length).pow(2)));

    // A key may be written as many strings, so its block is followed across their quotes.
    let once = once.replace("PRIVATE KEY", "");
    let json = serde_json::json!({ "a": once, "b": [once, 1] }).to_string() + "\n";
    let kept: serde_json::Value = serde_json::from_str(&redacted(&json, usize::MAX)).expect("JSON");
    assert_eq!(kept["b"][1], 1);
});
