import { defineConfig } from "vitest/config";
import { inAnotherModule } from "./scripts/template-imports.ts";

export default defineConfig(({ mode }) => ({
  plugins: [
    {
      name: "template-imports",
      resolveId: (id, importer) => importer && inAnotherModule(id, importer),
    },
  ],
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
