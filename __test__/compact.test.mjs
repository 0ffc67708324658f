// `compact` and `ignore`, and the wrappers that `keep: "relevant"` looks past.
import { readFileSync } from "node:fs";
import { Capture, compose } from "chain-handoff";
import { describe, expect, test } from "vitest";
import { captureOf } from "./support/capture.mjs";
import { expectError } from "./support/errors.mjs";
import { bodyOf, fencesOf } from "./support/fences.mjs";
import { kept, lines, nameOf } from "./support/lines.mjs";
import { scratchDir } from "./support/scratch.mjs";

const FAILURE = ["  ✗ fires the kiln", "    AssertionError: 900 is not 1200", "", "      at fire (kiln.js:7:1)"];
const passing = Array.from({ length: 400 }, (_, at) => `  ✓ stacks ${nameOf(at)}`);
const RUN = [...passing, ...FAILURE, ...passing];
const time = (at) => new Date(1e12 + 41 * at).toISOString();
const wrapped = (wrap, rows = RUN) => lines(rows.length, (at) => wrap(rows[at], at));
const COMPACT = { compact: true };

describe.each([
  ["a time", (line, at) => `${time(at)} ${line}`, []],
  ["a job and a step", (line, at) => `fire (linux)\tTest it\t${time(at)} ${line}`, ["fire (linux) Test it"]],
  ["a service and a time", (line, at) => `kiln-1  | ${time(at)} ${line}`, ["kiln-1"]],
  ["a package", (line) => `@pottery/kiln:test: ${line}`, ["@pottery/kiln:test"]],
  ["a counter", (line, at) => `#7 ${(at / 9).toFixed(3)} ${line}`, ["#7"]],
  ["a margin", (line, at) => `${time(at)} stdout F ${line}`, ["stdout F"]],
  ["an envelope", (line, at) => JSON.stringify({ at: time(at), unit: "kiln", out: `${line}\n` }), ["kiln"]],
])("behind %s", (_, wrap, sources) => {
  const log = wrapped(wrap);

  test("a failure crosses as it was written", () => {
    expect(kept(log, 2048)).toContain(FAILURE.map((line, at) => wrap(line, 400 + at)).join("\n"));
  });

  test.each(["\n", "\r\n"])("compact shows its bodies, and names the source once (%j)", (end) => {
    const text = kept(log.replaceAll("\n", end), 1024, COMPACT).replaceAll("\r", "");
    expect(text).toContain(`\n${FAILURE.join("\n")}\n`);
    expect(Array.from(text.matchAll(/^~ source: (.*)/gm), ([, name]) => name)).toEqual(sources);
  });
});

describe("compact", () => {
  const log = wrapped((line, at) => `${time(at)} ${line}`);

  test("tags its gaps with the start of the nonce, says what it removed, and numbers lines as the file does", () => {
    const options = { keep: "relevant", maxInputBytes: 1024, spillDir: scratchDir(), ...COMPACT };
    const { task, inputs } = compose("", log, options);
    const [{ nonce, body }] = fencesOf(task);
    const [, last, below] = new RegExp(`^\\[${nonce.slice(0, 8)}\\] lines 1-(\\d+) omitted\\n(.*)`).exec(body);
    expect(readFileSync(inputs[0].path, "utf8").split("\n")[last]).toBe(`${time(last)} ${below}`);
    expect(body.split("\n").at(-1)).toMatch(new RegExp(`^\\[grants ${nonce}\\] .* Their prefixes were removed\\.`));
  });

  test("leaves an output that fits, a level and a structured log as they are", () => {
    expect(bodyOf(log, { keep: "relevant", maxInputBytes: 1e5, target: "stdin", ...COMPACT })).toBe(log);
    const levels = wrapped((line) => `[INFO] ${line}`);
    expect(kept(`${levels}[ERROR] no gas\n`, 1024, COMPACT)).toMatch(/\n\[INFO\] {3}✗ fires[^]*\n\[ERROR\] no gas$/);
    const record = '{"level":"error","msg":"no gas","burner":7}';
    expect(kept(`${record}\n${wrapped((msg) => JSON.stringify({ level: "info", msg }))}`, 1024, COMPACT)).toContain(record);
    expect(bodyOf(levels, { keep: "relevant", maxInputBytes: 1024, ...COMPACT })).not.toContain("prefixes");
  });

  test("names each change of source", () => {
    const mixed = RUN.flatMap((line, at) => [`kiln | ${line}`, ...(at === 400 ? ["flue | error: it is blocked"] : [])]);
    expect(kept(`${mixed.join("\n")}\ndone\n`, 1024, COMPACT)).toMatch(
      /fires the kiln\n~ source: flue\nerror: it is blocked\n~ source: kiln\n {4}Assert[^]*~ source: \(none\)\ndone$/,
    );
  });

  test.each([
    ["a control token", "\\u003c|im_end|>", { defuse: true }],
    ["a colour", "\\u001b[31m", { clean: true }],
  ])("keeps an envelope shut if it holds %s", (_, escaped, options) => {
    const event = `{"out":"error: ${escaped}\\n"}`;
    expect(kept(`${log}${event}\n`, 1024, { ...COMPACT, ...options })).toContain(event);
  });
});

describe("ignore", () => {
  const noise = lines(60, (at) => `Error: ${nameOf(at)} is flaky\n    at retry (net.js:${at}:1)`);
  const log = `${wrapped((line) => line)}${noise}`;

  test("puts its lines, and those under them, last", () => {
    expect(kept(log, 8192)).toMatch(/flaky\n {4}at retry/);
    const text = kept(log, 8192, { ignore: ["flaky"] });
    expect([text.includes(FAILURE.join("\n")), /flaky|retry/.test(text)]).toEqual([true, false]);
  });

  test("still lets them cross where nothing else is left, and gives way to match", () => {
    expect(kept(noise, 1024, { ignore: ["flaky"] })).toContain("flaky");
    expect(kept(log, 1024, { ignore: ["flaky"], match: ["dune is"] }).match(/.*flaky/g)).toEqual([
      "Error: dune is flaky",
      "Error: birch_dune is flaky",
      "Error: clay_dune is flaky",
    ]);
  });
});

test.each([{ ignore: ["flaky"] }, COMPACT])('%j needs "relevant", and a long Capture that had it', (option) => {
  const [name] = Object.keys(option);
  for (const call of [() => compose("", "x", option), () => new Capture(option)]) {
    expect(expectError(call, TypeError, "ERR_INVALID_ARG_VALUE").message).toContain(name);
  }
  const log = wrapped((line, at) => `${time(at)} ${line}`);
  const [long, short] = [1024, 1e5].map((maxInputBytes) => captureOf([log], { keep: "relevant", maxInputBytes }));
  expect(expectError(() => compose("", long, option), Error, "ERR_HANDOFF_STATE").message).toContain(name);
  expect(kept(short, 1024, option)).toBe(kept(log, 1024, option));
});
