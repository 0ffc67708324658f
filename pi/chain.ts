// A pi extension with one tool, `chain`, which runs pi sub-agents in sequence and in parallel.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { DISPLAY } from "./display.ts";
import { launchOf } from "./launch.ts";
import { Run } from "./run.ts";
import { checkStages, PARAMETERS } from "./stages.ts";

export default function chainExtension(pi: ExtensionAPI): void {
  pi.registerTool({
    name: "chain",
    label: "Chain",
    description:
      "Run stages of sub-agents in order. The steps of a stage run in parallel, on the outputs of earlier stages. " +
      "A sub-agent has your other tools, but sees only its task. The result is the answers of the last stage.",
    promptSnippet: "Run sub-agents in stages, each on the answers of those before it",
    parameters: PARAMETERS,
    // pi then waits for any MCP server that is still starting, so that its tools can be passed on.
    reachesTools: () => "all",
    ...DISPLAY,

    async execute(_id, { stages }, signal, onUpdate, ctx) {
      checkStages(stages);
      const run = new Run(stages, await launchOf(pi, ctx), signal, () => {
        const text = run.steps.map(({ name, state }) => `${name}: ${state}`).join("\n");
        onUpdate?.({ content: [{ type: "text", text }], details: { steps: run.steps } });
      });
      signal?.throwIfAborted();
      const text = await run.complete();
      return {
        content: [{ type: "text", text }],
        details: { steps: run.steps },
        usage: run.usage,
        isError: run.hasStopped,
      };
    },
  });
}
