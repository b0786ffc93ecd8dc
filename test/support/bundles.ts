// The bundles whose names hold a version.
import manifest from "../../package.json" with { type: "json" };

export const LIB = {
  core: `.pi/lib/harness-core-${manifest.version}.mjs`,
  engine: `.pi/lib/harness-engine-${manifest.version}.mjs`,
  parser: `.pi/lib/unbash-${manifest.devDependencies.unbash}.mjs`,
};
