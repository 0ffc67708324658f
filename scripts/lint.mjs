// Checks the format, the lints and the types.
import { run } from "./run.mjs";

const CRATES = { "Cargo.toml": [], "fuzz/Cargo.toml": ["--no-default-features", "--target-dir=target"] };

for (const [crate, flags] of Object.entries(CRATES)) {
  run("cargo", ["fmt", "--check", "--manifest-path", crate]);
  run("cargo", ["clippy", "--locked", "--all-targets", "--manifest-path", crate, ...flags, "--", "-D", "warnings"]);
}
run(process.execPath, ["node_modules/oxlint/bin/oxlint", "--deny-warnings"]);
run(process.execPath, ["node_modules/typescript/bin/tsc"]);
