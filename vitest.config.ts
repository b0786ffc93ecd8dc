import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    // The release tests need the npm registry, and more programs.
    include: [mode === "release" ? "test/release/*.release.ts" : "test/**/*.test.ts"],
    globalSetup: "test/support/build.ts",
    // Limits for a hung process, not measures of speed: most tests start the real Pi.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
  },
}));
