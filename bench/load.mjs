// Requiring the package against requiring its binary alone, each in new processes.
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HOST } from "../scripts/platforms.mjs";
import { ROOT, read } from "../scripts/run.mjs";
import { median, printTable, times } from "./timing.mjs";

const PROCESSES = 41;
const PROBE = `if (process.argv[3]) require(process.argv[3]);
const now = process.hrtime.bigint, start = now();
require(process.argv[2]);
const end = now();
console.log(Number(end - start) / 1e6);`;

export default function benchLoad() {
  const project = mkdtempSync(join(tmpdir(), "chain-load-"));
  const installed = join(project, "node_modules/chain-handoff");
  const binary = `native/${HOST}.node`;
  for (const file of ["package.json", "index.js", binary]) cpSync(join(ROOT, file), join(installed, file));
  writeFileSync(join(project, "probe.cjs"), PROBE);

  // The first `exports` map that a process meets makes Node load its resolver. An empty package shows that cost.
  const empty = join(project, "node_modules/empty");
  mkdirSync(empty);
  writeFileSync(join(empty, "package.json"), JSON.stringify({ exports: "./index.js" }));
  writeFileSync(join(empty, "index.js"), "");

  const requests = {
    "The binary, by path": [join(installed, binary)],
    "The package, by path": [installed],
    "The package, by name, after another": ["chain-handoff", "empty"],
    "The package, by name, first": ["chain-handoff"],
    "An empty package, by name, first": ["empty"],
  };
  const rounds = Array.from({ length: PROCESSES }, () =>
    Object.values(requests).map((args) => Number(read(process.execPath, ["probe.cjs", ...args], { cwd: project }))),
  );
  rmSync(project, { recursive: true });

  const medians = Object.keys(requests).map((_, index) => median(rounds.map((round) => round[index])));
  printTable("require, in a new process", [
    ["What", "ms", "Cost"],
    ...Object.keys(requests).map((name, index) => [
      name,
      medians[index].toFixed(2),
      times(medians[index] / medians[0]),
    ]),
  ]);
}
