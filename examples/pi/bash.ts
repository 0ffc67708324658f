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
    // A command that timed out or was aborted has no such content, and stays as pi reports it.
    if (!isBashToolResult(event) || !event.structuredContent) return undefined;
    const { output, exit_code: exitCode } = event.structuredContent as { output: string; exit_code: number };
    const file = event.details?.fullOutputPath;
    // pi could not save the output, and has said so.
    if (event.details?.fullOutputError) return undefined;

    const spillDir = (folder ??= mkdtempSync(join(tmpdir(), "pi-bash-")));
    const options = { keep: "relevant", clean: true, compact: true, maxInputBytes: 8192, spillDir } as const;
    const { text } = cut(await Capture.from(file ? createReadStream(file) : [output], options));
    return {
      content: [{ type: "text", text: `${text}\n[exited with code ${exitCode}]` }],
      structuredContent: event.structuredContent,
    };
  });
}
