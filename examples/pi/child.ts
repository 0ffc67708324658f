// Runs one step in a child pi that has its parent's model, thinking level, key and trust in the project, and no tool
// that its parent lacks.
//
// A child does not inherit what its parent's command line added: `-e`, `--skill`, `--prompt-template`, the two system
// prompts and the flags of extensions. So an extension that guards tools must be installed, and not loaded with `-e`.
import { spawn } from "node:child_process";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { type ExtensionAPI, type ExtensionContext, parseArgs } from "@earendil-works/pi-coding-agent";
import { Capture } from "chain-handoff";

const EXTENSION = fileURLToPath(new URL("chain.ts", import.meta.url));

// A key from `--api-key` goes to the child in this variable, since anyone can list a command line.
// pi has no variable of its own for that, so the child loads this extension, which registers the key.
// A key that is stored for the same provider in auth.json outranks it there. pi offers no way round that.
const KEY = "PI_CHAIN_KEY";

/** In a child, takes over the parent's key, and hides it from the programs that the child's tools start. */
export function adoptKey(pi: ExtensionAPI): void {
  if (!process.env[KEY]) return;
  const { provider, key } = JSON.parse(process.env[KEY]);
  delete process.env[KEY];
  // pi would read `$` as a variable and a first `!` as a command.
  pi.registerProvider(provider, { apiKey: key.replace(/\$|^!/g, "$$$&") });
}

async function environment({ model, modelRegistry }: ExtensionContext): Promise<NodeJS.ProcessEnv> {
  if (!model || modelRegistry.getProviderAuthStatus(model.provider).source !== "runtime") return process.env;
  const key = await modelRegistry.getApiKeyForProvider(model.provider);
  return { ...process.env, [KEY]: JSON.stringify({ provider: model.provider, key }) };
}

/** The flags with which the parent was told to do without something. `--offline` and `--agent-dir` go by variables. */
function restrictions(): string[] {
  const given = parseArgs(process.argv.slice(2));
  return [
    given.noExtensions ? ["--no-extensions"] : [],
    given.noSkills ? ["--no-skills"] : [],
    given.noPromptTemplates ? ["--no-prompt-templates"] : [],
    given.noContextFiles ? ["--no-context-files"] : [],
    given.excludeTools?.length ? ["--exclude-tools", given.excludeTools.join(",")] : [],
  ].flat();
}

function flags(pi: ExtensionAPI, ctx: ExtensionContext): string[] {
  const tools = pi.getActiveTools().filter((name) => name !== "chain");
  return [
    ["--print", "--no-session", "--extension", EXTENSION, "--thinking", pi.getThinkingLevel()],
    ctx.model ? ["--model", `${ctx.model.provider}/${ctx.model.id}`] : [],
    // Left to itself, the child could run project extensions that its parent refused, or skip those that guard it.
    ctx.isProjectTrusted() ? "--approve" : "--no-approve",
    tools.length ? ["--tools", tools.join(",")] : ["--no-tools"],
    // `--tools` leaves every MCP tool within reach, unless it names one.
    tools.some((name) => name.startsWith("mcp__")) ? [] : ["--no-mcp"],
    restrictions(),
  ].flat();
}

/** The child's answer, or its errors, with how it ended. Of a long one, what `focus` is about gets most room. */
export async function runChild(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  task: string,
  { spillDir, focus }: { spillDir: string; focus: string },
  signal: AbortSignal,
): Promise<Capture> {
  // Starting pi's script, or its compiled binary, avoids the .cmd shim on Windows and its 8,191 characters.
  const script = /^(node|bun)/i.test(basename(process.execPath)) ? [process.argv[1]] : [];
  // The space stops a leading `-`, `@` or `/` being read as a flag, a file or a command.
  const args = [...script, ...flags(pi, ctx), ` ${task}`];
  // pi waits for ever on an open stdin.
  const options = { cwd: ctx.cwd, env: await environment(ctx), signal };
  const child = spawn(process.execPath, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  return Capture.from(child, { keep: "auto", focus, redact: true, spillDir, salvage: true, signal });
}

/** Why the step that left `output` failed, if it did. */
export function failureOf(output: Capture, signal: AbortSignal): string | undefined {
  if (output.error) return signal.aborted ? "was stopped" : `could not be run (${output.error})`;
  if (output.exitCode !== 0) return `failed (${output.signalCode ?? output.exitCode})`;
  return output.head().trim() ? undefined : "ended without an answer";
}
