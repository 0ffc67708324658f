// Starts the real pi CLI, with this checkout installed as a package.
import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { afterAll, inject, onTestFinished } from "vitest";
import { ROOT } from "../../scripts/run.mjs";
import { lines, nameOf } from "../support/lines.mjs";
import { scratchDir } from "../support/scratch.mjs";

export const PI = join(inject("piFolder"), "dist/bundle/cli.js");
export const NODE = inject("node");

// pi caches its compiled code and that of its extensions here, so the tests of one file share it.
const TEMPORARY = mkdtempSync(join(tmpdir(), "chain-pi-"));
afterAll(() => rmSync(TEMPORARY, { recursive: true, force: true }));

function writeFiles(folder, files) {
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
}

/** The `cwd` and `env` of a new user. `files` are in the former, and `agentFiles` and `settings` in pi's own folder. */
export function newUser({ port }, { env, files = {}, agentFiles, settings } = {}) {
  const [home, cwd] = [scratchDir(), scratchDir()];
  const agent = join(home, "agent");
  const mock = {
    baseUrl: `http://127.0.0.1:${port}/v1`,
    api: "openai-completions",
    apiKey: "x",
    models: [{ id: "m", reasoning: true, cost: { input: 1e6, output: 2e6, cacheRead: 0, cacheWrite: 0 } }],
  };
  writeFiles(cwd, files);
  writeFiles(agent, {
    "models.json": JSON.stringify({ providers: { mock } }),
    // A 2 MiB answer would otherwise make pi ask the model for a summary.
    "settings.json": JSON.stringify({ packages: [ROOT], compaction: { enabled: false }, ...settings }),
    ...agentFiles,
  });
  const own = { HOME: home, TMPDIR: TEMPORARY, PI_CODING_AGENT_DIR: agent, PI_OFFLINE: "1" };
  return { cwd, env: { PATH: process.env.PATH, ...own, ...env } };
}

/** `setup` is that of a new user, or has one as `user`. */
export function startPi(model, args, setup = {}) {
  const options = { ...(setup.user ?? newUser(model, setup)), stdio: ["pipe", "pipe", "inherit"] };
  const pi = spawn(NODE, [PI, "--no-session", "--model", "mock/m", ...args], options);
  onTestFinished(() => pi.kill());
  return pi;
}

/** What pi prints, once it has exited. */
export function runPi(model, args, setup) {
  const pi = startPi(model, args, setup);
  pi.stdin.end();
  return textOf(pi.stdout);
}

/** pi's events, once it has exited. */
export async function eventsOf(model, args, setup) {
  const printed = await runPi(model, ["--mode", "json", ...args], setup);
  return printed.trim().split("\n").map(JSON.parse);
}

/** A long file with one function that a task can name. */
export const CODE = lines(
  5000,
  (at) => `function ${at === 4000 ? "roundGlazeWeight" : nameOf(at)}(pot) {\n  return pot.weigh(${at});\n}\n`,
);
