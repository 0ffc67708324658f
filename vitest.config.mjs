import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["__test__/*.test.mjs"],
    // The package is loaded as Node loads it for a user, not through Vite.
    server: { deps: { external: [/\/index\.m?js$/] } },
    testTimeout: 120_000,
  },
});
