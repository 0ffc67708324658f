"use strict";
// Loads the addon and exports the public API. The rules are in Rust; here is only what the engine does better.
// It is one file because each further one would add to the time that the package takes to load.

/** @import { ChainStep } from "chain-handoff" */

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
    const addon = { exports: {} };
    process.dlopen(addon, `${__dirname}/native/${platform}.node`);
    return addon.exports;
  } catch (cause) {
    const message = `chain-handoff could not load its binary for ${platform}: ${cause}
The package ships binaries for ${SHIPPED}.
To build one, install Rust 1.90 or later and run "npm run build" in a checkout of chain-handoff, \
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
  if (!BEYOND_LATIN1.test(text)) return text.length > 1e6 ? Buffer.byteLength(text) : "latin1";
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

module.exports = { HANDOFF_MAX_BYTES, MAX_ARG_STRLEN, PLACEHOLDER, fenceHandoff, composeStepTask, chainStepSpec };
