// pi's limits on what a model gets of a tool's result.
import { DEFAULT_MAX_BYTES, DEFAULT_MAX_LINES } from "@earendil-works/pi-coding-agent";
import type { CutOptions } from "../index.mjs";

/** The lines of `text`, as pi counts them: a last line break starts no line. */
export const lineCount = (text: string): number => text.replace(/\n$/, "").split("\n").length;

/**
 * Options under which a text keeps within both limits, once `finish` has made a result of it. `countTokens` may be any
 * measure, so this one is the share of whichever limit is nearer, in bytes.
 */
export function withinPiLimits(finish: (text: string) => string): CutOptions {
  function measure(text: string): number {
    const result = finish(text);
    return Math.max(Buffer.byteLength(result), (lineCount(result) * DEFAULT_MAX_BYTES) / DEFAULT_MAX_LINES);
  }
  return { maxTokens: DEFAULT_MAX_BYTES, countTokens: measure };
}
