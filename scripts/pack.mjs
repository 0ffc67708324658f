// Packs the binaries in dist/native/ into the tarball to publish.
import { existsSync, rmSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { SHIPPED } from "./platforms.mjs";
import { ROOT, fail } from "./run.mjs";
import { DIST_TARBALL, pack } from "./tarball.mjs";

const MAX_BYTES = 3e6;

rmSync(DIST_TARBALL, { force: true });
const [binaries, platforms] = [join(ROOT, "dist/native"), Object.keys(SHIPPED)];
const missing = platforms.filter((platform) => !existsSync(join(binaries, `${platform}.node`)));
if (missing.length) fail(`dist/native/ has no binary for ${missing.join(", ")}.`);

const { size } = statSync(pack(binaries, platforms, dirname(DIST_TARBALL)));
if (size > MAX_BYTES) {
  rmSync(DIST_TARBALL);
  fail(`The tarball has ${size} bytes, and the limit is ${MAX_BYTES}.`);
}
console.log(`${relative(ROOT, DIST_TARBALL)}: ${size} bytes, with ${platforms.join(", ")}`);
