// Installs the development dependencies if they are missing or older than the lockfile.
import { statSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "./run.mjs";

/** @type {(file: string) => number} */
const changed = (file) => statSync(join(ROOT, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changed("node_modules/.package-lock.json") < changed("package-lock.json")) {
  run("npm", ["ci", "--ignore-scripts", "--include=dev"]);
}
