// The extension for chains, installed as a user would install it, in the real pi CLI.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { Capture, compose } from "chain-handoff";
import { expect, test } from "vitest";
import { read } from "../../scripts/run.mjs";
import { fencesOf, outline, withoutNonces } from "../support/fences.mjs";
import { lines, plain } from "../support/lines.mjs";
import { scratchDir } from "../support/scratch.mjs";
import { startModel } from "./model.mjs";
import { CODE, eventsOf, startPi } from "./pi.mjs";

async function runChain(stages, answer, flags = [], setup = {}) {
  const model = await startModel(stages, answer);
  const pi = startPi(model, [...flags, "--print", "Run the chain."], setup);
  pi.stdin.end();
  pi.stdout.resume();
  expect(await once(pi, "close")).toEqual([0, null]);
  return model;
}

/** An answer that never comes, with promises for when it is asked for and when its asker hangs up. */
function stalledAnswer() {
  let onAsked;
  const asked = new Promise((resolve) => (onAsked = resolve));
  const answer = (response) => new Promise(() => onAsked(response));
  return { answer, asked, hungUp: asked.then((response) => once(response, "close")) };
}

test("the extensions type-check against pi's own types", () => {
  expect(read(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "__test__/pi"])).toBe("");
});

test("the model receives each task byte for byte, through a NUL, a 2 MiB answer and a fan-in", async () => {
  const answers = {
    plan: "key=a\0b $& {previous}",
    build: `${"界 ok\n".repeat(300_000)}BUILT`,
    review: "BLOCK, do not merge",
    judge: "no",
  };
  const templates = {
    plan: "--plan @it",
    build: "/build {previous}",
    review: "@review {outputs.plan}",
    judge: "judge\n{outputs.review}\n{outputs.build}",
  };
  const stages = [["plan"], ["build", "review"], ["judge"]].map((names) =>
    names.map((name) => ({ name, task: templates[name] })),
  );
  const received = {};
  const { tasks, result } = await runChain(stages, (task) => {
    const [name] = /\w+/.exec(task);
    received[name] = task;
    return answers[name];
  });

  expect(tasks).toHaveLength(4);
  const [, file] = / in the file (.*)/.exec(received.judge);
  const before = { plan: [], build: ["plan"], review: ["plan"], judge: ["build", "review"] };
  const spillDir = scratchDir();
  function outputOf(name) {
    const capture = new Capture({ keep: "auto", focus: templates.judge, redact: true, spillDir });
    // pi prints a line break after its answer.
    capture.write(`${answers[name]}\n`);
    capture.end({ exitCode: 0 });
    return capture;
  }
  for (const [name, sources] of Object.entries(before)) {
    const { task } = compose(templates[name], Object.fromEntries(sources.map((from) => [from, outputOf(from)])));
    expect(withoutNonces(received[name])).toBe(withoutNonces(` ${task.replace(spillDir, () => dirname(file))}`));
  }

  expect(fencesOf(received.review)[0].above).toBe("key=a␀b $& {previous}\n");
  const [review, build] = fencesOf(received.judge);
  expect(review.above).toBe("BLOCK, do not merge\n");
  expect(build.body).toMatch(/^界 ok\n.* lines 2-300000 omitted: 299999 repeats of the line above\nBUILT\n/);
  expect(readFileSync(file, "utf8") === `${answers.build}\n`).toBe(true);
  expect(outline(result)).toBe(`<judge>\njudge got 13 of the 2100006 bytes of build: ${file}`);
});

test("a bad template in the last stage stops the chain before its first step", async () => {
  const { tasks, result } = await runChain(
    [[{ name: "review", task: "Review." }], [{ name: "fix", task: "{outputs.reveiw}" }]],
    () => "",
  );
  expect(tasks).toEqual([]);
  expect(result).toContain("Did you mean {outputs.review}?");
});

test("a failed step ends its siblings and stops the chain", async () => {
  const slow = stalledAnswer();
  const stages = [["bad", "slow"], ["never"]].map((names) => names.map((name) => ({ name, task: name })));
  const { tasks, result } = await runChain(stages, (task, response) =>
    task === " slow" ? slow.answer(response) : slow.asked.then(() => 400),
  );
  await slow.hungUp;
  expect(tasks.toSorted()).toEqual([" bad", " slow"]);
  expect(result).toMatch(/the model refuses[^]*The step bad failed \(1\)/);
});

