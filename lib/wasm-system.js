"use strict";
// The imports of src/node/wasm.rs: bytes, randomness and files.

/** @typedef {InstanceType<typeof import("./wasm-memory.js").Memory>} Memory */

const TypedArray = Object.getPrototypeOf(Uint8Array.prototype);

/**
 * The engine's own getter, which works on an array of any realm and which a subclass cannot change.
 * @type {(key: PropertyKey) => (value: unknown) => any}
 */
function getter(key) {
  const get = /** @type {Function} */ (Object.getOwnPropertyDescriptor(TypedArray, key)?.get);
  return (value) => get.call(value);
}

const [kindOf, lengthOf, bufferOf, offsetOf] = [Symbol.toStringTag, "length", "buffer", "byteOffset"].map(getter);

const host = /** @type {NodeJS.Process | undefined} */ (globalThis.process);

/** @type {(name: string) => any} one of Node's modules, if this runtime has it */
function builtinModule(name) {
  try {
    return host?.getBuiltinModule?.(name);
  } catch {
    // The edge runtime of Next.js has the function, and throws from it.
    return undefined;
  }
}

/** @type {(name: string) => any} */
function builtin(name) {
  const found = builtinModule(name);
  if (!found) throw Object.assign(new Error("this runtime has no file system"), { code: "ENOSYS" });
  return found;
}

/** @type {(folder: string) => string} as `Disk::resolve` in src/spill/disk.rs */
function resolve(folder) {
  let path = folder.replace(/\/?$/, "/");
  try {
    const { join, resolve: absolute, sep } = builtin("node:path");
    path = join(absolute(folder), sep);
    if (folder.split(/[\\/]/).includes("..")) path = join(builtin("node:fs").realpathSync.native(folder), sep);
  } catch {
    // Writing the file will give the reason.
  }
  return path;
}

/** @type {(bytes: Uint8Array) => boolean} whether the runtime allowed it */
function fillRandom(bytes) {
  try {
    return Boolean(crypto.getRandomValues(/** @type {Uint8Array<ArrayBuffer>} */ (bytes)));
  } catch {
    return false;
  }
}

/**
 * @param {Memory} memory
 * @param {(handle: number) => any} valueOf
 * @param {(message: string) => void} notePanic
 * @returns {Record<string, (...args: number[]) => unknown>}
 */
function systemImports(memory, valueOf, notePanic) {
  let text = "";
  // Node loads its crypto on first use. If a timeout stopped a call during that, it would stay half loaded for good.
  fillRandom(new Uint8Array());

  /** @type {((at: number, length: number, descriptor: number) => number | void)[]} in the order of `Operation` */
  const operations = [
    (at, length) => void (text = resolve(memory.utf8(at, length))),
    (at, length) => builtin("node:fs").openSync(memory.utf8(at, length), "wx", 0o600),
    (at, length, descriptor) => builtin("node:fs").writeSync(descriptor, memory.slice(at, length)),
    (_at, _length, descriptor) => builtin("node:fs").closeSync(descriptor),
    (at, length) => builtin("node:fs").statSync(memory.utf8(at, length)).size,
    (at, length) => builtin("node:fs").unlinkSync(memory.utf8(at, length)),
  ];

  return {
    byte_length: (handle) => (kindOf(valueOf(handle)) === "Uint8Array" ? lengthOf(valueOf(handle)) : -1),
    copy_bytes(handle, start, at, length) {
      const array = valueOf(handle);
      memory.bytes.set(new Uint8Array(bufferOf(array), offsetOf(array) + start, length), at >>> 0);
    },
    fill_random: (at, length) => fillRandom(memory.slice(at >>> 0, length)),
    note_panic: (at, length) => notePanic(memory.utf8(at >>> 0, length)),
    file(operation, descriptor, at, length) {
      try {
        return operations[operation](at >>> 0, length, descriptor) ?? 0;
      } catch (error) {
        const { code, name, message } = /** @type {NodeJS.ErrnoException} */ (error);
        text = `${code ?? (name === "NotCapable" ? "ERR_ACCESS_DENIED" : "UNKNOWN")} ${message}`;
        return -1;
      }
    },
    take_text: (at, room) => memory.setUtf8(text, at >>> 0, room),
  };
}

module.exports = { builtinModule, systemImports };
