// `focus`: what the reader is working on.
import { readFileSync } from "node:fs";
import { compose, cut } from "chain-handoff";
import { describe, expect, test } from "vitest";
import { captureOf } from "./support/capture.mjs";
import { expectError } from "./support/errors.mjs";
import { lines, nameOf, plain } from "./support/lines.mjs";
import { scratchDir } from "./support/scratch.mjs";

/** What crosses with `focus`. It must be the same from a Capture, live or stored. */
function focused(output, maxInputBytes, focus, more) {
  const options = { keep: "auto", maxInputBytes, focus, ...more };
  const result = cut(output, options);
  const capture = captureOf(output.match(/[^]{1,997}/gu), options);
  expect([cut(capture), cut(capture, options), cut(structuredClone(capture), options)]).toEqual(Array(3).fill(result));
  expect(Buffer.byteLength(result.text)).toBeLessThanOrEqual(maxInputBytes);
  return result.text;
}

/** Checks that each of `wanted` crosses, and that the first does so only for `focus`. */
function expectBrought(output, maxInputBytes, focus, wanted, more) {
  expect(focused(output, maxInputBytes, "", more)).not.toContain(wanted[0]);
  const text = focused(output, maxInputBytes, focus, more);
  expect(wanted.filter((part) => !text.includes(part))).toEqual([]);
}

const steps = (count, at) => lines(count, (step) => `        heat = self.fire(${at}, ${step})${step % 5 ? "" : "\n"}`);
const method = (name, at, count = 4) => `    # Step ${at}.\n    def ${name}(self):\n${steps(count, at)}`;
const DAMPER = method("close_damper_valve", 777);
const code = (special, classes = 40) =>
  lines(classes, (part) => {
    const methods = lines(9, (at) => (part === classes - 9 && at === 5 ? special : method(nameOf(9 * part + at), at)));
    return `class Kiln${part}:\n${methods}`;
  });
const CODE = code(DAMPER);

