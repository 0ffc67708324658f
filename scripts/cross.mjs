// node scripts/cross.mjs [platform ...]
// Cross-builds the shipped binaries, or the named ones, into dist/native/.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SHIPPED } from "./platforms.mjs";
import { ROOT, fail } from "./run.mjs";
import { buildForTarget } from "./rust.mjs";
import { tool, zigFolder } from "./tools.mjs";

const platforms = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SHIPPED);
const recipes = platforms.map((name) => SHIPPED[name] ?? fail(`The platforms are ${Object.keys(SHIPPED).join(", ")}.`));

/** napi-build wants these for a GNU Windows target. Nothing is linked from them: symbols are found at load time. */
const libnodeStub = () =>
  tool("libnode", "empty", (into) => {
    writeFileSync(join(into, "libnode.dll"), "");
    writeFileSync(join(into, "libnode.a"), "!<arch>\n");
  });

for (const [index, { target, glibc, flags = [] }] of recipes.entries()) {
  const destination = join(ROOT, "dist/native", `${platforms[index]}.node`);
  // A binary from an earlier run must not stand in for one that fails to build.
  rmSync(destination, { force: true });
  buildForTarget(destination, {
    target: glibc ? `${target}.${glibc}` : target,
    flags,
    program: "cargo-zigbuild",
    tools: [zigFolder()],
    env: {
      CARGO_TARGET_DIR: join(ROOT, "target/cross"),
      LIBNODE_PATH: libnodeStub(),
      MACOSX_DEPLOYMENT_TARGET: "11.0",
    },
  });
}
