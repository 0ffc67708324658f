// `keep: "json"`.
import { compose } from "chain-handoff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { captureOf } from "./support/capture.mjs";
import { expectError } from "./support/errors.mjs";
import { bodyOf, withoutNonces } from "./support/fences.mjs";
import { expectPartOf } from "./support/json.mjs";
import { nameOf, plain } from "./support/lines.mjs";

const many = (count, item) => Array.from({ length: count }, (_, at) => item(at));
const pots = (count, special = {}) =>
  many(count, (at) => ({ id: `pot-${at}`, shelf: at % 5, state: "fired", grams: 100 + at, ...special[at] }));

/** The JSON that crosses of `output`, which is a text or else a value. */
function crossing(output, maxInputBytes, options) {
  const text = typeof output === "string" || ArrayBuffer.isView(output) ? output : JSON.stringify(output);
  const body = bodyOf(text, { keep: "json", maxInputBytes, target: "stdin", ...options });
  const json = body.replace(/\n\[grants \w{32}\] this output was truncated .* its JSON values.*$/, "");
  expect(Buffer.byteLength(json)).toBeLessThanOrEqual(maxInputBytes);
  return json;
}

const kept = (...args) => JSON.parse(crossing(...args));
const idsOf = (items) => items.flatMap(({ id }) => (id ? [Number(id.slice(4))] : []));
const warningsOf = (output, options) => compose("", output, { keep: "json", ...options }).warnings;

describe("against JSON.parse", () => {
  const unit = fc.constantFrom("a", " ", "\\", '"', "\n", "é", "😀", "\u0001", "kiln", "Error: ");
  const string = fc
    .tuple(fc.string({ unit }), fc.oneof(fc.nat(2), fc.nat(300)))
    .map(([text, times]) => text.repeat(times));
  const key = fc.oneof(
    fc.constantFrom("error", "ok", "status"),
    fc.string({ unit }).map((text) => `k${text}`),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { depthSize: "medium", maxDepth: 5 },
      fc.oneof(string, fc.integer(), fc.boolean(), fc.constant(null), fc.constant(1.5e-9)),
      fc.dictionary(key, tie("value"), { maxKeys: 6, noNullPrototype: true }),
      fc.array(tie("value"), { maxLength: 5 }),
      fc
        .tuple(string, fc.nat(300))
        .map(([text, count]) => many(count, (at) => ({ at, text: text.slice(0, 9).toWellFormed() }))),
    ),
  }));
  const inAscii = (text) =>
    text.replaceAll(/[^\0-~]/g, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const spelling = fc.constantFrom(
    (whole) => JSON.stringify(whole),
    (whole) => inAscii(JSON.stringify(whole)),
    (whole) => `\uFEFF${JSON.stringify(whole, null, 2).replaceAll("\n", "\r\n")}\r\n`,
  );
  const terms = fc.constantFrom({}, { match: ["kiln", "😀"] }, { ignore: ["a", "error"] });

  test("what crosses parses, and every value in it is at its own path", () => {
    fc.assert(
      fc.property(value, spelling, fc.integer({ min: 256, max: 3000 }), terms, (whole, spell, budget, options) => {
        expectPartOf(kept(spell(whole), budget, options), whole);
      }),
      { seed: 2, numRuns: 600 },
    );
  });

  test("a text gets the warning exactly if JSON.parse refuses it", () => {
    const tokens = [
      ...'[]{},:" \n\t\\/-+.019eEux\u0001é',
      "true",
      "null",
      '"a"',
      "\\u00e9",
      '{"a":',
      "[1,",
      "1]",
      "fals",
    ];
    const text = fc.string({ unit: fc.constantFrom(...tokens), maxLength: 7 });
    const parses = (each) => {
      try {
        JSON.parse(each);
        return true;
      } catch {
        return false;
      }
    };
    const around = fc.constantFrom(["", ""], ["[", "]"], ['"', '"'], ['{"a":1', "}"], ["[0", "]"]);
    fc.assert(
      fc.property(text, around, (middle, [before, after]) => {
        const output = before + middle + after;
        const bytes = Array.from(Buffer.from(output), (byte) => Buffer.of(byte));
        const counts = [output, captureOf(bytes, { keep: "json" })].map((each) => warningsOf(each).length);
        expect(counts).toEqual(parses(output) ? [0, 0] : [1, 1]);
      }),
      { seed: 3, numRuns: 6000 },
    );
  });
});

