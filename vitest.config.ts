import { defineConfig } from "vitest/config";
import { inAnotherModule } from "./scripts/template-imports.ts";

export default defineConfig({
  plugins: [{ name: "template-imports", resolveId: (id, importer) => importer && inAnotherModule(id, importer) }],
  test: {
    include: ["test/**/*.test.ts"],
    // Limits for a hung process, not measures of speed: most tests start the real Pi.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
  },
});
