"use strict";
// Loads the addon and exports the public API. The rules are in Rust; here is only what the engine does better.
// What every import needs is in this one file, since each further one adds to the time that the package takes to load.

/** @import { CaptureOptions, ChainStep, InputReport, Problem } from "chain-handoff" */

/** A sandbox may have no `process`. Bundlers for the web refuse code that names its members, or requires `node:fs`. */
const host = /** @type {NodeJS.Process | undefined} */ (globalThis.process);

/** @type {(node: NodeJS.Process) => boolean} whether this Linux process runs on glibc */
function hasGlibc(node) {
  if ("Deno" in globalThis) return true;
  try {
    const libraries = node.getBuiltinModule("node:fs").readFileSync("/proc/self/maps", "utf8");
    return libraries.includes("/libc.so.6") || libraries.includes("/libc-2.");
  } catch {
    // The report takes milliseconds, so it serves only where /proc is missing or forbidden.
    return "glibcVersionRuntime" in /** @type {{ header: object }} */ (node.report.getReport()).header;
  }
}

/** @returns {any} the exports of this platform's binary; src/node/ describes them */
function loadBinary() {
  if (!host || typeof __dirname === "undefined") throw new Error("this is a bundle or a sandbox, with no folder");
  // Deno would stop to ask for the permission.
  const permission = /** @type {any} */ (globalThis).Deno?.permissions.querySync({ name: "ffi" });
  if (permission && permission.state !== "granted") throw new Error("Deno was not given --allow-ffi");
  const libc = host.platform === "linux" ? (hasGlibc(host) ? "-gnu" : "-musl") : "";
  // `require` would do, but spends as long on finding the file as on loading it, and bundlers trip over it.
  const [binary, file] = [{ exports: {} }, `${__dirname}/native/${host.platform}-${host.arch}${libc}.node`];
  host.dlopen(binary, host.platform === "win32" ? host.getBuiltinModule("node:path").toNamespacedPath(file) : file);
  return binary.exports;
}

/** @returns {[addon: any, backend: "native" | "wasm"]} */
function load() {
  try {
    return [loadBinary(), "native"];
  } catch (reason) {
    return [require("./lib/fallback.js").loadFallback(reason), "wasm"];
  }
}

const [addon, backend] = load();

const { DEFAULT_NAME, HANDOFF_MAX_BYTES, MAX_ARG_STRLEN, PLACEHOLDER } = addon;
const BEYOND_LATIN1 = /[\u0100-\uffff]/;
const ANYTHING = /^/;
const ERROR_CLASSES = { Error, RangeError, TypeError };

/** @type {(code: string, message: string) => Error & { code: string }} */
const systemError = (code, message) => Object.assign(new Error(message), { code });

/** @type {(kind: keyof typeof ERROR_CLASSES, code: string, message: string, causeCode?: string, cause?: string) => never} */
function fail(kind, code, message, causeCode, cause = "") {
  const error = Object.assign(new ERROR_CLASSES[kind](message), { code });
  throw causeCode ? Object.assign(error, { cause: systemError(causeCode, cause) }) : error;
}

/**
 * The addon returns `null` only if it could not call back into JavaScript, because its thread is being stopped. The
 * engine acts on that at the next turn of a loop, so this gives it one before the caller can see a wrong result.
 * @type {(value: any) => any}
 */
function result(value) {
  if (value !== null) return value;
  for (const deadline = Date.now() + 1000; Date.now() < deadline;);
  return fail("Error", "ERR_HANDOFF_INTERNAL", "chain-handoff could not call back into JavaScript.");
}

