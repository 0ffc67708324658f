// What the model that ran a chain gets. The outputs are as untrusted as any, so they are fenced for it too.
import { truncateTail } from "@earendil-works/pi-coding-agent";
import { type Capture, compose } from "../index.mjs";
import { withinPiLimits } from "./limit.ts";

export type Outputs = Record<string, Capture>;

const NOTE_LIMITS = { maxBytes: 6000, maxLines: 100 };

/** However short their lines are, so many outputs fit in pi's limits beside the notes. */
const MAX_FENCES = 10;

/** A note on where an output is that there is no room for. */
function noteOnFile([name, output]: [string, Capture]): string {
  try {
    return `The output of ${name} is in ${compose("", output, { quarantine: true }).inputs[0].path}`;
  } catch (error) {
    return `The output of ${name} is left out: ${error}`;
  }
}

function textOf(notes: string[]): string {
  const { content, truncated } = truncateTail(notes.join("\n"), NOTE_LIMITS);
  return truncated ? `Earlier notes are left out.\n${content}` : content;
}

/** The `heading`, the latest of the `outputs`, and the `notes`. */
export function resultOf(heading: string, outputs: Outputs, notes: string[]): string {
  const all = Object.entries(outputs);
  const fenced = Object.fromEntries(all.slice(-MAX_FENCES));
  const known = [...all.slice(0, -MAX_FENCES).map(noteOnFile), ...notes];

  // The warnings are not known until the outputs are cut, so the notes are measured at their limits.
  const mostNotes = "\n".repeat(NOTE_LIMITS.maxLines + 2).padEnd(NOTE_LIMITS.maxBytes + 100);
  const limits = withinPiLimits((task) => task + mostNotes);
  const { task, warnings } = compose(heading, fenced, { target: "stdin", ...limits });
  return [task, textOf([...known, ...warnings.map(({ message }) => message)])].filter(Boolean).join("\n");
}
