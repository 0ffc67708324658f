// The drop-in functions against our own oracle and, if CHAIN_REFERENCE gives its path, against pi-daddy's chain.ts.
import { resolve } from "node:path";
import * as addon from "chain-handoff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadReference } from "../bench/reference.mjs";
import { check, join, output, shortText } from "./support/arbitrary.mjs";
import * as oracle from "./support/oracle.mjs";

const models = [["the oracle", oracle]];
if (process.env.CHAIN_REFERENCE)
  models.push(["the reference", await loadReference(resolve(process.env.CHAIN_REFERENCE))]);

// Only the first nonce is replaced, so a second, different one would show.
const fixNonce = (task) => task.replaceAll(/OUTPUT ([0-9a-f]{32})>>>/.exec(task)?.[1] ?? oracle.NONCE, oracle.NONCE);

const template = join(fc.oneof(shortText, fc.constantFrom("{previous}", "{previous", "{", "}", "\\", "{Previous}")), 5);

describe.each(models)("equal to %s", (_, model) => {
  const same = (name, ...args) => fixNonce(addon[name](...args)) === fixNonce(model[name](...args));

  test("fenceHandoff, on generated outputs", () => {
    check(
      [output],
      (text) => {
        expect(same("fenceHandoff", text)).toBe(true);
      },
      1000,
    );
  });

  test("composeStepTask, on generated templates and outputs", () => {
    check(
      [template, fc.option(output, { nil: undefined })],
      (...args) => {
        expect(same("composeStepTask", ...args)).toBe(true);
      },
      500,
    );
  });

  test.each(["a", "é", "你", "😀", "\ud83d", "\ude00", "\ude00\ud83d"])("every cut through a run of %j", (unit) => {
    for (const bytes of [32_760, 32_768, 40_000, 140_000]) {
      for (let shift = 0; shift < 10; shift++) {
        const text = unit.repeat(bytes / Buffer.byteLength(unit)) + "x".repeat(shift);
        expect(same("fenceHandoff", text), `${bytes} + ${shift}`).toBe(true);
      }
    }
  });

  test("on a megabyte of each storage kind, and on slices of them", () => {
    for (const text of ["a".repeat(1_100_000), "aé".repeat(550_000), `✓${"a".repeat(1_100_000)}`]) {
      for (const part of [text, text.slice(1), text.slice(1, 50_000)]) expect(same("fenceHandoff", part)).toBe(true);
    }
  });

  test("with a placeholder at each offset around the edge of a piece", () => {
    for (let offset = 8000 - 11; offset <= 8000; offset++) {
      expect(same("composeStepTask", `${"x".repeat(offset)}{previous}{previous}`, "out"), `${offset}`).toBe(true);
    }
  });

  test("with more placeholders than one call can join", () => {
    expect(same("composeStepTask", "{previous}-".repeat(3000), "out")).toBe(true);
  });
});