// The helpers that src/node/host.rs calls. It passes `null` for a value that is absent.
addon.setup({
  isWindows: host?.platform === "win32",
  fail,

  /** @type {(text: string, start: number, end: number) => string} */
  slice: (text, start, end) => text.slice(start, end),

  /**
   * Unlike `+`, a join copies, so the result does not keep a huge output alive through a slice of it.
   * @type {(frame: string, at: number, text: string, start: number) => string}
   */
  insert: (frame, at, text, start) => [frame.slice(0, at), text.slice(start), frame.slice(at)].join(""),

  /**
   * The engine counts a string fastest if it stores it as one byte for each character, and on such a string the
   * search returns at once. The binary counts any other string faster itself, but the fallback does not.
   * @type {(text: string) => number | undefined} its UTF-8 size
   */
  quickSize(text) {
    if (backend === "wasm") return globalThis.Buffer?.byteLength(text);
    // The end comes first, to spare a search through a long log for the one ✓ in its last line.
    if (!BEYOND_LATIN1.test(text.slice(-256)) && !BEYOND_LATIN1.test(text)) return Buffer.byteLength(text);
    // The engine keeps the subject of its last match alive. Give it another.
    ANYTHING.test("");
    return undefined;
  },

  /** @type {(value: unknown) => number | undefined} */
  arrayLength: (value) => (Array.isArray(value) ? value.length : undefined),

  /**
   * A view whose buffer is gone reads as empty. Only the engine's own methods tell the two apart.
   * @type {(view: Uint8Array) => boolean}
   */
  isDetached(view) {
    try {
      Uint8Array.prototype.at.call(view, 0);
      return false;
    } catch {
      return true;
    }
  },

  /**
   * The fallback writes through `node:fs`, which asks for itself.
   * @type {(path: string) => boolean}
   */
  mayWrite: (path) => backend === "wasm" || (host?.permission?.has("fs.write", path) ?? true),

  maxStringLength: () => host?.getBuiltinModule?.("node:buffer").constants.MAX_STRING_LENGTH ?? 2 ** 29 - 24,

  /** @type {(list: InputReport[], name: string, totalBytes: number, keptBytes: number, truncated: boolean, path: string | null, incomplete: boolean, exitCode: number | null, signalCode: string | null, defused: number | null, redacted: number | null, format: InputReport["format"] | null) => void} */
  addReport(
    list,
    name,
    totalBytes,
    keptBytes,
    truncated,
    path,
    incomplete,
    exitCode,
    signalCode,
    defused,
    redacted,
    format,
  ) {
    /** @type {InputReport} */
    const report = { name, totalBytes, keptBytes, truncated };
    if (format) report.format = format;
    if (path) report.path = path;
    if (incomplete) report.incomplete = true;
    if (exitCode !== null) report.exitCode = exitCode;
    if (signalCode) report.signalCode = signalCode;
    if (defused !== null) report.defused = defused;
    if (redacted !== null) report.redacted = redacted;
    list.push(report);
  },

  /** @type {(list: Problem[], code: Problem["code"], message: string, suggestion: string | null, input: string | null, causeCode: string | null, cause: string) => void} */
  addProblem(list, code, message, suggestion, input, causeCode, cause) {
    /** @type {Problem} */
    const problem = { code, message };
    if (suggestion) problem.suggestion = suggestion;
    if (input) problem.input = input;
    if (causeCode) problem.cause = { code: causeCode, message: cause };
    list.push(problem);
  },
});

// Arguments. The addon gets an object as an array of its entries, so every getter has run before it starts. It gets
// any other value as it is, and refuses it if it has to.

/** The one property of a saved Capture. No input can have this name. */
const SAVED = "chain-handoff/capture";

/** @type {string[]} */
const CAPTURE_NAMES = addon.CAPTURE_OPTIONS.split(", ");
const COMPOSE_NAMES = [...CAPTURE_NAMES, ...addon.COMPOSE_OPTIONS.split(", ")];
const END_NAMES = addon.END_OPTIONS.split(", ");
const CUT_NAMES = [...CAPTURE_NAMES, ...addon.CUT_OPTIONS.split(", ")];

/**
 * @param {unknown} value
 * @returns {value is Record<PropertyKey, any>} false for an array, a Map or a promise
 */
const isRecord = (value) => typeof value === "object" && Object.prototype.toString.call(value) === "[object Object]";

/** @type {(value: unknown) => unknown} the caller's own array must not be taken for entries */
const refused = (value) => (Array.isArray(value) ? {} : value);

/** @type {(value: object) => Uint8Array | undefined} what an ended Capture of ours holds */
let packedOf;

/** @type {(value: any) => string | Uint8Array | undefined} that, or the JSON of any other Capture or copy of one */
function captureIn(value) {
  if (typeof value !== "object" || value === null) return undefined;
  const held = packedOf(value);
  if (held || !Object.hasOwn(value, SAVED)) return held;
  // A copy with further keys was spread into other inputs. Taking it for the Capture alone would drop those.
  if (isRecord(value) && Object.keys(value).length > 1) return undefined;
  try {
    return JSON.stringify(value[SAVED]) ?? "";
  } catch {
    return "";
  }
}

