// Checks the format, the lints and the types.
import { run } from "./run.mjs";

const CRATES = { "Cargo.toml": [], "fuzz/Cargo.toml": ["--no-default-features", "--target-dir=target"] };

for (const [crate, flags] of Object.entries(CRATES)) {
  run("cargo", ["fmt", "--check", "--manifest-path", crate]);
  // With the tests' profile, the macros and the build script are compiled once for both.
  const how = ["--locked", "--all-targets", "--profile=test", ...flags];
  run("cargo", ["clippy", ...how, "--manifest-path", crate, "--", "-D", "warnings"]);
}
run(process.execPath, ["node_modules/oxlint/bin/oxlint", "--deny-warnings"]);
run(process.execPath, ["node_modules/typescript/bin/tsc"]);
