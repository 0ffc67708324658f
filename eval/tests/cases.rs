//! Small outputs with the right result, for what the recordings do not show. Each stands for a kind of output.

pub struct Case {
    pub name: &'static str,
    pub text: String,
    pub budget: usize,
    /// Whether its process exited with 0.
    pub has_succeeded: bool,
    /// All of these must cross, and none of those.
    pub wanted: Vec<String>,
    pub unwanted: Vec<String>,
}

impl Case {
    /// Whether `crossed` is a right result.
    pub fn holds(&self, crossed: &str) -> bool {
        self.wanted.iter().all(|part| crossed.contains(part))
            && !self.unwanted.iter().any(|part| crossed.contains(part))
    }

    fn but_not(self, unwanted: &str) -> Self {
        Self { unwanted: vec![unwanted.into()], ..self }
    }
}

fn case(name: &'static str, budget: usize, parts: &[&str], wanted: &[&str]) -> Case {
    Case {
        name,
        text: parts.concat(),
        budget,
        has_succeeded: false,
        wanted: wanted.iter().map(|&part| part.into()).collect(),
        unwanted: Vec::new(),
    }
}

const WORDS: [&str; 16] = [
    "amber", "birch", "clay", "dune", "ember", "flint", "glaze", "husk", "iris", "jade", "kiln", "loam", "moss",
    "north", "opal", "pine",
];

/// Three plain words, which are different for each `at`.
fn words(at: usize) -> String {
    [at, at / 16, at / 256].map(|digit| WORDS[digit % 16]).join(" ")
}

fn name(at: usize) -> String {
    words(at).replace(' ', "_")
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| line(at) + "\n").collect()
}

/// Lines that say nothing, and do not look alike.
fn plain(count: usize, from: usize) -> String {
    lines(count, |at| format!("{} is on the shelf", words(from + at)))
}

fn passes(count: usize) -> String {
    lines(count, |at| format!("  ✓ fires {} ({at} ms)", words(at)))
}

const FAILED_TEST: &str =
    "  ✗ fires the kiln\n    AssertionError: too cold\n      Expected: 1200\n      at heat (kiln.js:7:1)\n";

