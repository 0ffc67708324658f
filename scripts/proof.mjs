// npm run proof -- [--host] [check ...]
// Installs the tarball in a new project outside the checkout, and checks it there. With --host, the tarball is one
// with this platform's binary and the fallback alone; otherwise it is the one from `npm run dist`, which is run if need be.
import { spawnSync } from "node:child_process";
import {
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { HOST } from "./platforms.mjs";
import { ROOT, fail, run } from "./run.mjs";
import { RUNTIMES } from "./runtimes.mjs";
import { GIT_INSTALLS } from "./git-installs.mjs";
import { SANDBOXES } from "./sandboxes.mjs";
import { DIST_TARBALL, pack } from "./tarball.mjs";
import { foldersWith, npmTool } from "./tools.mjs";

const ENTRIES = ["esm.mjs", "commonjs.cjs", "worker.mjs"];
const TIMEOUT_MS = 600_000;

const args = process.argv.slice(2);
const all = ["package", ...[RUNTIMES, SANDBOXES, GIT_INSTALLS].flatMap(Object.keys), "langgraph"];
const named = args.filter((arg) => arg !== "--host");
if (!named.every((name) => all.includes(name))) fail(`Usage: npm run proof -- [--host] [${all.join("] [")}]`);

const scratch = mkdtempSync(join(tmpdir(), "chain-proof-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** @returns {string} */
function findTarball() {
  if (args.includes("--host")) {
    for (const script of ["build", "build:wasm"]) run("npm", ["run", "--silent", script]);
    return pack(join(ROOT, "native"), [HOST], scratch);
  }
  if (!existsSync(DIST_TARBALL)) run("npm", ["run", "dist"]);
  return DIST_TARBALL;
}

/** @type {(name: string, install: (cwd: string) => void) => string} a project that has the package */
function newProject(name, install) {
  const cwd = join(scratch, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), "{}");
  install(cwd);
  cpSync(join(ROOT, "__test__/conformance"), cwd, { recursive: true });
  return cwd;
}

/** @type {(name: string, runtime: import("./runtimes.mjs").Runtime, cwd: string) => void} */
function conform(name, { command: [program, ...flags], env }, cwd) {
  for (const entry of ENTRIES) {
    // Under Wine, Node can write to a file but not to the host's pipe or terminal.
    const log = join(cwd, "output.txt");
    const output = openSync(log, "w");
    const options = { cwd, env: { ...process.env, ...env }, timeout: TIMEOUT_MS };
    const { status, signal, error } = spawnSync(program, [...flags, entry], {
      ...options,
      stdio: ["ignore", output, output],
    });
    closeSync(output);
    const printed = readFileSync(log, "utf8");
    const result = /^\d+ exports conform$/m.exec(printed);
    if (status !== 0 || !result) fail(`${name}, ${entry} failed (${error ?? signal ?? status}):\n${printed}`);
    console.log(`${name}, ${entry}: ${result[0]}`);
  }
}

/** @type {(tarball: string, cwd: string) => void} */
function checkPackage(tarball, cwd) {
  const manifest = JSON.parse(readFileSync(join(cwd, "node_modules/chain-handoff/package.json"), "utf8"));
  const unwanted = Object.keys(manifest).filter((key) => /scripts|dependencies/i.test(key) && !key.startsWith("peer"));
  if (unwanted.length) fail(`The published package.json has ${unwanted.join(" and ")}.`);
  const installed = readdirSync(join(cwd, "node_modules")).filter((name) => !name.startsWith("."));
  if (installed.length !== 1) fail(`Installing the package brought ${installed.join(", ")}.`);

  const linters = npmTool("package-linters", "publint@0.3.25", "@arethetypeswrong/cli@0.18.5");
  run(process.execPath, [join(linters, "publint/src/cli.js"), "--strict", tarball]);
  run(process.execPath, [join(linters, "@arethetypeswrong/cli/dist/index.js"), "--no-definitely-typed", tarball]);

  run(process.execPath, ["scripts/install.mjs"]);
  for (const copy of ["types.mts", "types.cts"]) cpSync(join(cwd, "types.ts"), join(cwd, copy));
  const tsc = [join(ROOT, "node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "--exactOptionalPropertyTypes"];
  run(process.execPath, [...tsc, "--module", "nodenext", "types.mts", "types.cts"], { cwd });
  run(process.execPath, [...tsc, "--module", "esnext", "--moduleResolution", "bundler", "types.ts"], { cwd });
  console.log("package: publint, attw, and strict types under nodenext and bundler");
}

const tarball = findTarball();
const rustFolders = new Set(
  [...foldersWith("cargo"), ...foldersWith("rustc")].filter((folder) => !foldersWith("node").includes(folder)),
);
const PATH = process.env.PATH?.split(delimiter)
  .filter((folder) => !rustFolders.has(folder))
  .join(delimiter);

/** @type {(cwd: string, ...packages: string[]) => void} */
const installTarball = (cwd, ...packages) =>
  void run("npm", ["install", "--loglevel=error", "--ignore-scripts", "--omit=optional", tarball, ...packages], {
    cwd,
    env: { ...process.env, PATH },
  });

const project = newProject("tarball", (cwd) => installTarball(cwd, "--offline"));

for (const name of named.length ? named : all) {
  if (name === "package") {
    checkPackage(tarball, project);
  } else if (name === "langgraph") {
    const cwd = newProject(name, (into) => installTarball(into, "@langchain/langgraph@1.7.5", "@langchain/core@1.5.1"));
    run(RUNTIMES.node24().command[0], ["langgraph.mjs"], { cwd });
  } else if (name in SANDBOXES) {
    console.log(`${name}: ${SANDBOXES[name](newProject(name, (cwd) => installTarball(cwd, "--offline")))}`);
  } else if (name in GIT_INSTALLS) {
    conform(name, RUNTIMES.node(), newProject(name, GIT_INSTALLS[name]));
  } else {
    conform(name, RUNTIMES[name](), project);
  }
}
