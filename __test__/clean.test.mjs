import { compose } from "chain-handoff";
import { describe, expect, test } from "vitest";
import { captureOf } from "./support/capture.mjs";
import { expectError } from "./support/errors.mjs";
import { bodyOf } from "./support/fences.mjs";

const OPTIONS = { clean: true, maxInputBytes: 1e7 };
const cleaned = (text) => bodyOf(text, { ...OPTIONS, target: "stdin" });

/** Each case is also fed a byte at a time. In its input, `^` stands for the escape character. */
const cases = (rows) =>
  test.each(rows)("%s", (_, written, expected) => {
    const text = written.replaceAll("^", "\x1b");
    expect(cleaned(text)).toBe(expected);
    const bytes = Array.from(Buffer.from(text), (byte) => Uint8Array.of(byte));
    expect(bodyOf(captureOf(bytes, OPTIONS))).toBe(expected);
  });

describe("what is not text goes:", () => {
  cases([
    ["colours", "^[1;38;2;255;0;0mred^[m ^[4:3mx\u009b0m", "red x"],
    ["modes and character sets", "^[?25l^[?1049h^(Ba^[2 q^[>1u^=b", "ab"],
    ["titles, however they end", "^]0;tïtle\x07a^]2;t^\\b^]2;t\u009cc^kt^\\d", "abcd"],
    ["a link, but not its text", "^]8;;https://example.com^\\docs^]8;;^\\", "docs"],
    ["other control strings", "^_bk;t=1\x07a^Pq#0;2^\\b^Xs^\\c", "abc"],
    ["bells and other controls", "a\x07\x01\x7f\u0085\u009db", "ab"],
    ["the carriage return of CRLF", "a\r\nb\r\r\n", "a\nb\n"],
  ]);
});

describe("edits apply:", () => {
  cases([
    ["carriage return", "12345\rab", "ab345"],
    ["backspace", "ab\bc N\bN\b\b\b\b\b\bx", "xc N"],
    ["erase to the right", "loading...\rdone^[K", "done"],
    ["erase to the left", "abcde^[3G^[1K", "   de"],
    ["erase the line", "old^[2K\rnew\nxx^[2Ky", "new\n  y"],
    ["sideways moves", "a^[3Cb^[2Dc^[Gd", "d  cb"],
    ["several bars", "a 0%\nb 0%\n^[2A^[2Ka 99%\n^[2Kb 5%\n^[Ab done\nend", "a 99%\nb done\nend"],
    ["moves that keep or reset the column", "ab\ncd^[Ax^[Ey^[Fz", "zbx\nyd"],
    ["a frame taken back", "log\nlong frame\nsecond\n^[2A^[Jshort\n", "log\nshort\n"],
    ["a saved cursor", "at ^7 1%^8 2%\n^[s1^[u2", "at  2%\n2"],
    ["wide characters take two columns", "你好吗\rabc", "abc 吗"],
    ["marks take none", "e\u0301e\u0301\rx", "xe\u0301"],
    ["erase characters", "downloading 50%\r^[15Xdone\nabcde\r^[2X", "done\n  cde"],
    ["delete characters", "abcde^[2G^[2P", "ade"],
    ["insert characters", "error: one\r^[2@> ", "> error: one"],
    ["delete a line", "spinner\n^[A^[Mdone", "done"],
    ["insert a line", "error: one\n^[A^[Lnote\n\n", "note\nerror: one\n"],
    ["repeat", "exit 10^[2b", "exit 1000"],
    [
      "bars that are jumped over, however long",
      `a 0%\n${"b".repeat(99)}\n^[2A^[2Ka 9%\r^[2B`,
      `a 9%\n${"b".repeat(99)}\n`,
    ],
    ["a tab passes over text", "a\t10%\rb\t2", "b\t20%"],
  ]);
});

