"use strict";
// Following a child process for `Capture.from`: which streams it has, and how it ends.

/**
 * @typedef {object} Watched
 * @property {unknown[]} streams
 * @property {Promise<void>} ended rejects if the child could not start, or its runner failed
 * @property {() => { exitCode?: number, signalCode?: string, incomplete: boolean }} ending what is known so far
 * @property {boolean} hasStarted
 */

/** @type {(value: any) => boolean} whether it is a `ChildProcess`, or a promise of a child's result as execa makes */
const isChild = (value) =>
  typeof value?.kill === "function" && (typeof value.then === "function" || ("exitCode" in value && "once" in value));

/** @type {(child: import("node:child_process").ChildProcess) => Promise<void>} */
const endOf = (child) =>
  new Promise((resolve, reject) => {
    // A child that is running emits "error" when its signal fires, and then exits. Unheard, that would end the host.
    child.on("error", (error) => child.pid === undefined && reject(error)).once("exit", () => resolve());
    if (child.pid === undefined && child.exitCode !== null) {
      // Its error has been and gone, and has left its number here.
      const code = globalThis.process.getBuiltinModule("node:util").getSystemErrorName(child.exitCode);
      reject(Object.assign(new Error(`spawn ${child.spawnfile} ${code}`), { code, errno: child.exitCode }));
    } else if (child.exitCode !== null || child.signalCode !== null) resolve();
  });

/**
 * execa reads the streams too, and two iterators over one stream would each get only some of its chunks.
 * @type {(stream: import("node:stream").Readable) => unknown}
 */
function copyOf(stream) {
  const { PassThrough, pipeline } = globalThis.process.getBuiltinModule("node:stream");
  // A failure reaches the reader of the copy.
  return pipeline(stream, new PassThrough(), () => {});
}

/** @type {(child: any) => Watched} */
function watch(child) {
  const [streams, hasStarted] = [[child.stdout, child.stderr].filter(Boolean), child.pid !== undefined];
  // Node discards the output of a child that has exited with no reader, and another reader may have had some.
  let incomplete = streams.some((stream) => stream.readableDidRead);
  let codes = child;

  /** @type {(result: any) => void} execa rejects with its result, too, for a code other than 0 */
  function settle(result) {
    if (!hasStarted || (result.exitCode ?? result.signal) === undefined) throw result.cause ?? result;
    codes = { exitCode: result.signal ? undefined : result.exitCode, signalCode: result.signal };
    incomplete ||= Boolean(result.timedOut || result.isCanceled || result.isMaxBuffer);
  }

  const isPromise = typeof child.then === "function";
  const open = hasStarted ? streams.filter((stream) => !stream.readableEnded) : [];
  const copies = isPromise ? open.map(copyOf) : open;
  const ended = isPromise ? child.then(settle, settle) : endOf(child);
  // The reading may be refused, or may stop, before anything waits for this.
  ended.catch(() => {});
  return {
    streams: copies,
    ended,
    ending: () => ({ ...(hasStarted && { exitCode: codes.exitCode, signalCode: codes.signalCode }), incomplete }),
    hasStarted,
  };
}

module.exports = { isChild, watch };
