"use strict";
// Reading the sources of `Capture.from`: several at once, and only until a signal fires.

/** @typedef {(kind: "TypeError", code: string, message: string) => never} Fail */

/** A source that never waits would keep a timeout's timer from running, so the event loop gets a turn this often. */
const MAX_BUSY_MS = 25;

/** @type {(value: any) => boolean} execa's promises can be iterated too, but give lines without their ends */
const givesBareLines = (value) => typeof value.then === "function" && typeof value.iterable === "function";

/** @type {(value: any) => boolean} */
const isStream = (value) =>
  typeof value === "object" && value !== null && Symbol.asyncIterator in value && !givesBareLines(value);

/** @type {(fail: Fail, what: string, expected: string, value: unknown) => never} */
const wrongType = (fail, what, expected, value) =>
  fail(
    "TypeError",
    "ERR_INVALID_ARG_TYPE",
    `The ${what} must be ${expected}; received ${value === null ? "null" : typeof value}.`,
  );

/** @type {(value: any) => boolean} an array of any realm has this tag, and a Buffer too */
const isChunk = (value) => typeof value === "string" || value?.[Symbol.toStringTag] === "Uint8Array";

/** @type {(source: any, fail: Fail) => any[]} the streams in `source`, which is one stream unless it lists several */
function streamsOf(source, fail) {
  if (isStream(source)) return [source];
  if (Array.isArray(source)) {
    const hasStreams = source.some(isStream);
    const at = source.findIndex((element) => !(hasStreams ? isStream : isChunk)(element));
    const expected = hasStreams ? "an async iterable, as another element is" : "a string or a Uint8Array";
    if (at >= 0) wrongType(fail, `"source[${at}]" element`, expected, source[at]);
    return hasStreams ? [...new Set(source)] : [source];
  }
  if (typeof source === "object" && source !== null && Symbol.iterator in source) return [source];
  return wrongType(fail, '"source" argument', "an async iterable or a child process", source);
}

/** @type {(signal: any, fail: Fail) => AbortSignal | undefined} */
function checkSignal(signal, fail) {
  const isSignal = typeof signal?.aborted === "boolean" && typeof signal.addEventListener === "function";
  return signal === undefined || isSignal ? signal : wrongType(fail, '"signal" option', "an AbortSignal", signal);
}

/** @typedef {{ chunks: AsyncIterable<unknown>, release: () => unknown }} Reader */

/** @type {(stream: ReadableStream) => Reader} */
function openWebStream(stream) {
  const reader = stream.getReader();
  const release = () => {
    reader.cancel().catch(() => {});
    reader.releaseLock();
  };
  const chunks = (async function* () {
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    } finally {
      release();
    }
  })();
  return { chunks, release };
}

/**
 * An iterator's `return` waits for the read that is under way, which may never end. `release` does not.
 * @type {(stream: any) => Reader}
 */
function open(stream) {
  if (typeof stream.getReader === "function") return openWebStream(stream);
  const iterator = isStream(stream)
    ? stream[Symbol.asyncIterator]()
    : (async function* () {
        yield* stream;
      })();
  const isNodeStream = typeof stream.pipe === "function" && typeof stream.destroy === "function";
  return {
    chunks: { [Symbol.asyncIterator]: () => iterator },
    // A Node stream can still fail after it is destroyed, and with no listener that would end the process.
    release: () => (isNodeStream ? stream.on("error", () => {}).destroy() : iterator.return?.()),
  };
}

/**
 * Passes each chunk of each stream to `take`, and then that stream's end. It stops as soon as a stream fails, `take`
 * throws or the signal fires. It then releases the streams that are still open, and passes on nothing more.
 * @param {unknown[]} streams
 * @param {Promise<void> | undefined} ended the end of what writes them, which is waited for too
 * @param {AbortSignal | undefined} signal
 * @param {(index: number, isDone: boolean, chunk?: unknown) => void} take
 * @returns {Promise<{ error: unknown, isMisuse: boolean } | undefined>} what stopped it early, and whether that is a
 *   source that never could have been read: one that is locked, or whose first chunk is of the wrong type
 */
async function read(streams, ended, signal, take) {
  /** @type {Set<Reader>} */
  const unfinished = new Set();
  let [isStopped, isMisuse, lastTurn] = [false, false, Date.now()];

  /** @type {(stream: unknown, index: number) => Promise<void>} */
  async function pump(stream, index) {
    let reader;
    try {
      reader = open(stream);
    } catch (error) {
      isMisuse = true;
      throw error;
    }
    unfinished.add(reader);
    if (signal?.aborted) return;
    try {
      let isFirst = true;
      for await (const chunk of reader.chunks) {
        if (isStopped || signal?.aborted) return;
        isMisuse ||= isFirst && !isChunk(chunk);
        isFirst = false;
        take(index, false, chunk);
        if (signal && Date.now() - lastTurn > MAX_BUSY_MS) {
          await new Promise((resolve) => setTimeout(resolve));
          lastTurn = Date.now();
        }
      }
      if (!isStopped) take(index, true);
    } finally {
      unfinished.delete(reader);
    }
  }

  /** @type {(() => void) | undefined} */
  let onAbort;
  try {
    await new Promise((resolve, reject) => {
      onAbort = () => reject(signal?.reason);
      if (signal?.aborted) onAbort();
      signal?.addEventListener("abort", onAbort);
      Promise.all([ended, ...streams.map(pump)]).then(resolve, reject);
    });
    return undefined;
  } catch (error) {
    return { error, isMisuse };
  } finally {
    isStopped = true;
    if (onAbort) signal?.removeEventListener("abort", onAbort);
    // The failure that stopped the reading is the one to report, not one that comes of letting go.
    for (const { release } of unfinished) new Promise((resolve) => resolve(release())).catch(() => {});
  }
}

module.exports = { checkSignal, read, streamsOf };
