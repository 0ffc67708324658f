import { checkTemplate, compose, escapeTemplate } from "chain-handoff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { check, join } from "./support/arbitrary.mjs";
import { expectError } from "./support/errors.mjs";
import { bodyOf, fencesOf, outline } from "./support/fences.mjs";

const inputs = { review: "fine", debug: "none" };
const names = Object.keys(inputs);

test.each([
  ["{outputs.debug}\n{outputs.review}", "<debug>\n<review>"],
  ["See {previous}", "See <review>\n\n<debug>"],
  ["Go on.", "Go on.\n\n<review>\n\n<debug>"],
  ["{outputs.debug}", "<debug>\n\n<review>"],
  ["a {outputs.debug}{outputs.review}, b", "a <debug>\n<review>\n, b"],
  ["{previous}\r\n{outputs.debug}", "<review>\n\n<debug>\r\n<debug>"],
  ["{outputs.debug}\r{outputs.review}", "<debug>\n\r<review>"],
  ["\\{previous} \\{outputs.x} {previous}", "{previous} {outputs.x} <review>\n\n<debug>"],
  ["$\\{previous} \\n \\{x} {previous}", "${previous} \\n \\{x} <review>\n\n<debug>"],
  ['{"a":{outputs.review}}', '{"a":<review>\n}\n\n<debug>'],
])("%j is laid out as %j", (template, expected) => {
  const { task, warnings } = compose(template, inputs);
  expect([outline(task), warnings]).toEqual([expected, []]);
});

test("a first step keeps its template", () => {
  for (const none of [undefined, {}]) {
    expect(compose("Plan it. \\{previous}", none)).toEqual({ task: "Plan it. {previous}", inputs: [], warnings: [] });
  }
});

test("a single output is named previous", () => {
  const { task, inputs: report } = compose("{outputs.previous}", "né");
  expect(outline(task)).toBe("<previous>");
  expect(report).toStrictEqual([{ name: "previous", totalBytes: 3, keptBytes: 3, truncated: false }]);
});

test("inserted text is never scanned", () => {
  const first = "use {previous}, {outputs.b}, \\{previous} and $&";
  const { task, warnings } = compose("{outputs.a}\n{outputs.b}", { a: first, b: "{Previous}" });
  expect(fencesOf(task).map(({ body }) => body)).toEqual([first, "{Previous}"]);
  expect(warnings).toEqual([]);
});

test("each input has a nonce of its own, which its copies share", () => {
  const [a, b, again] = fencesOf(compose("{previous}\n{outputs.review}", inputs).task);
  expect(a.nonce).not.toBe(b.nonce);
  expect(again.nonce).toBe(a.nonce);
});

test("an empty output is told from one that claims to be", () => {
  const claim = "(the previous step produced no output)";
  expect(bodyOf(claim)).toBe(claim);
  const [{ body, nonce }] = fencesOf(compose("", "").task);
  expect(body).toBe(`[grants ${nonce}] ${claim}`);
});

describe("a placeholder with no input behind it", () => {
  const unknown = (...args) => expectError(() => compose(...args), Error, "ERR_HANDOFF_UNKNOWN_INPUT").message;

  test("is an error in a first step", () => {
    expect(unknown("Review {previous}")).toMatch(/^\{previous\} has no input.*There are no inputs/);
  });

  test("is an error that lists the names", () => {
    expect(unknown("{outputs.reveiw}", inputs)).toMatch(/review, debug.*Did you mean \{outputs\.review\}/);
  });

  test("includes one that names an inherited key", () => {
    expect(unknown("{outputs.constructor}", inputs)).toContain("{outputs.constructor}");
    expect(outline(compose("{outputs.__proto__}", JSON.parse('{"__proto__":"own"}')).task)).toBe("<__proto__>");
  });
});

