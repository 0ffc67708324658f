// `keep: "relevant"` against the simplest filter that one could write in JavaScript.
import { randomBytes } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { compose, cut } from "chain-handoff";
import { captureAll } from "./capture.mjs";
import { buildLog, inChunks } from "./logs.mjs";
import { printTable, race, times } from "./timing.mjs";

/** @type {(log: Buffer) => unknown} */
const filter = (log) =>
  stripVTControlCharacters(log.toString())
    .split("\n")
    .filter((line) => /error|fail|fatal|exception|panic/i.test(line));

/** @type {(log: Buffer, options?: object) => void} */
const relevant = (log, options) => captureAll(inChunks(log), { clean: true, keep: "relevant", ...options });

/** @type {(text: string) => number} */
const countTokens = (text) => text.length / 4;

/** @type {(count: number, item: (at: number) => string) => string[]} */
const many = (count, item) => Array.from({ length: count }, (_, at) => item(at));

/** @type {(bytes: number) => string} */
const random = (bytes) => randomBytes(bytes).toString("base64");

/** Times values and terms that start as the text does, against as many of the same size that do not. */
function benchCommonStarts() {
  const url = "https://hooks.shop.example/services/";
  const urls = many(3000, (at) => `GET ${url}${at}/${random(9)} 200\n`).join("");
  const dashes = "-".repeat(200_000);
  const key = () => `-----BEGIN PRIVATE KEY-----\n${many(25, () => random(48)).join("\n")}\n-----END PRIVATE KEY-----`;
  /** @type {[name: string, text: string, option: string, values: string[]][]} */
  const cases = [
    ["100 URLs in redact, on a log of URLs", urls, "redact", many(100, () => url + random(18))],
    ["20 private keys in redact, on dashes", dashes, "redact", many(20, key)],
    ["256 URLs in match, on a log of URLs", urls, "match", many(256, () => url + random(18))],
    ["256 terms of 1,000 dashes and a number, on dashes", dashes, "match", many(256, (at) => dashes.slice(-1000) + at)],
  ];
  printTable("With a start in common with the text, against none", [
    ["With", "ms", "Cost"],
    ...cases.map(([name, text, option, values]) => {
      const others = values.map((value) => value.replaceAll(/.+/g, ({ length }) => random(length).slice(0, length)));
      const log = Buffer.from(text);
      const [common, other] = race([values, others].map((given) => () => relevant(log, { [option]: given })));
      return [name, (common / 1000).toFixed(1), times(common / other)];
    }),
  ]);
}

/** Times an output that needs no cut, as nine results of a tool in ten do. */
function benchFitting() {
  const text = stripVTControlCharacters(buildLog(400).toString());
  /** @type {Record<string, (output: string, options: object) => unknown>} */
  const works = {
    cut,
    "cut with clean": (output, options) => cut(output, { ...options, clean: true }),
    "a Capture and compose": (output, options) => captureAll([Buffer.from(output)], options),
  };
  printTable('An output that fits: "relevant" against "tail"', [
    ["Work", "400 bytes", "4,000 bytes", "30,000 bytes"],
    ...Object.entries(works).map(([name, work]) => [
      name,
      ...[400, 4000, 30_000].map((size) => {
        const output = text.slice(0, size);
        const [chosen, tail] = race(["relevant", "tail"].map((keep) => () => work(output, { keep })));
        return times(chosen / tail);
      }),
    ]),
  ]);
}

/** @param {import("./main.mjs").Given} given */
export default function benchRelevant({ logFolder }) {
  const logs = logFolder
    ? readdirSync(logFolder).map((name) => readFileSync(join(logFolder, name)))
    : Array.from({ length: 20 }, () => buildLog(4000));
  const sets = { "Each log by itself": logs, "All as one stream": [Buffer.concat(logs)] };
  const bytes = logs.reduce((sum, log) => sum + log.length, 0);
  printTable(`A cleaning Capture and compose, on ${logs.length} logs of ${(bytes / 1e6).toFixed(0)} MB, in MB/s`, [
    ["Logs", "relevant", "tail", "Strip, split and filter", "relevant is faster by"],
    ...Object.entries(sets).map(([name, set]) => {
      const works = [relevant, (/** @type {Buffer} */ log) => captureAll(inChunks(log), { clean: true }), filter];
      const all = race(
        works.map((work) => () => set.forEach((log) => work(log))),
        7,
      );
      return [name, ...all.map((micros) => (bytes / micros).toFixed(0)), times(all[2] / all[0])];
    }),
  ]);

  const match = Array.from({ length: 256 }, (_, at) => `order-${(7919 * at).toString(36)}`);
  const redact = Array.from({ length: 100 }, () => randomBytes(30).toString("base64"));
  const [plain, matching, shapes, redacting] = race(
    [{}, { match }, { redact: true }, { redact }].map((options) => () => logs.forEach((log) => relevant(log, options))),
    7,
  );
  printTable("The same, log by log", [
    ["With", "Cost"],
    ["256 terms in match", times(matching / plain)],
    ["redact: true", times(shapes / plain)],
    ["100 values in redact", times(redacting / plain)],
  ]);
  benchCommonStarts();
  benchFitting();

  const [once, tenfold] = race(
    [buildLog(1e5), buildLog(1e6)].map((log) => () => relevant(log)),
    7,
  );
  printTable("The same, on a generated log", [
    ["Lines", "ms", "Cost"],
    ["100,000", (once / 1000).toFixed(0), times(1)],
    ["1,000,000", (tenfold / 1000).toFixed(0), times(tenfold / once)],
  ]);

  const long = buildLog(1e5);
  /** @type {(maxInputBytes: number) => () => unknown} */
  const inTokens = (maxInputBytes) => () =>
    compose("", long, { keep: "relevant", target: "stdin", maxInputBytes, maxTokens: 8000, countTokens });
  const [low, high] = race([inTokens(65_536), inTokens(1e9)], 7);
  printTable("compose, on 100,000 lines in 8,000 tokens", [
    ["maxInputBytes", "ms", "Cost"],
    ["65,536", (low / 1000).toFixed(0), times(1)],
    ["1,000,000,000", (high / 1000).toFixed(0), times(high / low)],
  ]);
}
