// npm run bench -- [path/to/chain.ts] [section ...]
import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { resolve } from "node:path";
import { fail } from "../scripts/run.mjs";
import { loadReference } from "./reference.mjs";

const SECTIONS = ["fence", "load", "compose", "capture", "clean"];

const args = process.argv.slice(2);
const chosen = args.filter((arg) => SECTIONS.includes(arg));
const paths = args.filter((arg) => !SECTIONS.includes(arg)).map((path) => resolve(process.env.INIT_CWD ?? ".", path));
if (paths.length > 1 || !paths.every(existsSync)) {
  fail(`Usage: npm run bench -- [path/to/chain.ts] [${SECTIONS.join("] [")}]`);
}
const reference = paths.length ? await loadReference(paths[0]) : undefined;

console.log(`Node ${process.version}, ${process.platform}-${process.arch}, ${cpus()[0]?.model}`);
if (!reference) console.log("To compare with pi-daddy's chain.ts too, give its path.");
for (const section of chosen.length ? chosen : SECTIONS) {
  const { default: bench } = await import(`./${section}.mjs`);
  await bench(reference);
}
