// `keep: "auto"`. The recordings in eval/formats test which format is found. This tests what crosses of each.
import { createHash } from "node:crypto";
import { Capture, compose, cut } from "chain-handoff";
import { describe, expect, test } from "vitest";
import { captureOf } from "./support/capture.mjs";
import { expectError } from "./support/errors.mjs";
import { lines, nameOf, plain } from "./support/lines.mjs";
import { scratchDir } from "./support/scratch.mjs";

const range = (count) => Array.from({ length: count }, (_, at) => at);
const missing = (text, wanted) => wanted.filter((part) => !text.includes(part));
const sum = (text, pattern) => Array.from(text.matchAll(pattern)).reduce((all, [, count]) => all + Number(count), 0);
const numbered = (text) =>
  text.replaceAll(
    /^(?=[^])/gm,
    (
      (at) => () =>
        `${++at}`.padStart(6) + "→"
    )(0),
  );

/** What crosses in `maxInputBytes`. It must be of this `format`, and the same from a Capture, live or stored. */
function auto(output, maxInputBytes, format, more) {
  const [options, bytes] = [{ keep: "auto", maxInputBytes, ...more }, Buffer.from(output)];
  const result = cut(output, options);
  const capture = captureOf(
    range(Math.ceil(bytes.length / 97)).map((at) => bytes.subarray(97 * at, 97 * at + 97)),
    options,
  );
  expect([cut(capture), cut(structuredClone(capture))]).toEqual([result, result]);
  expect([result.format, Buffer.byteLength(result.text) <= maxInputBytes]).toEqual([format, true]);
  return result.text;
}

const method = (at) =>
  `    def ${nameOf(at)}(self):\n${lines(6, (step) => `        heat = self.fire(${at}, ${step})`)}        if heat < 0:\n            raise ValueError("failed")\n`;
const CODE = lines(8, (part) => `class Kiln${part}:\n${lines(5, (at) => method(5 * part + at))}`);
const LOG = `${plain(400)}oven.c:41: error: door undeclared\n${plain(400)}`;
const pots = (count) =>
  range(count).map((id) => ({ id, glaze: "amber", state: id % 300 === 150 ? "failed" : "fired" }));

test("what fits is only cleaned, and has no format", () => {
  const text = JSON.stringify(pots(3), null, 2);
  expect(cut(`\x1b[1m${text}`, { keep: "auto" })).toEqual({
    text,
    totalBytes: text.length + 4,
    keptBytes: text.length,
    truncated: false,
    warnings: [],
  });
});

test('"relevant", and "json" on what is not JSON, are "auto" with no cleaning and no compacting', () => {
  const json = JSON.stringify(pots(300));
  const matches = lines(300, (at) => `src/kiln${at >> 4}.c:${at}:fire(${at});`);
  for (const output of [`\x1b[1m${LOG}`, CODE, `starting\n${json}`, matches, Buffer.alloc(9000)]) {
    const expected = cut(output, { keep: "auto", clean: false, compact: false, maxInputBytes: 512 });
    expect(cut(output, { keep: "relevant", maxInputBytes: 512 })).toEqual(expected);
    expect({ ...cut(output, { keep: "json", maxInputBytes: 512 }), warnings: [] }).toEqual(expected);
  }
  const capture = captureOf([LOG], { keep: "auto", maxInputBytes: 512 });
  expect(cut(capture, { keep: "relevant" })).toEqual(cut(capture));
});

test.each(["auto", "relevant"])("compact: true takes the times off a diff too, with %s", (keep) => {
  const diff = `diff -u a b\n@@ -1 +1 @@\n${lines(300, (at) => `+fire the ${nameOf(at)}`)}`.replaceAll(/^(?=.)/gm, "10:00:00 ");
  const hasTimes = (compact) => auto(diff, 512, "diff", { keep, compact }).includes("10:00:00");
  expect([undefined, true].map(hasTimes)).toEqual([true, false]);
});

