// Compiled, never run: what a strict TypeScript user can and cannot write.
import * as api from "chain-handoff";
import type {
  CaptureOptions,
  ChainStep,
  ComposeOptions,
  Composed,
  CorrelationMetadata,
  InputReport,
  Output,
  Problem,
  WorkspaceAccess,
} from "chain-handoff";

export async function accepted(stream: AsyncIterable<Uint8Array>, access: WorkspaceAccess): Promise<unknown[]> {
  const correlation: CorrelationMetadata = { event_seq: 1, assurance_scope: { paths: ["a", null] } };
  const step = { task: api.PLACEHOLDER, correlation, workspace: { workspace_id: "w", access }, retries: 2 };
  const retries: number = api.chainStepSpec(step, "output").retries;
  const spec: ChainStep = api.chainStepSpec({ task: "t" }, undefined);

  const own: CaptureOptions = { clean: true };
  const options: ComposeOptions = { ...own, target: "stdin", maxBytes: undefined };
  const outputs: Record<string, Output> = { a: "text", b: new Uint8Array(1), c: await api.Capture.from(stream, own) };
  const composed: Composed = api.compose("{previous}", outputs, options);
  const report: InputReport | undefined = composed.inputs[0];
  const problems: Problem[] = api.checkTemplate("{previous}", Object.keys(outputs));
  const reading: api.CaptureFromOptions = {
    keep: "relevant",
    match: ["x"],
    salvage: true,
    signal: AbortSignal.abort(),
  };
  const both = await api.Capture.from([stream, stream], reading);
  both[Symbol.dispose]();
  const saved: api.SavedCapture = JSON.parse(JSON.stringify(both));
  api.compose(api.escapeTemplate(both.tail(80)), saved, {
    earlier: outputs,
    maxTokens: 9,
    countTokens: (text) => text.length,
  });
  const shown: api.Cut = api.cut(saved, { keep: "json", maxTokens: 9, countTokens: (text) => text.length });
  return [shown.text, api.backend, retries, spec, report, problems, api.chainStepSpec({ task: "t" }, undefined).agent];
}

export function refused(): void {
  // @ts-expect-error null is not a first step
  api.composeStepTask("t", null);
  // @ts-expect-error an input cannot be missing
  api.compose("t", { a: undefined });
  // @ts-expect-error the await is missing
  api.compose("t", api.Capture.from([]));
  // @ts-expect-error a cut has no transport
  api.cut("t", { target: "stdin" });
  // @ts-expect-error only compose has a target
  api.compose("t", new api.Capture({ target: "stdin" }));
}
