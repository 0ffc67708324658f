import { readFileSync, readdirSync, rmSync } from "node:fs";
import { Capture, compose } from "chain-handoff";
import { countTokens as count } from "gpt-tokenizer";
import { describe, expect, test } from "vitest";
import { captureOf } from "./support/capture.mjs";
import { expectError } from "./support/errors.mjs";
import { fencesOf } from "./support/fences.mjs";
import { lines, plain } from "./support/lines.mjs";
import { scratchDir } from "./support/scratch.mjs";

const countTokens = (text) => count(text, { disallowedSpecial: new Set() });
const hex = (size) => lines(size / 64, (at) => (BigInt(at + 9) ** 77n).toString(16).slice(0, 63));
const TEXTS = {
  prose: plain(4000),
  hex: hex(128_000),
  adlam: lines(3000, (at) => `𞤀𞤣𞤤𞤢𞤥 𞤆𞤵𞤤𞤢𞤪 ${at} <|endoftext|>`),
  uneven: `${hex(6400)}${lines(900, (at) => `${at}`.padStart(120))}${hex(6400)}`,
};
const byLength = (text) => text.length / 4;

/** What compose returns, and each task that it counted. */
function counted(inputs, options) {
  const tries = [];
  const noting = (text) => tries.push(text) && (options.countTokens ?? countTokens)(text);
  return {
    ...compose("Review.", inputs, { target: "posix", maxInputBytes: 1e6, ...options, countTokens: noting }),
    tries,
  };
}

test("a task that was counted whole fills 90% of the limit, in a median of at most 4 counts", () => {
  const counts = [];
  for (const keep of ["tail", "head", "ends", "relevant"]) {
    for (const inputs of [...Object.values(TEXTS), TEXTS]) {
      for (const maxTokens of [4000, 7000]) {
        const { task, tries } = counted(inputs, { keep, maxTokens });
        expect(tries).toContain(task);
        expect(countTokens(task)).toBeLessThanOrEqual(maxTokens);
        expect(countTokens(task)).toBeGreaterThanOrEqual(0.9 * maxTokens);
        expect(new Set(tries.map((each) => fencesOf(each)[0].nonce)).size).toBe(1);
        counts.push(tries.length);
      }
    }
  }
  expect(counts.toSorted((a, b) => a - b)[counts.length / 2]).toBeLessThanOrEqual(4);
  expect(Math.max(...counts)).toBeLessThanOrEqual(16);
});

test("a task that fits takes one or two counts, and the other limits still hold", () => {
  expect(counted("short", { maxTokens: 4000 }).tries).toHaveLength(1);
  const sparse = counted("x".repeat(9e5), {
    maxTokens: 4000,
    target: "stdin",
    countTokens: (text) => text.length / 500,
  });
  expect([sparse.tries.length, sparse.inputs[0].truncated]).toEqual([2, false]);
  expect(counted(TEXTS.prose, { maxTokens: 4000, maxBytes: 3000 }).task.length).toBeLessThanOrEqual(3000);
});

test("a count that jumps about still gives a task that was counted and fits", () => {
  for (const salt of [3, 5, 7, 11, 13]) {
    const erratic = (text) => (text.length < 900 ? 1 : ((text.length * salt) % 17) ** 4);
    const { task, tries } = counted(TEXTS.prose, { maxTokens: 50, countTokens: erratic });
    expect([erratic(task) <= 50, tries.includes(task), tries.length <= 16]).toEqual([true, true, true]);
  }
});

test("a file is written once, and only one that the task names is left", () => {
  const spillDir = scratchDir();
  const seen = new Set();
  const noting = (text) => readdirSync(spillDir).forEach((name) => seen.add(name)) ?? byLength(text);
  const inputs = { long: TEXTS.prose.repeat(2), middling: "y".repeat(7000) };
  const { inputs: report } = counted(inputs, { spillDir, target: "stdin", maxTokens: 4000, countTokens: noting });
  expect(report.map(({ path }) => path && readFileSync(path, "utf8") === inputs.long)).toEqual([true, undefined]);
  expect([readdirSync(spillDir).length, seen.size]).toEqual([1, 2]);
});

