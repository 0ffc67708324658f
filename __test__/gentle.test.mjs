// What `keep: "auto"` cleans by default, and what it leaves.
import { cut } from "chain-handoff";
import { expect, test } from "vitest";
import { cutAuto } from "./support/auto.mjs";
import { lines, nameOf, plain } from "./support/lines.mjs";

const frames = (count, frame) => Array.from({ length: count }, (_, at) => frame(at)).join("");

test.each([
  ["a string's byte order mark", "\ufeffusing Kiln;\n"],
  ["CRLF", "fire\r\n\r\ncool\r\n"],
  ["a diff of line ends", "-fire\n+fire\r\n"],
  ["returns that end lines", "#include <kiln.h>\rint heat = 1;\rint heat = 2;\r"],
  ["the same after a blank line", "\rclass Kiln {\r  fire() {}\r}\r"],
  ["the same in a long file", frames(9000, (at) => `reading ${at}\r`)],
  ["rows of percentages between returns", "1,10%\r2,20%\r3,30%\n"],
  ["segments of a message", "MSH|^~\\&|KILN\rPID|1||77\rOBX|1|NM|heat\n"],
  ["a return at the start of each line", "fire\n\rcool\n\r"],
  ["form feeds and vertical tabs", "(defun fire ())\n\f\n(defun cool ())\v\n"],
  ["separators", "8=FIX\x019=65\x01\n7\x1famber\x1e\n"],
  ["escapes that start no sequence", "nnoremap x ifire\x1bdd\x1b\n\x1b$B$+$^\x1b(B\n"],
  ["a backspace that underlines nothing", "_\b = 1\n"],
  ["a bell, a delete, a backspace and a C1 control", "a\x07 b\x7f c\bd \u0085 \u009b31m\n"],
])("%s: unchanged", (_, output) => {
  expect(cut(output, { keep: "auto", maxInputBytes: 1 << 20 }).text).toBe(output);
});

test.each([
  ["colours", "\x1b[1;32mok\x1b(B\x1b[m \x1b[31mno\x1b[m\x0f\n", "ok no\n"],
  ["the colours of a diff of line ends", "\x1b[32m+fire\x1b[m\x1b[41m\r\x1b[m\n", "+fire\r\n"],
  ["the colours of a match between separators", "7\x1f\x1b[31m\x1b[Kamber\x1b[m\x1b[K\r\n", "7\x1famber\r\n"],
  ["a title and a link", "\x1b]0;kiln\x07\x1b]8;;file:///a\x1b\\a\x1b]8;;\x1b\\\n", "a\n"],
  ["a percentage", `${frames(101, (at) => `Firing: ${at}%\r`)}\n`, "Firing: 100%\n"],
  ["a count of all", frames(9, (at) => `[${at + 1}/9] ${"abcdefghi"[at]}.c\r`), "[9/9] i.c"],
  ["a counter that returns first", `${frames(20_000, (at) => `\rfired ${at} pots`)}\n`, "fired 19999 pots\n"],
  ["a spinner", "| firing\r/ firing\r- firing\n", "- firing\n"],
  ["a frame that is erased", "warming up\r\x1b[Kdone\n", "done\n"],
  ["a frame that is wiped", "warming up\r          \rit is done\n", "it is done\n"],
  ["frames of two lines", "a: wait\r\nb: wait\r\n\x1b[2Aa: done\r\nb: done\r\n", "a: done\r\nb: done\r\n"],
  ["bold and underlined letters", "N\bNA\bAM\bME\bE\n_\bx\n", "NAME\nx\n"],
])("%s: cleaned", (_, output, text) => {
  expect(cutAuto(output, 4096).text).toBe(text);
});

test("clean: true still gives what a terminal would show", () => {
  expect(cut("a,1\rb,2\r\n\fc\x1f\n", { keep: "auto", clean: true }).text).toBe("b,2\n\nc\n");
});

test("a cut keeps the returns of code and of a diff", () => {
  const code = lines(300, (at) => `function ${nameOf(at)}() {\r\n  fire(${at});\r\n}\r`);
  expect(cutAuto(code, 1024).text).toContain("function amber() {\r\n  fire(0);\r\n}\r\n");
  const hunks = lines(300, (at) => `@@ -${at + 1} +${at + 1} @@\n-fire ${at}\n+fire ${at}\r`);
  expect(cutAuto(`--- a/fire.sh\n+++ b/fire.sh\n${hunks}`, 1024).text).toContain("-fire 0\n+fire 0\r\n");
});

test("a log with CRLF is cut as one without", () => {
  const log = `${plain(400)}${"retrying\n".repeat(50)}oven.c:41: error: door undeclared\n${plain(400)}`;
  expect(cutAuto(log.replaceAll("\n", "\r\n"), 1024).text).toContain("retrying\n[lines 402-450 omitted: 49 repeats");
  expect(cutAuto(log.replaceAll("\n", "\r\n"), 1024).text).not.toMatch(/\r|prefixes/);
});
