// How to start a child pi that has its parent's model, thinking level, key, trust in the project and tools.
import { existsSync, readFileSync } from "node:fs";
import { basename, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import {
  type ExtensionAPI,
  type ExtensionContext,
  getPackageDir,
  parseArgs,
  type ToolInfo,
} from "@earendil-works/pi-coding-agent";
import { KEY_VARIABLE } from "./child.ts";

const CHILD_EXTENSION = fileURLToPath(new URL("child.ts", import.meta.url));

/** What to give `process.execPath`, before the task. */
export interface Launch {
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** pi's own command sets the title. A program that embeds pi has its own script and its own arguments. */
const isPiCommand = () => process.title === "pi";

const refusal = (cause: string) => new Error(`No step was run. pi is embedded in another program, and ${cause}.`);

/** The arguments that make `process.execPath` run pi. The .cmd shim on Windows would take only 8,191 characters. */
function findPi(): string[] {
  const runsScripts = /^(node|bun)/i.test(basename(process.execPath));
  if (isPiCommand()) return runsScripts ? [process.argv[1]] : [];

  if (!runsScripts) throw refusal(`${process.execPath} cannot run its script`);
  const manifest = join(getPackageDir(), "package.json");
  const bin = existsSync(manifest) && JSON.parse(readFileSync(manifest, "utf8")).bin?.pi;
  if (!bin || !existsSync(join(getPackageDir(), bin))) throw refusal(`its command is not in ${getPackageDir()}`);
  return [join(getPackageDir(), bin)];
}

/** What the parent's command line added or took away. `--offline` and `--agent-dir` go by variables. */
function givenFlags(): string[] {
  const given = parseArgs(isPiCommand() ? process.argv.slice(2) : []);
  // One of these may guard the tools. A package from a registry is not fetched again for each child.
  const extensions = (given.extensions ?? []).filter((path) => path.startsWith("builtin:") || existsSync(path));
  return [
    extensions.flatMap((path) => ["--extension", existsSync(path) ? resolve(path) : path]),
    given.noExtensions ? ["--no-extensions"] : [],
    given.noSkills ? ["--no-skills"] : [],
    given.noPromptTemplates ? ["--no-prompt-templates"] : [],
    given.noContextFiles ? ["--no-context-files"] : [],
  ].flat();
}

/** The tools that the model is told of, and those that it reaches by a script or a search. A child starts no chain. */
function toolsOf(pi: ExtensionAPI): ToolInfo[] {
  const active = pi.getActiveTools();
  const isReached = ({ name, exposure }: ToolInfo) =>
    active.includes(name) || exposure === "codemode" || exposure === "deferred";
  return pi.getAllTools().filter((tool) => isReached(tool) && tool.name !== "chain");
}

/** A tool that a host has defined in its own code is left out, lest a child get pi's tool of the same name for it. */
const canBeLoaded = ({ sourceInfo }: ToolInfo) => sourceInfo.source === "builtin" || isAbsolute(sourceInfo.path);

function toolFlags(pi: ExtensionAPI): string[] {
  const tools = toolsOf(pi).filter(canBeLoaded);
  const names = tools.map(({ name }) => name);
  // A child finds installed extensions by itself, but not those that were loaded for its parent alone.
  const extensions = tools.map(({ sourceInfo }) => sourceInfo.path).filter(isAbsolute);
  return [
    [...new Set(extensions)].flatMap((path) => ["--extension", path]),
    names.length ? ["--tools", names.join(",")] : ["--no-tools"],
    // `--tools` leaves every MCP tool within reach, unless it names one.
    names.some((name) => name.startsWith("mcp__")) ? [] : ["--no-mcp"],
  ].flat();
}

async function environment({ model, modelRegistry }: ExtensionContext): Promise<NodeJS.ProcessEnv> {
  if (!model || modelRegistry.getProviderAuthStatus(model.provider).source !== "runtime") return process.env;
  const key = await modelRegistry.getApiKeyForProvider(model.provider);
  return { ...process.env, [KEY_VARIABLE]: JSON.stringify({ provider: model.provider, key }) };
}

/** Throws, with the cause, if there is no pi to start. */
export async function launchOf(pi: ExtensionAPI, ctx: ExtensionContext): Promise<Launch> {
  const args = [
    findPi(),
    ["--print", "--no-session", "--extension", CHILD_EXTENSION, "--thinking", pi.getThinkingLevel()],
    ctx.model ? ["--model", `${ctx.model.provider}/${ctx.model.id}`] : [],
    // Left to itself, the child could run project extensions that its parent refused, or skip those that guard it.
    ctx.isProjectTrusted() ? "--approve" : "--no-approve",
    toolFlags(pi),
    givenFlags(),
  ].flat();
  return { args, cwd: ctx.cwd, env: await environment(ctx) };
}