/** One step in each stage. Its task is its name, and then any template that follows a space. */
const inTurn = (...tasks) => tasks.map((task) => [{ name: task.split(" ")[0], task }]);

test.each([
  ["read,chain", ["read"]],
  ["chain", []],
])("under --tools %s, a child has only %j", async (allowed, tools) => {
  const { requests } = await runChain(inTurn("look"), () => "seen", ["--tools", allowed]);
  expect(requests.map((request) => request.tools)).toEqual([tools]);
});

test("a child has its parent's thinking level and key, and the key is not on its command line", async () => {
  const key = "!se$cret-4711";
  // pi soon replaces its command line with its name, so each process notes its arguments as it starts.
  const [preload, noted] = ["note.cjs", "arguments.txt"].map((name) => join(scratchDir(), name));
  writeFileSync(preload, `require("node:fs").appendFileSync(${JSON.stringify(noted)}, process.argv.join(" ") + "\\n")`);
  const flags = ["--thinking", "high", "--api-key", key];
  const env = { NODE_OPTIONS: `--require ${preload}` };
  const { requests } = await runChain(inTurn("look"), () => "seen", flags, { env });
  expect(requests).toMatchObject([{ thinking: "high", authorization: `Bearer ${key}` }]);
  const commandLines = readFileSync(noted, "utf8").trim().split("\n");
  expect(commandLines.map((line) => [line.endsWith(" look"), line.includes("4711")])).toEqual([
    [false, true],
    [true, false],
  ]);
});

const GUARD = `export default (pi) =>
  pi.on("tool_call", ({ toolName }) => (toolName === "bash" ? { block: true, reason: "the guard says no" } : undefined))`;

test.each([
  ["--no-approve", "always", "42"],
  ["--approve", "never", "the guard says no"],
])("under %s, a child trusts the project as its parent does", async (flag, defaultProjectTrust, expected) => {
  const setup = { files: { ".pi/extensions/guard.ts": GUARD }, settings: { defaultProjectTrust } };
  const { result } = await runChain(inTurn("run"), () => ({ command: "echo $((6 * 7))" }), [flag], setup);
  expect(fencesOf(result)[0].above.trim()).toBe(expected);
});

test.each([
  [[], true],
  [["-nc", "-ns"], false],
])("under %j, it is %s that a child reads the project's instructions and skills", async (flags, reads) => {
  const skill = "---\nname: glazing\ndescription: Dip each pot twice\n---\n";
  const files = { "AGENTS.md": "Fire at cone six", ".pi/skills/glazing/SKILL.md": skill };
  const { requests } = await runChain(inTurn("look"), () => "seen", ["--approve", ...flags], { files });
  expect(["cone six", "each pot twice"].map((words) => requests[0].system.includes(words))).toEqual([reads, reads]);
});

test("a step gets the function that its task names, of a long answer", async () => {
  const stages = [[{ name: "write", task: "write" }], [{ name: "review", task: "review roundGlazeWeight" }]];
  const { tasks } = await runChain(stages, (task) => (task.includes("review") ? "fine" : CODE));
  expect(tasks[1]).toContain("function roundGlazeWeight(pot) {\n  return pot.weigh(4000);\n}");
});

test("a step's secrets reach neither the next step nor the caller", async () => {
  const { tasks, result } = await runChain(inTurn("look", "tell"), () => "password: hunter2");
  expect([tasks[1], result].map((text) => fencesOf(text)[0].above)).toEqual(Array(2).fill("password: [redacted]\n"));
});

test.each([
  ["long lines", plain(3000)],
  ["short lines", lines(5000, (at) => at)],
])("a result of %s stays within pi's 50 KB and 2,000 lines", async (_, answer) => {
  const stage = ["a", "b", "c"].map((name) => ({ name, task: name }));
  const { result } = await runChain([stage], () => answer);
  expect(fencesOf(result)).toHaveLength(3);
  expect([Buffer.byteLength(result) <= 50 * 1024, result.split("\n").length <= 2000]).toEqual([true, true]);
});

