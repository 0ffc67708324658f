// npm run fuzz -- [seconds]
// Fuzzes each target for so many seconds. With none, it runs each on the same few generated inputs every time.
import { createHash } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fail, run } from "./run.mjs";
import { tool } from "./tools.mjs";

const VERSION = "0.13.2";
/** Each target, and how many inputs it takes in a few seconds. */
const TARGETS = { compose: 3000, capture: 400, saved: 3000, json: 3000, redact: 400 };
const MAX_INPUT_BYTES = 512;

const [seconds] = process.argv.slice(2);
if (seconds !== undefined && !/^[1-9]\d*$/.test(seconds)) fail("Usage: npm run fuzz -- [seconds]");

const folder = tool("cargo-fuzz", VERSION, (root) => {
  run("cargo", ["install", "--quiet", "--locked", "--debug", `--root=${root}`, `cargo-fuzz@${VERSION}`]);
});
const scratch = mkdtempSync(join(tmpdir(), "chain-fuzz-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/**
 * A new folder with `count` inputs that depend on nothing else. A search would not do for CI: even with a fixed seed,
 * libFuzzer takes another path each time, so a commit could pass once and then fail.
 * @param {number} count
 */
function fixedInputs(count) {
  const inputs = mkdtempSync(join(scratch, "inputs-"));
  for (let index = 0; index < count; index++) {
    const bytes = createHash("shake256", { outputLength: 1 + (index % MAX_INPUT_BYTES) })
      .update(String(index))
      .digest();
    // A string ends at the first byte that is not UTF-8, so every other input is ASCII.
    writeFileSync(join(inputs, String(index)), index % 2 ? bytes : bytes.map((byte) => byte & 0x7f));
  }
  return inputs;
}

for (const [target, count] of Object.entries(TARGETS)) {
  const how = seconds ? ["--", `-max_total_time=${seconds}`] : [fixedInputs(count), "--", "-runs=0"];
  // With no sanitizer, cargo-fuzz works on stable Rust. The core has no unsafe code for one to check.
  run(join(folder, "bin/cargo-fuzz"), [
    "run",
    "--sanitizer=none",
    "--codegen-units=16",
    target,
    ...how,
    "-verbosity=0",
  ]);
  console.log(`fuzz ${target}: no failure`);
}
