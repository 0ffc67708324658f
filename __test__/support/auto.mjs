import { cut } from "chain-handoff";
import { expect } from "vitest";
import { captureOf } from "./capture.mjs";

/** The result of `cut` with `"auto"`. It must be within its budget, and the same from a Capture, live or stored. */
export function cutAuto(output, maxInputBytes, more) {
  const options = { keep: "auto", maxInputBytes, ...more };
  const bytes = Buffer.from(output);
  const chunks = Array.from({ length: Math.ceil(bytes.length / 97) }, (_, at) => bytes.subarray(97 * at, 97 * at + 97));
  const [result, capture] = [cut(output, options), captureOf(chunks, options)];
  expect([cut(capture), cut(structuredClone(capture))]).toEqual([result, result]);
  expect(Buffer.byteLength(result.text)).toBeLessThanOrEqual(maxInputBytes);
  return result;
}