test("an output that fits crosses as it is, and one that fits without its white space loses no value", () => {
  const indented = JSON.stringify(pots(9), null, 8);
  expect([crossing(indented, 9000), crossing(indented, 600)]).toEqual([indented, JSON.stringify(pots(9))]);
});

test("numbers and strings stay as they were written", () => {
  const start = String.raw`{"big":12345678901234567890,"price":1.10,"tiny":-0E-9,"name":"\u00e9\/é"`;
  expect(crossing(`${start},"pots":${JSON.stringify(pots(900))}}`, 512)).toContain(start);
});

test("small members come before large ones, wherever they stand", () => {
  const byName = Object.fromEntries(pots(9000).map((pot) => [pot.id, pot]));
  const page = { cursor: "c".repeat(220), hasMore: true };
  const output = { pots: pots(9000), note: "n".repeat(9e4), ...byName, total: 9000, page };
  expect(kept(output, 4096)).toMatchObject({ total: 9000 });
  expect(kept({ pots: pots(9000), total: 9000, page }, 1024)).toMatchObject({ total: 9000, page });
});

test.each([
  ["says that it failed", { state: "FAILED" }],
  ["has an error", { error: { text: "x".repeat(300) } }],
  ["has a rare value", { state: "drying" }],
  ["has a rare key", { cracks: 2 }],
  ["has a match", { grams: 777_777 }, { match: ['"grams": 777777'] }],
  ["has a match that JSON escapes", { id: 'pot-61000"' }, { match: ['61000"'] }],
])("of an array, the first, the last and one that %s cross", (_, special, options) => {
  const text = crossing({ pots: pots(90_000, { 61_000: special }) }, 1024, options);
  expect(text).toMatch(/"pot-0".*"pot-61000.*"\[[0-9a-f]{8}\] items 61001-\d+ omitted".*"pot-89999"/);
});

test("a long array of numbers keeps its ends and a failure under their own numbers, however it is chunked", () => {
  const numbers = many(9000, (at) => (at === 7000 ? "error: no gas" : at / 8));
  const options = { keep: "json", maxInputBytes: 512 };
  for (const text of [JSON.stringify(numbers), JSON.stringify(numbers, null, 2)]) {
    const whole = crossing(text, 512);
    expect(whole).toMatch(/^\[0,0.125,.*-6999 omitted","error: no gas",".{10} items 7001-.*,1124.875\]$/);
    expect(withoutNonces(bodyOf(captureOf(text, options)))).toContain(withoutNonces(whole));
    expect(warningsOf(text.replace("999.5", "999.5.5"), options)).toMatchObject([{ code: "WARN_HANDOFF_NOT_JSON" }]);
  }
  expect(kept(numbers, 512, { match: ["600.25"] })).toContain(600.25);
  expect(kept([...many(9000, (at) => at % 2), 7, 0, 1, ...many(900, () => 0)], 512)).toContain(7);
});

test("a failure of another kind comes before the copies of one, and those before plain items", () => {
  const special = Object.fromEntries(
    many(200, (at) => [1000 + at, { error: at === 150 ? "no door" : `no gas ${at}` }]),
  );
  expect(idsOf(kept(pots(5000, special), 1024))).toContain(1150);
  expect(idsOf(kept(pots(5000, special), 16_000)).filter((id) => id in special)).toHaveLength(200);
});

test("an item comes with the short members of what it is in, even if those follow it", () => {
  const suites = many(40, (at) => ({ tests: pots(90, { 50: { state: "failed" } }), title: nameOf(at) }));
  for (const budget of [1024, 1100, 1500, 3000]) {
    const shown = kept({ suites }, budget).suites.filter((suite) => suite.tests);
    expect([shown.length > 1, shown.filter((suite) => !suite.title)]).toEqual([true, []]);
  }
});

test("a long string is clipped in its middle, and around a match", () => {
  const log = `start ${plain(9000)}cone 6\n${plain(9000)} end`;
  const clip = String.raw`\.\.\.\[\w{8}\] \d+ bytes omitted\.\.\.`;
  expect(kept({ log }, 512).log).toMatch(new RegExp(`^start amber[^[]+${clip}[^[]+ end$`));
  expect(kept(JSON.stringify(log), 900, { match: ["cone 6"] })).toMatch(
    new RegExp(`${clip}[^[]+\ncone 6\n[^[]+${clip}`),
  );
});

test("a long string shares the room with plain items, however deep it lies", () => {
  const output = { choices: [{ message: { parts: [{ text: plain(900) }] } }], pots: pots(900) };
  const { choices, pots: items } = kept(output, 4096);
  const sizes = [choices, items].map((part) => JSON.stringify(part).length);
  expect(Math.min(...sizes)).toBeGreaterThan(1700);
});

test("`ignore` puts last a member by its key, and a record by a value in it", () => {
  const special = { 300: { state: "failed" }, 600: { state: "failed", by: { name: "flaky" } } };
  const output = { debug: "d".repeat(150), pots: pots(900, special) };
  const [usual, ignoring] = [{}, { ignore: ["flaky", "debug"] }].map((options) => kept(output, 1024, options));
  const seen = (each) => [idsOf(each.pots).filter((id) => id in special), "debug" in each];
  expect([seen(usual), seen(ignoring)]).toEqual([
    [[300, 600], true],
    [[300], false],
  ]);
  expect(idsOf(kept(output, 1024, { ignore: ["flaky"], match: ["pot-600"] }).pots)).toContain(600);
});

test("indentation, CRLF, a byte order mark and colours change nothing", () => {
  const output = { pots: pots(900, { 500: { state: "failed" } }) };
  const indented = JSON.stringify(output, null, "\t");
  const spellings = [
    indented,
    `\uFEFF${indented.replaceAll("\n", "\r\n")}`,
    Buffer.from(`\uFEFF${indented}`, "utf16le"),
    indented.replaceAll(/"\w+":/g, "\x1b[34m$&\x1b[0m"),
  ];
  const texts = [output, ...spellings].map((each) => withoutNonces(crossing(each, 1024, { clean: true })));
  expect(new Set(texts).size).toBe(1);
});

describe("what is not JSON", () => {
  const whole = JSON.stringify(pots(900), null, 1);

  test.each([
    ["breaks the syntax", `${plain(300)}error: no gas\n${plain(300)}`],
    ["breaks the syntax", whole.replace('"pot-700"', "'pot-700'")],
    ["stops before", whole.slice(0, -9)],
    [
      "JSON Lines",
      pots(900)
        .map((pot) => JSON.stringify(pot))
        .join("\n"),
    ],
    ["more than 128 deep", "[\n".repeat(129) + "]\n".repeat(129)],
    ["over 4096 bytes", `{"${"k".repeat(5000)}":1}`],
  ])("is chosen by lines, with a warning that says: %s", (reason, output) => {
    const [json, relevant] = ["json", "relevant"].map((keep) => compose("", output, { keep, maxInputBytes: 500 }));
    expect(withoutNonces(json.task)).toBe(withoutNonces(relevant.task));
    expect(json.warnings).toEqual([
      { code: "WARN_HANDOFF_NOT_JSON", input: "previous", message: expect.stringContaining(reason) },
    ]);
  });

  test("if it is huge and stops early, its ends and its matches cross, under their own numbers", () => {
    const rows = JSON.stringify(pots(90_000), null, 1).split("\n").slice(0, -2);
    const body = bodyOf(rows.join("\n"), { keep: "json", maxInputBytes: 4096, match: ["pot-20000"] });
    const after = rows.indexOf('  "id": "pot-20000",') + 1;
    const [, first] = /pot-20000[^]*?\] lines (\d+)-/.exec(body);
    expect([Number(first) - after < 99, /^\[\n[^]*"grams": 90099\n/.test(body)]).toEqual([true, true]);
  });

  test("a short Capture can be asked for JSON or not, and the warning follows", () => {
    const [json, tail] = ["json", "tail"].map((keep) => captureOf([plain(9)], { keep }));
    expect([warningsOf(tail).length, warningsOf(json, { keep: "tail" }).length]).toEqual([1, 0]);
  });
});

test("`compact` is not for JSON", () => {
  expectError(() => compose("", "1", { keep: "json", compact: true }), TypeError, "ERR_INVALID_ARG_VALUE");
});
