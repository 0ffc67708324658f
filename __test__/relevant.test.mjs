import { readFileSync } from "node:fs";
import { Capture, compose } from "chain-handoff";
import { describe, expect, test } from "vitest";
import { captureOf } from "./support/capture.mjs";
import { expectError } from "./support/errors.mjs";
import { bodyOf, fencesOf } from "./support/fences.mjs";
import { kept, lines, nameOf, plain } from "./support/lines.mjs";
import { scratchDir } from "./support/scratch.mjs";

const BUDGETS = [2048, 8192, 32_768];
const amid = (middle, filler = plain(2000)) => `${filler}${middle}\n${filler}`;
const TRACE = `  ✗ fires the kiln\n    AssertionError: expected 900 to be 1200\n${lines(8, (at) => `      at ${nameOf(at)} (kiln.js:${at})`)}`;

test("an output that fits crosses unchanged", () => {
  const output = `${"same\n".repeat(100)}error: no door`;
  expect(bodyOf(output, { keep: "relevant" })).toBe(output);
});

describe.each(BUDGETS)("in %i bytes", (budget) => {
  test("warnings that hold the word do not crowd out a failure", () => {
    const warnings = lines(2000, (at) => `src/${nameOf(at)}.c:${at}: warning: unused variable 'error': remove it`);
    expect(kept(amid(TRACE, warnings), budget)).toContain(TRACE);
  });

  test("a structured line is read", () => {
    const info = lines(2000, (at) => JSON.stringify({ level: "info", msg: `Error: none in ${nameOf(at)}` }));
    expect(kept(amid('{"level":"error","msg":"no gas"}', info), budget)).toContain('"no gas"');
  });

  test("exact repeats fold to one copy and a count, and the odd line stays", () => {
    expect(kept(amid("kiln: bad checksum", "waiting for the kiln\n".repeat(2000)), budget).split("\n")).toEqual([
      "waiting for the kiln",
      "~ lines 2-2000 omitted: 1999 repeats of the line above",
      "kiln: bad checksum",
      "waiting for the kiln",
      "~ lines 2003-4001 omitted: 1999 repeats of the line above",
    ]);
  });

  test("every file of a diff is named, and no line is under the wrong one", () => {
    const files = ["kiln", "oven", "glaze", "wheel"];
    const diff = files.map((name) => {
      const body = lines(900, (at) => `+  throw new Error("${name} ${nameOf(at)}");`);
      return `diff --git a/${name}.js b/${name}.js\n--- a/${name}.js\n+++ b/${name}.js\n@@ -0,0 +1,900 @@\n${body}`;
    });
    const sections = kept(diff.join(""), budget)
      .split(/^diff --git a\//m)
      .slice(1);
    expect(
      sections.map((section) => [
        ...new Set(section.match(/kiln(?=\.js|\s)(?<!_kiln|[a-z] kiln)|oven|wheel|(?<=^|["/])glaze/g)),
      ]),
    ).toEqual(files.map((name) => [name]));
  });

  test("the caller's terms rank above failures", () => {
    const errors = (from) => lines(2000, (at) => `error: ${nameOf(from + at)} is undeclared`);
    const log = `${errors(0)}cone 6 reached\n${errors(2000)}`;
    expect(kept(log, budget)).not.toContain("cone 6");
    expect(kept(log, budget, { match: ["nothing", "ne 6"] })).toContain("cone 6 reached");
  });
});

test("the first line crosses from 4 KiB up", () => {
  expect(kept(`the first\n${lines(900, (at) => `error: ${nameOf(at)}`)}`, 4096)).toMatch(/^the first\n/);
});

describe("a huge line", () => {
  const filler = (count) => "é clay ".repeat(count);

  test.each([
    [200, 256],
    [200, 1024],
    [3000, 32_768],
    [90_000, 1024],
    [90_000, 32_768],
  ])("of %i words shows a match in %i bytes, with what is around it, wherever it lies", (words, budget) => {
    for (const before of [0, 1, 9, words / 4, words / 2, words - 9, words]) {
      const line = `${filler(before)}<cone 6>${filler(words - before)}\n`;
      const text = kept(budget > 256 ? plain(900) + line + plain(900) : line, budget, { match: ["cone 6"] });
      expect(text).toContain(`${before ? "clay " : ""}<cone 6>${before < words ? "é clay" : ""}`);
    }
  });

  test("shows each term before a second place of any, behind a prefix too", () => {
    const line = `${`${filler(900)}kiln`.repeat(40)}${filler(900)}glaze${filler(9000)}\n`;
    const log = (plain(40) + line + plain(40)).replaceAll(/^(?=.)/gm, "10:00:01 ");
    const text = kept(log, 2048, { match: ["kiln", "glazeé"], compact: true });
    expect(text).toMatch(/clay kilné[^]*clay glazeé/);
  });

  const minified = "var a=function(b){return b};".repeat(3300);

  test("is clipped before short lines are dropped, and gets the room that is left", () => {
    const matches = lines(40, (at) => `${at} pots of ${nameOf(at)}`);
    const text = kept(`${minified}\n${matches}${minified}\n`, 8192);
    expect(text).toContain(matches);
    const [start, clip, end] = text.split("\n");
    expect(clip).toBe(`~ line 1 clipped: ${minified.length - start.length - end.length} bytes missing`);
    expect([minified.startsWith(start), minified.endsWith(end), start.length > 1200]).toEqual([true, true, true]);
  });

  test.each([5, 100])("does not displace any of %i paragraphs", (count) => {
    const log = lines(count, (at) => `Picture ${nameOf(at)} shows the kiln.\n${"QUJD".repeat(15_000)}${at}`);
    expect(kept(log, 32_768).match(/^Picture/gm)).toHaveLength(count);
  });

  test("that is all of the output crosses in the least share", () => {
    expect(kept("é".repeat(90_000), 256)).toMatch(/^é{30,}\n~ line 1 clipped: \d+ bytes missing\né{30,}$/);
  });
});

describe("line numbers lead into the spill file", () => {
  const rawLine = (path, number) => readFileSync(path, "utf8").split("\n")[number - 1];

  test.each([
    ["plain", plain(3000), {}],
    ["coloured", lines(3000, (at) => `\x1b[32m${nameOf(at)}\x1b[0m 1%\r9\r`), { clean: true }],
    ["redrawn", lines(1000, (at) => `bar 1\nbar 2\n\x1b[2A\x1b[J${nameOf(at)}`), { clean: true }],
    ["with form feeds", lines(1500, (at) => `${nameOf(at)}\fpage`), { clean: true }],
  ])("%s", (_, filler, options) => {
    const all = { keep: "relevant", maxInputBytes: 2048, spillDir: scratchDir(), ...options };
    const { task, inputs } = compose("", amid("error: no door", filler), all);
    const rows = fencesOf(task)[0].body.split("\n");
    const gaps = rows.flatMap((row, at) => (/ lines \d+-\d+ omitted$/.test(row) ? [[row, rows[at + 1]]] : []));
    expect(gaps.length).toBeGreaterThan(1);
    for (const [gap, below] of gaps) {
      expect(rawLine(inputs[0].path, Number(/(\d+) omitted/.exec(gap)[1]) + 1)).toContain(below.slice(1, -3));
    }
  });
});

test.each([
  ["\r", "", ["WARN_HANDOFF_REDRAW"]],
  ["\r", "\n", ["WARN_HANDOFF_REDRAW"]],
  ["\r\n", "", []],
])("lines that end in %j, and then %j, give the warnings %j", (end, last, codes) => {
  const { warnings } = compose("", amid("error: no door").replaceAll("\n", end) + last, { keep: "relevant" });
  expect(warnings.map(({ code }) => code)).toEqual(codes);
});

test("room that folding frees goes to the other inputs", () => {
  const { inputs } = compose("", { a: "same\n".repeat(9000), b: plain(3000) }, { keep: "relevant", maxBytes: 9000 });
  expect(inputs[1].keptBytes).toBeGreaterThan(7000);
});

describe("a Capture", () => {
  const log = amid("error: no door");
  const refused = (...args) => expectError(() => compose("", ...args), Error, "ERR_HANDOFF_STATE").message;

  test("is followed in its keep and its terms, at any lower limit", () => {
    const capture = captureOf([amid("cone 6", log)], { keep: "relevant", match: ["cone"] });
    expect(bodyOf(capture, { maxInputBytes: 1000 })).toMatch(/no door[^]*cone 6/);
    expect(bodyOf(capture, { match: ["cone"] })).toContain("cone 6");
    expect(bodyOf(captureOf([log], { keep: "head" }))).toMatch(/^amber[^]*the first \d+ bytes/);
  });

  test("refuses what it did not keep", () => {
    const pairs = [
      ["tail", "relevant"],
      ["tail", "head"],
      ["head", "ends"],
      ["relevant", "tail"],
    ];
    for (const [own, keep] of pairs) expect(refused(captureOf([log], { keep: own }), { keep })).toContain('"keep"');
    expect(refused(captureOf([log], { keep: "relevant" }), { match: ["door"] })).toContain('"match"');
  });

  test.each([false, true])("that kept all of a short output can give any part (clean: %s)", (clean) => {
    const short = amid("error: no door", plain(300));
    for (const keep of ["head", "relevant"]) {
      const options = { keep, clean, maxInputBytes: 1000 };
      expect(kept(captureOf([short], { clean }), 1000, options)).toBe(kept(short, 1000, options));
    }
  });
});

test.each([
  ["door", "ERR_INVALID_ARG_TYPE"],
  [[/door/], "ERR_INVALID_ARG_TYPE"],
  [[""], "ERR_INVALID_ARG_VALUE"],
  [["a\nb"], "ERR_INVALID_ARG_VALUE"],
  [["\ud800"], "ERR_INVALID_ARG_VALUE"],
  [["x".repeat(1025)], "ERR_INVALID_ARG_VALUE"],
  [Array(257).fill("x"), "ERR_INVALID_ARG_VALUE"],
])("a bad match or ignore is refused by name (%#)", (terms, code) => {
  for (const name of ["match", "ignore"]) {
    for (const call of [(options) => compose("", "x", options), (options) => new Capture(options)]) {
      expect(expectError(() => call({ keep: "relevant", [name]: terms }), TypeError, code).message).toContain(`"${name}"`);
    }
  }
});

test('match needs keep: "relevant"', () => {
  for (const inputs of ["x", undefined, captureOf(["x"])]) {
    expectError(() => compose("", inputs, { match: ["x"] }), TypeError, "ERR_INVALID_ARG_VALUE");
  }
});