describe("no text is lost to:", () => {
  cases([
    ["clearing the screen", "one^[2J^[Htwo\n^[H^[Jthree\r^[3J^cfour", "one\ntwo\nthree\nfour"],
    ["clearing from the top", "one\ntwo\n^[999A^[Jthree", "one\ntwo\nthree"],
    ["a move up after a clear", "one\n^[2J^[Atwo", "one\ntwo"],
    ["an absolute move", "one\ntwo^[1;1Hx", "one\ntwo\nx"],
    ["an unterminated string", "a^]0;lost\nb^Plost\nc^_lost\nd", "a\nb\nc\nd"],
    ["an unterminated sequence", "a^[1;\nb^\nc^[你^", "a\nb\nc你"],
    ["cleaning plain text", "\ta  \n\n b\t\n¡é © 👩‍👩‍👧 \n ", "\ta  \n\n b\t\n¡é © 👩‍👩‍👧 \n "],
    [
      "the redraw of a line that wrapped",
      `error: disk full\n${"x".repeat(100)}^[2K^[1A^[2K\rdone\n`,
      "error: disk full\ndone\n",
    ],
    ["the alternate screen", "error: one\n^[?1049h^[A^[2Kui^[?1049l", "error: one\n"],
    ["an alternate screen that is never left", "one\n^[?1049h^[Acrashed", "one\ncrashed"],
    [
      "a status bar",
      "^7^[24;0fProgress: [ 5%]^8ok\n^7^[24;0fProgress: [ 60%]^8E: failed\n",
      "ok\nE: failed\nProgress: [ 60%]",
    ],
    ["deleting lines from the top", "one\ntwo\n^[999A^[999Mthree", "one\ntwo\nthree"],
    ["a NUL", "key=a\0b", "key=a␀b"],
  ]);
});

test("an error line outlives 48 KB of progress frames", () => {
  const log = `error: disk is full\n${Array.from({ length: 3000 }, (_, at) => `\rdownloaded ${at}`.padEnd(16)).join("")}`;
  expect(bodyOf(log)).not.toContain("error");
  expect(bodyOf(log, { clean: true })).toBe("error: disk is full\ndownloaded 2999");
  expect(compose("", log, { clean: true }).inputs[0]).toMatchObject({
    totalBytes: 48_020,
    keptBytes: 35,
    truncated: false,
  });
});

test("the cursor reaches 128 rows", () => {
  const lines = cleaned(`${"old\n".repeat(500)}\x1b[400Anew`).split("\n");
  expect([lines.length, lines.indexOf("new")]).toEqual([501, 501 - 128]);
});

test("a huge move adds little blank space", () => {
  expect(cleaned("a\x1b[99999999999Cb")).toBe(`${"a".padEnd(256)}b`);
  expect(cleaned("a\r\x1b[99999999999Bb")).toBe(`a${"\n".repeat(16)}b`);
});

test("a line longer than the window is unchanged", () => {
  const line = "aé你😀\t".repeat(200_000);
  expect(cleaned(`${line}\r\n${line}`) === `${line}\n${line}`).toBe(true);
});

test("a huge count makes no small input large", () => {
  for (const final of "b@LXPM") expect(cleaned(`ab\bc\x1b[99999999${final}d`).length).toBeLessThan(300);
  expect(cleaned("é\x1b[65535b".repeat(1e5)).length).toBeLessThan(2e6);
});

test("a long line that is edited does not depend on the chunks", () => {
  const bytes = Buffer.from(`x\ra${"é".repeat(5000)}\r\x1b[Kdone\n${"é".repeat(9000)}\r\x1b[Kend`);
  for (const size of [1, 7, 4096, 1e6]) {
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    expect(captureOf(chunks, OPTIONS).head()).toBe(`done\n${"é".repeat(8192)}\nend`);
  }
});

test("columns is a width, needs clean, and is the Capture's own", () => {
  for (const columns of [0, 1, 80.5, 8193]) {
    expectError(() => compose("", "", { clean: true, columns }), RangeError, "ERR_OUT_OF_RANGE");
  }
  expectError(() => compose("", "", { columns: 80 }), TypeError, "ERR_INVALID_ARG_VALUE");
  expectError(() => compose("", captureOf([], { clean: true }), { columns: 80 }), Error, "ERR_HANDOFF_STATE");
});

test("chunking changes nothing in a stream that asks for more work than it earns", () => {
  const bytes = Buffer.from(`\x1b[4h${"kiln ".repeat(900)}\r${"\x1b[1mx\x1b[0m".repeat(400)}\n`);
  const [split, whole] = [Array.from(bytes, (byte) => Uint8Array.of(byte)), [bytes]];
  expect(captureOf(split, { clean: true }).head()).toBe(captureOf(whole, { clean: true }).head());
});
