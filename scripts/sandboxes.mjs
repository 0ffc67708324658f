// The bundles and sandboxes that the package is proved in. Each gets a project of its own, which it may delete.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fail, read, run } from "./run.mjs";
import { RUNTIMES, npmProgram } from "./runtimes.mjs";
import { npmTool } from "./tools.mjs";

/** @type {(command: string[], cwd: string, expected: string) => string} */
function expectLine([program, ...args], cwd, expected) {
  const printed = read(program, args, { cwd, env: { ...process.env, NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1" } });
  if (!printed.split("\n").includes(expected)) fail(`${args.join(" ")} did not print "${expected}":\n${printed}`);
  return expected;
}

/** @type {(project: string, build: (out: string) => void) => string} the folder of what `build` made, once the project is gone */
function buildAndDelete(project, build) {
  const out = mkdtempSync(join(dirname(project), "out-"));
  build(out);
  rmSync(project, { recursive: true });
  return out;
}

/** @type {(project: string, entry: string, file: string, ...flags: string[]) => string} */
const bundle = (project, entry, file, ...flags) =>
  buildAndDelete(project, (out) => {
    const esbuild = npmProgram("@esbuild/linux-x64", "0.28.2", "bin/esbuild");
    run(esbuild, [entry, "--bundle", "--log-level=warning", `--outfile=${join(out, file)}`, ...flags], {
      cwd: project,
    });
  });

const node = () => RUNTIMES.node24().command[0];
const WITH_FILES = "runs on wasm; a file gives ENOENT";
const WITHOUT_LEAVE = "runs on wasm; a file gives ERR_ACCESS_DENIED";

/** @type {(project: string, date: string, expected: string) => string} it must log nothing else */
function onWorkerd(project, date, expected) {
  const folder = bundle(project, "workerd.mjs", "worker.mjs", "--format=esm", "--conditions=workerd");
  writeFileSync(
    join(folder, "config.capnp"),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "main", worker = (
      modules = [(name = "worker.mjs", esModule = embed "worker.mjs")], compatibilityDate = "${date}"))]);`,
  );
  const workerd = npmProgram("@cloudflare/workerd-linux-64", "1.20261211.1", "bin/workerd");
  const printed = read(workerd, ["test", "config.capnp"], { cwd: folder }).trim();
  return printed === expected ? expected : fail(`workerd did not print just "${expected}":\n${printed}`);
}

/** @type {Record<string, (project: string) => string>} each returns what it saw */
export const SANDBOXES = {
  "esbuild-cjs": (project) =>
    expectLine(
      [node(), "app.cjs"],
      bundle(project, "program.mjs", "app.cjs", "--platform=node", "--format=cjs"),
      WITH_FILES,
    ),

  "esbuild-esm": (project) =>
    expectLine(
      [node(), "app.mjs"],
      bundle(project, "program.mjs", "app.mjs", "--platform=node", "--format=esm"),
      WITH_FILES,
    ),

  "bun-compile"(project) {
    const [bun] = RUNTIMES.bun().command;
    const folder = buildAndDelete(project, (out) =>
      run(bun, ["build", "--compile", "program.mjs", "--outfile", join(out, "app")], { cwd: project }),
    );
    return expectLine([join(folder, "app")], folder, WITH_FILES);
  },

  "no-addons": (project) => expectLine([node(), "--no-addons", "program.mjs"], project, WITH_FILES),

  permission: (project) =>
    expectLine([node(), "--permission", "--allow-fs-read=.", "program.mjs"], project, WITHOUT_LEAVE),

  "permission-addons"(project) {
    const command = [node(), "--no-warnings", "--permission", "--allow-fs-read=*", "--allow-addons"];
    expectLine(
      [...command, "--allow-fs-write=/no/such/folder/*", "program.mjs"],
      project,
      "runs on native; a file gives ENOENT",
    );
    return expectLine([...command, "program.mjs"], project, "runs on native; a file gives ERR_ACCESS_DENIED");
  },

  "deno-read": (project) =>
    expectLine([RUNTIMES.deno().command[0], "run", "--allow-read", "program.mjs"], project, WITHOUT_LEAVE),

  workerd: (project) => onWorkerd(project, "2025-06-01", "runs on wasm; a file gives ENOSYS"),

  // From this date workerd has Node's modules, with files that are only in memory.
  "workerd-node": (project) => onWorkerd(project, "2026-12-01", WITH_FILES),

  "webpack-web"(project) {
    const webpack = join(npmTool("webpack", "webpack@5.114.2", "webpack-cli@6.0.1"), "webpack/bin/webpack.js");
    const flags = ["./program.mjs", "--target=web", "--mode=production", "--stats=errors-only"];
    const folder = buildAndDelete(project, (out) => run(node(), [webpack, ...flags, "-o", out], { cwd: project }));
    return expectLine([node(), "main.js"], folder, WITH_FILES);
  },
};
