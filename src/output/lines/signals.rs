//! The table of what a line can say about itself. `build.rs` compiles it, so matching costs the same for any number
//! of rows. Every row has examples, which are its test.
//!
//! A pattern is a regular expression over bytes. `<` stands for the start of a word and `>` for its end, and neither
//! matches inside a path or a name such as `src/error.rs` or `on_error`. `$` stands for the end of the line. Write
//! `\x3C`, `\x3E` and `\x24` for those characters themselves.

/// What a signal says of its line. `score.rs` gives each its weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It reports a failure, in one of the forms that compilers and test runners use for that.
    Failure,
    /// It names an exception or a crash.
    Exception,
    /// It is logged as an error. Programs that go on to succeed log many.
    Logged,
    /// It has a word that failures use, but that other lines use too.
    Trouble,
    /// It says that a command ended badly, so the reason is above it.
    BadExit,
    /// It says that a command ended well, so what is above it did no harm.
    GoodExit,
    /// It reports a success. Any other word in it is part of the name of what passed.
    Pass,
    Warning,
    /// It is logged as of no concern, whatever it mentions.
    Chatter,
    /// It starts with a place in a file, as the findings of compilers and linters do.
    Location,
    /// It is part of a trace, a diff or a source excerpt.
    Detail,
    /// It is a numbered line of a source excerpt. An error that it mentions is only code.
    Code,
    /// It is a command after a shell's prompt. Its exit judges all of the lines below.
    Prompt,
    /// It starts a step or a test, to which the lines below belong.
    Step,
    /// It is a heading in Markdown.
    Heading,
    /// It is either a top-level heading or a comment.
    Hash,
    /// It names a file in a diff.
    DiffFile,
    /// It starts a hunk of a diff.
    Hunk,
    /// It opens or closes a block of code in Markdown.
    CodeFence,
}

/// Where in a line a pattern is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum At {
    Anywhere,
    /// At its start, or after a timestamp or a tag that every line of a log has.
    Start,
}

pub struct Signal {
    pub kind: Kind,
    pub at: At,
    pub pattern: &'static str,
    pub examples: &'static [&'static str],
}

