// One run of a chain: its stages in order, and the steps of each in parallel.
import { type Composed, compose } from "../index.mjs";
import type { StepState } from "./display.ts";
import type { Launch } from "./launch.ts";
import { type Outputs, resultOf } from "./result.ts";
import type { Step } from "./stages.ts";
import { runStep, type StepResult } from "./step.ts";
import { addUsage, type Usage } from "./usage.ts";

/** The eight tasks of a stage are then within the limit of a focus. */
const FOCUS_CHARACTERS = 40_000;

const SUMMARY_CHARACTERS = 60;

/** What the caller should know of a task that `reader` got. */
function notesOn(reader: string, { inputs, warnings }: Composed): string[] {
  const cuts = inputs.filter(({ truncated }) => truncated);
  return [
    ...warnings.map(({ message }) => `${reader}: ${message}`),
    ...cuts.map(
      (cut) => `${reader} got ${cut.keptBytes} of the ${cut.totalBytes} bytes of ${cut.name}: ${cut.path ?? "no file"}`,
    ),
  ];
}

function summaryOf({ answer }: StepResult): string {
  const characters = [...answer.head(1024).trim().replace(/\s+/g, " ")];
  return characters.slice(0, SUMMARY_CHARACTERS).join("") + (characters.length > SUMMARY_CHARACTERS ? "…" : "");
}

export class Run {
  usage: Usage | undefined;
  private readonly states = new Map<string, StepState>();
  private readonly notes: string[] = [];
  private readonly failure = new AbortController();
  /** Fires when a step fails or the caller aborts. That ends the steps that are running, and starts no other. */
  private readonly stopped: AbortSignal;
  /** The answers of the last stage that has run, and of those before it. */
  private previous: Outputs = {};
  private earlier: Outputs = {};
  /** The stderr of each step that failed. */
  private readonly errors: Outputs = {};

  constructor(
    private readonly stages: Step[][],
    private readonly launch: Launch,
    aborted: AbortSignal | undefined,
    private readonly onChange: () => void,
  ) {
    this.stopped = AbortSignal.any(aborted ? [aborted, this.failure.signal] : [this.failure.signal]);
    for (const { name } of stages.flat()) this.states.set(name, { name, state: "waiting" });
  }

  get steps(): StepState[] {
    return [...this.states.values()];
  }

  get hasStopped(): boolean {
    return this.stopped.aborted;
  }

  /** Runs the stages, and returns the text for the model. */
  async complete(): Promise<string> {
    for (const [index, stage] of this.stages.entries()) {
      if (this.hasStopped) break;
      const focus = (this.stages[index + 1] ?? []).map(({ task }) => task.slice(0, FOCUS_CHARACTERS)).join("\n");
      const answers = await Promise.all(stage.map((step) => this.answerOf(step, focus)));
      this.earlier = { ...this.earlier, ...this.previous };
      this.previous = Object.fromEntries(answers.flatMap(Object.entries));
    }
    if (!this.hasStopped) return resultOf("{previous}", this.previous, this.notes);
    const outputs = { ...this.earlier, ...this.previous, ...this.errors };
    return resultOf("The chain stopped early. This is what its steps had written.", outputs, this.notes);
  }

  /** Runs a step, and returns its answer under its name. There is none if its task could not be made. */
  private async answerOf({ name, task }: Step, focus: string): Promise<Outputs> {
    let composed;
    try {
      composed = compose(task, this.previous, { earlier: this.earlier });
    } catch (error) {
      this.fail(name, `could not be run (${error})`);
      return {};
    }
    this.notes.push(...notesOn(name, composed));
    this.show({ name, state: "running" });

    const onUsage = (usage: Usage) => (this.usage = addUsage(this.usage, usage));
    const result = await runStep(this.launch, composed.task, { focus, signal: this.stopped, onUsage });
    if (result.failure) {
      // The name of an output has at most 64 characters.
      if (result.stderr.totalBytes) this.errors[`stderr-of-${name}`.slice(0, 64)] = result.stderr;
      this.fail(name, result.failure);
    } else {
      this.show({ name, state: "done", summary: summaryOf(result) });
    }
    return { [name]: result.answer };
  }

  private fail(name: string, failure: string): void {
    this.notes.push(`The step ${name} ${failure}.`);
    this.show({ name, state: "failed", summary: failure });
    this.failure.abort();
  }

  private show(step: StepState): void {
    this.states.set(step.name, step);
    this.onChange();
  }
}
