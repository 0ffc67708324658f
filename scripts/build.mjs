// Builds the addon for this platform into native/.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { buildAddon } from "./cargo.mjs";
import { HOST } from "./platforms.mjs";
import { ROOT, fail } from "./run.mjs";

if (spawnSync("cargo", ["--version"]).error) fail("Building chain-handoff needs Rust 1.91 or later: https://rustup.rs");

// Rust links musl statically by default, and then cannot make a shared library.
const RUSTFLAGS = `${process.env.RUSTFLAGS ?? ""} -Ctarget-feature=-crt-static`;
const env = HOST.endsWith("musl") ? { ...process.env, RUSTFLAGS } : process.env;
buildAddon(join(ROOT, "native", `${HOST}.node`), { env });
