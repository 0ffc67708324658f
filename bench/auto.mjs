// `keep: "auto"` on each format, against the same bytes of a log.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../scripts/run.mjs";
import { captureAll } from "./capture.mjs";
import { buildLog, inChunks } from "./logs.mjs";
import { printTable, race, times } from "./timing.mjs";

/** @type {(output: Buffer, options?: object) => void} */
const auto = (output, options = { keep: "auto" }) => captureAll(inChunks(output), options);

/** @type {(folder: string) => Buffer[]} */
const filesIn = (folder) => readdirSync(folder).map((name) => readFileSync(join(folder, name)));

/** @type {(format: string, bytes: number) => Buffer} its first recording, repeated */
function repeated(format, bytes) {
  const [one] = filesIn(join(ROOT, "eval/formats", format));
  if (format !== "json") return Buffer.alloc(bytes, one);
  return Buffer.from(
    `[${Array(Math.ceil(bytes / one.length))
      .fill(one)
      .join(",")}]`,
  );
}

/** @param {import("./main.mjs").Given} given */
export default function benchAuto({ logFolder }) {
  const logs = logFolder ? filesIn(logFolder) : Array.from({ length: 20 }, () => buildLog(4000));
  // It has prose, names and code, as a task does.
  const focus = readFileSync(join(ROOT, "docs/api.md"), "utf8").slice(0, 8192);
  const [ours, compact, withFocus] = race(
    [undefined, { keep: "relevant", clean: true, compact: true }, { keep: "auto", focus }].map(
      (options) => () => logs.forEach((log) => auto(log, options)),
    ),
    7,
  );
  printTable('"auto" on logs', [
    ["Work", "Cost"],
    ['Against "relevant" with compact', times(ours / compact)],
    ["With a focus of 8 KiB, against none", times(withFocus / ours)],
  ]);

  const formats = readdirSync(join(ROOT, "eval/formats"));
  const log = Buffer.concat(filesIn(join(ROOT, "eval/corpus")));
  printTable('"auto" on each format', [
    ["Format", "MB/s at 1 MB", "Against a log", "10 MB against 1 MB", "With a focus"],
    ...formats.map((format) => {
      const outputs = [repeated(format, 1e6), repeated(format, 1e7), Buffer.alloc(1e6, log)];
      const [once, tenfold, asLog, focused] = race(
        [...outputs.map((output) => () => auto(output)), () => auto(outputs[0], { keep: "auto", focus })],
        5,
      );
      const speed = (outputs[0].length / once).toFixed(0);
      return [format, speed, times(once / asLog), times(tenfold / once), times(focused / once)];
    }),
  ]);
}
