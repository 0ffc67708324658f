// Running programs, for the other scripts.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** The root of the checkout. */
export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/**
 * Ends the script with a message.
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Runs a program to its end, from the root unless told otherwise, and ends the script if it fails.
 * Its output goes to stderr, which leaves stdout to whatever called the script, such as `npm pack --json`.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 * @returns {string} its output, if `options.stdio` asks for a pipe
 */
export function run(program, args, options = {}) {
  // On Windows npm is a .cmd shim, which only a shell starts.
  const result =
    program === "npm" && process.platform === "win32"
      ? spawnSync(`npm ${args.map((arg) => `"${arg}"`).join(" ")}`, {
          cwd: ROOT,
          stdio: [0, 2, 2],
          shell: true,
          ...options,
        })
      : spawnSync(program, args, { cwd: ROOT, stdio: [0, 2, 2], ...options });
  if (result.error) fail(`Could not run ${program}: ${result.error.message}`);
  if (result.status !== 0) fail(`${program} ${args.join(" ")} failed (${result.signal ?? result.status})`);
  return String(result.stdout ?? "");
}

/**
 * Like `run`, but returns what the program printed.
 * @type {typeof run}
 */
export const read = (program, args, options) =>
  run(program, args, { stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 26, ...options });
