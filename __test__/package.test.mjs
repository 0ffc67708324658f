import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { backend, checkTemplate, compose } from "chain-handoff";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { instantiate } from "../lib/wasm-napi.js";
import { HOST } from "../scripts/platforms.mjs";
import { ROOT, read } from "../scripts/run.mjs";
import { hasWindowsDefault, isolated } from "./support/child.mjs";
import { scratchDir } from "./support/scratch.mjs";

const declarations = readFileSync(join(ROOT, "index.d.ts"), "utf8");
const inNode = (...args) => JSON.parse(read(process.execPath, args));

describe("index.d.ts", () => {
  const declared = Array.from(
    declarations.matchAll(/^export (?:function|class|const) (\w+)/gm),
    ([, name]) => name,
  ).toSorted();

  test("declares exactly what require and import give", () => {
    expect(inNode("-p", 'JSON.stringify(Object.keys(require("chain-handoff")).sort())')).toEqual(declared);
    expect(
      inNode("-e", 'import("chain-handoff").then((api) => console.log(JSON.stringify(Object.keys(api))))'),
    ).toEqual(declared);
  });

  test("declares exactly the methods of Capture", () => {
    const [body] = /^export class Capture [^]*?^}/m.exec(declarations);
    const methods = Array.from(body.matchAll(/^ {2}(?:static )?(\w+)\(/gm), ([, name]) => name);
    const real = `const { Capture } = require("chain-handoff");
      JSON.stringify([Capture, Capture.prototype].flatMap((owner) =>
        Object.getOwnPropertyNames(owner).filter((name) => typeof Object.getOwnPropertyDescriptor(owner, name).value === "function")))`;
    expect(inNode("-p", real).toSorted()).toEqual(methods.toSorted());
  });

  test("documents every export", () => {
    expect(declarations.match(/(?<!\*\/\n)^export \w.*/gm)).toBeNull();
  });
});

test("the backend and the default target are the expected ones", () => {
  expect(backend).toBe(process.env.EXPECTED_BACKEND ?? "native");
  const { length } = compose("", "x".repeat(2e5), { maxInputBytes: 2e5 }).task;
  expect(length <= 30_000).toBe(hasWindowsDefault);
});

/** What `script` prints in a copy of the package that has only these `binaries`. */
function inCopy(binaries, script, env) {
  const cwd = scratchDir();
  for (const file of ["index.js", "lib"]) cpSync(join(ROOT, file), join(cwd, file), { recursive: true });
  mkdirSync(join(cwd, "native"));
  for (const [name, content] of Object.entries(binaries)) writeFileSync(join(cwd, "native", name), content);
  return spawnSync(process.execPath, ["-e", script], {
    cwd,
    env: { ...process.env, NODE_OPTIONS: "", ...env },
    encoding: "utf8",
  });
}

describe.each([
  ["missing", {}, /No such file|could not be found|no such file/],
  ["broken", { [`${HOST}.node`]: "not a library" }, /too short|invalid|not a valid|not a mach-o|not valid mach-o/i],
])("a %s binary", (_, binaries, cause) => {
  test("with no fallback gets an error that says what to do", () => {
    const script =
      "try { require('./') } catch (e) { console.log(JSON.stringify([e.code, e.message, e.cause.message])) }";
    const [code, message, causeMessage] = JSON.parse(inCopy(binaries, script).stdout);
    expect(code).toBe("ERR_HANDOFF_LOAD");
    expect(causeMessage).toMatch(cause);
    for (const part of [causeMessage, "has no fallback", "npm run build"]) expect(message).toContain(part);
  });

  test.runIf(backend === "wasm")("gives way to the fallback, and NODE_DEBUG says why", () => {
    const all = { ...binaries, "wasm.js": readFileSync(join(ROOT, "native/wasm.js")) };
    const { stdout, stderr } = inCopy(all, "console.log(require('./').backend)", { NODE_DEBUG: "chain-handoff" });
    expect([stdout, stderr]).toEqual(["wasm\n", expect.stringMatching(cause)]);
  });
});

describe("the backend", () => {
  test("turns a panic into a coded error, after which calls and open Captures work", () => {
    const result = isolated(({ Capture, compose: build }) => {
      const capture = new Capture();
      capture.write("before, ");
      // A string that is shorter than it was is something that the addon asserts cannot be.
      const { slice } = String.prototype;
      // oxlint-disable-next-line no-extend-native -- this is how the test causes a panic
      const setSlice = (value) => Object.defineProperty(String.prototype, "slice", { value });
      setSlice(() => "");
      let error;
      try {
        build("", "x".repeat(1e5));
      } catch (thrown) {
        error = thrown;
      }
      setSlice(slice);
      capture.write("after");
      capture.end();
      return [error.code, error.message, build("", capture).inputs[0].keptBytes];
    });
    expect(result).toEqual(["ERR_HANDOFF_INTERNAL", expect.stringContaining("fewer units"), 13]);
  });

  test("takes a Proxy of an array for an array", () => {
    const names = new Proxy(["@@"], {});
    expect(compose("", "@@", { keep: "relevant", match: names, defuse: names }).inputs[0].defused).toBe(1);
    expect(checkTemplate("{outputs.a}", new Proxy(["a"], {}))).toEqual([]);
  });

  test("in WebAssembly refuses a build with an import that it does not know", () => {
    // The header, one type of function, and one import of that type.
    const bytes = Buffer.from("\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x02\x10\x01\x03env\x08napi_new\0\0", "latin1");
    expect(() => instantiate(new WebAssembly.Module(bytes))).toThrow("imports napi_new");
  });

  test.runIf(backend === "wasm")("takes its nonces from the system's generator", () => {
    const fill = vi.spyOn(crypto, "getRandomValues").mockImplementation((bytes) => bytes.fill(0xab));
    onTestFinished(() => fill.mockRestore());
    expect(compose("", "x").task).toContain("ab".repeat(16));
  });
});
