// A pi extension that gives the model what matters of a long bash result, with no secrets, where pi gives its tail.
// It takes the place of the tool. So every other extension sees its result, in whatever order they are loaded.
import { tmpdir } from "node:os";
import * as agent from "@earendil-works/pi-coding-agent";
import { Capture, cut, type Cut } from "../index.mjs";
import { lineCount, withinPiLimits } from "./limit.ts";

// A Capture ranks errors lower if it knows of a success. It then ends its text with this, which the model need not see.
const SUCCESS_LINE = "[exited with code 0]";

const MODEL_BYTES = agent.DEFAULT_MAX_BYTES + `\n${SUCCESS_LINE}`.length;

// What pi promises to a script that calls the tool.
const SCRIPT_BYTES = 1024 * 1024;

const NEWLINE = 0x0a;

/** The output of one command, as the model and as a script get it. */
class Output {
  readonly forModel: Capture;
  readonly forScript = new Capture({ keep: "auto", redact: true, maxInputBytes: SCRIPT_BYTES });
  lineBreaks = 0;

  constructor(focus: string) {
    // A result stays in its session, so its file must outlive pi, as pi's own does.
    const file = { spillDir: tmpdir(), salvage: true };
    this.forModel = new Capture({ keep: "auto", focus, redact: true, maxInputBytes: MODEL_BYTES, ...file });
  }

  write(data: Buffer): void {
    this.forModel.write(data);
    this.forScript.write(data);
    for (let at = data.indexOf(NEWLINE); at >= 0; at = data.indexOf(NEWLINE, at + 1)) this.lineBreaks++;
  }

  /** What the model gets of a command that exited with `exitCode`. */
  afterExit(exitCode: number): Cut {
    this.forModel.end({ exitCode });
    if (exitCode !== 0) return this.cutForModel((text) => text);
    const shown = this.cutForModel((text) =>
      text.endsWith(SUCCESS_LINE) ? text.slice(0, -SUCCESS_LINE.length) : text,
    );
    // The words for an empty output are pi's.
    return shown.truncated ? shown : { ...shown, text: this.forModel.head() || "(no output)" };
  }

  /** What the model gets of a command that was stopped, for this `reason`. */
  afterStop(reason: string): Cut {
    this.forModel.end({ incomplete: true });
    return this.cutForModel((text) => `${text}\n${reason}`);
  }

  private cutForModel(finish: (text: string) => string): Cut {
    const shown = cut(this.forModel, withinPiLimits(finish));
    return { ...shown, text: finish(shown.text) };
  }
}

/** Passes the end of the output to `show` whenever that has changed. Returns a function that stops it. */
function watch(output: Capture, show: (text: string) => void): () => void {
  let shown = "";
  const timer = setInterval(() => {
    const text = output.tail(4096);
    if (text !== shown) show(text);
    shown = text;
  }, 200);
  return () => clearInterval(timer);
}

/** Why the whole output is in no file, if it should be. */
const fileErrorOf = ({ warnings }: Cut) => warnings.find(({ code }) => code === "WARN_HANDOFF_SPILL")?.message;

/** What pi's display reads of a result that was cut. */
function detailsOf(shown: Cut, totalLines: number): agent.BashToolDetails | undefined {
  if (!shown.truncated) return undefined;
  const truncation: agent.TruncationResult = {
    content: shown.text,
    truncated: true,
    truncatedBy: shown.totalBytes > agent.DEFAULT_MAX_BYTES ? "bytes" : "lines",
    totalLines,
    totalBytes: shown.totalBytes,
    outputLines: lineCount(shown.text),
    outputBytes: shown.keptBytes,
    lastLinePartial: false,
    firstLineExceedsLimit: false,
    maxLines: agent.DEFAULT_MAX_LINES,
    maxBytes: agent.DEFAULT_MAX_BYTES,
  };
  return shown.path ? { truncation, fullOutputPath: shown.path } : { truncation, fullOutputError: fileErrorOf(shown) };
}

/** What a script gets, beside the exit code and the time. */
function fieldsForScript(all: Cut, shown: Cut) {
  const file: Record<string, string> = shown.path
    ? { full_output_path: shown.path }
    : { full_output_error: fileErrorOf(shown) ?? "" };
  return { output: all.text, truncated: all.truncated, ...(all.truncated && file) };
}

function registerBash(pi: agent.ExtensionAPI, requestOf: () => string): void {
  pi.registerTool({
    ...agent.createBashToolDefinition(process.cwd()),
    description:
      "Execute a bash command, with an optional timeout in seconds. A long output is cut, and saved to a file.",
    // It stays on if pi's own was on, and off if the user has turned that off.
    defaultActive: false,

    async execute(id, input, signal, onUpdate, ctx) {
      const output = new Output(`${requestOf()}\n${input.command}`.slice(-300_000));
      const { forModel, forScript } = output;
      const { shellCommandPrefix: commandPrefix } = pi.getSettings();
      const shellPath = agent.SettingsManager.inMemory(pi.getSettings()).getShellPath();
      // pi runs the command as it always does, but only we get the output.
      const exec: agent.BashOperations["exec"] = (command, cwd, options) =>
        agent
          .createLocalBashOperations({ shellPath })
          .exec(command, cwd, { ...options, onData: (data) => output.write(data) });
      const bash = agent.createBashToolDefinition(ctx.cwd, { commandPrefix, operations: { exec } });
      // pi's display shows the time that has passed only once it has had an update.
      onUpdate?.({ content: [], details: undefined });
      const stopWatching = watch(forModel, (text) =>
        onUpdate?.({ content: [{ type: "text", text }], details: undefined }),
      );
      try {
        const result = await bash.execute(id, input, signal, undefined, ctx);
        const status = result.structuredContent as { exit_code: number };
        const shown = output.afterExit(status.exit_code);
        forScript.end();
        return {
          ...result,
          content: [{ type: "text", text: shown.text }],
          details: detailsOf(shown, output.lineBreaks),
          structuredContent: { ...status, ...fieldsForScript(cut(forScript), shown) },
        };
      } catch (cause) {
        throw new Error(output.afterStop((cause as Error).message).text, { cause });
      } finally {
        stopWatching();
        forScript.discard();
      }
    },
  });
}

export default function bashExtension(pi: agent.ExtensionAPI): void {
  let request = "";
  pi.on("before_agent_start", (event) => {
    if (event.messageType === "user") request = event.prompt;
  });

  // Another extension that replaces bash, such as a sandbox, must win. This event follows every "session_start", so
  // by now that one has registered its own, in whatever order the two are loaded.
  pi.on("resources_discover", () => {
    const bash = pi.getAllTools().find(({ name }) => name === "bash");
    if (bash?.sourceInfo.source === "builtin") registerBash(pi, () => request);
  });
}
