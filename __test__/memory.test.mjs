// Huge inputs, each in a process of its own with caps on heap and time.
import { expect, test } from "vitest";
import { isolated } from "./support/child.mjs";

const MB = 1e6;

test.each([
  ["latin1", "a"],
  ["utf16le", "你"],
])("a 400 MB %s output adds under 30 MB, and the result does not pin it", (encoding, fill) => {
  const { added, left, ending } = isolated(
    async ({ composeStepTask, fenceHandoff }, args) => {
      // The bytes stay alive meanwhile, so that the peak so far is the present size.
      const held = { bytes: Buffer.alloc(400e6, args.fill, args.encoding) };
      held.text = held.bytes.toString(args.encoding);
      const before = process.resourceUsage().maxRSS;
      const results = [fenceHandoff(held.text), composeStepTask("{previous}", held.text)];
      const after = process.resourceUsage().maxRSS;
      held.bytes = held.text = undefined;
      for (let round = 0; round < 5; round++) await new Promise((done) => setTimeout(done, 50, globalThis.gc()));
      return { added: (after - before) * 1024, left: process.memoryUsage().rss, ending: results[0].slice(-400) };
    },
    { argument: { encoding, fill } },
  );
  expect(added).toBeLessThan(30 * MB);
  expect(left).toBeLessThan(200 * MB);
  expect(ending).toContain(`bytes of ${fill === "a" ? 400 * MB : 600 * MB};`);
});

test("a result too long for the engine is refused before it is allocated", () => {
  const { name, code, peak } = isolated(({ composeStepTask }) => {
    try {
      return composeStepTask("{previous}".repeat(2e6), "x".repeat(40_000)).length;
    } catch (error) {
      return { name: error.name, code: error.code, peak: process.resourceUsage().maxRSS * 1024 };
    }
  });
  expect([name, code]).toEqual(["RangeError", "ERR_HANDOFF_TOO_LARGE"]);
  expect(peak).toBeLessThan(200 * MB);
});
