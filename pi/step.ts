// Runs one step of a chain in a child pi.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { Capture } from "../index.mjs";
import type { Launch } from "./launch.ts";
import type { Usage } from "./usage.ts";

export interface StepOptions {
  /** What the next stage will work on. Of a long answer, that gets most room. */
  focus: string;
  signal: AbortSignal;
  onUsage: (usage: Usage) => void;
}

export interface StepResult {
  /** What the child wrote to stdout. pi's warnings go to stderr, and must not pass for an answer. */
  answer: Capture;
  stderr: Capture;
  /** Why the step failed, if it did, in words that follow its name. */
  failure: string | undefined;
}

function failureOf(answer: Capture): string | undefined {
  if (answer.exitCode !== 0) return `failed (${answer.signalCode ?? answer.exitCode})`;
  return answer.head().trim() ? undefined : "ended without an answer";
}

export async function runStep(
  { args, cwd, env }: Launch,
  task: string,
  { focus, signal, onUsage }: StepOptions,
): Promise<StepResult> {
  // A result stays in its session, so its files must outlive pi.
  const options = { keep: "auto", redact: true, spillDir: tmpdir(), salvage: true } as const;
  const answer = new Capture({ ...options, focus });
  const stderr = new Capture({ ...options, maxInputBytes: 4096 });
  let child;
  try {
    // The space stops a leading `-`, `@` or `/` being read as a flag, a file or a command. On an open stdin, pi would
    // wait for ever.
    child = spawn(process.execPath, [...args, ` ${task}`], {
      cwd,
      env,
      signal,
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    });
    child.stdout?.on("data", (chunk) => answer.write(chunk));
    child.stderr?.on("data", (chunk) => stderr.write(chunk));
    child.on("message", (usage) => onUsage(usage as Usage));
    const [exitCode, signalCode] = await once(child, "close");
    answer.end({ exitCode, signalCode });
    return { answer, stderr, failure: failureOf(answer) };
  } catch (error) {
    // A child that was told to stop may still write.
    for (const stream of [child?.stdout, child?.stderr]) stream?.removeAllListeners("data");
    answer.end({ incomplete: true });
    return { answer, stderr, failure: signal.aborted ? "was stopped" : `could not be run (${error})` };
  } finally {
    stderr.end();
  }
}
