// `pi install`, with nothing else, gives both tools.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HOST } from "../../scripts/platforms.mjs";
import { ROOT, read } from "../../scripts/run.mjs";
import { pack } from "../../scripts/tarball.mjs";
import { scratchDir } from "../support/scratch.mjs";
import { startModel } from "./model.mjs";
import { NODE, PI, newUser, runPi } from "./pi.mjs";

/** Installs the package from `source`, and runs a chain whose step prints a secret. */
async function tryPackage(source) {
  const model = await startModel([[{ name: "look", task: "look" }]], () => ({ command: "echo TOKEN=a1b2c3" }));
  const user = newUser(model, { settings: { packages: [] }, env: { npm_config_offline: "true" } });
  read(NODE, [PI, "install", source], { ...user, env: { ...user.env, PI_OFFLINE: "" } });
  await runPi(model, ["--print", "Run the chain."], { user });
  return { results: model.childResults, agentDir: user.env.PI_CODING_AGENT_DIR };
}

test("from a local path", async () => {
  expect((await tryPackage(ROOT)).results).toEqual(["TOKEN=[redacted]\n"]);
});

test("from the packed tarball, which brings no other package", async () => {
  const tarball = pack(join(ROOT, "native"), [HOST], scratchDir());
  const { results, agentDir } = await tryPackage(`npm:chain-handoff@file:${tarball}`);
  expect(results).toEqual(["TOKEN=[redacted]\n"]);
  const installed = readdirSync(join(agentDir, "npm/node_modules")).filter((name) => !name.startsWith("."));
  expect(installed).toEqual(["chain-handoff"]);
});
