// A pi extension with one tool, `chain`, which runs pi sub-agents in sequence and in parallel.
// Copy this folder to ~/.pi/agent/extensions/chain and run `npm install` there.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DEFAULT_MAX_BYTES, type ExtensionAPI, truncateTail } from "@earendil-works/pi-coding-agent";
import { type Capture, type Composed, checkTemplate, compose } from "chain-handoff";
import { type Static, Type } from "typebox";
import { adoptKey, failureOf, runChild } from "./child.ts";

const Step = Type.Object({
  name: Type.String({ pattern: "^[A-Za-z0-9_-]{1,64}$" }),
  task: Type.String({
    description: "{previous} places every output of the stage before; {outputs.NAME} places that of any earlier step.",
  }),
});
const Stages = Type.Array(Type.Array(Step, { minItems: 1, maxItems: 8 }), { minItems: 1, maxItems: 16 });

/** Throws for any bad template or name, before a step has cost anything. */
function check(stages: Static<typeof Stages>): void {
  const names = stages.map((stage) => stage.map(({ name }) => name));
  const repeated = names.flat().find((name, index, all) => all.indexOf(name) < index);
  if (repeated) throw new Error(`No step was run. Two are called ${repeated}.`);
  const errors = stages.flatMap((stage, index) =>
    stage.flatMap(({ name, task }) =>
      checkTemplate(task, names[index - 1] ?? [], names.slice(0, Math.max(index - 1, 0)).flat())
        .filter(({ code }) => code.startsWith("ERR_"))
        .map(({ message }) => `${name}: ${message}`),
    ),
  );
  if (errors.length) throw new Error(`No step was run.\n${errors.join("\n")}`);
}

/** What the caller should know of a task that `reader` got. */
const notesOn = (reader: string, { inputs, warnings }: Composed): string[] => [
  ...warnings.map(({ message }) => `${reader}: ${message}`),
  ...inputs
    .filter(({ truncated }) => truncated)
    .map(
      (cut) => `${reader} got ${cut.keptBytes} of the ${cut.totalBytes} bytes of ${cut.name}: ${cut.path ?? "no file"}`,
    ),
];

/** Of pi's 50 KB for a tool's result, the notes get this much. The rest has room for so many fences. */
const NOTE_BYTES = 6000;
const MAX_FENCES = 40;

/** The tool's result. The outputs are as untrusted as any, so they are fenced for the caller too. */
function resultOf(heading: string, outputs: Record<string, Capture>, notes: string[]): string {
  const [all, maxBytes] = [Object.entries(outputs), DEFAULT_MAX_BYTES - NOTE_BYTES - 100];
  const { task, warnings } = compose(heading, Object.fromEntries(all.slice(-MAX_FENCES)), {
    target: "stdin",
    maxBytes,
  });
  notes.push(...warnings.map(({ message }) => message));
  if (all.length > MAX_FENCES) notes.push(`The first ${all.length - MAX_FENCES} outputs are left out.`);
  const { content, truncated } = truncateTail(notes.join("\n"), { maxBytes: NOTE_BYTES });
  return [task, truncated && "Earlier notes are left out.", content].filter(Boolean).join("\n");
}

export default function chainExtension(pi: ExtensionAPI): void {
  adoptKey(pi);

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
      "Run stages of sub-agents in order. The steps of a stage run in parallel, on the outputs of earlier stages.",
    parameters: Type.Object({ stages: Stages }),

    async execute(_id, { stages }, aborted, onUpdate, ctx) {
      check(stages);
      const spillDir = (folder ??= mkdtempSync(join(tmpdir(), "pi-chain-")));
      const stop = new AbortController();
      const signal = AbortSignal.any(aborted ? [aborted, stop.signal] : [stop.signal]);

      const states = new Map(stages.flat().map(({ name }) => [name, "waiting"]));
      const show = (name: string, state: string) => {
        const text = Array.from(states.set(name, state), (entry) => entry.join(": ")).join("\n");
        onUpdate?.({ content: [{ type: "text", text }], details: {} });
      };
      const notes: string[] = [];
      let earlier: Record<string, Capture> = {};
      let previous: Record<string, Capture> = {};

      /** Returns what the step leaves. If it fails, that ends the other steps of its stage. */
      async function run({ name, task }: Static<typeof Step>, focus: string): Promise<[string, Capture][]> {
        try {
          const composed = compose(task, previous, { earlier });
          notes.push(...notesOn(name, composed));
          show(name, "running");
          const output = await runChild(pi, ctx, composed.task, { spillDir, focus }, signal);
          const failure = failureOf(output, signal);
          show(name, failure ?? `done, ${output.totalBytes} bytes`);
          if (failure) {
            notes.push(`The step ${name} ${failure}.`);
            stop.abort();
          }
          return [[name, output]];
        } catch (error) {
          notes.push(`The step ${name} could not be run: ${error}`);
          stop.abort();
          return [];
        }
      }

      for (const [index, stage] of stages.entries()) {
        if (signal.aborted) break;
        // What matters of an output is what the next stage will work on.
        const focus = (stages[index + 1] ?? []).map(({ task }) => task.slice(0, 40_000)).join("\n");
        const outputs = Object.fromEntries((await Promise.all(stage.map((step) => run(step, focus)))).flat());
        [earlier, previous] = [{ ...earlier, ...previous }, outputs];
      }

      const isError = signal.aborted;
      const text = isError
        ? resultOf("The chain stopped early. This is what its steps had written.", { ...earlier, ...previous }, notes)
        : resultOf("{previous}", previous, notes);
      return { content: [{ type: "text", text }], details: { notes }, isError };
    },
  });
}
