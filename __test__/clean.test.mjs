import { compose } from "chain-handoff";
import { describe, expect, test } from "vitest";
import { captureOf } from "./support/capture.mjs";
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
