// Builds the WebAssembly fallback into native/, as a script, because that is what every bundler takes along.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { buildAddon } from "./cargo.mjs";
import { ROOT } from "./run.mjs";
import { PRIVATE_PATHS, STD_FROM_SOURCE, rustFolders } from "./rust.mjs";

const target = "wasm32-unknown-unknown";
const flags = [
  '--cfg=getrandom_backend="custom"',
  "-Ctarget-feature=+simd128",
  "-Clink-arg=--export-table",
  "-Clink-arg=--import-undefined",
];

const built = join(ROOT, "target/wasm/chain-handoff.wasm");
buildAddon(built, {
  args: [`--target=${target}`, ...STD_FROM_SOURCE],
  env: {
    ...process.env,
    PATH: [...rustFolders(), process.env.PATH].join(delimiter),
    RUSTC_BOOTSTRAP: "1",
    CARGO_TARGET_DIR: join(ROOT, "target/wasm"),
    CARGO_ENCODED_RUSTFLAGS: [...PRIVATE_PATHS, ...flags].join("\x1f"),
  },
});
mkdirSync(join(ROOT, "native"), { recursive: true });
writeFileSync(join(ROOT, "native/wasm.js"), `module.exports = "${readFileSync(built, "base64")}";\n`);
