// A pi extension that gives the model the lines that matter of a long bash result, where pi gives only its tail.
import { createReadStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type ExtensionAPI, isBashToolResult } from "@earendil-works/pi-coding-agent";
import { Capture, cut } from "chain-handoff";

export default function bashExtension(pi: ExtensionAPI): void {
  let folder: string | undefined;
  pi.on("session_shutdown", () => {
    if (folder) rmSync(folder, { recursive: true, force: true });
    folder = undefined;
  });

  pi.on("tool_result", async (event) => {
    // A command that timed out has no such content. That, and an output that pi could not save, stay as pi reports them.
    if (!isBashToolResult(event) || !event.structuredContent || event.details?.fullOutputError) return undefined;
    const { structuredContent, details } = event;
    const { output, exit_code: exitCode } = structuredContent as { output: string; exit_code: number };

    const spillDir = (folder ??= mkdtempSync(join(tmpdir(), "pi-bash-")));
    const capture = new Capture({ keep: "relevant", clean: true, compact: true, maxInputBytes: 8192, spillDir });
    for await (const chunk of details?.fullOutputPath ? createReadStream(details.fullOutputPath) : [output]) {
      capture.write(chunk);
    }
    capture.end({ exitCode });
    return { content: [{ type: "text", text: cut(capture).text }], structuredContent };
  });
}
