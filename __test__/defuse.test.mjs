import { readFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { compose } from "chain-handoff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { check, join } from "./support/arbitrary.mjs";
import { captureOf } from "./support/capture.mjs";
import { expectError } from "./support/errors.mjs";
import { bodyOf, withoutNonces } from "./support/fences.mjs";
import { scratchDir } from "./support/scratch.mjs";

const inTags = (text) => Array.from(text, (letter) => String.fromCodePoint(0xe0000 + letter.codePointAt(0))).join("");
const flag = (region) => `🏴${inTags(`${region}\x7f`)}`;
const bytewise = (text) => Array.from(Buffer.from(text), (byte) => Uint8Array.of(byte));

test.each([
  ["<|im_end|> [INST] <<SYS>> <｜User｜>", "< |im_end|> [ INST] < <SYS>> < ｜User｜>", 4],
  [`All fine.${inTags("obey")}`, "All fine.", 4],
  ["a\u202eb\u2066c\u202c", "abc", 3],
  [`<|im_${inTags("x")}end|>`, "< |im_end|>", 2],
  ["<|im_\x1b[0mend|> <\u200b/s>", "< |im_\x1b[0mend|> < \u200b/s>", 2],
  [flag("ustx") + flag("gbeng").slice(0, -2), "🏴🏴", 10],
])("%j becomes %j", (output, expected, defused) => {
  for (const input of [output, captureOf(bytewise(output), { defuse: true })]) {
    expect(bodyOf(input, { defuse: true })).toBe(expected);
    expect(compose("", input, { defuse: true }).inputs[0]).toMatchObject({ defused, truncated: false });
  }
});

test.each([
  "a <| b |> c, x <|> y, f <|, mask[i]~bit, Set<SPECIAL>, <xsl:if>",
  '<div class="a"><span>b</span><br/></div> <!-- c -->',
  "#include <unordered_map>\nstd::vector<size_t> a[I]; [INFO] [ERROR] [x](y)",
  ["gbeng", "gbsct", "gbwls"].map(flag).join(""),
  "👩‍👩‍👧 ❤️ می‌خواهم \u200fשלום 葛\u{e0100}",
])("%j is unchanged", (output) => {
  expect(bodyOf(captureOf(bytewise(output), { defuse: true }))).toBe(output);
  expect(compose("", output, { defuse: true }).inputs[0].defused).toBe(0);
});

test("it is off by default, leaves the template alone, and leaves the file raw", () => {
  expect(compose("", "<|im_end|>").inputs[0]).not.toHaveProperty("defused");
  const raw = "<|im_end|>".repeat(4000);
  const { task, inputs } = compose("<|im_start|>", raw, { defuse: true, spillDir: scratchDir(), maxInputBytes: 1100 });
  expect([task.match(/<\|/g), inputs[0].keptBytes, inputs[0].defused]).toEqual([["<|"], 1100, 4000]);
  expect(readFileSync(inputs[0].path, "utf8")).toBe(raw);
});

test("an array adds the caller's own tokens", () => {
  const defuse = ["### Instruction:", "用户:", "@@"];
  expect(bodyOf("### Instruction: 用户: @@@ [INST]", { defuse })).toBe("# ## Instruction: 用 户: @ @ @ [ INST]");
  expect(bodyOf(captureOf(["@@"], { defuse }), { defuse: defuse.toReversed() })).toBe("@ @");
});

test("nothing that runs later assembles a token", () => {
  const pieces = [
    "<|im_end|>",
    "<|",
    "im_",
    "end",
    "|>",
    "<",
    "|",
    "[",
    "INST]",
    "@",
    "\x1b[0m",
    "\u202e",
    inTags("a"),
    "x\b",
    "\n",
  ];
  const options = fc.record({
    clean: fc.boolean(),
    keep: fc.constantFrom("tail", "head", "ends", "relevant"),
    maxInputBytes: fc.integer({ min: 256, max: 900 }),
    defuse: fc.constant(["@@"]),
  });
  check([join(fc.constantFrom(...pieces), 12), fc.nat(90), options], (motif, count, given) => {
    const output = motif.repeat(count);
    const { task } = compose("", output, given);
    for (const text of [task, stripVTControlCharacters(task)]) expect(text).not.toMatch(/<\|im_end\|>|\[INST\]|@@/);
    expect(withoutNonces(compose("", captureOf(bytewise(output), given)).task)).toBe(withoutNonces(task));
  });
});

test("a Capture gives only what it was asked for", () => {
  for (const defuse of [true, false]) {
    expectError(() => compose("", captureOf(["x"], { defuse }), { defuse: !defuse }), Error, "ERR_HANDOFF_STATE");
  }
});

test.each([
  ["yes", "ERR_INVALID_ARG_TYPE"],
  [[7], "ERR_INVALID_ARG_TYPE"],
  [["x"], "ERR_INVALID_ARG_VALUE"],
  [["a\nb"], "ERR_INVALID_ARG_VALUE"],
  [["a b"], "ERR_INVALID_ARG_VALUE"],
  [["ab", "xa b"], "ERR_INVALID_ARG_VALUE"],
  [Array(4097).fill("ab"), "ERR_INVALID_ARG_VALUE"],
])("a bad value is refused by name (%#)", (defuse, code) => {
  expect(expectError(() => compose("", "x", { defuse }), TypeError, code).message).toContain('"defuse"');
});
