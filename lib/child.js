"use strict";
// Following a child process for `Capture.from`: which streams it has, and how it ends.

/**
 * @typedef {object} Watched
 * @property {() => unknown[]} open starts to read its streams
 * @property {Promise<void>} ended rejects if the child could not start, or its runner failed
 * @property {() => { exitCode?: number, signalCode?: string, incomplete: boolean }} ending what is known so far
 * @property {() => unknown} failure why its runner calls it failed although it exited with 0
 * @property {boolean} hasStarted
 */

/** @type {WeakSet<object>} the children that a Capture is reading now */
const beingRead = new WeakSet();

/** @type {(value: any) => boolean} whether it is a `ChildProcess`, or a promise of a child's result as execa makes */
const isChild = (value) =>
  typeof value?.kill === "function" && (typeof value.then === "function" || ("exitCode" in value && "once" in value));

/** @type {(child: import("node:child_process").ChildProcess) => Error} for one whose "error" event has been and gone */
function startError({ exitCode: errno, spawnfile }) {
  const builtin = globalThis.process.getBuiltinModule;
  // Node leaves the error's number here. Bun and Deno leave nothing.
  const likelyCode = () => (builtin("node:fs").existsSync(spawnfile) ? "EACCES" : "ENOENT");
  const code = errno === null ? likelyCode() : builtin("node:util").getSystemErrorName(errno);
  return Object.assign(new Error(`spawn ${spawnfile} ${code}`), { code }, errno !== null && { errno });
}

/** @type {(child: import("node:child_process").ChildProcess) => Promise<void>} */
const endOf = (child) =>
  new Promise((resolve, reject) => {
    // A child that is running emits "error" when its signal fires, and then exits. Unheard, that would end the host.
    child.on("error", (error) => child.pid === undefined && reject(error)).once("exit", () => resolve());
    // An error that is still to come does so before any timer.
    if (child.pid === undefined) setTimeout(() => reject(startError(child)));
    else if (child.exitCode !== null || child.signalCode !== null) resolve();
  });

/**
 * A copy of a child's stream, which ends where that does. `exec` and execa destroy a stream at their limits, and its
 * own iterator would then fail and drop what it holds. execa also iterates over it, and would take some of the chunks.
 * @type {(stream: import("node:stream").Readable) => unknown}
 */
function copyOf(stream) {
  const { PassThrough, finished } = globalThis.process.getBuiltinModule("node:stream");
  const copy = stream.pipe(new PassThrough(), { end: false }).once("close", () => stream.destroy());
  finished(stream, { writable: false }, (error) =>
    error && error.code !== "ERR_STREAM_PREMATURE_CLOSE" ? copy.destroy(error) : copy.end(),
  );
  return copy;
}

/** These do not ask a process to end. */
const HARMLESS_SIGNALS = ["SIGSTOP", "SIGTSTP", "SIGTTIN", "SIGTTOU", "SIGCONT", "SIGWINCH", "SIGINFO"];

/** @type {(signal: unknown) => boolean} 0 only asks whether the process is there */
function isHarmless(signal) {
  /** @type {Record<string, number>} */
  const numbers = globalThis.process.getBuiltinModule("node:os").constants.signals;
  const isIt = (/** @type {string} */ name) => signal === name || (name in numbers && signal === numbers[name]);
  return signal === 0 || HARMLESS_SIGNALS.some(isIt);
}

/**
 * Node sets `killed` for any signal, and does not say which it was. So this listens in on `kill`.
 * @type {(child: any) => () => boolean} a function that says whether the child has been told to stop
 */
function watchSignals(child) {
  // From version 10, execa's subprocess only holds the ChildProcess.
  const spawned = child.nodeChildProcess ?? child;
  let wasToldToStop = Boolean(spawned.killed);
  let hadHarmlessSignal = false;
  for (const target of new Set([child, spawned])) {
    const { kill } = target;
    target.kill = (/** @type {unknown[]} */ ...args) => {
      const wasSent = kill.apply(target, args);
      if (isHarmless(args[0])) hadHarmlessSignal = true;
      else if (wasSent) wasToldToStop = true;
      return wasSent;
    };
  }
  return () => wasToldToStop || (Boolean(spawned.killed) && !hadHarmlessSignal);
}

/** @type {(child: any) => Watched} */
function watch(child) {
  const [streams, hasStarted] = [[child.stdout, child.stderr].filter(Boolean), child.pid !== undefined];
  // Node discards the output of a child that has exited with no reader, and another reader may have had some.
  let incomplete = streams.some((stream) => stream.readableDidRead);
  let codes = child;
  /** @type {unknown} */
  let failure;
  const wasToldToStop = watchSignals(child);

  /** @type {(result: any) => void} execa rejects with its result, too, for a code other than 0 */
  function settle(result) {
    if (!hasStarted || (result.exitCode ?? result.signal) === undefined) throw result.cause ?? result;
    codes = { exitCode: result.signal ? undefined : result.exitCode, signalCode: result.signal };
    const wasStopped = Boolean(result.timedOut || result.isCanceled || result.isMaxBuffer);
    // Its input or output has failed, so the code says nothing of whether it did its work.
    if (result.failed && result.exitCode === 0 && !wasStopped) {
      failure = result.cause ?? result;
      codes = {};
    }
    incomplete ||= wasStopped || failure !== undefined;
  }

  const ended = typeof child.then === "function" ? child.then(settle, settle) : endOf(child);
  // The reading may be refused, or may stop, before anything waits for this.
  ended.catch(() => {});
  const unread = hasStarted ? streams.filter((stream) => !stream.readableEnded) : [];
  return {
    open: () => unread.map(copyOf),
    ended,
    ending: () => ({
      ...(hasStarted && { exitCode: codes.exitCode, signalCode: codes.signalCode }),
      // A child that is told to stop may tidy up and exit with 0.
      incomplete: incomplete || wasToldToStop() || unread.some((stream) => !stream.readableEnded),
    }),
    failure: () => failure,
    hasStarted,
  };
}

module.exports = { beingRead, isChild, watch };
