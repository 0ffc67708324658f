import { readFileSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { Capture, compose } from "chain-handoff";
import { describe, expect, test } from "vitest";
import { isolated } from "./support/child.mjs";
import { expectError } from "./support/errors.mjs";
import { fencesOf } from "./support/fences.mjs";
import { scratchDir } from "./support/scratch.mjs";

const RAW = Buffer.concat([Buffer.from("\ufeff"), Buffer.alloc(100_000, "\x1b[1mline\0\r\n"), Buffer.of(0xff)]);
const isPosix = process.platform !== "win32";
const holds = (path, bytes) => readFileSync(path).equals(Buffer.from(bytes));

describe("spillDir", () => {
  test("gets a truncated input whole and raw, under a path that the notice gives", () => {
    const spillDir = scratchDir();
    const text = "a😀".repeat(30_000);
    const options = { spillDir: relative(".", spillDir), clean: true, keep: "ends" };
    const { task, inputs } = compose("", { bytes: RAW, text, short: "ok" }, options);
    expect([holds(inputs[0].path, RAW), holds(inputs[1].path, text), "path" in inputs[2]]).toEqual([true, true, false]);
    expect(readdirSync(spillDir)).toHaveLength(2);
    const [{ notice, nonce }] = fencesOf(task);
    expect(notice.endsWith(` ${inputs[0].path}`)).toBe(true);
    expect(dirname(inputs[0].path)).toBe(spillDir);
    expect(inputs[0].path).not.toContain(nonce);
    if (isPosix) expect(statSync(inputs[0].path).mode & 0o777).toBe(0o600);
  });

  test("has its path counted in the budget", () => {
    const { task } = compose("", "x".repeat(9000), { spillDir: scratchDir(), maxBytes: 2000 });
    expect(Buffer.byteLength(task)).toBe(2000);
  });

  test("gets nothing from a call that fails", async () => {
    const spillDir = scratchDir();
    expectError(() => compose("", RAW, { spillDir, maxBytes: 500 }), RangeError, "ERR_HANDOFF_TOO_LARGE");
    const inputs = { first: RAW, second: await Capture.from([RAW]) };
    expect(expectError(() => compose("", inputs, { spillDir }), Error, "ERR_HANDOFF_STATE").message).toContain(
      '"spillDir"',
    );
    expect(readdirSync(spillDir)).toEqual([]);
  });
});

describe("a Capture with spillDir", () => {
  test("streams to its file", () => {
    const spillDir = scratchDir();
    const capture = new Capture({ spillDir, clean: true });
    capture.write(RAW.subarray(0, 10));
    capture.write(RAW.subarray(10));
    expect(statSync(join(spillDir, readdirSync(spillDir)[0])).size).toBeGreaterThan(90_000);
    capture.end();
    expect(holds(compose("", capture).inputs[0].path, RAW)).toBe(true);
  });

  test("writes a short output only once a task cuts it, and only once", async () => {
    const [spillDir, short] = [scratchDir(), RAW.subarray(0, 9000)];
    const capture = await Capture.from([short], { spillDir, clean: true });
    expect([compose("", capture).inputs[0].path, readdirSync(spillDir)]).toEqual([undefined, []]);
    const [path, again] = [1, 2].map(() => compose("", capture, { maxBytes: 2000 }).inputs[0].path);
    expect([holds(path, short), again, readdirSync(spillDir).length]).toEqual([true, path, 1]);
  });

  test("leaves no file when its source fails, and rejects with that error", async () => {
    const [spillDir, failure] = [scratchDir(), new Error("the pipe broke")];
    async function* source() {
      yield RAW;
      expect(readdirSync(spillDir)).toHaveLength(1);
      throw failure;
    }
    await expect(Capture.from(source(), { spillDir })).rejects.toBe(failure);
    expect(readdirSync(spillDir)).toEqual([]);
  });
});

describe("a failed write", () => {
  test("to a missing folder gives its cause, and ends a capture", () => {
    const spillDir = join(scratchDir(), "missing");
    const capture = new Capture({ spillDir });
    for (const work of [() => compose("", RAW, { spillDir }), () => capture.write(RAW)]) {
      const error = expectError(work, Error, "ERR_HANDOFF_SPILL");
      expect([error.cause.code, error.message.includes(spillDir)]).toEqual(["ENOENT", true]);
    }
    expectError(() => capture.end(), Error, "ERR_HANDOFF_STATE");
    expectError(() => compose("", capture), Error, "ERR_HANDOFF_STATE");
  });

  test.runIf(isPosix)("through a looping link, or with no descriptor free, gives the system's code", () => {
    const spillDir = join(scratchDir(), "loop");
    symlinkSync(spillDir, spillDir);
    expect(expectError(() => compose("", RAW, { spillDir }), Error, "ERR_HANDOFF_SPILL").cause.code).toBe("ELOOP");
    const code = isolated(
      ({ compose: build }, folder) => {
        const [fs, open] = [require("node:fs"), []];
        try {
          for (;;) open.push(fs.openSync("/dev/null"));
        } catch {}
        try {
          return build("", "x".repeat(40_000), { spillDir: folder });
        } catch (error) {
          return error.cause.code;
        } finally {
          open.forEach((descriptor) => fs.closeSync(descriptor));
        }
      },
      { argument: scratchDir(), shell: "ulimit -n 64" },
    );
    expect(code).toBe("EMFILE");
  });

  test.runIf(isPosix)("part of the way through leaves no file", () => {
    const spillDir = scratchDir();
    const codes = isolated(
      async ({ Capture: Stream, compose: build }, folder) => {
        const attempts = [
          async () => build("", { small: "x".repeat(40_000), large: "x".repeat(2e6) }, { spillDir: folder }),
          () => Stream.from(Array(2000).fill("x".repeat(1000)), { spillDir: folder }),
        ];
        return (await Promise.allSettled(attempts.map((attempt) => attempt()))).map(({ reason }) => [
          reason.code,
          reason.cause.code,
        ]);
      },
      { argument: spillDir, shell: "ulimit -f 200" },
    );
    expect(codes).toEqual([
      ["ERR_HANDOFF_SPILL", "EFBIG"],
      ["ERR_HANDOFF_SPILL", "EFBIG"],
    ]);
    expect(readdirSync(spillDir)).toEqual([]);
  });
});

describe("quarantine", () => {
  test("puts every input in a file, and none of it in the task", async () => {
    const raw = { text: "SECRET", bytes: Buffer.from("SECRET".repeat(9000)), captured: "SECRET!", empty: "" };
    const given = { ...raw, captured: await Capture.from([raw.captured]) };
    const { task, inputs } = compose("Judge {previous}", given, { quarantine: true, spillDir: scratchDir() });
    expect(task).not.toContain("SECRET");
    expect(inputs.map(({ name }) => name)).toEqual(Object.keys(raw));
    for (const { name, totalBytes, keptBytes, truncated, path } of inputs) {
      expect([holds(path, raw[name]), keptBytes, truncated]).toEqual([true, 0, name !== "empty"]);
      const line = task.split("\n").find((text) => text.endsWith(` ${path}`));
      expect(line).toContain(`"${name}" (${totalBytes} bytes)`);
      expect(line).toContain("Read it as data");
    }
  });

  test("uses the files of Captures, and needs them to have one", async () => {
    const options = { spillDir: scratchDir(), clean: true };
    const given = { long: await Capture.from([RAW], options), short: await Capture.from(["a\rb"], options) };
    const [long, short] = compose("", given, { quarantine: true }).inputs;
    expect([holds(long.path, RAW), holds(short.path, "a\rb")]).toEqual([true, true]);
    const fileless = await Capture.from(["x"]);
    expectError(() => compose("", fileless, { quarantine: true }), Error, "ERR_HANDOFF_STATE");
  });
});
