//! Generated options.

use crate::oracle::Case;
use chain_handoff::{CaptureOptions, ComposeOptions, Focus, Keep, Target};
use proptest::prelude::*;

pub fn cases() -> impl Strategy<Value = Case> {
    let target = prop::sample::select(&[Target::Posix, Target::Windows, Target::Stdin]);
    let keep = prop::sample::select(&[
        Keep::Tail,
        Keep::Head,
        Keep::Ends,
        Keep::Relevant,
        Keep::Relevant,
        Keep::Json,
        Keep::Auto,
        Keep::Auto,
    ]);
    let max_input_bytes = prop::option::of(prop_oneof![256..2_000usize, 256..200_000usize]);
    let files = prop::sample::select(&[(false, false), (false, false), (false, false), (true, false), (true, true)]);
    (target, keep, prop::option::of(500..60_000usize), max_input_bytes, files, any::<[bool; 4]>()).prop_map(
        |(target, keep, max_bytes, max_input_bytes, (spills, quarantine), [compact, ignores, matches, is_focused])| {
            let chooses = keep.chooses();
            let (compact, ignore) = (
                Some(compact && matches!(keep, Keep::Relevant | Keep::Auto)),
                (ignores && chooses).then(|| vec!["door".into(), "a".into()]),
            );
            let terms = (matches && chooses).then(|| vec!["😀".into(), "fire".into(), "o".into()]);
            // The model of `compose` knows nothing of cleaning.
            let clean = Some(false).filter(|_| keep == Keep::Auto);
            let each = CaptureOptions {
                max_input_bytes,
                keep: Some(keep),
                clean,
                compact,
                terms,
                ignore,
                focus: (is_focused && chooses)
                    .then(|| Focus::new("The door of the kiln has an error: é界").expect("short")),
                ..Default::default()
            };
            Case { options: ComposeOptions { each, target, max_bytes, quarantine, tokens: None }, spills }
        },
    )
}
