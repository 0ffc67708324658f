// How a chain looks in pi's terminal.
import { keyHint, type ToolDefinition } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import type { PARAMETERS } from "./stages.ts";

/** How each state of a step is marked. */
const MARKS = {
  waiting: { sign: "·", colour: "dim" },
  running: { sign: "▸", colour: "warning" },
  done: { sign: "✓", colour: "success" },
  failed: { sign: "✗", colour: "error" },
} as const;

export interface StepState {
  name: string;
  state: keyof typeof MARKS;
  /** The start of its answer, or why it failed. */
  summary?: string;
}

export interface Details {
  steps: StepState[];
}

/** An output must not move the cursor of the user's terminal. */
const printable = (text: string) => text.replace(/[^\P{Cc}\n\t]/gu, "");

export const DISPLAY: Pick<ToolDefinition<typeof PARAMETERS, Details>, "renderCall" | "renderResult"> = {
  renderCall({ stages }, theme) {
    // The arguments are shown while the model still writes them, so any part may be missing.
    const written = Array.isArray(stages) ? stages.filter(Array.isArray) : [];
    const plan = written.map((stage) => stage.map((step) => step?.name).join(", ")).join(" → ");
    return new Text(`${theme.fg("toolTitle", theme.bold("chain"))} ${theme.fg("accent", printable(plan))}`, 0, 0);
  },

  renderResult({ content, details }, { expanded, isPartial }, theme) {
    const lines = (details?.steps ?? []).map(({ name, state, summary = state }) => {
      const { sign, colour } = MARKS[state];
      return `${theme.fg(colour, sign)} ${name} ${theme.fg("muted", printable(summary))}`;
    });
    const text = printable(content.map((part) => (part.type === "text" ? part.text : "")).join(""));
    // A chain that was refused has no steps, and its text says why.
    if (!lines.length) return new Text(theme.fg("error", text), 0, 0);
    if (!isPartial) lines.push("", expanded ? theme.fg("toolOutput", text) : keyHint("app.tools.expand", "to expand"));
    return new Text(lines.join("\n"), 0, 0);
  },
};
