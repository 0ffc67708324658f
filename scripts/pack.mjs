// Packs the binaries in dist/native/ into the tarball to publish.
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { stringTableOffset } from "./mach-o.mjs";
import { SHIPPED } from "./platforms.mjs";
import { ROOT, fail } from "./run.mjs";
import { DIST_TARBALL, FALLBACK, pack } from "./tarball.mjs";

const MAX_BYTES = 10e6;

rmSync(DIST_TARBALL, { force: true });
const [binaries, platforms] = [join(ROOT, "dist/native"), Object.keys(SHIPPED)];
const missing = platforms.filter((platform) => !existsSync(join(binaries, `${platform}.node`)));
if (missing.length) fail(`dist/native/ has no binary for ${missing.join(", ")}.`);

if (!existsSync(join(ROOT, FALLBACK))) fail(`There is no ${FALLBACK}. Run "npm run build:wasm".`);
for (const platform of platforms.filter((name) => name.startsWith("darwin"))) {
  // Stripping is reported to misalign this table, and macOS 27 to refuse such a library (rust-lang/rust#157750).
  const offset = stringTableOffset(readFileSync(join(binaries, `${platform}.node`)));
  if (offset === undefined || offset % 8 !== 0)
    fail(`${platform}.node has its string table at ${offset}, not at a multiple of 8.`);
}

pack(binaries, platforms, dirname(DIST_TARBALL));
const { size } = statSync(DIST_TARBALL);
if (size > MAX_BYTES) {
  rmSync(DIST_TARBALL);
  fail(`The tarball has ${size} bytes, and the limit is ${MAX_BYTES}.`);
}
console.log(`${relative(ROOT, DIST_TARBALL)}: ${size} bytes, with ${platforms.join(", ")}`);
