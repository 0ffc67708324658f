// npm run fuzz -- [seconds]
// Fuzzes each target for so many seconds. With none, it makes a short run with a fixed seed and an empty corpus.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fail, run } from "./run.mjs";
import { tool } from "./tools.mjs";

const VERSION = "0.13.2";
const TARGETS = ["compose", "capture", "saved", "json", "redact"];
const SHORT_RUN = ["-seed=1", "-runs=10000", "-max_total_time=10", "-len_control=0", "-max_len=512"];

const [seconds] = process.argv.slice(2);
if (seconds !== undefined && !/^[1-9]\d*$/.test(seconds)) fail("Usage: npm run fuzz -- [seconds]");

const folder = tool("cargo-fuzz", VERSION, (root) => {
  run("cargo", ["install", "--quiet", "--locked", "--debug", `--root=${root}`, `cargo-fuzz@${VERSION}`]);
});
const scratch = mkdtempSync(join(tmpdir(), "chain-fuzz-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

for (const target of TARGETS) {
  const how = seconds ? ["--", `-max_total_time=${seconds}`] : [mkdtempSync(join(scratch, target)), "--", ...SHORT_RUN];
  // With no sanitizer, cargo-fuzz works on stable Rust. The core has no unsafe code for one to check.
  run(join(folder, "bin/cargo-fuzz"), ["run", "--sanitizer=none", target, ...how, "-verbosity=0"]);
  console.log(`fuzz ${target}: no failure`);
}
