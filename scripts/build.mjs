// Builds the addon for this platform into native/. With --quick it builds much sooner, and runs a little slower.
// CI needs the full build anyway, so it sets FULL_BUILD to have only that one.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { buildAddon } from "./cargo.mjs";
import { DYNAMIC_MUSL, HOST } from "./platforms.mjs";
import { ROOT, fail } from "./run.mjs";

if (spawnSync("cargo", ["--version"]).error) fail("Building chain-handoff needs Rust 1.91 or later: https://rustup.rs");

const RUSTFLAGS = `${process.env.RUSTFLAGS ?? ""} ${DYNAMIC_MUSL}`;
const env = HOST.endsWith("musl") ? { ...process.env, RUSTFLAGS } : process.env;
buildAddon(join(ROOT, "native", `${HOST}.node`), {
  env,
  profile: process.argv.includes("--quick") && !process.env.FULL_BUILD ? "quick" : "release",
});
