/**
 * Builds the next step's task: each input is cut to its part of the room, fenced under a nonce of its own, and
 * placed in `template`. The task fits `options.target`, is well-formed Unicode and has no NUL.
 *
 * `{previous}` places every input in order, and `{outputs.NAME}` places one. An input placed nowhere is appended.
 * A backslash before a placeholder makes it text. A single output is named `previous`; `undefined` marks a first step.
 *
 * @example
 * const { task } = compose("Commit if approved.\n{outputs.review}\n{outputs.debug}", { review, debug });
 *
 * @throws {Error} `ERR_HANDOFF_UNKNOWN_INPUT` if a placeholder has no input behind it.
 * @throws {RangeError} `ERR_HANDOFF_TOO_LARGE` if the task cannot fit even with each input cut to 256 bytes.
 * @throws {Error} `ERR_HANDOFF_STATE` if a {@link Capture} is still open, or did not keep what `options` ask for.
 * @throws {Error} `ERR_HANDOFF_CHECKPOINT` if a {@link SavedCapture} is damaged, or is from a later release.
 * @throws {Error} `ERR_HANDOFF_SPILL` if a file cannot be written, or is gone.
 * @throws {TypeError | RangeError} for a bad argument; docs/api.md lists the codes.
 */
export function compose(template: string, inputs?: Output | Record<string, Output>, options?: ComposeOptions): Composed;

/**
 * What {@link compose} would keep of one output, with no fence: for the result of a tool. An output that fits is not
 * cut, though it may be cleaned and redacted. Otherwise all of the text, notices and path included, is within `maxInputBytes`.
 *
 * It has no nonce, so the same output gives the same text. An output can forge its notices: to pass on what another
 * agent wrote, use {@link compose}.
 *
 * @example
 * const { text } = cut(log, { keep: "auto", maxInputBytes: 8192 });
 *
 * @throws {RangeError} `ERR_HANDOFF_TOO_LARGE` if not even the notices and the path fit.
 * @throws {Error | TypeError | RangeError} as {@link compose} does, for a Capture, a file or a bad argument.
 */
export function cut(output: Output, options?: CutOptions): Cut;

/**
 * The errors that {@link compose} would throw for `template` with inputs of these `names`, then its warnings.
 * Use `[]` for a first step and `["previous"]` for a single output. `earlier` has the names in the option of that name.
 * Sizes are not checked.
 *
 * @throws {TypeError | RangeError} for a bad argument, as {@link compose} does.
 */
export function checkTemplate(template: string, names: readonly string[], earlier?: readonly string[]): Problem[];

/**
 * A template that composes to `text`, for a name or a reason that goes into a template of yours.
 * Put a space or a line break between it and a placeholder, since a last `\` or `$` would make that text too.
 *
 * @example
 * compose(`# ${escapeTemplate(agent.name)}\n{previous}`, output);
 */
export function escapeTemplate(text: string): string;

/**
 * An output taken from a stream, in bounded memory: what `keep` needs, exact counts and, with `spillDir`, a file of
 * all of it. How the stream is chunked makes no difference. {@link compose} follows the options given here unless
 * told otherwise. Once it has ended, a copy made by `structuredClone` or through JSON is a {@link SavedCapture}.
 */
export class Capture {
  /** Only a real Capture will do, not an object of the same shape. */
  // oxlint-disable-next-line no-unused-private-class-members -- a declaration has no code to use it
  private readonly handle: unknown;

  /** An open capture, for {@link Capture.write} and then {@link Capture.end}. */
  constructor(options?: CaptureOptions);

  /**
   * Reads a child process until it ends, or a stream, an array of chunks or several streams, whose lines it
   * interleaves. If a child cannot start, a stream fails or the signal fires, it releases them all. Without `salvage` it
   * then removes any partial file, and rejects with that error or the signal's reason. A bad exit is no such failure.
   *
   * @example
   * const signal = AbortSignal.timeout(60_000);
   * const build = await Capture.from(spawn("make", { signal }), { clean: true, salvage: true, signal });
   */
  static from(
    source: Child | ChunkStream | readonly ChunkStream[] | readonly (string | Uint8Array)[],
    options?: CaptureFromOptions,
  ): Promise<Capture>;

  /** The bytes received so far. */
  readonly totalBytes: number;

  /** The code with which its process exited, if it has ended and that is known. */
  readonly exitCode: number | undefined;

  /** The signal that killed its process, likewise. */
  readonly signalCode: string | undefined;

  /** What stopped {@link Capture.from} early, if `salvage` let it resolve, or what execa found wrong with a run. */
  readonly error: unknown;

  /** Its file, if it has ended and was long enough to have been streamed to one. */
  readonly path: string | undefined;

