import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { compose, cut } from "chain-handoff";
import { expect, test } from "vitest";
import { ROOT, read } from "../scripts/run.mjs";
import { expectError } from "./support/errors.mjs";
import { withoutNonces } from "./support/fences.mjs";
import { lines, plain } from "./support/lines.mjs";
import { scratchDir } from "./support/scratch.mjs";

const textOf = (file) => readFileSync(join(ROOT, file), "utf8");
const run = (code) => read(process.execPath, ["--input-type=module", "-e", code]);

const SHIPPED = [...JSON.parse(textOf("package.json")).files, "README.md", "LICENSE"];
const MANUAL = SHIPPED.filter((file) => file.endsWith(".md"));
const FOR_DEVELOPERS = [
  ...["architecture", "benchmarks", "releasing", "saved-form"].map((name) => `docs/${name}.md`),
  ...["eval", "src/choose", "src/stream/terminal"].map((folder) => `${folder}/README.md`),
];

// A `js` block is a whole program, and a `text` block right after it is its output.
const examples = MANUAL.flatMap((page) =>
  Array.from(
    textOf(page).matchAll(/^```js\n([^]*?)^```\n(?:\n```text\n([^]*?)^```)?/gm),
    ([, code, output = ""], at) => [page, at + 1, code, output],
  ),
);

const formats = Array.from(
  textOf("docs/formats.md").matchAll(
    /^### `(.*)`[^]*?```before\n([^]*?)```\n\nIn (\d+) bytes:\n\n```after\n([^]*?)\n```/gm,
  ),
  (match) => match.slice(1),
);

test("the README has its examples, and every format has one", () => {
  expect(examples.filter(([page]) => page === "README.md")).toHaveLength(3);
  const [, declared] = /type Format =([^;]*)/.exec(textOf("index.d.ts"));
  expect(formats.map(([name]) => name).toSorted()).toEqual(declared.match(/[a-z-]+/g).toSorted());
});

/** Makes a line for each number in a range such as `{1..90}`. */
const expand = (text) =>
  text.replace(/^(.*)\{(\d+)\.\.(\d+)\}(.*)\n/gm, (_, start, first, last, end) =>
    lines(last - first + 1, (at) => `${start}${Number(first) + at}${end}`),
  );

test.each(formats)("%s is cut as the manual shows", (format, before, bytes, after) => {
  const result = cut(expand(before).replaceAll("␀", "\0"), { keep: "auto", maxInputBytes: Number(bytes) });
  expect([result.format, result.text.trimEnd()]).toEqual([format, after]);
});

const anchorsOf = (page) =>
  Array.from(textOf(page).matchAll(/^#+ (.*)/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each([...MANUAL, ...FOR_DEVELOPERS])("each link of %s works, in the package if the page is there", (page) => {
  const isBroken = ([, path, anchor]) => {
    const file = path ? normalize(join(dirname(page), path)).replaceAll("\\", "/") : page;
    const isShipped = SHIPPED.some((entry) => file === entry || file.startsWith(`${entry}/`));
    if (!existsSync(join(ROOT, file)) || (MANUAL.includes(page) && !isShipped)) return true;
    return anchor !== undefined && !anchorsOf(file).includes(anchor);
  };
  const links = Array.from(textOf(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g));
  expect(links.filter(isBroken).map(([link]) => link)).toEqual([]);
});

test("the manual has at most 10,000 words", () => {
  expect(MANUAL.map(textOf).join(" ").split(/\s+/).length).toBeLessThanOrEqual(10_000);
});

test.each([
  ["names.rs", "WORDS"],
  ["tokens.rs", "PREFIXES"],
])("the manual lists all that redact looks for in %s", (file, list) => {
  const [, entries] = new RegExp(`pub const ${list}.*\n([^]*?)\n];`).exec(textOf(`src/stream/redact/${file}`));
  for (const [, entry] of entries.matchAll(/"(.*?)"/g)) expect(textOf("docs/safety.md")).toContain(`\`${entry}\``);
});

test("each control token that the manual lists is defused", () => {
  const [, table] = /\| Family.*\n.*\n([^]*?)\n\n/.exec(textOf("docs/safety.md"));
  const tokens = Array.from(table.matchAll(/`([<[\]].*?)`/g), ([, token]) => token.replaceAll("\\", ""));
  const isDefused = (token) => ["name", "1"].some((part) => cut(token.replace("*", part), { defuse: true }).defused);
  expect([tokens.length > 50, tokens.filter((token) => !isDefused(token))]).toEqual([true, []]);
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
