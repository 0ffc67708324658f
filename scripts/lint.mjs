// Checks the format, the lints and the types.
import { run } from "./run.mjs";

for (const crate of ["Cargo.toml", "fuzz/Cargo.toml"]) {
  run("cargo", ["fmt", "--check", "--manifest-path", crate]);
  run("cargo", ["clippy", "--locked", "--all-targets", "--manifest-path", crate, "--", "-D", "warnings"]);
}
run(process.execPath, ["node_modules/oxlint/bin/oxlint", "--deny-warnings"]);
run(process.execPath, ["node_modules/typescript/bin/tsc"]);
