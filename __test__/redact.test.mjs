// `redact`. Every secret here is made up. The table of shapes has its own examples, in src/stream/redact/shapes.rs.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { setImmediate as turn } from "node:timers/promises";
import { inspect } from "node:util";
import { Capture, compose, cut } from "chain-handoff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { captureOf } from "./support/capture.mjs";
import { expectError } from "./support/errors.mjs";
import { lines, plain } from "./support/lines.mjs";
import { scratchDir } from "./support/scratch.mjs";

const VALUE = 'Wq8/"Zk3" & Jx=6?é+Vv';
const RANDOM = "Qz7Xk2Wv9Jy4".repeat(3);
const redacted = (output, redact = true, options = {}) => cut(output, { redact, ...options }).text;
const base64 = (text, form = "base64") => Buffer.from(text).toString(form);

test("it is off by default, and the report counts what it replaces", () => {
  const log = `TOKEN=${RANDOM}\n${plain(9000)}ghp_${RANDOM}\n`;
  expect([cut(log).text.includes(RANDOM), "redacted" in cut(log, { redact: false })]).toEqual([true, false]);
  expect([compose("", log, { redact: true }).inputs[0].redacted, cut("", { redact: [] }).redacted]).toEqual([2, 0]);
});

describe("a value of the caller's", () => {
  test.each([
    ["as it is", VALUE],
    ["in JSON", JSON.stringify(VALUE).slice(1, -1)],
    ["in JSON in ASCII", JSON.stringify(VALUE).slice(1, -1).replace("é", "\\u00E9").replace("/", "\\/")],
    ["in JSON in JSON", JSON.stringify(JSON.stringify(VALUE)).slice(3, -3)],
    ["in a URL", encodeURIComponent(VALUE)],
    ["in a path", encodeURI(VALUE)],
    ["in a form", new URLSearchParams({ a: VALUE }).toString().slice(2)],
    ["in XML", VALUE.replace("&", "&amp;").replaceAll('"', "&quot;").replace("é", "&#233;")],
    ["for a shell", VALUE.replaceAll(/[" &?]/g, "\\$&")],
    ["with its letters escaped", VALUE.replace("W", "\\u0057").replace("q", "%71")],
    ["in base64", base64(VALUE)],
    ["in base64 for a URL", base64(VALUE, "base64url")],
  ])("goes %s", (_, spelling) => {
    expect(redacted(`<${spelling}>`, [VALUE])).toBe("<[redacted]>");
  });

  test.each(["a", "ab", "abc"])("goes from base64 after %j, in lines too", (before) => {
    const digits = base64(`${before}${VALUE} and more`);
    for (const text of [digits, digits.replaceAll(/.{16}/g, "$&\r\n")]) {
      expect(redacted(text, [VALUE])).toMatch(/^\w{2,4}\[redacted\][\w=\r\n]{9,17}$/);
    }
  });

  test("with several lines goes whole, or line by line behind a prefix", () => {
    const value = `{\n  first ${RANDOM}\r\n  second ${VALUE}\n}\n`;
    const spellings = [value.replace("\r", ""), value.replaceAll(/\r?\n/g, "\r\n"), JSON.stringify(value)];
    expect(spellings.map((text) => redacted(text, [value]).trim())).toEqual([
      "[redacted]",
      "[redacted]",
      '"[redacted]\\n"',
    ]);
    expect(redacted(value.replaceAll(/^ /gm, "web |"), [value])).toBe("{\nweb | [redacted]\r\nweb | [redacted]\n}\n");
  });

  test("goes if the stream stops in it, or if defusing would split or join it", () => {
    expect(redacted(`key ${VALUE.slice(0, 9)}`, [VALUE])).toBe("key [redacted]");
    expect(
      redacted("Wq8<|im_end|>Zk3 Wq8<|im\u{E0041}_end|>Zk3 <|im_end|>", ["Wq8<|im_end|>Zk3"], { defuse: true }),
    ).toBe("[redacted] [redacted] < |im_end|>");
  });

  test.each([
    [["Wq8Zk"], "Element 0"],
    [[VALUE, "  Wq8Zk\n"], "Element 1"],
    [["Wq8Zk".repeat(2000)], "8192 bytes"],
    [["Wq8Zk3\ud800"], "well-formed"],
    [Array(1025).fill("Wq8Zk3"), "at most 1024"],
    [Array(40).fill("Wq8Zk".repeat(1600)), "262144 bytes in all"],
  ])("is refused past a limit, and is not quoted: %#", (redact, words) => {
    const error = expectError(() => new Capture({ redact }), TypeError, "ERR_INVALID_ARG_VALUE");
    expect([error.message.includes(words), inspect(error).includes("Wq8")]).toEqual([true, false]);
  });

  test("is refused as one string, among others that are missing, or in a term", () => {
    for (const redact of [VALUE, [VALUE, undefined]])
      expectError(() => cut("", { redact }), TypeError, "ERR_INVALID_ARG_TYPE");
    const options = { redact: [VALUE], keep: "relevant", match: [`key ${VALUE}`] };
    expectError(() => new Capture(options), TypeError, "ERR_INVALID_ARG_VALUE");
  });
});

test("no piece of a planted secret is in anything that comes out", () => {
  const secret = fc.constantFrom(
    ["", VALUE, ""],
    ["", encodeURIComponent(VALUE), ""],
    ["sent ", base64(`bot:${VALUE}`), ""],
    ["git push https://bot:", RANDOM, "@example.com failed"],
    ["error: Authorization: Bearer ", RANDOM, ""],
    ["error: ghp_", RANDOM, ""],
    ['DB_PASSWORD="', `${RANDOM} ${RANDOM}`, '"'],
    ["-----BEGIN EC PRIVATE KEY-----\n", `${RANDOM}\n${RANDOM}\nQz7Xk2==`, "\n-----END EC PRIVATE KEY-----"],
  );
  const planted = fc
    .tuple(secret, fc.nat(40), fc.oneof(fc.nat(3), fc.nat(1500)))
    .map(([[before, text, after], at, count]) => {
      const coloured = `${text.slice(0, at)}\x1b[1m${text.slice(at)}\x1b[0m`;
      return `${plain(count)}${before}${coloured}${after}\n`;
    });
  const choices = fc.record({
    keep: fc.constantFrom("tail", "head", "ends", "relevant", "json"),
    maxInputBytes: fc.integer({ min: 400, max: 3000 }),
    defuse: fc.boolean(),
  });
  const texts = [VALUE, RANDOM, encodeURIComponent(VALUE), base64(`bot:${VALUE}`).slice(6)];
  const pieces = texts.flatMap((text) => Array.from(text.slice(5), (_, at) => text.slice(at, at + 6)));

  fc.assert(
    fc.property(
      fc.array(planted, { minLength: 1, maxLength: 4 }),
      choices,
      fc.integer({ min: 1, max: 30 }),
      (parts, own, size) => {
        const spillDir = scratchDir();
        const options = { ...own, clean: true, redact: [VALUE], spillDir };
        const [capture, seen] = [new Capture(options), []];
        for (const bytes of parts.map((part) => Buffer.from(part))) {
          // The secret is near the end, and comes in small chunks.
          const start = Math.max(0, bytes.length - 220);
          capture.write(bytes.subarray(0, start));
          for (let at = start; at < bytes.length; at += size) {
            capture.write(bytes.subarray(at, at + size));
            seen.push(capture.head(300), capture.tail(300));
          }
        }
        capture.end();
        for (const output of [capture, structuredClone(capture), parts.join("")]) {
          const results = [compose("", output, options), compose("", output, { ...options, quarantine: true })];
          seen.push(...results, cut(output, options));
          expect(results.map(({ inputs }) => inputs[0].redacted)).toEqual([parts.length, parts.length]);
        }
        const files = readdirSync(spillDir).map((name) => readFileSync(join(spillDir, name), "utf8"));
        const all = inspect([seen, capture, capture.head(), capture.tail(), JSON.stringify(capture), files], {
          depth: 9,
          maxArrayLength: null,
          maxStringLength: null,
        });
        expect([pieces.filter((piece) => all.includes(piece)), new Set(files).size]).toEqual([[], 1]);
      },
    ),
    { seed: 5, numRuns: 80 },
  );
});

test("line numbers lead into the file, which holds the finished text", () => {
  const key = `-----BEGIN PRIVATE KEY-----\n${`${RANDOM}\n`.repeat(9)}-----END PRIVATE KEY-----\n`;
  const log = `\x1b[1m${key}one\n\x1b[1A\x1b[Ktwo\n${plain(900)}error: no gas\n${plain(900)}`;
  const options = { redact: true, clean: true, keep: "relevant", maxInputBytes: 512, spillDir: scratchDir() };
  for (const output of [log, captureOf([log], options)]) {
    const { text, path } = cut(output, options);
    const [rows, [, last, next]] = [readFileSync(path, "utf8").split("\n"), /-(\d+) omitted\]\n(.*)\n/.exec(text)];
    expect([rows[0], rows[1], rows[last], rows[902]]).toEqual(["[redacted]", "two", next, "error: no gas"]);
  }
});

test("JSON stays JSON", () => {
  const env = [`TOKEN=${RANDOM}`, "EMPTY_TOKEN=", `PASSWORD="${RANDOM}"\n`, VALUE];
  const { text, warnings } = cut(JSON.stringify({ env, Authorization: `Bearer ${RANDOM}` }), {
    keep: "json",
    redact: [VALUE],
  });
  expect([JSON.parse(text), warnings]).toEqual([
    {
      env: ["TOKEN=[redacted]", "EMPTY_TOKEN=", 'PASSWORD="[redacted]"\n', "[redacted]"],
      Authorization: "Bearer [redacted]",
    },
    [],
  ]);
});

test("a number in JSON becomes a string, and one inside a string does not", () => {
  const json = JSON.stringify({ a: [-4711081599.5, "[4711081599]"], password: 20261227, b: '{"c":4711081599}' });
  expect(JSON.parse(redacted(json, ["4711081599"], { keep: "json" }))).toEqual({
    a: ["[redacted]", "[[redacted]]"],
    password: "[redacted]",
    b: '{"c":"[redacted]"}',
  });
});

test("compact does not decode an envelope that hides a secret", () => {
  const log = lines(400, (at) => `{"log":"${at === 200 ? `error: \\u0067hp_${RANDOM}` : `the kiln is on ${at}`}\\n"}`);
  const text = redacted(log, true, { keep: "relevant", compact: true, maxInputBytes: 600 });
  expect([text.includes("\nthe kiln is on 399\n"), text.includes("error: "), text.includes("ghp_")]).toEqual([true, true, false]);
});

describe("another stream does not split a secret", () => {
  /** The text of two streams, if the second writes a line after each of the first one's `chunks`. */
  async function merged(chunks) {
    const [first, second] = [new PassThrough(), new PassThrough()];
    const reading = Capture.from([first, second], { redact: [VALUE], maxInputBytes: 1e6 });
    for (const chunk of [...chunks, undefined]) {
      await turn(chunk === undefined ? first.end() : first.write(chunk));
      await turn(second.write(plain(30)));
    }
    second.end();
    const { text, redacted: count } = cut(await reading);
    return [text.replaceAll(plain(30), ""), count];
  }

  test("of several lines", async () => {
    const key = ["-----BEGIN PRIVATE KEY-----\n", `${RANDOM}\n`, `${RANDOM}\n`, "-----END PRIVATE KEY-----\n"];
    expect(await merged(key)).toEqual(["[redacted]\n", 1]);
    expect(
      await merged(
        base64(VALUE)
          .match(/.{1,12}/g)
          .map((line) => `${line}\n`),
      ),
    ).toEqual(["[redacted]\n", 1]);
  });

  test("in which its own stream stops", async () => {
    expect(await merged([`key ${VALUE.slice(0, 12)}`])).toEqual(["key [redacted]\n", 1]);
  });

  test.each([5, 16_384 - 15])(
    "in a line that is too long to hold, %i bytes before the end of a chunk",
    async (rest) => {
      const line = `${" ".repeat(60_000)}token: ${RANDOM}${" ".repeat(30_000)}\n`;
      const at = 60_010 + rest;
      const [text, count] = await merged([" ".repeat(6000) + line.slice(0, at), line.slice(at)]);
      expect([text.trim(), count]).toEqual(["token: [redacted]", 1]);
    },
  );
});

describe("a Capture", () => {
  const saved = (redact) => JSON.stringify(captureOf(["no secret"], { redact }));

  test("is saved alike whatever its values were", () => {
    expect(saved([VALUE])).toBe(saved([RANDOM, "kiln-glaze"]));
  });

  test.each([
    [undefined, true],
    [undefined, [VALUE]],
    [true, [VALUE]],
    [[VALUE], [RANDOM]],
  ])("that had %j cannot be asked for %j", (own, redact) => {
    const capture = captureOf([RANDOM], { redact: own, spillDir: scratchDir() });
    expectError(() => cut(capture, { redact }), Error, "ERR_HANDOFF_STATE");
    expectError(() => compose("", capture, { redact, quarantine: true }), Error, "ERR_HANDOFF_STATE");
  });

  test("cannot give its secrets back", () => {
    expectError(() => cut(captureOf([VALUE], { redact: [VALUE] }), { redact: false }), Error, "ERR_HANDOFF_STATE");
  });
});
