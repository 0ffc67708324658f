//! Every number that says how much a line of a log matters. The first line of a new error scores 1.

crate::choose::weights::weights! {
    // How lines are put in blocks.

    /// Lines look alike if so many of their first plain words are the same.
    signature_words: usize = 10,
    /// Blocks look alike if so many of those of their first lines are.
    block_words: usize = 5,
    /// A line that is like none before it is odd if so many of the eight above it were routine.
    odd_after: usize = 6,
    /// It is no longer odd once more lines than this have looked like it.
    max_odd_alike: usize = 2,
    /// A block ends after so many lines in a row that do not look like part of it.
    max_loose: usize = 7,
    /// A longer line costs too much to cross only because another is under it, unless it is a path.
    max_parent_bytes: usize = 200,
    /// The message of a failure is within so many bytes of its start.
    message_bytes: usize = 300,

    // Lines that come before any block.

    /// The last lines come first: at most so many that are not blank,
    last_lines: usize = 3,
    /// and so many bytes, but for the very last. Longer totals and exits get no special score either.
    last_bytes: usize = 240,
    /// The last count of failures, and the last bad exit.
    summing_up: f32 = 200.0,

    // The first line of a block, by its kind.

    /// A failed test, and each failure within its report.
    failed_test: f32 = 3.0,
    /// A line that is logged as an error, or a count of failures that is not the last.
    logged: f32 = 0.94,
    /// The line that says that a command failed.
    bad_exit: f32 = 0.61,
    /// A linter's finding, which does not say how grave it is.
    finding: f32 = 0.35,
    /// A line with a word such as "cannot".
    trouble: f32 = 0.11,
    /// A warning.
    warning: f32 = 0.05,
    /// A line that is like no other, among lines that are all alike.
    odd: f32 = 0.17,
    /// A heading in Markdown.
    heading: f32 = 0.31,
    /// Multiplies findings, troubles, warnings, odd lines and headings when nothing failed.
    without_failure: f32 = 7.3,
    /// Up to so many odd lines or troubles keep their full scores, and more share them. More failed tests are "many".
    few: f32 = 12.0,
    /// If a run that succeeded logged so many errors, each scores half as much as a trouble.
    few_survived: f32 = 4.0,

    // Multipliers for a block, by the blocks around it.

    /// The lowest multiplier for a block that looks like earlier ones.
    alike_floor: f32 = 0.36,
    /// After so many such blocks, the multiplier is halfway down to that.
    alike_half: f32 = 7.3,
    /// The lowest further multiplier for a duplicate, which has the same names in it too.
    copy_floor: f32 = 0.087,
    /// After so many duplicates, the multiplier is halfway down to that.
    copy_half: f32 = 3.6,
    /// Multiplies a message that no earlier test had, when many tests fail.
    message: f32 = 3.5,
    /// After so many lines of such messages, that multiplier has halved.
    later_message_half: f32 = 16.0,
    /// The lowest multiplier for a late failure. A command's first is often the cause of the others.
    later_floor: f32 = 0.95,
    /// After so many different failures, the multiplier is halfway down to that.
    later_half: f32 = 4.0,
    /// Is added to that multiplier for a failure just before a bad exit, or the end.
    near_exit: f32 = 0.4,

    // Multipliers that give a line its part of its block's score.

    /// For a further line of the message, a value, or a frame in the user's own code.
    fact: f32 = 0.9,
    /// For a frame in a library, or a line of quoted source code.
    background: f32 = 0.66,
    /// For any other line of the block.
    body: f32 = 0.74,
    /// The lowest multiplier for a line deep in a failure. Depth is what makes long blocks share the room.
    deep_floor: f32 = 0.3,
    /// At this depth in bytes, the multiplier is halfway down to that.
    deep_half: f32 = 2300.0,
    /// In a block that is no failure, such as a section, the score halves at this depth.
    shallow_half: f32 = 100.0,
    /// Applies once for each line in a row that does not look like part of the block.
    loose: f32 = 0.92,
    /// For a line that an earlier failure had too, such as a frame of the test runner.
    copied_line: f32 = 0.43,
    /// A logged error inside a block is halfway down to `copy_floor` once its wording has come so many times.
    echo_half: f32 = 0.5,

    // Scores that a line has for where it stands. It gets the best of these and that from its block.

    /// The lines above a block led to it. They start from this part of its score,
    lead_in: f32 = 0.64,
    /// for which no block counts as more than this,
    lead_in_most: f32 = 2.0,
    /// and each step up multiplies that by this.
    lead_in_fade: f32 = 0.85,
    /// The line just before a bad exit.
    before_exit: f32 = 0.91,
    /// So many bytes before the exit, that has halved.
    before_exit_half: f32 = 660.0,
    /// A line of the failure with which the run ends.
    last_failure: f32 = 0.91,
    /// Any other line at the end of the run, or at its start if nothing failed.
    end: f32 = 0.36,
    /// So many bytes from the end, `last_failure`, `end` and `near_exit` have halved.
    end_half: f32 = 4500.0,
    /// Multiplies the distance from the start. As with `"ends"`, that gives a quarter of the room to the start.
    start_distance: usize = 3,
    /// Multiplies any of these for a line that passed, or is one of many alike.
    routine: f32 = 0.45,

    // Multipliers for any line.

    /// Its command ended well, and something else failed.
    succeeded: f32 = 0.16,
    /// Its command is not known to have failed, and another is.
    unjudged: f32 = 0.35,
    /// It reports no failure and has more bytes than this, so it is taken for data and scores a hundredth.
    data_bytes: usize = 4096,
}