  /**
   * Takes the next chunk, which the caller may reuse afterwards.
   *
   * @throws {Error} `ERR_HANDOFF_STATE` after {@link Capture.end} or {@link Capture.discard}.
   * @throws {Error} `ERR_HANDOFF_SPILL` if the file cannot be written, without `salvage`. The capture is then of no more use.
   */
  write(chunk: string | Uint8Array): void;

  /**
   * Ends the stream, so that the capture can be composed. Ending it again does nothing.
   *
   * @throws {Error} `ERR_HANDOFF_SPILL` as {@link Capture.write} does.
   * @throws {Error} `ERR_HANDOFF_STATE` for any of the options on a capture that has ended already.
   */
  end(options?: EndOptions): void;

  /** The start of the text so far: at most `maxBytes` and `maxInputBytes` of it. It is not fenced. */
  head(maxBytes?: number): string;

  /** The end of the text so far, with the line that is still being drawn. See {@link Capture.head}. */
  tail(maxBytes?: number): string;

  /** Closes an open capture, and removes its partial file. An ended one stays as it is, with its file. */
  discard(): void;

  /** {@link Capture.discard}, for `using`. */
  [Symbol.dispose](): void;
}

declare global {
  interface SymbolConstructor {
    /** Declared here too, so that these types need no particular `lib`. */
    readonly dispose: unique symbol;
  }
}

/**
 * What is running: the native binary, or the same code as WebAssembly if the binary could not load.
 * `NODE_DEBUG=chain-handoff` prints why it could not.
 */
export const backend: "native" | "wasm";

/** A `ChildProcess` or an execa subprocess, spelt out so that these types need neither. */
export interface Child {
  readonly pid?: number | undefined;
  readonly stdout: ChunkStream | null;
  readonly stderr: ChunkStream | null;
  kill(): unknown;
}

/** How the producer of a {@link Capture} ended. A line in the fence says each of these. */
export interface EndOptions {
  /** Its exit code. After 0, errors that it logged are not taken for the reason of a failure. */
  exitCode?: number | null | undefined;
  /** The signal that killed it, such as `"SIGKILL"`, in place of an exit code. It makes the output incomplete. */
  signalCode?: string | null | undefined;
  /** Whether the output stopped early. Default: false. */
  incomplete?: boolean | undefined;
}

/** A Node stream, a web stream or any other async iterable of chunks. */
export type ChunkStream = AsyncIterable<string | Uint8Array>;

/** A {@link Capture} as plain data, which every later release reads. */
export interface SavedCapture {
  readonly "chain-handoff/capture": { readonly version: number };
}

/** What a step produced. Bytes are UTF-8, or UTF-16 if they start with its byte order mark. */
export type Output = string | Uint8Array | Capture | SavedCapture;

/** The options of a {@link Capture}, which {@link cut} and {@link compose} take too. */
export interface CaptureOptions {
  /** The most UTF-8 bytes that are kept of one input: 256 or more. Default: 32,768. */
  maxInputBytes?: number | undefined;
  /**
   * What is kept of a long input. Default: `"auto"` with a `focus`, and otherwise `"tail"`.
   * - `"auto"`: whatever suits its {@link Format}. It removes colours and redrawn progress, and turns
   *   `compact` on for a log.
   * - `"tail"`, `"head"`: its end, or its start.
   * - `"ends"`: a quarter from its start, and the rest from its end.
   * - `"relevant"`: the same as `"auto"`, but with no cleaning and no `compact` unless you ask for them.
   * - `"json"`: the parts of one JSON value that matter most, as JSON, with a tagged string for each gap.
   */
  keep?: "auto" | "tail" | "head" | "ends" | "relevant" | "json" | undefined;
  /**
   * What the reader is working on, in free text of up to 1 MiB: the next step's task, say. What it names is kept where
   * that is defined, and so are the passages that have its rarer words. It is never written anywhere. With no `keep`,
   * it means `"auto"`. It cannot go with `"tail"`, `"head"` or `"ends"`.
   */
  focus?: string | undefined;
  /** Up to 256 literal terms whose lines rank above all others. Case counts. Needs a `keep` that chooses. */
  match?: readonly string[] | undefined;
  /** The opposite of `match`, with the same limits: lines with these terms, and the blocks under them, come last. */
  ignore?: readonly string[] | undefined;
  /**
   * When lines are chosen, take off their timestamps and other prefixes, name each source once, and shorten the lines
   * for gaps. Needs `keep: "auto"` or `"relevant"`. Default: true with `"auto"`, and otherwise false.
   */
  compact?: boolean | undefined;
  /**
   * Keep only what a person would have read in a terminal: no colours, and the last frame of a bar. Default: false,
   * but `keep: "auto"` then still removes colours and redrawn progress, and leaves all other bytes.
   */
  clean?: boolean | undefined;
  /** The width of the terminal that the output was written to, from 2 to 8,192. Needs `clean`. Default: unknown. */
  columns?: number | undefined;
  /**
   * Put a space in each control token of a chat template (`< |im_end|>`), and remove tag characters and bidirectional
   * controls. An array adds your own tokens. It is escaping, not a detector. Default: false.
   */
  defuse?: boolean | readonly string[] | undefined;
  /**
   * Replace secrets that have a telling shape with `[redacted]`, before anything is cut or written to a file. An array
   * adds your own values: up to 1,024, of 6 to 8,192 bytes each. It lowers a risk, and is no guarantee. Default: false.
   */
  redact?: boolean | readonly string[] | undefined;
  /**
   * An existing folder, yours to remove, where a truncated input is written whole: raw, or with `redact` as its finished
   * text. Default: no files.
   */
  spillDir?: string | undefined;
  /** Keep what arrived if the source fails or the signal fires, and go on without a file that fails. Default: false. */
  salvage?: boolean | undefined;
}

