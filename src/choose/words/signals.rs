//! The table of what a line's body, or a key or a string of JSON, can say about itself. It has every word of failure.
//!
//! `build.rs` compiles it, so matching costs the same for any number of rows. Each row's examples are its test: they
//! must have its signal, and none of those that it lists last.
//!
//! A pattern is a regular expression over bytes. `<` stands for the start of a word and `>` for its end, and neither
//! matches inside a path or a name such as `src/error.rs` or `on_error`. `$` stands for the end of the line. Write
//! `\x3C`, `\x3E` and `\x24` for those characters themselves.

/// What a pattern says of its text. Each reader decides for itself what to make of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// It says that a test failed, or starts the report of one.
    FailedTest,
    /// It reports an error, in one of the forms that compilers and tools use for that.
    Error,
    /// It names an exception or a crash.
    Exception,
    /// It is logged as an error. Programs that go on to succeed log many.
    Logged,
    /// It has a word that failures use, but that other lines use too.
    Trouble,
    /// It counts the failures of a run.
    Totals,
    /// It says that a command ended badly, so the reason is above it.
    BadExit,
    /// It says that a command ended well, so what is above it did no harm.
    GoodExit,
    /// It reports a success. Any other word in it is part of the name of what passed.
    Pass,
    /// It counts no failures of some kind, which is a success unless it says more.
    NoFailures,
    Warning,
    /// It is logged as of no concern.
    Chatter,
    /// It starts with a place in a file, as the findings of compilers and linters do, or the next line gives one.
    Location,
    /// It is a frame of a trace.
    Frame,
    /// It names a file of a library or a runtime.
    Library,
    /// It gives a value that was expected or found, or is a changed line of a diff.
    Value,
    /// It is a numbered line of a source excerpt, or points into one. An error that it mentions is only code.
    Code,
    /// It goes on with a report, and has no signal of its own: a rule, or the title of a trace.
    Detail,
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
    /// It is the rule under the header of a table.
    TableRule,
    /// It is no more than the name of a level of logging.
    Level,
    /// It is a key for a status of HTTP.
    Status,
}

/// Where in a body a pattern is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum At {
    Anywhere,
    /// At its start, or after a tag such as `[INFO]`.
    Start,
    /// At the start of a key of JSON, or of a string, with its quotes.
    Key,
    String,
}

type Examples = &'static [&'static str];

pub struct Rule {
    pub signal: Signal,
    pub at: At,
    pub pattern: &'static str,
    pub examples: Examples,
    /// The signals that none of the examples may have.
    pub never: &'static [Signal],
}

const fn anywhere(signal: Signal, pattern: &'static str, examples: Examples, never: &'static [Signal]) -> Rule {
    Rule { signal, at: At::Anywhere, pattern, examples, never }
}

const fn start(signal: Signal, pattern: &'static str, examples: Examples, never: &'static [Signal]) -> Rule {
    Rule { signal, at: At::Start, pattern, examples, never }
}

const fn json(at: At, signal: Signal, pattern: &'static str, examples: Examples, never: &'static [Signal]) -> Rule {
    Rule { signal, at, pattern, examples, never }
}

use Signal::*;

