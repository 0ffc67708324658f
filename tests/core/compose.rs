use crate::cases::cases;
use crate::generators::{bytes, json, log, seeded, utf16};
use crate::oracle::compose::check_compose;
use crate::oracle::json::check_warning;
use chain_handoff::{ComposeOptions, Keep, compose, escape_template};
use proptest::prelude::*;

fn template() -> impl Strategy<Value = String> {
    let placeholders = ["{previous}", "{outputs.a}", "{outputs.b}", "{Previous}", "{outputs.", "previous"];
    let pieces = [&placeholders[..], &["\\", "\"", "{", "}", "$", "\n", "\r", "\r\n", "\0", "text "]].concat();
    prop::collection::vec(prop::sample::select(pieces), 0..8).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn every_guarantee_holds(
        template in template(),
        outputs in prop::collection::vec(prop_oneof![bytes(&[], prop_oneof![0..200usize, 0..30_000usize]), log(0..60usize)], 0..5),
        earlier in prop_oneof![Just(0), 0..3usize],
        case in cases(),
    ) {
        check_compose(&template, &outputs, earlier, &case);
    }

    #[test]
    fn they_hold_for_json(outputs in prop::collection::vec(json(), 1..3), mut case in cases()) {
        (case.options.each.keep, case.options.each.compact) = (Some(Keep::Json), None);
        check_warning(&outputs[0]);
        check_compose("", &outputs, 0, &case);
    }

    #[test]
    fn an_escaped_template_composes_to_its_text(text in template()) {
        let template = escape_template(&utf16(&text)).expect("a short text");
        let composed = compose(&template, Vec::new(), &ComposeOptions::default()).expect("no placeholder");
        prop_assert_eq!(composed.task, utf16(&text.replace('\0', "␀")));
    }
}
