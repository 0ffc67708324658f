// Loads the TypeScript module that the addon replaces.
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT, run } from "../scripts/run.mjs";

/** @typedef {Pick<typeof import("chain-handoff"), "fenceHandoff" | "composeStepTask">} Reference */

/**
 * Compiles the module first, since Node 20 cannot import TypeScript.
 * @param {string} path
 * @returns {Promise<Reference>}
 */
export async function loadReference(path) {
  await import("../scripts/install.mjs");
  const folder = mkdtempSync(join(tmpdir(), "chain-reference-"));
  try {
    copyFileSync(path, join(folder, "chain.mts"));
    const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
    run(process.execPath, [tsc, "--noCheck", "--target", "es2023", "--module", "nodenext", "chain.mts"], {
      cwd: folder,
    });
    return await import(pathToFileURL(join(folder, "chain.mjs")).href);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
