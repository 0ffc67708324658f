// How a chain's children are started and stopped, and which tools they have.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, inject, onTestFinished, test } from "vitest";
import { ROOT } from "../../scripts/run.mjs";
import { fencesOf } from "../support/fences.mjs";
import { scratchDir } from "../support/scratch.mjs";
import { startModel } from "./model.mjs";
import { NODE, newUser, runPi, startPi } from "./pi.mjs";

const ONE_STEP = [[{ name: "work", task: "work" }]];

/** The answer of a child that makes this `call`, and then says what it gave. */
async function answerTo(call, flags, setup) {
  const model = await startModel(ONE_STEP, () => call);
  await runPi(model, [...flags, "--print", "Run the chain."], setup);
  return fencesOf(model.result)[0].above;
}

const NOT_INSTALLED = { settings: { packages: [] } };

test.each([
  ["installed", [], {}],
  ["loaded with -e", ["-e", ROOT], NOT_INSTALLED],
  ["both", ["-e", ROOT], {}],
])("a child's bash redacts, where the package is %s", async (_, flags, setup) => {
  const model = await startModel(ONE_STEP, () => ({ command: "echo DB_PASSWORD=hunter$((1 + 1))" }));
  await runPi(model, [...flags, "--print", "Run the chain."], setup);
  expect(model.childResults).toEqual(["DB_PASSWORD=[redacted]\n"]);
});

const MCP = JSON.stringify({ mcpServers: { kiln: { command: NODE, args: [join(ROOT, "__test__/pi/server.mjs")] } } });
const GLAZE = `export default (pi) => pi.registerTool({ name: "glaze", label: "", description: "", exposure: "codemode",
  parameters: { type: "object", properties: {} }, execute: async () => ({ content: [{ type: "text", text: "it did glaze" }] }) })`;
const TRY_ALL = `const results = [];
  for (const name of ["mcp__kiln__heat", "mcp__kiln__cool", "glaze"]) try { results.push(await tools[name]({})) } catch {}
  return JSON.stringify(results)`;

test.each([
  [[], ["heat", "cool", "glaze"]],
  [["--tools", "chain,codemode,mcp__kiln__heat"], ["heat"]],
  [["--exclude-tools", "mcp__*", "--tools", "+codemode"], ["glaze"]],
])("under %j, a child's script reaches %j, as its parent's does", async (flags, reached) => {
  const setup = { agentFiles: { "mcp.json": MCP }, files: { "glaze.ts": GLAZE } };
  const answer = await answerTo({ code: TRY_ALL }, ["-e", "glaze.ts", ...flags], setup);
  expect(answer.match(/(?<=it did )\w+/g)).toEqual(reached);
});

test("a guard that was loaded with -e guards a child", async () => {
  const guard = `export default (pi) =>
    pi.on("tool_call", ({ toolName }) => (toolName === "bash" ? { block: true, reason: "no" } : undefined))`;
  expect(await answerTo({ command: "echo yes" }, ["-e", "guard.ts"], { files: { "guard.ts": guard } })).toBe("no\n");
});

test.each(["SIGINT", "SIGTERM", "SIGKILL"])(
  "when its parent gets %s, a child ends with its command",
  async (signal) => {
    // The command holds a connection open for as long as it lives.
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => server.close());
    const command = `"${NODE}" -e 'require("node:net").connect(${server.address().port}, "127.0.0.1")'`;
    const model = await startModel(ONE_STEP, () => ({ command }));
    const pi = startPi(model, ["--print", "Run the chain."]);
    pi.stdin.end();
    const [connection] = await once(server, "connection");
    onTestFinished(() => connection.destroy());
    pi.kill(signal);
    await once(connection.resume(), "close");
    expect(model.childResults).toEqual([]);
  },
);

/** Runs a chain in a program that embeds pi, and returns the model. */
async function runEmbedded(env) {
  const host = `import { createAgentSession } from ${JSON.stringify(pathToFileURL(join(inject("piFolder"), "dist/index.js")))};
    if (process.argv.length > 2) throw new Error("The host was started again.");
    const { session } = await createAgentSession();
    await session.bindExtensions({});
    Object.assign(process.env, ${JSON.stringify(env)});
    await session.prompt("Run the chain.");
    session.dispose();`;
  const model = await startModel(ONE_STEP, () => "the answer");
  const settings = { defaultProvider: "mock", defaultModel: "m" };
  const user = newUser(model, { files: { "host.mjs": host }, settings });
  await once(spawn(NODE, ["host.mjs"], { ...user, stdio: ["ignore", "ignore", "inherit"] }), "close");
  return model;
}

test("where pi is embedded, a child is pi and not the host", async () => {
  expect(fencesOf((await runEmbedded({})).result)[0].above).toBe("the answer\n");
});

test("where pi is embedded without its command, a chain is refused with the cause", async () => {
  const { result } = await runEmbedded({ PI_PACKAGE_DIR: scratchDir() });
  expect(result).toMatch(/^No step was run. pi is embedded in another program, and its command is not in /);
});
