// `keep: "relevant"` on answers in Markdown, and on diffs.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { kept, lines, nameOf } from "./support/lines.mjs";

const prose = (count, from = 0) =>
  lines(count, (at) => `The pot called ${nameOf(from + at)} is left to dry overnight.`);
const fenced = (code, mark = "```") => `${mark}js\n${code}${mark}\n`;
const trace = (count) => lines(count, (at) => `TypeError: ${nameOf(at)} is no function\n    at fire (kiln.js:${at}:1)`);
const missing = (text, wanted) => wanted.filter((part) => !text.includes(part));
const range = (count) => Array.from({ length: count }, (_, at) => at);

/** The bytes that are shown under each line that matches `head`. */
const sizesUnder = (text, head) =>
  text
    .replaceAll(/^~ .*\n?/gm, "")
    .split(head)
    .slice(1)
    .map((part) => part.length);

describe("Markdown", () => {
  const plan = (heading) => lines(8, (at) => `${heading(at)}\n\nOpening ${at}.\n\n${prose(30 + 40 * at, 500 * at)}`);

  test.each([
    ["#", (at) => `## Step ${at}`],
    ["a rule", (at) => `Step ${at}\n------`],
    ["bold", (at) => `**Step ${at}**`],
  ])("headings by %s come first, then openings, and the sections share the rest", (_, heading) => {
    const [small, larger, large] = [900, 1400, 12_000].map((budget) => kept(plan(heading), budget));
    const [steps, openings] = ["Step", "Opening"].map((word) => range(8).map((at) => `${word} ${at}`));
    expect([missing(small, steps), missing(larger, [...steps, ...openings])]).toEqual([[], []]);
    const sizes = sizesUnder(large, /Step \d/);
    expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThan(200);
  });

  test("a higher heading comes before a lower one, and the opening and the end before most", () => {
    const parts = lines(6, (at) => `## Part ${at}\n\n${lines(30, (sub) => `### Detail ${at}.${sub}\n\n${prose(3)}`)}`);
    const text = kept(`# Title\n\nIt opens so.\n\n${parts}It ends so.\n`, 1500);
    expect(missing(text, ["It opens so.", "It ends so.", ...range(6).map((at) => `## Part ${at}`)])).toEqual([]);
  });

  test.each([
    ["a fence", fenced(trace(300))],
    ["a quotation", trace(4).replaceAll(/^(?=.)/gm, "> ")],
    ["an indented exit", "    make: *** [all] Error 1\n"],
    ["a list", "1) Dry it.\n2) Fire it.\n"],
  ])("an error in %s takes no room from another section", (_, quoted) => {
    const review = `## Blocker\n\n${prose(12)}\n## Nit\n\n${prose(12, 100)}\n${quoted}\n## Praise\n\n${prose(200, 200)}`;
    expect(kept(review, 3072)).toContain(prose(12));
  });

  test("an error in a long quoted log is still what crosses of that", () => {
    const steps = lines(900, (at) => `step ${at}`);
    expect(kept(`It fails like this:\n\n${fenced(steps + trace(1) + steps)}`, 2048)).toContain(trace(1));
  });

  test("an answer with no heading keeps both ends, in a script with no spaces too", () => {
    const answer = lines(400, (at) => `第${at}步需要先把窑烧热。${at === 200 ? "\n1) FAILED" : ""}`);
    expect(missing(kept(answer, 2048), ["第0步", "第5步", "第380步", "第399步"])).toEqual([]);
  });

  test("no fence is left open, and no row is without its header", () => {
    const table = (count, from) =>
      `| Pot ${from} | Cone |\n| --- | --: |\n${lines(count, (at) => `| row ${from} | ${at} |`)}\n`;
    const block = fc.tuple(fc.nat(5), fc.oneof(fc.nat(3), fc.nat(80)));
    const blocks = [
      (count, from) => `## Part ${from}\n\n${prose(count)}`,
      (count) => fenced(trace(count)),
      (count) => fenced(`## code\n~~~\n${prose(count)}`, "````"),
      (count) => fenced(`diff --git a/x b/x\n@@ -1 +1 @@\n${lines(count, (at) => `+row ${at}`)}`),
      (count) => fenced(`${"x".repeat(99 * count)}\n`),
      table,
    ];
    fc.assert(
      fc.property(fc.array(block, { maxLength: 14 }), fc.integer({ min: 256, max: 5000 }), (parts, budget) => {
        const answer = `# Answer\n\n${parts.map(([kind, count], at) => blocks[kind](count, at)).join("")}`;
        const text = kept(answer, budget, { match: ["| 7 |", "kiln.js:9:"] });
        expect((text.match(/^`+\w*$/gm) ?? []).join(" ")).toMatch(/^(?:(`+)js \1(?: |$))*$/);
        for (const [, from] of text.matchAll(/^\| row (\d+)/gm)) {
          expect(text).toContain(`| Pot ${from} | Cone |\n| --- | --: |\n`);
        }
      }),
      { seed: 1, numRuns: 400 },
    );
  });

  test.each([
    ["a fence that names Markdown", (answer) => `Here it is:\n\n\`\`\`markdown\n${answer}\`\`\`\n`],
    ["a bare fence", (answer) => `\`\`\`\n${answer}\`\`\`\n`],
    ["indentation", (answer) => answer.replaceAll(/^(?=.)/gm, "    ")],
  ])("an answer in %s is still an answer, and leaves no fence open", (_, wrap) => {
    const answer = wrap(lines(6, (at) => `## Part ${at}\n\n${prose(40)}\n${fenced(trace(3))}`) + prose(2));
    for (const budget of [1500, 3000, 9000]) {
      const text = kept(answer, budget);
      expect([text.match(/## Part/g).length, (text.match(/```/g) ?? []).length % 2]).toEqual([6, 0]);
    }
  });

  test("a file that a viewer has numbered keeps more of its top, and still every heading", () => {
    const text = lines(8, (at) => `## Part ${at}\n\n${prose(40, 40 * at)}`);
    const numbered = text.split("\n").map((line, at) => `${at + 1}\t${line}`);
    const [plain, viewed] = [text, numbered.join("\n")].map((output) => kept(output, 8192));
    expect(
      [plain, viewed].map((shown) => [shown.includes(`${nameOf(39)} is`), shown.match(/## Part/g).length]),
    ).toEqual([
      [false, 8],
      [true, 8],
    ]);
  });

  test("CRLF changes nothing", () => {
    const answer = lines(6, (at) => `Part ${at}\n===\n\n${fenced(prose(40))}\n| a |\n| - |\n| ${at} |\n`);
    const marks = (text) => text.match(/^(Part \d|```)/gm);
    expect(marks(kept(answer.replaceAll("\n", "\r\n"), 3000))).toEqual(marks(kept(answer, 3000)));
  });
});

describe("a diff", () => {
  const context = (from) => lines(3, (at) => ` const ${nameOf(from + at)} = stack(${at});`);
  const hunk = (at, changes) => `@@ -${at},7 +${at},7 @@\n${context(at)}${changes}${context(at + 3)}`;
  const file = (name, hunks) =>
    `diff --git a/${name} b/${name}\nindex 1..2 100644\n--- a/${name}\n+++ b/${name}\n${hunks}`;
  const change = (at) => `-limit${at} = 10;\n+limit${at} = 500;\n`;
  const throwing = (sign, count) => lines(count, (at) => `${sign}throw new Error("no ${nameOf(at)}");`);

  test.each([300, 30_000])("a small change is whole between two files of %i changed lines", (count) => {
    const small = range(4).map((at) => file(`small${at}.js`, hunk(10 * at, change(at))));
    const [before, after] = ["lock", "bundle"].map((name) => file(name, hunk(1, throwing("+", count))));
    const text = kept([before, ...small, after].join(""), 6000);
    expect(missing(text, small)).toEqual([]);
    const sizes = sizesUnder(text, /^diff --git/m);
    expect(Math.abs(sizes[0] - sizes.at(-1))).toBeLessThan(200);
  });

  test("changed lines come before context, each with the header of its hunk", () => {
    const text = kept(
      file(
        "a.js",
        lines(12, (at) => hunk(10 * at, change(at)).trimEnd()),
      ),
      2600,
    );
    const wanted = range(12).flatMap((at) => [`@@ -${10 * at},7`, `+limit${at} = 500;`]);
    expect(text.match(/^@@ -\d+,7|^\+limit.*/gm)).toEqual(wanted);
  });

  test("a file that is written anew shows both what went and what came", () => {
    const text = kept(file("a.js", hunk(1, throwing("-", 400) + throwing("+", 400))), 2048);
    expect(Math.abs(text.match(/^-throw/gm).length - text.match(/^\+throw/gm).length)).toBeLessThan(8);
  });

  test("a small hunk is not starved by a long one in its file", () => {
    const hunks = hunk(1, throwing("+", 400)) + hunk(500, change(1)) + hunk(900, throwing("-", 400));
    expect(kept(file("a.js", hunks), 2048)).toContain(change(1));
  });

  test("a change to code comes before those to comments", () => {
    const comment = (at) => `- // Stacks ${nameOf(at)}.\n+ // Stacks ${nameOf(at)} once.\n`;
    const hunks = range(60).map((at) => hunk(10 * at, at === 45 ? change(at) : comment(at)));
    expect(kept(file("a.js", hunks.join("")), 1024)).toContain(change(45));
  });

  test("a deleted and an added file keep their names", () => {
    const names = (at) => [at === 2 ? "/dev/null" : `old/${at}.c`, at === 4 ? "/dev/null" : `new/${at}.c`];
    const diff = range(7).map((at) => `--- ${names(at).join("\n+++ ")}\n${hunk(1, throwing("-", 99))}`);
    const wanted = range(7).map((at) => `/${at}.c`);
    expect(missing(kept(diff.join(""), 1500), wanted)).toEqual([]);
  });

  test.each([
    ["a merge", (at) => `@@@ -1,99 -1,99 +1,99 @@@\n${lines(90, (n) => `  keep(${n});`)} +ours(${at});\n`],
    ["words", (at) => `@@ -1,91 +1,91 @@\n${lines(90, (n) => `keep(${n});`)}[-mine-]{+ours(${at})+};\n`],
    ["plain diff", (at) => `1c1\n< mine();\n---\n> ours(${at});\n9,99d8\n${throwing("< ", 90)}`],
  ])("the changes in the hunks of %s are found", (_, hunkOf) => {
    const diff = range(6).map((at) => `diff -r a/${at}.c b/${at}.c\n${hunkOf(at)}`);
    const wanted = range(6).map((at) => `ours(${at})`);
    expect(missing(kept(diff.join(""), 2500), wanted)).toEqual([]);
  });

  test("no file crosses under another's commit", () => {
    const commit = (at) =>
      `commit ${at}\nDate: today\n\n    Fix it\n\n${file(`${at}.js`, hunk(1, throwing("+", 9)))}\n`;
    const text = kept(range(60).map(commit).join(""), 3000);
    const files = Array.from(text.matchAll(/^diff --git a\/(\d+)/gm), ([, at]) => `commit ${at}\n`);
    expect([files.length > 5, missing(text, files)]).toEqual([true, []]);
  });

  test("one that a failing job prints does not hide the failure", () => {
    const steps = lines(900, (at) => `step ${at}`);
    const log = `${steps}${file("a.js", hunk(1, throwing("+", 2000)))}${trace(9)}exit code 1\n${steps}`;
    expect(kept(log, 2048)).toContain(`${trace(9)}exit code 1`);
  });
});
