// node scripts/cross.mjs [platform ...]
// Cross-builds the shipped binaries, or the named ones, into dist/native/.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { buildAddon } from "./cargo.mjs";
import { SHIPPED } from "./platforms.mjs";
import { ROOT, fail, read, run } from "./run.mjs";
import { foldersWith, tool, zigFolder } from "./tools.mjs";

const RUST = "1.94.0";

const platforms = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SHIPPED);
const recipes = platforms.map((name) => SHIPPED[name] ?? fail(`The platforms are ${Object.keys(SHIPPED).join(", ")}.`));

/** @returns {string[]} what must go on PATH for a Rust that has every target */
function rustFolders() {
  const targets = recipes.filter(({ fromSource }) => !fromSource).map(({ target }) => target);
  if (foldersWith("rustc").length) {
    const rustlib = join(read("rustc", ["--print", "sysroot"]).trim(), "lib/rustlib");
    if (recipes.every(({ target, fromSource }) => existsSync(join(rustlib, fromSource ? "src" : target)))) return [];
  }
  if (!foldersWith("micromamba").length) {
    fail(`Rust lacks a target. Put micromamba on PATH, or run:
  rustup component add rust-src ${targets.map((target) => `rust-std-${target}`).join(" ")}`);
  }
  const host = `${process.arch === "arm64" ? "aarch64" : "x86_64"}-${process.platform === "darwin" ? "apple-darwin" : "unknown-linux-gnu"}`;
  const libraries = [...new Set([host, ...targets])].map((target) => `rust-std-${target}`);
  const packages = ["rust", "rust-src", ...libraries].map((name) => `${name}=${RUST}`);
  const folder = tool("rust", packages.join(" "), (into) => {
    run("micromamba", ["create", "-qy", "-p", join(into, "env"), "-c", "conda-forge", "--no-deps", ...packages]);
  });
  return [join(folder, "env/bin")];
}

/** napi-build wants these for a GNU Windows target. Nothing is linked from them: symbols are found at load time. */
const libnodeStub = () =>
  tool("libnode", "empty", (into) => {
    writeFileSync(join(into, "libnode.dll"), "");
    writeFileSync(join(into, "libnode.a"), "!<arch>\n");
  });

const PATH = [...rustFolders(), zigFolder(), process.env.PATH].join(delimiter);
const privatePaths = [homedir(), process.env.CARGO_HOME, ROOT]
  .filter(Boolean)
  .map((path) => `--remap-path-prefix=${path}=`);

for (const [index, { target, glibc, flags = [], fromSource }] of recipes.entries()) {
  const destination = join(ROOT, "dist/native", `${platforms[index]}.node`);
  // A binary from an earlier run must not stand in for one that fails to build.
  rmSync(destination, { force: true });
  buildAddon(destination, {
    program: "cargo-zigbuild",
    args: [
      `--target=${glibc ? `${target}.${glibc}` : target}`,
      ...(fromSource ? ["-Zbuild-std=std,panic_unwind"] : []),
    ],
    env: {
      ...process.env,
      PATH,
      CARGO_TARGET_DIR: join(ROOT, "target/cross"),
      CARGO_ENCODED_RUSTFLAGS: [...privatePaths, ...flags].join("\x1f"),
      LIBNODE_PATH: libnodeStub(),
      MACOSX_DEPLOYMENT_TARGET: "11.0",
      ...(fromSource && { RUSTC_BOOTSTRAP: "1" }),
    },
  });
}
