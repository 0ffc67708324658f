// npm run fuzz -- [seconds]
// Searches for input that fails one of the checks in tests/core/fuzzed, for a minute unless told otherwise.
import { join } from "node:path";
import { fail, run } from "./run.mjs";
import { tool } from "./tools.mjs";

const VERSION = "0.13.2";

const [seconds = "60"] = process.argv.slice(2);
if (!/^[1-9]\d*$/.test(seconds)) fail("Usage: npm run fuzz -- [seconds]");

const folder = tool("cargo-fuzz", VERSION, (root) => {
  run("cargo", ["install", "--quiet", "--locked", "--debug", `--root=${root}`, `cargo-fuzz@${VERSION}`]);
});

// With no sanitizer, cargo-fuzz works on stable Rust. The core has no unsafe code for one to check.
const build = ["--sanitizer=none", "--codegen-units=16"];
run(join(folder, "bin/cargo-fuzz"), ["run", ...build, "checks", "--", `-max_total_time=${seconds}`, "-verbosity=0"]);
console.log("fuzz: no failure");
