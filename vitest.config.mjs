import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const ON_FALLBACK = { env: { EXPECTED_BACKEND: "wasm", NODE_OPTIONS: "--no-addons" }, execArgv: ["--no-addons"] };
const AS_WINDOWS = fileURLToPath(new URL("__test__/support/as-windows.cjs", import.meta.url));

/** It reads gigabytes, so it has a command of its own. */
const MEMORY = ["__test__/memory.test.mjs"];
const SUITE = { include: ["__test__/*.test.mjs"], exclude: MEMORY };

export default defineConfig({
  test: {
    // The package is loaded as Node loads it for a user, not through Vite.
    server: { deps: { external: [/\/index\.m?js$/] } },
    testTimeout: 120_000,
    maxWorkers: "100%",
    projects: [
      { extends: true, test: { name: "addon", ...SUITE } },
      // With no addons, this process and its children get the fallback.
      { extends: true, test: { name: "wasm", ...SUITE, ...ON_FALLBACK } },
      // There is no binary for the platform that this one claims, so it also gets the fallback. The platform changes
      // only the loader and the default `target`.
      {
        extends: true,
        test: {
          name: "windows",
          include: ["__test__/{budget,package}.test.mjs"],
          env: { EXPECTED_BACKEND: "wasm", EXPECTED_TARGET: "windows", NODE_OPTIONS: `--require "${AS_WINDOWS}"` },
          execArgv: ["--require", AS_WINDOWS],
        },
      },
      { extends: true, test: { name: "memory", include: MEMORY } },
      { extends: true, test: { name: "memory-wasm", include: MEMORY, ...ON_FALLBACK } },
      {
        extends: true,
        test: { name: "pi", include: ["__test__/pi/*.test.mjs"], globalSetup: "__test__/pi/install.mjs" },
      },
    ],
  },
});
