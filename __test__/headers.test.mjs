// A cut may leave things out, but no line that it shows is altered, or stands under a header that is not its own.
import { readFileSync } from "node:fs";
import { Capture, cut } from "chain-handoff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cutAuto } from "./support/auto.mjs";
import { lines, nameOf, plain } from "./support/lines.mjs";

const GAP = /^\[lines? (\d+)(?:-(\d+))? omitted(?:: (.*))?]$/;

/** The index in `output` of each line that `text` shows. It fails unless each is as it was, and the gaps are true. */
function shownOf(output, text) {
  const raw = output.replace(/\n$/, "").split("\n");
  const shown = [];
  let next = 0;
  for (const line of text.split("\n")) {
    const [, first, last = first] = GAP.exec(line) ?? [];
    if (first) {
      expect(Number(first)).toBe(next + 1);
      next = Number(last);
    } else {
      expect(line).toBe(raw[next]);
      shown.push(next++);
    }
  }
  expect(next).toBe(raw.length);
  return shown;
}

/** The lines of `text` that have words, and whose own header is not shown. */
function orphansOf(output, text, header) {
  const raw = output.split("\n");
  const shown = new Set(shownOf(output, text));
  const headerOf = (at) => raw.findLastIndex((line, index) => index <= at && header.test(line));
  return [...shown]
    .filter((at) => /\w/.test(raw[at]) && headerOf(at) >= 0 && !shown.has(headerOf(at)))
    .map((at) => raw[at]);
}

const hidden = (text, noun) =>
  [...text.matchAll(new RegExp(`(\\d+) ${noun}s?[,\\]]`, "g"))].reduce((sum, [, count]) => sum + Number(count), 0);

