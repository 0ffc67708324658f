// `clean` against Node's own stripping, and how its time and memory grow.
import { stripVTControlCharacters } from "node:util";
import { read } from "../scripts/run.mjs";
import { captureAll } from "./capture.mjs";
import { CHUNK, LOGS, chunksOf } from "./logs.mjs";
import { flatten, printTable, race, times } from "./timing.mjs";

const CHUNKS = 64;

/** Memory belongs to a process, so each size gets its own. */
const GROWTH = `const { Capture } = require("chain-handoff");
const [unit, mebibytes] = process.argv.slice(1);
const chunk = Buffer.from(unit.repeat(${CHUNK} / Buffer.byteLength(unit)));
function feed(capture, mebibytes) {
  let peak = 0;
  for (let count = 0; count * chunk.length < mebibytes * 2 ** 20; count++) {
    capture.write(chunk);
    if (count % 64 === 0) peak = Math.max(peak, process.memoryUsage.rss());
  }
  capture.end();
  return peak;
}
// The warm-up lets the engine's compiler take the memory that it needs.
feed(new Capture(), 2000);
const before = process.memoryUsage.rss(), start = performance.now();
const peak = feed(new Capture({ clean: true }), mebibytes);
console.log(JSON.stringify([performance.now() - start, (peak - before) / 2 ** 20]));`;

/** @type {(unit: string, mebibytes: number) => number[]} milliseconds and added MiB, of the fastest of three runs */
function grow(unit, mebibytes) {
  const runs = [1, 2, 3].map(() => JSON.parse(read(process.execPath, ["-e", GROWTH, unit, String(mebibytes)])));
  return runs.toSorted((a, b) => a[0] - b[0])[0];
}

export default function benchClean() {
  printTable("clean, on 4 MiB of bytes", [
    ["Log", "MB/s", "Faster than decoding and stripVTControlCharacters"],
    ...Object.entries(LOGS).map(([name, unit]) => {
      const chunks = chunksOf(unit, CHUNKS);
      const whole = Buffer.concat(chunks);
      const [own, other] = race([
        () => captureAll(chunks, { clean: true }),
        () => flatten(stripVTControlCharacters(whole.toString())),
      ]);
      return [name, (whole.length / own).toFixed(0), times(other / own)];
    }),
  ]);

  printTable("A cleaning Capture, on 50 MiB and on 500 MiB", [
    ["Log", "ms", "ms, tenfold", "Cost", "MiB added", "MiB added, tenfold"],
    ...Object.entries({ ...LOGS, "one endless line": "x" }).map(([name, unit]) => {
      const [[ms, peak], [tenfoldMs, tenfoldPeak]] = [grow(unit, 50), grow(unit, 500)];
      return [
        name,
        ms.toFixed(0),
        tenfoldMs.toFixed(0),
        times(tenfoldMs / ms),
        peak.toFixed(1),
        tenfoldPeak.toFixed(1),
      ];
    }),
  ]);
}