/** @type {(outputs: unknown) => unknown} for each named output: its key, whether it is a Capture, and its content */
function outputEntries(outputs) {
  if (!isRecord(outputs)) return refused(outputs);
  const copy = { ...outputs };
  const entries = [];
  for (const key of Reflect.ownKeys(copy)) {
    const saved = captureIn(copy[key]);
    entries.push(key, saved !== undefined, saved ?? copy[key]);
  }
  return entries.length > 0 || isEmptyOnPurpose(outputs) ? entries : outputs;
}

/** @type {(object: object) => boolean} false if it has getters, methods or inherited keys in place of its own */
function isEmptyOnPurpose(object) {
  const prototype = Object.getPrototypeOf(object);
  const isPlain = prototype === null || (Object.getPrototypeOf(prototype) === null && !Object.keys(prototype).length);
  return (isPlain || prototype === Object.prototype) && Object.getOwnPropertyNames(object).length === 0;
}

/** @type {(options: Record<string, any>, known: string[]) => Record<PropertyKey, any>} */
function withInherited(options, known) {
  const copy = { ...options };
  for (const name of known) {
    // `in` is true for what the copy gets from Object.prototype, so a polluted prototype sets no option.
    if (!(name in copy) && name in options) copy[name] = options[name];
  }
  return copy;
}

/** @type {(options: unknown, known: string[]) => unknown} each key and value in turn */
function optionEntries(options, known) {
  if (!isRecord(options)) return refused(options);
  const copy = withInherited(options, known);
  const entries = [];
  for (const key of Reflect.ownKeys(copy)) {
    entries.push(key, key === "earlier" ? outputEntries(copy[key]) : copy[key]);
  }
  return entries;
}

class Capture {
  /** What the addon knows it by: a handle while it is open, and afterwards a plain number. */
  #state;
  #totalBytes = 0;
  /** @type {{ limit: number, packed: Uint8Array, head: Uint8Array, tail: Uint8Array, path: string | null } | undefined} */
  #ended;
  /** @type {import("chain-handoff").EndOptions} */
  #ending = {};
  /** @type {unknown} */
  #error;

