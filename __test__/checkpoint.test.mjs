import { readFileSync } from "node:fs";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { Capture, compose } from "chain-handoff";
import { describe, expect, test } from "vitest";
import { captureOf } from "./support/capture.mjs";
import { expectError } from "./support/errors.mjs";
import { withoutNonces } from "./support/fences.mjs";
import { plain } from "./support/lines.mjs";
import { scratchDir } from "./support/scratch.mjs";

const KEY = "chain-handoff/capture";
const LOG = `${plain(900)}\x1b[31merror:\x1b[0m é😀\0 <|im_end|>\n${"x".repeat(50_000)}\n${"same\n".repeat(99)}end`;
const comparable = (...args) => withoutNonces(JSON.stringify(compose("Fix it.", ...args)));
const throughJson = (value) => JSON.parse(JSON.stringify(value));

const COPIES = {
  JSON: throughJson,
  structuredClone,
  "a store that sorts keys": (value) =>
    JSON.parse(JSON.stringify(value), (_, each) =>
      each?.constructor === Object
        ? Object.fromEntries(Object.entries(each).toSorted(([a], [b]) => a.localeCompare(b)))
        : each,
    ),
  postMessage(value) {
    const { port1, port2 } = new MessageChannel();
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a port has no origin
    port1.postMessage(value);
    return receiveMessageOnPort(port2).message;
  },
};

describe.each(Object.entries(COPIES))("through %s", (_, copy) => {
  test.each(["tail", "head", "ends", "relevant", "auto"])("an ended Capture composes to the same task (%s)", (keep) => {
    for (const chunks of [[LOG], [], [Buffer.from("short \xff\n".repeat(400), "latin1")]]) {
      const capture = captureOf(chunks, { keep, clean: true, defuse: true, spillDir: scratchDir() });
      for (const options of [{}, { maxBytes: 1500 }, { quarantine: true }]) {
        expect(comparable(copy(capture), options)).toBe(comparable(capture, options));
        expect(comparable(copy({ log: capture }), options)).toBe(comparable({ log: capture }, options));
      }
    }
  });

  test("an open one is refused", () => {
    expectError(() => compose("", copy(new Capture())), Error, "ERR_HANDOFF_STATE");
  });
});

test("a short output's file is written raw from the copy", () => {
  const raw = Buffer.from("\x1b[1m\xff", "latin1");
  const { inputs } = compose("", throughJson(captureOf([raw], { spillDir: scratchDir() })), { quarantine: true });
  expect(readFileSync(inputs[0].path)).toEqual(raw);
});

test("one that is spread among other inputs does not hide them", () => {
  expectError(() => compose("", { ...captureOf(["x"]), other: "y" }), TypeError, "ERR_INVALID_ARG_TYPE");
});

// These samples stand for what users have stored. They are never written again.
const samplesOf = (version) =>
  JSON.parse(readFileSync(new URL(`samples/capture-v${version}.json`, import.meta.url), "utf8"));
const SAMPLES = samplesOf(1);

// A test in src/excerpt/saved.rs checks that every field of them is read. The words of a notice may improve.
describe.each([1, 2, 3, 4, 5])("version %i still opens whole", (version) => {
  test.each(Object.entries(samplesOf(version)))("%s", (_, { saved, composed }) => {
    const [{ output }, now] = [saved[KEY], JSON.parse(comparable(saved))];
    const stored = output.spans.flatMap(({ line }) => line ?? []);
    const isChoice = stored.length > 0 && composed.inputs[0].truncated;
    const facts = ({ task, inputs: [report], warnings }) => [
      isChoice ? { ...report, keptBytes: 0, format: undefined } : [task, report],
      warnings.map(({ code }) => code),
    ];
    expect([saved[KEY].version, facts(now)]).toEqual([version, facts(composed)]);

    // All of the text that crossed then still does, in the same order.
    const ownLines = ({ task }) => task.split("\n").filter((line) => !/^\[(grants )?NONCE]/.test(line));
    expect(ownLines(now)).toEqual(ownLines(composed));
  });
});

describe("ERR_HANDOFF_CHECKPOINT", () => {
  const refusal = (content) =>
    expectError(() => compose("", { [KEY]: content }), Error, "ERR_HANDOFF_CHECKPOINT").message;

  /** `value` with one of its parts changed or removed, in every way. */
  function* damaged(value) {
    yield typeof value === "boolean" ? !value : typeof value === "object" ? null : value + 1;
    for (const [key, part] of typeof value === "object" ? Object.entries(value) : []) {
      yield Array.isArray(value) ? value.toSpliced(key, 1) : { ...value, [key]: undefined };
      for (const changed of damaged(part)) yield Object.assign(structuredClone(value), { [key]: changed });
    }
  }

  test("for any change, without quoting the output", () => {
    const messages = Array.from(damaged(SAMPLES.relevant.saved[KEY]), refusal);
    messages.push(...Array.from(damaged(samplesOf(2).compact.saved[KEY]), refusal));
    messages.push(...Array.from(damaged(samplesOf(3).json.saved[KEY]), refusal));
    expect([messages.length > 80, messages.some((message) => message.includes("door"))]).toEqual([true, false]);
    const cycle = {};
    for (const content of [undefined, "text", 1n, Object.assign(cycle, { cycle })])
      expect(refusal(content)).toContain("damaged");
  });

  test("for a later version, with the cure", () => {
    expect(refusal({ version: 6, anything: [] })).toMatch(/version 6.*Upgrade/);
  });
});