pub fn cases() -> Vec<Case> {
    let (before, after, passing) = (plain(500, 0), plain(500, 500), passes(400));
    let ticks = lines(600, |at| format!("tick {at} of the kiln"));
    let run = |name, middle| format!("$ npm test -w {name}\n{passing}{middle}{passing}800 passed\n");
    let errors = |count, from| lines(count, |at| format!("error: {} is undeclared", words(from + at)));
    let deep_trace = lines(140, |at| format!("    at {} (/srv/kiln/burner.js:{at}:7)", name(at)));
    let noise = lines(200, |at| format!("ERROR cannot reach {}\n{}", words(at), plain(5, 5 * at)));
    let answer = lines(200, |at| format!("{} cannot be {}\n", words(at), "a long and even paragraph, ".repeat(6)));
    let report = lines(12, |at| format!("## Part {}\n\n{}", WORDS[at], plain(100, 100 * at)));
    let survived = lines(30, |at| format!("Error: {} is offline\n  ✓ retries", words(at)));
    let copies = lines(300, |at| {
        format!("Error: request {at} was refused\n    at send (net.js:3)\n{}", plain(3, at).trim_end())
    });
    let different = |count| lines(count, |at| format!("{0}TypeError: {1} is no function\n{0}", plain(20, 0), name(at)));
    let alike = lines(2000, |at| format!("error: {} is undeclared", name(at)));
    let library_frames = lines(12, |at| format!("    at {} (/srv/node_modules/burner/index.js:{at}:7)", name(at)));
    let own_frames = library_frames.replace("node_modules", "kiln");
    let failed_command = |name| {
        format!(
            "$ {name}\n{name} is too hot\n{name} exited with 1, as it has done on each of the last few days that it was tried.\n"
        )
    };
    let suite = [&passing, FAILED_TEST, &passing].concat();
    let each_line = |wrap: &dyn Fn(usize, &str) -> String| {
        String::from_iter(suite.lines().enumerate().map(|(at, line)| wrap(at, line) + "\n"))
    };
    let facts = Vec::from_iter(FAILED_TEST.lines());
    let finding = |at| if at == 150 { "F821 Undefined name `lid`" } else { "E722 Do not use a bare Exception here" };
    let pointed = lines(300, |at| format!("{}\n  --> kiln.py:{at}:5\n   |\n   - except Error:\n", finding(at)));
    let verbose = lines(9, |at| format!("pkg verbose stack     at {} (/srv/tree.js:{at}:1)", name(at)));
    let logged = lines(20, |at| format!("pkg error peer {} is wanted", name(at)));
    let long_path = format!("/{}amber", "deep/".repeat(60));
    let lint = lines(50, |file| {
        format!(
            "\n/kiln/{}.js\n{}",
            name(file),
            lines(9, |at| match (file, at) {
                (17, 8) => "  9:1  error  'flue' is not defined".into(),
                _ => format!("  {at}:1  warning  '{}' is unused", name(at)),
            })
        )
    });
    let one_error =
        |from| lines(30, |at| format!("{}.ts(2,4): error TS2339: Property 'lid' does not exist.", name(from + at)));
    let encoding = lines(70, |at| format!("[ERROR] /demo/Glaze.java:[{at},9] unmappable character"));
    let plans = lines(200, |at| {
        format!(
            "  # shelf.{} {}\n  ~ shelf {{\n    }}\n",
            name(at),
            if at == 70 { "must be destroyed" } else { "will be updated" }
        )
    });
    let cause = |at| if at == 90 { "the door is stuck" } else { "there is no gas" };
    let names = lines(150, |at| format!("  ✗ {}", words(at)));
    let reports = lines(150, |at| format!("FAIL {}\nError: {}\n    at heat (kiln.js:{at}:1)\n", words(at), cause(at)));
    let verdicts_last =
        lines(150, |at| format!("=== RUN {0}\n    kiln.go:{at}: {1}\n--- FAIL: {0}", name(at), cause(at)));
    let record = |from| lines(300, |at| format!("      {}: true,", name(from + at)));
    let threads = "\t/kiln/wait.go:3 +0x1d\n\t/kiln/pool.go:9 +0x2\n".repeat(300);
    vec![
        case("a finding of a new kind, above its place", 1024, &[&pointed], &["`lid`\n  --> kiln.py:150:5"]),
        case(
            "an error before a trace that is logged as detail",
            700,
            &[
                "pkg verbose stack TypeError: cold\n",
                &verbose,
                "pkg error code ECOLD\n",
                &logged,
                "pkg verbose exit 1\n",
            ],
            &["ECOLD", "error peer"],
        )
        .but_not("verbose stack"),
        case(
            "a long path above a finding",
            2048,
            &[&lint.replace("/kiln/birch_birch_amber", &long_path)],
            &["'flue'", &long_path],
        ),
        case(
            "the values that differ, deep in a long comparison",
            1024,
            &[&passing, FAILED_TEST, &record(0), "    - heat: 1200,\n    + heat: 900,\n", &record(300), "1 failed\n"],
            &["- heat: 1200", "+ heat: 900"],
        ),
        case(
            "the last failure gives its message before many copies of one trace",
            1024,
            &[&before, "panic: out of time\n\tstill running:\n\t\tTestFires\n\n", &threads, "exit status 2\n"],
            &["TestFires"],
        ),
        case(
            "each message crosses, however many tests fail with it",
            2048,
            &[&names, &reports, "150 failed\n"],
            &["there is no gas", "kiln.js:0:1", "the door is stuck", "kiln.js:90:1", &words(90)],
        ),
        case(
            "a message that stands before the verdict of its test does too",
            2048,
            &[&verdicts_last, "FAIL\n"],
            &["there is no gas", &format!("=== RUN {}\n    kiln.go:90: the door is stuck", name(90))],
        ),
        case(
            "a failure behind a job, a step and a time",
            2048,
            &[&each_line(&|at, line| format!("fire (linux)\tTest\t10:00:{:02} {line}", at % 60))],
            &facts,
        ),
        case(
            "a failure in JSON envelopes",
            2048,
            &[&each_line(&|at, line| format!(r#"{{"seq":{at},"out":"{line}\n"}}"#))],
            &facts,
        ),
        case(
            "a failure that another source interrupts",
            1536,
            &[&each_line(&|at, line| format!("kiln | {line}\nflue | read {}", words(at)))],
            &facts,
        ),
        case("a finding brings its file", 768, &[&lint], &["'flue' is not", &format!("/kiln/{}.js", name(17))]),
        case(
            "one of each kind comes first",
            768,
            &[&one_error(0), "b.ts(1,1): error TS2307: Cannot find it.\n", &one_error(30)],
            &["TS2339", "TS2307"],
        ),
        case(
            "an early failure does not starve the last",
            2048,
            &[
                "$ ./demo\n",
                &encoding,
                "BUILD FAILURE\n$ mvn\n",
                &before,
                "BUILD FAILURE\n[ERROR] Kiln.java:[2,3] no symbol\n  symbol: class Flue\n",
                &plain(6, 0),
            ],
            &["no symbol", "class Flue"],
        )
        .but_not("[69,9]"),
        case(
            "the user's own frame comes before those of libraries",
            768,
            &[
                &passing,
                "TypeError: no gas\n",
                &library_frames,
                "    at fire (/srv/kiln.js:17:3)\n",
                &library_frames,
                &passing,
            ],
            &["no gas", "kiln.js:17"],
        ),
        case("the odd block out crosses", 2048, &[&plans], &["must be destroyed"]),
        case("of routine lines alone, both ends cross", 4096, &[&ticks], &["tick 20 of", "tick 590 of"])
            .but_not("tick 80 of"),
        case(
            "an odd line stays if it comes twice",
            1024,
            &[&ticks, "the cat is in\n", &ticks, "the cat is in\n", &ticks],
            &["the cat is"],
        ),
        case(
            "lines that are all different are not odd",
            1024,
            &[
                &ticks,
                "the cat is in\n",
                &ticks,
                &lines(300, |at| format!("{}tick {at} of the kiln", plain(3, 3 * at))),
            ],
            &["the cat is"],
        ),
        case(
            "the message of one of many failed tests may stand on its third line",
            2048,
            &[
                &names,
                &lines(150, |at| format!("FAIL {}\n  it was fired\n  and {}", words(at), cause(at))),
                "150 failed\n",
            ],
            &["the door is stuck"],
        ),
        Case {
            has_succeeded: true,
            ..case(
                "one error that a run survived comes before its ends",
                1024,
                &[&before, "error: no gas\n", &after],
                &["no gas"],
            )
        },
        case(
            "a logged error comes before plain lines",
            1024,
            &[&before, "ERROR no gas\n", &after, "error: no door\n"],
            &["no gas"],
        ),
        case("with room, copies come before old lines", 65_536, &[&copies, &passing.repeat(9)], &["request 150 was"]),
        case(
            "a failure comes with its command",
            2048,
            &[&run("a", ""), &run("b", FAILED_TEST), &run("c", "")],
            &[FAILED_TEST, "-w b\n"],
        ),
        case("a trace at the very end is whole", 8192, &[&noise, "Error: no gas\n", &deep_trace], &[&deep_trace]),
        case("the odd line stays", 1024, &[&ticks, "the cat is in the kiln\n", &ticks], &["the cat is"]),
        case(
            "the odd line stays beside a failure",
            2048,
            &[&ticks, "the cat is in the kiln\n", &ticks, FAILED_TEST, &ticks],
            &["the cat is"],
        ),
        case(
            "with no failure, a warning comes before passing lines",
            1024,
            &[&passing, "warning: unused flue\n", &passing],
            &["unused flue"],
        ),
        case(
            "the totals and the exit come before cleanup",
            1024,
            &[&errors(50, 0), "50 errors in 2 s\n", &before, "exit code 1\n", &after],
            &["50 errors", "exit code 1"],
        ),
        case(
            "a logged error that a test survived comes last",
            1024,
            &[&survived, &before, "error: no draught\n", &after, &survived],
            &["no draught"],
        ),
        case(
            "a word of trouble counts where nothing else does",
            1024,
            &[&before, "cannot open the door\n", &after],
            &["cannot open"],
        ),
        case("where nothing stands out, both ends cross", 2048, &[&answer], &[&words(0), &words(1), &words(199)])
            .but_not(&words(9)),
        case(
            "headings come before their bodies",
            2048,
            &["# Report\n\n", &report],
            &["Part amber", "Part glaze", "Part loam"],
        ),
        case(
            "headings in a log come with the lines just below them",
            1024,
            &[&lines(4, |at| format!("## Stage {}\n{}", name(at), plain(400, 400 * at))), "exit code 0\n", &passes(1)],
            &[&name(1), &name(2), &words(400), &words(800)],
        ),
        case(
            "each section has its opening",
            4096,
            &["# Report\n\n", &report],
            &[&words(300), &words(600), &words(900)],
        ),
        case("different errors come before copies of one", 2048, &[&copies, &different(5), &copies], &[&name(4)]),
        case(
            "many different errors come before copies of one",
            32_768,
            &[&copies, &different(82), &copies],
            &[&name(60), &name(81)],
        ),
        case("errors that look alike come before a plain line", 32_768, &[&alike, "cone six is down\n", &alike], &[])
            .but_not("cone six"),
        case(
            "with room, a trace has its libraries",
            4096,
            &[&before, "Error: no gas\n", &library_frames, &after],
            &[&library_frames],
        ),
        case(
            "with room, a second trace is whole too",
            4096,
            &[&before, "Error: no gas\n", &own_frames, &after, "Error: too hot\n", &own_frames, &before],
            &[&format!("too hot\n{own_frames}")],
        ),
        case(
            "with room, the errors of other commands cross",
            8192,
            &[
                "$ ./probe\n",
                &ticks,
                "error: no probe\n",
                &ticks,
                "probe exited with 0.\n$ ./vent\n",
                &ticks,
                "error: no vent\n",
                &ticks,
                "$ make\nexit code 2\n",
            ],
            &["no probe", "no vent"],
        ),
        case(
            "a finding comes before plain lines",
            1024,
            &[&before, "README.md:7:Line is 90 wide\n", &after],
            &["90 wide"],
        ),
        case(
            "what led to an error comes with it",
            1024,
            &[&before, "opening the flue\nerror: no draught\n", &after],
            &["opening the flue"],
        ),
        case(
            "the errors of a command that succeeded come last",
            1024,
            &[
                "$ ./probe\n",
                &errors(50, 0),
                "probe exited with 0.\n$ make\nmissing glaze\n",
                &plain(8, 0),
                "make exited with 2.\n",
            ],
            &["missing glaze"],
        ),
        case(
            "what led to a bad exit comes before many errors of one shape",
            1024,
            &[&alike, &before, "missing glaze\n", &plain(4, 0), "exit code 2\n"],
            &["missing glaze"],
        ),
        case(
            "every command that failed has its last lines",
            1024,
            &[
                &before,
                &failed_command("bisque"),
                &after,
                &failed_command("gloss"),
                &before,
                "Done. The build exited with 1.\n",
            ],
            &["bisque is too hot", "gloss is too hot", "bisque exited"],
        ),
    ]
}

/// Outputs with no labels, in which the weights of the formats other than a log have something to decide.
pub fn outputs() -> Vec<String> {
    let record = |at: usize| {
        let state = if at % 40 == 39 { format!("Failed to fire {}", words(at / 120)) } else { "fired".into() };
        let (shelf, note) = (if at % 50 == 30 { at / 100 } else { 99 }, "a long note, ".repeat((at + 3) % 7 * 8));
        format!(r#"{{"id":{at},"state":"{state}","shelf":{shelf},"note":"{note}","cones":[{at},6,9]}}"#)
    };
    let members = |count, value: &dyn Fn(usize) -> String| {
        Vec::from_iter((0..count).map(|at| format!(r#""{}":{}"#, name(at), value(at)))).join(",")
    };
    let job = format!(r#"{{{},"run":{{"at":[{}"#, members(60, &|at| at.to_string()), "1,".repeat(200));
    let section = |at| format!("{} {}\n\n{}\n", "#".repeat(1 + at % 3), words(at), plain(30, 30 * at));
    vec![
        format!(r#"{{"pots":[{}],"total":900}}"#, Vec::from_iter((0..900).map(record)).join(",")),
        format!("{{{}}}", members(300, &record)),
        format!("Done:\n```\n{}{FAILED_TEST}{}```\n", passes(300), passes(300)),
        format!("{{{}}}", members(60, &|_| format!("{:?}", "pot ".repeat(75)))),
        format!(r#"[{job}0]}}}},{job}0]}}}},{job}0],"error":"cold"}}}},{job}0]}}}}]"#),
        lines(40, section),
        format!(
            "## Step\n### Tests\n{}```\n{}{FAILED_TEST}{}```\n",
            "It is cold.\n".repeat(12),
            passes(300),
            passes(300)
        ),
        String::from_iter(lines(40, section).lines().zip(1..).map(|(line, at)| format!("{at}\t{line}\n"))),
        format!("Done. 1 2\n```\n{}```\n{}", passes(900), lines(9, section)),
        format!("## Plan\n\n{}It is in src/kiln.rs.\n{}\n## End\n\n{}", plain(99, 0), plain(99, 0), plain(99, 0)),
        lines(900, |at| format!("test_{} = 0.0 s = .", name(at))) + "900 runs, 1 failure\ndone\n",
        format!("{}diff -u a b\n@@ -1 +1 @@\n{}", passes(600), lines(3000, |at| format!("+{} is here", words(at)))),
        lines(
            900,
            |at| if at == 450 { "(some files were skipped)".into() } else { format!("src/kiln.c:{at}:fire({at});") },
        ),
        lines(900, |at| if at == 450 { "it failed.".into() } else { format!("{}.", words(at)) }),
        lines(99, |at| format!("{}kiln | fired\nkiln |   twice\nkiln | and cooled", plain(9, 9 * at))),
        lines(300, |at| format!("{}: is on the shelf", name(at))),
        lines(900, |at| format!("shelf {at} {}", ["", "full", "empty"][at % 3])),
        format!("{}{}lost lid{}\n{}", plain(99, 0), "pot ".repeat(900), " pot".repeat(900), plain(99, 0)),
        lines(300, |at| format!("{} {}", words(at), if at % 20 == 0 { "failed: it is." } else { "is dry." })),
        lines(300, |at| format!("{} is dry and has been put back up", words(at))),
        lines(300, |at| format!("{0} is dry. Stack it with care.\n{at}", words(at))) + "exit code 1\n" + &plain(9, 0),
        lines(90, |at| format!("{} {}", words(at), "is on the shelf; ".repeat(at * 4))),
    ]
}
