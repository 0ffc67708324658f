// Stopping a script while it is inside the addon.
import { once } from "node:events";
import { runInNewContext } from "node:vm";
import { Worker } from "node:worker_threads";
import * as api from "chain-handoff";
import { expect, test } from "vitest";
import { ROOT } from "../scripts/run.mjs";
import { isolated } from "./support/child.mjs";
import { bodyOf } from "./support/fences.mjs";

const CALLS = [
  'api.compose("", text)',
  "api.fenceHandoff(text)",
  'api.composeStepTask("{previous}", text)',
  "new api.Capture({ clean: true }).write(text)",
  'api.compose("", "short", { maxTokens: 9, countTokens() { for (;;); } })',
  'try { api.compose("", 7) } catch (error) { if (!error?.code) throw error }',
];

/** A loop that only its host can end. It notes anything that it catches, and then gives up. */
const loop = (call) => `const text = "é✓ line\\n".repeat(5e4);
  try { for (;;) { ${call}; } } catch { caught[0] = 1; }`;

test.each(CALLS)("a vm timeout ends a loop of %s", (call) => {
  for (let round = 0; round < 30; round++) {
    const caught = [0];
    expect(() => runInNewContext(loop(call), { api, caught }, { timeout: 5 })).toThrow(/timed out/);
    expect([caught[0], bodyOf("it still works")]).toEqual([0, "it still works"]);
  }
});

test("the first call loads none of Node's modules, which a timeout would leave half loaded", () => {
  const loaded = isolated(({ compose }) => {
    const before = process.moduleLoadList.length;
    compose("", "a text");
    return process.moduleLoadList.slice(before);
  });
  expect(loaded).toEqual([]);
});

test.each(CALLS.slice(0, 5))("worker.terminate() ends a loop of %s", async (call) => {
  const script = `const api = require(${JSON.stringify(ROOT)});
    const { parentPort, workerData: caught } = require("node:worker_threads");
    parentPort.postMessage("ready");
    ${loop(call)}`;
  for (let round = 0; round < 5; round++) {
    const caught = new Uint8Array(new SharedArrayBuffer(1));
    const worker = new Worker(script, { eval: true, workerData: caught });
    await once(worker, "message");
    await new Promise((resolve) => setTimeout(resolve, 3));
    expect([await worker.terminate(), caught[0]]).toEqual([1, 0]);
  }
});
