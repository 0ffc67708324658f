// Making logs, and reading back what `keep: "relevant"` kept of them.
import { bodyOf } from "./fences.mjs";

const WORDS =
  "amber birch clay dune ember flint glaze husk iris jade kiln loam moss north opal pine quartz rush silt tuff".split(
    " ",
  );

/** A name with no digit, which is different for each `index`. */
export const nameOf = (index) => Array.from(index.toString(20), (digit) => WORDS[Number.parseInt(digit, 20)]).join("_");

/** `count` lines, each with its line break. */
export const lines = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join("");

/** Lines that say nothing, and do not look alike. */
export const plain = (count, from = 0) =>
  lines(count, (at) => `${WORDS[at % 20]} is stacked beside ${nameOf(from + at)}`);

/** The lines inside the fence, without the summary. Ours start with `~ `. */
export const kept = (output, maxInputBytes, options) =>
  bodyOf(output, { keep: "relevant", target: "stdin", maxInputBytes, ...options })
    .replaceAll(/^\[(grants \w{32}|[0-9a-f]{8})\]/gm, "~")
    .replace(/\n~ this output was truncated.*$/, "");
