import { expect } from "vitest";

/** Checks that `work` throws exactly this class with this code, and returns the error. */
export function expectError(work, type, code) {
  let thrown;
  try {
    work();
  } catch (error) {
    thrown = error;
  }
  expect([thrown?.name, thrown?.code], thrown?.message).toEqual([type.name, code]);
  expect(thrown).toBeInstanceOf(type);
  return thrown;
}
