// Building the addon with cargo.
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { fail, read } from "./run.mjs";

/**
 * Builds the addon and puts it at `destination`.
 * @param {string} destination
 * @param {{ program?: string, profile?: string, args?: string[], env?: NodeJS.ProcessEnv }} [how]
 */
export function buildAddon(destination, { program = "cargo", profile = "release", args = [], env = process.env } = {}) {
  const build = ["rustc", "--lib", "--crate-type=cdylib", `--profile=${profile}`, "--locked"];
  const library = read(program, [...build, "--message-format=json-render-diagnostics", ...args], { env })
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .flatMap((line) => /** @type {string[]} */ (JSON.parse(line).filenames ?? []))
    .find((file) => /chain_handoff\.(so|dylib|dll|wasm)$/.test(file));
  if (!library) fail("cargo built no library");
  if (existsSync(destination) && readFileSync(destination).equals(readFileSync(library))) return;

  // Writing over a library crashes any process that has it loaded, so a copy is renamed into place.
  mkdirSync(dirname(destination), { recursive: true });
  copyFileSync(library, `${destination}.${process.pid}`);
  renameSync(`${destination}.${process.pid}`, destination);
}
