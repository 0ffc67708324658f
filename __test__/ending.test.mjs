// How a child ended: `Capture.from(child)`, and `end({ exitCode })`.
import { exec, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { Capture, compose, cut } from "chain-handoff";
import { describe, expect, test } from "vitest";
import { expectError } from "./support/errors.mjs";
import { execa9, execa10 } from "./support/execa.mjs";
import { bodyOf } from "./support/fences.mjs";
import { kept, lines, nameOf, plain } from "./support/lines.mjs";
import { scratchDir } from "./support/scratch.mjs";

const EARLY = "~ this output stopped early; the step that wrote it did not finish.";
const shown = (capture, options) => bodyOf(capture, options).replaceAll(/\[grants \w{32}\]/g, "~");

function ended(text, ending, options) {
  const capture = new Capture(options);
  capture.write(text);
  capture.end(ending);
  return capture;
}

describe.each([
  ["spawn", spawn],
  ["execa 9", execa9],
  ["execa 10", execa10],
  [
    "execa with no buffer",
    (program, args, options) => execa10(program, args, { ...options, buffer: false, reject: false }),
  ],
])("a child from %s", (_, start) => {
  const node = (script, options) => start(process.execPath, ["-e", script], options);

  test.each([0, 3])("that exits with %i has both of its streams and that code", async (exitCode) => {
    const capture = await Capture.from(
      node(`console.log("a\\nb"); console.error("c"); process.exitCode = ${exitCode}`),
    );
    expect(shown(capture)).toMatch(new RegExp(`^(a\nb\nc|c\na\nb)\n\n~ exited with code ${exitCode}$`));
    expect([capture.exitCode, capture.signalCode, compose("", capture).inputs]).toEqual([
      exitCode,
      undefined,
      [{ name: "previous", totalBytes: 6, keptBytes: 6, truncated: false, exitCode }],
    ]);
  });

  test("that is killed is incomplete", async () => {
    const capture = await Capture.from(node(`fs.writeSync(1, "lit"); process.kill(process.pid, "SIGKILL")`));
    expect(shown(capture)).toBe(`lit\n~ was killed by SIGKILL\n${EARLY}`);
    expect(compose("", capture).inputs[0]).toMatchObject({ signalCode: "SIGKILL", incomplete: true });
    expect([capture.exitCode, capture.signalCode, capture.error]).toEqual([undefined, "SIGKILL", undefined]);
  });

  test("that answers its stop by exiting with 0 is incomplete", async () => {
    const child = node(`process.on("SIGTERM", () => process.exit(0)); console.log("lit"); setInterval(Date, 99)`);
    const reading = Capture.from(child);
    child.stdout.once("data", () => child.kill(0) && child.kill());
    expect(shown(await reading)).toBe(`lit\n\n~ exited with code 0\n${EARLY}`);
  });

  test.each([[[0]], [["SIGSTOP", "SIGCONT"]]])("that only gets the signals %j has finished", async (signals) => {
    const child = node(`process.stdin.resume().on("end", () => console.log("lit"))`);
    const reading = Capture.from(child);
    for (const signal of signals) child.kill(signal);
    child.stdin.end();
    expect(shown(await reading)).toBe("lit\n\n~ exited with code 0");
  });

  test("cannot be read by two at once, and is incomplete for a later one", async () => {
    const child = node(`console.log("lit")`);
    await expect(Capture.from(child, { keep: "all" })).rejects.toMatchObject({ code: "ERR_INVALID_ARG_VALUE" });
    const first = Capture.from(child);
    await expect(Capture.from(child)).rejects.toMatchObject({ code: "ERR_HANDOFF_STATE" });
    expect(
      [cut(await first), cut(await Capture.from(child))].map(({ totalBytes, incomplete }) => [totalBytes, incomplete]),
    ).toEqual([
      [4, undefined],
      [0, true],
    ]);
  });

  test("is waited for after its streams have ended, or if none is piped", async () => {
    const late = "fs.closeSync(1); fs.closeSync(2); setTimeout(() => process.reallyExit(7), 200)";
    const captures = await Promise.all([{}, { stdio: "ignore" }].map((options) => Capture.from(node(late, options))));
    expect(captures.map((capture) => capture.exitCode)).toEqual([7, 7]);
  });

  test("loses nothing of a long output", async () => {
    const capture = await Capture.from(node(`console.log("x".repeat(3e6))`, { stdio: ["ignore", "pipe", "ignore"] }));
    expect([capture.totalBytes, capture.exitCode]).toEqual([3e6 + 1, 0]);
  });

  test("that cannot start rejects, or with salvage says why", async () => {
    const spillDir = scratchDir();
    await expect(Capture.from(start("no-such-kiln", []), { spillDir })).rejects.toMatchObject({ code: "ENOENT" });
    const capture = await Capture.from(start("no-such-kiln", []), { salvage: true });
    expect([capture.error.code, capture.exitCode, readdirSync(spillDir)]).toEqual(["ENOENT", undefined, []]);
    expect(shown(capture)).toBe(`~ (the previous step produced no output)\n~ could not start: ENOENT\n${EARLY}`);
  });
});

describe.each([
  ["exec", exec],
  ["execa 9", (command, options) => execa9(command, { ...options, shell: "/bin/sh" })],
  ["execa 10", (command, options) => execa10(command, { ...options, shell: "/bin/sh" })],
])("at a limit of %s, what had arrived is kept and is incomplete", (_, start) => {
  test("maxBuffer", async () => {
    const capture = await Capture.from(start("exec seq 900000", { shell: "/bin/sh", maxBuffer: 100_000 }));
    expect([capture.head(6), capture.totalBytes >= 100_000, cut(capture).incomplete]).toEqual([
      "1\n2\n3\n",
      true,
      true,
    ]);
  });

  test("timeout", async () => {
    const capture = await Capture.from(start("echo lit; exec sleep 60", { shell: "/bin/sh", timeout: 1500 }));
    expect(shown(capture)).toBe(`lit\n\n~ was killed by SIGTERM\n${EARLY}`);
  });
});

describe.each([
  [9, execa9],
  [10, execa10],
])("execa %i", (_, execa) => {
  test("is refused as a pipeline or in an array, where its lines would lose their ends", async () => {
    const [pipeline, child] = [execa("echo", ["a"]).pipe("cat"), execa("echo", ["a"])];
    for (const source of [pipeline, [child]]) {
      await expect(Capture.from(source)).rejects.toMatchObject({ code: "ERR_INVALID_ARG_TYPE" });
    }
    await Promise.all([pipeline, child]);
  });

  test.each([true, false])("gives no success for a run that it calls failed (reject: %s)", async (reject) => {
    const capture = await Capture.from(execa("cat", { inputFile: "no-such-glaze", reject }));
    expect([capture.exitCode, capture.error.code, cut(capture).incomplete]).toEqual([undefined, "ENOENT", true]);
  });
});

test("a runner that iterates over the streams itself takes no chunk away", async () => {
  const child = spawn(process.execPath, ["-e", `console.log("x".repeat(3e6))`]);
  const result = Promise.all([once(child, "exit"), child.stdout.toArray()]).then(() => ({ exitCode: 0 }));
  const { pid, stdout, stderr } = child;
  const capture = await Capture.from(Object.assign(result, { pid, stdout, stderr, kill: () => child.kill() }));
  expect([capture.totalBytes, capture.exitCode]).toEqual([3e6 + 1, 0]);
});

describe("a ChildProcess", () => {
  const waiting = (options) => spawn(process.execPath, ["-e", `console.log("lit"); setInterval(Date, 99)`], options);

  test("whose own signal fires needs no listener for that error", async () => {
    const stop = new AbortController();
    const child = waiting({ signal: stop.signal });
    const reading = Capture.from(child);
    child.stdout.once("data", () => stop.abort());
    expect(shown(await reading)).toBe(`lit\n\n~ was killed by SIGTERM\n${EARLY}`);
  });

  test("is not waited for, or stopped, once the Capture's signal fires", async () => {
    const [stop, child] = [new AbortController(), waiting({ stdio: ["ignore", "pipe", "ignore"] })];
    const reading = Capture.from(child, { signal: stop.signal, salvage: true });
    child.stdout.once("data", () => setTimeout(() => stop.abort()));
    expect([shown(await reading), child.killed]).toEqual([`lit\n\n${EARLY}`, false]);
    child.kill();
  });

  test("that has ended already gives its code, and is incomplete if its output is gone", async () => {
    const children = ["process.exitCode = 2", "console.log(1)"].map((script) =>
      spawn(process.execPath, ["-e", script]),
    );
    const missing = spawn("no-such-kiln");
    await Promise.all([once(missing, "error"), ...children.map((child) => once(child, "close"))]);
    const reports = await Promise.all(children.map(async (child) => cut(await Capture.from(child))));
    expect(reports.map(({ exitCode, incomplete }) => [exitCode, incomplete])).toEqual([
      [2, undefined],
      [0, true],
    ]);
    await expect(Capture.from(missing)).rejects.toMatchObject({ code: "ENOENT" });
  });
});

describe("the line", () => {
  test.each(["tail", "head", "ends", "relevant", "json"])("survives each budget and a checkpoint, with %s", (keep) => {
    const capture = ended(plain(900), { exitCode: 101 }, { keep, maxInputBytes: 256, spillDir: scratchDir() });
    for (const output of [capture, JSON.parse(JSON.stringify(capture))]) {
      expect(shown(output, { maxBytes: 1100 })).toMatch(/\n~ exited with code 101$/);
      expect(compose("", output, { quarantine: true }).task).toContain(
        "is in a file. Its process exited with code 101.",
      );
    }
    const { text, exitCode } = cut(ended(plain(900), { exitCode: 101 }, { keep, maxInputBytes: 256 }));
    expect([text.endsWith("\n[exited with code 101]"), text.length <= 256, exitCode]).toEqual([true, true, 101]);
  });

  test.each([
    ["hi\n", "hi\n[exited with code 0]"],
    ["hi", "hi\n[exited with code 0]"],
    ["", "[exited with code 0]"],
  ])("follows %j in cut", (output, text) => {
    expect(cut(ended(output, { exitCode: 0 })).text).toBe(text);
  });

  test.each([
    ['{"a":[]}\n', 3, { a: [], "[exited with code 3]": null }],
    ["[ ]", 3, ["[exited with code 3]"]],
    [JSON.stringify(["x".repeat(900)]), 3, [expect.any(String), "[exited with code 3]"]],
    ["[1]", 0, [1]],
    ["1", 3, 1],
  ])("leaves JSON valid in cut: %#", (output, exitCode, value) => {
    const result = cut(ended(output, { exitCode }, { keep: "json", maxInputBytes: 256 }));
    expect([JSON.parse(result.text), result.exitCode, result.text.length <= 256]).toEqual([value, exitCode, true]);
  });
});

test("after an exit of 0, logged errors give way to a warning and to both ends", () => {
  const errors = (from) => lines(60, (at) => `error: ${nameOf(from + at)} is offline\n${plain(4, 9 * at)}`);
  const log = `start\nsecond\n${plain(90)}${errors(0)}warning: the cone is old\n${errors(99)}${plain(90)}`;
  const options = { keep: "relevant", maxInputBytes: 2048 };
  const [good, bad] = [0, 1].map((exitCode) => kept(ended(log, { exitCode }, options), 2048));
  const seen = (text) => ["second", "the cone is old"].map((part) => text.includes(part));
  expect([seen(good), seen(bad)]).toEqual([
    [true, true],
    [false, false],
  ]);
  expect(kept(ended(log, { exitCode: 0 }), 2048)).toBe(good);
  expect(kept(ended(`${plain(900)}error: no gas\n${plain(900)}`, { exitCode: 0 }, options), 1024)).toContain("no gas");
});

test("end takes the codes as a child has them, and refuses others without ending", () => {
  const capture = new Capture();
  expectError(() => capture.end({ exitCode: "1" }), TypeError, "ERR_INVALID_ARG_TYPE");
  expectError(() => capture.end({ signalCode: "SIG\nTERM" }), TypeError, "ERR_INVALID_ARG_VALUE");
  expectError(() => capture.end({ exitCode: 1, signalCode: "SIGTERM" }), TypeError, "ERR_INVALID_ARG_VALUE");
  for (const exitCode of [1.5, Number.NaN, 2 ** 32])
    expectError(() => capture.end({ exitCode }), RangeError, "ERR_OUT_OF_RANGE");
  capture.end({ exitCode: 0xc000_0005, signalCode: null });
  expect([capture.exitCode, shown(capture)]).toEqual([0xc000_0005, expect.stringMatching(/code 3221225477$/)]);
  expectError(() => capture.end({ exitCode: 0 }), Error, "ERR_HANDOFF_STATE");
});
