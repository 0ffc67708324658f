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

if (task.startsWith("Print")) {
  for (const file of files) {
    // A coloured progress line, drawn and taken back as a real tool would.
    process.stdout.write(`\x1b[33mreading ${file}\x1b[0m\r\x1b[K`);
    for await (const chunk of createReadStream(file)) await new Promise((done) => process.stdout.write(chunk, done));
    console.log();
  }
} else if (task.startsWith("Count")) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const [word] of inputs[0].toLowerCase().matchAll(/[\p{L}\p{M}]{5,}/gu))
    counts.set(word, (counts.get(word) ?? 0) + 1);
  const commonest = [...counts].toSorted((a, b) => b[1] - a[1]).slice(0, 3);
  console.log(`Commonest long words: ${commonest.map(([word, count]) => `${word} (${count})`).join(", ") || "none"}.`);
} else if (task.startsWith("Measure")) {
  const lines = inputs[0].split("\n");
  console.log(`${lines.length} lines, the longest of ${Math.max(...lines.map((line) => line.length))} characters.`);
} else {
  console.log(`In the text that crossed: ${inputs.join(" ")}`);
}