/// What would hide a failure, and what would make one.
const HARMLESS: &[Signal] = &[Pass, GoodExit, Warning, Code, Prompt];
const FAILING: &[Signal] = &[FailedTest, Error, Exception, Logged, BadExit, Totals];

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    anywhere(FailedTest, r"<(?:FAIL|FAILED|FAILURE|FAILURES)>|\.\.\. ERROR$|<ERROR!|UNEXPECTED.FAIL|\.\.\.\.Failed$",
        &["--- FAIL: TestKiln", "t.py::test_a FAILED", "test_a (t.T) ... ERROR", "TEST-UNEXPECTED-FAIL | a", "sort lines......Failed"], HARMLESS),
    anywhere(Error, r#"(?i)(?:status|result|outcome|action)"?[:=] ?"?(?:err|fail)"#, &[r#"{"Action":"fail","Test":"TestKiln"}"#], HARMLESS),
    start(FailedTest, r" *(?:not ok>|✗|✘|✖|✕|×|❌|⨯|● |\[-\] |[0-9]{1,3}\) |Failure:)", &["not ok 7 - fires", "  ✗ fires the kiln", "  1) fires"], HARMLESS),
    start(FailedTest, r"___+ [^ _]|---- [^ ]+ stdout |ERROR: [^ \n]+ \(", &["____ test_kiln ____", "---- kiln stdout ----", "ERROR: test_a (t.T)"], HARMLESS),

    anywhere(Error, r"<(?:[Ee]rror|[Ff]atal|[Ff]ailure|panic|Failed)(?::[^: ]|: [^0]|\[| [A-Z]+[0-9])",
        &["oven.c:41: error: door undeclared", "error[E0308]: mismatched types", "a.ts(1,2): error TS2322: no"], HARMLESS),
    anywhere(Error, r"<(?:FATAL|PANIC)>|<Error (?:at|in|while|on)>|<undefined reference",
        &["FATAL no gas", "CMake Error at CMakeLists.txt:3", "a.c: undefined reference to `f'"], HARMLESS),
    start(Error, r"E   |! [A-Z]| *(?:[0-9]+:[0-9]+ +)?(?:error|Error|Failed|Fatal) ",
        &["E   assert 1 == 2", "! Undefined control sequence.", "  3:9  error  Missing semicolon", "Failed to compile."], HARMLESS),
    start(Error, r"(?:[^ \n]+: )?(?:schwerwiegender |fataler |фатальная |致命|致命的)?(?:Fehler|erreur|errore|erro|fout|fel|błąd|chyba|hiba|hata|ошибка|помилка|错误|錯誤|エラー|오류)(?: fatale?)?(?: |\xC2\xA0)?(?::|：)",
        &["a.c:1:2: Fehler: »tür« nicht deklariert", "a.c:1:2: erreur fatale : b.h", "A.java:4: 错误：找不到符号", "ошибка: нет газа"], HARMLESS),

    anywhere(Exception, r"[A-Za-z.](?:Error|Exception)(?::[^:]| \[|$)|<Exception(?::| in thread)|<Caused by:",
        &["TypeError: x is not a function", "java.lang.NullPointerException", "AssertionError [ERR_ASSERTION]: no"], HARMLESS),
    anywhere(Exception, r"<(?:Traceback \(|panicked at|[Ss]egmentation fault|core dumped|[Aa]ssertion failed|Uncaught|[Oo]ut of memory)",
        &["Traceback (most recent call last):", "thread 'main' panicked at src/a.rs:1:2:", "Segmentation fault"], HARMLESS),
    start(Exception, r" *\*\* \(", &["** (MatchError) no match"], HARMLESS),

    anywhere(Logged, r"<(?:ERROR|CRITICAL|SEVERE)>|<ERR!|(?i:\[(?:error|fatal|fail|failed)\])|\nE: ",
        &["ERROR no gas", "npm ERR! missing script", "[error] not found: value glaze"], HARMLESS),
    anywhere(Logged, r#"(?i)(?:level|lvl|severity)"?[:=] ?"?(?:err|fatal|crit|panic)|"level": ?[56]0"#,
        &[r#"{"level":"error","msg":"no gas"}"#, "level=fatal msg=stop", r#"{"level":50,"msg":"no gas"}"#], &[Chatter]),
    // The name of a program, and a level in small letters.
    start(Logged, r"[a-z]{3,} error(?: [^=:]|$)", &["npm error code ERESOLVE", "gyp error"], HARMLESS),
    start(Chatter, r"[a-z]{3,} (?:verbose|silly|debug) ", &["npm verbose stack Error: no gas"], &[Logged]),
    anywhere(Logged, r"<(?:command not found|No such file|Permission denied|No space left)| failed(?:$|: )",
        &["sh: 1: kiln: command not found", "the upload failed", "check(kiln) failed: too cold"], HARMLESS),

    anywhere(Trouble, r"<(?i:errors?|fail(?:s|ed|ing|ures?)?|fatal|exception|abort(?:ed|ing)?|crash(?:ed)?|killed|broken)>", &["it failed twice"], FAILING),
    anywhere(Trouble, r"<(?i:can ?not|can't|could ?not|couldn't|unable|not found|no such|does ?n[o']t|did ?n[o']t|denied|refused)>", &["cannot open the door"], FAILING),
    anywhere(Trouble, r"<(?i:(?:un)?expected|actual|missing|invalid|undefined|unknown|mismatch|timed out|illegal|bad|too (?:long|many|large))>", &["Expected 1, got 2"], FAILING),

    anywhere(Totals, r"[ (\n][1-9][0-9]* (?:tests? )?(?:failed|failing|failures?|errors?|problems?)>|, (?:Failures|Errors): [1-9]",
        &["= 3 failed, 9 passed in 2s =", "  2 failing", "Tests run: 9, Failures: 0, Errors: 2"], &[Pass, GoodExit]),
    start(Totals, r"[^ \na-zA-Z]+ fail [1-9][0-9]*$", &["ℹ fail 2", "# fail 12"], &[Pass, GoodExit]),
    anywhere(BadExit, r#"(?i)<exit(?:ed)?(?: with)?(?: exit| error)?(?: code| status| value)?:? \(?(?:-?[1-9]|0x0*[1-9a-f])|<non-zero>"#,
        &["Process completed with exit code 1.", "exit status 2", "the command exited with 1.", "(exit code: 0xc0000005)"], HARMLESS),
    anywhere(BadExit, r"make(?:\[[0-9]+\])?: \*\*\* |(?i:<(?:build|command|compilation|finished:|tests?) fail(?:ed|ure)>)", &["make[1]: *** [all] Error 2", "BUILD FAILED"], HARMLESS),
    anywhere(GoodExit, r"(?i)<exit(?:ed)?(?: with)?(?: exit)?(?: code| status)?:? 0[^x0-9]|<build success", &["the command exited with 0.", "BUILD SUCCESSFUL"], FAILING),

    start(Pass, r" *(?:✓|✔|√|✅|ok[ \t\n]|(?:--- )?PASS>|\[\+\] |\[ +OK +\])", &["  ✓ throws when cold", "ok 12 - reports an error", "PASS src/error.test.ts"], FAILING),
    anywhere(Pass, r"\.\.\. ?(?:ok|OK)>|<PASSED>", &["test fails_on_error ... ok", "t.py::test_a PASSED"], FAILING),
    anywhere(Pass, r#"(?i)(?:status|result|outcome|action)": ?"pass"#, &[r#"{"Action":"pass","Test":"TestKiln"}"#], FAILING),
    anywhere(NoFailures, r"[ (\n]0 (?:fail|error)|(?:Failures|Failed|Errors): 0", &["12 passed; 0 failed", "Failures: 0, Errors: 0"], &[FailedTest, Error, Totals]),
    anywhere(Chatter, r#"<(?:DEBUG|TRACE)>|[ \n]INFO[ :]|(?i:(?:level|lvl|severity)"?[:=] ?"?(?:info|debug|trace))|"level": ?[123]0"#,
        &["DEBUG retrying after error: busy", r#"{"level":"info","msg":"Error: none"}"#], &[Logged]),
    anywhere(Warning, r#"<(?i:warn(?:ing)?|deprecated)>|[a-z]Warning:|<note:"#,
        &["a.c:1: warning: unused variable 'error'", "npm WARN deprecated x", "DeprecationWarning: old"], FAILING),
    start(Warning, r"(?:[^ \n]+: )?(?:Warnung|Anmerkung|attention|avertissement|aviso|advertencia|avviso|attenzione|waarschuwing|varning|ostrzeżenie|varování|uyarı|предупреждение|попередження|警告|경고)(?: |\xC2\xA0)?(?::|：)",
        &["a.c:1:2: Warnung: unbenutzt", "a.c:1:2: attention : inutilisée", "a.c:1:2: 警告：未使用"], FAILING),

    start(Location, r" *[^ \n:]+\.[A-Za-z]+(?::[0-9]+[:,]| ?\([0-9]+[,)])", &["README.md:2186:Line too long", "src/a.ts(3,1): unused"], FAILING),
    start(Frame, r#"[ \t]*(?:at |from [^ ]+:[0-9]|File "|#[0-9]+ |--\x3E |❯ [^ \n]+:[0-9]|(?:# )?\.?/[^ \n]+:[0-9]+|[^ \n]+:[0-9]+: ?in )"#,
        &["    at fire (kiln.js:3:9)", r#"  File "kiln.py", line 3"#, "#0 main.php(3)", "/srv/kiln.php:136", "kiln.rb:4:in `fire'"], &[Library, Error]),
    anywhere(Library, r"node_modules/|-packages/|/vendor/|/gems/|[( ]node:|\(internal/|/lib/python|/rustc/|\.cargo/|/go/(?:src|pkg)/|/usr/(?:lib|share|include)/|at (?:java|jdk|sun|org\.junit|System)\.",
        &["at run (/srv/node_modules/a/b.js:1:1)", "at java.base/java.lang.Thread.run(Thread.java:9)"], FAILING),
    start(Value, r"[ \t]*(?:[-+][^-+\n]|(?i:expect(?:ed|ing)|actual|received|left|right|got|want|but)>)", &["+ actual", "  Expected: 1", " left: 19"], FAILING),
    start(Code, r"[ \x3E]*[0-9]* *\|[ \n]|[ \t]*\^", &["12 |     let error = 1;", "> 7| throw it;", "   |   ^^^", "  ^"], &[Frame]),
    start(Detail, r"[ \t]*(?:\||\.\.\. [0-9]+ more|Stack|stack|goroutine )|[-+\x3E][^\n]", &["stack backtrace:", "goroutine 7 [running]:", "------"], FAILING),

    start(Prompt, r"\x24 [^ ]", &["$ make test"], &[Step]),
    start(Step, r"\x3E [^ ]|\+\+? [a-z./]|=== RUN |# Subtest: |Step [0-9]+/| *Running ",
        &["> kiln@1.0.0 test", "=== RUN   TestKiln", "[INFO] Running KilnTest"], &[Prompt, Heading]),

    start(Heading, r"#{2,6} [^ #\n]", &["## Findings"], &[Hash]),
    start(Hash, r"# [^ \n]", &["# Report"], &[Heading]),
    start(DiffFile, r"diff -|Index: |--- (?:a/|/dev/null)|\+\+\+ [^ +]", &["diff --git a/kiln.rs b/kiln.rs", "+++ b/kiln.rs"], &[Value]),
    start(Hunk, r"@@+ -[0-9]", &["@@ -1,4 +1,5 @@", "@@@ -1,4 -1,4 +1,5 @@@"], &[DiffFile]),
    start(TableRule, r" *(?:\| *:?-+:? *\||:?-+:? *\| *:?-)[-:| ]*$", &["| --- | :-: |", "--|--"], FAILING),
    start(Level, r"[\[(\x3C]?(?i:info|debug|trace|notice)[\])\x3E:| ]*$", &["[info]", "Notice:"], FAILING),

    // A key with a slash, an at sign or a dot is the name of a file or a package.
    json(At::Key, Error, r#""(?i:[^/@.\n]*(?:error|fail|exception)[^/@.\n]*|_*err|fatal)"$"#, &[r#""numFailedTests""#, r#""last_error""#], &[Pass]),
    json(At::Key, Pass, r#""(?i:ok|success|succeeded|passed|valid|healthy)""#, &[r#""ok""#], FAILING),
    json(At::Key, Status, r#""(?i:(?:http[_-]?)?status|status[_ -]?code)""#, &[r#""statusCode""#], FAILING),
    json(At::Key, BadExit, r#""(?i:exit(?:[_ -]?(?:code|status))?|return[_ -]?code)""#, &[r#""exit_code""#], &[Error]),
    json(At::String, Trouble, r#""(?i:fail(?:ed|ure)?|error(?:ed)?|fatal|panic|crashed|critical|timeout|timed_out|unhealthy)[":]"#, &[r#""FAILED""#], FAILING),
    json(At::String, Error, r#""(?:[A-Za-z_]*(?:Error|Exception):|(?i:failed) to )"#, &[r#""TypeError: no gas""#, r#""Failed to fire""#], HARMLESS),
];
