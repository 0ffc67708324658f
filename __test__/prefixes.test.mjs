// What may come off the start of a line, and what is data.
import { expect, test } from "vitest";
import { cutAuto } from "./support/auto.mjs";
import { lines, nameOf } from "./support/lines.mjs";

const time = (at) => new Date(1e12 + 60_000 * at).toISOString();
const isNotice = (line) => /^\[(lines? \d.* omitted.*|prefixes removed|source: .*)]$/.test(line);
const shownOf = (output, bytes = 2048) => cutAuto(output, bytes).text.split("\n").filter((line) => !isNotice(line));

test.each([
  ["commas", (at) => `${time(at)},${at % 7}.5,${at % 9}`],
  ["one comma", (at) => `${time(at).slice(11, 19)},${100 + (at % 7)}`],
  ["tabs", (at) => `${time(at)}\tkiln\t${at % 3}`],
  ["blanks", (at) => `${time(at)} 1200 ${at % 2}`],
  ["named values", (at) => `[${time(at)}] heat=1200 gas=${at % 2}`],
  ["nothing but times", time],
  ["a counter", (at) => `${at + 1} 1200.5 ${at % 2}`],
  ["counts", (at) => `${String(900 - at).padStart(7)} ${at % 50 ? `the ${nameOf(at)} is fired` : ""}`],
  ["addresses", (at) => `10.0.${at % 5}.${at % 200} ${at % 50 ? `asked for ${nameOf(at)}` : ""}`],
  ["hashes", (at) => `${at % 90 ? "1a2b3c4d" : "9f8e7d6c"} ${at + 100}) ${at % 9 ? `fire the ${nameOf(at)}` : ""}`],
  ["scores", (at) => `[0.${100 + ((at * 7919) % 900)}] a pot called ${nameOf(at)}`],
  ["a number in an envelope", (at) => JSON.stringify({ log: "the door is shut\n", status: at % 99 ? 200 : 503 })],
])("rows with %s cross as they are", (_, row) => {
  const output = lines(900, row);
  const rows = new Set(output.split("\n"));
  const shown = shownOf(output);
  expect([shown.length > 9, shown.filter((line) => !rows.has(line))]).toEqual([true, []]);
});

test("a value between a time and a message stays, also while it does not change", () => {
  const log = lines(3000, (at) => `${time(at)} ${at === 2000 ? 12 : 0} pots have cracked`);
  expect(new Set(shownOf(log))).toEqual(new Set(["0 pots have cracked", "12 pots have cracked"]));
});

test("a step of a parallel build is a source", () => {
  const body = (at) => (at === 301 ? "error: no clay" : `mixing the ${nameOf(at)}`);
  const { text } = cutAuto(lines(900, (at) => `#${7 + (at % 3)} ${at}.5 ${body(at)}`), 1024);
  expect(text.split("error: no clay\n")[0].match(/^\[source.*/gm).at(-1)).toBe("[source: #8]");
});

test("a log in a string of JSON says that its prefixes were removed", () => {
  const { text } = cutAuto(JSON.stringify({ log: lines(900, (at) => `${time(at)} fired the ${nameOf(at)}`) }), 1024);
  expect(JSON.parse(text).log).toMatch(/\nfired the \w+\n\[prefixes removed]$/);
});

test.each([
  ["a prefix", (at, body) => `kiln | ${time(at)} ${body}`],
  ["an envelope", (at, body) => JSON.stringify({ log: `${body}\n`, time: time(at) })],
])("with room, the first of a run of failures keeps %s with its time", (_, wrap) => {
  const body = (at) => (at >= 400 && at < 500 ? "ERROR no gas" : "all is well");
  expect(cutAuto(lines(900, (at) => wrap(at, body(at))), 1024).text).toContain(
    `\n${wrap(400, "ERROR no gas")}\nERROR no gas\n[lines 403-500 omitted: 98 repeats of the line above]\n`,
  );
});
