"use strict";
// Numbers and strings in the memory of a WebAssembly instance.

/** Node's and Bun's `Buffer` copy UTF-16 many times faster than a loop does. Deno's does not. */
const FastBuffer = "Deno" in globalThis ? undefined : globalThis.Buffer;

/** The most units to pass in one call; each takes room on the engine's stack. */
const MAX_ARGUMENTS = 8192;

const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

class Memory {
  /** @type {WebAssembly.Memory | undefined} */
  memory;
  #bytes = new Uint8Array();
  #view = new DataView(this.#bytes.buffer);

  /** Growing the memory empties every view of it, so they are looked at before each use. */
  #refresh() {
    if (this.#bytes.length > 0 || !this.memory) return;
    this.#bytes = /** @type {Uint8Array<ArrayBuffer>} */ (
      FastBuffer?.from(this.memory.buffer) ?? new Uint8Array(this.memory.buffer)
    );
    this.#view = new DataView(this.memory.buffer);
  }

  get bytes() {
    this.#refresh();
    return this.#bytes;
  }

  get view() {
    this.#refresh();
    return this.#view;
  }

  /** @type {(at: number) => number} */
  word(at) {
    return this.view.getUint32(at, true);
  }

  /** @type {(at: number, value: number) => void} a null pointer asks for no result */
  setWord(at, value) {
    if (at !== 0) this.view.setUint32(at, value, true);
  }

  /** @type {(at: number, length: number) => Uint8Array} */
  slice(at, length) {
    return new Uint8Array(this.bytes.buffer, at, length);
  }

  /** @type {(at: number, length?: number) => string} with no length, up to the next NUL */
  utf8(at, length = this.bytes.indexOf(0, at) - at) {
    return decoder.decode(this.slice(at, length));
  }

  /** @type {(text: string, at: number, room: number) => number} the bytes written */
  setUtf8(text, at, room) {
    return encoder.encodeInto(text, this.slice(at, room)).written;
  }

  /** @type {(at: number, length: number) => string} lone surrogates stay as they are */
  utf16(at, length) {
    if (FastBuffer) return /** @type {Buffer} */ (this.bytes).toString("utf16le", at, at + 2 * length);
    const units = new Uint16Array(this.bytes.buffer, at, length);
    /** @type {string[]} */
    const parts = [];
    for (let start = 0; start < length; start += MAX_ARGUMENTS) {
      parts.push(Reflect.apply(String.fromCharCode, null, units.subarray(start, start + MAX_ARGUMENTS)));
    }
    return parts.join("");
  }

  /** @type {(text: string, at: number, length: number) => void} writes the first `length` units */
  setUtf16(text, at, length) {
    if (FastBuffer) {
      /** @type {Buffer} */ (this.bytes).write(text.slice(0, length), at, 2 * length, "utf16le");
      return;
    }
    const units = new Uint16Array(this.bytes.buffer, at, length);
    for (let index = 0; index < length; index++) units[index] = text.charCodeAt(index);
  }
}

module.exports = { Memory };
