// Both versions of execa that are in use.
export { execa as execa9 } from "execa";

// Version 10 is for Node 22. This is all that it lacks on Node 20.
// oxlint-disable-next-line no-extend-native
Set.prototype.union ??= function union(other) {
  return new Set([...this, ...other]);
};
export const { execa: execa10 } = await import("execa10");
