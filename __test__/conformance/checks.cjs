"use strict";
// Every export, checked with nothing but the runtime's own modules, so that this runs wherever the package does.
const assert = require("node:assert/strict");
const { Buffer } = require("node:buffer");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");

const isWindows = process.platform === "win32";
const nonceOf = (task) => /<<<PRIOR-AGENT-OUTPUT ([0-9a-f]{32})>>>/.exec(task)[1];
const bodyOf = (task) => task.slice(task.indexOf(">>>\n") + 4, task.lastIndexOf("\n<<<END"));
const keptOf = (task) => bodyOf(task).split("\n[grants ")[0];

/** Starts a real child that prints its argument. An emulated runtime cannot start itself, but can start printf. */
function echo(task) {
  const command = isWindows
    ? [process.execPath, ["-e", "fs.writeSync(1, process.argv[1])", "--", task]]
    : ["printf", ["%s", task]];
  return spawn(...command, { stdio: ["ignore", "pipe", "ignore"] });
}

/** One check for each export, under its name. */
const CHECKS = {
  // The fallback must not hide a binary that is broken.
  backend: (api) => assert.equal(api.backend, "native"),
  HANDOFF_MAX_BYTES: (api) => assert.equal(api.HANDOFF_MAX_BYTES, 32_768),
  MAX_ARG_STRLEN: (api) => assert.equal(api.MAX_ARG_STRLEN, 131_072),
  PLACEHOLDER: (api) => assert.equal(api.PLACEHOLDER, "{previous}"),

  fenceHandoff({ fenceHandoff }) {
    assert.equal(bodyOf(fenceHandoff("a\0\ud83d$&")), "a\0\ud83d$&");
    assert.notEqual(nonceOf(fenceHandoff("")), nonceOf(fenceHandoff("")));
    for (const [unit, bytes] of Object.entries({ a: 1, é: 2, 你: 3, "😀": 4, "\ude00": 3 })) {
      for (const count of [40_000, 1_100_000]) {
        const task = fenceHandoff(unit.repeat(count));
        assert.ok(keptOf(task) === unit.repeat(32_768 / bytes), `the tail of ${count} × ${unit}`);
        assert.ok(task.includes(`bytes of ${count * bytes};`), `the size of ${count} × ${unit}`);
      }
    }
    assert.throws(() => fenceHandoff(null), { name: "TypeError", code: "ERR_INVALID_ARG_TYPE" });
  },

  composeStepTask({ composeStepTask }) {
    assert.equal(composeStepTask("{previous}", undefined), "{previous}");
    assert.equal(composeStepTask("{previous} {previous}", "ANSWER").split("\nANSWER\n").length, 3);
    assert.throws(() => composeStepTask("{previous}".repeat(2e5), "x".repeat(40_000)), { name: "RangeError" });
  },

  chainStepSpec({ chainStepSpec }) {
    const tools = ["read"];
    const spec = chainStepSpec({ tools, task: "Go" }, "ANSWER");
    assert.deepEqual([Object.keys(spec), spec.tools === tools, bodyOf(spec.task)], [["tools", "task"], true, "ANSWER"]);
  },

  checkTemplate({ checkTemplate }) {
    const problems = checkTemplate("{outputs.reveiw} {Previous}", ["review"]);
    assert.deepEqual(
      problems.map(({ suggestion }) => suggestion),
      ["{outputs.review}", "{previous}"],
    );
  },

  escapeTemplate({ compose, escapeTemplate }) {
    assert.equal(compose(escapeTemplate("\\{outputs.a}")).task, "\\{outputs.a}");
  },

  async compose({ compose }, spillDir) {
    assert.equal(bodyOf(compose("{previous}", "a\0b\ud83d").task), "a␀b\ufffd");
    assert.equal(bodyOf(compose("", new Uint8Array(new SharedArrayBuffer(4)).fill(97).subarray(1)).task), "aaa");
    const gone = new Uint8Array(8);
    structuredClone(gone.buffer, { transfer: [gone.buffer] });
    assert.throws(() => compose("", gone), { code: "ERR_HANDOFF_DETACHED" });
    assert.throws(() => compose("{previous}"), { code: "ERR_HANDOFF_UNKNOWN_INPUT" });

    const awkward = 'say "hi" to C:\\dir\\ \\\\"界😀\\\\" \0'.repeat(9000);
    for (const target of isWindows ? [undefined, "windows"] : [undefined]) {
      const { task, inputs } = compose(
        '"{previous}\\',
        { verdict: "BLOCK", awkward },
        { target, maxInputBytes: 1e6, spillDir },
      );
      assert.deepEqual(
        inputs.map(({ truncated }) => truncated),
        [false, true],
      );
      assert.ok(fs.readFileSync(inputs[1].path, "utf8") === awkward, "the spill file is the raw output");
      assert.ok(Buffer.byteLength(task) > (isWindows ? 20_000 : 130_000), "the task is near its limit");
      const [child, chunks] = [echo(task), []];
      child.stdout.on("data", (chunk) => chunks.push(chunk));
      await once(child, "close");
      assert.ok(Buffer.concat(chunks).toString() === task, "the task arrives whole");
    }

    assert.ok(!compose("", "SECRET", { quarantine: true, spillDir }).task.includes("SECRET"));
    assert.throws(
      () => compose("", awkward, { spillDir: join(spillDir, "missing") }),
      (error) => error.code === "ERR_HANDOFF_SPILL" && error.cause.code === "ENOENT",
    );
  },

  cut({ cut }) {
    assert.deepEqual(cut("hi"), { text: "hi", totalBytes: 2, keptBytes: 2, truncated: false, warnings: [] });
    const items = Array.from({ length: 900 }, (_, id) => ({ id, ok: id !== 500 }));
    const { text } = cut(JSON.stringify(items, null, 2), { keep: "json", maxInputBytes: 256 });
    assert.deepEqual(JSON.parse(text).slice(-3), [items[500], "[items 501-898 omitted]", items[899]]);
  },

  async Capture({ Capture, compose }, spillDir) {
    const log = `${"\x1b[32m界\x1b[0m and a long stretch of plain text\r\n".repeat(300)}10%\rdone\x1b[K`;
    const { task, inputs } = compose(
      "",
      await Capture.from(echo(log).stdout, { clean: true, maxInputBytes: 256, spillDir }),
    );
    assert.equal(keptOf(task), `${"界 and a long stretch of plain text\n".repeat(6)}done`);
    assert.equal(fs.readFileSync(inputs[0].path, "utf8"), log);

    const missing = spawn("no-such-kiln");
    const [{ code }] = await once(missing, "error");
    await assert.rejects(Capture.from(missing), { code });

    const capture = new Capture();
    for (const byte of Buffer.from("😀")) capture.write(Uint8Array.of(byte));
    assert.throws(() => compose("", capture), { code: "ERR_HANDOFF_STATE" });
    capture.end();
    assert.equal(bodyOf(compose("", capture).task), "😀");
  },
};

module.exports = async function conform(api) {
  assert.deepEqual(Object.keys(api).toSorted(), Object.keys(CHECKS).toSorted());
  const spillDir = fs.mkdtempSync(join(tmpdir(), "chain-conformance-"));
  try {
    for (const check of Object.values(CHECKS)) await check(api, spillDir);
  } finally {
    fs.rmSync(spillDir, { recursive: true });
  }
  return `${Object.keys(CHECKS).length} exports conform`;
};
