// A pi extension that gives the model what matters of a long bash result, with no secrets, where pi gives its tail.
// It takes the place of the tool. So every other extension sees its result, in whatever order they are loaded.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as agent from "@earendil-works/pi-coding-agent";
import { Capture, cut } from "chain-handoff";

// As much of the output as pi would show, and room for the lines that say what is left out.
const maxInputBytes = agent.DEFAULT_MAX_BYTES + 2048;

export default function bashExtension(pi: agent.ExtensionAPI): void {
  let folder: string | undefined;
  pi.on("session_shutdown", () => {
    if (folder) rmSync(folder, { recursive: true, force: true });
    folder = undefined;
  });

  let request = "";
  pi.on("before_agent_start", (event) => {
    if (event.messageType === "user") request = event.prompt;
  });

  pi.registerTool({
    ...agent.createBashToolDefinition(process.cwd()),
    description:
      "Execute a bash command, with an optional timeout in seconds. A long output is cut, and saved to a file.",

    async execute(id, input, signal, onUpdate, ctx) {
      const spillDir = (folder ??= mkdtempSync(join(tmpdir(), "pi-bash-")));
      const focus = `${request}\n${input.command}`.slice(-300_000);
      const capture = new Capture({ keep: "auto", focus, redact: true, salvage: true, maxInputBytes, spillDir });
      const { shellCommandPrefix: commandPrefix } = pi.getSettings();
      const shellPath = agent.SettingsManager.inMemory(pi.getSettings()).getShellPath();
      // pi runs the command as it always does, but only the Capture gets the output.
      const exec: agent.BashOperations["exec"] = (command, cwd, options) =>
        agent
          .createLocalBashOperations({ shellPath })
          .exec(command, cwd, { ...options, onData: (data) => capture.write(data) });
      const bash = agent.createBashToolDefinition(ctx.cwd, { commandPrefix, operations: { exec } });
      const show = () => onUpdate?.({ content: [{ type: "text", text: capture.tail(4096) }], details: undefined });
      const progress = setInterval(show, 200);
      try {
        const result = await bash.execute(id, input, signal, undefined, ctx);
        const status = result.structuredContent as { exit_code: number };
        capture.end({ exitCode: status.exit_code });
        const { text, truncated, path } = cut(capture);
        const output = {
          output: truncated ? text : capture.head(),
          truncated,
          ...(path && { full_output_path: path }),
        };
        return { ...result, content: [{ type: "text", text }], structuredContent: { ...status, ...output } };
      } catch (cause) {
        capture.end({ incomplete: true });
        throw new Error(`${cut(capture).text}\n${(cause as Error).message}`, { cause });
      } finally {
        clearInterval(progress);
      }
    },
  });
}
