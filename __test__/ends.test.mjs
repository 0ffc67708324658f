import { Readable } from "node:stream";
import { Capture, compose } from "chain-handoff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { check } from "./support/arbitrary.mjs";
import { echoArgument } from "./support/child.mjs";
import { bodyOf, fencesOf } from "./support/fences.mjs";

const cut = (output, options) => fencesOf(compose("", output, { target: "stdin", ...options }).task)[0];

describe("text that a transport would refuse", () => {
  test("a NUL becomes a symbol, and the child starts", () => {
    const { task, inputs } = compose("a\0 {previous}", "key=a\0b");
    expect(echoArgument(task)).toMatch(/^a␀ [^]*\nkey=a␀b\n/);
    expect(inputs[0]).toMatchObject({ totalBytes: 7, keptBytes: 9, truncated: false });
  });

  test("a lone surrogate becomes U+FFFD", () => {
    expect(bodyOf("ok \ud83d")).toBe("ok \ufffd");
    expect(compose("\udc00").task).toBe("\ufffd");
  });

  test("is counted as it is after the change", () => {
    expect(cut("\0".repeat(20_000)).above).toBe("␀".repeat(10_922));
  });
});

describe("bytes", () => {
  test("of any size are decoded", () => {
    expect(cut(Buffer.alloc(40_000, "é")).above).toBe("é".repeat(16_384));
  });

  test("decode as in TextDecoder, which drops a byte order mark that a string keeps", () => {
    expect(bodyOf(Buffer.from("\ufeff\ufeffa"))).toBe("\ufeffa");
    expect(bodyOf("\ufeffa")).toBe("\ufeffa");
    const byte = fc.constantFrom(0x61, 0x80, 0xbf, 0xc0, 0xc3, 0xe0, 0xe4, 0xed, 0xa0, 0xf0, 0xf4, 0x90, 0xff);
    check([fc.array(byte, { minLength: 1, maxLength: 9 }), fc.integer({ min: 1, max: 4000 })], (motif, length) => {
      const bytes = Buffer.alloc(length, Uint8Array.from(motif));
      const [fromBytes, fromText] = [bytes, new TextDecoder().decode(bytes)].map((output) =>
        cut(output, { maxInputBytes: 500, keep: "ends" }),
      );
      expect([fromBytes.above, fromBytes.below]).toEqual([fromText.above, fromText.below]);
    });
  });

  test("are read from a view's own range, shared or not", () => {
    for (const buffer of [new ArrayBuffer(6), new SharedArrayBuffer(6)]) {
      new Uint8Array(buffer).set(Buffer.from("abcdef"));
      expect(bodyOf(new Uint8Array(buffer, 2, 3))).toBe("cde");
    }
  });
});

test("a notice gives the exact counts", () => {
  expect(cut("你".repeat(20_000)).notice).toContain("the last 32766 bytes of 60000;");
});

test.each([Buffer.alloc(20_000, 0xe9), "\0".repeat(20_000)])("a notice never keeps more than all (%#)", (output) => {
  for (const clean of [false, true]) {
    expect(cut(output, { clean }).notice).toMatch(/the last 32766 bytes of 60000;.* came as 20000 bytes\.$/);
  }
});

test("the size of a text that came as UTF-16 counts its NULs as symbols, however little of it is kept", async () => {
  const bytes = Buffer.from(`\ufeff${"你\0".repeat(100)}${"你".repeat(9800)}`, "utf16le");
  const options = { maxInputBytes: 21_000 };
  const merged = await Capture.from([Readable.from([bytes]), Readable.from([])], options);
  for (const output of [bytes, await Capture.from(Readable.from([bytes]), options), merged]) {
    expect(cut(output, options).notice).toMatch(/the last 21000 bytes of 30000;.* came as 20002 bytes\.$/);
  }
});

test('keep: "head" keeps the start, up to the edge of a line', () => {
  const { above, notice, below } = cut(`first\n${"later line\n".repeat(9000)}`, { keep: "head", maxInputBytes: 300 });
  expect([above, below]).toEqual([`first\n${"later line\n".repeat(26)}`, ""]);
  expect(notice).toMatch(/^this output was truncated to the first 292 bytes of 99006; what is above is its beginning/);
});

test("an output of exactly the limit is whole, and one byte more is not", () => {
  expect(cut("x".repeat(32_768)).notice).toBeUndefined();
  expect(cut("x".repeat(32_769)).notice).toContain("32768 bytes of 32769;");
});

test('keep: "ends" keeps the name of the failing test and the summary', () => {
  const log = `FAIL: test_a\n${"ok\n".repeat(20_000)}1 failed`;
  expect(cut(log).body).not.toContain("test_a");
  const { above, below } = cut(log, { keep: "ends" });
  expect(above + below).toMatch(/^FAIL: test_a\n(ok\n)+1 failed$/);
  expect([above.length, below.length]).toEqual([8191, 24_575]);
});

describe("a cut moves to the edge of a line", () => {
  const keptAfter = (cost, maxInputBytes) =>
    cut(`${"a".repeat(9000)}\n${"b".repeat(maxInputBytes - cost)}`, { maxInputBytes }).above.length;

  test("for up to 256 bytes", () => {
    expect([keptAfter(256, 8000), keptAfter(257, 8000)]).toEqual([8000 - 256, 8000]);
  });

  test("for up to an eighth of the share", () => {
    expect([keptAfter(100, 800), keptAfter(101, 800)]).toEqual([700, 800]);
  });
});

describe("a cut keeps clusters whole", () => {
  const segmenter = new Intl.Segmenter();

  test.each(["🇫🇷🇩🇪🇯🇵", "👩‍👩‍👧‍👦", "👍🏽", "e\u0323\u0301", "\u1112\u1161\u11ab", "किताब", "1\ufe0f\u20e3"])(
    "in a long row of %s",
    (unit) => {
      const text = `<${unit.repeat(700)}>`;
      const segments = segmenter.segment(text);
      for (let maxInputBytes = 256; maxInputBytes < 3000; maxInputBytes += 37) {
        const { above, below } = cut(text, { keep: "ends", maxInputBytes });
        for (const at of [above.length, text.length - below.length]) expect(segments.containing(at).index).toBe(at);
      }
    },
  );

  test("up to 1 KiB, and past that cuts between code points", () => {
    const keptOf = (marks) => cut(`${"x".repeat(999)}é${"\u0301".repeat(marks)}end`, { maxInputBytes: 601 }).above;
    expect(keptOf(511)).toBe("end");
    expect(keptOf(512)).toBe(`${"\u0301".repeat(299)}end`);
  });
});