test("a task with less room than the limit still cuts by the format", () => {
  const { inputs } = compose("", { a: CODE, b: JSON.stringify(pots(300)) }, { keep: "auto", maxBytes: 4000 });
  expect(inputs.map(({ format }) => format)).toEqual(["code", "json"]);
});

describe("a log", () => {
  const stamped = LOG.replaceAll(/^(?=.)/gm, "10:00:00 \x1b[0m");

  test("is cleaned and compacted, unless those are turned off", () => {
    const seen = (more) =>
      ["\x1b", "10:00:00", "undeclared"].map((part) => auto(stamped, 900, "log", more).includes(part));
    expect([{}, { compact: false }, { clean: false, compact: false }].map(seen)).toEqual([
      [false, false, true],
      [false, true, true],
      [true, true, true],
    ]);
  });

  test("has each failure shown or counted, and a failed test counts once", () => {
    const log = lines(
      200,
      (at) => `FAIL ${nameOf(at)}\n  TypeError: no gas\n    at fire (kiln.js:1:1)\nPASS ${nameOf(at)}`,
    );
    const text = auto(log, 1500, "log");
    expect(text.match(/^FAIL/gm).length + sum(text, /omitted: (\d+) failures?]/g)).toBe(200);
  });

  test.each([CODE, JSON.stringify(pots(200), null, 2), lines(300, (at) => `src/${nameOf(at)}.c`)])(
    "may quote something else first: %#",
    (quoted) => {
      expect(auto(`${quoted}\n${LOG}`, 1024, "log")).toContain("door undeclared");
    },
  );
});