describe("a near miss", () => {
  const meant = {
    "{previous}":
      "{Previous} {PREVIOUS} {_previous_} {pre_vious} {previuos} {prevous} {privius} {{previous}} ${previous} {{_previous_}} {{{previous}}} {previous.text} {{_Previous.output_}}",
    "{outputs.review}":
      "{Outputs.review} {output.review} {ouputs.Review} {_outputs_._review_} {{outputs.review}} ${outputs.review} ${{_outputs.reveiw_}} {outputs-review} {outputs.review.text} ${{_outputs.reveiw.a.b_}}",
  };
  const cases = Object.entries(meant).flatMap(([right, all]) =>
    all.split(" ").map((miss) => [miss.replaceAll("_", " "), right]),
  );

  test.each(cases)("%s gives one warning, and each output crosses once", (miss, suggestion) => {
    const { task, warnings } = compose(`Use ${miss} and ${miss}`, inputs);
    expect(warnings).toEqual([
      { code: "WARN_HANDOFF_NEAR_MISS", message: expect.stringContaining(suggestion), suggestion },
    ]);
    expect(outline(task)).toBe(`Use ${miss} and ${miss}\n\n<review>\n\n<debug>`);
  });

  test.each(["{output_dir}", "{output_dir#}", "${outputs.x#}"])("is still seen after 300 of %s", (code) => {
    const template = Array.from({ length: 300 }, (_, at) => code.replace("#", at)).join(" ");
    expect(checkTemplate(`${template} {output.review}`, names)).toMatchObject([{ suggestion: "{outputs.review}" }]);
  });

  test("is found among 1,024 long names", () => {
    const long = Array.from({ length: 1024 }, (_, at) => `${(at * 7919).toString(36)}-`.repeat(32).slice(0, 64));
    const template = long.map((name) => `{ outputs.${name.slice(0, 30)}QQ${name.slice(32)} }`).join("");
    expect(checkTemplate(template, long)[77].suggestion).toBe(`{outputs.${long[77]}}`);
  });

  test.each([
    '{"previous": 1, "outputs": {"review": 2}}',
    "function f() { return previous; } {} {{}} { }",
    "const { previous, next } = page; ({ previous: 1 })",
    "${output.stdout} ${outputs.length} ${outputs.list.length} {outputs.list.length} ${HOME} {output_dir} {outputs}",
    "<A b={previousId} c={preview} d={devious} e={review} f={previous.id} />",
    "{\n  previous\n}",
  ])("is not seen in %j", (code) => {
    expect(checkTemplate(code, names)).toEqual([]);
  });
});

describe("checkTemplate", () => {
  test("returns every error, then every warning", () => {
    expect(checkTemplate("{Previous} {outputs.reveiw} {outputs.DEBUG} {outputs.x} {outputs.x}", names)).toStrictEqual([
      { code: "ERR_HANDOFF_UNKNOWN_INPUT", message: expect.any(String), suggestion: "{outputs.review}" },
      { code: "ERR_HANDOFF_UNKNOWN_INPUT", message: expect.any(String), suggestion: "{outputs.debug}" },
      { code: "ERR_HANDOFF_UNKNOWN_INPUT", message: expect.stringContaining("\\{outputs.x}") },
      { code: "WARN_HANDOFF_NEAR_MISS", message: expect.any(String), suggestion: "{previous}" },
    ]);
  });

  test("knows a first step from a later one", () => {
    expect(checkTemplate("{previous}", []).map(({ code }) => code)).toEqual(["ERR_HANDOFF_UNKNOWN_INPUT"]);
    expect(checkTemplate("{previous}", ["previous"])).toEqual([]);
  });

  test("stops at a hundred of each kind", () => {
    const template = Array.from({ length: 500 }, (_, at) => `{ outputs.n${at} }{outputs.n${at}}`).join("");
    expect(checkTemplate(template, names)).toHaveLength(200);
  });
});

describe("earlier outputs", () => {
  const earlier = { plan: "the plan", draft: "a draft" };

  test("cross only where they are named", () => {
    const { task, inputs: report } = compose("{outputs.plan}\n{previous}", inputs, { earlier });
    expect(outline(task)).toBe("<plan>\n<review>\n\n<debug>");
    expect(report.map(({ name }) => name)).toEqual(["review", "debug", "plan"]);
    expect(compose("Go on.", undefined, { earlier })).toEqual({ task: "Go on.", inputs: [], warnings: [] });
  });

  test("do not stand in for a previous one", () => {
    const { message } = expectError(() => compose("{previous}", {}, { earlier }), Error, "ERR_HANDOFF_UNKNOWN_INPUT");
    expect(message).toContain("plan, draft");
    expect(checkTemplate("{outputs.plan} {previous}", [], ["plan"]).map(({ code }) => code)).toEqual([
      "ERR_HANDOFF_UNKNOWN_INPUT",
    ]);
  });

  test("cannot share a name with an input, and must be outputs even if they are not placed", () => {
    expectError(() => compose("", { plan: "x" }, { earlier }), TypeError, "ERR_INVALID_ARG_VALUE");
    expectError(() => checkTemplate("", ["plan"], ["plan"]), TypeError, "ERR_INVALID_ARG_VALUE");
    for (const wrong of ["text", ["a", false, "b"], null, { plan: 7 }]) {
      expectError(() => compose("", "x", { earlier: wrong }), TypeError, "ERR_INVALID_ARG_TYPE");
    }
  });
});

describe("escapeTemplate", () => {
  test("gives a template that composes to the text, beside a real placeholder", () => {
    const piece = fc.constantFrom("{previous}", "{outputs.review}", "{outputs.x}", "{", "}", "\\", "$", "é😀", " ");
    check([join(piece, 8)], (text) => {
      const { task, warnings } = compose(`${escapeTemplate(text)}\n{outputs.review}`, { review: "fine" });
      expect([outline(task), warnings]).toEqual([`${text}\n<review>`, []]);
    });
  });

  test("takes only a string", () => {
    expectError(() => escapeTemplate(7), TypeError, "ERR_INVALID_ARG_TYPE");
  });
});
