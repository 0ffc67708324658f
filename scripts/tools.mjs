// Large tools that only some commands need. Each is installed into .tools/ on first use.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ROOT, fail, run } from "./run.mjs";

export const NODE_24 = "24.24.0";
const ZIG = ["ziglang==0.17.1", "cargo-zigbuild==0.24.1"];

/**
 * Runs `install` in the tool's own folder, unless it has succeeded there with this `version`.
 * @param {string} name
 * @param {string} version
 * @param {(folder: string) => void} install
 * @returns {string} the folder
 */
export function tool(name, version, install) {
  const folder = join(ROOT, ".tools", name);
  const stamp = `${folder}.version`;
  if (existsSync(folder) && existsSync(stamp) && readFileSync(stamp, "utf8") === version) return folder;
  for (const path of [stamp, folder]) rmSync(path, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  install(folder);
  writeFileSync(stamp, version);
  return folder;
}

/**
 * Installs packages from npm, whatever platform they are for.
 * @type {(name: string, ...packages: string[]) => string} their node_modules
 */
export function npmTool(name, ...packages) {
  const folder = tool(name, packages.join(" "), (cwd) => {
    writeFileSync(join(cwd, "package.json"), "{}");
    run("npm", ["install", "--ignore-scripts", "--force", "--loglevel=error", ...packages], { cwd });
  });
  return join(folder, "node_modules");
}

/** @type {(program: string) => string[]} the folders on PATH that hold `program` */
export const foldersWith = (program) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => ["", ".exe"].some((suffix) => existsSync(join(folder, program + suffix))));

/** @type {(program: string, how: string) => void} ends the script, saying `how` to get `program`, if it is missing */
export function need(program, how) {
  if (!foldersWith(program).length) fail(`This needs ${program}. Install it with: ${how}`);
}

/** @type {(version: string) => string} the path of that Node for this platform */
export function nodeTool(version) {
  const host = `${process.platform}-${process.arch}`;
  const name = `node-${{ "darwin-arm64": "bin-darwin-arm64", "win32-x64": "win-x64" }[host] ?? host}`;
  const modules = npmTool(`node-${version}`, `${name}@${version}`);
  return join(modules, name, "bin", process.platform === "win32" ? "node.exe" : "node");
}

/** @returns {string} the folder of zig, which links for every target, and of cargo-zigbuild */
export function zigFolder() {
  need("python3", "apt-get install python3 python3-venv");
  const folder = tool("zig", ZIG.join(" "), (into) => {
    run("python3", ["-m", "venv", into]);
    run(join(into, "bin/pip"), ["install", "--quiet", "--disable-pip-version-check", ...ZIG]);
  });
  return join(folder, "bin");
}
