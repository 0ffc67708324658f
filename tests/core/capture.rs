use crate::cases::cases;
use crate::generators::{bytes, json, log, seeded, split, units};
use crate::oracle::capture::{check_capture, check_clean};
use chain_handoff::{Content, Defuse, Keep, Redact, Secrets};
use proptest::prelude::*;

const CONTROLS: &[&str] = &[
    "\r",
    "\x08",
    "\t",
    "\x07",
    "\x1B",
    "\x1B[",
    "\x1B[31m",
    "\x1B[K",
    "\x1B[1K",
    "\x1B[2K",
    "\x1B[2A",
    "\x1B[B",
    "\x1B[3C",
    "\x1B[999D",
    "\x1B[9G",
    "\x1B[J",
    "\x1B[2J",
    "\x1B]0;",
    "\x1B\\",
    "\x1B7",
    "\x1B8",
    "\u{9B}",
    "\x0C",
    "\x1B[3X",
    "\x1B[2@",
    "\x1B[P",
    "\x1B[L",
    "\x1B[M",
    "\x1B[200b",
    "\x1B[4h",
    "\x1B[?7l",
    "\x1B[?1049h",
    "\x1B[?1049l",
    "\x1B[24H",
    "<|",
    "|>",
    "TOKEN=",
    "://a:b@",
    "\u{1F3F4}\u{E0067}",
];

fn lengths() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(prop_oneof![0..5usize, 0..3_000usize, 0..70_000usize], 0..5)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn chunked_bytes_compose_as_the_whole_does(
        mark in prop::sample::select(vec![&b""[..], b"", b"", b"\xFF\xFE", b"\xFE\xFF"]),
        whole in prop_oneof![3 => bytes(CONTROLS, prop_oneof![0..50usize, 0..30_000usize]), 1 => log(0..400usize)],
        columns in prop::option::of(2..40usize),
        [defuse, redact] in any::<[bool; 2]>(),
        lengths in lengths(),
        mut case in cases(),
        clean in any::<bool>(),
    ) {
        case.options.each.clean = Some(clean);
        case.options.each.columns = columns.filter(|_| clean);
        case.options.each.defuse = defuse.then(|| Defuse::On(vec!["rd a".into()]));
        case.options.each.redact = redact.then(|| Redact::On(Secrets::new(vec!["word é".into()]).expect("a value")));
        let whole = [mark, &whole].concat();
        check_capture(Content::Bytes(&whole), split(&whole, &lengths).iter().map(|chunk| Content::Bytes(chunk)), &case);
    }

    #[test]
    fn chunked_json_does_too(whole in json(), lengths in lengths(), mut case in cases()) {
        (case.options.each.keep, case.options.each.compact) = (Some(Keep::Json), None);
        check_capture(Content::Bytes(&whole), split(&whole, &lengths).iter().map(|chunk| Content::Bytes(chunk)), &case);
    }

    #[test]
    fn chunked_strings_do_too(
        whole in units(prop_oneof![0..50usize, 0..50_000usize]),
        lengths in lengths(),
        mut case in cases(),
        clean in any::<bool>(),
    ) {
        case.options.each.clean = Some(clean);
        check_capture(Content::Text(&whole), split(&whole, &lengths).iter().map(|chunk| Content::Text(chunk)), &case);
    }

    #[test]
    fn cleaning_gives_plain_text(bytes in prop_oneof![bytes(CONTROLS, 0..5_000usize), bytes(&["\t"], 0..20_000usize)]) {
        check_clean(&bytes);
    }
}
