import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HOST, SHIPPED } from "../scripts/platforms.mjs";
import { ROOT, read } from "../scripts/run.mjs";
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

test.each([
  ["missing", undefined, /No such file|could not be found|no such file/],
  ["broken", "not a library", /too short|invalid|not a valid|not a mach-o|not valid mach-o/i],
])("a %s binary gets an error that says what to do", (_, content, cause) => {
  const folder = scratchDir();
  copyFileSync(join(ROOT, "index.js"), join(folder, "index.js"));
  mkdirSync(join(folder, "native"));
  if (content) writeFileSync(join(folder, "native", `${HOST}.node`), content);
  const script =
    "try { require('./') } catch (e) { console.log(JSON.stringify([e.code, e.message, e.cause.message])) }";
  const [code, message, causeMessage] = JSON.parse(spawnSync(process.execPath, ["-e", script], { cwd: folder }).stdout);
  expect(code).toBe("ERR_HANDOFF_LOAD");
  expect(causeMessage).toMatch(cause);
  for (const part of [`for ${HOST}:`, causeMessage, Object.keys(SHIPPED).join(", "), "npm run build"])
    expect(message).toContain(part);
});
