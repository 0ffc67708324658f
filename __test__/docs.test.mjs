import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compose } from "chain-handoff";
import { expect, test } from "vitest";
import { ROOT, read } from "../scripts/run.mjs";
import { expectError } from "./support/errors.mjs";
import { withoutNonces } from "./support/fences.mjs";
import { plain } from "./support/lines.mjs";
import { scratchDir } from "./support/scratch.mjs";

const textOf = (file) => readFileSync(join(ROOT, file), "utf8");
const run = (code) => read(process.execPath, ["--input-type=module", "-e", code]);

// A `js` block is a whole program, and a `text` block right after it is its output.
const examples = ["README.md", ...readdirSync(join(ROOT, "docs")).map((page) => `docs/${page}`)].flatMap((page) =>
  Array.from(
    textOf(page).matchAll(/^```js\n([^]*?)^```\n(?:\n```text\n([^]*?)^```)?/gm),
    ([, code, output = ""], at) => [page, at + 1, code, output],
  ),
);

test("the README has its examples", () => {
  expect(examples.filter(([page]) => page === "README.md")).toHaveLength(2);
});

test("each link of the README leads to a file of the installed package", () => {
  const shipped = [...JSON.parse(textOf("package.json")).files, "LICENSE"];
  const links = Array.from(textOf("README.md").matchAll(/\]\((?!https:)([^)#]+)/g), ([, path]) => path);
  const isShipped = (path) => existsSync(join(ROOT, path)) && shipped.some((start) => path.startsWith(start));
  expect([links.length > 9, links.filter((path) => !isShipped(path))]).toEqual([true, []]);
});

test.each(examples)("%s: example %i prints what it says", (_page, _number, code, output) => {
  expect(withoutNonces(run(code))).toBe(withoutNonces(output));
});

test("the API page lists every option that compose takes, and every code that a test expects", () => {
  const { message } = expectError(() => compose("", "", { other: 1 }), TypeError, "ERR_HANDOFF_UNKNOWN_OPTION");
  const options = /The options are: (.*)\.$/.exec(message)[1].split(", ");
  const tests = readdirSync(join(ROOT, "__test__")).filter((file) => file.endsWith(".test.mjs"));
  const codes = tests.flatMap(
    (file) => textOf(`__test__/${file}`).match(/(?<=")(ERR|WARN)_(HANDOFF|INVALID|OUT)\w+/g) ?? [],
  );
  expect([options.includes("quarantine"), codes.includes("ERR_HANDOFF_SPILL")]).toEqual([true, true]);
  for (const name of [...codes, ...options]) expect(textOf("docs/api.md")).toContain(`| \`${name}\` |`);
});

test("the demo carries a failure from the middle of its own log, or of a named one, and fans in", () => {
  const file = join(scratchDir(), "my build.log");
  writeFileSync(file, `${plain(900)}oven.c:41: error: door undeclared\n${plain(900)}`);
  const [own, named] = [[], [file]].map((args) => read(process.execPath, ["examples/demo/chain.mjs", ...args]));
  for (const shown of [own, named])
    expect(shown).toMatch(/log: cut to[^]*Step 3.*\n {2}cause: whole.*\n {2}verdict: whole/);
  expect(own).toContain("It failed with: AssertionError: expected 904 to be 1222");
  expect(named).toContain("It failed with: oven.c:41: error: door undeclared");
});
