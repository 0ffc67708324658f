import { runInNewContext } from "node:vm";
import { Capture, checkTemplate, compose } from "chain-handoff";
import { describe, expect, test } from "vitest";
import { expectError } from "./support/errors.mjs";
import { bodyOf } from "./support/fences.mjs";
import { scratchDir } from "./support/scratch.mjs";

const TYPE = [TypeError, "ERR_INVALID_ARG_TYPE"];
const VALUE = [TypeError, "ERR_INVALID_ARG_VALUE"];
const RANGE = [RangeError, "ERR_OUT_OF_RANGE"];
const OPTION = [TypeError, "ERR_HANDOFF_UNKNOWN_OPTION"];
const NAME = [TypeError, "ERR_HANDOFF_INVALID_NAME"];
const DETACHED = [TypeError, "ERR_HANDOFF_DETACHED"];
const TOO_LARGE = [RangeError, "ERR_HANDOFF_TOO_LARGE"];

const named = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`n${at}`, ""]));
const detach = (view) => structuredClone(view, { transfer: [view.buffer] });

test.each(
  [
    null,
    7,
    ["a"],
    new Map([["a", "b"]]),
    Promise.resolve("a"),
    new ArrayBuffer(1),
    new Uint16Array(1),
    Object("a"),
  ].map((value) => [value]),
)("%o is no output, alone or under a name", (value) => {
  expect(expectError(() => compose("", value), ...TYPE).message).toContain('"inputs"');
  expect(expectError(() => compose("", { review: value }), ...TYPE).message).toContain('"review"');
});

test("an undefined input is an error, not a dropped input", () => {
  expect(expectError(() => compose("", { a: "x", review: undefined }), ...TYPE).message).toContain('"review"');
});

test.each(["", "a b", "a.b", "é", "a\n", "n".repeat(65)])("%j is no name", (name) => {
  expectError(() => compose("", { [name]: "x" }), ...NAME);
  expectError(() => checkTemplate("", [name]), ...NAME);
});

test("a symbol is no name, and 64 characters are one", () => {
  expectError(() => compose("", { [Symbol("a")]: "x" }), ...NAME);
  const name = "aZ0_-".padEnd(64, "n");
  expect(compose(`{outputs.${name}}`, { [name]: "x" }).inputs[0].name).toBe(name);
});

test.each([
  [{ maxbytes: 1000 }, OPTION],
  [{ nonce: undefined }, OPTION],
  [{ target: "linux" }, VALUE],
  [{ target: 1 }, TYPE],
  [{ keep: "middle" }, VALUE],
  [{ maxBytes: "1000" }, TYPE],
  [{ maxBytes: null }, TYPE],
  [{ maxBytes: 0 }, RANGE],
  [{ maxBytes: 1000.5 }, RANGE],
  [{ maxBytes: NaN }, RANGE],
  [{ maxInputBytes: 255 }, RANGE],
  [{ maxInputBytes: Infinity }, RANGE],
  [{ clean: 1 }, TYPE],
  [{ spillDir: true }, TYPE],
  [{ spillDir: "" }, VALUE],
  [{ spillDir: "a\0b" }, VALUE],
  [{ spillDir: "a\nb" }, VALUE],
  [{ spillDir: "\ud800" }, VALUE],
  [{ quarantine: true }, VALUE],
])("the option %o is refused by name", (options, kind) => {
  expect(expectError(() => compose("", "x", options), ...kind).message).toContain(`"${Object.keys(options)[0]}"`);
});

test("an undefined option is one left out, and the largest limit is no limit", () => {
  expect(bodyOf("x", { target: undefined, maxBytes: undefined, clean: undefined })).toBe("x");
  expect(bodyOf("x", { maxBytes: Number.MAX_SAFE_INTEGER, maxInputBytes: Number.MAX_SAFE_INTEGER })).toBe("x");
});