const fn anywhere(kind: Kind, pattern: &'static str, examples: &'static [&'static str]) -> Signal {
    Signal { kind, at: At::Anywhere, pattern, examples }
}

const fn start(kind: Kind, pattern: &'static str, examples: &'static [&'static str]) -> Signal {
    Signal { kind, at: At::Start, pattern, examples }
}

use Kind::*;

#[rustfmt::skip]
pub const SIGNALS: &[Signal] = &[
    anywhere(Failure, r"<(?:[Ee]rror|[Ff]atal|[Ff]ailure|panic|Failed)(?::[^: ]|: [^0]|\[| [A-Z]+[0-9])",
        &["oven.c:41: error: door undeclared", "error[E0308]: mismatched types", "a.ts(1,2): error TS2322: no", "Failure:"]),
    anywhere(Failure, r"<(?:FATAL|FAIL|FAILED|FAILURE|FAILURES|PANIC)>|<Error (?:at|in|while|on)>|<undefined reference",
        &["--- FAIL: TestKiln", "CMake Error at CMakeLists.txt:3", "a.c: undefined reference to `f'"]),
    anywhere(Failure, r#"(?i)(?:status|result|outcome|action)"?[:=] ?"?(?:err|fail)"#, &[r#"{"Action":"fail","Test":"TestKiln"}"#]),
    start(Failure, r" *(?:not ok>|✗|✘|✖|✕|×|❌|⨯|● |\[-\] )", &["not ok 7 - fires", "  ✗ fires the kiln"]),
    start(Failure, r" *[0-9]{1,3}\) ", &["  1) fires the kiln"]),
    start(Failure, r"E   |! [A-Z]|___+ [^ _]|---- [^ ]+ stdout ",
        &["E   assert 1 == 2", "! Undefined control sequence.", "____ test_kiln ____", "---- kiln stdout ----"]),
    start(Failure, r" *(?:[0-9]+:[0-9]+ +)?(?:error|Error|Failed|Fatal) ", &["  3:9  error  Missing semicolon", "Failed to compile."]),

    anywhere(Exception, r"[A-Za-z.](?:Error|Exception)(?::[^:]| \[|$)|<Exception(?::| in thread)|<Caused by:",
        &["TypeError: x is not a function", "java.lang.NullPointerException", "AssertionError [ERR_ASSERTION]: no"]),
    anywhere(Exception, r"<(?:Traceback \(|panicked at|[Ss]egmentation fault|core dumped|[Aa]ssertion failed|Uncaught|[Oo]ut of memory)",
        &["Traceback (most recent call last):", "thread 'main' panicked at src/a.rs:1:2:", "Segmentation fault"]),
    start(Exception, r" *\*\* \(", &["** (MatchError) no match"]),

    anywhere(Logged, r"<(?:ERROR|CRITICAL|SEVERE)>|<ERR!|(?i:\[(?:error|fatal|fail|failed)\])|\nE: ",
        &["12:00 ERROR no gas", "npm ERR! missing script", "[error] not found: value glaze"]),
    anywhere(Logged, r#"(?i)(?:level|lvl|severity)"?[:=] ?"?(?:err|fatal|crit|panic)|"level": ?[56]0"#,
        &[r#"{"level":"error","msg":"no gas"}"#, "level=fatal msg=stop", r#"{"level":50,"msg":"no gas"}"#]),
    anywhere(Logged, r"<(?:command not found|No such file|Permission denied|No space left)", &["sh: 1: kiln: command not found"]),

    anywhere(Logged, r" failed(?:$|: )", &["the upload failed", "check(kiln) failed: too cold"]),

    anywhere(Trouble, r"<(?i:errors?|fail(?:s|ed|ing|ures?)?|fatal|exception|abort(?:ed|ing)?|crash(?:ed)?|killed|broken)>", &["it failed twice"]),
    anywhere(Trouble, r"<(?i:can ?not|can't|could ?not|couldn't|unable|not found|no such|does ?n[o']t|did ?n[o']t|denied|refused)>", &["cannot open the door"]),
    anywhere(Trouble, r"<(?i:(?:un)?expected|actual|missing|invalid|undefined|unknown|mismatch|timed out|illegal|bad|too (?:long|many|large))>", &["Expected 1, got 2"]),

    anywhere(BadExit, r#"(?i)<exit(?:ed)?(?: with)?(?: exit| error)?(?: code| status| value)?:? \(?-?[1-9]|<non-zero>"#,
        &["Process completed with exit code 1.", "exit status 2", "the command exited with 1."]),
    anywhere(BadExit, r"make(?:\[[0-9]+\])?: \*\*\* |(?i:<(?:build|command|compilation|tests?) fail(?:ed|ure)>)", &["make[1]: *** [all] Error 2", "BUILD FAILED"]),
    anywhere(GoodExit, r"(?i)<exit(?:ed)?(?: with)?(?: exit)?(?: code| status)?:? 0|<build success", &["the command exited with 0.", "BUILD SUCCESSFUL"]),

    start(Pass, r" *(?:✓|✔|√|✅|ok[ \t]|(?:--- )?PASS>|\[\+\] |\[ +OK +\])", &["  ✓ throws an Error: no gas", "ok 12 - reports an error", "PASS src/error.test.ts"]),
    anywhere(Pass, r"\.\.\. ?(?:ok|OK)>|<PASSED>|(?:Failures|Failed|Errors): 0, (?:Failures|Failed|Errors): 0", &["test fails_on_error ... ok", "t.py::test_a PASSED", "Failures: 0, Errors: 0"]),
    anywhere(Pass, r#"[ (]0 (?:fail|error)|\n0 (?:fail|error)"#, &["12 passed; 0 failed"]),
    anywhere(Chatter, r#"<(?:DEBUG|TRACE)>|[ \n]INFO[ :]|(?i:(?:level|lvl|severity)"?[:=] ?"?(?:info|debug|trace))|"level": ?[123]0"#,
        &["12:00 DEBUG retrying after error: busy", r#"{"level":"info","msg":"Error: none"}"#]),

    anywhere(Warning, r#"<(?i:warn(?:ing)?|deprecated)>|[a-z]Warning:|<note:"#, &["a.c:1: warning: unused variable 'error'", "npm WARN deprecated x", "DeprecationWarning: old"]),

    start(Location, r"[^ \n:]+\.[A-Za-z]+(?::[0-9]+[:,]| ?\([0-9]+[,)])", &["README.md:2186:Line too long", "src/a.ts(3,1): unused"]),

    start(Detail, r#"[ \t]*(?:at |from [^ ]+:[0-9]|File "|#[0-9]+ |[0-9]+ +\||\||\^|--\x3E |\.\.\. [0-9]+ more|Stack|stack|goroutine )"#,
        &["    at fire (kiln.js:3:9)", r#"  File "kiln.py", line 3"#, "12 |     let x = 1;", "#0 main.php(3)"]),
    start(Detail, r"[-+\x3E][^\n]|(?:# )?\.?/[^ \n]+:[0-9]+|[^ \n]+:[0-9]+:in |(?i:expect(?:ed|ing)|actual|received|left|right|got|want|but)>", &["+ actual", "/srv/kiln.php:136", "Expected: 1"]),

    start(Code, r"[ \x3E]*[0-9]+ *\| ", &["12 |     let error = 1;", "> 7| throw new Error();"]),

    start(Prompt, r"\x24 [^ ]", &["$ make test"]),
    start(Step, r"\x3E [^ ]|\+\+? [a-z./]|=== RUN |# Subtest: |Step [0-9]+/| *(?:\[[A-Z]+\] )?Running ",
        &["> kiln@1.0.0 test", "=== RUN   TestKiln", "[INFO] Running KilnTest"]),

    start(Heading, r"#{2,6} [^ #\n]", &["## Findings"]),
    start(Hash, r"# [^ \n]", &["# Report"]),
    start(DiffFile, r"diff -|Index: |--- (?:a/|/dev/null)|\+\+\+ [^ +]", &["diff --git a/kiln.rs b/kiln.rs", "+++ b/kiln.rs"]),
    start(Hunk, r"@@ -[0-9]", &["@@ -1,4 +1,5 @@"]),
    start(CodeFence, r" ? ? ?(?:```|~~~)", &["```js"]),
];
