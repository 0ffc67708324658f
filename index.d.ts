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
