// Generated terminal output.
import { LINE } from "./cells.mjs";

/** @type {(code: number, text: string) => string} */
const paint = (code, text) => `\x1b[${code}m${text}\x1b[0m`;

/** One stretch of each kind of log; a longer log repeats it. */
export const LOGS = {
  coloured: Array.from(
    { length: 50 },
    (_, line) =>
      `${paint(90, `12:00:${line + 10}`)} ${paint(32, "✓")} ${paint(1, "PASS")} ${paint(36, `src/module-${line}.test.ts`)} ${paint(33, `(${line * 7} ms)`)}\n`,
  ).join(""),
  plain: LINE,
  "progress bars": `${Array.from({ length: 50 }, (_, step) => `\r[${"#".repeat(step).padEnd(50)}] ${2 * step}%`).join("")}\n`,
};

export const CHUNK = 64 * 1024;

/** @type {(bytes: Buffer) => Buffer[]} as a pipe would give them */
export const inChunks = (bytes) =>
  Array.from({ length: Math.ceil(bytes.length / CHUNK) }, (_, at) => bytes.subarray(at * CHUNK, (at + 1) * CHUNK));

/** @type {(unit: string, count: number) => Buffer[]} `unit` repeated over `count` chunks */
export const chunksOf = (unit, count) => inChunks(Buffer.alloc(count * CHUNK, unit));

/** @type {(lines: number) => Buffer} a test run in which one line in a thousand starts a failure */
export function buildLog(lines) {
  const rows = Array.from({ length: lines }, (_, at) => {
    const name = at.toString(26).replaceAll(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)]);
    if (at % 1000 === 500)
      return `${paint(31, "FAIL")} ${name}\n  TypeError: ${name} is no function\n    at run (test.js:${at})`;
    return `${paint(32, "✓")} src/module-${at % 97}.test.ts > handles the case of ${name} as it should (${at % 41} ms)`;
  });
  return Buffer.from(`${rows.join("\n")}\n`);
}
