// Capture on children that fail, hang, or write to both streams.
import { spawn } from "node:child_process";
import { getEventListeners, once } from "node:events";
import { readFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { setImmediate as turn } from "node:timers/promises";
import { Capture, compose } from "chain-handoff";
import { describe, expect, test } from "vitest";
import { captureOf } from "./support/capture.mjs";
import { isolated } from "./support/child.mjs";
import { expectError } from "./support/errors.mjs";
import { bodyOf, fencesOf } from "./support/fences.mjs";
import { scratchDir } from "./support/scratch.mjs";

const LONG = "a line of the log\n".repeat(4000);
const isPosix = process.platform !== "win32";

/** A Capture of two streams, which get these `[stream, chunk]` pairs in turn. */
async function interleaved(writes, options) {
  const streams = [new PassThrough(), new PassThrough()];
  const reading = Capture.from(streams, options);
  for (const [index, chunk] of [...writes, [0, null], [1, null]]) {
    if (chunk === null) streams[index].end();
    else streams[index].write(chunk);
    await turn();
  }
  return reading;
}

describe("several streams", () => {
  test.each([
    [
      "a character",
      [
        [0, Buffer.of(0xe7, 0xaa)],
        [1, "note\n"],
        [0, Buffer.of(0xaf, 0x0a)],
      ],
      "note\n窯\n",
    ],
    [
      "a title",
      [
        [0, "\x1b]0;firing"],
        [1, "fatal: no gas\n"],
        [0, " up\x07ready\n"],
      ],
      "fatal: no gas\nready\n",
    ],
    [
      "a line with no end",
      [
        [0, "one"],
        [1, "\x1b]0;x"],
        [1, null],
      ],
      "\none",
    ],
    [
      "UTF-16",
      [
        [0, Buffer.from("\ufeffa\nb", "utf16le")],
        [1, "c\n"],
        [0, Buffer.from("\n", "utf16le")],
      ],
      "a\nc\nb\n",
    ],
  ])("do not split %s", async (_, writes, expected) => {
    expect(bodyOf(await interleaved(writes, { clean: true }))).toBe(expected);
  });

  test.each([
    [Buffer.of(0xe7, 0xaa), Buffer.of(0xaf), "窯"],
    ["\x1b[3", "1m!", "!"],
  ])("hold back 64 KiB of a line, and then let it go at a safe place (%#)", async (start, end, text) => {
    const long = "x".repeat(70_000);
    const writes = [
      [0, Buffer.concat([Buffer.from(long), Buffer.from(start)])],
      [1, "note\n"],
      [0, end],
    ];
    const capture = await interleaved(writes, { clean: true, maxInputBytes: 1e5 });
    expect(capture.head().replace(long, "LONG")).toBe(`LONG\nnote\n${text}`);
    expect(capture.totalBytes).toBe(70_005 + start.length + end.length);
  });

  test("of a real child go into one file", async () => {
    const child = spawn(process.execPath, [
      "-e",
      "for (let i = 0; i < 9000; i++) (i % 2 ? console.log : console.error)('界', i)",
    ]);
    const { path } = await Capture.from([child.stdout, child.stderr], { spillDir: scratchDir() });
    const written = readFileSync(path, "utf8").trimEnd().split("\n");
    expect(written.toSorted()).toEqual(Array.from({ length: 9000 }, (_, at) => `界 ${at}`).toSorted());
  });

  test("are all released when one fails", async () => {
    const [streams, failure] = [[new PassThrough(), new PassThrough()], new Error("broke")];
    const reading = Capture.from(streams);
    streams[0].destroy(failure);
    await expect(reading).rejects.toBe(failure);
    expect(streams[1].destroyed).toBe(true);
  });

  test.each([false, true])("are all released when one is locked (salvage: %s)", async (salvage) => {
    const [before, locked, after] = [new PassThrough(), new ReadableStream(), new ReadableStream()];
    locked.getReader();
    await expect(Capture.from([before, locked, after], { salvage })).rejects.toThrow(/locked/);
    expect([before.destroyed, after.locked]).toEqual([true, false]);
  });
});

describe("signal", () => {
  test.runIf(isPosix)("ends the wait for a pipe that a grandchild holds open", async () => {
    const child = spawn("sh", ["-c", "echo lit; sleep 200 & echo $! >&2"]);
    const stop = new AbortController();
    Promise.all([once(child.stderr, "data"), once(child.stdout, "data"), once(child, "exit")]).then(async ([[pid]]) => {
      await turn();
      stop.abort("enough");
      process.kill(Number(pid));
    });
    const capture = await Capture.from(child.stdout, { signal: stop.signal, salvage: true });
    expect([capture.head(), capture.error, child.stdout.destroyed]).toEqual(["lit\n", "enough", true]);
  });

  test("rejects with its reason, releases any kind of source and leaves no file", async () => {
    const [released, spillDir] = [[], scratchDir()];
    const next = () => new Promise(() => {});
    const sources = [
      new Readable({ read() {}, destroy: () => released.push("node") }),
      new ReadableStream({ start: (web) => web.enqueue(LONG), cancel: () => released.push("web") }),
      { [Symbol.asyncIterator]: () => ({ next, return: () => released.push("other") }) },
    ];
    for (const source of sources) {
      const signal = AbortSignal.timeout(20);
      await expect(Capture.from(source, { signal, spillDir })).rejects.toMatchObject({ name: "TimeoutError" });
    }
    expect([released, readdirSync(spillDir)]).toEqual([["node", "web", "other"], []]);
  });

  test("that has fired already stops at once, and one that does not fire is let go", async () => {
    await expect(Capture.from(["a"], { signal: AbortSignal.abort("no") })).rejects.toBe("no");
    const { signal } = new AbortController();
    await Capture.from(["a"], { signal });
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });

  test("that has fired already lets go of streams that fail later, and of their locks", () => {
    const isLocked = isolated(async (api) => {
      const streams = [require("node:fs").createReadStream("missing.log"), new ReadableStream()];
      const closed = new Promise((resolve) => streams[0].on("close", resolve));
      await api.Capture.from(streams, { signal: AbortSignal.abort(), salvage: true });
      await closed;
      return streams[1].locked;
    });
    expect(isLocked).toBe(false);
  });

  test("stops a source that never waits", () => {
    const name = isolated((api) => {
      const endless = { [Symbol.iterator]: () => ({ next: () => ({ value: "more\n" }) }) };
      return api.Capture.from(endless, { signal: AbortSignal.timeout(10) }).catch((error) => error.name);
    });
    expect(name).toBe("TimeoutError");
  });

  test("must be one, and is for Capture.from alone", async () => {
    await expect(Capture.from([], { signal: 1000 })).rejects.toMatchObject({ code: "ERR_INVALID_ARG_TYPE" });
    expectError(() => new Capture({ signal: AbortSignal.abort() }), TypeError, "ERR_HANDOFF_UNKNOWN_OPTION");
  });
});

describe("salvage", () => {
  test.runIf(isPosix)("keeps what a child wrote before its timeout, and says that it stopped early", async () => {
    // This is what a timeout of `exec` does, but here it waits for the output, however slow the machine is.
    function start() {
      const child = spawn("sh", ["-c", "echo started; exec sleep 200"]);
      return child.stdout.once("data", () => setImmediate(() => child.stdout.destroy() && child.kill()));
    }
    await expect(Capture.from(start())).rejects.toMatchObject({ code: "ERR_STREAM_PREMATURE_CLOSE" });
    const capture = await Capture.from(start(), { salvage: true });
    const { task, inputs } = compose("", capture);
    expect(capture.error.code).toBe("ERR_STREAM_PREMATURE_CLOSE");
    expect(fencesOf(task)[0]).toMatchObject({ above: "started\n", notice: expect.stringContaining("stopped early") });
    expect(inputs).toStrictEqual([
      { name: "previous", totalBytes: 8, keptBytes: 8, truncated: false, incomplete: true },
    ]);
  });

  test("does not hide a source of the wrong type, and keeps what came before a later wrong chunk", async () => {
    const unread = Readable.from(["a"]);
    for (const source of [[unread, null], ["a", unread], ["a", 7], Buffer.from("a"), Readable.from([{}])]) {
      await expect(Capture.from(source, { salvage: true })).rejects.toMatchObject({ code: "ERR_INVALID_ARG_TYPE" });
    }
    expect(await unread.toArray()).toEqual(["a"]);
    expect((await Capture.from(Readable.from(["a", 7]), { salvage: true })).head()).toBe("a");
  });

  test("can be done by hand, and its line counts in the budget", () => {
    const capture = new Capture({ spillDir: scratchDir() });
    capture.write("x".repeat(40_000));
    capture.end({ incomplete: true });
    const { task } = compose("", capture, { maxBytes: 2000 });
    expect([task.length, /truncated[^]*stopped early/.test(task)]).toEqual([2000, true]);
    expect(compose("", capture, { quarantine: true }).task).toContain("stopped early");
    expectError(() => captureOf([]).end({ incomplete: true }), Error, "ERR_HANDOFF_STATE");
    expectError(() => new Capture().end({ incompleat: true }), TypeError, "ERR_HANDOFF_UNKNOWN_OPTION");
  });

  test("lets the cut text cross without a file that failed, unless that is all that would cross", () => {
    const options = { spillDir: join(scratchDir(), "missing"), salvage: true };
    for (const [output, given] of [[LONG, options], [captureOf([LONG], options)]]) {
      const { task, inputs, warnings } = compose("", { log: output }, given);
      expect([inputs[0].truncated, "path" in inputs[0], task.includes("in the file")]).toEqual([true, false, false]);
      expect(warnings).toMatchObject([{ code: "WARN_HANDOFF_SPILL", input: "log", cause: { code: "ENOENT" } }]);
      expectError(() => compose("", output, { ...given, quarantine: true }), Error, "ERR_HANDOFF_SPILL");
    }
  });
});

describe("reading", () => {
  test("gives the line that is still being drawn, and changes nothing", () => {
    const capture = new Capture({ clean: true });
    capture.write("\x1b[1mfirst\x1b[0m\n10%");
    expect([capture.head(), capture.tail(3), capture.totalBytes]).toEqual(["first\n10%", "10%", 17]);
    capture.write("\r99%");
    capture.end();
    expect([capture.head(5), capture.tail(), bodyOf(capture)]).toEqual(["first", "first\n99%", "first\n99%"]);
  });

  test.each([true, false])("holds nothing back after a byte that cannot start a character (clean: %s)", (clean) => {
    const capture = new Capture({ clean });
    capture.write(Buffer.from("café\n", "latin1"));
    expect(capture.tail()).toBe("caf\uFFFD\n");
  });

  test.each(["tail", "head", "relevant"])("gives well-formed text from both ends, whatever is kept (%s)", (keep) => {
    const capture = new Capture({ keep, maxInputBytes: 300 });
    capture.write(Buffer.from(`\0${"界".repeat(9000)}e\u0301😀`).subarray(0, -1));
    expect([capture.head(8), capture.tail(2), capture.tail(6), capture.head(0)]).toEqual(["␀界", "", "界e\u0301", ""]);
    capture.write(Buffer.of(0x80));
    capture.end();
    expect([capture.head(1e6).length, capture.tail(7)]).toEqual([100, "e\u0301😀"]);
  });

  test("checks its argument", () => {
    expectError(() => new Capture().head(-1), RangeError, "ERR_OUT_OF_RANGE");
    expectError(() => new Capture().tail("9"), TypeError, "ERR_INVALID_ARG_TYPE");
  });
});

describe("files", () => {
  test.each(["discard", Symbol.dispose])("%s removes a partial one, and leaves that of an ended Capture", (method) => {
    const spillDir = scratchDir();
    const [open, ended] = [new Capture({ spillDir }), captureOf([LONG], { spillDir })];
    open.write(LONG);
    for (const capture of [open, open, ended]) capture[method]();
    expect(readdirSync(spillDir).map((name) => join(spillDir, name))).toEqual([compose("", ended).inputs[0].path]);
    for (const use of [() => open.write("x"), () => open.end(), () => open.tail(), () => compose("", open)]) {
      expect(expectError(use, Error, "ERR_HANDOFF_STATE").message).toContain("discarded");
    }
  });

  test("one that is gone is never named", () => {
    const spillDir = scratchDir();
    const capture = captureOf([LONG], { spillDir });
    rmSync(spillDir, { recursive: true });
    expect(expectError(() => compose("", capture), Error, "ERR_HANDOFF_SPILL").cause.code).toBe("ENOENT");
    expect(compose("", capture, { salvage: true }).warnings).toMatchObject([{ code: "WARN_HANDOFF_SPILL" }]);
  });

  test("one that no task names is known to the caller", () => {
    const raw = "\x1b[38;5;196mx\x1b[0m".repeat(4000);
    const capture = captureOf([raw], { spillDir: scratchDir(), clean: true });
    expect([compose("", capture).inputs[0].path, readFileSync(capture.path, "utf8")]).toEqual([undefined, raw]);
  });
});
