// `Capture` against a rolling string, and against draining a real pipe.
import { spawn } from "node:child_process";
import { StringDecoder } from "node:string_decoder";
import { Capture, HANDOFF_MAX_BYTES, compose } from "chain-handoff";
import { KINDS } from "./cells.mjs";
import { CHUNK, chunksOf } from "./logs.mjs";
import { flatten, median, printTable, race, times } from "./timing.mjs";

const CHUNKS = 256;
const PIPE_CHUNKS = 8192;
const PIPE_ROUNDS = 7;

/** @type {(chunks: Buffer[], options?: import("chain-handoff").CaptureOptions) => void} */
export function captureAll(chunks, options) {
  const capture = new Capture(options);
  for (const chunk of chunks) capture.write(chunk);
  capture.end();
  flatten(compose("{previous}", capture).task);
}

/** @param {Buffer[]} chunks */
function rollingTail(chunks) {
  const decoder = new StringDecoder();
  let tail = "";
  for (const chunk of chunks) tail = (tail + decoder.write(chunk)).slice(-HANDOFF_MAX_BYTES);
  flatten(tail + decoder.end());
}

/** @param {AsyncIterable<Buffer>} pipe */
async function drain(pipe) {
  let bytes = 0;
  for await (const chunk of pipe) bytes += chunk.length;
  return bytes;
}

/** @type {(read: (pipe: AsyncIterable<Buffer>) => Promise<unknown>) => Promise<number>} milliseconds */
async function timePipe(read) {
  const script = `const chunk = Buffer.alloc(${CHUNK}, "line\\n");
    require("node:stream").Readable.from(Array(${PIPE_CHUNKS}).fill(chunk)).pipe(process.stdout)`;
  const start = performance.now();
  await read(spawn(process.execPath, ["-e", script], { stdio: ["ignore", "pipe", "inherit"] }).stdout);
  return performance.now() - start;
}

export default async function benchCapture() {
  printTable("Capture, on 16 MiB in 64 KiB chunks", [
    ["Output", "ms", "Faster than StringDecoder and a rolling tail"],
    ...Object.entries(KINDS).map(([name, unit]) => {
      const chunks = chunksOf(unit, CHUNKS);
      const [own, other] = race([() => captureAll(chunks), () => rollingTail(chunks)]);
      return [name, (own / 1000).toFixed(2), times(other / own)];
    }),
  ]);

  const rounds = [];
  for (let round = 0; round < PIPE_ROUNDS; round++) {
    rounds.push({ drained: await timePipe(drain), captured: await timePipe((pipe) => Capture.from(pipe)) });
  }
  const [drained, captured] = [
    median(rounds.map((round) => round.drained)),
    median(rounds.map((round) => round.captured)),
  ];
  printTable("512 MiB from a real child", [
    ["Reader", "ms", "Cost"],
    ["Drain", drained.toFixed(0), times(1)],
    ["Capture.from", captured.toFixed(0), times(captured / drained)],
  ]);
}