describe("errors", () => {
  test("the function's own passes through, and leaves no file", () => {
    const [spillDir, own] = [scratchDir(), Symbol("own")];
    const throwing = () => {
      throw own;
    };
    let thrown;
    try {
      compose("", TEXTS.prose, { spillDir, maxTokens: 4000, countTokens: throwing });
    } catch (error) {
      thrown = error;
    }
    expect([thrown, readdirSync(spillDir)]).toEqual([own, []]);
  });

  test.each([-1, NaN, Infinity, "7", 7n, undefined, [1], Promise.resolve(1)].map((value) => [value]))(
    "%o is no count",
    (value) => {
      expectError(
        () => compose("", "x", { maxTokens: 9, countTokens: () => value }),
        TypeError,
        "ERR_INVALID_RETURN_VALUE",
      );
    },
  );

  test("each option needs the other", () => {
    for (const options of [{ maxTokens: 9 }, { countTokens }]) {
      expectError(() => compose("", "x", options), TypeError, "ERR_INVALID_ARG_VALUE");
    }
    expectError(() => compose("", "x", { maxTokens: 0, countTokens }), RangeError, "ERR_OUT_OF_RANGE");
    expectError(() => compose("", "x", { maxTokens: 9, countTokens: 4 }), TypeError, "ERR_INVALID_ARG_TYPE");
  });

  test("a task that cannot fit", () => {
    for (const inputs of [undefined, TEXTS.prose]) {
      const call = () => compose("Some words here.", inputs, { maxTokens: 2, countTokens });
      expect(expectError(call, RangeError, "ERR_HANDOFF_TOO_LARGE").message).toContain('"maxTokens" is 2');
    }
  });
});

describe("the function may", () => {
  const doing = (work) => ({ maxTokens: 4000, countTokens: (text) => (work(), byLength(text)) });

  test("call compose, and end or discard a Capture", () => {
    const [input, other] = [captureOf([TEXTS.prose]), new Capture()];
    const { task } = compose(
      "",
      input,
      doing(() => [compose("", input), other.end(), input.discard()]),
    );
    expect(task).toContain(TEXTS.prose.slice(-200));
  });

  test("detach an input, which matters only if its file is still to be written", () => {
    const attempt = (options) => {
      const bytes = new TextEncoder().encode(plain(700));
      const detach = () => bytes.length > 0 && structuredClone(bytes, { transfer: [bytes.buffer] });
      return compose("", bytes, { ...options, ...doing(detach) });
    };
    expect(attempt({ target: "stdin" }).task).toContain(plain(700).slice(-200));
    expectError(() => attempt({ target: "stdin", spillDir: scratchDir() }), TypeError, "ERR_HANDOFF_DETACHED");
  });

  test("remove the folder, and then no task names a file", () => {
    const spillDir = scratchDir();
    const options = { spillDir, ...doing(() => rmSync(spillDir, { recursive: true, force: true })) };
    expectError(() => compose("", TEXTS.prose, options), Error, "ERR_HANDOFF_SPILL");
  });

  test("remove a file, which with salvage gives a warning and a counted task that does not name it", () => {
    const spillDir = scratchDir();
    const options = { spillDir, salvage: true, ...doing(() => rmSync(spillDir, { recursive: true, force: true })) };
    const { task, tries, inputs, warnings } = counted(TEXTS.prose, options);
    expect([tries.includes(task), task.includes(spillDir), inputs[0].path]).toEqual([true, false, undefined]);
    expect(warnings).toMatchObject([{ code: "WARN_HANDOFF_SPILL", cause: { code: "ENOENT" } }]);
  });

  test("compose the same Capture, whose file then outlasts the failure of the outer call", () => {
    const capture = captureOf([plain(500)], { spillDir: scratchDir() });
    let path;
    const composing = () => ([{ path }] = compose("", capture, { maxBytes: 3000 }).inputs);
    const options = { maxBytes: 3000, maxTokens: 4000, countTokens: composing };
    expectError(() => compose("", capture, options), TypeError, "ERR_INVALID_RETURN_VALUE");
    expect(readFileSync(path, "utf8")).toBe(plain(500));
  });
});
