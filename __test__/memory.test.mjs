// Huge inputs, each in a process of its own with caps on heap and time.
import { expect, test } from "vitest";
import { isolated } from "./support/child.mjs";

const MB = 1e6;

// For the fallback, the engine's optimising compiler takes up to 15 MB, whatever the size of the input.
const BOUND = (process.env.EXPECTED_BACKEND === "wasm" ? 40 : 30) * MB;

test.each([
  ["latin1", "a"],
  ["utf16le", "你"],
])("a 400 MB %s output adds under 30 MB, and the result does not pin it", (encoding, fill) => {
  const { added, left, ending } = isolated(
    async ({ composeStepTask, fenceHandoff }, args) => {
      // The bytes stay alive meanwhile, so that the peak so far is the present size.
      const held = { bytes: Buffer.alloc(400e6, args.fill, args.encoding) };
      held.text = held.bytes.toString(args.encoding);
      const before = process.resourceUsage().maxRSS;
      const results = [fenceHandoff(held.text), composeStepTask("{previous}", held.text)];
      const after = process.resourceUsage().maxRSS;
      held.bytes = held.text = undefined;
      for (let round = 0; round < 5; round++) await new Promise((done) => setTimeout(done, 50, globalThis.gc()));
      return { added: (after - before) * 1024, left: process.memoryUsage().rss, ending: results[0].slice(-400) };
    },
    { argument: { encoding, fill } },
  );
  expect(added).toBeLessThan(30 * MB);
  expect(left).toBeLessThan(200 * MB);
  expect(ending).toContain(`bytes of ${fill === "a" ? 400 * MB : 600 * MB};`);
});

test("a result too long for the engine is refused before it is allocated", () => {
  const { name, code, added } = isolated(({ composeStepTask }) => {
    const before = process.resourceUsage().maxRSS;
    try {
      return composeStepTask("{previous}".repeat(2e6), "x".repeat(40_000)).length;
    } catch (error) {
      return { name: error.name, code: error.code, added: (process.resourceUsage().maxRSS - before) * 1024 };
    }
  });
  expect([name, code]).toEqual(["RangeError", "ERR_HANDOFF_TOO_LARGE"]);
  expect(added).toBeLessThan(100 * MB);
});

test("compose refuses a task of over 256 MiB before it builds any of it", () => {
  const { codes, added } = isolated(({ compose }) => {
    const [huge, template] = [Buffer.alloc(3e8), "{previous}".repeat(1e5)];
    const many = Object.fromEntries(Array.from({ length: 1024 }, (_, at) => [at, ""]));
    const before = process.resourceUsage().maxRSS;
    const calls = [
      ["", huge],
      [template, "x".repeat(3000)],
      [template, many],
    ];
    const attempts = calls.map(async (args) => compose(...args, { target: "stdin", maxInputBytes: 1e9 }));
    return Promise.allSettled(attempts).then((results) => ({
      codes: results.map(({ reason }) => reason?.code),
      added: (process.resourceUsage().maxRSS - before) * 1024,
    }));
  });
  expect(codes).toEqual(Array(3).fill("ERR_HANDOFF_TOO_LARGE"));
  expect(added).toBeLessThan(50 * MB);
});

test.each([false, true])("one line of 2 GB from a real child adds under 16 MB (clean: %s)", (clean) => {
  const { added, report, task } = isolated(
    async ({ Capture, compose }, options) => {
      const script = `const chunks = Array(process.argv[1] / 1e5).fill(Buffer.alloc(1e5, "x"));
        require("node:stream").Readable.from([...chunks, "END"]).pipe(process.stdout)`;
      let peak = 0;
      // The pipe's own chunks are garbage for the engine to collect, and would otherwise be most of what is measured.
      async function* output(bytes) {
        let count = 0;
        for await (const chunk of require("node:child_process").spawn(process.execPath, ["-e", script, bytes]).stdout) {
          yield chunk;
          if (++count % 32 !== 0) continue;
          globalThis.gc({ type: "minor" });
          peak = Math.max(peak, process.memoryUsage.rss());
        }
      }
      for await (const chunk of output("2e8")) chunk.at(0);
      const before = peak;
      const { task: text, inputs } = compose("", await Capture.from(output("2e9"), options));
      return { added: peak - before, report: inputs[0], task: text };
    },
    { argument: { clean } },
  );
  expect(added).toBeLessThan(16 * MB);
  expect(report).toMatchObject({ totalBytes: 2e9 + 3, truncated: true });
  expect(task).toContain("xxxEND\n[grants");
});

