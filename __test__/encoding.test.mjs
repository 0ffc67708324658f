import { readFileSync } from "node:fs";
import { compose } from "chain-handoff";
import { describe, expect, test } from "vitest";
import { captureOf } from "./support/capture.mjs";
import { bodyOf } from "./support/fences.mjs";
import { scratchDir } from "./support/scratch.mjs";

const TEXT = "Kiln 窯 😀 is hot\r\n";
const utf16 = (text, order) => (order === "be" ? Buffer.from(text, "utf16le").swap16() : Buffer.from(text, "utf16le"));
const inThrees = (bytes) =>
  Array.from({ length: Math.ceil(bytes.length / 3) }, (_, at) => bytes.subarray(3 * at, 3 * at + 3));

/** The warnings for `bytes`, which must be the same for a whole output and for a Capture. */
function warningsFor(bytes, options) {
  const { warnings } = compose("", { log: bytes }, options);
  expect(compose("", { log: captureOf(inThrees(Buffer.from(bytes)), options) }).warnings).toEqual(warnings);
  return warnings;
}

describe.each(["le", "be"])("UTF-16 (%s)", (order) => {
  test("with its mark is decoded, and its file stays raw", () => {
    const bytes = utf16(`\ufeff${TEXT.repeat(3000)}`, order);
    const options = { spillDir: scratchDir(), maxInputBytes: 8 * 256 };
    for (const output of [bytes, captureOf(inThrees(bytes), options)]) {
      const { task, inputs, warnings } = compose("", output, options);
      expect([task.includes(`>>>\n${TEXT}${TEXT}`), inputs[0].totalBytes, warnings]).toEqual([true, bytes.length, []]);
      expect(readFileSync(inputs[0].path).equals(bytes)).toBe(true);
    }
    expect(bodyOf(utf16("\ufeffa\ud83db", order).subarray(0, -1))).toBe("a\ufffd");
  });

  test.each(["Kiln\r\n", "Печь горячая", "窯は熱いです\n"])("with no mark gets a warning: %j", (text) => {
    expect(warningsFor(utf16(text, order))).toEqual([
      {
        code: "WARN_HANDOFF_ENCODING",
        input: "log",
        message: expect.stringMatching(/"log" looks like UTF-16.*TextDecoder/),
      },
    ]);
  });
});

test.each([false, true])("a legacy code page crosses as it did, with one warning (clean: %s)", (clean) => {
  for (const bytes of [Buffer.from("caf\xe9 cr\xe8me\n".repeat(9000), "latin1"), Buffer.of(0x8f, 0xa5, 0xe7, 0xec)]) {
    expect(warningsFor(bytes, { clean })).toMatchObject([
      { message: expect.stringMatching(/not valid UTF-8.*Windows-1252/) },
    ]);
  }
  expect(bodyOf(Buffer.from("caf\xe9", "latin1"), { clean })).toBe("caf\ufffd");
});

test("a real U+FFFD, a NUL, a cut through a character and a string are no cause", () => {
  for (const text of ["a \ufffd", "one\0two\0three\0", "\0".repeat(99), "界".repeat(30_000), ""]) {
    expect(warningsFor(Buffer.from(text), { keep: "ends" })).toEqual([]);
  }
  expect(compose("", "K\0i\0l\0n\0\ud800").warnings).toEqual([]);
});

test("with clean, carriage returns that may have been line ends get a warning", () => {
  expect(warningsFor("name,weight\rlarge bowl,900\rcup,90\r", { clean: true })).toMatchObject([
    { code: "WARN_HANDOFF_REDRAW", input: "log" },
  ]);
  for (const text of ["10%\r99%\n", "done\r", "\rdone"]) expect(warningsFor(text, { clean: true })).toEqual([]);
  expect(warningsFor("a\rb")).toEqual([]);
});
