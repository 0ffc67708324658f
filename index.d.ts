/**
 * Builds the next step's task: each input is cut to its share of the room, fenced under a nonce of its own, and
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
 * @throws {Error} `ERR_HANDOFF_SPILL` if a file cannot be written.
 * @throws {TypeError | RangeError} for a bad argument; docs/api.md lists the codes.
 */
export function compose(template: string, inputs?: Output | Record<string, Output>, options?: ComposeOptions): Composed;

/**
 * The errors that {@link compose} would throw for `template` with inputs of these `names`, then its warnings.
 * Use `[]` for a first step and `["previous"]` for a single output. Sizes are not checked.
 *
 * @throws {TypeError | RangeError} for a bad argument, as {@link compose} does.
 */
export function checkTemplate(template: string, names: readonly string[]): Problem[];

/**
 * An output taken from a stream, in bounded memory: both ends, exact counts and, with `spillDir`, a file of all of it.
 * How the stream is chunked makes no difference. {@link compose} follows the options given here unless told otherwise.
 */
export class Capture {
  /** Only a real Capture will do, not an object of the same shape. */
  // oxlint-disable-next-line no-unused-private-class-members -- a declaration has no code to use it
  private readonly handle: unknown;

  /** An open capture, for {@link Capture.write} and then {@link Capture.end}. */
  constructor(options?: CaptureOptions);

  /**
   * Reads `source` to its end. If the source fails, any partial file is removed and the promise rejects with its error.
   *
   * @example
   * const build = await Capture.from(child.stdout, { clean: true });
   */
  static from(
    source: AsyncIterable<string | Uint8Array> | readonly (string | Uint8Array)[],
    options?: CaptureOptions,
  ): Promise<Capture>;

  /**
   * Takes the next chunk, which the caller may reuse afterwards.
   *
   * @throws {Error} `ERR_HANDOFF_STATE` after {@link Capture.end}.
   * @throws {Error} `ERR_HANDOFF_SPILL` if the file cannot be written. The capture is then of no more use.
   */
  write(chunk: string | Uint8Array): void;

  /**
   * Ends the stream, so that the capture can be composed. Ending it again does nothing.
   *
   * @throws {Error} `ERR_HANDOFF_SPILL` as {@link Capture.write} does.
   */
  end(): void;
}

/** What a step produced. Bytes are decoded as `TextDecoder` decodes them. */
export type Output = string | Uint8Array | Capture;

/** The options of a {@link Capture}, which {@link compose} takes too. */
export interface CaptureOptions {
  /** The most UTF-8 bytes of one input that cross: 256 or more. Default: 32,768. */
  maxInputBytes?: number | undefined;
  /** Keep only what a person would have read in a terminal: no colours, and the last frame of a bar. Default: false. */
  clean?: boolean | undefined;
  /** An existing folder, yours to remove, where a truncated input is written whole and raw. Default: no files. */
  spillDir?: string | undefined;
}

/** The options of {@link compose}. */
export interface ComposeOptions extends CaptureOptions {
  /**
   * How the task travels. Default: `"windows"` on Windows, else `"posix"`.
   * - `"posix"`: as one argument, at most 131,070 bytes.
   * - `"windows"`: as one argument, at most 30,000 UTF-16 units once quoted.
   * - `"stdin"`: with no limit of its own.
   */
  target?: "posix" | "windows" | "stdin" | undefined;
  /** A further limit on the UTF-8 size of the whole task: template, frames and repeats. Default: none. */
  maxBytes?: number | undefined;
  /** What is kept of a long input: its end, or a quarter from its start and the rest from its end. Default: `"tail"`. */
  keep?: "tail" | "ends" | undefined;
  /** Put every input in a file, and only its name, size and path in the task. Needs `spillDir`. Default: false. */
  quarantine?: boolean | undefined;
}

/** What {@link compose} returns. */
export interface Composed {
  /** The next step's task. */
  task: string;
  /** What crossed of each input, in order. */
  inputs: InputReport[];
  /** Text in the template that looks like a misspelt placeholder. */
  warnings: Problem[];
}

/** What crossed of one input. */
export interface InputReport {
  /** Its name; `previous` for a single output. */
  name: string;
  /** The bytes received, before any cleaning. For a string, its UTF-8 size. */
  totalBytes: number;
  /** The UTF-8 size of its text in one copy of its fence. */
  keptBytes: number;
  /** Whether any of its text is missing from the task. Cleaning alone does not make it so. */
  truncated: boolean;
  /** The absolute path of the file that holds all of it, if the task names one. */
  path?: string;
}

/** An error or a warning about a template. */
export interface Problem {
  /** {@link compose} throws for the `ERR_` code, and returns the `WARN_` one among its warnings. */
  code: "ERR_HANDOFF_UNKNOWN_INPUT" | "WARN_HANDOFF_NEAR_MISS";
  /** What is wrong, in words. */
  message: string;
  /** The placeholder that was probably meant. */
  suggestion?: string;
}

// The drop-in API: an exact replacement for pi-daddy's `chain.ts`, known faults included.

/** The most UTF-8 bytes of one output that cross to the next step: 32,768. */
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
