// Stands in for a model. It gets its task as an argument, does the job on its first line, and prints an answer.
import { createReadStream } from "node:fs";

const [task, ...files] = process.argv.slice(2);

/** The text inside each fence, without the library's own lines. */
const inputs = Array.from(
  task.matchAll(/^<<<PRIOR-AGENT-OUTPUT (\w+)>>>\n([^]*?)\n<<<END \1>>>$/gm),
  ([, nonce, body]) =>
    body
      .split("\n")
      .filter((line) => !line.startsWith(`[grants ${nonce}]`))
      .join("\n")
      .trim(),
);

/** A long test run, with one failure in its middle. */
function testRun() {
  const things = ["kiln", "glaze", "wheel", "shelf", "burner", "cone", "door", "vent"];
  for (let at = 0; at < 4000; at++) {
    console.log(`\x1b[32m✓\x1b[0m the ${things[at % 8]} reports no error in case ${at} (${at % 9} ms)`);
    if (at !== 1999) continue;
    console.log("\x1b[31m✗\x1b[0m the kiln reaches cone 6\n  AssertionError: expected 904 to be 1222");
    console.log("    at fire (src/kiln.js:41:9)");
  }
  console.log("4000 passed, 1 failed");
  process.exitCode = 1;
}

if (task.startsWith("Run")) {
  if (files.length === 0) testRun();
  for (const file of files) {
    for await (const chunk of createReadStream(file)) await new Promise((done) => process.stdout.write(chunk, done));
    console.log();
  }
} else if (task.startsWith("Find")) {
  const found = inputs[0].split("\n").find((line) => /Error:|error:|FAIL/.test(line));
  console.log(found ? `It failed with: ${found.trim()}` : "Nothing in the log reports a failure.");
} else if (task.startsWith("Quote")) {
  console.log(`Its last line is: ${inputs[0].split("\n").at(-1)}`);
} else {
  console.log(inputs.join("\n"));
}
