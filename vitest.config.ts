import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    // The release tests need the npm registry, and more programs.
    include: [mode === "release" ? "test/release/*.release.ts" : "test/**/*.test.ts"],
    globalSetup: ["test/support/build.ts", "test/support/agent-tripwire.ts"],
    // A fast run loads the source once for each worker, not for each file.
    ...(mode === "fast" && { isolate: false, setupFiles: "test/support/tripwires.ts" }),
    // Limits for a hung process, not measures of speed: most tests start the real Pi.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
  },
}));
