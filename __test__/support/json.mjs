// Holds what `keep: "json"` kept against the value that it was cut from.
import { expect } from "vitest";

const RANGE = /^\[(?:[0-9a-f]{8}\] )?(item|member)s? (\d+)(?:-(\d+))? omitted\]?$/;
const CLIP = /\.\.\.\[(?:[0-9a-f]{8}\] )?\d+ bytes omitted\]?\.\.\./;

/** Checks that each value in `kept` is at its own path in `whole`, and that all the others are counted. */
export function expectPartOf(kept, whole) {
  if (typeof kept === "string" && CLIP.test(kept)) return expectClipOf(kept, whole);
  if (typeof kept !== "object" || kept === null) return expect(kept).toBe(whole);
  const [isArray, keys] = [Array.isArray(whole), Object.keys(whole)];
  expect(Array.isArray(kept)).toBe(isArray);
  let next = 0;
  for (const [key, value] of Object.entries(kept)) {
    const [, noun, first, last = first] =
      RANGE.exec(isArray && typeof value !== "string" ? "" : isArray ? value : key) ?? [];
    if (noun) {
      expect([noun, Number(first), Number(last) >= next]).toEqual([isArray ? "item" : "member", next, true]);
      next = Number(last) + 1;
    } else {
      expect(isArray || key === keys[next]).toBe(true);
      expectPartOf(value, whole[keys[next++]]);
    }
  }
  return expect(next).toBe(keys.length);
}

function expectClipOf(kept, whole) {
  const parts = kept.split(CLIP);
  const isInOrder = parts.reduce((from, part) => (from < 0 ? from : whole.indexOf(part, from)), 0) >= 0;
  expect([whole.startsWith(parts[0]), whole.endsWith(parts.at(-1)), isInOrder]).toEqual([true, true, true]);
  expect(parts.every((part) => part.isWellFormed())).toBe(true);
}
