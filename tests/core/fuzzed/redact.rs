//! Fuzzes the search for secrets: it does not depend on chunks, and leaves no planted value and no broken JSON.

use chain_handoff::{Capture, CaptureOptions, Content, Redact, Secrets, Side};

const VALUE: &str = "kiln/\"glaze\" é";

/// Put between the fuzzer's own text, so that it need not find them byte by byte.
#[rustfmt::skip]
const PIECES: [&str; 32] = [
    VALUE, "://", "@", "Authorization: ", "Digest ", "Bearer ", "-----BEGIN PRIVATE KEY-----", "-----END ", "ghp_", "sk-",
    ".eyJ", "TOKEN=", "?password=", "Zq7xZq7xZq7xZq7xZq7xZq7xZq7xZq7x", "\n", "",
    "password", "api_key", "Cookie: a=", "--token ", " -u a:", ": ", " = ", "\"", "'", "\\", "(", ",", "%3D", "&quot;", "hunter22",
    "20261227",
];

fn redacted(text: &str, chunk_bytes: usize) -> String {
    let redact = Some(Redact::On(Secrets::new(vec![VALUE.into()]).expect("a value")));
    let options = CaptureOptions { redact, max_input_bytes: Some(1 << 24), ..Default::default() };
    let mut capture = Capture::new(&options).expect("a capture");
    for chunk in text.as_bytes().chunks(chunk_bytes) {
        capture.write(Content::Bytes(&chunk.to_vec())).expect("an open capture");
    }
    String::from_utf16(&capture.peek(Side::Head, usize::MAX).expect("memory")).expect("well-formed text")
}

pub fn check((length, copies, pieces): (u8, u8, Vec<(u8, &str)>)) {
    let once = String::from_iter(pieces.iter().flat_map(|&(piece, text)| [PIECES[usize::from(piece % 32)], text]));
    let text = once.repeat(if copies < 250 { 1 } else { 120_000 / (1 + once.len()) });
    let whole = redacted(&text, usize::MAX);
    assert!(!whole.contains(VALUE) && whole == redacted(&text, 1 + usize::from(length).pow(2)));

    let json =
        serde_json::json!({ "a": once, "b": [once, 1], format!("{once} "): [once], format!("  {once}"): 20261227 })
            .to_string()
            + "\n";
    let kept = redacted(&json, usize::MAX);
    let kept: serde_json::Value = serde_json::from_str(&kept).unwrap_or_else(|_| panic!("{json}became {kept}"));
    assert_eq!(kept["b"][1], 1);
}
