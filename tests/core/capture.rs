use crate::guarantees::{check_capture, check_clean, split};
use crate::support::{bytes, options, seeded, units};
use chain_handoff::ends::Ends;
use chain_handoff::source::Source;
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
];

fn lengths() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(prop_oneof![0..5usize, 0..3_000usize, 0..70_000usize], 0..5)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn chunked_bytes_compose_as_the_whole_does(
        whole in bytes(CONTROLS, prop_oneof![0..50usize, 0..30_000usize]),
        lengths in lengths(),
        mut options in options(),
        clean in any::<bool>(),
    ) {
        options.input.clean = Some(clean);
        check_capture(Source::Bytes(&whole), split(&whole, &lengths).iter().map(|chunk| Source::Bytes(chunk)), &options);
    }

    #[test]
    fn chunked_strings_do_too(
        whole in units(prop_oneof![0..50usize, 0..50_000usize]),
        lengths in lengths(),
        mut options in options(),
        clean in any::<bool>(),
    ) {
        options.input.clean = Some(clean);
        check_capture(Source::Text(&whole), split(&whole, &lengths).iter().map(|chunk| Source::Text(chunk)), &options);
    }

    #[test]
    fn cleaning_gives_plain_text(bytes in prop_oneof![bytes(CONTROLS, 0..5_000usize), bytes(&["\t"], 0..20_000usize)]) {
        check_clean(&bytes);
    }

    #[test]
    fn the_ends_are_the_first_and_last_bytes(len in 0..400usize, lengths in prop::collection::vec(0..90usize, 0..5)) {
        let mut stream: Vec<u8> = (0..len).map(|at| at as u8).collect();
        let mut ends = Ends::new((10, 30));
        for chunk in split(&stream, &lengths) {
            ends.push(&chunk).expect("memory");
        }
        if len > 40 {
            stream.drain(10..len - 30);
        }
        prop_assert_eq!(ends.finish(), stream);
    }
}
