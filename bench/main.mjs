// npm run bench -- [path/to/chain.ts] [folder/of/logs] [section ...]
import { existsSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { resolve } from "node:path";
import { fail } from "../scripts/run.mjs";
import { loadReference } from "./reference.mjs";

/** @typedef {{ reference?: import("./reference.mjs").Reference, logFolder?: string }} Given */

const SECTIONS = ["fence", "load", "compose", "capture", "clean", "relevant", "auto", "json", "wasm"];

const args = process.argv.slice(2);
const chosen = args.filter((arg) => SECTIONS.includes(arg));
const paths = args.filter((arg) => !SECTIONS.includes(arg)).map((path) => resolve(process.env.INIT_CWD ?? ".", path));
if (paths.length > 2 || !paths.every(existsSync)) {
  fail(`Usage: npm run bench -- [path/to/chain.ts] [folder/of/logs] [${SECTIONS.join("] [")}]`);
}
const logFolder = paths.find((path) => statSync(path).isDirectory());
const referenceFile = paths.find((path) => path !== logFolder);
const reference = referenceFile ? await loadReference(referenceFile) : undefined;

console.log(`Node ${process.version}, ${process.platform}-${process.arch}, ${cpus()[0]?.model}`);
if (!reference) console.log("To compare with pi-daddy's chain.ts too, give its path.");
for (const section of chosen.length ? chosen : SECTIONS) {
  const { default: bench } = await import(`./${section}.mjs`);
  await bench({ reference, logFolder });
}
