// npm start -- [file ...]
// A three-step chain of real child processes. The first prints a long test run that fails in its middle, or else the
// named files. The second is two children that read 1 KiB of that, and the third joins their outputs.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Capture, compose } from "chain-handoff";

const AGENT = fileURLToPath(new URL("agent.mjs", import.meta.url));

/** @type {Record<string, string>[]} for each step, the name and the template of each child */
const STEPS = [
  { log: "Run the tests." },
  { cause: "Find the failure in this:\n{previous}", verdict: "Quote the verdict of this:\n{previous}" },
  { summary: "Sum up.\n{outputs.cause}\n{outputs.verdict}" },
];

const files = process.argv.slice(2).map((file) => resolve(process.env.INIT_CWD ?? ".", file));
const missing = files.find((file) => !statSync(file, { throwIfNoEntry: false })?.isFile());
if (missing) {
  console.error(`${missing} is not a file. Usage: npm start -- [file ...]`);
  process.exit(1);
}

const spillDir = mkdtempSync(join(tmpdir(), "chain-demo-"));
process.on("exit", () => rmSync(spillDir, { recursive: true }));

/** @type {(task: string) => Promise<Capture>} */
const runChild = (task) =>
  Capture.from(spawn(process.execPath, [AGENT, task, ...files]), {
    keep: "auto",
    maxInputBytes: 1024,
    spillDir,
  });

/** @type {(title: string, composed: import("chain-handoff").Composed) => void} */
function show(title, { task, inputs }) {
  console.log(`\n${title}: ${Buffer.byteLength(task)} bytes`);
  for (const { name, keptBytes, totalBytes, truncated, path } of inputs) {
    console.log(
      `  ${name}: ${truncated ? `cut to ${keptBytes} of ${totalBytes} bytes, all of them in ${path}` : `whole, ${keptBytes} bytes`}`,
    );
  }
  for (const line of task.split("\n").filter(Boolean)) {
    console.log(`  │ ${line.length > 150 ? `${line.slice(0, 149).toWellFormed()}…` : line}`);
  }
}

/** @type {Record<string, Capture>} */
let outputs = {};
for (const [index, step] of STEPS.entries()) {
  const children = Object.entries(step).map(async ([name, template]) => {
    const composed = compose(template, outputs);
    show(`Step ${index + 1}, the task of "${name}"`, composed);
    return [name, await runChild(composed.task)];
  });
  outputs = Object.fromEntries(await Promise.all(children));
}
show("The result", compose("{previous}", outputs));