test("the other arguments are checked too", async () => {
  for (const options of [null, "stdin", []]) expectError(() => compose("", "x", options), ...TYPE);
  expectError(() => compose(Buffer.from("t")), ...TYPE);
  expectError(() => checkTemplate(null, []), ...TYPE);
  for (const names of [undefined, "a", [1]]) expectError(() => checkTemplate("", names), ...TYPE);
  expectError(() => new Capture({ target: "stdin" }), ...OPTION);
  expectError(() => new Capture({ maxInputBytes: 1 }), ...RANGE);
  const sources = [null, "text", {}, [7]];
  await Promise.all(
    sources.map((source) => expect(Capture.from(source)).rejects.toMatchObject({ name: "TypeError", code: TYPE[1] })),
  );
});

describe("an object that is no output", () => {
  class Result {
    get text() {
      return "lost";
    }
  }

  test.each([
    ["a class with only a getter", new Result()],
    ["inherited outputs", Object.create({ review: "lost" })],
    ["hidden outputs", Object.defineProperty({}, "review", { value: "lost" })],
  ])("is not taken for no inputs: %s", (_, inputs) => {
    expectError(() => compose("Review", inputs), ...TYPE);
    expectError(() => compose("Review", "x", { earlier: inputs }), ...TYPE);
  });

  test("is told from an instance with its own fields, and from empty plain objects", () => {
    expect(bodyOf(Object.assign(new Result(), { review: "kept" }))).toBe("kept");
    for (const none of [{}, Object.create(null), runInNewContext("({})")]) expect(compose("Go", none).task).toBe("Go");
  });
});

test("inherited options are honoured, and other inherited keys are not options", () => {
  class Options {
    get quarantine() {
      return true;
    }
    helper() {}
  }
  for (const options of [Object.create({ quarantine: true, other: 1 }), new Options()]) {
    expect(compose("", "SECRET", Object.assign(options, { spillDir: scratchDir() })).task).not.toContain("SECRET");
  }
  expectError(() => new Capture(Object.create({ maxInputBytes: 1 })), ...RANGE);
});

test("a BigInt is named", () => {
  for (const call of [() => compose(1n), () => compose("", 1n), () => compose("", "", { maxBytes: 1n })]) {
    expect(expectError(call, ...TYPE).message).toContain("received bigint");
  }
});

test("objects and bytes from another realm are taken", () => {
  expect(bodyOf(runInNewContext("({ a: Uint8Array.of(104, 105) })"))).toBe("hi");
});

describe("a buffer that is gone", () => {
  test("is refused, though an empty one is not", () => {
    const view = Uint8Array.of(1);
    detach(view);
    expectError(() => compose("", view), ...DETACHED);
    expectError(() => new Capture().write(view), ...DETACHED);
    expect(bodyOf(new Uint8Array(0))).toContain("no output");
  });

  test("includes one that has shrunk from under its view", () => {
    const buffer = new ArrayBuffer(8, { maxByteLength: 8 });
    const view = new Uint8Array(buffer, 0, 8);
    buffer.resize(4);
    expectError(() => compose("", view), ...DETACHED);
  });

  test("includes one that a getter takes away during the call", () => {
    for (const call of [
      (a, trap) => compose("", a, trap("keep", "tail")),
      (a, trap) => compose("", trap("b", "x", { a })),
    ]) {
      const view = new Uint8Array(1e6);
      const trap = (key, value, rest = {}) =>
        Object.defineProperty(rest, key, { enumerable: true, get: () => detach(view) && value });
      expectError(() => call(view, trap), ...DETACHED);
    }
  });
});

describe("the hard limits", () => {
  const STDIN = { target: "stdin" };

  test("1,024 inputs", () => {
    expect(compose("", named(1024), STDIN).inputs).toHaveLength(1024);
    expectError(() => compose("", named(1025), STDIN), ...TOO_LARGE);
    expectError(() => checkTemplate("", Object.keys(named(1025))), ...TOO_LARGE);
  });

  test("a template of 16 MiB", () => {
    const template = "é".repeat(2 ** 23);
    expect(compose(template, undefined, STDIN).task.length).toBe(2 ** 23);
    expectError(() => compose(`${template}x`, undefined, STDIN), ...TOO_LARGE);
  });
});
