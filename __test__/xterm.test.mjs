// `clean` against an independent terminal.
import xterm from "@xterm/headless";
import { compose } from "chain-handoff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { join } from "./support/arbitrary.mjs";
import { captureOf } from "./support/capture.mjs";

/** The lines that xterm.js shows, and whether each is wrapped. The screen is tall enough that nothing scrolls. */
async function shown(stream, cols) {
  const terminal = new xterm.Terminal({ cols, rows: 400, convertEol: true, allowProposedApi: true });
  await new Promise((done) => terminal.write(stream, done));
  const lines = [];
  for (let index = 0; index < terminal.buffer.active.length; index++) {
    const row = terminal.buffer.active.getLine(index);
    if (row.isWrapped && index > 0)
      lines.push({ text: lines.pop().text + row.translateToString(true), isWrapped: true });
    else lines.push({ text: row.translateToString(true), isWrapped: false });
  }
  terminal.dispose();
  return lines;
}

function cleaned(stream, options) {
  const all = { clean: true, maxInputBytes: 1e6, ...options };
  const text = captureOf([stream], all).head();
  expect(
    captureOf(
      Array.from(Buffer.from(stream), (byte) => Uint8Array.of(byte)),
      all,
    ).head(),
  ).toBe(text);
  return text;
}

const check = (arbitraries, predicate, numRuns) =>
  fc.assert(fc.asyncProperty(...arbitraries, predicate), { seed: 20_250_101, numRuns });
const csi = (finals, max) =>
  fc.tuple(fc.nat(max), fc.constantFrom(...finals)).map(([count, final]) => `\x1b[${count || ""}${final}`);
const times = (texts) =>
  fc.tuple(fc.constantFrom(...texts), fc.integer({ min: 1, max: 30 })).map(([text, count]) => text.repeat(count));

const NARROW = ["a", "bc ", "error", "é", "e\u0301"];
const functions = [
  fc.constantFrom(
    "\n",
    "\r\n",
    "\r",
    "\b",
    "\v",
    "\x1b[31m",
    "\x1b]0;title\x07",
    "\x1bD",
    "\x1bE",
    "\x1b[J",
    "\x1b[K",
    "\x1b[1K",
    "\x1b[2K",
  ),
  csi("CDG`aXP@", 30),
  csi("BEeLM", 3),
  csi("b", 30).map((repeat) => `r${repeat}`),
  // Each goes down at least as far as up, since the top of the screen is where the two differ on purpose.
  fc
    .tuple(fc.constantFrom("\n\n\n", "x\n\ny\n"), fc.oneof(csi("AF", 3), fc.constant("\x1bM")))
    .map((parts) => parts.join("")),
  times(NARROW).map((text) => `\x1b7${text}\x1b8`),
  times(NARROW).map((text) => `\b\x1b[?1049h\x1b[2K${text}\x1b[?1049l`),
  times(["i", "jk"]).map((text) => `\x1b[4h${text}\x1b[4l`),
  times(["n", "op"]).map((text) => `\r\x1b[2K\x1b[?7l${text}\x1b[?7h`),
];

/** Blank cells at the edge of a wrapped row are text to one terminal and not to the other, so blanks are left out there. */
function expectSame(text, lines, isExact) {
  const plain = (line, at) => (isExact && !lines[at]?.isWrapped ? line.trimEnd() : line.replaceAll(/\s/g, ""));
  const normal = (all) => all.map(plain).join("\n").trimEnd();
  expect(normal(text.split("\n"))).toBe(normal(lines.map((line) => line.text)));
}

test.each([7, 20, 80])("with columns: %i, it gives what xterm shows", async (columns) => {
  const stream = join(fc.oneof(times(NARROW), times(NARROW), times(["窯", "a窯"]), ...functions), 14);
  await check([stream], async (text) => expectSame(cleaned(text, { columns }), await shown(text, columns), true), 400);
});

test.each([7, 20, 80])("with columns: %i, tabs move as in xterm", async (columns) => {
  const stream = join(fc.oneof(times(NARROW), fc.constantFrom("\t", "\t\t", "\r", "\n", "\b", "\x1b[K")), 14);
  await check([stream], async (text) => expectSame(cleaned(text, { columns }), await shown(text, columns), false), 200);
});

/** The ways in which programs take back a frame of so many rows. The cursor is on its last. */
const REDRAWS = [
  (rows) => `\x1b[2K${"\x1b[1A\x1b[2K".repeat(rows - 1)}\r`,
  (rows) => `${rows > 1 ? `\x1b[${rows - 1}A` : ""}\r\x1b[J`,
  (rows) =>
    rows > 1 ? `\x1b[${rows - 1}A${"\r\x1b[2K\x1b[1B".repeat(rows - 1)}\r\x1b[2K\x1b[${rows - 1}A` : "\r\x1b[2K",
];

test.each([80, 100, 200])(
  "with no columns, a status that wraps at %i takes no line of the log with it",
  async (columns) => {
    const frame = fc.array(fc.nat(330), { minLength: 1, maxLength: 3 });
    const steps = fc.array(fc.tuple(frame, fc.nat(2)), { maxLength: 8 });
    await check(
      [steps, fc.constantFrom(...REDRAWS)],
      async (all, redraw) => {
        const parts = all.map(([widths, errors], step) => {
          const log = Array.from({ length: errors }, (_, at) => `error ${step}.${at}\n`).join("");
          const rows = widths.reduce((sum, width) => sum + Math.max(1, Math.ceil(width / columns)), 0);
          return log + widths.map((width) => "#".repeat(width)).join("\n") + redraw(rows);
        });
        const stream = `${parts.join("")}done`;
        const expected = (await shown(stream, columns)).map(({ text }) => text).filter(Boolean);
        expect(cleaned(stream).match(/error \d\.\d|done/g)).toEqual(expected);
      },
      200,
    );
  },
);

test("a wrapped line is one line, and plain text is unchanged at any width", () => {
  const text = `${"a窯\tb ".repeat(99)}\n\n  end `;
  for (const columns of [2, 9, 80]) expect(compose("", text, { clean: true, columns }).task).toContain(text);
});