  /** @type {PropertyDescriptor} an own, enumerable getter is all that `structuredClone` and `JSON.stringify` see */
  static #savedProperty = {
    enumerable: true,
    /** @this {Capture} */
    get() {
      return JSON.parse(result(addon.captureSave(this.#state, this.#ended?.packed)));
    },
  };

  static {
    packedOf = (value) => (#ended in value ? value.#ended?.packed : undefined);
  }

  /** @param {CaptureOptions} [options] */
  constructor(options) {
    this.#state = result(addon.captureOpen(optionEntries(options, CAPTURE_NAMES)));
    Object.defineProperty(this, SAVED, Capture.#savedProperty);
  }

  /** @type {(...args: Parameters<typeof import("chain-handoff").Capture.from>) => Promise<Capture>} */
  static async from(source, options) {
    const { checkSignal, read, streamsOf } = require("./lib/streams.js");
    const { beingRead, isChild, watch } = require("./lib/child.js");
    if (beingRead.has(source))
      fail("Error", "ERR_HANDOFF_STATE", "Another Capture is reading this child. Use that one.");
    const child = isChild(source) ? watch(source) : undefined;
    const given = child ? [] : streamsOf(source, fail);
    const signal = checkSignal(isRecord(options) ? options.signal : undefined, fail);
    const own = isRecord(options) ? withInherited(options, CAPTURE_NAMES) : options;
    delete own?.signal;
    const capture = new Capture(own);
    const streams = child?.open() ?? given;
    if (child) beingRead.add(source);
    const stop = await read(streams, child?.ended, signal, (index, isDone, chunk) => {
      if (streams.length > 1) capture.#totalBytes = result(addon.captureMerge(capture.#state, index, isDone, chunk));
      else if (!isDone) capture.write(chunk);
    });
    beingRead.delete(source);
    if (stop && (stop.isMisuse || !own?.salvage)) {
      capture.discard();
      throw stop.error;
    }
    capture.#error = stop ? stop.error : child?.failure();
    if (child?.hasStarted === false) result(addon.captureNotStarted(capture.#state, Object(stop?.error).code));
    const ending = child?.ending();
    capture.end({ ...ending, incomplete: stop !== undefined || ending?.incomplete });
    return capture;
  }

  /** @param {any} chunk */
  write(chunk) {
    this.#totalBytes = result(addon.captureWrite(this.#state, chunk));
  }

  /** @param {import("chain-handoff").EndOptions} [options] */
  end(options) {
    // An event, such as "close", passes its own arguments to a listener. Only an object holds options.
    const given = isRecord(options) ? withInherited(options, END_NAMES) : undefined;
    const remains = result(addon.captureEnd(this.#state, optionEntries(given, [])));
    if (!remains) return;
    const [state, totalBytes, limit, packed, head, tail, path] = remains;
    [this.#state, this.#totalBytes, this.#ended] = [state, totalBytes, { limit, packed, head, tail, path }];
    this.#ending = { ...given };
  }

  discard() {
    this.#state = result(addon.captureDiscard(this.#state));
  }

  [Symbol.dispose ?? Symbol.for("Symbol.dispose")]() {
    this.discard();
  }

  /** @type {(maxBytes?: number) => string} */
  head(maxBytes) {
    return result(addon.capturePeek(this.#state, true, this.#ended?.head, this.#ended?.limit, maxBytes));
  }

  /** @type {(maxBytes?: number) => string} */
  tail(maxBytes) {
    return result(addon.capturePeek(this.#state, false, this.#ended?.tail, this.#ended?.limit, maxBytes));
  }

  get totalBytes() {
    return this.#totalBytes;
  }

  get path() {
    return this.#ended?.path ?? undefined;
  }

  get exitCode() {
    return this.#ending.exitCode ?? undefined;
  }

  get signalCode() {
    return this.#ending.signalCode ?? undefined;
  }

  get error() {
    return this.#error;
  }

  get [Symbol.toStringTag]() {
    return "Capture";
  }
}

/** @type {typeof import("chain-handoff").compose} */
function compose(template, inputs, options) {
  const saved = captureIn(inputs);
  const given = saved === undefined ? outputEntries(inputs) : [DEFAULT_NAME, true, saved];
  /** @type {import("chain-handoff").Composed} */
  const composed = { task: "", inputs: [], warnings: [] };
  const entries = optionEntries(options, COMPOSE_NAMES);
  composed.task = result(addon.compose(template, given, entries, composed.inputs, composed.warnings));
  return composed;
}

/** @type {typeof import("chain-handoff").cut} */
function cut(output, options) {
  const saved = captureIn(output);
  /** @type {Omit<import("chain-handoff").Composed, "task">} */
  const { inputs, warnings } = { inputs: [], warnings: [] };
  const entries = optionEntries(options, CUT_NAMES);
  const text = result(addon.cut(saved ?? output, saved !== undefined, entries, inputs, warnings));
  // The one output has no name of the caller's.
  const { name: _name, ...report } = inputs[0];
  for (const warning of warnings) delete warning.input;
  return { text, ...report, warnings };
}

/** @type {typeof import("chain-handoff").checkTemplate} */
function checkTemplate(template, names, earlier) {
  /** @type {Problem[]} */
  const problems = [];
  result(addon.checkTemplate(template, names, earlier === undefined ? [] : earlier, problems));
  return problems;
}

/** @type {typeof import("chain-handoff").escapeTemplate} */
function escapeTemplate(text) {
  return result(addon.escapeTemplate(text));
}

/** @type {typeof import("chain-handoff").fenceHandoff} */
function fenceHandoff(output) {
  return result(addon.fenceHandoff(output));
}

/** @type {typeof import("chain-handoff").composeStepTask} */
function composeStepTask(template, previous) {
  return result(addon.stepTaskParts(false, template, previous)).join("");
}

/** @type {(step: ChainStep, previous: string | undefined) => ChainStep} */
function chainStepSpec(step, previous) {
  result(addon.checkStep(step));
  return { ...step, task: result(addon.stepTaskParts(true, step.task, previous)).join("") };
}

module.exports = {
  backend,
  compose,
  cut,
  checkTemplate,
  escapeTemplate,
  Capture,
  fenceHandoff,
  composeStepTask,
  chainStepSpec,
  HANDOFF_MAX_BYTES,
  MAX_ARG_STRLEN,
  PLACEHOLDER,
};