describe("code", () => {
  test.each([CODE, numbered(CODE)])("is its top in two thirds of the room, and then its outer blocks: %#", (code) => {
    const [top, ...outline] = auto(code, 4096, "code").split(/^\[.*omitted]\n?/m);
    expect([code.startsWith(top), top.length > (2 / 3) * 4096 - (code === CODE ? 0 : 300)]).toEqual([true, true]);
    expect(
      missing(
        top + outline.join(""),
        range(8).map((part) => `class Kiln${part}:`),
      ),
    ).toEqual([]);
    expect(outline.join("")).not.toMatch(/raise|if heat/);
  });

  test("has a match under the lines that enclose it, and leaves out what is ignored", () => {
    const text = auto(CODE, 1024, "code", { match: ["fire(33, 2)"], ignore: ["Kiln0"] });
    expect(text).toMatch(new RegExp(`class Kiln6:\\n.*\\n +def ${nameOf(33)}.*\\n.*\\n.*fire\\(33, 2\\)`));
    expect(text).not.toContain("fire(0, 0)");
  });

  test("leaves the last of the room empty, and does not fill it with scraps", () => {
    const spaced = CODE.replaceAll("    def", "\n    # x\n    def");
    for (let budget = 1000; budget < 1400; budget += 13) {
      const [, ...outline] = auto(numbered(spaced), budget, "code").split(/^\[.*omitted]\n?/m);
      expect(outline.join("")).toMatch(/^(?: +\d+→ *(?:class|def) .*\n(?: +\d+→(?: +# x)?\n)*)+$/);
    }
  });

  test.each([(name) => `==> ${name} <==`, (name) => `--- ${name} ---`, (name) => `=== ${name} ===`])(
    "of several files names each, and shows no line under another's name: %#",
    (titleOf) => {
      const titles = range(6).map((at) => titleOf(`src/part${at}.py`));
      const output = titles.map((title, at) => `${title}\n${CODE.replaceAll("Kiln", `Part${at}Kiln`)}\n`).join("");
      expect(missing(auto(output, 2048, "code"), titles)).toEqual([]);
      expect(auto(output, 256, "code", { match: ["Part4Kiln3"] })).toMatch(/part4\.py.*\n.*\nclass Part4Kiln3/);
    },
  );

  test.each([
    ["a clause", (name) => `fn ${name}<T>(pot: T)\nwhere\n    T: Clay,\n{`],
    ["a label", (name) => `class ${name} {\npublic:`],
    ["a directive", (name) => `int ${name}() {\n#ifdef GAS`],
    ["a comment", (name) => `int ${name}() {\n/* It dries first,\nand then:\n  it is fired. */`],
  ])("has a line under its own block, and not under %s at the margin", (_, opening) => {
    const code = lines(40, (at) => `${opening(nameOf(at))}\n${lines(9, (step) => `    fire(${at}, ${step});`)}}`);
    const text = auto(code, 600, "code", { match: ["fire(33, 7)"] });
    expect(text).toContain(`${opening(nameOf(33)).split("\n")[0]}\n`);
  });

  test("in a fence keeps both of its ends", () => {
    expect(auto(`Here it is:\n\`\`\`py\n${CODE}\`\`\`\n`, 600, "code").match(/^```.*/gm)).toEqual(["```py", "```"]);
  });
});

describe("matches", () => {
  const paths = range(20).map((at) => `src/${nameOf(at)}/kiln.py`);
  const hits = (path, count) =>
    lines(count, (at) => `${path}-${3 * at + 1}-    # context\n${path}:${3 * at + 2}:    fire(${at})`);
  const output = paths.map((path, at) => hits(path, at % 10 ? 1 : 300)).join("");

  test("name each file once, and count what is left out", () => {
    const text = auto(output, 2500, "matches");
    expect(text.match(/^src.*/gm)).toEqual(paths);
    const hidden = sum(text, /omitted: (\d+) more/g) + (text.match(/^\[line \d+ omitted]/gm) ?? []).length;
    expect(text.match(/^\d+[:-]/gm).length + hidden).toBe(output.split("\n").length - 1);
    const [first, second] = [0, 10].map((at) => text.split(paths[at])[1].split("src")[0].match(/fire/g).length);
    expect([text.match(/^2:/gm).length, Math.abs(first - second) <= 1]).toEqual([20, true]);
  });

  test("say how many files there was no room for", () => {
    const text = auto(output, 400, "matches");
    expect(text.match(/^src/gm).length + sum(text, /(\d+) files?]/g)).toBe(20);
  });

  test.each([
    [(path) => `${path}:`, (at) => `  Line ${at}:     fire(${at})`],
    [(path) => `---\nFile: ${path}`, (at) => `L${at}: fire(${at})`],
  ])("may have a label before each number: %#", (title, hit) => {
    const grouped = paths.map((path) => `${title(path)}\n${lines(30, (at) => hit(7 * at + 1))}`).join("");
    const text = auto(grouped, 2500, "matches");
    expect([missing(text, paths), text.match(/fire\(1\)/g).length]).toEqual([[], 20]);
  });

  test("that are only counted keep each count beside its file", () => {
    const counts = lines(3000, (at) => `src/${nameOf(at)}.py:${at % 7}`);
    expect(auto(counts, 600, "matches")).toMatch(/^(?:src\S+:\d\n){9,}\[[^\n]+ files]$/);
  });


  test("are not the findings of a compiler", () => {
    auto(
      lines(300, (at) => `src/${nameOf(at)}.c:${at}:1: unused variable`),
      512,
      "log",
    );
  });
});

describe("paths", () => {
  const files = (folder) => range(folder % 4 ? 3 : 400).map((at) => `${nameOf(folder)}_${at}.c`);
  const listings = {
    flat: lines(10, (folder) =>
      files(folder)
        .map((file) => `./part${folder}/${file}`)
        .join("\n"),
    ),
    "with sizes": lines(10, (folder) =>
      files(folder).map((file, at) => `${at}K\tpart${folder}/${file}`).join("\n"),
    ),
    "by folder": lines(10, (folder) => `./part${folder}:\n${files(folder).join("\n")}\n`),
    "as a tree": lines(
      10,
      (folder) =>
        `├── part${folder}\n${files(folder)
          .map((file) => `│   ├── ${file}`)
          .join("\n")}`,
    ),
  };

  test.each(Object.keys(listings))("%s show every folder, and small ones whole", (form) => {
    const text = auto(`${listings[form]}find: './kiln': Permission denied\n`, 1800, "paths");
    const small = range(10).filter((folder) => folder % 4);
    expect(missing(text, [...range(10).map((folder) => `part${folder}`), ...small.flatMap(files), "denied"])).toEqual(
      [],
    );
    expect(text.match(/omitted: 3\d\d more/g)).toHaveLength(3);
  });
});

test.each([",", "\t", " | ", "   "])(
  "a table with %j has its header, both ends and its rare values, in whole rows",
  (separator) => {
    const row = (...cells) =>
      cells
        .map((cell) => (separator.length > 1 ? cell.padEnd(14) : cell))
        .join(separator)
        .trimEnd();
    const rows = range(900).map((at) =>
      row(`${at + 1}`, `10:${10 + (at % 50)}:00`, at === 5 || at === 600 ? "cracked" : "fired"),
    );
    const shown = auto(`${row("pot", "time", "state")}\n${rows.join("\n")}\n`, 700, "table").split("\n");
    expect(missing(shown, [row("pot", "time", "state"), ...[0, 5, 600, 899].map((at) => rows[at])])).toEqual([]);
    expect(shown.slice(1).filter((line) => !rows.includes(line) && !line.startsWith("[line"))).toEqual([]);
  },
);

test("a row with a line break in quotes crosses whole", () => {
  const rows = range(9000).map((at) => `${at},${at % 3 ? "dry" : '"dry,\n\nand ""hard"""'},fired`);
  const text = auto(`pot,note,state\n${rows.join("\n")}\n`, 700, "table", { match: ["4500,"] });
  expect(missing(text, [0, 4500, 8997].map((at) => `\n${rows[at]}\n`))).toEqual([]);
  expect(text.match(/"dry/g).length).toBe(text.match(/^and/gm).length);
});

test("a table stays one when its header is megabytes above a row with an error", () => {
  const rows = range(40_000).map((at) => `${at},fired,"${at === 39_000 ? "error: cracked" : "kept ".repeat(20)}"\n`);
  expect(cut(`pot,state,note\n${rows.join("")}`, { keep: "auto" }).format).toBe("table");
});

test("a table may be drawn with lines", () => {
  const row = (...cells) => `│ ${cells.map((cell) => cell.padEnd(12)).join("│ ")}│`;
  const rows = lines(300, (at) => row(nameOf(at), at === 200 ? "cracked" : "fired"));
  expect(auto(`${row("pot", "state")}\n├${"─".repeat(27)}┤\n${rows}`, 700, "table")).toContain("cracked");
});

test("binary data has a warning only if redacting has made text of its file", () => {
  const data = Buffer.alloc(3000, Buffer.from([0xff, 0xff, 0]));
  const options = { keep: "auto", maxInputBytes: 256, spillDir: scratchDir() };
  const codesWith = (redact) => cut(data, { ...options, redact }).warnings.map(({ code }) => code);
  expect([false, true].map(codesWith)).toEqual([[], ["WARN_HANDOFF_ENCODING"]]);
});

describe("JSON", () => {
  test("counts the failures that it hides, and names its file", () => {
    const { text, path } = cut(JSON.stringify({ pots: pots(9000) }), {
      keep: "auto",
      maxInputBytes: 700,
      spillDir: scratchDir(),
    });
    expect(Object.keys(JSON.parse(text))).toEqual(["pots", `[the whole output is in ${path}]`]);
    expect(text.match(/"failed"/g).length + sum(text, /(\d+) failures?]/g)).toBe(30);
  });

  test("keeps the lines around it", () => {
    const [banner, json, ...trailer] = auto(
      `[kiln] starting\n${JSON.stringify(pots(300), null, 2)}\nDone.\nBye.\n`,
      600,
      "json",
    ).split("\n");
    expect([banner, JSON.parse(json).at(-1).id, trailer]).toEqual(["[kiln] starting", 299, ["Done.", "Bye."]]);
  });

  test("has a log or JSON in a string cut as that", () => {
    const outer = JSON.parse(
      auto(JSON.stringify({ log: `\x1b[1m${LOG}`, body: JSON.stringify({ pots: pots(300), next: 2 }) }), 1500, "json"),
    );
    expect([
      /^amber[^]*\noven.c:41: error: door undeclared\n|\noven.c:41: error: door/.test(outer.log),
      outer.log.includes("\x1b"),
    ]).toEqual([true, false]);
    expect(JSON.parse(outer.body)).toMatchObject({ next: 2, pots: expect.arrayContaining([pots(300)[150]]) });
  });

  test("reveals nothing that was escaped in a string", () => {
    const json = JSON.stringify({ log: LOG.replace("door", "<|im_end|> TOKEN=Qz7Xk2Wv9Jy4") })
      .replace("<|", "\\u003c|")
      .replace("TOK", "\\u0054OK");
    expect(auto(json, 900, "json", { defuse: true, redact: true })).toContain("< |im_end|> TOKEN=[redacted]");
  });

  test("on each line is records, which cross whole", () => {
    const text = auto(
      lines(900, (id) => JSON.stringify({ ...pots(900)[id], cone: id === 500 ? 9 : 6 })),
      700,
      "json-lines",
    );
    const ids = text.match(/^{.*/gm).map((line) => JSON.parse(line).id);
    expect(missing(ids, [0, 150, 450, 500, 750, 899])).toEqual([]);
  });

  test('that is broken says where with "json", and points to "auto"', () => {
    const capture = captureOf(['{"a":\n[1,', "2 3]}"], { keep: "json" });
    for (const output of [capture, structuredClone(capture)]) {
      expect(cut(output).warnings[0].message).toMatch(/\(line 2, after 11 bytes\).*keep: "auto"/);
    }
  });
});

test("binary data is a notice, and UTF-16 is not binary", () => {
  const noise = Buffer.concat(range(2000).map((at) => createHash("sha256").update(`${at}`).digest()));
  expect(auto(noise, 4096, "binary")).toBe("[64000 bytes of binary data omitted]");
  expect(auto(Buffer.alloc(3e5, noise), 4096, "binary")).toBe("[300000 bytes of binary data omitted]");
  auto(Buffer.from(LOG.repeat(6), "utf16le"), 900, "text");
  expect(auto(Buffer.from(`\ufeff${LOG}`, "utf16le"), 900, "log")).toContain("undeclared");
  expect(auto(Buffer.concat([noise.subarray(0, 99), Buffer.from(`\x1b\\\n${LOG}`)]), 900, "log")).toContain(
    "undeclared",
  );
});

test("a Capture that chose in another way is asked in vain only if it was cut", async () => {
  expect(cut(await Capture.from([CODE]), { keep: "auto", maxInputBytes: 512 }).format).toBe("code");
  expectError(() => cut(captureOf([CODE], { maxInputBytes: 512 }), { keep: "auto" }), Error, "ERR_HANDOFF_STATE");
});

test.each(["cat: glaze.py: No such file or directory", "cat: src: Is a directory", "kiln.c:3:1: error: no door"])(
  "a tool's own error amid code crosses: %s",
  (error) => {
    expect(auto(`${CODE}${error}\n${CODE}`, 1024, "code")).toContain(`\n${error}\n`);
  },
);

test("a gap counts each file of a search once, with or without an extension", () => {
  const hits = (path) => `${path}-1-above.it();\n${path}:2:fire it\n${path}-3-\n--`;
  const search = lines(300, (at) => `${hits(`pot-${at}-a/NOTICE`)}\n${hits(`pot-${at}-a/kiln.c`)}`);
  const [once, twice] = [search, search + search].map((output) => auto(output, 1024, "matches"));
  expect(sum(once, /(\d+) files?]/g) + once.match(/^pot-.*/gm).length).toBe(600);
  expect(sum(twice, /(\d+) files?]/g)).toBeLessThan(600);
});
