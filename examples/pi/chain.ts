// A pi extension with one tool, `chain`, which runs pi sub-agents in sequence and in parallel.
// Copy this folder to ~/.pi/agent/extensions/chain and run `npm install` there.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Capture, type InputReport, checkTemplate, compose } from "chain-handoff";
import { type Static, Type } from "typebox";

const Step = Type.Object({
  name: Type.String({ pattern: "^[A-Za-z0-9_-]{1,64}$" }),
  task: Type.String({ description: "{previous} places every output of the stage before; {outputs.NAME} places one." }),
});
const Stages = Type.Array(Type.Array(Step, { minItems: 1, maxItems: 8 }), { minItems: 1, maxItems: 16 });

/** Throws for any bad template, before a step has cost anything. Returns the warnings. */
function check(stages: Static<typeof Stages>): string[] {
  const errors: string[] = [];
  const warnings: string[] = [];
  let available: string[] = [];
  for (const stage of stages) {
    for (const { name, task } of stage) {
      for (const { code, message } of checkTemplate(task, available)) {
        (code.startsWith("ERR_") ? errors : warnings).push(`${name}: ${message}`);
      }
    }
    available = stage.map(({ name }) => name);
    if (new Set(available).size < available.length) errors.push(`A stage repeats a name: ${available.join(", ")}.`);
  }
  if (errors.length) throw new Error(`No step was run.\n${errors.join("\n")}`);
  return warnings;
}

async function runStep(
  name: string,
  task: string,
  spillDir: string,
  signal: AbortSignal,
  ctx: ExtensionContext,
): Promise<Capture> {
  // Starting pi's script, or its compiled binary, avoids the .cmd shim on Windows and its 8,191 characters.
  const script = /^(node|bun)/i.test(basename(process.execPath)) ? [process.argv[1]] : [];
  const model = ctx.model ? ["--model", `${ctx.model.provider}/${ctx.model.id}`] : [];
  // The space stops a leading `-`, `@` or `/` being read as a flag, a file or a command.
  const args = [...script, "--print", "--no-session", "--exclude-tools", "chain", ...model, ` ${task}`];
  // pi waits for ever on an open stdin.
  const child = spawn(process.execPath, args, { cwd: ctx.cwd, signal, stdio: ["ignore", "pipe", "pipe"] });
  const [output, stderr, [code, killedBy]] = await Promise.all([
    Capture.from(child.stdout, { spillDir }),
    Capture.from(child.stderr, { clean: true, maxInputBytes: 2048 }),
    once(child, "close"),
  ]);
  if (code !== 0)
    throw new Error(compose(`The step ${name} failed (${killedBy ?? code}), so the chain stopped.`, { stderr }).task);
  return output;
}

const cuts = (reader: string, inputs: InputReport[]): string[] =>
  inputs
    .filter(({ truncated }) => truncated)
    .map(
      ({ name, keptBytes, totalBytes, path }) =>
        `${reader} got ${keptBytes} of the ${totalBytes} bytes of ${name}: ${path}`,
    );

export default function chainExtension(pi: ExtensionAPI): void {
  // The files outlive a chain, so that the agent that ran it can read them too.
  let folder: string | undefined;
  pi.on("session_shutdown", () => {
    if (folder) rmSync(folder, { recursive: true, force: true });
    folder = undefined;
  });

  pi.registerTool({
    name: "chain",
    label: "Chain",
    description:
      "Run stages of sub-agents in order. The steps of a stage run in parallel, on the outputs of the stage before.",
    parameters: Type.Object({ stages: Stages }),

    async execute(_id, { stages }, aborted, _onUpdate, ctx) {
      const notes = check(stages);
      const spillDir = (folder ??= mkdtempSync(join(tmpdir(), "pi-chain-")));
      const stop = new AbortController();
      const signal = AbortSignal.any(aborted ? [aborted, stop.signal] : [stop.signal]);

      let outputs: Record<string, Capture> = {};
      try {
        for (const stage of stages) {
          signal.throwIfAborted();
          const running = stage.map(async (step) => {
            const { task, inputs } = compose(step.task, outputs);
            notes.push(...cuts(step.name, inputs));
            return [step.name, await runStep(step.name, task, spillDir, signal, ctx)] as const;
          });
          outputs = Object.fromEntries(await Promise.all(running));
        }
      } finally {
        // If one step failed, this ends the others of its stage.
        stop.abort();
      }

      // The last outputs are as untrusted as any, so they are fenced for the caller too.
      const result = compose("{previous}", outputs);
      notes.push(...cuts("This result", result.inputs));
      return { content: [{ type: "text", text: [result.task, ...notes].join("\n") }], details: { notes } };
    },
  });
}
