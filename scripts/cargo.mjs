// Building the addon with cargo.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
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
  putFile(destination, readFileSync(library));
}

/**
 * Writing over a library crashes any process that has it loaded, so this renames a new file into place.
 * @param {string} destination
 * @param {Buffer} content
 */
export function putFile(destination, content) {
  if (existsSync(destination) && readFileSync(destination).equals(content)) return;
  mkdirSync(dirname(destination), { recursive: true });
  writeFileSync(`${destination}.${process.pid}`, content, { mode: 0o755 });
  renameSync(`${destination}.${process.pid}`, destination);
}
