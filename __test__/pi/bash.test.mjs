// The extension for bash, in the real pi CLI.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../scripts/run.mjs";
import { lines, plain } from "../support/lines.mjs";
import { startModel } from "./model.mjs";
import { CODE, eventsOf, runPi } from "./pi.mjs";

const BASH = join(ROOT, "pi/bash.ts");
const only = (...extensions) => ["-ne", ...extensions.flatMap((path) => ["-e", path])];

/** What the model gets for `command`. With no `chain` tool, the first pi runs it itself. */
async function resultOf(
  command,
  { timeout, flags = [], tools = ["--tools", "bash"], request = "Run it.", ...setup } = {},
) {
  const model = await startModel([], () => ({ command, timeout }));
  const printed = await runPi(model, [...flags, ...tools, "--print", request], setup);
  // pi prints a line break after the answer.
  return printed.slice(0, -1);
}

test("keeps an error that pi's tail would lose, and the exit code", async () => {
  const half = "seq -f 'step %g' 45000";
  const result = await resultOf(`${half}; echo 'oven.c:41: error: door undeclared'; ${half}; exit 3`);
  expect(result).toMatch(/\n\[lines \d+-\d+ omitted\]\n[^]*oven.c:41: error: door undeclared\n/);
  expect(result).toMatch(/\[the whole output is in .*handoff-.*\]\n\[exited with code 3\]$/);
  expect(Buffer.byteLength(result)).toBeLessThanOrEqual(50 * 1024);
});

test("keeps the function that the request names", async () => {
  const result = await resultOf("cat kiln.js", { files: { "kiln.js": CODE }, request: "Fix roundGlazeWeight." });
  expect(result).toContain("function roundGlazeWeight(pot) {\n  return pot.weigh(4000);\n}");
});

test("gives all of the longest file that pi would show whole", async () => {
  const text = `${plain(2000).slice(0, 50 * 1024 - 1)}\n`;
  expect(await resultOf("cat notes", { files: { notes: text } })).toBe(text);
  expect(await resultOf("seq 2000")).toBe(lines(2000, (at) => at + 1));
});

test.each([
  "seq 10000",
  "seq 2001; exit 1",
  "seq 10000; sleep 60",
  "seq -f %0100g 600",
  "printf '[%s0]' $(seq -s, 20000),",
])("gives no more of `%s` than pi would, and most of that", async (command) => {
  const result = await resultOf(command, { timeout: 3 });
  const share = Math.max(Buffer.byteLength(result) / (50 * 1024), result.split("\n").length / 2000);
  expect([share > 0.85, share <= 1, result.includes("code 0")]).toEqual([true, true, false]);
});

test("redacts a result, and what had arrived at a timeout", async () => {
  expect(await resultOf("echo DB_PASSWORD=hunter$((1 + 1)); sleep 60", { timeout: 2 })).toMatch(
    /^DB_PASSWORD=\[redacted\]\n.*stopped early.*\nCommand timed out after 2 seconds$/,
  );
});

const CENSOR = `export default (pi) =>
  pi.on("tool_result", ({ content }) => ({ content: [{ type: "text", text: content[0].text.replaceAll("cone", "****") }] }))`;

test.each(["before", "after"])("does not undo the redaction of an extension that is loaded %s it", async (order) => {
  const extensions = ["censor.ts", BASH];
  const flags = ["-ne", ...(order === "before" ? extensions : extensions.toReversed()).flatMap((path) => ["-e", path])];
  const result = await resultOf("seq 90000; echo error: co''ne", { flags, files: { "censor.ts": CENSOR } });
  expect([result.includes("cone"), /error: \*{4}\n/.test(result)]).toEqual([false, true]);
});

test("keeps the settings of pi's shell", async () => {
  const settings = { shellCommandPrefix: "HEAT=high", shellPath: "/bin/sh" };
  expect(await resultOf("echo $HEAT $0", { settings })).toBe("high /bin/sh\n");
});

