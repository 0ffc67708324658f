// Binary data under `keep: "auto"`, and the text beside it.
import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { cutAuto } from "./support/auto.mjs";
import { lines, nameOf, plain } from "./support/lines.mjs";

const noise = (bytes) =>
  Buffer.concat([createHash("shake256", { outputLength: bytes }).update("clay").digest(), Buffer.from([0xff, 0])]);
const joined = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const MESSAGE = "cat: glaze.txt: No such file or directory";
const LOG = `${plain(400)}oven.c:41: error: door undeclared\n${plain(400)}`;
const shape = (output) => cutAuto(output, 2048).text.replaceAll(/\[binary data in lines? [\d-]+ omitted]/g, "DATA");

test.each([3000, 50_000, 900_000])("a message beside %i bytes of it crosses", (bytes) => {
  expect(shape(joined(noise(bytes), `${MESSAGE}\n`))).toBe(`DATA\n${MESSAGE}`);
  expect(shape(joined(`${MESSAGE}\n`, noise(bytes)))).toBe(`${MESSAGE}\nDATA`);
  expect(shape(joined(noise(bytes), `${MESSAGE}\n`, noise(bytes)))).toBe(`DATA\n${MESSAGE}\nDATA`);
  expect(cutAuto(joined(noise(bytes), "Killed\n"), 2048)).toMatchObject({ format: "binary", warnings: [] });
});

test.each([
  ["NULs", Buffer.alloc(300_000)],
  ["noise", noise(300_000)],
])("a log behind %s is a log", (_, data) => {
  const { text, format } = cutAuto(joined(data, LOG), 2048);
  expect([format, text.startsWith("[binary data in"), text.includes("undeclared"), /[␀�]/.test(text)]).toEqual([
    "log",
    true,
    true,
    false,
  ]);
});

test("the strings of a program are part of it", () => {
  const strings = "usage: kiln [options]\n  -h  show this help\n\0kiln: cannot open '%s'\n\0";
  expect(cutAuto(joined(noise(9000), strings, noise(9000)), 2048).text).toMatch(/^\[\d+ bytes of binary data omitted]$/);
});

test.each([
  ["separators", lines(900, (at) => `${at}\x01${nameOf(at)}\x1f7\x1e`)],
  ["a NUL after each name", lines(900, (at) => `${at}\0a\0b\0`)],
  ["a legacy encoding", Buffer.from(lines(900, (at) => `${at} \xef\xe5\xf7\xfc \xe3\xee\xf0\xe8\xf2`), "latin1")],
])("text with %s is not binary", (_, output) => {
  expect(cutAuto(output, 2048).text).not.toContain("binary");
});
