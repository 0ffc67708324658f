import { compose } from "chain-handoff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { check, shortText, textOfSize } from "./support/arbitrary.mjs";
import { echoArgument, hasWindowsDefault } from "./support/child.mjs";
import { expectError } from "./support/errors.mjs";
import { fencesOf, outline } from "./support/fences.mjs";

const LOG = "x".repeat(40_000);
const POSIX = { target: "posix" };
const size = Buffer.byteLength;
const mended = (text) => text.toWellFormed().replaceAll("\0", "␀");
const quoted = (task) =>
  `"${task.replace(/(\\*)("|$)/g, (_, slashes, quote) => slashes + slashes + (quote && '\\"'))}"`;
const tooLarge = (...args) => expectError(() => compose(...args), RangeError, "ERR_HANDOFF_TOO_LARGE").message;

describe.skipIf(hasWindowsDefault)("a real child starts", () => {
  test("with four copies of a long output, each shorter", () => {
    const { task, inputs } = compose("{previous}\n".repeat(4), LOG);
    expect(fencesOf(task).map(({ above }) => above.length)).toEqual(Array(4).fill(inputs[0].keptBytes));
    expect(inputs[0].keptBytes).toBeLessThan(32_768);
    expect(echoArgument(` ${task}`)).toBe(` ${task}`);
  });

  test("with a template of 100,000 bytes, which stays whole, at the very limit", () => {
    const template = "t".repeat(100_000);
    const { task } = compose(template, LOG);
    expect([outline(task), size(task)]).toEqual([`${template}\n\n<previous>`, 131_070]);
    expect(echoArgument(` ${task}`)).toBe(` ${task}`);
  });

  test("with any outputs that fill the task", () => {
    check(
      [fc.array(textOfSize(fc.constant(140_000)), { minLength: 1, maxLength: 5 })],
      (outputs) => {
        const { task } = compose("{previous}", { ...outputs }, { maxInputBytes: 200_000 });
        expect(size(task)).toBeGreaterThan(131_070 - 1024 * outputs.length);
        expect(echoArgument(` ${task}`) === ` ${task}`).toBe(true);
      },
      15,
    );
  });
});

test("a Windows task fits with its quoting counted", () => {
  for (const output of [LOG, '"'.repeat(40_000), '\\\\"'.repeat(20_000), "😀\\".repeat(40_000)]) {
    const { length } = quoted(
      compose('Say "hi" {previous} \\', output, { target: "windows", maxInputBytes: 1e6 }).task,
    );
    expect(length).toBeLessThanOrEqual(30_000);
    expect(length).toBeGreaterThan(29_990);
  }
});

test("stdin has no limit of its own", () => {
  const output = LOG.repeat(50);
  expect(fencesOf(compose("", output, { target: "stdin", maxInputBytes: 2e6 }).task)[0].body === output).toBe(true);
});

test("keeps a short verdict whole beside a long log", () => {
  const { task, inputs } = compose(
    "{previous}",
    { verdict: "BLOCK, do not merge", log: "ok\n".repeat(15_000) },
    { maxBytes: 4000 },
  );
  expect(fencesOf(task)[0].body).toBe("BLOCK, do not merge");
  expect(inputs.map(({ truncated }) => truncated)).toEqual([false, true]);
});

test("an input that would gain nothing by a cut stays whole", () => {
  const many = Object.fromEntries(Array.from({ length: 150 }, (_, at) => [`n${at}`, "y".repeat(300)]));
  const exact = size(compose("", many, POSIX).task);
  expect(compose("", many, { ...POSIX, maxBytes: exact }).inputs.some(({ truncated }) => truncated)).toBe(false);
  const beside = compose("", { ...many, log: LOG }, { ...POSIX, maxBytes: exact + 900 }).inputs;
  expect(beside.filter(({ truncated }) => truncated).map(({ name }) => name)).toEqual(["log"]);
});

describe("a task that cannot fit", () => {
  test("because of its template gives the sizes and the way out", () => {
    expect(compose("t".repeat(131_070), undefined, POSIX).task).toHaveLength(131_070);
    expect(tooLarge("t".repeat(131_071), undefined, POSIX)).toMatch(/131071 bytes.*131070.*target: "stdin"/);
    expect(tooLarge('"'.repeat(15_000), undefined, { target: "windows" })).toMatch(/30002 units.*30000/);
    expect(tooLarge("\0".repeat(4), undefined, { maxBytes: 11 })).toMatch(/12 bytes.*"maxBytes" is 11.*raise/);
  });

  test("is one whose share would be under 256 bytes", () => {
    const least = size(compose("", LOG, { maxInputBytes: 256 }).task);
    expect(compose("", LOG, { maxBytes: least }).inputs[0].keptBytes).toBe(256);
    expect(tooLarge("", LOG, { maxBytes: least - 1 })).toContain(`needs ${least} bytes`);
  });
});

test("every guarantee holds on generated calls", () => {
  const output = fc.oneof(shortText, textOfSize(fc.nat(3000)), textOfSize(fc.nat(90_000)));
  const options = fc.record(
    {
      target: fc.constantFrom("posix", "windows", "stdin"),
      maxBytes: fc.integer({ min: 16_000, max: 150_000 }),
      maxInputBytes: fc.integer({ min: 256, max: 100_000 }),
      keep: fc.constantFrom("tail", "ends"),
    },
    { requiredKeys: ["target"] },
  );
  const template = fc.constantFrom("", "a {previous} b", "{outputs.0}{outputs.0}\0", '"{previous}\n{previous}\\');

  check([template, fc.array(output, { minLength: 1, maxLength: 6 }), options], (text, outputs, given) => {
    const { task, inputs } = compose(text, { ...outputs }, given);
    const { target, maxBytes = Infinity, maxInputBytes = 32_768, keep } = given;
    expect(task.isWellFormed() && !task.includes("\0")).toBe(true);
    const transport = { posix: 131_070 - size(task), windows: 30_000 - quoted(task).length, stdin: Infinity };
    const unused = Math.min(maxBytes - size(task), transport[target]);
    expect(unused).toBeGreaterThanOrEqual(0);

    const fences = fencesOf(task);
    const mostKept = Math.max(...inputs.map(({ keptBytes }) => keptBytes));
    expect(mostKept).toBeLessThanOrEqual(maxInputBytes);
    inputs.forEach(({ name, totalBytes, keptBytes, truncated }, index) => {
      const whole = mended(outputs[index]);
      const { body, above, notice, below } = fences.find((fence) => fence.name === name);
      expect([name, totalBytes]).toEqual([String(index), size(outputs[index])]);
      if (!truncated) {
        expect([keptBytes, whole === "" || body === whole]).toEqual([size(whole), true]);
        return;
      }
      const [head, tail] = keep === "ends" ? [above, below] : [below, above];
      expect(whole.startsWith(head) && whole.endsWith(tail)).toBe(true);
      expect(keptBytes).toBe(size(head + tail));
      const total = notice.includes("Those sizes are of its text") ? size(whole) : totalBytes;
      expect([notice.includes(` ${keptBytes} bytes of ${total};`), keptBytes < total]).toEqual([true, true]);
      expect(mostKept - keptBytes).toBeLessThanOrEqual(1024);
      expect(maxInputBytes - keptBytes < 1024 || unused < 1024 * fences.length).toBe(true);
    });
  });
});