/** The options of {@link Capture.from}. */
export interface CaptureFromOptions extends CaptureOptions {
  /** An `AbortSignal` that stops the reading at once. It does not stop the child. */
  signal?: Signal | undefined;
}

/** What is used of an `AbortSignal`, spelt out so that these types need neither the DOM's nor Node's. */
interface Signal {
  readonly aborted: boolean;
  readonly reason: unknown;
  addEventListener(type: "abort", listener: () => void): void;
  removeEventListener(type: "abort", listener: () => void): void;
}

/** The options of {@link cut}, which {@link compose} takes too. */
export interface CutOptions extends CaptureOptions {
  /** A limit on the whole text or task, as `countTokens` counts it. Default: none. */
  maxTokens?: number | undefined;
  /** Your own synchronous count of the tokens in that. It runs at most 16 times. Needs `maxTokens`. */
  countTokens?: ((text: string) => number) | undefined;
}

/** What {@link cut} returns. */
export interface Cut extends Omit<InputReport, "name"> {
  /** The output, or what was kept of it. With `keep: "json"`, all of it parses if the output did. */
  text: string;
  /** Signs that the output was misread, and a file that failed. */
  warnings: Problem[];
}

/** The options of {@link compose}. */
export interface ComposeOptions extends CutOptions {
  /**
   * How the task travels. Default: `"windows"` on Windows, else `"posix"`.
   * - `"posix"`: as one argument, at most 131,070 bytes.
   * - `"windows"`: as one argument, at most 30,000 UTF-16 units once quoted.
   * - `"stdin"`: with no limit of its own.
   */
  target?: "posix" | "windows" | "stdin" | undefined;
  /** A further limit on the UTF-8 size of the whole task: template, frames and repeats. Default: none. */
  maxBytes?: number | undefined;
  /** Put every input in a file, and only its name, size and path in the task. Needs `spillDir`. Default: false. */
  quarantine?: boolean | undefined;
  /** Outputs that appear only where `{outputs.NAME}` places them. No name may be that of an input too. */
  earlier?: Record<string, Output> | undefined;
}

/** What {@link compose} returns. */
export interface Composed {
  /** The next step's task. */
  task: string;
  /** What was kept of each input, in order, and then of each earlier output that was placed. */
  inputs: InputReport[];
  /** Misspelt placeholders, inputs that may have been misread, and files that failed. */
  warnings: Problem[];
}

/** What `keep: "auto"` can take an output to be. What it does not know is `"text"`, which it never alters. */
export type Format =
  | "text"
  | "log"
  | "markdown"
  | "diff"
  | "code"
  | "matches"
  | "paths"
  | "table"
  | "json"
  | "json-lines"
  | "binary";

/** What was kept of one input. */
export interface InputReport {
  /** Its name; `previous` for a single output. */
  name: string;
  /** The bytes received, before any cleaning. For a string, its UTF-8 size. */
  totalBytes: number;
  /** The UTF-8 size of its text in one copy of its fence. */
  keptBytes: number;
  /** Whether any of its text is missing from the task. Cleaning alone does not make it so. */
  truncated: boolean;
  /** With `keep: "auto"` or `"relevant"`, what it was taken to be, if it had to be cut. */
  format?: Format;
  /** The absolute path of the file that holds all of it, if the task names one. */
  path?: string;
  /** Present if its step stopped early. */
  incomplete?: true;
  /** The code with which its process exited, if that is known. */
  exitCode?: number;
  /** The signal that killed its process. */
  signalCode?: string;
  /** With `defuse`: the tokens broken and the characters removed, in all of its text. */
  defused?: number;
  /** With `redact`: the secrets replaced, in all of its text. */
  redacted?: number;
}

