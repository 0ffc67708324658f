"use strict";
// Reading the sources of `Capture.from`: several at once, and only until a signal fires.

/** @typedef {(kind: "TypeError", code: string, message: string) => never} Fail */

/** @type {(value: any) => boolean} */
const isStream = (value) => typeof value === "object" && value !== null && Symbol.asyncIterator in value;

/** @type {(fail: Fail, what: string, expected: string, value: unknown) => never} */
const wrongType = (fail, what, expected, value) =>
  fail(
    "TypeError",
    "ERR_INVALID_ARG_TYPE",
    `The ${what} must be ${expected}; received ${value === null ? "null" : typeof value}.`,
  );

/** @type {(source: any, fail: Fail) => any[]} the streams in `source`, which is one stream unless it lists several */
function streamsOf(source, fail) {
  if (Array.isArray(source) && source.length > 0 && source.every(isStream)) return [...new Set(source)];
  if (isStream(source) || (typeof source === "object" && source !== null && Symbol.iterator in source)) return [source];
  return wrongType(fail, '"source" argument', "an async iterable", source);
}

/** @type {(signal: any, fail: Fail) => AbortSignal | undefined} */
function checkSignal(signal, fail) {
  const isSignal = typeof signal?.aborted === "boolean" && typeof signal.addEventListener === "function";
  return signal === undefined || isSignal ? signal : wrongType(fail, '"signal" option', "an AbortSignal", signal);
}

/**
 * An iterator's `return` waits for the read that is under way, which may never end. `release` does not.
 * @type {(stream: any) => { chunks: AsyncIterable<unknown>, release: () => unknown }}
 */
function open(stream) {
  if (typeof stream.getReader === "function") {
    const reader = stream.getReader();
    const chunks = (async function* () {
      try {
        for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
      } finally {
        reader.cancel().catch(() => {});
        reader.releaseLock();
      }
    })();
    return { chunks, release: () => reader.cancel() };
  }
  const iterator = isStream(stream)
    ? stream[Symbol.asyncIterator]()
    : (async function* () {
        yield* stream;
      })();
  const isNodeStream = typeof stream.pipe === "function" && typeof stream.destroy === "function";
  return {
    chunks: { [Symbol.asyncIterator]: () => iterator },
    release: () => (isNodeStream ? stream.destroy() : iterator.return?.()),
  };
}

/**
 * Passes each chunk of each stream to `take`, and then that stream's end. Rejects as soon as a stream fails, `take`
 * throws or the signal fires. It then releases the streams that are still open, and passes on nothing more.
 * @param {unknown[]} streams
 * @param {AbortSignal | undefined} signal
 * @param {(index: number, isDone: boolean, chunk?: unknown) => void} take
 * @returns {Promise<void>}
 */
async function read(streams, signal, take) {
  const readers = streams.map(open);
  const unfinished = new Set(readers);
  let isStopped = false;

  /** @type {(reader: ReturnType<typeof open>, index: number) => Promise<void>} */
  async function pump(reader, index) {
    try {
      for await (const chunk of reader.chunks) {
        if (isStopped || signal?.aborted) return;
        take(index, false, chunk);
      }
      if (!isStopped) take(index, true);
    } finally {
      unfinished.delete(reader);
    }
  }

  /** @type {(() => void) | undefined} */
  let onAbort;
  try {
    if (signal?.aborted) throw signal.reason;
    await new Promise((resolve, reject) => {
      onAbort = () => reject(signal?.reason);
      signal?.addEventListener("abort", onAbort);
      Promise.all(readers.map(pump)).then(resolve, reject);
    });
  } finally {
    isStopped = true;
    if (onAbort) signal?.removeEventListener("abort", onAbort);
    // The failure that stopped the reading is the one to report, not one that comes of letting go.
    for (const { release } of unfinished) new Promise((resolve) => resolve(release())).catch(() => {});
  }
}

module.exports = { checkSignal, read, streamsOf };
