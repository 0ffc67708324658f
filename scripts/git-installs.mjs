// Installing the last commit from git, as docs/releasing.md says to. Each manager must be told to run the build.
import { writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT, read, run } from "./run.mjs";
import { RUNTIMES, npmProgram } from "./runtimes.mjs";
import { npmTool } from "./tools.mjs";

const REPOSITORY = `git+${pathToFileURL(ROOT).href.replace(/\/$/, "")}`;

/** @type {(cwd: string) => import("node:child_process").SpawnSyncOptions} */
const onNode24 = (cwd) => ({
  cwd,
  env: { ...process.env, PATH: [dirname(RUNTIMES.node24().command[0]), process.env.PATH].join(delimiter) },
});

/** @type {Record<string, (cwd: string) => void>} */
export const GIT_INSTALLS = {
  git: (cwd) => void run("npm", ["install", "--loglevel=error", REPOSITORY], { cwd }),

  "git-npm12"(cwd) {
    const npm = join(npmTool("npm", "npm@12.2.3"), "npm/bin/npm-cli.js");
    run("node", [npm, "install", "--loglevel=error", "--allow-git=root", REPOSITORY], onNode24(cwd));
  },

  "git-pnpm"(cwd) {
    const commit = read("git", ["rev-parse", "HEAD"]).trim();
    writeFileSync(join(cwd, "pnpm-workspace.yaml"), `allowBuilds:\n  "chain-handoff@${REPOSITORY}#${commit}": true\n`);
    run(npmProgram("@pnpm/exe.linux-x64", "12.30.1", "pnpm"), ["add", REPOSITORY], onNode24(cwd));
  },

  "git-bun": (cwd) => void run(RUNTIMES.bun().command[0], ["add", "--trust", REPOSITORY], { cwd }),
};