const auto = (format, start = "") => ({ keep: "auto", format, start });

test.each([
  ["300 MB of code", 3e8, "function XXXXXXXX(door) {\n  throw new Error('error: closed');\n}", auto("code")],
  ["matches in a million files", 13e7, "src/XXXXXXXX.c:41:throw('error: closed');", auto("matches")],
  ["a million folders", 3e7, "./src/XXXXXXXX/kiln.c", auto("paths")],
  ["a million rows", 13e7, 'XXXXXXXX,fired,"error: closed"', auto("table", "pot,state,note\n")],
  ["a million records", 13e7, '{"id":"XXXXXXXX","state":"error: closed"}', auto("json-lines")],
  ["a million sections", 13e7, "## XXXXXXXX has an error: it is closed", auto("markdown")],
  ["300 MB of different errors", 3e8, "kiln.c:41: error: the door of XXXXXXXX is undeclared in this scope", { format: "log" }],
  ["a million sources in prefixes", 13e7, "XXXXXXXX\t10:00:00   error: the door is undeclared", { compact: true, format: "log" }],
  ["a million sources in envelopes", 13e7, '{"job":"XXXXXXXX","out":"  error: no door\\n"}', { compact: true, format: "log" }],
])("%s add little memory when lines are chosen", { timeout: 600_000 }, (_, size, start, options) => {
  const { added, report, lines } = isolated(
    ({ Capture, compose }, args) => {
      const line = `${args.start.replace("error:", `error: ${"and so it cannot be opened, ".repeat(2)}`)}\n`;
      const [chunk, name] = [Buffer.alloc(1000 * line.length, line), line.indexOf("X")];
      let count = 0;
      const { format: _format, start: header = "", ...own } = args.options;
      const feed = (capture, bytes) => {
        capture.write(header);
        while (capture.totalBytes < bytes) {
          for (let at = name; at < chunk.length; at += line.length, count++) {
            for (let digit = 0; digit < 8; digit++) chunk[at + digit] = 103 + ((count >> (4 * digit)) & 15);
          }
          capture.write(chunk);
        }
        capture.end();
        return capture;
      };
      feed(new Capture(), 1e7);
      const before = process.resourceUsage().maxRSS;
      const { inputs } = compose("", feed(new Capture({ keep: "relevant", ...own }), args.size));
      return { added: (process.resourceUsage().maxRSS - before) * 1024, report: inputs[0], lines: count };
    },
    { argument: { size, start, options } },
  );
  expect(added).toBeLessThan(BOUND);
  expect([report.totalBytes >= size, lines > 1e6, report.format]).toEqual([true, true, options.format]);
});

test("a rare name is found late in 300 MB of code, with a focus of 1 MB, in little memory", { timeout: 600_000 }, () => {
  const { added, text } = isolated(({ Capture, cut }) => {
    const block = (name) => `function ${name}(door) {\n  return door.open(${"hinge, ".repeat(40)}latch);\n}\n\n`;
    const chunk = Buffer.from(Array.from({ length: 200 }, (_, at) => block(`open${at}`)).join(""));
    const focus = `${"Look at the door, and ".repeat(40_000)}roundGlazeWeight`;
    const feed = (capture, bytes) => {
      while (capture.totalBytes < 0.9 * bytes) capture.write(chunk);
      capture.write(block("roundGlazeWeight"));
      while (capture.totalBytes < bytes) capture.write(chunk);
      capture.end();
      return capture;
    };
    feed(new Capture(), 1e7);
    const before = process.resourceUsage().maxRSS;
    const result = cut(feed(new Capture({ keep: "auto", focus, maxInputBytes: 4096 }), 3e8));
    return { ...result, added: (process.resourceUsage().maxRSS - before) * 1024 };
  });
  expect(added).toBeLessThan(BOUND);
  expect(text).toMatch(/function roundGlazeWeight\(door\) \{\n.*latch\);\n\}/);
});

test("100 MB of secrets, and then one of 100 MB, add little memory with redact", { timeout: 600_000 }, () => {
  const { added, text, redacted } = isolated(({ Capture, cut }) => {
    const chunks = [`${"x".repeat(77)} TOKEN=abcd kiln-glaze\n`, "TOKEN=abcd"].map((line) => Buffer.alloc(1e5, line));
    const feed = (capture, count) => {
      for (const chunk of chunks) for (let at = 0; at < count; at++) capture.write(chunk);
      capture.end();
      return capture;
    };
    feed(new Capture(), 100);
    const before = process.resourceUsage().maxRSS;
    const result = cut(feed(new Capture({ redact: ["kiln-glaze"] }), 1000));
    return { ...result, added: (process.resourceUsage().maxRSS - before) * 1024 };
  });
  expect(added).toBeLessThan(BOUND);
  expect([redacted, text.slice(-27)]).toEqual([2e6 + 1, "[redacted]\nTOKEN=[redacted]"]);
});

