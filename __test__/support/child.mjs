// Real child processes.
import { spawnSync } from "node:child_process";
import { expect } from "vitest";
import { ROOT } from "../../scripts/run.mjs";

/** Whether compose fits a Windows command line unless told otherwise. */
export const hasWindowsDefault = process.platform === "win32" || process.env.EXPECTED_TARGET === "windows";

function output(child) {
  if (child.error) throw child.error;
  expect(child.status, child.stderr).toBe(0);
  return child.stdout;
}

/** What a child receives when `task` is its argument. */
export const echoArgument = (task) =>
  output(
    spawnSync(process.execPath, ["-e", "process.stdout.write(process.argv[1])", "--", task], { encoding: "utf8" }),
  );

/**
 * Calls `work(api, argument)` in a new process, with caps on its heap and time, and returns its result.
 * `shell` is run first, by the shell that starts the process.
 */
export function isolated(work, { argument, shell } = {}) {
  const script = `Promise.resolve((${work})(require("chain-handoff"), ${JSON.stringify(argument)}))
    .then((result) => console.log(JSON.stringify(result)))`;
  const node = [process.execPath, "--expose-gc", "--max-old-space-size=1536", "-e", script];
  const [program, ...args] = shell ? ["sh", "-c", `${shell} && exec "$@"`, "sh", ...node] : node;
  return JSON.parse(output(spawnSync(program, args, { cwd: ROOT, encoding: "utf8", timeout: 500_000 })));
}
