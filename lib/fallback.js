"use strict";
// Loads the WebAssembly build of the addon, and replaces it with a fresh instance whenever one cannot be trusted.

const { Handle, instantiate } = require("./wasm-napi.js");
const { builtinModule } = require("./wasm-system.js");

/** An instance's memory never shrinks. One that has grown past this is let go once its call ends. */
const MAX_KEPT_BYTES = 128 * 2 ** 20;

/** @type {(message: string, code: string, cause: unknown) => Error} */
const coded = (message, code, cause) => Object.assign(new Error(message, { cause }), { code });

/** @type {(reason: unknown) => WebAssembly.Module} */
function compile(reason) {
  try {
    // @ts-ignore -- `npm run build:wasm` writes this file
    const text = require("../native/wasm.js");
    const bytes = globalThis.Buffer?.from(text, "base64") ?? Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
    return new WebAssembly.Module(bytes);
  } catch (failure) {
    const isMissing = /cannot find|dynamic require|not found/i.test(String(failure));
    const cure = isMissing
      ? `This copy of the package has no fallback, as one that is built from git or a checkout has none. Install the \
published package, or run "npm run build:wasm" in the checkout. To build the binary instead, run "npm run build".`
      : "Allow this runtime to load native addons, or to compile WebAssembly with SIMD.";
    const [first] = String(failure).split("\n");
    const message = `chain-handoff could load neither its binary (${reason}) nor its WebAssembly fallback (${first}). ${cure}`;
    throw coded(message, "ERR_HANDOFF_LOAD", reason);
  }
}

/**
 * @param {unknown} reason why the binary did not load
 * @returns {Record<string, unknown>} what the binary would have exported
 */
function loadFallback(reason) {
  // workerd's `debuglog` prints whether it is asked to or not.
  if (globalThis.navigator?.userAgent !== "Cloudflare-Workers") {
    builtinModule("node:util")?.debuglog?.("chain-handoff")("the binary did not load: %s", reason);
  }
  const compiled = compile(reason);
  let current = instantiate(compiled);
  /** @type {unknown} */
  let helpers;

  /** @type {(name: string, args: unknown[]) => unknown} */
  function call(name, args) {
    if (!current.isSound() || (current.isIdle() && current.bytes() > MAX_KEPT_BYTES)) {
      current = instantiate(compiled);
      current.exports.setup(helpers);
    }
    // A Capture stays with the instance that holds it.
    const instance = args[0] instanceof Handle ? args[0].instance : current;
    try {
      return instance.exports[name](...args);
    } catch (error) {
      const panic = instance.takePanic(error);
      throw panic === undefined ? error : coded(`chain-handoff has a bug: ${panic}`, "ERR_HANDOFF_INTERNAL", error);
    }
  }

  const exports = Object.entries(current.exports).map(([name, value]) => [
    name,
    typeof value === "function" ? (/** @type {unknown[]} */ ...args) => call(name, args) : value,
  ]);
  return {
    ...Object.fromEntries(exports),
    setup: (/** @type {unknown} */ given) => current.exports.setup((helpers = given)),
  };
}

module.exports = { loadFallback };