test.each([
  ["of 300 MB on one line", 3e8, '{"id":"XXXXXXXX","state":"fired","shelves":[1,2,3]},'],
  [
    "that is indented",
    2e8,
    '  {\n    "id": "XXXXXXXX",\n    "note": "it is fired twice and left to cool on a shelf"\n  },\n',
  ],
  ["of failures that lie deep", 1e8, `${`{"${"k".repeat(99)}":`.repeat(99)}{"error":"XXXXXXXX"}${"}".repeat(99)},`],
  ["of different failures", 1e8, `{"error":"XXXXXXXX ${"and so it cannot be opened, ".repeat(4)}"},`],
])('an array %s adds little memory with keep: "json"', { timeout: 600_000 }, (_, size, item) => {
  const { added, text, warnings } = isolated(
    ({ Capture, cut }, args) => {
      const chunk = Buffer.alloc(100 * args.item.length, args.item);
      let count = 0;
      const feed = (capture, bytes) => {
        capture.write("[");
        while (capture.totalBytes < bytes) {
          for (let at = args.item.indexOf("X"); at < chunk.length; at += args.item.length, count++) {
            for (let digit = 0; digit < 8; digit++) chunk[at + digit] = 103 + ((count >> (4 * digit)) & 15);
          }
          capture.write(chunk);
        }
        capture.write('"the last"]');
        capture.end();
        return capture;
      };
      feed(new Capture(), 1e7);
      const before = process.resourceUsage().maxRSS;
      return {
        ...cut(feed(new Capture({ keep: "json" }), args.size)),
        added: (process.resourceUsage().maxRSS - before) * 1024,
      };
    },
    { argument: { size, item } },
  );
  expect(added).toBeLessThan(BOUND);
  expect([warnings, JSON.parse(text).at(-1)]).toEqual([[], "the last"]);
});

// When the engine collects is a matter of chance, so the bound is far above its usual 100 to 400 MB. A leak of just one
// of the buffers that each Capture holds would be twice the bound.
test.each([
  [20_000, 1e5],
  [100, 8e6],
])("%i dead Captures of %i bytes are freed, though the event loop never turns", (rounds, size) => {
  const peak = isolated(
    async ({ Capture }, args) => {
      const chunk = Buffer.alloc(args.size, "line\n");
      const options = args.size > 1e6 ? { maxInputBytes: args.size } : {};
      for (let round = 0; round < args.rounds; round++) await Capture.from([chunk], options);
      return process.resourceUsage().maxRSS * 1024;
    },
    { argument: { rounds, size } },
  );
  expect(peak).toBeLessThan(500 * MB);
});

test("a Capture that is no longer open does not keep the memory of later calls alive", () => {
  const { added, heads } = isolated(async ({ Capture, compose }) => {
    const [output, captures] = [Buffer.alloc(3e7, "line\n"), []];
    async function sizeAfter(rounds) {
      for (let round = 0; round < rounds; round++) {
        const discarded = new Capture();
        discarded.discard();
        captures.push([await Capture.from(["short"]), discarded]);
        compose("", output, { target: "stdin", maxInputBytes: 3e7 });
      }
      for (let turn = 0; turn < 5; turn++) await new Promise((done) => setTimeout(done, 50, globalThis.gc()));
      return process.memoryUsage.rss();
    }
    const before = await sizeAfter(1);
    return { added: (await sizeAfter(8)) - before, heads: captures.map(([ended]) => ended.head()) };
  });
  // In the fallback, each round would keep over 128 MiB.
  expect(added).toBeLessThan(500 * MB);
  expect(heads).toEqual(Array(9).fill("short"));
});

test("a Capture whose saved form is too long for a string is refused", () => {
  const code = isolated(async ({ Capture }) => {
    const capture = await Capture.from([Buffer.alloc(95e6, 1)], { maxInputBytes: 95e6 });
    try {
      return JSON.stringify(capture).length;
    } catch (error) {
      return error.code;
    }
  });
  expect(code).toBe("ERR_HANDOFF_TOO_LARGE");
});
