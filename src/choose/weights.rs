//! Every number that says how much a line matters. The first line of a new error is worth 1.
//!
//! `npm run eval` shows what a change does. A test sets each weight to zero in turn, and fails if nothing notices.

macro_rules! weights {
    ($($(#[doc = $sentence:literal])+ $name:ident = $value:literal,)+) => {
        /// The weights that turn the places of lines into values.
        #[derive(Clone, Copy, Debug)]
        pub struct Weights {
            $($(#[doc = $sentence])+ pub $name: f32,)+
        }

        impl Weights {
            /// The ones that the library uses.
            pub const DEFAULT: Self = Self { $($name: $value,)+ };

            /// Each weight with its name.
            pub fn each(&mut self) -> Vec<(&'static str, &mut f32)> {
                vec![$((stringify!($name), &mut self.$name),)+]
            }
        }
    };
}

weights! {
    // The first line of a block, by its kind.

    /// A failed test, and each failure within its report.
    failed_test = 3.0,
    /// A line that is logged as an error, or a count of failures that is not the last.
    logged = 0.94,
    /// The line that says that a command failed.
    bad_exit = 0.61,
    /// A linter's finding, which does not say how grave it is.
    finding = 0.35,
    /// A line with a word such as "cannot".
    trouble = 0.11,
    /// A warning.
    warning = 0.05,
    /// A line that is like no other, among lines that are all alike.
    odd = 0.17,
    /// A heading in Markdown.
    heading = 0.31,
    /// If nothing failed, each of those last five counts this many times over.
    without_failure = 7.3,

    // A block among its siblings. These multiply its value.

    /// However many blocks of its shape came before it, a block keeps this much.
    alike_floor = 0.36,
    /// After this many of them, it has lost half of the rest.
    alike_half = 7.3,
    /// If they had the same names in them too, it keeps as little as this much of what is left.
    copy_floor = 0.087,
    /// After this many such copies, it has lost half of the rest.
    copy_half = 3.6,
    /// Where very many tests fail, a message that none of them had before counts this many times over.
    message = 3.5,
    /// After this many lines of such messages, it is worth half of that.
    later_message_half = 16.0,
    /// A command's first failure is often the cause of the others, so a late one keeps only this much.
    later_floor = 0.95,
    /// After this many different failures, it has lost half of the rest.
    later_half = 4.0,
    /// A failure gains up to this much by being close before a bad exit, or the end.
    near_exit = 0.4,
    /// An error keeps this much if the test that logged it passed.
    survived = 0.54,

    // A line within its block. These multiply the value of the block.

    /// A further line of the message, a value, or a frame in the user's own code.
    fact = 0.9,
    /// A frame in a library, or a line of a source excerpt.
    background = 0.66,
    /// Any other line that is part of it.
    body = 0.74,
    /// However deep in a failure a line is, it keeps this much. Depth is what makes long blocks share the room.
    deep_floor = 0.3,
    /// With this many bytes of the failure above it, it has lost half of the rest.
    deep_half = 2300.0,
    /// In a block that is no failure, such as a section, a line has lost half of its value after this many bytes.
    shallow_half = 100.0,
    /// Each line in a row that does not look like part of the block has this much of the value of the one above.
    loose = 0.92,
    /// A line that an earlier failure had too, such as a frame of the test runner.
    copied_line = 0.43,
    /// A logged error falls towards `copy_floor` as its wording is repeated, and is halfway after this many times.
    echo_half = 0.5,

    // A line by what is near it. It has the best of these values and that from its block.

    /// What led to a block has this much of its value, before the first step up.
    lead_in = 0.64,
    /// For that, no block counts as worth more than this.
    lead_in_most = 2.0,
    /// Each line further up has this much of the value of the one below.
    lead_in_fade = 0.85,
    /// The line just before a bad exit.
    before_exit = 0.91,
    /// This many bytes before the exit, a line has half of that.
    before_exit_half = 660.0,
    /// A line of the failure with which the run ends.
    last_failure = 0.91,
    /// Any other line at the end of the run, or at its start if nothing failed.
    end = 0.36,
    /// This many bytes from the end, a line has half of those two, and a failure half of `near_exit`.
    end_half = 4500.0,
    /// A line that passed, or is one of many alike, gets only this much of any of these.
    routine = 0.45,

    // A line by how its command ended. These multiply any value.

    /// Its command ended well, and something else failed.
    succeeded = 0.16,
    /// Its command is not known to have failed, and another is.
    unjudged = 0.35,

    // A line when it is chosen.

    /// It is next to no chosen line, so it costs a gap too.
    isolated = 0.75,
}