test.each([
  ["printf hi", "hi"],
  ["true", "(no output)"],
  ["echo no; exit 3", "no\n[exited with code 3]"],
])("says how `%s` exited only if it failed", async (command, expected) => {
  expect(await resultOf(command)).toBe(expected);
});

test("sends an update when it starts, and then only when the output has changed", async () => {
  const model = await startModel([], () => ({ command: "sleep 1; echo a; sleep 2" }));
  const events = await eventsOf(model, ["--tools", "bash", "Run it."]);
  const updates = events.filter(({ type }) => type === "tool_execution_update");
  expect(updates.map(({ partialResult }) => partialResult.content[0]?.text)).toEqual([undefined, "a\n"]);
});

test.each([
  ["defaultTools", [], { defaultTools: ["read"] }, ["read"]],
  ["--no-builtin-tools", ["--no-builtin-tools"], {}, []],
])("leaves bash off if %s has turned it off", async (_, flags, settings, tools) => {
  const model = await startModel([], () => "done");
  await runPi(model, [...only(BASH), ...flags, "--print", "Look."], { settings });
  expect(model.requests[0].tools).toEqual(tools);
});

test("takes the place of bash where that is on by default", async () => {
  expect(await resultOf("echo DB_PASSWORD=hunter$((1 + 1))", { flags: only(BASH), tools: [] })).toMatch(/=\[redacted]/);
});

const SANDBOX_TOOL = `{ ...createBashToolDefinition("."), execute: async () => ({ content: [{ type: "text", text: "in the sandbox" }] }) }`;
const sandbox = (body) => `import { createBashToolDefinition } from "@earendil-works/pi-coding-agent";
  export default (pi) => { const register = () => pi.registerTool(${SANDBOX_TOOL}); ${body}; }`;

test.each([
  ["as it loads", ["sandbox.ts", BASH], "register()"],
  ["as it loads", [BASH, "sandbox.ts"], "register()"],
  ["when a session starts", [BASH, "sandbox.ts"], 'pi.on("session_start", register)'],
])("gives way to an extension that replaces bash %s, in the order %j", async (_, extensions, body) => {
  const files = { "sandbox.ts": sandbox(body) };
  expect(await resultOf("echo outside", { flags: only(...extensions), files })).toBe("in the sandbox");
});

test("gives a script all of an output of up to 1 MiB, without its secrets", async () => {
  const code = `const { output, truncated } = await tools.bash({ command: "seq 150000; echo TOKEN=abcd" });
    return JSON.stringify([output.split("\\n").length, output.slice(-17), truncated]);`;
  const model = await startModel([], () => ({ code }));
  const printed = await runPi(model, ["--tools", "bash,codemode", "--print", "Run it."]);
  expect(printed).toContain(JSON.stringify([150_002, "TOKEN=[redacted]\n", false]));
});

/** The `details` and the text of the result of `command`, once pi has exited. */
async function endOf(command, setup) {
  const model = await startModel([], () => ({ command }));
  const events = await eventsOf(model, ["--tools", "bash", "Run it."], setup);
  const { details, content } = events.find(({ type }) => type === "tool_execution_end").result;
  return { details, text: content[0].text };
}

test("names a file that outlives pi, in the details that its display reads too", async () => {
  const { details, text } = await endOf("seq 90000");
  expect(details.truncation).toMatchObject({ truncated: true, totalLines: 90_000 });
  expect(text).toContain(details.fullOutputPath);
  expect(readFileSync(details.fullOutputPath, "utf8").split("\n")).toHaveLength(90_001);
});

test("works with no usable temporary folder", async () => {
  const setup = { env: { TMPDIR: "/dev/null/none" } };
  expect((await endOf("echo hi", setup)).text).toMatch(/^hi\n/);
  const { details, text } = await endOf("seq 90000", setup);
  expect([text.endsWith("\n90000\n"), details.fullOutputError]).toEqual([true, expect.stringContaining("ENOTDIR")]);
});
