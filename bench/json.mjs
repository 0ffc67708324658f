// `keep: "json"` against JSON.parse, which has yet to choose anything.
import { compose } from "chain-handoff";
import { flatten, printTable, race, times } from "./timing.mjs";

const BYTES = 1e7;
const WORDS = "the kiln fires each pot twice before it cools on a shelf and is then glazed by hand".split(" ");

/** @type {(at: number, count: number) => string} */
const words = (at, count) => Array.from({ length: count }, (_, word) => WORDS[(at * 7 + word * word) % 18]).join(" ");

/** @type {Record<string, (at: number) => unknown>} the items of each kind of array */
const ITEMS = {
  "Flat records": (at) => ({
    id: `pot-${at}`,
    shelf: WORDS[at % 18],
    state: at === 7310 ? "failed" : "fired",
    grams: at,
  }),
  "Nested records": (at) => ({
    path: `/srv/pots/${at.toString(36)}.js`,
    owner: { id: at % 977, login: words(at, 1), admin: false },
    notes: Array.from({ length: 6 }, (_, note) => ({ line: at + note, level: 1, text: words(at + note, 6) })),
  }),
  "Long strings": (at) => ({ id: at, body: `${words(at, 90)}\n"${words(at + 1, 90)}"` }),
  Numbers: (at) => at / 7,
};

/** @type {(item: (at: number) => unknown, indent: number) => string} */
function documentOf(item, indent) {
  /** @type {(length: number) => string} */
  const withItems = (length) => JSON.stringify({ items: Array.from({ length }, (_, at) => item(at)) }, null, indent);
  return withItems(Math.round((BYTES * 9000) / withItems(9000).length));
}

export default function benchJson() {
  const rows = Object.entries(ITEMS).flatMap(([name, item]) =>
    [0, 2].map((indent) => {
      const bytes = Buffer.from(documentOf(item, indent));
      const text = bytes.toString();
      const [ofBytes, ofText, parsed] = race(
        [bytes, text]
          .map((output) => () => flatten(compose("", output, { keep: "json" }).task))
          .concat(() => JSON.parse(text)),
        9,
      );
      const millis = [ofBytes, ofText, parsed].map((micros) => (micros / 1000).toFixed(1));
      return [indent ? `${name}, indented` : name, ...millis, times(parsed / ofText)];
    }),
  );
  printTable("compose, on 10 MB of JSON, in ms", [
    ["Items", "Bytes", "A string", "JSON.parse", "A string is faster by"],
    ...rows,
  ]);
}
