// Finding or installing a Rust that can build for other targets, and building with it.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { buildAddon } from "./cargo.mjs";
import { ROOT, fail, read, run } from "./run.mjs";
import { foldersWith, tool } from "./tools.mjs";

const RUST = "1.94.0";

/** Flags that keep the builder's own paths out of what is shipped. */
const PRIVATE_PATHS = [homedir(), process.env.CARGO_HOME, ROOT]
  .filter(Boolean)
  .map((path) => `--remap-path-prefix=${path}=`);

/**
 * Compiling the standard library means that no target need be installed. It is also built small and with no code for
 * backtraces, so that eight binaries fit in the tarball. On a stable Rust it needs `RUSTC_BOOTSTRAP=1`.
 */
const STD_FROM_SOURCE = [
  "-Zbuild-std=std,panic_unwind,panic_abort",
  "-Zbuild-std-features=panic-unwind,optimize_for_size",
];

/** @returns {string[]} what must go on PATH for a Rust that has the source of its standard library */
function rustFolders() {
  if (
    foldersWith("rustc").length &&
    existsSync(join(read("rustc", ["--print", "sysroot"]).trim(), "lib/rustlib/src"))
  ) {
    return [];
  }
  if (!foldersWith("micromamba").length) fail("This needs micromamba on PATH, or: rustup component add rust-src");
  const host = `${process.arch === "arm64" ? "aarch64" : "x86_64"}-${process.platform === "darwin" ? "apple-darwin" : "unknown-linux-gnu"}`;
  const packages = ["rust", "rust-src", `rust-std-${host}`].map((name) => `${name}=${RUST}`);
  const folder = tool("rust", packages.join(" "), (into) => {
    run("micromamba", ["create", "-qy", "-p", join(into, "env"), "-c", "conda-forge", "--no-deps", ...packages]);
  });
  return [join(folder, "env/bin")];
}

/**
 * Builds the addon for `target`, as it is shipped.
 * @param {string} destination
 * @param {{ target: string, flags: string[], program?: string, tools?: string[], env: NodeJS.ProcessEnv }} how
 *   `tools` are further folders for PATH, and `env` further variables
 */
export function buildForTarget(destination, { target, flags, program, tools = [], env }) {
  buildAddon(destination, {
    program,
    args: [`--target=${target}`, ...STD_FROM_SOURCE],
    env: {
      ...process.env,
      ...env,
      PATH: [...rustFolders(), ...tools, process.env.PATH].join(delimiter),
      RUSTC_BOOTSTRAP: "1",
      CARGO_ENCODED_RUSTFLAGS: [...PRIVATE_PATHS, ...flags].join("\x1f"),
    },
  });
}
