// Builds the WebAssembly fallback into native/, as a script, because that is what every bundler takes along.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { instantiate } from "../lib/wasm-napi.js";
import { putFile } from "./cargo.mjs";
import { ROOT } from "./run.mjs";
import { buildForTarget } from "./rust.mjs";

const target = "wasm32-unknown-unknown";
const flags = [
  '--cfg=getrandom_backend="custom"',
  "-Ctarget-feature=+simd128",
  // The engine takes about 500 times the size of a function in memory to optimise it, so each must stay small.
  "-Copt-level=2",
  "-Cllvm-args=-inline-threshold=75",
  "-Cllvm-args=-inlinehint-threshold=200",
  "-Cllvm-args=-unroll-runtime=false",
  "-Clink-arg=--export-table",
  "-Clink-arg=--import-undefined",
];

const built = join(ROOT, "target/wasm/chain-handoff.wasm");
buildForTarget(built, { target, flags, env: { CARGO_TARGET_DIR: join(ROOT, "target/wasm") } });
// This throws for any import that the host does not provide, such as one that an upgrade of napi-rs has added.
instantiate(new WebAssembly.Module(readFileSync(built)));
putFile(join(ROOT, "native/wasm.js"), Buffer.from(`module.exports = "${readFileSync(built, "base64")}";\n`));
