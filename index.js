"use strict";
// Loads the addon and exports the public API. The rules are in Rust; here is only what the engine does better.
// It is one file because each further one would add to the time that the package takes to load.

/** @import { CaptureOptions, ChainStep } from "chain-handoff" */

const SHIPPED = "linux-x64-gnu, linux-arm64-gnu, linux-x64-musl, darwin-arm64, darwin-x64, win32-x64";

/** @returns {boolean} whether this Linux process runs on glibc */
function hasGlibc() {
  try {
    const libraries = require("node:fs").readFileSync("/proc/self/maps", "utf8");
    return libraries.includes("/libc.so.6") || libraries.includes("/libc-2.");
  } catch {
    // The report takes milliseconds, so it serves only where /proc is missing or forbidden.
    return "glibcVersionRuntime" in /** @type {{ header: object }} */ (process.report.getReport()).header;
  }
}

/** @returns {any} the exports of this platform's binary; src/node/ describes them */
function load() {
  const libc = process.platform === "linux" ? (hasGlibc() ? "-gnu" : "-musl") : "";
  const platform = `${process.platform}-${process.arch}${libc}`;
  try {
    // `require` would do, but spends as long on finding the file as on loading it.
    const [addon, file] = [{ exports: {} }, `${__dirname}/native/${platform}.node`];
    process.dlopen(addon, process.platform === "win32" ? require("node:path").toNamespacedPath(file) : file);
    return addon.exports;
  } catch (cause) {
    const message = `chain-handoff could not load its binary for ${platform}: ${cause}
The package ships binaries for ${SHIPPED}.
To build one, install Rust 1.91 or later and run "npm run build" in a checkout of chain-handoff, \
then copy native/${platform}.node into ${__dirname}/native. Installing the package from git builds it too.`;
    throw Object.assign(new Error(message, { cause }), { code: "ERR_HANDOFF_LOAD" });
  }
}

const native = load();

const { HANDOFF_MAX_BYTES, MAX_ARG_STRLEN, PLACEHOLDER } = native;
const BEYOND_LATIN1 = /[\u0100-\uffff]/;
const ANYTHING = /^/;
let maxStringLength = 0;

/** @type {(text: string, start: number, end: number) => string} */
const slice = (text, start, end) => text.slice(start, end);

/**
 * Unlike `+`, this copies, so the result does not keep a huge output alive through a slice of it.
 * @type {(...pieces: string[]) => string}
 */
const join = (...pieces) => pieces.join("");

/**
 * Tells the addon the fastest way to size `text`. The search returns at once on a string that is stored as
 * one byte for each character, and Node counts such a string in place once it is large enough to live off the heap.
 * @param {string} text
 * @returns {number | "latin1" | undefined} its UTF-8 size, or else whether it is Latin-1
 */
function inspect(text) {
  // The end comes first, to spare a search through a long log for the one ✓ in its last line.
  const isLatin1 = !BEYOND_LATIN1.test(text.slice(-256)) && !BEYOND_LATIN1.test(text);
  if (isLatin1) return text.length > 1e6 ? Buffer.byteLength(text) : "latin1";
  // The engine keeps the subject of its last match alive. Give it another.
  ANYTHING.test("");
  return undefined;
}

/** @type {(inStep: boolean, template: string, previous: string | undefined) => string} */
function stepTask(inStep, template, previous) {
  maxStringLength ||= require("node:buffer").constants.MAX_STRING_LENGTH;
  return native.composeStepTask(slice, inspect, join, maxStringLength, inStep, template, previous);
}

/** @type {typeof import("chain-handoff").fenceHandoff} */
function fenceHandoff(output) {
  return native.fenceHandoff(slice, inspect, join, output);
}

/** @type {typeof import("chain-handoff").composeStepTask} */
function composeStepTask(template, previous) {
  return stepTask(false, template, previous);
}

/** @type {(step: ChainStep, previous: string | undefined) => ChainStep} */
function chainStepSpec(step, previous) {
  native.checkStep(step);
  return { ...step, task: stepTask(true, step.task, previous) };
}

/**
 * A view whose buffer is gone reads as empty. Only the engine's own methods tell the two apart.
 * @type {(view: Uint8Array) => boolean}
 */
function isDetached(view) {
  try {
    Uint8Array.prototype.at.call(view, 0);
    return false;
  } catch {
    return true;
  }
}

/** @type {(value: unknown) => unknown} the native handle of a Capture, or any other value as it is */
let unwrap;

/**
 * Runs every getter of `value` now, before the addon looks at any buffer.
 * @param {any} value
 * @returns {unknown[] | undefined} the own keys and values of a plain object in turn; nothing for a Map or a promise
 */
function entriesOf(value) {
  if (typeof value !== "object" || Object.prototype.toString.call(value) !== "[object Object]") return undefined;
  const copy = { ...value };
  const entries = [];
  for (const key of Reflect.ownKeys(copy)) entries.push(key, unwrap(copy[key]));
  return entries;
}

class Capture {
  #handle;

  static {
    unwrap = (value) => (typeof value === "object" && value !== null && #handle in value ? value.#handle : value);
  }

  /** @param {CaptureOptions} [options] */
  constructor(options) {
    this.#handle = native.captureOpen(options, entriesOf(options));
  }

  /** @type {(source: AsyncIterable<string | Uint8Array> | readonly (string | Uint8Array)[], options?: CaptureOptions) => Promise<Capture>} */
  static async from(source, options) {
    if (
      typeof source !== "object" ||
      source === null ||
      !(Symbol.asyncIterator in source || Symbol.iterator in source)
    ) {
      const message = `The "source" argument must be an async iterable; received ${source === null ? "null" : typeof source}.`;
      throw Object.assign(new TypeError(message), { code: "ERR_INVALID_ARG_TYPE" });
    }
    const capture = new Capture(options);
    try {
      for await (const chunk of source) capture.write(chunk);
    } catch (error) {
      native.captureDiscard(capture.#handle);
      throw error;
    }
    capture.end();
    return capture;
  }

  /** @param {string | Uint8Array} chunk */
  write(chunk) {
    native.captureWrite(slice, inspect, isDetached, this.#handle, chunk);
  }

  end() {
    native.captureEnd(this.#handle);
  }

  // With this, a Capture from another copy of the package is refused, not read as an object with no inputs.
  get [Symbol.toStringTag]() {
    return "Capture";
  }
}

/** @type {typeof import("chain-handoff").compose} */
function compose(template, inputs, options) {
  const [inputEntries, optionEntries] = [entriesOf(inputs), entriesOf(options)];
  return native.compose(slice, inspect, isDetached, template, unwrap(inputs), inputEntries, options, optionEntries);
}

/** @type {typeof import("chain-handoff").checkTemplate} */
function checkTemplate(template, names) {
  return native.checkTemplate(slice, inspect, template, names);
}

module.exports = {
  compose,
  checkTemplate,
  Capture,
  fenceHandoff,
  composeStepTask,
  chainStepSpec,
  HANDOFF_MAX_BYTES,
  MAX_ARG_STRLEN,
  PLACEHOLDER,
};
