// The WebAssembly fallback against the binary. Each runs in processes of its own, which take turns.
import { fileURLToPath } from "node:url";
import { backend, compose } from "chain-handoff";
import { read, run } from "../scripts/run.mjs";
import { captureAll } from "./capture.mjs";
import { CELLS, KINDS } from "./cells.mjs";
import { LOGS, buildLog, chunksOf } from "./logs.mjs";
import { flatten, geometricMean, printTable, race, times } from "./timing.mjs";

const SELF = fileURLToPath(import.meta.url);
const ROUNDS = 3;

/** @returns {Record<string, number>} the microseconds that each kind of work takes on this backend */
function measure() {
  /** @type {[string, Buffer[], import("chain-handoff").CaptureOptions][]} */
  const streams = [
    ["Capture", chunksOf(KINDS.CJK, 64), {}],
    ["Capture, clean", chunksOf(LOGS.coloured, 64), { clean: true }],
    ["Capture, clean and relevant", chunksOf(buildLog(5e4).toString(), 64), { clean: true, keep: "relevant" }],
  ];
  const works = [
    ...streams.map(([name, chunks, options]) => ({ name, work: () => captureAll(chunks, options) })),
    ...CELLS.map(({ name, text }) => ({ name, work: () => flatten(compose("Review this:\n{previous}", text).task) })),
  ];
  return Object.fromEntries(works.map(({ name, work }) => [name, race([work], 7)[0]]));
}

export default function benchWasm() {
  run("npm", ["run", "--silent", "build:wasm"]);
  const rounds = Array.from({ length: ROUNDS }, () =>
    [[], ["--no-addons"]].map((flags) => JSON.parse(read(process.execPath, [...flags, SELF]))),
  );
  if (rounds[0].map((each) => each.backend).join() !== "native,wasm") throw new Error("A backend did not load");
  /** @type {(name: string) => number} */
  const cost = (name) => {
    const [native, wasm] = [0, 1].map((at) => Math.min(...rounds.map((round) => round[at].micros[name])));
    return wasm / native;
  };
  const cells = CELLS.map(({ name }) => cost(name));
  const streams = Object.keys(rounds[0][0].micros).filter((name) => name.startsWith("Capture"));
  printTable("The fallback's time over the binary's", [
    ["Work", "Cost"],
    ...streams.map((name) => [name, times(cost(name))]),
    ["compose, geometric mean", times(geometricMean(cells))],
    [`compose, worst cell (${CELLS[cells.indexOf(Math.max(...cells))].name})`, times(Math.max(...cells))],
  ]);
}

if (process.argv[1] === SELF) console.log(JSON.stringify({ backend, micros: measure() }));
