// `cut`: the choice without the fence.
import { readFileSync, readdirSync } from "node:fs";
import { Capture, compose, cut } from "chain-handoff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { captureOf } from "./support/capture.mjs";
import { expectError } from "./support/errors.mjs";
import { expectPartOf } from "./support/json.mjs";
import { kept, lines, plain } from "./support/lines.mjs";
import { scratchDir } from "./support/scratch.mjs";

const KEEPS = ["tail", "head", "ends", "relevant", "json"];
const LOG = `${plain(900)}oven.c:41: error: door undeclared\n${plain(900, 900)}`;
const POTS = { pots: Array.from({ length: 900 }, (_, id) => ({ id, ok: id !== 500 })), note: "é\n".repeat(900) };

test.each(["", "hi\n", "x".repeat(256)])("an output that fits comes back as it is: %j", (text) => {
  const bytes = text.length;
  for (const keep of KEEPS.slice(0, 4)) {
    const expected = { text, totalBytes: bytes, keptBytes: bytes, truncated: false, warnings: [] };
    expect(cut(text, { keep, maxInputBytes: 256 })).toEqual(expected);
  }
});

test.each([
  ["tail", /^\[start omitted: (\d+) of 70000 bytes are shown\]\n(line\n)+$/],
  ["head", /^(?:line\n)+\n\[end omitted: (\d+) of 70000 bytes are shown\]$/],
  ["ends", /^(?:line\n)+\n\[middle omitted: (\d+) of 70000 bytes are shown\]\n(line\n)+$/],
])("with %s, a notice stands where the gap is", (keep, form) => {
  const { text, keptBytes } = cut("line\n".repeat(14_000), keep === "tail" ? undefined : { keep });
  expect([Number(form.exec(text)[1]), 32_768 - text.length < 20]).toEqual([keptBytes, true]);
});

test("all of the text is within the limit, and is the same each time and from any kind of output", () => {
  const outputs = [LOG, JSON.stringify(POTS), "界".repeat(900), "x".repeat(300), "same\n".repeat(900)];
  const spillDir = scratchDir();
  const withoutDigits = (result) => JSON.stringify(result).replaceAll(/[0-9a-f]{32}/g, "");
  const cases = fc.record({ keep: fc.constantFrom(...KEEPS), maxInputBytes: fc.integer({ min: 256, max: 2000 }) });
  fc.assert(
    fc.property(fc.constantFrom(...outputs), cases, fc.boolean(), (output, own, spills) => {
      const options = spills ? { ...own, spillDir, maxInputBytes: own.maxInputBytes + spillDir.length } : own;
      const result = cut(output, options);
      expect(Buffer.byteLength(result.text)).toBeLessThanOrEqual(options.maxInputBytes);
      expect(result.truncated).toBe(Buffer.byteLength(output) > options.maxInputBytes);
      const capture = captureOf(output.match(/[^]{1,700}/g), options);
      const others = [cut(Buffer.from(output), options), cut(capture), cut(structuredClone(capture))];
      expect(others.map(withoutDigits)).toEqual(Array(3).fill(withoutDigits(result)));
    }),
    { seed: 4, numRuns: 300 },
  );
});

test("it chooses what compose does, with its shorter notices", () => {
  const shown = (text) => text.split("\n").filter((line) => !/^[~[]/.test(line));
  const { text } = cut(LOG, { keep: "relevant", maxInputBytes: 1024 });
  expect(text).toMatch(/^\[lines 1-\d+ omitted\]\n[^]*door undeclared/);
  expect(shown(text)).toEqual(expect.arrayContaining(shown(kept(LOG, 1024))));
});

test("with compact, it names each source and says that prefixes went", () => {
  const { text } = cut(
    lines(900, (at) => `web-1  |  step ${at}`),
    { keep: "relevant", compact: true, maxInputBytes: 512 },
  );
  expect(text).toMatch(/\[source: web-1\]\n[^]* step 899\n\[prefixes removed\]$/);
});

describe("its file", () => {
  test.each(KEEPS)("is named in the text, with %s", (keep) => {
    const { text, path } = cut(LOG, { keep, maxInputBytes: 1024, spillDir: scratchDir() });
    expect([text.includes(`the whole output is in ${path}]`), readFileSync(path, "utf8") === LOG]).toEqual([
      true,
      true,
    ]);
  });

  test("is only in the result with JSON, so that all of the text parses", () => {
    const { text, path } = cut(JSON.stringify(POTS), { keep: "json", maxInputBytes: 512, spillDir: scratchDir() });
    expectPartOf(JSON.parse(text), POTS);
    expect([text.includes('"[items 501-898 omitted]"'), JSON.parse(readFileSync(path, "utf8"))]).toEqual([true, POTS]);
  });

  test("is not written if its path leaves no room", () => {
    const spillDir = scratchDir();
    const call = () => cut(LOG, { maxInputBytes: 256, spillDir: `${spillDir}/${"x".repeat(200)}` });
    expect(expectError(call, RangeError, "ERR_HANDOFF_TOO_LARGE").message).toContain('shorten "spillDir"');
    expect(readdirSync(spillDir)).toEqual([]);
  });
});

test.each(KEEPS)("maxTokens holds for all of the text, with %s", (keep) => {
  const countTokens = (text) => text.length / 3;
  const { text } = cut(JSON.stringify(POTS, null, 1), { keep, maxTokens: 300, countTokens });
  expect([countTokens(text) <= 300, countTokens(text) > 240]).toEqual([true, true]);
});

test("an output that stopped early says so within the limit", () => {
  const capture = new Capture({ maxInputBytes: 256 });
  capture.write("x".repeat(250));
  capture.end({ incomplete: true });
  const { text, incomplete, truncated } = cut(capture);
  expect([text.length, incomplete, truncated]).toEqual([256, true, true]);
  expect(text).toMatch(/x\n\[this output stopped early.*\]$/);
});

test("it warns and refuses as compose does, and takes no option of a task", () => {
  const [warning] = compose("", { output: "{" }, { keep: "json" }).warnings;
  expect(cut("{", { keep: "json" }).warnings).toEqual([{ code: warning.code, message: warning.message }]);
  for (const output of [undefined, null, { a: "text" }, ["text"]]) {
    expectError(() => cut(output), TypeError, "ERR_INVALID_ARG_TYPE");
  }
  for (const name of ["target", "maxBytes", "quarantine", "earlier"]) {
    expectError(() => cut("", { [name]: undefined }), TypeError, "ERR_HANDOFF_UNKNOWN_OPTION");
  }
  expectError(() => cut("", { maxTokens: 9 }), TypeError, "ERR_INVALID_ARG_VALUE");
  expectError(() => cut(new Capture()), Error, "ERR_HANDOFF_STATE");
});
