// Starts the real pi CLI, with the extensions installed as a user would install them.
import { spawn } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inject, onTestFinished } from "vitest";
import { ROOT } from "../../scripts/run.mjs";
import { lines, nameOf } from "../support/lines.mjs";
import { scratchDir } from "../support/scratch.mjs";

const PI = join(inject("piFolder"), "dist/bundle/cli.js");
const NODE = inject("node");

/** `files` are written in the folder that pi starts in, and `settings` are added to its own. `$AGENT` is its folder. */
export function startPi({ port }, args, { env: more, files = {}, settings } = {}) {
  const home = scratchDir();
  const [agent, temporary] = [join(home, "agent"), join(home, "tmp")];
  const extension = join(agent, "extensions/chain");
  mkdirSync(temporary);
  cpSync(join(ROOT, "examples/pi"), extension, { recursive: true });
  for (const file of ["package.json", "index.js", "index.mjs", "lib", "native"]) {
    cpSync(join(ROOT, file), join(extension, "node_modules/chain-handoff", file), { recursive: true });
  }
  const mock = {
    baseUrl: `http://127.0.0.1:${port}/v1`,
    api: "openai-completions",
    apiKey: "x",
    models: [{ id: "m", reasoning: true }],
  };
  writeFileSync(join(agent, "models.json"), JSON.stringify({ providers: { mock } }));
  // A 2 MiB answer would otherwise make pi ask the model for a summary.
  writeFileSync(join(agent, "settings.json"), JSON.stringify({ compaction: { enabled: false }, ...settings }));
  const cwd = scratchDir();
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), text);
  }

  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: temporary, PI_CODING_AGENT_DIR: agent, PI_OFFLINE: "1" };
  const pi = spawn(
    NODE,
    [PI, "--no-session", "--model", "mock/m", ...args.map((arg) => arg.replace("$AGENT", agent))],
    {
      cwd,
      env: { ...env, ...more },
      stdio: ["pipe", "pipe", "inherit"],
    },
  );
  onTestFinished(() => pi.kill());
  return { pi, spillDirs: () => readdirSync(temporary).filter((name) => name.startsWith("pi-chain-")) };
}

/** A long file with one function that a task can name. */
export const CODE = lines(
  5000,
  (at) => `function ${at === 4000 ? "roundGlazeWeight" : nameOf(at)}(pot) {\n  return pot.weigh(${at});\n}\n`,
);
