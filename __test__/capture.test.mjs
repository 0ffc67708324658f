import { spawn } from "node:child_process";
import { Readable } from "node:stream";
import { Capture, compose } from "chain-handoff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { check, output } from "./support/arbitrary.mjs";
import { captureOf } from "./support/capture.mjs";
import { expectError } from "./support/errors.mjs";
import { bodyOf, withoutNonces } from "./support/fences.mjs";

const LONG = "x".repeat(40_000);
const stateError = (work) => expectError(work, Error, "ERR_HANDOFF_STATE").message;

const comparable = (result) => ({ ...result, task: withoutNonces(result.task) });

test("however a stream is chunked, it composes as the whole does", () => {
  const escapes = fc.constantFrom("", "\x1b[31mred\x1b[0m", "50%\r99%\x1b[K\n\x1b[A\x1b]0;t\x07");
  const options = fc.record({ maxInputBytes: fc.integer({ min: 256, max: 40_000 }), clean: fc.boolean() });
  const lengths = fc.array(fc.oneof(fc.nat(4), fc.nat(70_000)), { maxLength: 3 });
  const rest = fc.record({ keep: fc.constantFrom("tail", "ends"), target: fc.constantFrom("posix", "windows") });
  check(
    [output, escapes, fc.boolean(), lengths, options, rest],
    (text, escape, asBytes, sizes, own, more) => {
      const whole = (asBytes ? Buffer.from : String)(escape + text + escape);
      const chunks = [];
      for (let at = 0, turn = 0; at < whole.length; turn++) {
        chunks.push(whole.slice(at, (at += sizes[turn % (sizes.length + 1)] ?? 7)));
      }
      expect(comparable(compose("", captureOf(chunks, own), more))).toEqual(
        comparable(compose("", whole, { ...own, ...more })),
      );
    },
    150,
  );
});

test("characters split by a real pipe arrive exactly", async () => {
  const child = spawn(process.execPath, ["-e", "process.stdout.write('界'.repeat(50000))"]);
  const capture = await Capture.from(child.stdout, { maxInputBytes: 150_000 });
  expect(bodyOf(capture, { target: "stdin" })).toBe("界".repeat(50_000));
});

test("from reads Node streams, web streams and generators", async () => {
  const parts = ["a", Buffer.from("b"), "\ud83d", "", "\ude00"];
  const sources = [
    Readable.from(parts),
    ReadableStream.from(parts),
    (async function* () {
      yield* parts;
    })(),
    parts,
  ];
  const captures = await Promise.all(sources.map((source) => Capture.from(source)));
  expect(captures.map((capture) => bodyOf(capture))).toEqual(Array(4).fill("ab😀"));
});

test("a character left open by one kind of chunk is not completed by the other", () => {
  expect(bodyOf(captureOf([Uint8Array.of(0xe4), "a\ud83d", Uint8Array.of(0x62), "\ud83d"]))).toBe(
    "\ufffda\ufffdb\ufffd",
  );
});

test("a chunk can be reused, and a refused one loses nothing", () => {
  const [capture, chunk] = [new Capture(), Buffer.from("ab")];
  capture.write(chunk);
  expectError(() => capture.write(null), TypeError, "ERR_INVALID_ARG_TYPE");
  capture.write(chunk.fill("c"));
  capture.end();
  expect(bodyOf(capture)).toBe("abcc");
});

test("a capture composes many times, under a new nonce and any lower limit", () => {
  const capture = captureOf([LONG], { maxInputBytes: 1000 });
  const [first, second] = [compose("", capture), compose("", { capture }, { maxInputBytes: 300 })];
  expect([first.inputs[0].keptBytes, second.inputs[0].keptBytes]).toEqual([1000, 300]);
  expect(compose("", capture).task).not.toBe(first.task);
});

describe("ERR_HANDOFF_STATE", () => {
  test("for composing before the end, and for writing after it", () => {
    const capture = new Capture();
    capture.write("so far");
    expect(stateError(() => compose("", capture))).toContain("end()");
    capture.end();
    capture.end();
    stateError(() => capture.write("more"));
    expect(bodyOf(capture)).toBe("so far");
  });

  test("for more bytes than it kept", () => {
    expect(stateError(() => compose("", captureOf([LONG]), { maxInputBytes: 32_769 }))).toContain('"maxInputBytes"');
    expect(bodyOf(captureOf(["all of it"]), { maxInputBytes: 1e6 })).toBe("all of it");
  });

  test("for the other kind of text", () => {
    for (const clean of [true, false]) {
      expect(stateError(() => compose("", captureOf(["x"], { clean }), { clean: !clean }))).toContain('"clean"');
    }
  });
});