describe("a generated series", () => {
  /** Each is a header, and a pattern for it. */
  const HEADERS = [
    [(at) => `commit ${(at * 7919 + 4096).toString(16).repeat(9)}\nDate: day ${at}`, /^commit /],
    [(at) => `Package: ${nameOf(at)}`, /^Package: /],
    [(at) => `==> ${nameOf(at)}.txt <==`, /^==> /],
    [(at) => `src/${nameOf(at)}.txt`, /^src/],
    [(at) => `./${nameOf(at)}:`, /^\.\//],
    [(at) => `[${nameOf(at)}]`, /^\[\w+]/],
    [(at) => `-[ RECORD ${at} ]-----`, /^-\[ /],
    [(at) => `>>> ${nameOf(at)}`, /^>>> /],
    [(at) => `owner=${nameOf(at)}\nshelves: ${at}`, /^owner=/],
    [(at) => `${nameOf(at)}@1.${at}\nFIRINGS:`, /@/],
    [(at) => `Module ${nameOf(at)}`, /^Module /],
    [(at) => `    Folder: C:\\${nameOf(at)}`, /^ {4}Folder/],
  ];
  const BODIES = [
    (at, row) => `    ${nameOf(at + row)} has a failure on shelf ${at}.${row}`,
    (at, row) => `${nameOf(row)} = ${at}.${row}`,
    (at, row) => `${" ".repeat(2 * (row % 3))}${nameOf(row)} ${at}.${row}`,
  ];
  const series = fc.record({
    header: fc.constantFrom(...HEADERS),
    body: fc.constantFrom(...BODIES),
    sizes: fc.array(fc.oneof(fc.integer({ min: 3, max: 6 }), fc.integer({ min: 3, max: 90 })), {
      minLength: 12,
      maxLength: 60,
    }),
    title: fc.constantFrom("", "What the step found\n\n"),
    lineEnd: fc.constantFrom("\n", "\r\n"),
    budget: fc.integer({ min: 600, max: 6000 }),
    focus: fc.option(fc.nat(400).map(nameOf), { nil: undefined }),
  });

  test("has every line under its own header, and its headers if they fit in a quarter of the room", () => {
    const property = fc.property(series, ({ header: [title, pattern], body, sizes, budget, focus, ...dress }) => {
      const records = sizes.map((size, at) => `${title(at)}\n${lines(size, (row) => body(at, row))}\n`);
      const output = `${dress.title}${records.join("")}`.replaceAll("\n", dress.lineEnd);
      fc.pre(output.length > budget);
      const { text } = cut(output, { keep: "auto", maxInputBytes: budget, focus });
      expect(orphansOf(output, text, pattern)).toEqual([]);
      const headers = output.split("\n").filter((line) => pattern.test(line));
      const haveRoom = headers.join("").length + 30 * headers.length < budget / 4;
      expect(haveRoom ? headers.filter((line) => !text.includes(line)) : []).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("of any length keeps them, and counts the records that it leaves out", () => {
    const output = lines(
      60_000,
      (at) => `Pot: ${at}\nGlaze: ${at === 51_234 ? "celadon" : nameOf(at)}\nShelf: ${at % 7}\n`,
    );
    const { text, format } = cutAuto(output, 2048, { match: ["celadon"] });
    expect([format, text.includes("Pot: 51234\nGlaze: celadon")]).toEqual(["text", true]);
    expect(text.match(/^Pot: /gm).length + hidden(text, "section")).toBe(60_000);
  });

  test("gives the name of a record whose first line has none", () => {
    const output = lines(
      14,
      (at) => `---\nversion: 1\nkind: ${nameOf(at)}\nspec:\n${lines(40, (row) => `  - cone: ${row}`)}`,
    );
    expect(cutAuto(output, 4096).text.match(/^kind: /gm)).toHaveLength(14);
  });
});

describe("files that are printed one after another", () => {
  const code = (at) =>
    lines(40, (row) => `// Step ${row}.\nfunction ${nameOf(row)}${at}() {\n  fire(${at}, ${row});\n}\n`);
  const prose = (at) =>
    `# Kiln ${at}\n\n` +
    lines(30, (row) => `## Step ${at}.${row}\n\nThe kiln is fired to cone ${row} on each day of the week.\n`);

  test.each([
    ["// NAME.js", code],
    ["# NAME.js", code],
    ["## NAME", code],
    ['<file path="src/NAME.js">', code],
    ["--- docs/NAME.md", prose],
    ["Topic: NAME", prose],
  ])("keep titles such as %s", (title, content) => {
    const titles = Array.from({ length: 8 }, (_, at) => title.replace("NAME", nameOf(at)));
    const output = titles.map((line, at) => `${line}\n${content(at)}`).join("");
    const { text } = cutAuto(output, 2048, { focus: `${nameOf(9)}5` });
    expect(titles.filter((line) => !text.split("\n").includes(line))).toEqual([]);
  });
});

test("a row of a table crosses under the title of its group", () => {
  const group = (at) => `\n${nameOf(at)} shelf\n${lines(40, (row) => `  ${nameOf(row).padEnd(20)}cone ${at}.${row}`)}`;
  const output = `  ${"name".padEnd(20)}heat\n${lines(4, (row) => `  ${nameOf(row).padEnd(20)}cold`)}${lines(60, group)}`;
  const { text, format } = cutAuto(output, 1024, { match: ["cone 30.20"] });
  expect([format, orphansOf(output, text, /shelf$/)]).toEqual(["table", []]);
});

test("a number that fills its column does not end the block that it is in", () => {
  const routine = (at) =>
    `${nameOf(at)} routine\n\n${lines(60, (row) => `${String((row * 37) % 200).padStart(3)}  LOAD ${at}.${row}`)}`;
  const output = `${plain(12)}\n${lines(90, routine)}`;
  expect(orphansOf(output, cutAuto(output, 1024, { match: ["LOAD 80.32"] }).text, /routine$/)).toEqual([]);
});

describe("a recording", () => {
  const folder = new URL("../eval/series/", import.meta.url);
  const recordings = Object.entries(JSON.parse(readFileSync(new URL("headers.json", folder), "utf8")));

  test.each(recordings)("of %s has every line as it was, under its own header", (name, { header, focus }) => {
    const output = readFileSync(new URL(name, folder), "utf8");
    for (const options of [1024, 2048, 4096].flatMap((maxInputBytes) => [
      { maxInputBytes },
      { maxInputBytes, focus },
    ])) {
      const { text } = cut(output, { keep: "auto", ...options });
      expect(orphansOf(output, text, new RegExp(header))).toEqual([]);
    }
  });
});

describe("text", () => {
  const history = lines(
    400,
    (at) => `${(at * 7919 + 1e7).toString(16)} Fix the failure of ${nameOf(at)} when there is no gas`,
  );

  test("crosses from its top, whatever words it has", () => {
    const { text, format } = cutAuto(history, 2048);
    expect([format, text.split("\n").filter((line) => GAP.test(line)).length]).toEqual(["text", 1]);
    expect(text.startsWith(history.slice(0, 1700))).toBe(true);
  });

  test("is a log once its process has failed", () => {
    const capture = new Capture({ keep: "auto", maxInputBytes: 1024 });
    capture.write(plain(900));
    capture.end({ exitCode: 2 });
    expect([cutAuto(plain(900), 1024).format, cut(capture).format]).toEqual(["text", "log"]);
  });
});

test.each([
  ["text", (at) => `Pot: ${at}\nGlaze: ${nameOf(at)}\n`, ""],
  ["code", (at) => `fire(${at});`, ""],
  ["paths", (at) => `src/${nameOf(at)}.c`, ""],
  ["table", (at) => `${at},${nameOf(at)}`, "id,name\n"],
  ["matches", (at) => `src/kiln.c:${at + 1}: throw error("failed: ${at}");`, ""],
])("a tool's error amid %s crosses, or is counted", (format, line, start) => {
  const complaint = (at) => `cat: ${nameOf(at)}.c: No such file or directory`;
  for (const every of [1500, 70]) {
    const output = start + lines(3000, (at) => (at % every === 69 ? `${complaint(at)}\n` : "") + line(at));
    const result = cutAuto(output, 1024);
    const shown = result.text.match(/^cat: /gm).length;
    expect([result.format, shown + hidden(result.text, "failure")]).toEqual([format, output.match(/^cat: /gm).length]);
  }
});

describe("in a log", () => {
  test("a failure is under the header of its own part", () => {
    const part = (at) =>
      `env${at}: run tests\n${lines(90, (row) => (at === 3 && row === 40 ? "FAIL door" : `ok ${nameOf(row)}`))}`;
    expect(cutAuto(lines(6, part), 1024).text).toMatch(/env3: run tests\n(?:(?!env).*\n)*FAIL door/);
  });

  test.each([
    (at) =>
      `ERROR job ${nameOf(at)} failed\nIOException: shut\n\tat a.B.c(B.java:1)\nCaused by: a.Error: cold\nINFO served`,
    (at) => `Traceback (most recent call last):\n  File "kiln.py", line ${at}\n    fire()\nValueError: ${nameOf(at)}`,
  ])("a trace counts as one failure: %#", (failure) => {
    const { text } = cutAuto(lines(200, failure), 1024);
    expect(text.match(/^(?:ERROR|Traceback)/gm).length + hidden(text, "failure")).toBe(200);
  });

  test("findings are counted", () => {
    const { text } = cutAuto(
      lines(300, (at) => `kiln.py:${at + 1}:5: E501 ${nameOf(at)} is too long`),
      1024,
    );
    expect(text.match(/E501/g).length + hidden(text, "finding")).toBe(300);
  });
});

test.each([
  ["a table", "name;heat;cone;\n", (at, heat) => `${nameOf(at)};${heat};6;`],
  ["a listing", "", (at, size) => `${size}\t./pots/${nameOf(at)}`],
])("a number that is far from the rest of its column crosses in %s", (_, header, row) => {
  const output = header + lines(600, (at) => row(at, at === 333 ? 98_765 : 900 + ((at * 37) % 200)));
  expect(cutAuto(output, 600).text).toContain(row(333, 98_765));
});

test("a measurement that is called error is no failure", () => {
  expect(
    cutAuto(
      lines(900, (step) => JSON.stringify({ step, error: 1 / (step + 2) })),
      600,
    ).text,
  ).not.toContain("failure");
});

test("a diff of more files than can be named shows some changes, and counts the other files", () => {
  const file = (at) =>
    `diff --git a/${at}.c b/${at}.c\n--- a/${at}.c\n+++ b/${at}.c\n@@ -1 +1 @@\n-cold(${at});\n+hot(${at});`;
  const { text } = cutAuto(lines(400, file), 2048);
  expect([text.match(/^\+hot/gm).length > 3, text.match(/^diff/gm).length + hidden(text, "file")]).toEqual([true, 400]);
});

test("a trace that marks some lines with +++ is no diff", () => {
  const call = (at) => (at % 50 === 3 ? "+++ exited with 0 +++" : `opened ${nameOf(at)} as ${at}`);
  expect(cutAuto(lines(900, call), 1024).format).toBe("text");
});
