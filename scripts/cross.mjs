// node scripts/cross.mjs [platform ...]
// Cross-builds the shipped binaries, or the named ones, into dist/native/.
import { rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { buildAddon } from "./cargo.mjs";
import { SHIPPED } from "./platforms.mjs";
import { ROOT, fail } from "./run.mjs";
import { PRIVATE_PATHS, STD_FROM_SOURCE, rustFolders } from "./rust.mjs";
import { tool, zigFolder } from "./tools.mjs";

const platforms = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SHIPPED);
const recipes = platforms.map((name) => SHIPPED[name] ?? fail(`The platforms are ${Object.keys(SHIPPED).join(", ")}.`));

/** napi-build wants these for a GNU Windows target. Nothing is linked from them: symbols are found at load time. */
const libnodeStub = () =>
  tool("libnode", "empty", (into) => {
    writeFileSync(join(into, "libnode.dll"), "");
    writeFileSync(join(into, "libnode.a"), "!<arch>\n");
  });

const PATH = [...rustFolders(), zigFolder(), process.env.PATH].join(delimiter);

for (const [index, { target, glibc, flags = [] }] of recipes.entries()) {
  const destination = join(ROOT, "dist/native", `${platforms[index]}.node`);
  // A binary from an earlier run must not stand in for one that fails to build.
  rmSync(destination, { force: true });
  buildAddon(destination, {
    program: "cargo-zigbuild",
    args: [`--target=${glibc ? `${target}.${glibc}` : target}`, ...STD_FROM_SOURCE],
    env: {
      ...process.env,
      PATH,
      CARGO_TARGET_DIR: join(ROOT, "target/cross"),
      CARGO_ENCODED_RUSTFLAGS: [...PRIVATE_PATHS, ...flags].join("\x1f"),
      LIBNODE_PATH: libnodeStub(),
      MACOSX_DEPLOYMENT_TARGET: "11.0",
      RUSTC_BOOTSTRAP: "1",
    },
  });
}
