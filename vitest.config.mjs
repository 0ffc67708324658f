import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // The package is loaded as Node loads it for a user, not through Vite.
    server: { deps: { external: [/\/index\.m?js$/] } },
    testTimeout: 120_000,
    projects: [
      { extends: true, test: { name: "addon", include: ["__test__/*.test.mjs"] } },
      { extends: true, test: { name: "pi", include: ["__test__/pi/*.test.mjs"] } },
    ],
  },
});
