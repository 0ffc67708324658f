// `compose` against the reference, and how its cost grows with the number and the size of its inputs.
import { compose } from "chain-handoff";
import { CELLS, LINE } from "./cells.mjs";
import { flatten, geometricMean, printTable, race, times } from "./timing.mjs";

const TEMPLATE = "Review this report and list what is still missing:\n{previous}";

/** @type {(inputs: Parameters<typeof compose>[1]) => () => void} */
const composing = (inputs) => () => flatten(compose(TEMPLATE, inputs).task);

/** @param {import("./main.mjs").Given} given */
export default function benchCompose({ reference }) {
  const results = CELLS.map(({ name, text }) => {
    const eightInputs = Object.fromEntries(Array.from("abcdefgh", (key) => [key, text]));
    const baseline = reference ? [() => flatten(reference.composeStepTask(TEMPLATE, text))] : [];
    const [one, eight, other] = race([composing(text), composing(eightInputs), ...baseline]);
    return { name, one, ratios: [eight / one, ...(reference ? [other / one] : [])] };
  });
  const columns = results[0].ratios.map((_, at) => results.map(({ ratios }) => ratios[at]));
  printTable("compose", [
    ["Output", "µs for one", "Cost of eight", ...(reference ? ["Faster than the reference"] : [])],
    ...results.map(({ name, one, ratios }) => [name, one.toFixed(2), ...ratios.map(times)]),
    ["Geometric mean", "", ...columns.map((ratios) => times(geometricMean(ratios)))],
    ["Worst cell", "", ...columns.map((ratios, at) => times((at ? Math.min : Math.max)(...ratios)))],
  ]);

  const [mebibyte, gigabyte] = race([2 ** 20, 1e9].map((size) => composing(Buffer.alloc(size, LINE))));
  printTable("compose, on bytes", [
    ["Output", "µs", "Cost"],
    ["1 MiB", mebibyte.toFixed(2), times(1)],
    ["1 GB", gigabyte.toFixed(2), times(gigabyte / mebibyte)],
  ]);
}
