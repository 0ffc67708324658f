import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** A folder that lasts as long as the test. */
export function scratchDir() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "chain-handoff-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
