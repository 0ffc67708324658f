// `fenceHandoff` against plain JavaScript and the reference.
import assert from "node:assert/strict";
import { HANDOFF_MAX_BYTES, fenceHandoff } from "chain-handoff";
import { CELLS } from "./cells.mjs";
import * as plain from "./plain.mjs";
import { flatten, geometricMean, printTable, race, times } from "./timing.mjs";

/** @type {(fence: string) => string} */
const withoutNonce = (fence) => fence.replaceAll(/[0-9a-f]{32}/g, "NONCE");

/** @param {import("./main.mjs").Given} given */
export default function benchFence({ reference }) {
  const baselines = Object.entries({ "plain JavaScript": plain, ...(reference && { reference }) });
  const contestants = [fenceHandoff, ...baselines.map(([, module]) => module.fenceHandoff)];
  const results = CELLS.map(({ name, bytes, text }) => {
    for (const fence of contestants) assert.equal(withoutNonce(fence(text)), withoutNonce(fenceHandoff(text)));
    const [own, ...others] = race(contestants.map((fence) => () => flatten(fence(text))));
    return { name, isCut: bytes > HANDOFF_MAX_BYTES, own, ratios: others.map((other) => other / own) };
  });

  /** @type {(name: string, cells: typeof results, fold: (ratios: number[]) => number) => string[]} */
  const summary = (name, cells, fold) => [
    name,
    "",
    ...baselines.map((_, at) => times(fold(cells.map((cell) => cell.ratios[at])))),
  ];
  const cut = results.filter(({ isCut }) => isCut);
  printTable("fenceHandoff: its time, and how many times faster it is than each baseline", [
    ["Output", "µs", ...baselines.map(([name]) => name)],
    ...results.map(({ name, own, ratios }) => [name, own.toFixed(2), ...ratios.map(times)]),
    summary("Geometric mean", results, geometricMean),
    summary("Worst cell", results, (ratios) => Math.min(...ratios)),
    summary("Worst cell over the cap", cut, (ratios) => Math.min(...ratios)),
  ]);
}