/** A warning, or an error in a template. */
export interface Problem {
  /** {@link compose} throws for the `ERR_` code, and returns the `WARN_` ones among its warnings. */
  code:
    | "ERR_HANDOFF_UNKNOWN_INPUT"
    | "WARN_HANDOFF_NEAR_MISS"
    | "WARN_HANDOFF_SPILL"
    | "WARN_HANDOFF_ENCODING"
    | "WARN_HANDOFF_REDRAW"
    | "WARN_HANDOFF_FOCUS"
    | "WARN_HANDOFF_NOT_JSON";
  /** What is wrong, in words. */
  message: string;
  /** The placeholder that was probably meant. */
  suggestion?: string;
  /** The name of the input that it is about. */
  input?: string;
  /** The system's error, for a file that failed. Its `code` is such as `ENOSPC`. */
  cause?: { code: string; message: string };
}

// The drop-in API: an exact replacement for pi-daddy's `chain.ts`, known faults included.

/** The most UTF-8 bytes of one output that reach the next step: 32,768. */
export const HANDOFF_MAX_BYTES: 32768;

/** Linux's limit on one argument, with its terminator. The drop-in functions do not enforce it. */
export const MAX_ARG_STRLEN: 131072;

/** Where a template asks for the previous step's output. */
export const PLACEHOLDER: "{previous}";

/**
 * Labels `output` as data and puts its last {@link HANDOFF_MAX_BYTES} between two markers that carry a new nonce.
 * A cut falls between code points, and a notice inside the fence reports it.
 *
 * @throws {TypeError} `ERR_INVALID_ARG_TYPE` if `output` is not a string.
 */
export function fenceHandoff(output: string): string;

/**
 * Puts the fenced `previous` at each {@link PLACEHOLDER} in `template`, or after it if there is none.
 * `undefined` marks a first step, and returns the template as it is. An empty output is still fenced.
 *
 * @throws {TypeError} `ERR_INVALID_ARG_TYPE` for any other non-string, `null` included.
 * @throws {RangeError} `ERR_HANDOFF_TOO_LARGE` if the engine cannot hold the result.
 */
export function composeStepTask(template: string, previous: string | undefined): string;

/**
 * A shallow copy of `step`, as a spread makes it, whose `task` has been through {@link composeStepTask}.
 *
 * @throws {TypeError} `ERR_INVALID_ARG_TYPE` if `step` is not an object, or as {@link composeStepTask} does.
 */
export function chainStepSpec<Step extends ChainStep>(step: Step, previous: string | undefined): WithNewTask<Step>;

/** One step of a chain. Only `task` is read; the rest is the orchestrator's, and passes through. */
export interface ChainStep {
  /** The template. */
  task: string;
  /** The agent definition to run. */
  agent?: string;
  /** The tools that the step may use. */
  tools?: string[];
  /** The model to run it on. */
  model?: string;
  /** The thinking level to ask for. */
  thinking?: string;
  /** What the step receives of its parent's session. */
  context?: unknown;
  /** Identifiers that tie the step to an outside record. */
  correlation?: CorrelationMetadata;
  /** The workspace that the step runs in. */
  workspace?: { workspace_id: string; access: WorkspaceAccess };
}

/** What a step may do in its workspace. */
export type WorkspaceAccess = "read" | "write";

/** Identifiers that tie a step to an outside controller's records. This library never reads them. */
export interface CorrelationMetadata {
  schema_version?: string;
  run_id?: string;
  task_id?: string;
  workspace_id?: string;
  context_id?: string;
  phase?: string;
  assurance?: string;
  assurance_effective?: string;
  policy_label?: string;
  assurance_source?: string;
  activated_at?: string;
  plan_digest?: string;
  definition_digest?: string;
  task_digest?: string;
  base_sha?: string;
  head_sha?: string;
  tree_sha?: string;
  check_receipt_id?: string;
  event_seq?: number;
  last_change_seq?: number;
  last_authority_seq?: number;
  assurance_scope?: JsonValue;
}

type JsonValue = string | number | boolean | null | JsonValue[] | { [key: string]: JsonValue };

/** `Step` with its `task` widened to any string, and with the optional fields of {@link ChainStep} that it lacks. */
type WithNewTask<Step> = { -readonly [Key in keyof Step]: Key extends "task" ? string : Step[Key] } & ChainStep;

// oxlint-disable-next-line unicorn/require-module-specifiers -- keeps the helper types above private
export {};