test("of a long chain that fails, the early answers are in files", async () => {
  const stages = ["abcdef", "ghijk", "z"].map((names) => Array.from(names, (name) => ({ name, task: name })));
  const { result } = await runChain(stages, (task) => (task[1] === "z" ? 400 : `${task[1]} is done`));
  expect(readFileSync(/The output of a is in (.*)/.exec(result)[1], "utf8")).toBe("a is done\n");
});

const NOISY = {
  agentFiles: { "extensions/noisy.ts": 'export default () => console.error("Warning: the kiln is old")' },
};

test("what a child writes to stderr is no answer, and is shown only if it fails", async () => {
  const { tasks, result } = await runChain(
    inTurn("plan", "mute"),
    (task) => (task === " plan" ? "a plan" : ""),
    [],
    NOISY,
  );
  expect(fencesOf(tasks[1])[0].above).toBe("a plan\n");
  expect(result).toMatch(/"stderr-of-mute"[^]*the kiln is old[^]*The step mute ended without an answer/);
  expect(result.match(/the kiln is old/g)).toHaveLength(1);
});

test("it is listed in the prompt, and its children's tokens and cost are in its result", async () => {
  const model = await startModel(inTurn("plan", "build"), (task) =>
    task === " plan" ? "a plan" : { command: "true" },
  );
  const events = await eventsOf(model, ["Run the chain."]);
  const { message } = events.find((event) => event.type === "message_end" && event.message.role === "toolResult");
  expect(message.usage).toMatchObject({ input: 30, output: 3, totalTokens: 33, cost: { total: 36 } });
  expect(model.parentPrompt).toContain("- chain: Run sub-agents");
});

test("a step can name any earlier one, and gets no other unasked", async () => {
  const { tasks } = await runChain(inTurn("plan", "draft", "build", "review {outputs.plan}"), (task) =>
    task.slice(1, 5),
  );
  expect(outline(tasks[3])).toBe(" review <plan>\n\n<build>");
});

test.each([
  ["fails", 400, /The step late failed \(1\)/],
  ["exits 0 with nothing", "", /The step late ended without an answer/],
  [
    "runs out of tokens",
    { text: "half an ans", reason: "length" },
    /half an ans\n[^]* exited with code 1\n[^]*late failed/,
  ],
])("when a late step %s, the result says so and holds the finished outputs", async (_, last, report) => {
  const { tasks, result } = await runChain(inTurn("plan", "build", "late", "never"), (task) =>
    task.startsWith(" late") ? last : `${task.slice(1, 5)} is done`,
  );
  expect(tasks).toHaveLength(3);
  expect(
    fencesOf(result)
      .slice(0, 2)
      .map(({ above }) => above),
  ).toEqual(["plan is done\n", "buil is done\n"]);
  expect(result).toMatch(report);
});

test("progress is shown, and an abort ends the running step, starts no other and keeps what was finished", async () => {
  const slow = stalledAnswer();
  const model = await startModel(inTurn("plan", "slow", "never"), (task, response) =>
    task === " plan" ? "the plan" : slow.answer(response),
  );
  const pi = startPi(model, ["--mode", "rpc"]);
  const send = (command) => pi.stdin.write(`${JSON.stringify(command)}\n`);
  const updates = [];
  const toolEnd = new Promise((resolve) => {
    createInterface(pi.stdout).on("line", (line) => {
      const event = JSON.parse(line);
      if (event.type === "tool_execution_update") updates.push(event.partialResult.content[0].text);
      if (event.type === "tool_execution_end") resolve(event);
    });
  });

  send({ type: "prompt", message: "Run the chain." });
  await slow.asked;
  expect(updates.at(-1)).toBe("plan: done\nslow: running\nnever: waiting");
  send({ type: "abort" });
  await slow.hungUp;
  const { isError, result } = await toolEnd;
  expect([isError, model.tasks.length]).toEqual([true, 2]);
  expect(result.content[0].text).toMatch(/the plan[^]*The step slow was stopped/);
  pi.stdin.end();
  await once(pi, "close");
});
