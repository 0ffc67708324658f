// Interleaved timing, and the tables that report it.

const ROUNDS = 15;
const BATCH_MS = 8;

/** @type {(values: number[]) => number} */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @type {(values: number[]) => number} */
export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** @type {(ratio: number) => string} */
export const times = (ratio) => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;

const flatProbe = Buffer.alloc(1);

/**
 * Makes the engine do any concatenation that it has put off, as the first real use of the text would.
 * @param {string} text
 */
export function flatten(text) {
  flatProbe[0] ^= text.charCodeAt(text.length >> 1);
}

/** @type {(work: () => unknown, calls: number) => number} */
function timeBatch(work, calls) {
  const start = performance.now();
  for (let call = 0; call < calls; call++) work();
  return performance.now() - start;
}

/**
 * Times each contestant in turn, many times over, so that a busy moment hits them all alike.
 * @param {(() => unknown)[]} contestants
 * @param {number} [turns]
 * @returns {number[]} the median microseconds for one call of each
 */
export function race(contestants, turns = ROUNDS) {
  const batches = contestants.map((work) => {
    let calls = 1;
    while (timeBatch(work, calls) < BATCH_MS) calls *= 2;
    return calls;
  });
  const rounds = Array.from({ length: turns }, () =>
    contestants.map((work, index) => (1000 * timeBatch(work, batches[index])) / batches[index]),
  );
  return contestants.map((_, index) => median(rounds.map((round) => round[index])));
}

/**
 * Prints a Markdown table whose first row is its header.
 * @param {string} title
 * @param {string[][]} rows
 */
export function printTable(title, rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const lines = [rows[0], widths.map((width) => "-".repeat(width)), ...rows.slice(1)].map(
    (row) =>
      `| ${row.map((cell, column) => (column ? cell.padStart(widths[column]) : cell.padEnd(widths[0]))).join(" | ")} |`,
  );
  console.log(`\n${title}\n\n${lines.join("\n")}`);
}