describe("in code", () => {
  test.each([
    "Why does close_damper_valve leak?",
    "See closeDamperValve.",
    "The VALVES of the dampers are not closing",
    `${"We fire pots in the oven, and the heat is too low. ".repeat(99)} Is it the damper valve?`,
  ])("a whole method crosses under its class, with the top, for focus %#", (focus) => {
    expectBrought(CODE, 2048, focus, [DAMPER, "class Kiln31:", "class Kiln0:"]);
  });

  test("a long method that is named crosses whole, in a stream that is pruned many times", () => {
    const long = method("close_damper_valve", 777, 70);
    expectBrought(code(long, 3000), 4096, "close_damper_valve", [long, "class Kiln2991:"]);
  });

  test("a whole name comes before its words, and a rare word before a common one", () => {
    const text = CODE.replaceAll(/def (\w+_amber)\(/g, "def close_$1_valve_damper(");
    expectBrought(text, 700, "Fire with close_damper_valve", [DAMPER]);
  });

  test("the outline keeps a little room", () => {
    expect(focused(CODE, 8192, plain(400))).toMatch(/\nclass Kiln2:\n/);
  });

  test("it works on a Capture that is within its limit, when a task has less room", () => {
    const options = { keep: "auto", maxInputBytes: 1e5 };
    const [early, late] = [captureOf([CODE], { ...options, focus: "damper" }), captureOf([CODE], options)];
    for (const [output, focus] of [[early], [structuredClone(early)], [late, "damper"]]) {
      const { task, warnings } = compose("", output, { maxBytes: 3000, focus });
      expect([task.includes(DAMPER), warnings]).toEqual([true, []]);
    }
    expect(compose("", early, { maxBytes: 3000, focus: "" }).task).not.toContain(DAMPER);
  });
});

test.each([
  ["How long does cooling take?", "## It cools", "Nine hours."],
  ["Сколько остывает печь?", "## Печи остывают", "Девять часов."],
  ["冷却需要多久", "## 窑炉的冷却过程", "九小时。"],
])("a section gets the room for %s", (focus, heading, answer) => {
  const section = (at) => (at === 17 ? `${heading}\n\n${plain(20)}${answer}\n` : `## ${nameOf(at)}\n\n${plain(20)}`);
  expectBrought(lines(30, section), 4096, focus, [answer, heading, `## ${nameOf(29)}`]);
});

test("a hunk gets the room, and every file is still named", () => {
  const hunk = (file, at) => `@@ -${at} +${at} @@\n-a(${at});\n+${file === 3 && at === 40 ? "damper" : "b"}(${at});`;
  const diff = lines(9, (file) => `diff --git a/${file}.c b/${file}.c\n${lines(60, (at) => hunk(file, at)).trimEnd()}`);
  expectBrought(diff, 1500, "the damper", [hunk(3, 40), "a/0.c", "a/8.c"]);
});

describe("a record crosses", () => {
  const pots = Array.from({ length: 9000 }, (_, id) => ({ id, item: id === 7512 ? "one\nteapot" : nameOf(id) }));
  const record = JSON.stringify(pots[7512]);
  test.each([
    ["of an array", JSON.stringify(pots, null, 2), record],
    ["with keep json", JSON.stringify({ pots }), record, { keep: "json" }],
    ["of a map", JSON.stringify(Object.fromEntries(pots.map((pot) => [`p${pot.id}`, pot]))), `"p7512":${record}`],
    ["of JSON Lines", lines(9000, (at) => JSON.stringify(pots[at])), record, { keep: "relevant" }],
    ["of a table", `id,item\n${lines(9000, (at) => `${at},${at === 7512 ? "teapot" : nameOf(at)}`)}`, "7512,teapot"],
    ["of a listing", lines(9000, (at) => `src/${at % 9}/${at === 7512 ? "teapot" : nameOf(at)}.c`), "/6/teapot.c"],
  ])("%s", (_, output, wanted, more) => expectBrought(output, 1024, "What is the id of the teapot?", [wanted], more));
});

test("the record that a word names comes before those that have others in a sentence", () => {
  const about = (at) => (at % 40 === 7 ? "No matter which glaze has been used" : "It is fired").padEnd(250, ".");
  const pots = Array.from({ length: 400 }, (_, at) => ({ name: at === 333 ? "teapot" : nameOf(at), about: about(at) }));
  expectBrought(JSON.stringify(pots), 1024, "Which glaze has the teapot?", ['"name":"teapot"']);
});

test("in a log it orders only what the failures leave", () => {
  const errors = (count) => lines(count, (at) => `${plain(30)}oven.c:${at}: error: ${nameOf(at)} undeclared`);
  const log = (count) => `${plain(99)}the damper is set to 3\n${errors(count)}${plain(300)}`;
  expectBrought(log(1), 1024, "damper", ["damper is set", "error: amber undeclared"]);
  const failures = (focus) => focused(log(15), 1024, focus).match(/undeclared/g).length;
  expect(failures("the damper is set")).toBe(failures(""));
});

test("among matches, every file is still named", () => {
  const hit = (at) => `src/f${Math.floor(at / 50)}.c:${at}:fire(${at === 333 ? "damper" : at});`;
  expectBrought(lines(1000, hit), 1500, "damper", ["333:fire(damper);", "src/f0.c", "src/f19.c"]);
});

test("match and ignore win over it", () => {
  expect(focused(CODE, 2048, "close_damper_valve", { ignore: ["def close"] })).not.toContain("777,");
  const matches = (focus) => focused(CODE, 2048, focus, { match: ["(3, 3)"] }).match(/\(3, 3\)/g).length;
  expect(matches("close_damper_valve")).toBe(matches(""));
});

test("words that are nowhere change nothing", () => {
  for (const output of [CODE, plain(900), JSON.stringify(plain(900).split("\n")), `[${"1,".repeat(9000)}1]`]) {
    expect(focused(output, 1024, "zebra \ud800 xylophone")).toBe(
      cut(output, { keep: "auto", maxInputBytes: 1024 }).text,
    );
  }
});

test("a short Capture that is ranked again keeps the same text", () => {
  expect(focused("\ufeff\ufeff\ufeff[1]", 1024, "damper", { keep: "json" })).toBe("[1]");
  expect(focused("\x11\0".repeat(400), 1024, "damper", { clean: false })).toContain("␀");
  expect(focused("ab\0\n".repeat(172), 1024, "damper", { clean: false })).toContain("ab␀");
});

test("a Capture that was found to be text is still text when it is ranked again", () => {
  const symbols = "␀".repeat(300);
  const capture = captureOf(["\x1b[0m".repeat(300) + symbols], { keep: "auto", focus: "kiln", maxInputBytes: 1024 });
  expect(cut(capture, { focus: "damper" }).text).toBe(symbols);
});

test("a short Capture that is ranked again keeps the raw numbers of its lines", () => {
  const output = `${"wait\n\x1b[A\x1b[K".repeat(50)}${plain(200)}`;
  const capture = captureOf([output], { keep: "auto", focus: "kiln" });
  const options = { keep: "auto", focus: "damper", maxInputBytes: 512 };
  const { text } = cut(output, options);
  expect([cut(capture, options).text, cut(structuredClone(capture), options).text]).toEqual([text, text]);
});

test("it is written nowhere", () => {
  const options = { keep: "auto", maxInputBytes: 2048, spillDir: scratchDir(), focus: "damper nightingale" };
  const capture = captureOf([CODE], options);
  const written = [JSON.stringify(capture), JSON.stringify(compose("", capture)), readFileSync(capture.path, "utf8")];
  expect(written.filter((text) => text.includes("nightingale"))).toEqual([]);
  const saved = (focus) => JSON.stringify(captureOf([CODE], { keep: "auto", focus }));
  expect(saved("zebra")).toBe(saved("nightingale"));
});

test("a Capture that has chosen without it gives a warning", () => {
  const codes = (own) => {
    const capture = captureOf([CODE], { keep: "auto", focus: own });
    const warningsOf = (output) => cut(output, { focus: "damper" }).warnings.map((warning) => warning.code);
    return [warningsOf(capture), warningsOf(structuredClone(capture))];
  };
  const warning = ["WARN_HANDOFF_FOCUS"];
  expect([codes(undefined), codes("kiln")]).toEqual([
    [warning, warning],
    [warning, []],
  ]);
});

test("it is a string of up to 1 MiB, with a keep that chooses", () => {
  expect(cut(CODE, { keep: "auto", focus: "é".repeat(2 ** 19) }).truncated).toBe(true);
  for (const focus of [`${"é".repeat(2 ** 19)}a`, "a".repeat(5e7)]) {
    expectError(() => cut("", { keep: "auto", focus }), RangeError, "ERR_HANDOFF_TOO_LARGE");
  }
  expectError(() => cut("", { keep: "auto", focus: ["a"] }), TypeError, "ERR_INVALID_ARG_TYPE");
  expectError(() => cut("", { keep: "head", focus: "a" }), TypeError, "ERR_INVALID_ARG_VALUE");
});

describe("what it names", () => {
  const request = lines(80, (at) => `Then ${nameOf(20 + at)} should fire with more heat.`);

  test.each([`Raise MAX_HEAT. ${request}`, `${request} Raise MAX_HEAT.`])("crosses where it is defined: %#", (focus) => {
    const output = code("MAX_HEAT = 1300\n\nclass Wheel:").replaceAll("self.fire(2, 1)", "MAX_HEAT");
    expectBrought(output, 2048, focus, ["MAX_HEAT = 1300"]);
  });

  test("comes before longer names that hold it", () => {
    const names = Array.from({ length: 300 }, (_, at) => (at === 250 ? "glaze" : `${at < 40 ? "@glaze/" : ""}${nameOf(at)}`));
    const record = (name, at) => ({ version: `${at}.0`, from: `https://pots.example/${name}/${name}.tgz`.padEnd(200, "#") });
    const json = JSON.stringify(Object.fromEntries(names.map((name, at) => [`modules/${name}`, record(name, at)])));
    expectBrought(json, 1500, "Which version of glaze is locked?", ['"modules/glaze":{"version":"250.0"']);
    const toml = lines(300, (at) => `[[package]]\nname = "${names[at]}"\nversion = "${at}.0"\n`);
    expectBrought(toml, 700, "Which version of glaze is locked?", ['[[package]]\nname = "glaze"\nversion = "250.0"']);
  });

  test("is an option with its text, however many others speak of it", () => {
    const option = (at) => `  --${at === 70 ? "keep-lid" : nameOf(at)}\n        Sets ${at}. It overrides --keep-lid.\n`;
    expectBrought(`OPTIONS\n${lines(90, option)}`, 700, "What does --keep-lid do?", [option(70)]);
  });

  test("is a whole function behind the fields of a blame", () => {
    const blame = CODE.split("\n").map((line, at) => `${(at % 7) + 1}f3a9c2 (2026-01-02 ${String(at + 1).padStart(4)}) ${line}`);
    const start = blame.findIndex((line) => line.includes("close_damper_valve"));
    expectBrought(blame.join("\n"), 2048, "Who wrote close_damper_valve?", [blame.slice(start, start + 6).join("\n")]);
  });
});

describe("a sentence deep in a long line crosses", () => {
  const deep = (count, filler, wanted) => Array.from({ length: count }, (_, at) => (at === count / 2 ? wanted : filler(at))).join("");
  const PROSE = [(at) => `The ${nameOf(at)} team went through its list once more. `, "The damper is set to nine at dawn. "];

  test.each([
    ["of prose", 80, ...PROSE, "How is the damper set?"],
    ["that is too long to hold", 9000, ...PROSE, "How is the damper set?"],
    ["with no blanks", 400, (at) => `第${at}窑在早上装好了。`, "烟道闸门调到九格。", "烟道闸门调到多少？"],
    ["of minified code", 2000, (at) => `function f${at}(a){return a+${at}};`, "function shutDamper(a){return 9};", "shutDamper"],
  ])("%s", (_, count, filler, wanted, focus) => {
    const line = deep(count, filler, wanted);
    expectBrought(`${line}\n`, 2048, focus, [wanted.trim()]);
    expectBrought(JSON.stringify({ id: 1, text: line }), 2048, focus, [wanted.trim()]);
  });
});

test("a weak focus leaves the top of a file in one piece", () => {
  const history = lines(90, (at) => `Pot: ${at}\nNote: ${nameOf(at)} was changed\nShelf: ${at % 7}\n`);
  const top = (focus) => focused(history, 2048, focus).indexOf("[line");
  expect(top("Summarise what has changed lately in the workshop")).toBeGreaterThan(0.85 * top(""));
});

describe("with no keep", () => {
  const options = { focus: "close_damper_valve", maxInputBytes: 2048 };

  test('it means "auto"', () => {
    const expected = cut(CODE, { ...options, keep: "auto" });
    const short = captureOf([CODE], { maxInputBytes: 1e5 });
    const results = [cut(CODE, options), cut(captureOf([CODE], options)), cut(short, options), cut(structuredClone(short), options)];
    expect(results).toEqual(Array(4).fill(expected));
    expect(compose("", CODE, options).task).toContain(DAMPER);
  });

  test("a Capture keeps its own, and a long one its tail", () => {
    for (const own of [{ keep: "head", maxInputBytes: 1e5 }, { keep: "tail", maxInputBytes: 1e5 }, { maxInputBytes: 2048 }]) {
      const capture = captureOf([CODE], own);
      const { text, warnings } = cut(capture, options);
      expect([text, warnings[0].code]).toEqual([cut(capture, { maxInputBytes: 2048 }).text, "WARN_HANDOFF_FOCUS"]);
    }
  });
});
